"""Markov clustering against van Dongen's `mcl` program, which has to be on the path."""

import re
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
import scipy.sparse
from sklearn.metrics import adjusted_mutual_info_score

from benchmarks import graphs
from benchmarks.harness import ROOT, Result, in_subprocess, timed
from structured_topics.bundle import embedded_table
from structured_topics.clustering import cluster
from structured_topics.graph.csr import Graph
from structured_topics.graph.partition import Labels
from structured_topics.thesaurus.filter import connected, frequent
from structured_topics.thesaurus.frequencies import read_frequencies

# The peer needs minutes for a whole sample, so the samples are taken at one of the grid's thresholds.
THRESHOLD = 500


def run(quick: bool) -> Iterator[Result]:
    for name in ("news-coarse",) if quick else graphs.SAMPLES:
        yield from race(f"{name}, threshold {THRESHOLD}", _filtered(name))
    if not quick:
        yield from race("vectors-dense", graphs.load("vectors-dense").adjacency)
        yield from alone("generated-1m")


def race(name: str, graph: Graph) -> Iterator[Result]:
    cluster(scipy.sparse.csr_array(1 - np.eye(2)), "mcl")  # Load the kernels.
    with TemporaryDirectory() as folder:
        peer_graph = write_peer_graph(graph, Path(folder))
        for threads in (1, 2):
            seconds, labels = timed(partial(cluster, graph, "mcl", threads=threads))
            peer_seconds, expected = _run_peer(peer_graph, threads, graph.shape[0])
            yield Result(
                f"MCL, {threads} thread{'s' if threads > 1 else ''}",
                name,
                seconds,
                peer="mcl -I 2",
                peer_value=peer_seconds,
                note=f"adjusted mutual information {adjusted_mutual_info_score(expected, labels):.3f}; "
                f"{labels.max() + 1} topics against {expected.max() + 1}",
            )


def alone(name: str) -> Iterator[Result]:
    """A process of its own shows the peak memory."""
    graphs.load(name)  # Making the graph is not to be timed.
    script = (
        "import structured_topics as st; from benchmarks.graphs import load;"
        f"st.cluster(load({name!r}), 'mcl', threads=2)"
    )
    usage = in_subprocess([sys.executable, "-c", script], cwd=ROOT)
    yield Result("MCL, 2 threads, whole process", name, usage.seconds)
    yield Result("MCL, 2 threads, whole process, memory", name, usage.gigabytes, "GB")


def _filtered(name: str) -> Graph:
    frequencies = read_frequencies(embedded_table("frequencies"))
    return connected(frequent(graphs.load(name), frequencies, THRESHOLD)).adjacency


def write_peer_graph(graph: Graph, folder: Path) -> Path:
    """The graph in the peer's binary format, so that no parsing counts against it."""
    edges = scipy.sparse.triu(graph)
    table = pl.DataFrame([edges.row, edges.col, edges.data])
    table.write_csv(folder / "edges", separator="\t", include_header=False)
    load = ["mcxload", "-123", "edges", "-123-max", str(graph.shape[0]), "--stream-mirror"]
    subprocess.run([*load, "--write-binary", "-o", "graph"], cwd=folder, check=True, capture_output=True)
    return folder / "graph"


def _run_peer(graph: Path, threads: int, size: int) -> tuple[float, Labels]:
    command = ["mcl", str(graph), "-I", "2", "-te", str(threads), "-o", "-"]
    seconds, done = timed(partial(subprocess.run, command, check=True, capture_output=True, text=True))
    labels = np.full(size, -1, np.int32)
    # After its header, the output has an entry `topic node node … $` for each topic.
    for topic, nodes in re.findall(r"(\d+)([\d\s]*)\$", done.stdout.partition("begin")[2]):
        labels[np.array(nodes.split(), int)] = int(topic)
    return seconds, labels
