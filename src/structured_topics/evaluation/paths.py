"""Shortest paths between senses, an edge being 1 / weight long (thesis 7.5)."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from structured_topics.graph.csr import Graph
from structured_topics.graph.kernels import kernel
from structured_topics.graph.prefetch import prefetch

Distances = NDArray[np.float64]
Nodes = NDArray[np.uint32]

# Places in the heap start at 1 and are unsigned, which spares Numba's test for counting from the end.
ONE = np.uint64(1)


def distances_from(graph: Graph, sources: ArrayLike) -> Distances:
    """Each sense's distance from the source in its component; infinite where there is none.

    No component may have two sources. SciPy's `dijkstra` is slow to import and under half as fast.
    """
    return _dijkstra(graph.indptr, graph.indices, graph.data, np.array(sources, np.int64))


@kernel(error_model="numpy")
def _dijkstra(
    indptr: NDArray[np.int32],
    indices: NDArray[np.int32],
    weights: NDArray[np.float32],
    sources: NDArray[np.int64],
) -> Distances:
    distances = np.full(len(indptr) - 1, np.inf)
    # The heap knows each node's place, so it moves a node that `heapq` would repeat.
    heap, keys, places = (
        np.empty(len(indptr), np.uint32),
        np.empty(len(indptr)),
        np.zeros(len(indptr), np.uint32),
    )
    for source in sources:
        distances[source], heap[1], keys[1], size = 0, source, 0, ONE
        while size:
            node, distance = heap[1], keys[1]
            size -= ONE
            _sink(heap, keys, places, size)
            # A topic's rows lie scattered, and waiting for them would take most of the time.
            prefetch(indices, indptr[heap[1]])
            prefetch(weights, indptr[heap[1]])
            for edge in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
                other, onward = np.uint32(indices[edge]), distance + 1.0 / weights[edge]
                if onward < distances[other]:
                    distances[other] = onward
                    if places[other] == 0:
                        size += ONE
                        places[other] = size
                    _rise(heap, keys, places, other, onward)
    return distances


@kernel()
def _sink(heap: Nodes, keys: Distances, places: Nodes, size: np.uint64) -> None:
    """Fill the top place with the node just past the end of the heap, and let it sink to where it belongs."""
    node, key, place = heap[size + ONE], keys[size + ONE], ONE
    while place + place <= size:
        # A missing right child is the node itself, which then stops here.
        left = place + place
        child = left + np.uint64(keys[left + ONE] < keys[left])
        if keys[child] >= key:
            break
        heap[place], keys[place], places[heap[child]] = heap[child], keys[child], place
        place = child
    heap[place], keys[place], places[node] = node, key, place


@kernel()
def _rise(heap: Nodes, keys: Distances, places: Nodes, node: np.uint32, key: float) -> None:
    place = np.uint64(places[node])
    while place > ONE and keys[place >> ONE] > key:
        parent = place >> ONE
        heap[place], keys[place], places[heap[parent]] = heap[parent], keys[parent], place
        place = parent
    heap[place], keys[place], places[node] = node, key, place
