"""One pass of Markov clustering over some rows of the flow matrix.

Nearly all the time goes into squaring the matrix. Senses that lie close together read mostly the same rows
for it, so they are taken in batches, each sense in one lane of the processor's vector instructions. A batch
keeps its sums in a table with a slot for each node that it meets. Slot 0 stands for "not met".
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from structured_topics.graph.kernels import kernel

LANES = 16
GRADES = 256  # Sizes of entry that sorting tells apart: eight for each halving

Starts = NDArray[np.int64]
Nodes = NDArray[np.uint32]
Shares = NDArray[np.float32]


class Flow(NamedTuple):
    """A CSR matrix whose rows sum to 1. Unsigned targets spare Numba's test for counting from the end."""

    starts: Starts
    targets: Nodes
    shares: Shares


class Pruning(NamedTuple):
    mass: float  # The share of a row's inflated flow that its smallest entries may take with them
    entries: int  # The most that a row keeps
    faint: float  # Expansion skips a product below this multiple of the product of both rows' mean entries.
    hub: int  # A second step follows only the first `entries` of a row that is longer than this.


@kernel()
def batch_order(indptr: NDArray[np.int32], indices: NDArray[np.int32], weights: Shares) -> NDArray[np.int64]:
    """An order of the nodes in which each is the one most strongly tied to its batch so far."""
    size = len(indptr) - 1
    order, candidates = np.empty(size, np.int64), np.empty(size, np.int64)
    placed, pull = np.zeros(size, np.bool_), np.zeros(size)
    count = unplaced = 0
    for place in range(size):
        while placed[unplaced]:
            unplaced += 1
        best = unplaced
        for node in candidates[:count]:
            if pull[node] > pull[best]:
                best = node
        order[place], placed[best], pull[best] = best, True, 0
        if place % LANES == 0:
            for node in candidates[:count]:
                pull[node] = 0
            count = 0
        for edge in range(indptr[best], indptr[best + 1]):
            node = indices[edge]
            if not placed[node]:
                candidates[count] = node
                count += pull[node] == 0
                pull[node] += weights[edge]
    return order


@kernel(error_model="numpy")
def advance(
    flow: Flow, start: int, stop: int, inflation: float, pruning: Pruning
) -> tuple[Starts, Nodes, Shares, Shares]:
    """Rows `start` to `stop` of the next flow matrix: their lengths, targets, shares and chaos.

    Each comes out largest entry first. Unless the rows of `flow` are so too, `pruning.faint` has to be 0.
    """
    size = len(flow.starts)
    slots, vias, reached = np.zeros(size, np.uint32), np.empty(size, np.uint32), np.empty(size, np.uint32)
    steps, ends = _table(size), _table(size)
    row, values, ranked = np.empty(size, np.uint32), np.empty(size, np.float32), np.empty(size, np.uint32)
    lengths, chaos = np.empty(stop - start, np.int64), np.empty(stop - start, np.float32)
    room, used = (stop - start) * pruning.entries, 0
    targets, shares = np.empty(room, np.uint32), np.empty(room, np.float32)
    for first in range(start, stop, LANES):
        batch = flow.starts[first : min(first + LANES, stop) + 1]
        count = _first_steps(batch, flow.targets, flow.shares, slots, vias, steps)
        count = _second_steps(batch, flow, pruning, slots, vias[:count], steps, reached, ends)
        for lane in range(len(batch) - 1):
            inflated = _inflate(ends, reached[:count], lane, inflation, row, values)
            kept = ranked[: _prune(inflated, pruning, ranked)]
            lengths[first + lane - start] = len(kept)
            chaos[first + lane - start] = _store(row, inflated, kept, targets[used:], shares[used:])
            used += len(kept)
    return lengths, targets[:used].copy(), shares[:used].copy(), chaos


