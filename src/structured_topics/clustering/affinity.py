"""Each sense's nearest neighbours, and how many of them two senses share."""

import numpy as np
from numba import uint32
from numpy.typing import NDArray

from structured_topics.graph.csr import Graph, from_arrays
from structured_topics.graph.kernels import kernel
from structured_topics.graph.prefetch import prefetch
from structured_topics.parallel import map_chunks


def nearest(graph: Graph, neighbours: int, threads: int) -> tuple[Graph, NDArray[np.float32]]:
    """The graph of each sense's heaviest edges, and the overlap of each of those edges.

    A sense's *circle* is itself and its nearest `neighbours`. An edge stays if either end is in the other's
    circle, and its overlap is the cosine between the two circles as sets.
    """
    size, edges = graph.shape[0], (graph.indptr, graph.indices, graph.data)
    degrees = np.diff(graph.indptr)
    width = 1 + min(int(neighbours), int(degrees.max()))
    circles, cuts = np.empty((size, width), np.uint32), np.empty(size, np.int64)
    map_chunks(lambda start, stop: _draw_circles(*edges, circles, cuts, start, stop), size, threads)
    pieces = map_chunks(lambda start, stop: _overlaps(*edges, circles, cuts, start, stop), size, threads)
    lengths, indices, weights, overlaps = map(np.concatenate, zip(*pieces, strict=True))
    return from_arrays(weights, indices, np.concatenate([[0], lengths.cumsum()])), overlaps


@kernel(forceinline=True)
def _nearness(bits: int, node: int) -> int:
    """A key that ranks edges by weight, then by the lower node. Positive floats sort as their bits do."""
    return (bits << 32) - node


@kernel()
def _draw_circles(
    indptr: NDArray,
    indices: NDArray,
    weights: NDArray,
    circles: NDArray,
    cuts: NDArray,
    start: int,
    stop: int,
) -> None:
    """Fill `circles`, padded with the number of nodes, and `cuts` with the nearness needed to get in."""
    bits, best = weights.view(np.int32), np.empty(circles.shape[1] - 1, np.int64)
    for node in range(start, stop):
        best[:] = 0
        for edge in range(uint32(indptr[node]), uint32(indptr[node + 1])):
            nearness = _nearness(bits[edge], indices[edge])
            if nearness > best[-1]:
                for at in range(len(best)):  # Insertion in a sorted list, with no branch to mispredict
                    best[at], nearness = max(best[at], nearness), min(best[at], nearness)
        circles[node, -1], cuts[node] = node, best[-1]
        for at in range(len(best)):
            circles[node, at] = uint32(-best[at]) if best[at] else len(cuts)


@kernel(error_model="numpy")
def _overlaps(
    indptr: NDArray,
    indices: NDArray,
    weights: NDArray,
    circles: NDArray,
    cuts: NDArray,
    start: int,
    stop: int,
) -> tuple[NDArray, NDArray, NDArray, NDArray]:
    """The edges that stay, as the length of each row and the neighbour, weight and overlap of each edge."""
    bits, size, width, room = (
        weights.view(np.int32),
        len(cuts),
        circles.shape[1],
        indptr[stop] - indptr[start],
    )
    lengths, targets = np.empty(stop - start, np.int32), np.empty(room, np.int32)
    kept, overlaps = np.empty(room, np.float32), np.empty(room, np.float32)
    filled = 0
    for node in range(start, stop):
        first = filled
        for edge in range(uint32(indptr[node]), uint32(indptr[node + 1])):
            other = uint32(indices[edge])
            targets[filled], kept[filled] = other, weights[edge]
            filled += (_nearness(bits[edge], other) >= cuts[node]) | (
                _nearness(bits[edge], node) >= cuts[other]
            )
        lengths[node - start] = filled - first
    marked, edge = np.zeros(size + 1, np.uint8), 0
    for node in range(start, stop):
        for at in range(width):
            marked[circles[node, at]] = circles[node, at] < size
        own = min(width, 1 + indptr[node + 1] - indptr[node])
        for _ in range(lengths[node - start]):
            prefetch(circles, targets[min(edge + 16, filled - 1)] * width)
            other, shared, members = uint32(targets[edge]), 0, 0
            for at in range(width):
                shared += marked[circles[other, at]]
                members += circles[other, at] < size
            overlaps[edge] = shared / np.sqrt(own * members)
            edge += 1
        for at in range(width):
            marked[circles[node, at]] = 0
    return lengths, targets[:filled], kept[:filled], overlaps[:filled]
