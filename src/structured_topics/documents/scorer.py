"""From any text to its shares of the topics."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
import scipy.sparse
from numpy.typing import NDArray

from structured_topics.documents.topic_merging import membership
from structured_topics.documents.word_weights import Sparse, columns_of, count_words, weighted
from structured_topics.documents.words import Mask, Words, content_lemmas, read_words
from structured_topics.graph.partition import Labels
from structured_topics.progress import track
from structured_topics.runs import batches
from structured_topics.text.tokens import Integers
from structured_topics.text.vectors import Matrix

BATCH_BYTES = 8_000_000
FITS_AT_ONCE = 500_000
SHARPNESS = 6  # A topic that fits a text half as well as its best gets exp(-3) of the best one's share.
LEAST_SHARE = 0.05  # Of the best topic's


@dataclass(frozen=True)
class Scorer:
    """All that it takes to give a text its topics."""

    language: str | None
    ignored: list[str]  # The user's stop words
    boilerplate: pl.Series  # Hashes of passages, and of stock answers
    vocabulary: pl.DataFrame  # lemma, word, weight
    scores: Matrix  # A row a word, and a column for each topic as it was found
    topics: Labels  # The topic of each column, which differs once topics have been joined

    def shares(self, texts: pl.Series) -> Sparse:
        """Texts × topics. A row sums to 1, or is empty if the text has no known word."""
        parts, found = batches(texts.str.len_bytes().fill_null(0).to_numpy(), BATCH_BYTES), []
        for part in track(parts, "Reading documents", len(parts)):
            words = read_words(texts[part])
            found.append(self.shares_of(words, content_lemmas(words.spellings, self.language, self.ignored)))
        return scipy.sparse.vstack(found, format="csr")

    def shares_of(self, words: Words, lemmas: pl.Series) -> Sparse:
        """The same for texts that have been read already."""
        fits = self.fits(words, lemmas, words.outside(self.boilerplate))
        return scipy.sparse.vstack([self._shares_by(some.astype(np.float64)) for some in fits], format="csr")

    def _shares_by(self, fits: NDArray[np.float64]) -> Sparse:
        best = fits.max(axis=1, keepdims=True)
        shares = np.exp(SHARPNESS * (fits - best) / (np.abs(best) + 1e-9))
        shares[(shares < LEAST_SHARE) | ~fits.any(axis=1, keepdims=True)] = 0
        # In single precision, a row's sum does not depend on the order of the topics.
        shares = (shares / np.maximum(shares.sum(axis=1, keepdims=True), 1)).astype(np.float32)
        return joined_shares(Sparse(shares), self.topics)

    def fits(self, words: Words, lemmas: pl.Series, kept: Mask) -> Iterator[Matrix]:
        """Texts × columns, by the words that are `kept`, for a few texts at a time."""
        columns = columns_of(lemmas, self.vocabulary["lemma"])[words.spelling[kept]]
        counts = count_words(words.text[kept], columns, (len(words.text_hash), len(self.scores)))
        vectors = weighted(counts, self.vocabulary["weight"].to_numpy())
        for rows in batches(np.full(vectors.shape[0], len(self.topics)), FITS_AT_ONCE):
            yield vectors[rows] @ self.scores


def joined_shares(shares: Sparse, topics: Labels) -> Sparse:
    """The shares of topics that are unions of the columns."""
    return (shares.astype(np.float64) @ membership(topics).T).sorted_indices()


def first_topics(shares: Sparse) -> Integers:
    """Each text's largest topic, the first in a tie; -1 if it has none."""
    sizes, first = np.diff(shares.indptr), np.full(shares.shape[0], -1)
    starts = shares.indptr[:-1][sizes > 0]
    is_best = shares.data == np.repeat(np.maximum.reduceat(shares.data, starts), sizes[sizes > 0])
    first[sizes > 0] = np.minimum.reduceat(np.where(is_best, shares.indices, shares.shape[1]), starts)
    return first
