"""Senses and contexts as vectors. A sense's profile starts as the mean subject vector of its neighbours."""

from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from structured_topics.categorization.vocabulary import UNKNOWN, Found, Vocabulary
from structured_topics.graph.csr import tally
from structured_topics.runs import ranges
from structured_topics.text.tokens import Integers
from structured_topics.text.vectors import Matrix, subject_vectors, unit

WINDOW = 12  # Content words on each side
OFFSETS = np.delete(np.arange(-WINDOW, WINDOW + 1), WINDOW)
DECAY = 0.5  # A word counts distance^−DECAY.
HALF_WEIGHT_SHARE = 3e-4  # A word that is this much of running text counts half.

# A word with no vector gets a short random one, by which senses that share neighbours are still alike.
_RANDOM_VECTORS, _RANDOM_LENGTH = 1 << 13, 0.3
_ORDINARY_TERMS = 10_000


def rarity(shares: Matrix) -> Matrix:
    """How much words count that are these shares of running text."""
    return HALF_WEIGHT_SHARE / (HALF_WEIGHT_SHARE + shares)


def context_weights(rarities: NDArray) -> Matrix:
    """How much the words at `OFFSETS` count. Each row has length 1."""
    return unit(rarities * np.abs(OFFSETS).astype(np.float32) ** -DECAY)


class Profiles:
    """Senses are rows of `senses` and of `adjacency`. Without that, a topic's members are all neighbours.

    Profiles are computed as they are needed, since those of a large model would fill a gigabyte.
    """

    def __init__(self, senses: pl.DataFrame, adjacency: csr_array | None, language: str | None) -> None:
        embedded = subject_vectors()
        self._embedded = known = len(embedded.rows) if language == "en" else 0
        self.vocabulary = Vocabulary(language)
        self.vocabulary.add_terms(list(embedded.rows)[:known])
        self._term = self.vocabulary.add_entries(senses["word"])
        self._by_term = np.argsort(self._term, kind="stable")
        # Arrays with an item a term have one more at their end, which is that of `UNKNOWN`.
        self.sense_counts = np.bincount(self._term, minlength=len(self.vocabulary) + 1)
        self._firsts = np.cumsum(self.sense_counts) - self.sense_counts
        shares = np.pad(embedded.shares[:known], (0, len(self.sense_counts) - known))
        self._weight = rarity(shares)

        random = np.random.default_rng(0).standard_normal((_RANDOM_VECTORS, embedded.vectors.shape[1]))
        self._vectors = np.vstack([embedded.vectors[:known], _RANDOM_LENGTH * unit(random)])
        terms = np.arange(len(self.vocabulary))
        self._vector_row = np.where(terms < known, terms, known + terms % _RANDOM_VECTORS)
        self._add_phrase_vectors()
        ordinary = unit(self._vectors[:_ORDINARY_TERMS])
        usage = (shares * self._weight)[:_ORDINARY_TERMS] if known else np.ones(len(ordinary), np.float32)
        self._covariance = (ordinary.T * (usage / usage.sum())) @ ordinary

        self._adjacency = adjacency
        _, self._topic, sizes = np.unique(senses["topic"].to_numpy(), return_inverse=True, return_counts=True)
        degree = sizes[self._topic] if adjacency is None else adjacency @ np.ones(senses.height)
        self.degree = np.clip(degree, 1e-30, None)

    def _add_phrase_vectors(self) -> None:
        """A phrase's vector is the mean of its words', in which the rarer count more."""
        phrases, index, words = self.vocabulary.phrase_words()
        weights = tally(
            index, self._vector_row[words], self._weight[words], (len(phrases), len(self._vectors))
        )
        self._vector_row[phrases] = len(self._vectors) + np.arange(len(phrases))
        self._vectors = np.vstack([self._vectors, unit(weights @ self._vectors)])

    def senses_of(self, terms: Integers) -> tuple[Integers, Integers]:
        """For all senses of the terms, the index of its term and the sense."""
        counts = self.sense_counts[terms]
        return np.repeat(np.arange(len(terms)), counts), self._by_term[ranges(self._firsts[terms], counts)]

    def neighbours(self, sense: int) -> Integers:
        """The nearest first."""
        if self._adjacency is None:
            return np.flatnonzero((self._topic == self._topic[sense]) & (self._term != self._term[sense]))
        edges = self._adjacency[[sense]]
        return edges.indices[np.argsort(-edges.data, kind="stable")]

    def of_senses(self, senses: Integers) -> Matrix:
        if self._adjacency is None:
            return self._of_topics[self._topic[senses]]
        edges = self._adjacency[senses].tocoo()
        # A word's other senses may be its neighbours, and its own vector would tell none from the rest.
        is_other_word = self._term[edges.col] != self._term[senses][edges.row]
        weights = np.where(is_other_word, edges.data / self.degree[senses][edges.row], 0)
        return self._means(edges.row, edges.col, weights, len(senses))

    def of_contexts(self, found: Found, places: Integers) -> Matrix:
        """For each place among the words, the sum of the vectors around it, with weights of length 1."""
        around = places[:, None] + OFFSETS + WINDOW
        terms, texts = (
            np.pad(array, WINDOW, constant_values=UNKNOWN)[around]
            for array in (found.term, found.tokens.text)
        )
        tells = (
            (texts == found.tokens.text[places, None])
            & (terms != UNKNOWN)
            & (terms != found.term[places, None])
        )
        weights = context_weights(np.where(tells, self._weight[terms], 0))
        is_used = np.bincount(terms[tells]) > 0
        rows, columns = np.nonzero(tells)[0], (np.cumsum(is_used) - 1)[terms[tells]]
        vectors = self._of_terms(np.flatnonzero(is_used))
        return tally(rows, columns, weights[tells], (len(places), len(vectors))) @ vectors

    def spread(self, profiles: Matrix) -> Matrix:
        """How far each profile's product with a context of ordinary words is from 0, by chance."""
        return np.sqrt(np.einsum("ij,ij->i", profiles @ self._covariance, profiles)).clip(min=1e-9)

    def _of_terms(self, terms: Integers) -> Matrix:
        """A word without an embedded vector is described by its senses."""
        vectors = self._vectors[self._vector_row[terms]]
        lacking = np.flatnonzero(terms >= self._embedded)
        index, senses = self.senses_of(terms[lacking])
        owners = tally(index, np.arange(len(senses)), np.ones(len(senses)), (len(lacking), len(senses)))
        vectors[lacking] += unit(owners @ self.of_senses(senses))
        return vectors

    @cached_property
    def _of_topics(self) -> Matrix:
        every = np.arange(len(self._topic))
        return self._means(self._topic, every, 1 / self.sense_counts[self._term], self._topic.max() + 1)

    def _means(self, rows: Integers, senses: Integers, weights: NDArray, count: int) -> Matrix:
        columns = self._vector_row[self._term[senses]]
        return unit(tally(rows, columns, weights, (count, len(self._vectors))) @ self._vectors)
