"""Broad topics from the edges that neighbours agree on, without the senses that belong to nothing."""

from math import sqrt

import numpy as np
from numpy.typing import NDArray

from structured_topics.clustering.affinity import nearest
from structured_topics.clustering.louvain import louvain
from structured_topics.graph.csr import Graph, from_arrays
from structured_topics.graph.partition import UNASSIGNED, Labels

NODES_AT_RESOLUTION_1 = 400
LEAST_SHARE_INSIDE = 1 / 3  # Of a sense's weight
# These compare a topic with that of the median sense, since graphs differ in how sharply they divide.
LEAST_COHESION = 0.85
LEAST_SIZE = 0.05
LARGE_ENOUGH = 10


def refined(
    graph: Graph, *, seed: int, threads: int, neighbours: int, sharpness: float, resolution: float
) -> Labels:
    """Hubs glue unrelated topics together by edges whose ends share few neighbours, so damp those edges."""
    near, overlaps = nearest(graph, neighbours, threads)
    damped = near.data * overlaps ** np.float32(sharpness)
    weights = damped.clip(np.finfo(np.float32).tiny)
    # Louvain's first level cuts up large classes, and at a fixed resolution its top has a handful of topics.
    resolution *= max(1, sqrt(graph.shape[0] / NODES_AT_RESOLUTION_1))
    agreed = from_arrays(weights, near.indices, near.indptr)
    topics = louvain(agreed, seed=seed, threads=threads, level="top", resolution=resolution)
    return np.where(_belongs(near, topics), topics, UNASSIGNED)


def _belongs(graph: Graph, topics: Labels) -> NDArray[np.bool_]:
    """Which senses are tied to their topic, if that is a topic at all.

    What is left over in a graph gathers in clusters that are tiny, or that both leak and have light edges.
    """
    senses = np.repeat(np.arange(len(topics)), np.diff(graph.indptr))
    inside = topics[senses] == topics[graph.indices]
    held, strengths = np.bincount(senses[inside], graph.data[inside], len(topics)), graph.sum(axis=1)
    totals, edges = np.bincount(topics, held), np.bincount(topics[senses[inside]], minlength=topics.max() + 1)
    sizes = np.bincount(topics)[topics]
    cohesion = _ratio(totals, np.bincount(topics, strengths))[topics]
    weight = _ratio(totals, edges)[topics]
    is_loose = (cohesion < LEAST_COHESION * np.median(cohesion)) & (weight < np.median(weight))
    is_tiny = sizes < min(LARGE_ENOUGH, LEAST_SIZE * np.median(sizes))
    return (held >= LEAST_SHARE_INSIDE * strengths) & ~is_loose & ~is_tiny


def _ratio(parts: NDArray, wholes: NDArray) -> NDArray[np.float64]:
    return np.divide(parts, wholes, out=np.ones(len(parts)), where=wholes > 0)
