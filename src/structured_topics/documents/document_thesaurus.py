"""A thesaurus in which words are similar if they share documents."""

import numpy as np
import polars as pl
import scipy.linalg
from numpy.typing import NDArray

from structured_topics.documents.word_weights import Sparse, columns_of
from structured_topics.graph.csr import Graph, from_arrays
from structured_topics.graph.kernels import kernel
from structured_topics.text.tokens import Integers
from structured_topics.text.vectors import Matrix, unit
from structured_topics.thesaurus.build.ego_networks import induce_senses
from structured_topics.thesaurus.build.nearest_vectors import similar_by_cosine
from structured_topics.thesaurus.build.nearest_words import ranked
from structured_topics.thesaurus.build.neighbour_senses import disambiguate
from structured_topics.thesaurus.thesaurus import Thesaurus

DIMENSIONS = 50
NEIGHBOURS = 25
LEAST_COSINE = 0.25
LEAST_SENSE_SIZE = 5
GENERAL_WEIGHT = 0.6  # Of a word's embedded vector, beside its vector in the collection


def build_thesaurus(
    documents: Sparse, words: pl.Series, general: Matrix, chosen: Integers, seed: int, threads: int | None
) -> tuple[Thesaurus, Sparse]:
    """The senses of the `chosen` words, and the documents as vectors over those senses."""
    local = unit(documents.T[chosen] @ _main_directions(documents, seed))
    similar = _neighbours(unit(np.hstack([local, GENERAL_WEIGHT * general[chosen]])), threads)
    inventory = induce_senses(similar, NEIGHBOURS, LEAST_SENSE_SIZE, seed, threads)
    terms = words.gather(chosen).to_frame("word").with_columns(pos=pl.lit(""))
    thesaurus, _ = disambiguate(terms, inventory, threads)
    word = columns_of(thesaurus.table["word"], terms["word"])
    uses = _uses_of_senses(documents[:, chosen], local, word, unit(thesaurus.neighbours @ local[word]))
    # A group of neighbours that fits none of the word's documents is no sense of it.
    attested = np.bincount(uses.indices, minlength=len(thesaurus)) > 0
    return thesaurus.among(attested), uses[:, attested]


def _main_directions(documents: Sparse, seed: int) -> Matrix:
    """The space of latent semantic analysis, by subspace iteration (Halko et al. 2011).

    Cosines do not depend on its axes, which spares the decomposition itself.
    """
    size = documents.shape[1], min(DIMENSIONS, *documents.shape)
    basis = documents @ np.random.default_rng(seed).standard_normal(size, np.float32)
    for _ in range(3):
        basis, _ = scipy.linalg.qr(documents @ (documents.T @ basis), mode="economic", check_finite=False)
    return basis


def _neighbours(vectors: Matrix, threads: int | None) -> Graph:
    """Each word's nearest words, and those nearest to what is left of it without them.

    The first all stand for its commonest sense; the second bring in another, if it has one.
    """
    nearest = similar_by_cosine(vectors, NEIGHBOURS, threads)
    common = unit(nearest @ vectors)
    rest = vectors - np.einsum("ij,ij->i", vectors, common)[:, None] * common
    both = nearest.maximum(similar_by_cosine(vectors, NEIGHBOURS, threads, queries=rest)).tocsr()
    both.data[both.data < LEAST_COSINE] = 0
    both.eliminate_zeros()
    return ranked(from_arrays(both.data, both.indices, both.indptr), 2 * NEIGHBOURS)


def _uses_of_senses(documents: Sparse, vectors: Matrix, word: Integers, meanings: Matrix) -> Sparse:
    """In each document, a word has the sense whose neighbours are most like the document."""
    first, count = np.zeros(len(vectors), np.int64), np.bincount(word, minlength=len(vectors))
    first[word[::-1]] = np.arange(len(word))[::-1]
    senses = _best_senses(documents.indptr, documents.indices, documents @ vectors, first, count, meanings)
    weights = np.where(count[documents.indices] > 0, documents.data, 0)
    uses = Sparse((weights, senses, documents.indptr), shape=(documents.shape[0], max(len(word), 1)))
    uses.eliminate_zeros()
    return uses[:, : len(word)]


@kernel()
def _best_senses(
    indptr: NDArray, words: NDArray, contexts: Matrix, first: Integers, count: Integers, meanings: Matrix
) -> NDArray[np.int32]:
    senses = first[words].astype(np.int32)
    for document, context in enumerate(contexts):
        for use in range(indptr[document], indptr[document + 1]):
            word, highest = words[use], np.float32(-np.inf)
            for sense in range(first[word], first[word] + count[word] if count[word] > 1 else 0):
                fit = np.float32(0)
                for axis in range(len(context)):
                    fit += context[axis] * meanings[sense, axis]
                if fit > highest:
                    senses[use], highest = sense, fit
    return senses
