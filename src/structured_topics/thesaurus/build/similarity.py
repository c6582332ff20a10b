"""How alike two words are, by their salient features: smoothed into vectors, or as in the thesis (4.1)."""

import math
from collections.abc import Callable, Iterator

import numpy as np
import scipy.sparse
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from structured_topics.graph.csr import Graph
from structured_topics.graph.kernels import kernel
from structured_topics.graph.prefetch import prefetch
from structured_topics.parallel import WHOLE, Block, map_chunks, map_stream, prefetched
from structured_topics.progress import track
from structured_topics.text.vectors import Matrix, unit
from structured_topics.thesaurus.build.build_settings import SMALL_VOCABULARY
from structured_topics.thesaurus.build.nearest_words import offer, rank_rows
from structured_topics.thesaurus.build.salience import Salient

HALF_TRUSTED = 100  # The count at which a word's own vector weighs half as much as what others lend it
DISCOUNT = 0.3  # For a word that occurs 10 times
DIMENSIONS = 320
DIMENSIONS_AT_ONCE = 32  # So many of every word fit in a processor's cache.
FLOATS_IN_LINE = 16  # Of that cache
CELLS_AHEAD = 12
ROWS_IN_CHUNK = 2048


def smoothed_vectors(salient: Salient, counts: NDArray, seed: int, threads: int | None) -> Matrix:
    """A unit vector for each word, from its features and its number of occurrences.

    The SVD keeps what many words share, so it knows a rare word only by a few commonplace features.
    The other holders of its telling ones say more about it.
    """
    own = latent_vectors(salient, seed, threads)
    if len(own) < SMALL_VOCABULARY:
        return own
    itself = np.zeros(len(own), np.float32)

    def shared_out() -> Iterator[scipy.sparse.csc_array]:
        for part in salient.parts():
            part.data = part.data / np.sqrt(part.sum(axis=0)).repeat(np.diff(part.indptr))
            np.add.at(itself, part.indices, part.data**2)
            yield part

    lent = _times_gram(track(shared_out(), "Smoothing, pass 3 of 3", len(salient.files)), own, threads)
    trust = (counts / (counts + HALF_TRUSTED)).astype(np.float32)[:, None]
    _update_rows(lent, lambda rows: unit(lent[rows] - itself[rows, None] * own[rows]), threads)
    common = lent.mean(axis=0)

    def blended(rows: slice) -> Matrix:
        return unit(
            unit(lent[rows] - common) * own[rows].any(axis=1, keepdims=True) + trust[rows] * own[rows]
        )

    return _update_rows(lent, blended, threads)


def discounts(counts: NDArray) -> Matrix:
    """What a cosine with each word is worth. Undiscounted, rare words are the centres of all topics."""
    return (1 - DISCOUNT / np.sqrt(counts.clip(10) / 10)).astype(np.float32)


def latent_vectors(salient: Salient, seed: int, threads: int | None) -> Matrix:
    """Unit vectors U √S of a truncated SVD of the unit rows, by a randomised method (Halko et al. 2011).

    scikit-learn's would hold a dense vector for each of the millions of features.
    """
    squares = np.zeros(salient.size, np.float32)
    for part in prefetched(salient.parts()):
        np.add.at(squares, part.indices, part.data**2)
    lengths = np.sqrt(squares)

    def unit_rows(number: int) -> Iterator[scipy.sparse.csc_array]:
        for part in track(salient.parts(), f"Smoothing, pass {number} of 3", len(salient.files)):
            part.data = part.data / lengths.take(part.indices)
            yield part

    basis = np.random.default_rng(seed).standard_normal((salient.size, DIMENSIONS), np.float32)
    # BLAS rounds differently as it splits a product among threads.
    with threadpool_limits(1, "blas"):
        basis = _times_gram(unit_rows(1), basis, threads)
        turn = _whitening(_inner(basis, basis, threads), 0.5)
        _update_rows(basis, lambda rows: basis[rows] @ turn, threads)
        image = _times_gram(unit_rows(2), basis, threads)
        turn = _whitening(_inner(basis, image, threads), 0.75)
        return _update_rows(image, lambda rows: unit(image[rows] @ turn), threads)


def _update_rows(matrix: Matrix, new: Callable[[slice], Matrix], threads: int | None) -> Matrix:
    """In place and in fixed chunks, so that no copy is made and no rounding depends on the threads."""

    def update(start: int, stop: int) -> None:
        matrix[start:stop] = new(slice(start, stop))

    map_chunks(update, len(matrix), threads, ROWS_IN_CHUNK)
    return matrix


