"""How much an English word resembles a topic, by the embedded vectors and domain lexicon."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from structured_topics.categorization.index import scale_rows
from structured_topics.categorization.vocabulary import Vocabulary
from structured_topics.graph.csr import tally
from structured_topics.lexicon.embedded import read_embedded
from structured_topics.text.lemmas import singular
from structured_topics.text.tokens import Integers
from structured_topics.text.vectors import Matrix, subject_vectors, unit, word_vectors

DOMAIN_WEIGHT = 1.0  # Beside 1 for the cosine of the vectors
UNSEEN_RESEMBLANCE = 0.4  # What stands in for that cosine between a topic and a member that has no vector
LEAST_RESEMBLANCE = 0.25
LEAST_OF_BEST = 0.5  # Of the word's highest resemblance to any open topic

# Shares of running text. Between the first two, a commoner member says more about its topic.
RARE, COMMON, EVERYDAY = 5e-7, 5e-5, 5e-4

# An open topic resembles words that it does not hold. It needs enough English words to have a profile.
MOST_OPEN_TOPICS = 1000
LEAST_ENGLISH_WORDS = 10
LEAST_ENGLISH_SHARE = 0.3

_ROWS_AT_ONCE = 2048


@dataclass(frozen=True)
class English:
    """A row a term. Those with a vector come first, the commonest at the top; the rest have only domains."""

    terms: list[str]
    shares: Matrix  # Of running text
    vectors: Matrix  # Its subject and its kind, side by side
    domains: Matrix  # The share of the term's WordNet senses that is in each of the 34 domains


@cache
def english() -> English:
    vocabulary, subjects, kinds, lexicon = Vocabulary(), subject_vectors(), word_vectors(), _domain_lexicon()
    with_subject = vocabulary.add_terms(list(subjects.rows))
    forms = {form: row for form, row in kinds.rows.items() if form.isalpha() and len(form) > 1}
    with_kind, rows = vocabulary.add_terms(list(map(singular, forms))), np.array(list(forms.values()))
    counted = tally(with_kind, rows, kinds.shares[rows], (len(vocabulary), len(kinds.shares)))
    vectors = np.hstack(
        [np.zeros((len(vocabulary), subjects.vectors.shape[1]), np.float32), unit(counted @ kinds.vectors)]
    )
    vectors[with_subject, : subjects.vectors.shape[1]] = subjects.vectors

    with_domain = vocabulary.add_terms(lexicon["word"].to_list())
    shares = np.pad(counted.sum(axis=1), (0, len(vocabulary) - len(vectors)))
    shares[with_subject] = np.maximum(shares[with_subject], subjects.shares)
    columns = lexicon["domain"].rank("dense").to_numpy() - 1
    domains = tally(with_domain, columns, lexicon["weight"].to_numpy(), (len(vocabulary), columns.max() + 1))
    return English(list(vocabulary.rows), shares, _on_grid(unit(vectors)), domains.toarray().clip(max=1))


def _domain_lexicon() -> pl.DataFrame:
    return read_embedded("domains").filter(pl.col("word").str.contains("^[a-z]{2,}$"))


class Resemblance:
    """Compares English terms with topics.

    `held` counts each term's senses in each topic, and `spread` gives them as shares of all its senses.
    Their first rows are the terms of `english`.
    """

    def __init__(self, held: csr_array, spread: csr_array) -> None:
        self._english = words = english()
        self._members = spread[: len(words.terms)]
        weights = scale_rows(self._members, np.sqrt(words.shares.clip(RARE, COMMON)))
        self._vectors = _on_grid(unit(weights[: len(words.vectors)].T @ words.vectors))
        self._domains = _on_grid(unit(weights.T @ words.domains))
        self._opened = _open_topics(held[: len(words.terms)].sum(axis=0), held.sum(axis=0))
        self._open_vectors, self._open_domains = self._vectors[self._opened].T, self._domains[self._opened].T

    def to_topics(self, terms: Integers) -> csr_array:
        """A row for each of these terms, which ascend: the topics that hold it, and close open ones."""
        parts = [
            self._block(terms[first : first + _ROWS_AT_ONCE])
            for first in range(0, len(terms) + 1, _ROWS_AT_ONCE)
        ]
        return vstack(parts, "csr")

    def _block(self, terms: Integers) -> csr_array:
        words, shape = self._english, (len(terms), len(self._vectors))
        vectors = words.vectors[terms[terms < len(words.vectors)]]
        domains = _on_grid(DOMAIN_WEIGHT * words.domains[terms])

        own = self._members[terms].tocoo()
        to_own = np.einsum("ij,ij->i", domains[own.row], self._domains[own.col])
        row, column = own.row[own.row < len(vectors)], own.col[own.row < len(vectors)]
        to_own[: len(row)] += np.einsum("ij,ij->i", vectors[row], self._vectors[column])
        to_own[len(row) :] += UNSEEN_RESEMBLANCE

        to_open = domains @ self._open_domains
        to_open[: len(vectors)] += vectors @ self._open_vectors
        to_open[words.shares[terms] > EVERYDAY] = 0
        least = (LEAST_OF_BEST * to_open.max(axis=1, initial=0, keepdims=True)).clip(min=LEAST_RESEMBLANCE)
        row, column = np.nonzero(to_open >= least)
        close = tally(row, self._opened[column], to_open[row, column], shape)
        return close.maximum(tally(own.row, own.col, to_own.clip(min=0), shape))


def _on_grid(features: NDArray) -> NDArray:
    """Round in place. Products of such numbers add up exactly, however BLAS divides its work."""
    features *= 1024
    features.round(out=features)
    features /= 1024
    return features


def _open_topics(english_senses: NDArray, senses: NDArray) -> Integers:
    enough = np.flatnonzero(english_senses >= np.maximum(LEAST_ENGLISH_WORDS, LEAST_ENGLISH_SHARE * senses))
    return np.sort(enough[np.argsort(-english_senses[enough], kind="stable")[:MOST_OPEN_TOPICS]])
