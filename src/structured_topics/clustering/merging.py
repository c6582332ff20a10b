"""The graph of topics, and merging topics along it."""

import numpy as np
from numba import uint32
from numpy.typing import NDArray

from structured_topics.graph.csr import Graph, from_arrays
from structured_topics.graph.kernels import kernel
from structured_topics.graph.partition import Labels, number_topics
from structured_topics.graph.prefetch import prefetch

ANY_SIZE = 2**62


def collapse(graph: Graph, topics: Labels) -> Graph:
    """A node a topic, numbered from 0 without gaps. Edges between topics are summed; those inside go."""
    indptr, indices, weights = _collapse(
        graph.indptr, graph.indices, graph.data, topics, int(topics.max()) + 1
    )
    return from_arrays(weights, indices, indptr)


def merge(graph: Graph, topics: Labels, least: int, most: int = ANY_SIZE, least_host: int = 1) -> Labels:
    """Let each topic of under `least` senses join the topic that it has most weight to, until none can.

    A host has `least_host` senses or more, and ends with `most` or fewer.
    """
    links, sizes = collapse(graph, topics), np.bincount(topics)
    numbers = np.arange(len(sizes), dtype=np.int32)
    while True:
        edges = links.indptr, links.indices, links.data
        merged = number_topics(_hosts(*edges, sizes.copy(), least, most, least_host))
        if merged.max() + 1 == len(merged):
            return numbers[topics]
        links, numbers = collapse(links, merged), merged[numbers]
        sizes = np.bincount(merged, sizes).astype(np.int64)


@kernel()
def _hosts(
    indptr: NDArray,
    indices: NDArray,
    weights: NDArray,
    sizes: NDArray,
    least: int,
    most: int,
    least_host: int,
) -> Labels:
    """One round of merging, last topic first."""
    hosts = np.arange(len(sizes), dtype=np.int32)
    for topic in range(len(sizes) - 1, -1, -1):
        best, heaviest = topic, 0.0 if sizes[topic] < least else np.inf
        for edge in range(indptr[topic], indptr[topic + 1]):
            if weights[edge] > heaviest:
                host = _root(hosts, indices[edge])
                if host != topic and least_host <= sizes[host] <= most - sizes[topic]:
                    best, heaviest = host, weights[edge]
        if best != topic:
            hosts[topic] = best
            sizes[best] += sizes[topic]
    for topic in range(len(sizes)):
        hosts[topic] = _root(hosts, topic)
    return hosts


@kernel()
def _root(hosts: Labels, topic: int) -> int:
    while hosts[topic] != topic:
        hosts[topic] = hosts[hosts[topic]]
        topic = hosts[topic]
    return topic


@kernel()
def _collapse(
    indptr: NDArray[np.int32],
    indices: NDArray[np.int32],
    weights: NDArray[np.float32],
    topics: Labels,
    count: int,
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float32]]:
    first, following = np.full(count, -1, np.int32), np.empty(len(topics), np.int32)
    for node in range(len(topics)):  # Chain each topic's members.
        following[node], first[topics[node]] = first[topics[node]], node
    starts, targets, sums = np.zeros(count + 1, np.int32), np.empty_like(indices), np.empty_like(weights)
    totals, filled = np.zeros(count), 0
    for topic in range(count):
        node = first[topic]
        totals[topic] = 1  # So that it is never listed as new
        while node >= 0:
            upcoming = max(following[node], 0)
            for edge in range(indptr[upcoming], indptr[upcoming + 1], 16):
                prefetch(indices, edge)
                prefetch(weights, edge)
            for edge in range(uint32(indptr[node]), uint32(indptr[node + 1])):
                other = uint32(topics[uint32(indices[edge])])
                targets[filled] = other
                filled += totals[other] == 0
                totals[other] += weights[edge]
            node = following[node]
        for at in range(starts[topic], filled):
            sums[at], totals[targets[at]] = totals[targets[at]], 0
        starts[topic + 1], totals[topic] = filled, 0
    return starts, targets[:filled], sums[:filled]
