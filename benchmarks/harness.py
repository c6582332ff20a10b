"""What every benchmark shares: a row of results, a stopwatch and a measured process."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

ROOT = Path(__file__).resolve().parents[1]
OUTPUT = ROOT / "benchmarks" / "output"
DATA = Path(os.environ.get("STRUCTURED_TOPICS_DATA", ROOT.parent / "shared" / "data"))


@dataclass(frozen=True)
class Result:
    """One measured figure, with the peer's beside it if there is one."""

    step: str
    input: str
    value: float
    unit: str = "s"
    peer: str = ""
    peer_value: float | None = None
    size: int | None = None  # Listed neighbours; a result that has it joins the plot of time against size.
    note: str = ""  # The check that both sides gave an equal result, or other detail


@dataclass(frozen=True)
class Usage:
    seconds: float
    cpu_seconds: float
    gigabytes: float  # Peak resident memory of the largest process


def timed(function: Callable[[], T], repeats: int = 1) -> tuple[float, T]:
    """The shortest wall time of some calls, and the last call's result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = function()
        times.append(time.perf_counter() - start)
    return min(times), result


def in_subprocess(command: Sequence[str | Path], cwd: Path | None = None) -> Usage:
    """Run a command to its end, and measure it with all the processes that it waited for."""
    # A child inherits its parent's peak memory, so a small process stands in between.
    meter = [sys.executable, "-S", __file__, *command]
    return Usage(
        *map(float, subprocess.run(meter, cwd=cwd, stdout=subprocess.PIPE, check=True).stdout.split())
    )


def peak_during(job: Callable[[], T], gauge: Callable[[], float]) -> tuple[float, T]:
    """The gauge's highest value, of five readings a second, and the job's result."""
    peak = gauge()
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(job)
        while wait([running], 0.2).not_done:
            peak = max(peak, gauge())
    return peak, running.result()


def gigabytes_of_children() -> float:
    """The resident memory of all processes below this one."""
    import psutil  # The process in between has no packages.

    try:
        return sum(child.memory_info().rss for child in psutil.Process().children(recursive=True)) / 1e9
    except psutil.NoSuchProcess:
        return 0


if __name__ == "__main__":
    seconds, _ = timed(lambda: subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True))
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e9)
