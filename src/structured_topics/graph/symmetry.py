"""A user's sparse matrix as a graph that the kernels can trust."""

from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from structured_topics.errors import InputError
from structured_topics.graph.csr import Graph, as_graph, from_edges, moderated, undirected
from structured_topics.graph.kernels import kernel


def symmetric_graph(matrix: Any) -> Graph:
    """Refuse a matrix that is asymmetric or has a bad weight. Drop its diagonal and its zeros.

    Extreme weights are `moderated` first, while they still have the range of their own type.
    """
    graph = as_graph(moderated(matrix.tocsr()) if scipy.sparse.issparse(matrix) else matrix)
    if _is_tidy(graph.indptr, graph.indices, graph.data.view(np.int32)):
        return graph
    edges = graph.tocoo(copy=True)
    edges.sum_duplicates()
    for at in np.flatnonzero(~np.isfinite(edges.data) | (edges.data < 0))[:1]:
        cell = f"[{edges.row[at]}, {edges.col[at]}]"
        raise InputError(f"weights must be finite and not negative, but {cell} is {edges.data[at]:g}")
    graph = from_edges(edges.row, edges.col, edges.data, graph.shape[0])
    symmetric = undirected(graph)
    # A computed similarity may differ from its mirror image by rounding.
    rows, columns = (symmetric - graph > 1e-5 * symmetric).nonzero()
    for row, column in zip(rows[:1], columns[:1], strict=True):
        raise InputError(
            f"the matrix is not symmetric: [{row}, {column}] is {graph[row, column]:g} and "
            f"[{column}, {row}] is {graph[column, row]:g}; pass matrix.maximum(matrix.T)"
        )
    return symmetric


@kernel()
def _is_tidy(indptr: NDArray[np.int32], indices: NDArray[np.int32], bits: NDArray[np.int32]) -> bool:
    """Whether a graph is symmetric, with sorted rows, no loop, and weights (as `bits`) above 0 and finite.

    Transposing would take longer than clustering. Instead each entry adds a hash of its two ends and its
    weight above the diagonal, and subtracts it below. A lopsided matrix balances once in about 2**32.
    """
    balance = faults = np.uint32(0)
    for node in range(len(indptr) - 1):
        row, weights = indices[indptr[node] : indptr[node + 1]], bits[indptr[node] : indptr[node + 1]]
        here = np.int32(node)
        for at in range(len(row)):
            mixed = np.uint32(min(here, row[at]) * 0x9E3779B1 + max(here, row[at]) * 0x85EBCA6B + weights[at])
            mixed = np.uint32(np.uint32(mixed ^ (mixed >> 15)) * 0x2C1B3C6D)
            mixed = np.uint32(mixed ^ (mixed >> 13))
            balance = np.uint32(balance + (mixed if row[at] > here else np.uint32(-mixed)))
            faults = np.uint32(faults | (row[at] == here) | (weights[at] <= 0) | (weights[at] >= 0x7F800000))
        for at in range(len(row) - 1):
            faults = np.uint32(faults | (row[at] >= row[at + 1]))
    return bool(balance == 0 and faults == 0)
