"""Chinese Whispers (Biemann 2006; thesis 7.4)."""

import numpy as np
from numpy.typing import NDArray

from structured_topics.clustering.moves import settle
from structured_topics.graph.csr import Graph
from structured_topics.graph.kernels import kernel
from structured_topics.graph.partition import Labels
from structured_topics.graph.random_numbers import random_order


def chinese_whispers(graph: Graph, *, seed: int, threads: int, weighting: str, max_passes: int) -> Labels:
    """Each node takes the label that weighs most among its neighbours, until none changes."""
    return whisper(graph.indptr, graph.indices, _damp_hubs(graph, weighting), seed, int(max_passes))


def _damp_hubs(graph: Graph, weighting: str) -> NDArray[np.float32]:
    """Divide a neighbour's vote by its degree (`lin`) or by log₂(1 + degree) (`log`).

    Dividing by the node's own degree too changes none of its choices, and keeps the graph symmetric.
    """
    if weighting == "top":
        return graph.data
    degrees = np.diff(graph.indptr)
    damping = (degrees if weighting == "lin" else np.log2(1 + degrees)).astype(np.float32)
    return graph.data / (np.repeat(damping, degrees) * damping[graph.indices])


@kernel()
def whisper(
    indptr: NDArray[np.int32],
    indices: NDArray[np.int32],
    weights: NDArray[np.float32],
    seed: int,
    max_passes: int,
) -> Labels:
    """The same for other kernels, on a symmetric graph without loops. A label is some node's index."""
    size = len(indptr) - 1
    return settle(indptr, indices, weights, np.zeros(size), 0.0, random_order(size, seed), seed, max_passes)
