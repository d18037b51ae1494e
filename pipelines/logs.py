"""Frameworks write to the process's own streams from C++, so the streams go to the log."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path


@contextmanager
def logging_to(file: Path) -> Iterator[None]:
    sys.stdout.flush()
    sys.stderr.flush()
    root, originals = logging.getLogger(), {stream: os.dup(stream) for stream in (1, 2)}
    handlers, level = root.handlers[:], root.level
    # Libraries keep the stream that they find on import, so it is never closed.
    log = file.open("a", buffering=1, encoding="utf-8", errors="replace")
    handler = logging.StreamHandler(log)
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    root.handlers[:] = [handler]
    root.setLevel(logging.INFO)
    try:
        for stream in originals:
            os.dup2(log.fileno(), stream)
        with redirect_stdout(log), redirect_stderr(log):
            yield
    except BaseException:
        logging.exception("The run stopped")
        raise
    finally:
        for stream, original in originals.items():
            os.dup2(original, stream)
            os.close(original)
        root.handlers[:] = handlers
        root.setLevel(level)
