"""The whole workflow: the default grid's CPU time, and the memory of a grid of the thesis's size."""

import json
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from benchmarks import graphs
from benchmarks.harness import DATA, OUTPUT, Result, gigabytes_of_children, in_subprocess, peak_during
from structured_topics.thesaurus.senses import term

RUN = [sys.executable, "-m", "structured_topics", "run", "--cores", "8", "--quiet", "all"]
ONE_START = [sys.executable, "-c", "import numpy, scipy.sparse, numba"]
FULL_SIZE = ("generated-230k", "generated-1m", "vectors-n200", "vectors-n30")


def default_grid() -> Iterator[Result]:
    with TemporaryDirectory() as warm, TemporaryDirectory() as job:
        in_subprocess([*RUN, "--until", "compile_kernel"], Path(warm))
        starts = [in_subprocess(ONE_START).cpu_seconds for _ in range(5)]
        usage = in_subprocess(RUN, Path(job))
        start = median(starts + [in_subprocess(ONE_START).cpu_seconds for _ in range(5)])
        note = f"{usage.cpu_seconds / start:.0f} starts of Python ({start:.2f} s each)"
        yield Result("default grid, CPU time", "samples", usage.cpu_seconds, note=note)
        yield Result("default grid, wall time", "samples", usage.seconds)
        yield Result("default grid, second run", "samples", in_subprocess(RUN, Path(job)).seconds)


def counts_for(name: str, folder: Path) -> str:
    """Counts under which the thresholds keep the shares of words that they keep in Table 6.2."""
    words = graphs.load(name).table.select(word=term()).unique(maintain_order=True)
    counts = np.random.default_rng(0).choice([1, 501, 1201, 2001], words.height, p=[0.64, 0.15, 0.06, 0.15])
    path = folder / f"{name}.counts.tsv"
    words.with_columns(count=pl.Series(counts)).write_csv(path, separator="\t", quote_style="never")
    return str(path)


def peak_gigabytes(folder: Path) -> float:
    """The most resident memory that the workflow and all its jobs held at once."""
    return peak_during(lambda: in_subprocess(RUN, folder), gigabytes_of_children)[0]


def full_size_grid() -> Iterator[Result]:
    with TemporaryDirectory(dir=OUTPUT) as temporary:
        job = Path(temporary)
        thesauri = [
            {"name": name, "path": str(graphs.thesaurus_file(name)), "frequencies": counts_for(name, job)}
            for name in FULL_SIZE
        ]
        config = {"thesauri": thesauri, "isa": str(DATA / "isa-ps59g-part.tsv.xz"), "extra_cells": []}
        (job / "config.yaml").write_text(json.dumps(config))
        start = time.perf_counter()
        yield Result(
            "32 models at thesis scale, peak memory", ", ".join(FULL_SIZE), peak_gigabytes(job), "GB"
        )
        yield Result("32 models at thesis scale, wall time", "the same", time.perf_counter() - start)


def run(quick: bool) -> Iterator[Result]:
    yield from default_grid()
    if not quick:
        yield from full_size_grid()
