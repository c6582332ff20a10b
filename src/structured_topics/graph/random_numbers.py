"""Random numbers for kernels, as a pure function of a seed: no state is shared between threads."""

import numpy as np
from numpy.typing import NDArray

from structured_topics.graph.kernels import kernel


@kernel()
def scrambled(bits: np.uint64) -> np.uint64:
    """The mixing of SplitMix64, after which each of the higher bits depends on all."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    return (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)


@kernel()
def draw(seed: int, index: int) -> int:
    """The `index`-th number of the SplitMix64 stream `seed`, cut to 32 bits."""
    bits = np.uint64(seed) * np.uint64(0xD1342543DE82EF95) + np.uint64(index) * np.uint64(0x9E3779B97F4A7C15)
    return np.int64(scrambled(bits) >> np.uint64(32))  # type: ignore[return-value]


@kernel()
def shuffle(items: NDArray[np.int32], seed: int) -> None:
    for last in range(len(items) - 1, 0, -1):
        other = draw(seed, last) * (last + 1) >> 32
        items[last], items[other] = items[other], items[last]


@kernel()
def random_order(size: int, seed: int) -> NDArray[np.uint32]:
    """The nodes in random order. From 32,768 nodes on, short runs stay together, which suits the cache."""
    run = max(1, size >> 14)
    starts = np.empty((size + run - 1) // run, np.int32)
    for at in range(len(starts)):
        starts[at] = at * run
    shuffle(starts, seed)
    order, filled = np.empty(size, np.uint32), 0
    for start in starts:
        for node in range(start, min(int(start) + run, size)):
            order[filled] = node
            filled += 1
    return order


@kernel()
def jittered_order(size: int, seed: int) -> NDArray[np.uint32]:
    """The nodes in their own order, but shuffled within each run of 16."""
    order = np.arange(size, dtype=np.int32)
    for start in range(0, size, 16):
        shuffle(order[start : start + 16], draw(seed, start))
    return order.view(np.uint32)
