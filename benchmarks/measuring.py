"""Runs a command in its own process, and measures it."""

import os
import subprocess
import sys
import time
from typing import NamedTuple

DEEPFOODIE = (sys.executable, "-m", "deepfoodie_cli")


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    gigabytes: float

    def __str__(self):
        return f"{self.seconds:.1f} s, {self.cpu_seconds:.1f} CPU s, {self.gigabytes:.2f} GB"


def measure(*command, cache=None, status=0):
    environment = os.environ | ({"DEEPFOODIE_CACHE": str(cache)} if cache else {})
    started = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), env=environment, stdout=subprocess.DEVNULL)
    _, ended, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(ended) != status:
        sys.exit(f"Failed: {' '.join(map(str, command))}")
    seconds = time.perf_counter() - started
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e6)
