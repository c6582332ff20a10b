"""The one numbering of topics."""

import numpy as np
from numpy.typing import NDArray

Labels = NDArray[np.int32]

UNASSIGNED = -1


def number_topics(labels: NDArray[np.integer]) -> Labels:
    """Renumber topics from 0 by falling size, ties by first member. Negative labels become `UNASSIGNED`."""
    members = np.flatnonzero(labels >= 0)
    topics = labels[members]
    sizes = np.bincount(topics)
    first = np.full(len(sizes), len(labels))
    np.minimum.at(first, topics, members)
    used = np.flatnonzero(sizes)
    numbers = np.empty(len(sizes), np.int32)
    numbers[used[np.lexsort((first[used], -sizes[used]))]] = np.arange(len(used))
    numbered = np.full(len(labels), UNASSIGNED, np.int32)
    numbered[members] = numbers[topics]
    return numbered
