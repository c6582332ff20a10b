"""Each word's nearest words by cosine: exactly among few vectors, and with Faiss among many."""

import contextlib
import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from structured_topics.graph.csr import Graph
from structured_topics.graph.kernels import kernel
from structured_topics.parallel import WHOLE, Block
from structured_topics.text.vectors import Matrix
from structured_topics.thesaurus.build.nearest_words import DECIMALS, RowKernel, offer, rank_rows

MOST_FOR_EXACT = 20_000  # Up to here an index saves less time than it takes.
RECALL = 0.975  # On the sample, which leaves a margin for 0.95 on all words
SAMPLE = 500
QUERIES_AT_ONCE = 128
LANES = 32  # Faiss is far faster if the dimensions are a multiple of this.
# What the index spends on a vector that it probes and on a candidate, as a multiple of the exact search
COST_OF_PROBE, COST_OF_CANDIDATE = 0.5, 45
MOST_COST = 0.8  # The rest pays for making the index.


def similar_by_cosine(
    vectors: Matrix, neighbours: int, threads: int | None, queries: Matrix | None = None, block: Block = WHOLE
) -> Graph:
    """Vectors have at most unit length. With `queries`, a word's neighbours are sought from its row there."""
    queries = vectors if queries is None else queries
    # BLAS rounds differently as it splits a product among threads, so each product gets one.
    with threadpool_limits(1, "blas"):
        search = _approximate(vectors, queries, neighbours) if len(vectors) > MOST_FOR_EXACT else None
        return rank_rows(search or _exact(vectors, queries), len(vectors), neighbours, threads, block)


def nearest_among(queries: Matrix, vectors: Matrix, most: int) -> tuple[NDArray, NDArray, Matrix]:
    """The query, vector and cosine of each query's nearest vectors, exactly. All cosines are above 0."""
    words = np.full((len(queries), min(most, len(vectors))), -1, np.int32)
    scores = np.zeros(words.shape, np.float32)
    for start in range(0, len(queries), QUERIES_AT_ONCE):
        rows = slice(start, start + QUERIES_AT_ONCE)
        _offer_rows(queries[rows] @ vectors.T, len(vectors), words[rows], scores[rows])
    cells = np.nonzero(scores.round(DECIMALS))
    return cells[0], words[cells], scores[cells].round(DECIMALS)


def _exact(vectors: Matrix, queries: Matrix) -> RowKernel:
    def search(start: int, words: NDArray[np.int32], scores: Matrix) -> None:
        _offer_rows(queries[start : start + len(words)] @ vectors.T, start, words, scores)

    return search


def _approximate(vectors: Matrix, queries: Matrix, neighbours: int) -> RowKernel | None:
    """Take candidates from the nearest cells of a k-means, by compressed vectors, and compare them exactly.

    The effort rises until a sample has the recall. There is no such search if that effort does not pay.
    """
    if not (efforts := _efforts(len(vectors), neighbours + 1)):
        return None
    chance = np.random.default_rng(0)
    sample = queries[chance.permutation(len(queries))[:SAMPLE]]
    # Compression treats all dimensions alike, so a random turn first spreads the variance over them.
    dimensions = LANES * math.ceil(vectors.shape[1] / LANES)
    turn = np.linalg.qr(chance.standard_normal((dimensions, vectors.shape[1])))[0].T.astype(np.float32)
    with ThreadPoolExecutor(1) as pool:
        truth = pool.submit(nearest_among, sample, vectors, neighbours + 1)
        index = _index(vectors @ turn)
        rows, nearest, _ = truth.result()

    def candidates(own: Matrix, wanted: int) -> NDArray[np.int64]:
        with _one_thread():
            return index.search(own @ turn, wanted)[1]

    def search(wanted: int, start: int, words: NDArray[np.int32], scores: Matrix) -> None:
        own = queries[start : start + len(words)]
        _offer_candidates(vectors, own, candidates(own, wanted), start, words, scores)

    for probed, wanted in efforts:
        index.nprobe = math.ceil(probed * index.nlist)
        found = np.arange(len(sample))[:, None] << 32 | candidates(sample, wanted)
        if np.isin(rows << 32 | nearest, found).sum() >= RECALL * len(rows):
            return partial(search, wanted)
    return None


def _efforts(size: int, neighbours: int) -> list[tuple[float, int]]:
    """Rising shares of cells to probe, each with a number of candidates, as long as they save time."""
    efforts = [(share, round(neighbours * (2.75 + 3 * share))) for share in np.geomspace(0.03, 1, 13)]
    return [
        (share, wanted)
        for share, wanted in efforts
        if COST_OF_PROBE * share * size + COST_OF_CANDIDATE * wanted < MOST_COST * size
    ]


def _index(vectors: Matrix) -> Any:
    """√n cells, and four bits for each two dimensions."""
    import faiss

    size, dimensions = vectors.shape
    kind = f"IVF{math.isqrt(size)},PQ{dimensions // 2}x4fs"
    index: Any = faiss.index_factory(dimensions, kind, faiss.METRIC_INNER_PRODUCT)
    for clustering in (index.cp, index.pq.cp):  # Faiss's defaults take far longer.
        clustering.niter, clustering.max_points_per_centroid = 6, 64
    with _one_thread():
        index.train(vectors)
        index.add(vectors)
    return index


@contextlib.contextmanager
def _one_thread() -> Iterator[None]:
    """Faiss then gives one result on any number of cores. The setting is the calling thread's own."""
    import faiss

    threads = faiss.omp_get_max_threads()
    faiss.omp_set_num_threads(1)
    try:
        yield
    finally:
        faiss.omp_set_num_threads(threads)


@kernel()
def _offer_rows(cosines: Matrix, start: int, words: NDArray[np.int32], scores: Matrix) -> None:
    for row in range(len(cosines)):
        lowest = scores[row, -1]
        for other in range(cosines.shape[1]):
            if cosines[row, other] > lowest and other != start + row:
                offer(words[row], scores[row], other, cosines[row, other])
                lowest = scores[row, -1]


@kernel()
def _offer_candidates(
    vectors: Matrix,
    queries: Matrix,
    candidates: NDArray,
    start: int,
    words: NDArray[np.int32],
    scores: Matrix,
) -> None:
    for row in range(len(queries)):
        for other in candidates[row]:
            if other >= 0 and other != start + row:
                offer(words[row], scores[row], other, np.dot(queries[row], vectors[other]))
