"""Parallel work for libraries that release the interpreter's lock, such as Pillow."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def on_all_cores(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    if len(items) < 2:
        return list(map(work, items))
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 16))
    try:
        return list(pool.map(work, items))
    finally:
        # Ctrl-C must not wait for the rest.
        pool.shutdown(cancel_futures=True)
