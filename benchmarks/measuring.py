"""Clocks, a memory gauge, and the data that the benchmarks share."""

import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from sensorykit.common.folders import DATA

PUBLIC = Path(__file__).parents[2] / "shared" / "data" / "public"
_REAL = PUBLIC / "cheese.csv"
# The simulated cheese study has the real one's design, and stands in for it in a timing.
CHEESE = _REAL if _REAL.is_file() else DATA / "simulated_cheese.csv"


def best_time(job: Callable[[], object], repeats: int = 5) -> float:
    """The least of several wall times, which is the one that other programs disturbed least."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def growth(label: str, small: float, large: float) -> None:
    print(f"  {label:48}{small:6.2f} s to {large:5.2f} s: {large / small:4.1f} times")


def time_and_memory(command: Sequence[object]) -> tuple[float, float]:
    """A command's seconds, and the peak gigabytes resident in it and all its children."""
    start, peak = time.perf_counter(), 0
    with subprocess.Popen(list(map(str, command))) as job:
        process = psutil.Process(job.pid)
        while job.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.1)
    if job.returncode:
        raise subprocess.CalledProcessError(job.returncode, job.args)
    return time.perf_counter() - start, peak / 1e9
