"""A minimum and a maximum topic size, applied after any method."""

import numpy as np
from numpy.typing import NDArray

from structured_topics.clustering.louvain import levels
from structured_topics.clustering.merging import ANY_SIZE, merge
from structured_topics.graph.csr import Graph
from structured_topics.graph.kernels import kernel
from structured_topics.graph.partition import UNASSIGNED, Labels, number_topics


def limit_sizes(
    graph: Graph, topics: Labels, min_size: int | None, max_size: int | None, seed: int
) -> Labels:
    """Split the topics that are too large, then merge those that are too small. Senses left over get -1."""
    least, most = int(min_size or 1), int(max_size or ANY_SIZE)
    while np.bincount(topics).max() > most:
        topics = _split(graph, topics, most, seed)
    if least == 1:
        return topics
    topics = merge(graph, topics, least, most)
    topics = _scatter(graph, topics, least, most)
    gathered = _gather(graph.indptr, graph.indices, _in_small(topics, least), least)
    topics = _scatter(graph, np.where(gathered >= 0, len(topics) + gathered, topics), least, most)
    return np.where(_in_small(topics, least), np.int32(UNASSIGNED), topics)


def _in_small(topics: Labels, least: int) -> NDArray[np.bool_]:
    return np.bincount(topics)[topics] < least


def _scatter(graph: Graph, topics: Labels, least: int, most: int) -> Labels:
    """Where a small topic fits nowhere as a whole, its senses may still fit one by one."""
    alone = np.where(_in_small(topics, least), 2 * len(topics) + np.arange(len(topics)), topics)
    return merge(graph, number_topics(alone), least, most, least_host=least)


@kernel()
def _gather(indptr: NDArray, indices: NDArray, free: NDArray[np.bool_], least: int) -> Labels:
    """Make new topics of `least` connected free senses, breadth first. All other senses get -1."""
    topics, members = np.full(len(free), UNASSIGNED, np.int32), np.empty(len(free), np.int32)
    for start in np.flatnonzero(free):
        if not free[start]:
            continue
        members[0], free[start], count, done = start, False, 1, 0
        while done < count < least:
            for other in indices[indptr[members[done]] : indptr[members[done] + 1]]:
                if free[other] and count < least:
                    members[count], free[other] = other, False
                    count += 1
            done += 1
        if count == least:
            for member in members[:count]:
                topics[member] = start
    return topics


def _split(graph: Graph, topics: Labels, most: int, seed: int) -> Labels:
    """Divide each topic of over `most` senses as Louvain would divide it alone, or else into equal parts."""
    large = np.bincount(topics)[topics] > most
    inner = _inside(graph, np.where(large, topics, UNASSIGNED))
    strengths = inner.sum(axis=1).astype(np.float64)
    # Scaled so, one run with a penalty of 1 maximises each topic's own modularity.
    scaled = np.divide(
        strengths,
        np.sqrt(np.bincount(topics, strengths))[topics],
        out=np.zeros(len(topics)),
        where=strengths > 0,
    )
    *_, parts = levels(inner, scaled, 1.0, seed)
    whole = large & (np.bincount(parts)[parts] == np.bincount(topics)[topics])
    parts = np.where(whole, len(topics) + _equal_parts(topics, strengths, most), parts)
    return number_topics(np.where(large, len(topics) + parts, topics))


def _inside(graph: Graph, topics: Labels) -> Graph:
    """The edges whose two ends are in one topic."""
    sources = np.repeat(topics, np.diff(graph.indptr))
    inner = graph.copy()
    inner.data *= (sources == topics[graph.indices]) & (sources != UNASSIGNED)
    inner.eliminate_zeros()
    return inner


def _equal_parts(topics: Labels, strengths: NDArray, most: int) -> NDArray:
    """Cut each topic, from its core outwards, into the fewest equal parts of at most `most` senses."""
    sizes = np.bincount(topics)
    starts, size = (sizes.cumsum() - sizes)[topics], sizes[topics]
    ranks = np.lexsort((-strengths, topics)).argsort() - starts
    return starts + ranks * -(-size // most) // size