def _inner(left: Matrix, right: Matrix, threads: int | None) -> NDArray[np.float64]:
    products = map_chunks(
        lambda start, stop: left[start:stop].T @ right[start:stop], len(left), threads, ROWS_IN_CHUNK
    )
    return np.sum(products, axis=0, dtype=np.float64)


def _times_gram(parts: Iterator[scipy.sparse.csc_array], basis: Matrix, threads: int | None) -> Matrix:
    """M Mᵀ × basis, where M is the parts side by side. Threads divide the dimensions, so no sum changes."""
    bands = np.hsplit(basis, DIMENSIONS // DIMENSIONS_AT_ONCE)
    factors = list(map_stream(_aligned, bands, threads))
    products = [_aligned_zeros(band.shape) for band in bands]

    def add(part: scipy.sparse.csc_array) -> None:
        cells = part.indptr, part.indices.view(np.uint32), part.data
        pairs = zip(factors, products, strict=True)
        list(map_stream(lambda pair: _gather_and_spread(*cells, *pair), pairs, threads))

    for part in prefetched(parts):
        add(part)
    factors.clear()
    return np.hstack(products)


def _aligned(matrix: Matrix) -> Matrix:
    copy = _aligned_zeros(matrix.shape)
    copy[:] = matrix
    return copy


def _aligned_zeros(shape: tuple[int, ...]) -> Matrix:
    """It starts with a line of the cache. Otherwise each row would need a line more."""
    spare = np.zeros(math.prod(shape) + FLOATS_IN_LINE, np.float32)
    start = -(spare.ctypes.data // spare.itemsize) % FLOATS_IN_LINE
    return spare[start : start + math.prod(shape)].reshape(shape)


def _whitening(symmetric: NDArray[np.float64], power: float) -> Matrix:
    """The eigenvectors over that power of their eigenvalues, or zeros where those are rounding errors."""
    values, vectors = np.linalg.eigh(symmetric)
    return (vectors / np.where(values > 1e-6 * values[-1], values, np.inf) ** power).astype(np.float32)


@kernel()
def _gather_and_spread(
    feature_starts: NDArray[np.int32],
    holders: NDArray[np.uint32],
    weights: Matrix,
    basis: Matrix,
    product: Matrix,
) -> None:
    width = basis.shape[1]
    total = np.empty(width, np.float32)
    for feature in range(len(feature_starts) - 1):
        total[:] = 0
        for cell in range(feature_starts[feature], feature_starts[feature + 1]):
            ahead = holders[min(cell + CELLS_AHEAD, len(holders) - 1)] * width
            for line in range(0, DIMENSIONS_AT_ONCE, FLOATS_IN_LINE):
                prefetch(basis, ahead + line)
                prefetch(product, ahead + line)
            word, weight = holders[cell], weights[cell]
            for at in range(width):
                total[at] += weight * basis[word, at]
        for cell in range(feature_starts[feature], feature_starts[feature + 1]):
            word, weight = holders[cell], weights[cell]
            for at in range(width):
                product[word, at] += weight * total[at]


def similar_by_features(
    holders: scipy.sparse.csc_array, neighbours: int, threads: int | None, block: Block = WHOLE
) -> Graph:
    """Similarity is the number of shared features over the geometric mean of both words' numbers."""
    salient = holders.tocsr()

    def search(start: int, words: NDArray[np.int32], scores: NDArray[np.float32]) -> None:
        _count_shared(salient.indptr, salient.indices, holders.indptr, holders.indices, start, words, scores)

    return rank_rows(search, salient.shape[0], neighbours, threads, block)


@kernel()
def _count_shared(
    word_starts: NDArray[np.int32],
    features: NDArray[np.int32],
    feature_starts: NDArray[np.int32],
    holders: NDArray[np.int32],
    start: int,
    best: NDArray[np.int32],
    scores: NDArray[np.float32],
) -> None:
    sizes = word_starts[1:] - word_starts[:-1]
    shared = np.zeros(len(sizes), np.int32)
    met = np.empty(len(sizes) + 1, np.int32)
    for row in range(len(best)):
        word, found = start + row, 0
        for feature in features[word_starts[word] : word_starts[word + 1]]:
            for other in holders[feature_starts[feature] : feature_starts[feature + 1]]:
                met[found] = other
                found += shared[other] == 0
                shared[other] += 1
        for other in met[:found]:
            score = np.float32(shared[other] / np.sqrt(float(sizes[word]) * sizes[other]))
            shared[other] = 0
            if other != word and score >= scores[row, -1]:
                offer(best[row], scores[row], other, score)
