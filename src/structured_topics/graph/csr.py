"""Graphs of senses: SciPy CSR arrays with int32 indices and float32 weights."""

from typing import Any, TypeAlias

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike, NDArray

from structured_topics.errors import InputError

Graph: TypeAlias = scipy.sparse.csr_array

# Weights within these powers of two from 1 are left as they are, and none ends up beyond the second.
ORDINARY_EXPONENT, EXTREME_EXPONENT = 40, 90


def from_arrays(weights: NDArray, indices: NDArray, indptr: NDArray) -> Graph:
    """A square graph from the three arrays of CSR, in the types that the kernels are compiled for."""
    size = len(indptr) - 1
    arrays = (
        weights.astype(np.float32, copy=False),
        indices.astype(np.int32, copy=False),
        indptr.astype(np.int32, copy=False),
    )
    return Graph(arrays, shape=(size, size))


def as_graph(matrix: Any) -> Graph:
    """Any square sparse matrix as a `Graph`. It shares the matrix's memory where the types agree."""
    if not scipy.sparse.issparse(matrix) or matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError("a graph must be a square SciPy sparse matrix")
    rows = matrix.tocsr()
    return from_arrays(rows.data, rows.indices, rows.indptr)


def moderated(graph: Graph) -> Graph:
    """The graph with extreme weights scaled towards 1, so that float32 holds their sums and quotients.

    No method depends on the scale, and a power of two rounds nothing. Only a weight over 10⁵⁴ times lighter
    than the heaviest is rounded, upwards. The graph's own weights may be float64.
    """
    weights, ordinary = graph.data, 2.0**ORDINARY_EXPONENT
    if not len(weights) or (weights.min() >= 1 / ordinary and weights.max() <= ordinary):
        return graph
    valid = np.isfinite(weights) & (weights > 0)
    exponents = np.frexp(weights[valid])[1]
    if not len(exponents) or np.abs(exponents).max() <= ORDINARY_EXPONENT:
        return graph
    shift = max((exponents.min() + exponents.max()) // 2, exponents.max() - EXTREME_EXPONENT)
    scaled = weights.astype(np.float64)
    scaled[valid] = np.ldexp(scaled[valid], -shift).clip(2.0**-EXTREME_EXPONENT)
    return from_arrays(scaled, graph.indices, graph.indptr)


def tally(rows: NDArray, columns: NDArray, values: NDArray, shape: tuple[int, int]) -> scipy.sparse.csr_array:
    """A matrix of any shape, in a graph's types. Values that fall in one cell are summed."""
    cells = rows.astype(np.int32), columns.astype(np.int32)
    return scipy.sparse.csr_array((values.astype(np.float32, copy=False), cells), shape)


def from_edges(sources: NDArray, targets: NDArray, weights: NDArray, size: int) -> Graph:
    """A directed graph without loops and zero weights. A repeated edge keeps its largest weight."""
    kept = (sources != targets) & (weights > 0)
    if not kept.all():
        sources, targets, weights = sources[kept], targets[kept], weights[kept]
    graph = scipy.sparse.coo_array((weights, (sources, targets)), shape=(size, size)).tocsr()
    if graph.nnz < len(weights):
        _keep_largest(graph, sources, targets, weights)
    return as_graph(graph)


def _keep_largest(graph: Graph, sources: NDArray, targets: NDArray, weights: NDArray) -> None:
    """SciPy sums repeated edges. Put the largest in place of each sum."""
    summed = graph[sources, targets] != weights
    sources, targets, weights = sources[summed], targets[summed], weights[summed]
    rising = np.argsort(weights, kind="stable")  # Of several assignments to one cell, the last stays.
    graph[sources[rising], targets[rising]] = weights[rising]


def undirected(neighbours: Graph) -> Graph:
    """Join two senses if either lists the other, by the larger of the two weights (thesis 7.1)."""
    return as_graph(neighbours.maximum(neighbours.T))


def subgraph(graph: Graph, keep: NDArray) -> Graph:
    """The graph among some nodes, given as a mask or as rising indices."""
    return as_graph(graph[keep][:, keep])


def has_edge(graph: Graph) -> NDArray[np.bool_]:
    """Which nodes have an edge, in either direction."""
    linked = np.diff(graph.indptr) > 0
    linked[graph.indices] = True
    return linked


def distances_from(graph: Graph, sources: ArrayLike) -> NDArray[np.float64]:
    """Each sense's distance from the nearest source, an edge being 1 / weight long (thesis 7.5)."""
    from scipy.sparse.csgraph import dijkstra  # It imports all of scipy.linalg, which few callers need.

    lengths = Graph((1 / graph.data.astype(np.float64), graph.indices, graph.indptr), shape=graph.shape)
    return dijkstra(lengths, indices=sources, min_only=True)
