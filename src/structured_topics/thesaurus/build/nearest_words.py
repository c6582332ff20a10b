"""Each word's N most similar words, as a graph whose rows run from the most similar to the least."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from structured_topics.graph.csr import Graph, from_arrays
from structured_topics.graph.kernels import kernel
from structured_topics.parallel import WHOLE, Block, map_tracked

WORDS_IN_CHUNK = 256
DECIMALS = 3  # More would be noise, and would double the size of the file.

RowKernel = Callable[[int, NDArray[np.int32], NDArray[np.float32]], None]


def rank_rows(
    kernel: RowKernel, size: int, neighbours: int, threads: int | None, block: Block = WHOLE
) -> Graph:
    """`kernel(start, words, scores)` offers candidates to the rows of the words from `start` on.

    The rows outside the block are empty.
    """
    span = block.span(size, WORDS_IN_CHUNK)
    words = np.full((len(span), min(neighbours, size)), -1, np.int32)
    scores = np.zeros(words.shape, np.float32)

    def fill(row: int) -> None:
        kernel(span[row], words[row : row + WORDS_IN_CHUNK], scores[row : row + WORDS_IN_CHUNK])

    map_tracked(fill, range(0, len(span), WORDS_IN_CHUNK), threads, "Finding similar words")
    filled = scores.round(DECIMALS) > 0
    sizes = np.pad(filled.sum(axis=1), (span.start, size - span.stop))
    return from_arrays(scores[filled].round(DECIMALS), words[filled], _starts(sizes))


def stacked(blocks: Sequence[Graph]) -> Graph:
    """The blocks of `rank_rows` as one graph. Adding them would sort the rows by word."""
    weights, words = np.concatenate([b.data for b in blocks]), np.concatenate([b.indices for b in blocks])
    return from_arrays(weights, words, np.sum([block.indptr for block in blocks], axis=0))


@kernel()
def offer(words: NDArray[np.int32], scores: NDArray[np.float32], word: int, score: np.float32) -> None:
    """Insert a word into a sorted row, if it belongs there. In a tie the lower index comes first."""
    at = len(words)
    while at > 0 and (score > scores[at - 1] or (score == scores[at - 1] and word < words[at - 1])):
        if at < len(words):
            words[at], scores[at] = words[at - 1], scores[at - 1]
        at -= 1
    if at < len(words):
        words[at], scores[at] = word, score


def ranked(graph: Graph, neighbours: int) -> Graph:
    """The heaviest edges of each row of a graph."""
    rows = np.repeat(np.arange(graph.shape[0]), np.diff(graph.indptr))
    order = np.lexsort((graph.indices, -graph.data, rows))
    return nearest(from_arrays(graph.data[order], graph.indices[order], graph.indptr), neighbours)


def nearest(similar: Graph, neighbours: int) -> Graph:
    """The first edges of each row of a graph that is ranked already."""
    sizes = np.diff(similar.indptr)
    kept = np.arange(similar.nnz, dtype=np.int32) - np.repeat(similar.indptr[:-1], sizes) < neighbours
    starts = _starts(np.minimum(sizes, neighbours)).astype(np.int32)
    return Graph((similar.data[kept], similar.indices[kept], starts), shape=similar.shape)


def _starts(sizes: NDArray) -> NDArray:
    return np.append(0, np.cumsum(sizes))
