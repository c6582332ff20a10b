"""From counts of contexts to each word's most similar words (Biemann and Riedl 2013; thesis 4.1)."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
import polars as pl
import scipy.sparse
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from structured_topics.graph.csr import Graph
from structured_topics.graph.kernels import kernel
from structured_topics.parallel import map_chunks
from structured_topics.text.vectors import Matrix, unit
from structured_topics.thesaurus.build.build_settings import SMALL_VOCABULARY
from structured_topics.thesaurus.build.context_features import Kind
from structured_topics.thesaurus.build.counting import Cooccurrences
from structured_topics.thesaurus.build.nearest_words import offer, rank_rows

# Words that are listed together are of one kind more surely than any others. Words nearby overlap the
# exact contexts, which overlap each other.
KIND_WEIGHTS = {
    **dict.fromkeys(Kind, 1.0),
    **{Kind.LEFT: 0.8, Kind.RIGHT: 0.8, Kind.BOTH: 0.6, Kind.BEFORE: 0.6, Kind.TWO_BEFORE: 1.2},
    **{Kind.HEAD: 1.3, Kind.DEPENDENT: 1.3, Kind.CONJUNCT: 2.5, Kind.ITEM: 2.5},
}
SMOOTHING = 0.75  # Raises the chance of rare features (Levy, Goldberg and Dagan 2015)
ENOUGH = 16  # A count above this adds no weight, or a word's main sense would drown its others.
LARGE_VOCABULARY = 5000  # From here on there are features enough to do without those of two or three words.
ROWS_BEFORE_PRUNING = 2**24
HALF_TRUSTED = 100  # The count at which a word's own vector weighs half as much as what others lend it
DISCOUNT = 0.3  # For a word that occurs 10 times
DIMENSIONS = 320
DIMENSIONS_AT_ONCE = 64  # So many of every word fit in a processor's cache.


def salient_features(
    parts: Callable[[], Iterator[Cooccurrences]],
    size: int,
    smooth: bool,
    features: int,
    words_per_feature: int,
) -> scipy.sparse.csc_array:
    """A words × features matrix of each word's best features, by lexicographer's mutual information.

    LMI = n(w, f) · log(p(w, f) / (p(w) p(f))), within a kind of feature. If `smooth`, the cells hold a
    shifted, smoothed form of the logarithm instead, in which a count weighs little.
    """
    power = SMOOTHING if smooth else 1
    shift = 1 if smooth and size >= SMALL_VOCABULARY else 0
    least_words = 4 if smooth and size >= LARGE_VOCABULARY else 2
    of_words, of_kinds = np.zeros(len(Kind) * size), np.zeros(len(Kind))
    for part in parts():
        cells = part.kinds[part.features] * size + part.entries
        of_words += np.bincount(cells, part.counts, len(of_words))
        of_kinds += np.bincount(part.kinds, _feature_counts(part, power), len(Kind))

    def scored() -> Iterator[pl.DataFrame]:
        columns = 0
        for part in parts():
            kinds, chances = part.kinds[part.features], _feature_counts(part, power) / of_kinds[part.kinds]
            pmi = np.log(part.counts / (of_words[kinds * size + part.entries] * chances[part.features]))
            pmi -= shift
            sharers = np.bincount(part.features, pmi > 0)
            shared = (sharers >= least_words) & (sharers <= words_per_feature)
            kept = np.flatnonzero((pmi > 0) & shared[part.features])
            counts, pmi = part.counts[kept], pmi[kept]
            lmi = weights = counts * pmi
            if smooth:
                of_kind = np.array([KIND_WEIGHTS[kind] for kind in Kind])[kinds[kept]]
                weights = of_kind * pmi * counts.clip(max=ENOUGH) ** 0.25
                lmi = of_kind * lmi
            numbers = columns - 1 + np.cumsum(shared, dtype=np.int32)
            columns += int(shared.sum())
            cells = {"word": part.entries[kept], "feature": numbers[part.features[kept]]}
            yield pl.DataFrame(cells | {"lmi": lmi.astype(np.float32), "weight": weights.astype(np.float32)})

    best = _best_of_each_word(scored(), features, size)
    starts = np.append(0, np.cumsum(best["feature"].rle().struct.field("len").to_numpy())).astype(np.int32)
    arrays = best["weight"].to_numpy(), best["word"].to_numpy(), starts
    return scipy.sparse.csc_array(arrays, shape=(size, len(starts) - 1), copy=True)


def _feature_counts(part: Cooccurrences, power: float) -> NDArray[np.floating]:
    """In whole 256ths, so that their sum does not depend on the parts."""
    return np.round(256 * np.bincount(part.features, part.counts) ** power)


def _best_of_each_word(tables: Iterable[pl.DataFrame], features: int, size: int) -> pl.DataFrame:
    """Keep the rows' order, in which the earlier wins a tie. Prune whenever the rows have doubled."""

    def pruned(rows: pl.DataFrame) -> pl.DataFrame:
        words = rows["word"].to_numpy()
        crowded = np.flatnonzero((np.bincount(words, minlength=size) > features)[words])
        ranks = rows[crowded].select(pl.col("lmi").rank("ordinal", descending=True).over("word"))
        kept = np.ones(len(words), np.bool_)
        kept[crowded] = ranks.to_series().to_numpy() <= features
        return rows.filter(kept)

    held, room = [], ROWS_BEFORE_PRUNING
    for table in tables:
        held.append(table)
        if sum(map(len, held)) > room:
            held = [pruned(pl.concat(held))]
            room = max(room, 2 * len(held[0]))
    return pruned(pl.concat(held))


