"""One cell from its filtered graph to its tables, on our kernels and on the reference packages."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import graphs
from benchmarks.harness import Result, in_subprocess, timed
from structured_topics import fit

METHODS = ("chinese-whispers", "louvain")


def in_workflow(folder: Path, name: str, method: str) -> float:
    config = {"thesauri": [{"name": name, "path": str(graphs.thesaurus_file(name))}], "thresholds": [0]}
    (folder / "config.yaml").write_text(json.dumps(config | {"methods": [method], "extra_cells": []}))
    command = [sys.executable, "-m", "structured_topics", "run", "tables", "--cores", "2", "--quiet", "all"]
    in_subprocess(command, folder)
    return in_subprocess([*command, "--forcerun", "cluster"], folder).seconds


def run(quick: bool) -> Iterator[Result]:
    name = "generated-10k" if quick else "vectors-dense"
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        thesaurus = graphs.load(name)
        for method in METHODS:
            ours, _ = timed(lambda method=method: fit(thesaurus, method), repeats=3)
            theirs, _ = timed(lambda method=method: fit(thesaurus, method, backend="reference"))
            yield Result(f"one {method} cell, in one process", name, ours, "s", "reference backend", theirs)
            workflow = in_workflow(folder, name, method)
            note = "the peer's time is that in one process"
            step = f"one {method} cell, through Snakemake"
            yield Result(step, name, workflow, "s", "reference backend", theirs, note=note)
