"""Chinese Whispers and Louvain against NetworKit, with one thread a side and with two."""

from collections.abc import Callable, Iterator
from functools import partial
from statistics import fmean
from typing import Any

import networkit as nk
import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from benchmarks import graphs
from benchmarks.harness import Result, timed
from structured_topics.clustering import cluster
from structured_topics.graph.csr import Graph

# Step: our method, its settings, and NetworKit's counterpart.
RACES: dict[str, tuple[str, dict[str, Any], Callable[[nk.Graph], Any]]] = {
    "Chinese Whispers": ("chinese-whispers", {}, nk.community.PLP),
    "Louvain, first level": ("louvain", {"level": "first"}, partial(nk.community.PLM, recurse=False)),
    "Louvain, full": ("louvain", {"level": "top"}, nk.community.PLM),
}
INPUTS = (
    *graphs.SAMPLES,
    "vectors-dense",
    "vectors-n200",
    "generated-10k",
    "generated-50k",
    *graphs.THESIS_SCALE,
)
LARGE = 10_000_000  # Stored entries, above which each side runs with one seed and not five


def run(quick: bool) -> Iterator[Result]:
    for name in ("generated-10k",) if quick else INPUTS:
        yield from measure(name)


def measure(name: str) -> Iterator[Result]:
    thesaurus = graphs.load(name)
    graph, size = thesaurus.adjacency, thesaurus.neighbours.nnz
    network, seeds = _network(graph), range(1 if graph.nnz > LARGE else 5)
    for step, (method, settings, peer) in RACES.items():
        cluster(graph[:1000, :1000], method, **settings)  # Load the kernels.
        ours = partial(cluster, graph, method, **settings)  # A bare matrix, so the time includes checking it
        for threads in (1, 2):
            seconds, found = zip(
                *(timed(partial(ours, seed=seed, threads=threads)) for seed in seeds), strict=True
            )
            peer_seconds, peer_found = zip(
                *(_run_peer(peer, network, seed, threads) for seed in seeds), strict=True
            )
            yield Result(
                f"{step}, {threads} thread{'s' if threads > 1 else ''}",
                name,
                fmean(seconds),
                peer=f"NetworKit {'PLM' if method == 'louvain' else 'PLP'}",
                peer_value=fmean(peer_seconds),
                size=size if threads == 1 and name in graphs.GENERATED else None,
                note=_compare(graph, found, peer_found) if method == "louvain" else _settled(graph, found[0]),
            )


def _network(graph: Graph) -> nk.Graph:
    edges = scipy.sparse.triu(graph)
    ends = edges.row.astype(np.uint64), edges.col.astype(np.uint64)
    return nk.GraphFromCoo((edges.data.astype(np.float64), ends), n=graph.shape[0], weighted=True)


def _run_peer(
    peer: Callable[[nk.Graph], Any], network: nk.Graph, seed: int, threads: int
) -> tuple[float, NDArray]:
    nk.setNumberOfThreads(threads)
    nk.setSeed(seed, False)
    seconds, finished = timed(lambda: peer(network).run())
    return seconds, np.array(finished.getPartition().getVector())


def _settled(graph: Graph, labels: NDArray) -> str:
    nodes = np.arange(len(labels))
    totals = graph.astype(np.float64) @ scipy.sparse.csr_array((np.ones(len(labels)), (nodes, labels)))
    unsettled = np.count_nonzero(totals[nodes, labels] < totals.max(axis=1).toarray())
    return f"{unsettled} nodes not on a heaviest label"


def _compare(graph: Graph, ours: tuple[NDArray, ...], theirs: tuple[NDArray, ...]) -> str:
    mine, peers = (fmean(_modularity(graph, labels) for labels in side) for side in (ours, theirs))
    return f"modularity {mine:.4f} against {peers:.4f} ({mine / peers - 1:+.2%}; seeds: {len(ours)})"


def _modularity(graph: Graph, labels: NDArray) -> float:
    volumes = np.bincount(labels, graph.sum(axis=1))
    inside = graph.data[np.repeat(labels, np.diff(graph.indptr)) == labels[graph.indices]].sum(
        dtype=np.float64
    )
    return float(inside / volumes.sum() - np.sum((volumes / volumes.sum()) ** 2))
