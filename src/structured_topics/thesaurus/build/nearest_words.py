"""Each word's N most similar words, as a graph whose rows run from the most similar to the least."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from structured_topics.graph.csr import Graph, from_arrays
from structured_topics.graph.kernels import kernel
from structured_topics.parallel import map_chunks

WORDS_IN_CHUNK = 256
DECIMALS = 3  # More would be noise, and would double the size of the file.

RowKernel = Callable[[int, NDArray[np.int32], NDArray[np.float32]], None]


def rank_rows(kernel: RowKernel, size: int, neighbours: int, threads: int | None) -> Graph:
    """`kernel(start, words, scores)` offers candidates to the rows of the words from `start` on."""
    words = np.full((size, min(neighbours, size)), -1, np.int32)
    scores = np.zeros(words.shape, np.float32)
    map_chunks(lambda a, b: kernel(a, words[a:b], scores[a:b]), size, threads, WORDS_IN_CHUNK)
    filled = scores.round(DECIMALS) > 0
    return from_arrays(scores[filled].round(DECIMALS), words[filled], _starts(filled.sum(axis=1)))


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
    sizes = np.diff(graph.indptr)
    order = np.lexsort((graph.indices, -graph.data, np.repeat(np.arange(len(sizes)), sizes)))
    kept = order[np.arange(graph.nnz) - np.repeat(graph.indptr[:-1], sizes) < neighbours]
    return from_arrays(graph.data[kept], graph.indices[kept], _starts(np.minimum(sizes, neighbours)))


def _starts(sizes: NDArray) -> NDArray:
    return np.append(0, np.cumsum(sizes))
