"""Markov clustering (van Dongen 2000; thesis 7.2).

Row i of the flow matrix says where a random walker from sense i ends up. A pass squares the matrix
(expansion), raises its entries to a power (inflation) and prunes them. `flow.py` has the kernels.
"""

import warnings

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import diags_array
from scipy.sparse.csgraph import connected_components

from structured_topics.clustering.flow import LANES, Flow, Pruning, advance, batch_order
from structured_topics.errors import InputWarning
from structured_topics.graph.csr import Graph, from_arrays
from structured_topics.graph.partition import Labels
from structured_topics.parallel import map_chunks
from structured_topics.progress import track

# With `faint` under 8/9, the product of two rows' first entries is never skipped, so no row ends up empty.
PRUNING = Pruning(mass=0.01, entries=1100, faint=0.85, hub=4096)
MATRIX_ENTRIES = 2**27  # 1 GB; the rows of a large graph keep fewer entries, so as to fit.
SETTLED = 1e-4  # The chaos below which the flow has converged


def mcl(graph: Graph, *, seed: int, threads: int, inflation: float, max_passes: int) -> Labels:
    """Cluster a symmetric graph. Nothing is left to chance, so `seed` has no effect."""
    order = batch_order(graph.indptr, graph.indices, graph.data)
    usual = PRUNING._replace(entries=min(PRUNING.entries, max(MATRIX_ENTRIES // len(order), 1)))
    flow = _first_flow(graph[order][:, order])
    _sort_hubs(flow, usual.hub)
    # The graph's own rows are not sorted by weight, so the first expansion skips no faint product.
    pruning = usual._replace(faint=0.0)
    for done in track(range(max_passes), "MCL passes"):
        flow, chaos = _next_flow(flow, float(inflation), pruning, threads)
        # A hub's leaf leaves the first pass torn evenly between itself and the hub, which only looks settled.
        if chaos < SETTLED and done:
            break
        pruning = usual
    else:
        message = f"MCL has not converged after {max_passes} passes; raise max_passes or inflation"
        warnings.warn(message, InputWarning, stacklevel=3)
    return _basins(flow, order)


def _first_flow(graph: Graph) -> Flow:
    """Transition probabilities, after giving each sense a loop as heavy as its heaviest edge."""
    heaviest = graph.max(axis=1).toarray().ravel()
    looped = graph + diags_array(np.where(heaviest > 0, heaviest, 1))
    totals = np.add.reduceat(looped.data, looped.indptr[:-1], dtype=np.float64)
    shares = looped.data / np.repeat(totals, np.diff(looped.indptr))
    return Flow(looped.indptr.astype(np.int64), looped.indices.astype(np.uint32), shares.astype(np.float32))


def _sort_hubs(flow: Flow, hub_entries: int) -> None:
    """Put each hub's largest entries first, from its loop on, since expansion reads only those."""
    for hub in np.flatnonzero(np.diff(flow.starts) > hub_entries):
        row = slice(flow.starts[hub], flow.starts[hub + 1])
        order = np.lexsort((flow.targets[row] != hub, -flow.shares[row]))
        flow.targets[row], flow.shares[row] = flow.targets[row][order], flow.shares[row][order]


def _next_flow(flow: Flow, inflation: float, pruning: Pruning, threads: int) -> tuple[Flow, float]:
    size = len(flow.starts) - 1
    # Whole batches make the same sums whatever the number of threads.
    chunk = LANES * max(size // (32 * LANES), 8)
    pieces = map_chunks(
        lambda start, stop: advance(flow, start, stop, inflation, pruning), size, threads, chunk
    )
    lengths, targets, shares, chaos = map(np.concatenate, zip(*pieces, strict=True))
    return Flow(np.concatenate([[0], lengths.cumsum()]), targets, shares), float(chaos.max())


def _basins(flow: Flow, order: NDArray[np.int64]) -> Labels:
    """Join each sense to the attractor that gets most of its flow; in a tie, the first in the graph."""
    rows = flow.starts[:-1]
    most = np.repeat(np.maximum.reduceat(flow.shares, rows), np.diff(flow.starts))
    # Rounding must not decide between equal attractors, or it would split the topic that they share.
    tied = np.where(flow.shares >= 0.99 * most, order[flow.targets], len(order))
    attractors = np.empty_like(order)
    attractors[order] = np.minimum.reduceat(tied, rows)
    arrows = from_arrays(np.ones(len(order)), attractors, np.arange(len(order) + 1))
    return connected_components(arrows, directed=False)[1]
