"""Progress on standard error: a bar on a terminal, and plain lines elsewhere."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console

from deepfoodie import progress
from deepfoodie_cli.terminal import plain

LINE_EVERY_SECONDS = 60


class _Display(progress.Listener):
    def __init__(self, bar: bars.Progress) -> None:
        self.bar, self.task = bar, bar.add_task("", total=None, visible=False)
        self.current, self.started, self.printed = "", time.monotonic(), time.monotonic()

    def step(self, name: str) -> None:
        self.finish_step()
        self.current, self.started = name, time.monotonic()
        self.begin("", None)

    def finish_step(self) -> None:
        if self.current:
            self.tell(f"{self.current:<17}{time.monotonic() - self.started:6.1f} s")

    def begin(self, task: str, total: float | None) -> None:
        self.bar.remove_task(self.task)
        self.task = self.bar.add_task("", total=total)
        self.describe(task)

    def describe(self, task: str) -> None:
        self.bar.update(self.task, description=": ".join(filter(None, (self.current, task))))

    def advance(self, amount: float) -> None:
        self.bar.advance(self.task, amount)
        if self.bar.disable and time.monotonic() - self.printed > LINE_EVERY_SECONDS:
            (task,) = self.bar.tasks
            if task.time_remaining:
                self.tell(
                    f"  {task.description}: {task.percentage:.0f}%, "
                    f"{task.time_remaining:.0f} s left"
                )

    def tell(self, message: str) -> None:
        self.printed = time.monotonic()
        self.bar.console.print(plain(message), soft_wrap=True)


@contextmanager
def showing_progress() -> Iterator[None]:
    # Its own copy of the stream, because a run sends the process's streams to its log.
    with os.fdopen(os.dup(2), "w", encoding=sys.getdefaultencoding()) as stream:
        console = Console(file=stream)
        bar = bars.Progress(
            bars.TextColumn("{task.description}", markup=False),
            bars.BarColumn(),
            bars.TaskProgressColumn(),
            bars.TimeRemainingColumn(),
            console=console,
            transient=True,
            refresh_per_second=2,
            redirect_stdout=False,
            redirect_stderr=False,
            disable=not console.is_terminal,
        )
        with bar, progress.listening(display := _Display(bar)):
            yield
            display.finish_step()
