"""From counts of contexts to each word's most similar words (Biemann and Riedl 2013; thesis 4.1)."""

from collections.abc import Iterable

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from structured_topics.graph.csr import Graph
from structured_topics.graph.kernels import kernel
from structured_topics.thesaurus.build.ranking import offer, rank_rows

Pairs = tuple[NDArray[np.integer], NDArray[np.integer]]  # A feature and a word for each observation


def salient_features(
    kinds: Iterable[Pairs], size: int, features: int, words_per_feature: int
) -> scipy.sparse.csr_array:
    """A words × features matrix of each word's best features, by lexicographer's mutual information."""
    scores = scipy.sparse.hstack([_scores(*pairs, size, words_per_feature) for pairs in kinds], format="csr")
    for start, stop in zip(scores.indptr[:-1], scores.indptr[1:], strict=True):
        if stop - start > features:
            row = scores.data[start:stop]
            row[np.argsort(-row, kind="stable")[features:]] = 0
    scores.eliminate_zeros()
    return scores


def _scores(
    feature: NDArray[np.integer], word: NDArray[np.integer], size: int, words_per_feature: int
) -> scipy.sparse.csr_array:
    """LMI = n(w, f) · log(p(w, f) / (p(w) p(f))) within one kind of feature, where it is positive."""
    word_counts = np.bincount(word, minlength=size)
    pairs, counts = np.unique(feature * np.int64(size) + word, return_counts=True)
    features, words = np.divmod(pairs, size)
    column = np.cumsum(np.diff(features, prepend=-1) > 0) - 1
    expected = word_counts[words] * np.bincount(column, counts)[column] / len(word)
    lmi = counts * np.log(counts / expected)
    sharers = np.bincount(column, lmi > 0)
    shared = (sharers > 1) & (sharers <= words_per_feature)
    kept = (lmi > 0) & shared[column]
    cells = words[kept].astype(np.int32), (np.cumsum(shared, dtype=np.int32) - 1)[column[kept]]
    return scipy.sparse.csr_array((lmi[kept].astype(np.float32), cells), shape=(size, shared.sum()))


def similar_by_features(salient: scipy.sparse.csr_array, neighbours: int, threads: int | None) -> Graph:
    """Similarity is the number of shared features over the geometric mean of both words' numbers."""
    holders = salient.tocsc()

    def kernel(start: int, words: NDArray[np.int32], scores: NDArray[np.float32]) -> None:
        _count_shared(salient.indptr, salient.indices, holders.indptr, holders.indices, start, words, scores)

    return rank_rows(kernel, salient.shape[0], neighbours, threads)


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
