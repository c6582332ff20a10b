"""The Louvain method (Blondel et al. 2008; thesis 7.3)."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from structured_topics.clustering.merging import collapse
from structured_topics.clustering.moves import MAX_PASSES, settle
from structured_topics.graph.csr import Graph
from structured_topics.graph.partition import Labels, number_topics
from structured_topics.graph.random_numbers import jittered_order


def louvain(graph: Graph, *, seed: int, threads: int, level: int | str, resolution: float) -> Labels:
    """One level of the hierarchy, counted from 1. A level above the top is the top."""
    strengths = graph.sum(axis=1).astype(np.float64)
    for height, labels in enumerate(levels(graph, strengths, resolution / strengths.sum(), seed), 1):
        if level in ("first", height):
            return labels
    return labels


def levels(graph: Graph, strengths: NDArray[np.float64], penalty: float, seed: int) -> Iterator[Labels]:
    """Move nodes while modularity rises, collapse each topic into a node, and repeat until none merge."""
    labels = np.arange(len(strengths), dtype=np.int32)
    while True:
        order = jittered_order(len(strengths), seed)
        moved = settle(
            graph.indptr, graph.indices, graph.data, strengths, float(penalty), order, seed, MAX_PASSES
        )
        topics = number_topics(moved)
        labels = topics[labels]
        yield labels
        if topics.max() + 1 == len(topics):
            return
        graph, strengths = collapse(graph, topics), np.bincount(topics, strengths).astype(np.float64)