def smoothed_vectors(
    salient: scipy.sparse.csc_array, counts: NDArray, seed: int, threads: int | None
) -> Matrix:
    """A unit vector for each word, from its features and its number of occurrences.

    The SVD keeps what many words share, so it knows a rare word only by a few commonplace features.
    The other holders of its telling ones say more about it.
    """
    own = latent_vectors(salient, seed, threads)
    if len(own) < SMALL_VOCABULARY:
        return own
    totals = np.repeat(salient.sum(axis=0), np.diff(salient.indptr))
    weights = salient.data / np.sqrt(totals)
    itself = np.bincount(salient.indices, weights**2, len(own)).astype(np.float32)[:, None] * own
    lent = unit(_times_gram(salient, weights, own, threads) - itself)
    trust = (counts / (counts + HALF_TRUSTED)).astype(np.float32)
    return unit(unit(lent - lent.mean(axis=0)) * own.any(axis=1, keepdims=True) + trust[:, None] * own)


def discounts(counts: NDArray) -> Matrix:
    """What a cosine with each word is worth. Undiscounted, rare words are the centres of all topics."""
    return (1 - DISCOUNT / np.sqrt(counts.clip(10) / 10)).astype(np.float32)


def latent_vectors(salient: scipy.sparse.csc_array, seed: int, threads: int | None) -> Matrix:
    """Unit vectors U √S of a truncated SVD of the unit rows, by a randomised method (Halko et al. 2011).

    scikit-learn's would hold a dense vector for each of the millions of features.
    """
    size = salient.shape[0]
    lengths = np.sqrt(np.bincount(salient.indices, salient.data**2, size)).astype(np.float32)
    weights = salient.data / lengths[salient.indices]
    noise = np.random.default_rng(seed).standard_normal((size, DIMENSIONS), np.float32)
    # BLAS rounds differently as it splits a product among threads.
    with threadpool_limits(1, "blas"):
        sketch = _times_gram(salient, weights, noise, threads)
        basis = sketch @ _whitening(sketch.T @ sketch, 0.5)
        image = _times_gram(salient, weights, basis, threads)
        return unit(image @ _whitening(basis.T @ image, 0.75))


def _times_gram(cells: scipy.sparse.csc_array, weights: Matrix, basis: Matrix, threads: int | None) -> Matrix:
    """M Mᵀ × basis, where M has the weights in those cells."""

    def block(start: int, stop: int) -> Matrix:
        return _gather_and_spread(cells.indptr, cells.indices, weights, basis[:, start:stop].copy())

    return np.hstack(map_chunks(block, basis.shape[1], threads, DIMENSIONS_AT_ONCE))


def _whitening(symmetric: Matrix, power: float) -> Matrix:
    """The eigenvectors over that power of their eigenvalues, without those that are only rounding errors."""
    values, vectors = np.linalg.eigh(symmetric.astype(np.float64))
    kept = values > 1e-6 * values[-1]
    return (vectors[:, kept] / values[kept] ** power).astype(np.float32)


@kernel()
def _gather_and_spread(
    feature_starts: NDArray[np.int32], holders: NDArray[np.int32], weights: Matrix, basis: Matrix
) -> Matrix:
    product, total = np.zeros_like(basis), np.empty(basis.shape[1], np.float32)
    for feature in range(len(feature_starts) - 1):
        total[:] = 0
        for cell in range(feature_starts[feature], feature_starts[feature + 1]):
            row, weight = basis[holders[cell]], weights[cell]
            for at in range(len(total)):
                total[at] += weight * row[at]
        for cell in range(feature_starts[feature], feature_starts[feature + 1]):
            row, weight = product[holders[cell]], weights[cell]
            for at in range(len(total)):
                row[at] += weight * total[at]
    return product


def similar_by_features(holders: scipy.sparse.csc_array, neighbours: int, threads: int | None) -> Graph:
    """Similarity is the number of shared features over the geometric mean of both words' numbers."""
    salient = holders.tocsr()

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
