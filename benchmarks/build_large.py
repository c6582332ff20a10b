"""`build` on made-up corpora of up to a billion words: time, memory and disk. It needs 45 GB of disk."""

import contextlib
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

from benchmarks.build import build
from benchmarks.harness import Result
from benchmarks.large_corpus import large_corpus

SECONDS_BETWEEN_LOOKS = 5


def run(quick: bool) -> Iterator[Result]:
    for millions in (100,) if quick else (100, 300, 1000):
        corpus, disk = large_corpus(millions), 0
        with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(1) as pool:
            job = pool.submit(build, corpus, options=("--temp-dir", folder))
            while wait([job], SECONDS_BETWEEN_LOOKS).not_done:
                with contextlib.suppress(FileNotFoundError):  # Files come and go.
                    disk = max(disk, sum(file.stat().st_size for file in Path(folder).rglob("*")))
        usage, name = job.result(), f"made up, {millions}M words"
        yield Result("build", name, usage.seconds, note=f"{usage.cpu_seconds:.0f} s of CPU")
        yield Result("build, peak memory", name, usage.gigabytes, "GB")
        yield Result("build, temporary files", name, disk / 1e9, "GB")
