"""The thesis's three methods on the published packages: `backend="reference"`. They are slow."""

import networkx as nx
import numpy as np
import scipy.sparse
from scipy.sparse.csgraph import connected_components

from structured_topics.errors import InputError
from structured_topics.graph.csr import Graph, from_arrays
from structured_topics.graph.partition import Labels

MOST_NEIGHBOURS = 20_000  # markov-clustering stores their square before it prunes: 5 GB


def chinese_whispers(graph: Graph, *, seed: int, threads: int, weighting: str, max_passes: int) -> Labels:
    from chinese_whispers import WEIGHTING, chinese_whispers

    vote = WEIGHTING["linear" if weighting == "lin" else weighting]
    network = chinese_whispers(_network(graph), vote, iterations=max_passes, seed=seed)
    return np.array([label for _, label in network.nodes(data="label")], np.int32)


def louvain(graph: Graph, *, seed: int, threads: int, level: int | str, resolution: float) -> Labels:
    from community import generate_dendrogram, partition_at_level

    levels = generate_dendrogram(_network(graph), resolution=resolution, random_state=seed % 2**32)
    height = 1 if level == "first" else len(levels) if level == "top" else min(int(level), len(levels))
    topics = partition_at_level(levels, height - 1)
    return np.array([topics[node] for node in range(graph.shape[0])], np.int32)


def mcl(graph: Graph, *, seed: int, threads: int, inflation: float, max_passes: int) -> Labels:
    """The package's clusters can overlap, so each node goes with the attractor that gets most of its flow."""
    from markov_clustering import run_mcl

    if (degree := np.diff(graph.indptr).max()) > MOST_NEIGHBOURS:
        raise InputError(f"a sense has {degree:,} neighbours, too many for the reference backend of mcl")
    heaviest = graph.max(axis=1).toarray()
    looped = graph + scipy.sparse.diags_array(np.where(heaviest > 0, heaviest, 1))
    flow = run_mcl(
        scipy.sparse.csc_matrix(looped, dtype=np.float64),
        inflation=inflation,
        loop_value=0,
        iterations=max_passes,
    )
    attractors = scipy.sparse.csc_array(flow).argmax(axis=0)
    arrows = from_arrays(np.ones(len(attractors)), attractors, np.arange(len(attractors) + 1))
    return connected_components(arrows, directed=False)[1]


def _network(graph: Graph) -> nx.Graph:
    return nx.from_scipy_sparse_array(scipy.sparse.triu(graph, format="csr").astype(np.float64))
