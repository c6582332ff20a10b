"""The Davies-Bouldin index of a partition of a graph (Davies and Bouldin 1979; thesis 7.5)."""

from dataclasses import dataclass
from math import nan

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import sparray

from structured_topics.errors import InputError
from structured_topics.evaluation.structure import centroids, inner_graph
from structured_topics.graph.csr import Graph, distances_from
from structured_topics.graph.kernels import kernel
from structured_topics.graph.symmetry import symmetric_graph


@dataclass(frozen=True)
class Separation:
    davies_bouldin: float
    unreachable: int  # Senses with no path to their centroid inside their topic, which the index leaves out


def davies_bouldin(adjacency: sparray, labels: ArrayLike) -> float:
    """The mean over topics i of the largest (σᵢ + σⱼ) / d(i, j). Lower is better; NaN with under two topics.

    `adjacency` is a symmetric sparse matrix of similarities. `labels` gives each row's topic, or -1 for none.
    """
    return separation(symmetric_graph(adjacency), labels).davies_bouldin


def separation(adjacency: Graph, labels: ArrayLike) -> Separation:
    """The index of a graph that is known to be symmetric, and how many senses it leaves out."""
    topics = _consecutive(labels)
    inner = inner_graph(adjacency, topics)
    distances = distances_from(inner, centroids(inner, topics))
    reached = np.isfinite(distances)
    unreachable = int(np.count_nonzero(~reached & (topics >= 0)))
    spreads = np.bincount(topics[reached], distances[reached]) / np.bincount(topics[reached])
    if len(spreads) < 2:
        return Separation(nan, unreachable)
    ratios = _worst_ratios(adjacency.indptr, adjacency.indices, adjacency.data, topics, spreads)
    return Separation(float(ratios.mean()), unreachable)


def _consecutive(labels: ArrayLike) -> NDArray[np.int32]:
    """The same topics, numbered from 0 with no gap."""
    given = np.asarray(labels)
    if given.ndim != 1 or (given.size and (given.dtype.kind not in "iu" or given.min() < -1)):
        raise InputError("labels must be one whole number a node: its topic from 0 up, or -1 for none")
    names, numbers = np.unique(given, return_inverse=True)
    return (numbers - np.count_nonzero(names < 0)).astype(np.int32)


@kernel()
def _worst_ratios(
    indptr: NDArray[np.int32],
    indices: NDArray[np.int32],
    weights: NDArray[np.float32],
    topics: NDArray[np.int32],
    spreads: NDArray[np.float64],
) -> NDArray[np.float64]:
    """Each topic's largest (σᵢ + σⱼ) / d(i, j).

    1 / d(i, j) is the weight of the heaviest edge between two topics, so the largest (σᵢ + σⱼ) × weight over
    the edges that leave a topic is the same number, and no table of pairs of topics is needed.
    """
    ratios = np.zeros(len(spreads))
    for node, topic in enumerate(topics):
        if topic < 0:
            continue
        spread, worst = spreads[topic], ratios[topic]
        for edge in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
            other = topics[np.uint32(indices[edge])]
            ratio = (spread + spreads[other]) * weights[edge] * ((other != topic) & (other >= 0))
            if ratio > worst:
                worst = ratio
        ratios[topic] = worst
    return ratios
