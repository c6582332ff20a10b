"""Each word's nearest words by cosine: exactly among few vectors, and with Faiss among many."""

import math
from concurrent.futures import ThreadPoolExecutor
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
RECALL = 0.98  # On the sample, which leaves a margin for 0.95 on all words
SAMPLE = 500
QUERIES_AT_ONCE = 128
MOST_PROBED = 0.4  # Of the index's cells. Beyond it, one matrix product with all vectors is faster.
SPARE = 1.15  # The index holds a byte a number, so some more candidates are compared exactly.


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
    """Search only the cells of a k-means that lie nearest, and as many of them as the recall needs."""
    sample = queries[np.random.default_rng(0).permutation(len(queries))[:SAMPLE]]
    wanted = math.ceil(SPARE * (neighbours + 1))
    with ThreadPoolExecutor(1) as pool:
        truth = pool.submit(nearest_among, sample, vectors, neighbours + 1)
        import faiss

        with threadpool_limits(1):
            cells = round(2 * math.sqrt(len(vectors)))
            index: Any = faiss.index_factory(vectors.shape[1], f"IVF{cells},SQ8", faiss.METRIC_INNER_PRODUCT)
            index.cp.niter, index.cp.min_points_per_centroid, index.cp.max_points_per_centroid = 6, 1, 50
            index.train(vectors)
            index.add(vectors)
            if not _calibrate(index, sample, wanted, *truth.result()[:2]):
                return None

    def search(start: int, words: NDArray[np.int32], scores: Matrix) -> None:
        own = queries[start : start + len(words)]
        threads = faiss.omp_get_max_threads()
        faiss.omp_set_num_threads(1)  # Each thread has its own setting.
        _offer_candidates(vectors, own, index.search(own, wanted)[1], start, words, scores)
        faiss.omp_set_num_threads(threads)

    return search


def _calibrate(index: Any, sample: Matrix, wanted: int, rows: NDArray, nearest: NDArray) -> bool:
    """Probe more and more cells, until the rows of a sample find enough of their truly nearest words."""
    index.nprobe = 8
    while index.nprobe <= MOST_PROBED * index.nlist:
        found = index.search(sample, wanted)[1]
        keys = np.arange(len(sample))[:, None] << 32 | found
        if np.isin(rows << 32 | nearest, keys).sum() >= RECALL * len(rows):
            return True
        index.nprobe = math.ceil(1.3 * index.nprobe)
    return False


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
