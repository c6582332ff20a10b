"""How closely shared hypernyms knit the words of a topic together (thesis chapter 11).

The graph is given as overlapping cliques and is often dense, so its triangles are counted in a matrix of
bits: 28 MB for 15,000 words.
"""

from typing import Any

import numpy as np
import polars as pl
from numba.extending import intrinsic
from numpy.typing import NDArray

from structured_topics.graph.kernels import kernel
from structured_topics.lexicon.members import distinct_words

Counts = NDArray[np.int64]
Bits = NDArray[np.int64]


def hypernym_graph(members: pl.DataFrame, hypernyms: pl.DataFrame) -> pl.DataFrame:
    """Measure each topic's graph of distinct words, in which words that share a hypernym are joined.

    `members` has the columns topic and word, and `hypernyms` word and hypernym. Each topic gets:

    - hypernym_clustering: 3 × triangles / connected triples, and 0 with no triple;
    - hypernym_triangles: triangles / possible triangles, and null with fewer than three words;
    - hypernym_coverage: the share of its words that have a hypernym.
    """
    words = distinct_words(members).filter(pl.col("topic") >= 0).sort("topic")
    topics, topic_of, sizes = np.unique(words["topic"].to_numpy(), return_inverse=True, return_counts=True)
    numbered = hypernyms.select("word", pl.col("hypernym").cast(pl.Categorical).to_physical()).drop_nulls()
    pairs = words.select("word").with_row_index("node").join(numbered, on="word")
    nodes, above = (pairs[column].to_numpy().astype(np.int64) for column in ("node", "hypernym"))
    covered = np.bincount(nodes, minlength=len(words)) > 0
    triangles, triples = _count(nodes, above, topic_of, len(topics))
    possible = sizes * (sizes - 1.0) * (sizes - 2.0) / 6
    return pl.DataFrame(
        {
            "topic": topics,
            "hypernym_clustering": 3 * triangles / np.maximum(triples, 1),
            "hypernym_triangles": triangles / np.where(sizes < 3, np.nan, possible),
            "hypernym_coverage": np.bincount(topic_of, covered) / sizes,
        },
        nan_to_null=True,
    )


def _count(nodes: Counts, hypernyms: Counts, topic_of: Counts, topics: int) -> tuple[Counts, Counts]:
    """Each topic's triangles and connected triples. Its words under one hypernym form a clique."""
    # Nodes are numbered topic by topic, so sorting the pairs brings each clique together.
    pairs = np.sort(hypernyms << 32 | nodes)
    nodes = pairs & 0xFFFFFFFF
    bounds = np.flatnonzero(np.diff(pairs - nodes + topic_of[nodes], prepend=-1, append=-1))
    sizes = np.diff(bounds)
    # Words that share no hypernym are in no triple, so they need no room in the graph.
    joined = np.bincount(nodes[np.repeat(sizes > 1, sizes)], minlength=len(topic_of)) > 0
    starts, sizes = bounds[:-1][sizes > 1], sizes[sizes > 1]
    owners = topic_of[nodes[starts]]
    order = np.argsort(owners)
    cliques = np.column_stack([starts[order], (starts + sizes)[order]])
    firsts = (np.searchsorted(owner, np.arange(topics + 1)) for owner in (owners[order], topic_of[joined]))
    return _count_triangles((np.cumsum(joined) - 1)[nodes], cliques, *firsts)


@kernel()
def _count_triangles(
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
