"""Which words count, and how much each says about a document's subject."""

from typing import TypeAlias

import numpy as np
import polars as pl
import scipy.sparse
from numpy.typing import NDArray

from structured_topics.documents.words import Mask, Words
from structured_topics.graph.csr import tally
from structured_topics.text.tokens import Integers
from structured_topics.text.vectors import Matrix, unit, word_vectors

Sparse: TypeAlias = scipy.sparse.csr_array

MOST_WORDS = 30_000


def count_words(rows: Integers, columns: Integers, shape: tuple[int, int]) -> Sparse:
    """How often each row has each column. Column -1 is left out."""
    known = columns >= 0
    return tally(rows[known], columns[known], np.ones(np.count_nonzero(known), np.float32), shape)


def columns_of(lemmas: pl.Series, known: pl.Series) -> Integers:
    """The place of each lemma among the known ones, or -1."""
    return lemmas.replace_strict(known, np.arange(len(known)), default=-1, return_dtype=pl.Int64).to_numpy()


def choose_vocabulary(
    words: Words, lemmas: pl.Series, kept: Mask, rows: Integers, english: bool
) -> tuple[pl.DataFrame, Sparse]:
    """`lemma, word, weight` for the words that count, and their counts in the rows that have any.

    `lemmas` has an item a spelling, and `rows` gives the document of each word that is `kept`.
    """
    spelling = words.spelling[kept]
    uses = np.bincount(spelling, minlength=len(lemmas))
    table = _readable(pl.DataFrame({"lemma": lemmas, "word": words.spellings, "uses": uses}))
    counts = count_words(
        rows, columns_of(lemmas, table["lemma"])[spelling], (rows.max(initial=0) + 1, table.height)
    )
    spread = np.bincount(counts.indices, minlength=table.height)
    # A word of one document links nothing and may be private, unless it is common enough to have a vector.
    useful = (spread > 1) | (_vector_rows(table["lemma"]) >= 0 if english else False)
    chosen = np.sort(np.argsort(-spread * useful, kind="stable")[: min(useful.sum(), MOST_WORDS)])
    table, counts = table[chosen], counts[:, chosen]
    counts = counts[np.diff(counts.indptr) > 0]
    weights = _topicality(counts) * (_keyness(table["lemma"], counts) if english else 1)
    return table.with_columns(weight=weights.astype(np.float32)), counts


def weighted(counts: Sparse, weights: NDArray[np.float32]) -> Sparse:
    """Documents as vectors of length 1."""
    vectors = counts.copy()
    vectors.data = (1 + np.log(counts.data)) * weights[counts.indices]
    vectors.data /= np.repeat(np.sqrt((vectors * vectors).sum(axis=1)), np.diff(vectors.indptr))
    return vectors


def general_vectors(lemmas: pl.Series, mass: NDArray[np.float32]) -> Matrix:
    """The embedded English vectors, less what the collection's words have in common; zero if unknown."""
    rows = _vector_rows(lemmas)
    vectors = word_vectors().vectors[rows] * (rows >= 0)[:, None]
    return unit(vectors - np.average(vectors, axis=0, weights=mass)) * (rows >= 0)[:, None]


def _readable(spellings: pl.DataFrame) -> pl.DataFrame:
    """Each lemma as the texts mostly write it. Lower case and the lemma itself win even if rarer."""
    word = pl.col("word")
    is_lower, is_lemma = word == word.str.to_lowercase(), word.str.to_lowercase() == pl.col("lemma")
    preference = (
        pl.col("uses") * pl.when(is_lower).then(3).otherwise(1) * pl.when(is_lemma).then(3).otherwise(1)
    )
    used = spellings.drop_nulls().filter(pl.col("uses") > 0)
    ranked = used.sort(preference, "word", descending=[True, False])
    return ranked.unique("lemma", keep="first").sort("lemma").select("lemma", "word")


def _topicality(counts: Sparse) -> NDArray[np.float64]:
    """Inverse document frequency, times the root of the chance that a document repeats the word.

    A document repeats what it is about, but not "however" or "significant" (Church 2000).
    """
    spread = np.bincount(counts.indices, minlength=counts.shape[1])
    repeats = np.bincount(counts.indices, counts.data > 1, counts.shape[1])
    chance = (repeats + 5 * repeats.sum() / max(counts.nnz, 1)) / (spread + 5)
    # The constant leaves titles, which repeat nothing, to the first factor.
    return np.log((counts.shape[0] + 1) / spread) * np.sqrt(chance + 0.15)


def _keyness(lemmas: pl.Series, counts: Sparse) -> NDArray[np.float64]:
    """Higher for a word that the collection uses more than general English does."""
    rows = _vector_rows(lemmas)
    general = np.where(rows >= 0, word_vectors().shares[rows], 0) + 3e-6
    return np.log(2 + counts.sum(axis=0) / counts.sum() / general) ** 0.7


def _vector_rows(lemmas: pl.Series) -> Integers:
    rows = word_vectors().rows
    return np.fromiter((rows.get(lemma, -1) for lemma in lemmas.to_list()), np.int64)
