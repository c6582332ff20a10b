"""Local moving, the loop that Chinese Whispers and the Louvain method share.

Each node in turn takes the label that gains it most. The gain is the weight of its edges to that label, less
`penalty` × its own strength × the label's volume (the strengths of its other members). With a penalty of 0
that is Chinese Whispers, and with resolution / total strength it is the gain in modularity.

Most nodes settle early, so each keeps its *lead*: a lower bound on the weight that its label can lose before
another is better. A node that moves updates its neighbours' leads, and a pass visits only the nodes whose
lead is used up. For Chinese Whispers this skips no move. With a penalty it can miss one that is due only to
another label's shrinking.

Indices are cast to unsigned so that Numba leaves out its test for negative ones.
"""

import numpy as np
from numba import uint32
from numpy.typing import NDArray

from structured_topics.graph.kernels import kernel
from structured_topics.graph.partition import Labels
from structured_topics.graph.prefetch import prefetch
from structured_topics.graph.random_numbers import draw

# Columns of the tally, which has a row a label so that both share a cache line.
WEIGHT, VOLUME = 0, 1
# At first nearly every node moves, and keeping leads would cost more than it saves.
FULL_PASSES = 1
# Only a guard: real graphs settle in some tens of passes.
MAX_PASSES = 1000
# Up to this many, the labels and the tally stay in the processor's cache.
CACHED_NODES = 2**17

# Counting references to the steps' arrays would take a tenth of the time. Numba leaves that out as long as a
# step has no branch around its last use of an array.
_step = kernel(forceinline=True)


@kernel()
def settle(
    indptr: NDArray[np.int32],
    indices: NDArray[np.int32],
    weights: NDArray[np.float32],
    strengths: NDArray[np.float64],
    penalty: float,
    order: NDArray[np.uint32],
    seed: int,
    max_passes: int,
) -> Labels:
    """Move the nodes of a symmetric graph without loops in `order`, from a label each, until none moves."""
    size = len(indptr) - 1
    labels, due, seen = np.empty(size, np.uint32), np.empty(size, np.uint32), np.empty(size + 1, np.uint32)
    tally, leads = np.empty((size, 2)), np.empty(size)
    for node in range(size):
        labels[node], leads[node] = node, -np.inf
        tally[node, WEIGHT], tally[node, VOLUME] = 0, strengths[node]
    for sweep in range(max_passes):
        count = moves = 0
        for node in order:
            due[count] = node
            rest = tally[labels[node], VOLUME] - strengths[node] if penalty else 0.0
            count += leads[node] < penalty * strengths[node] * rest
        for turn in range(count):
            # On a large graph the time goes in waiting for memory, so what later turns need is fetched early.
            if turn + 4 < count:
                _fetch_edges(indices, weights, indptr[due[turn + 4]], indptr[due[turn + 4] + 1])
                if size > CACHED_NODES:
                    _fetch_labels(indptr, indices, labels, tally, due[turn + 2], due[turn + 1])
            node = due[turn]
            start, stop, own = uint32(indptr[node]), uint32(indptr[node + 1]), labels[node]
            found = _weigh_labels(indices, weights, start, stop, labels, tally, seen)
            tally[own, VOLUME] -= strengths[node]
            tie_seed = seed + sweep * size + node
            best, lead = _choose(own, seen, found, tally, penalty * strengths[node], tie_seed)
            tally[best, VOLUME] += strengths[node]
            labels[node] = best
            moves += best != own
            if sweep >= FULL_PASSES:
                leads[node] = lead
                if best != own:
                    _update_leads(indices, weights, start, stop, labels, leads, own, best)
        if moves == 0:
            break
    return labels.view(np.int32)


@_step
def _weigh_labels(
    indices: NDArray, weights: NDArray, start: int, stop: int, labels: NDArray, tally: NDArray, seen: NDArray
) -> int:
    """Sum a node's edges by label into the tally. List those labels in `seen`, and count them."""
    found = uint32(0)
    for edge in range(start, stop):
        label = labels[uint32(indices[edge])]
        seen[found] = label  # Always written and only sometimes kept: a branch here would be unpredictable.
        found = uint32(found + (tally[label, WEIGHT] == 0))
        tally[label, WEIGHT] += weights[edge]
    return int(found)


@_step
def _choose(own: int, seen: NDArray, found: int, tally: NDArray, cost: float, seed: int) -> tuple[int, float]:
    """The best label and its lead, clearing the tally. `own` wins a tie; other ties fall at random."""
    best, most, second = own, tally[own, WEIGHT] - cost * tally[own, VOLUME], -np.inf
    tally[own, WEIGHT] = -np.inf
    for at in range(found):
        label = seen[at]
        gain = tally[label, WEIGHT] - cost * tally[label, VOLUME]
        tally[label, WEIGHT] = 0
        if gain >= second:
            second = min(gain, most)
            if gain > most or (gain == most and best != own and draw(seed, label) > draw(seed, best)):
                best, most = label, gain
    tally[own, WEIGHT] = 0
    return best, most + cost * tally[best, VOLUME] - max(second, 0.0)


@_step
def _update_leads(
    indices: NDArray,
    weights: NDArray,
    start: int,
    stop: int,
    labels: NDArray,
    leads: NDArray,
    old: int,
    new: int,
) -> None:
    """A neighbour in `new` gains the edge. Any other's rival gains it, and one in `old` also loses it."""
    for edge in range(start, stop):
        neighbour = uint32(indices[edge])
        label = labels[neighbour]
        leads[neighbour] += weights[edge] * (2 * (label == new) - 1 - (label == old))


@_step
def _fetch_edges(indices: NDArray, weights: NDArray, start: int, stop: int) -> None:
    for line in range((stop - start + 15) >> 4):  # A cache line holds 16.
        prefetch(indices, start + 16 * line)
        prefetch(weights, start + 16 * line)


@_step
def _fetch_labels(
    indptr: NDArray, indices: NDArray, labels: NDArray, tally: NDArray, later: int, sooner: int
) -> None:
    """The labels of one node's neighbours, and the tallies of another's, whose labels have arrived."""
    for edge in range(uint32(indptr[later]), uint32(indptr[later + 1])):
        prefetch(labels, uint32(indices[edge]))
    for edge in range(uint32(indptr[sooner]), uint32(indptr[sooner + 1])):
        prefetch(tally, 2 * labels[uint32(indices[edge])])