@kernel()
def _table(slots: int) -> Shares:
    """Room for a value in each lane of each slot, with every slot on a cache line of its own."""
    memory = np.empty((slots + 1) * LANES, np.float32)
    skipped = -(np.int64(memory.ctypes.data) // 4) % LANES
    return memory[skipped : skipped + slots * LANES].reshape(slots, LANES)


@kernel()
def _first_steps(
    batch: Starts, targets: Nodes, shares: Shares, slots: Nodes, vias: Nodes, steps: Shares
) -> int:
    """Lay a batch's rows side by side: slot s of `steps` gets their flow to node `vias[s]`."""
    count = 1
    for lane in range(len(batch) - 1):
        for at in range(batch[lane], batch[lane + 1]):
            via = targets[at]
            if slots[via] == 0:
                slots[via], vias[count], steps[count] = count, via, 0
                count += 1
            steps[slots[via], lane] = shares[at]
    for via in vias[1:count]:
        slots[via] = 0
    return count


@kernel(error_model="numpy")
def _second_steps(
    batch: Starts,
    flow: Flow,
    pruning: Pruning,
    slots: Nodes,
    vias: Nodes,
    steps: Shares,
    reached: Nodes,
    ends: Shares,
) -> int:
    """Expansion: slot s of `ends` gets the batch's flow to node `reached[s]` in two steps."""
    starts, targets, shares = flow
    count = 1
    for step in range(1, len(vias)):
        start, stop = starts[vias[step]], starts[vias[step] + 1]
        strongest = 0.0
        for lane in range(len(batch) - 1):
            # Short rows are cheap and have no faint entries, so the constant makes their products exact.
            products = (batch[lane + 1] - batch[lane]) * (stop - start) + 100_000
            strongest = max(strongest, steps[step, lane] * products)
        least = np.float32(pruning.faint / strongest)
        if stop - start > pruning.hub:  # All its neighbours read the row, so time would be quadratic.
            stop = start + pruning.entries
        for at in range(np.uint64(start), np.uint64(stop)):
            if shares[at] < least:
                break
            target = targets[at]
            if slots[target] == 0:
                slots[target], reached[count], ends[count] = count, target, 0
                count += 1
            _add_scaled(ends, slots[target], steps, step, shares[at])  # type: ignore[call-arg]
    for target in reached[1:count]:
        slots[target] = 0
    return count


@kernel(error_model="numpy")
def _inflate(ends: Shares, reached: Nodes, lane: int, inflation: float, row: Nodes, values: Shares) -> Shares:
    """One lane's nonzero entries as powers, the largest being 1. `row` gets their targets."""
    length, largest = np.uint64(0), np.float32(0)
    for slot in range(np.uint64(1), np.uint64(len(reached))):
        value = ends[slot, lane]
        row[length], values[length] = reached[slot], value
        length += np.uint64(value > 0)
        if value > largest:
            largest = value
    for at in range(length):
        ratio = values[at] / largest
        values[at] = ratio * ratio if inflation == 2 else ratio ** np.float32(inflation)
    return values[:length]


@kernel()
def _prune(values: Shares, pruning: Pruning, ranked: Nodes) -> int:
    """Put the places of a row's entries in `ranked`, largest first, and say how many of them stay.

    Positive floats sort as their bits do, so a counting sort of the top bits orders them to within an eighth.
    """
    bits, places, total = values.view(np.int32), np.zeros(GRADES, np.uint32), 0.0
    for at in range(len(values)):
        places[_grade(bits[at])] += 1
        total += values[at]
    before = 0
    for grade in range(GRADES):
        places[grade], before = before, before + places[grade]
    for at in range(len(values)):
        own = _grade(bits[at])
        ranked[places[own]] = at
        places[own] += 1
    length, mass, most = 0, 0.0, min(len(values), pruning.entries)
    while length < most and mass < (1 - pruning.mass) * total:
        # A grade stays whole if there is room, so that equal entries fare alike.
        for at in ranked[length : min(places[_grade(bits[ranked[length]])], most)]:
            mass += values[at]
            length += 1
    return length


@kernel()
def _grade(bits: int) -> np.uint32:
    """0 for the bits of 1.0, and more for a smaller float."""
    return np.uint32(min((0x3F800000 - bits) >> 20, GRADES - 1))


@kernel(error_model="numpy")
def _store(row: Nodes, values: Shares, kept: Nodes, targets: Nodes, shares: Shares) -> float:
    """Write the kept entries to sum to 1. Return van Dongen's chaos, which is 0 if all are equal."""
    total = squares = 0.0
    for at in kept:
        total += values[at]
        squares += values[at] ** 2
    for place, at in enumerate(kept):
        targets[place], shares[place] = row[at], values[at] / total
    return (1 / total - squares / total**2) * len(kept)


@intrinsic
def _add_scaled(typing: Any, sums: Any, slot: Any, terms: Any, term: Any, factor: Any) -> Any:
    """`sums[slot] += factor * terms[term]` in all lanes at once. Numba does not vectorise so short a loop."""
    vector = ir.VectorType(ir.FloatType(), LANES)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        def address(table: int, row: int) -> Any:
            data = context.make_array(signature.args[table])(context, builder, arguments[table]).data
            return builder.gep(builder.bitcast(data, vector.as_pointer()), [arguments[row]])

        factors = ir.Constant(vector, ir.Undefined)
        for lane in range(LANES):
            factors = builder.insert_element(factors, arguments[4], ir.IntType(32)(lane))
        product = builder.fmul(factors, builder.load(address(2, 3), align=4))
        total = address(0, 1)
        builder.store(builder.fadd(builder.load(total, align=4), product), total, align=4)

    return types.void(sums, types.int64, terms, types.int64, types.float32), emit
