"""Graphs of senses: SciPy CSR arrays with int32 indices and float32 weights."""

from typing import Any, TypeAlias

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from structured_topics.errors import InputError

Graph: TypeAlias = scipy.sparse.csr_array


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
