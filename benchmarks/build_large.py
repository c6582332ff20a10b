"""`build` on made-up corpora of up to a billion words: time, memory and disk. It needs 35 GB of disk."""

import shutil
import tempfile
from collections.abc import Iterator
from functools import partial

from benchmarks.build import build
from benchmarks.harness import Result, peak_during
from benchmarks.large_corpus import large_corpus


def run(quick: bool) -> Iterator[Result]:
    for millions in (100,) if quick else (100, 1000):
        corpus, name, before = large_corpus(millions), f"made up, {millions}M words", _disk_gigabytes()
        disk, usage = peak_during(partial(build, corpus), _disk_gigabytes)
        yield Result("build", name, usage.seconds)
        if millions == 100:
            yield Result(
                "build", name, usage.seconds, peer="one core", peer_value=build(corpus, cores=1).seconds
            )
        yield Result("build, peak memory", name, usage.gigabytes, "GB")
        yield Result("build, temporary files", name, disk - before, "GB")


def _disk_gigabytes() -> float:
    return shutil.disk_usage(tempfile.gettempdir()).used / 1e9
