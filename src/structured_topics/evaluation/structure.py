"""What the edges inside a topic say of its senses and of its quality (thesis 7.5 and 15.2).

The graph is symmetric and has no loops. A sense labelled -1 is in no topic. An array with a value for each
topic is indexed by label, from 0 to the highest.
"""

import numpy as np
from numpy.typing import NDArray

from structured_topics.errors import InputError
from structured_topics.graph.csr import Graph, from_arrays
from structured_topics.graph.kernels import kernel

Ints = NDArray[np.int32]
Counts = NDArray[np.int64]


def inner_graph(adjacency: Graph, labels: NDArray[np.integer]) -> Graph:
    """The same senses with only the edges inside topics: all topics' subgraphs side by side."""
    if len(labels) != adjacency.shape[0]:
        raise InputError(f"the graph has {adjacency.shape[0]} nodes, but there are {len(labels)} labels")
    return from_arrays(
        *_inner_edges(adjacency.indptr, adjacency.indices, adjacency.data, labels.astype(np.int32))
    )


def centrality(adjacency: Graph, labels: NDArray[np.integer]) -> Counts:
    """For each sense, the sum of its neighbours' degrees, all within its topic."""
    inner = inner_graph(adjacency, labels)
    return _neighbour_degrees(inner.indptr, inner.indices)


def centroids(inner: Graph, labels: NDArray[np.integer]) -> Counts:
    """Each topic's most central sense in the `inner_graph`, the first in a tie; -1 for an unused label."""
    topics = int(labels.max()) + 1 if len(labels) else 0
    return _most_central(_neighbour_degrees(inner.indptr, inner.indices), labels.astype(np.int32), topics)


def clustering_coefficients(adjacency: Graph, labels: NDArray[np.integer]) -> NDArray[np.float64]:
    """3 × triangles / connected triples in each topic's subgraph, and 0 where it has no triple."""
    inner = inner_graph(adjacency, labels)
    degrees = np.diff(inner.indptr).astype(np.int64)
    # A topic's senses become adjacent in memory. Rising degree keeps the lists of later neighbours short.
    order = np.lexsort((degrees, labels))
    ranks = np.empty(len(order), np.int32)
    ranks[order] = np.arange(len(order))
    firsts = _triangles(*_later_neighbours(inner.indptr, inner.indices, order, ranks))[ranks]
    members = labels >= 0
    triangles = np.bincount(labels[members], firsts[members])
    triples = np.bincount(labels[members], (degrees * (degrees - 1) // 2)[members])
    return 3 * triangles / np.maximum(triples, 1)


def topic_scores(sizes: NDArray[np.integer], coefficients: NDArray[np.floating]) -> NDArray[np.float64]:
    """C · exp(−ln²(n / N)), which is high for a well-knit topic whose size n is near the mean size N."""
    if len(sizes) == 0:
        return np.zeros(0)
    return coefficients * np.exp(-(np.log(sizes / np.mean(sizes)) ** 2))


@kernel()
def _inner_edges(
    indptr: Ints, indices: Ints, weights: NDArray[np.float32], labels: Ints
) -> tuple[NDArray[np.float32], Ints, Ints]:
    starts = np.zeros(len(indptr), np.int32)
    kept, kept_weights = np.empty(len(indices), np.int32), np.empty(len(indices), np.float32)
    count = np.uint64(0)  # An unsigned index spares Numba's test for counting from the end.
    for node, topic in enumerate(labels):
        if topic >= 0:
            for edge in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
                # Writing every edge and counting only some is quicker than a branch that cannot be predicted.
                kept[count], kept_weights[count] = indices[edge], weights[edge]
                count += np.uint64(labels[np.uint32(indices[edge])] == topic)
        starts[node + 1] = count
    return kept_weights[:count], kept[:count], starts


@kernel()
def _neighbour_degrees(indptr: Ints, indices: Ints) -> Counts:
    sums = np.zeros(len(indptr) - 1, np.int64)
    # Edges go both ways, so each node can hand its own degree to its neighbours.
    for node in range(len(sums)):
        degree = indptr[node + 1] - indptr[node]
        for edge in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
            sums[np.uint32(indices[edge])] += degree
    return sums


@kernel()
def _most_central(central: Counts, labels: Ints, topics: int) -> Counts:
    found, highest = np.full(topics, -1), np.full(topics, -1)
    for node, topic in enumerate(labels):
        if topic >= 0 and central[node] > highest[topic]:
            found[topic], highest[topic] = node, central[node]
    return found


@kernel()
def _later_neighbours(
    indptr: Ints, indices: Ints, order: Counts, ranks: Ints
) -> tuple[Counts, NDArray[np.uint32]]:
    """A graph as CSR, with its nodes renamed by rank and each edge at its earlier end only."""
    starts = np.zeros(len(order) + 1, np.int64)
    later = np.empty(len(indices), np.uint32)
    count = np.uint64(0)
    for rank, node in enumerate(order):
        for edge in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
            later[count] = other = ranks[np.uint32(indices[edge])]
            count += np.uint64(other > rank)
        starts[rank + 1] = count
    return starts, later


@kernel()
def _triangles(starts: Counts, later: NDArray[np.uint32]) -> Counts:
    """For each node, the triangles in which it comes first."""
    triangles = np.zeros(len(starts) - 1, np.int64)
    joined = np.zeros(len(triangles), np.uint8)
    for first in range(len(triangles)):
        seconds = later[starts[first] : starts[first + 1]]
        for second in seconds:
            joined[second] = 1
        count = 0
        for second in seconds:
            for edge in range(starts[second], starts[second + 1]):
                count += joined[later[np.uint64(edge)]]
        for second in seconds:
            joined[second] = 0
        triangles[first] = count
    return triangles
