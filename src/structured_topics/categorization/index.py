"""What all methods share: each word of a text adds its own weight times its term's weight for a topic."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from structured_topics.parallel import map_chunks
from structured_topics.runs import batches
from structured_topics.text.tokens import Integers, Tokens

T = TypeVar("T")
Scores = NDArray[np.float32]  # A row a text and a column a topic

NO_WORDS = "the text has no content words"
NO_KNOWN_WORD = "no word of the text is in a topic"


@dataclass(frozen=True)
class Members:
    """The senses that have a topic, each with that topic's column in an index."""

    words: pl.Series
    column: Integers
    topic_count: int
    language: str | None


@dataclass(frozen=True)
class Hits:
    """The words of some texts that speak for a topic, text by text and in their order."""

    words: Tokens
    term: Integers  # For each word, its row of `weights`
    weights: csr_array  # A row a term and a column a topic

    def sums(self, weight: NDArray, text_count: int) -> Scores:
        """For each text and topic, the sum over the words of their `weight` times their term's."""
        bounds = np.searchsorted(self.words.text, np.arange(text_count + 1))
        rows = weight.astype(np.float32), self.term.astype(np.int32), bounds.astype(np.int32)
        return (csr_array(rows, (text_count, self.weights.shape[0])) @ self.weights).toarray()


@dataclass(frozen=True)
class Scored:
    scores: Scores
    hits: Hits
    reasons: NDArray[np.object_]  # For each text, what to say if all its scores are 0


Index = Callable[[list[str]], Scored]


def plain_reasons(words: Tokens, text_count: int) -> NDArray[np.object_]:
    reasons = np.full(text_count, NO_WORDS, object)
    reasons[np.bincount(words.text, minlength=text_count) > 0] = NO_KNOWN_WORD
    return reasons


def map_batches(function: Callable[[slice], T], sizes: ArrayLike, limit: int) -> list[T]:
    """The function's results for at least one batch, on all cores. Batches keep memory bounded."""
    parts = batches(sizes, limit)
    return map_chunks(lambda index, _: function(parts[index]), len(parts), chunk=1)


def scale_rows(matrix: csr_array, factors: NDArray) -> csr_array:
    return _scaled(matrix, np.repeat(factors.astype(np.float32), np.diff(matrix.indptr)))


def scale_columns(matrix: csr_array, factors: NDArray) -> csr_array:
    return _scaled(matrix, factors.astype(np.float32).take(matrix.indices))


def _scaled(matrix: csr_array, factors: NDArray[np.float32]) -> csr_array:
    return csr_array((matrix.data * factors, matrix.indices, matrix.indptr), matrix.shape)
