"""Exact counts of triangles in graphs that are given as overlapping cliques.

Such a graph is often dense, so it is held as a matrix of bits: 28 MB for 15,000 nodes.
"""

from typing import Any

import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

from structured_topics.graph.kernels import kernel

Counts = NDArray[np.int64]
Bits = NDArray[np.int64]


@kernel()
def count_triangles(
    nodes: Counts, cliques: Counts, first_cliques: Counts, first_nodes: Counts
) -> tuple[Counts, Counts]:
    """The triangles and the connected triples of several graphs.

    A row of `cliques` is the start and the stop of a clique in `nodes`. Graph g has the cliques from
    `first_cliques[g]` and the nodes from `first_nodes[g]`, up to those of the next graph.
    """
    triangles = np.zeros(len(first_nodes) - 1, np.int64)
    triples = np.zeros(len(triangles), np.int64)
    for graph in range(len(triangles)):
        size = first_nodes[graph + 1] - first_nodes[graph]
        rows = _join(
            nodes, cliques[first_cliques[graph] : first_cliques[graph + 1]], first_nodes[graph], size
        )
        ends = mixed = 0
        for node in range(size):
            degree = _shared(rows, node, node, 0) - 1
            triples[graph] += degree * (degree - 1) // 2
            ends += degree
            mixed += degree * (size - 1 - degree)
        sparse = ends <= size * (size - 1) // 2
        if not sparse:
            _complement(rows)
        found = _triangles(rows)
        # Goodman's identity gives the triangles of a dense graph from those of its sparse complement.
        triangles[graph] = found if sparse else size * (size - 1) * (size - 2) // 6 - mixed // 2 - found
    return triangles, triples


@kernel()
def _join(nodes: Counts, cliques: Counts, first_node: int, size: int) -> Bits:
    """The adjacency matrix of some cliques, which cover all nodes and so set the diagonal."""
    width = (size + 63) >> 6
    rows = np.zeros((size, width), np.int64)
    clique = np.zeros(width, np.int64)
    for at in range(len(cliques)):
        members = nodes[cliques[at, 0] : cliques[at, 1]]
        for node in members:
            clique[(node - first_node) >> 6] |= 1 << ((node - first_node) & 63)
        for node in members:
            row = rows[node - first_node]
            for block in range(width):
                row[block] |= clique[block]
        for node in members:
            clique[(node - first_node) >> 6] = 0
    return rows


@kernel()
def _complement(rows: Bits) -> None:
    size, width = rows.shape
    for node in range(size):
        for block in range(width):
            rows[node, block] = ~rows[node, block]
        if size & 63:
            rows[node, width - 1] &= (1 << (size & 63)) - 1


@kernel()
def _triangles(rows: Bits) -> int:
    """Count each triangle at the edge between its first two nodes. The matrix is spent afterwards."""
    size, width = rows.shape
    for node in range(size):
        rows[node, node >> 6] &= -2 << (node & 63)
    count = 0
    # Second nodes are taken 64 at a time, so that their rows stay in the processor's cache.
    for block in range(width):
        for first in range(min(size, 64 * block + 64)):
            seconds = rows[first, block]
            while seconds:
                second = 64 * block + _ones(~seconds & (seconds - 1))  # type: ignore[call-arg]
                count += _shared(rows, first, second, block)
                seconds &= seconds - 1
    return count


@kernel(inline="always")
def _shared(rows: Bits, first: int, second: int, start: int) -> int:
    """The bits that two rows have in common, from block `start` on."""
    count = 0
    for block in range(np.uint64(start), np.uint64(rows.shape[1])):
        count += _ones(rows[first, block] & rows[second, block])  # type: ignore[call-arg]
    return count


@intrinsic
def _ones(typing: Any, bits: Any) -> Any:
    """The processor's own count of set bits, for which Numba has no function."""
    return bits(bits), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])
