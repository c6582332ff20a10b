"""Hierarchies of topics.

A tree over n items is n − 1 merges. Each names two items, whose groups become one at that step.
"""

import numpy as np
import scipy.sparse
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

from structured_topics.graph.partition import Labels

Merges = NDArray[np.int64]


def cut_tree(merges: Merges, groups: int) -> Labels:
    """Each item's group, once so many are left."""
    size = len(merges) + 1
    done = merges[: size - groups]
    pairs = scipy.sparse.coo_array((np.ones(len(done)), tuple(done.T)), shape=(size, size))
    return connected_components(pairs, directed=False)[1]


def children(merges: Merges) -> Merges:
    """The two nodes that each merge joins. As in SciPy, the items come first and merge i makes node n + i."""
    from scipy.cluster.hierarchy import DisjointSet

    size = len(merges) + 1
    groups, node, joined = DisjointSet(range(size)), list(range(size)), []
    for step, (one, other) in enumerate(merges.tolist()):
        joined.append((node[groups[one]], node[groups[other]]))
        groups.merge(one, other)
        node[groups[one]] = size + step
    return np.array(joined, np.int64).reshape(-1, 2)
