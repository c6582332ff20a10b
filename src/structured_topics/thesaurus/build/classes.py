"""Senses as the classes of words that a word belongs to (after Pantel and Lin 2002).

A word's nearest neighbours mostly share its main sense, so its ego network misses the rare ones and splits
the frequent ones. Here all words are clustered first, and a word gets at most one sense in each class.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
import scipy.sparse
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from structured_topics.clustering.louvain import louvain
from structured_topics.graph.csr import Graph, undirected
from structured_topics.graph.partition import Labels
from structured_topics.parallel import WHOLE, Block, map_chunks
from structured_topics.text.phrases import NAME_TAGS
from structured_topics.text.vectors import Matrix, unit
from structured_topics.thesaurus.build.build_settings import Settings
from structured_topics.thesaurus.build.ego_networks import Inventory, Listed, joined
from structured_topics.thesaurus.build.nearest_vectors import nearest_among
from structured_topics.thesaurus.build.nearest_words import nearest
from structured_topics.thesaurus.build.similarity import discounts

CLASS_EDGES = 20  # For each word, in the graph that is divided into classes
RESOLUTION = 2.6  # For a thousand words. Classes are somewhat finer than topics.
CIRCLE = 8  # So many nearest words stand for a word's main sense.
MOST_SENSES = 3
LEAST_COUNT = 30  # A rarer word has one sense.
LEAST_SHARE_OF_FREQUENT = 0.08  # Of a class's words, in the most frequent fifth
COUNT_IF_UNKNOWN = 200
PULL = 0.3  # Of the class's centre, on the vector from which a further sense's neighbours are sought

# The rest are cosines with a class's centre. A class fits a word if:
LEAST_COSINE = 0.4
SHARE_OF_BEST = 0.72
# It explains the remainder of a word's vector if:
LEAST_REMAINDER = 0.14
NOISE = 0.8  # Over the root of the word's count, this is added to the least remainder.
LEAST_REMAINDER_WITH_COMPOUND = 0.03
# In either case it gives no new sense if the class of an earlier one is this near:
ALIKE = 0.7
RELATED = 0.45

WORDS_IN_CHUNK = 4096


@dataclass(frozen=True)
class Classes:
    of_words: Labels
    sums: Matrix  # Of each class's vectors, by their shares
    shares: Matrix
    centres: Matrix
    # Rare words have too little to tell senses from, and a class of rare words alone is mostly noise.
    are_sure: NDArray[np.bool_]
    # Words × classes: "prison cell" tells of a sense that is too rare to show among all the uses of "cell".
    of_compounds: scipy.sparse.csr_array


def senses_by_classes(
    terms: pl.DataFrame,
    vectors: Matrix,
    similar: Graph,
    most_listed: int,
    settings: Settings,
    block: Block = WHOLE,
) -> Inventory:
    """`similar` lists each word's neighbours from the most similar down. Sense 0 is the main one."""
    counts = terms["count"].to_numpy() if "count" in terms else np.full(terms.height, COUNT_IF_UNKNOWN)
    span = block.span(terms.height, WORDS_IN_CHUNK)

    def of_chunk(start: int, stop: int) -> Inventory:
        """Chunks are the same in any block, since BLAS rounds a product by its shape."""
        words = np.arange(span.start + start, span.start + stop)
        own, near = vectors[words], similar[words]
        evidence = _evidence(words, counts[words], own, unit(nearest(near, CIRCLE) @ vectors), classes)
        senses = _distinct(*evidence, classes.of_words[words], classes.centres @ classes.centres.T)
        lists = [_main_lists(words, near, classes.of_words, senses, most_listed)]
        for number in np.flatnonzero(senses.any(axis=0)):
            rows, members = np.flatnonzero(senses[:, number]), np.flatnonzero(classes.of_words == number)
            queries = unit(own[rows] + PULL * classes.centres[number])
            discounted = vectors[members] * discounts(counts[members])[:, None]
            query, member, weights = nearest_among(queries, discounted, most_listed)
            lists.append((words[rows[query]], senses[rows[query], number], members[member], weights))
        return joined(lists)

    with threadpool_limits(1, "blas"):
        classes = _classes(terms, counts, vectors, similar, settings)
        return joined(map(Inventory.rows, map_chunks(of_chunk, len(span), settings.threads, WORDS_IN_CHUNK)))


def _classes(
    terms: pl.DataFrame, counts: NDArray, vectors: Matrix, similar: Graph, settings: Settings
) -> Classes:
    resolution = (settings.resolution or 1) * max(1, RESOLUTION * np.sqrt(terms.height / 1000))
    graph = undirected(nearest(similar, min(max(terms.height // 20, 5), CLASS_EDGES)).sorted_indices())
    labels = louvain(graph, seed=settings.seed, threads=1, level="top", resolution=resolution)
    shares = np.log1p(counts / 10, dtype=np.float32)  # Frequent words have the surer vectors.
    sums = scipy.sparse.csr_array((shares, (labels, np.arange(len(labels))))) @ vectors
    frequent = np.bincount(labels, counts >= np.quantile(counts, 0.8)) / np.bincount(labels)
    heads, compounds = _compounds(terms)
    is_typical = _own_cosines(vectors[compounds], sums[labels[compounds]], shares[compounds]) >= LEAST_COSINE
    hints = scipy.sparse.csr_array((is_typical, (heads, labels[compounds])), shape=(len(labels), len(sums)))
    return Classes(labels, sums, shares, unit(sums), frequent >= LEAST_SHARE_OF_FREQUENT, hints)


def _own_cosines(vectors: Matrix, sums: Matrix, shares: Matrix) -> Matrix:
    """With the rest of each word's class. A word must not be its own evidence."""
    return np.einsum("ij,ij->i", unit(sums - shares[:, None] * vectors), vectors)


def _evidence(
    words: NDArray, counts: NDArray, vectors: Matrix, main: Matrix, classes: Classes
) -> tuple[Matrix, Matrix]:
    """Words × classes, 0 where too weak: a word's cosine, and what is left of it without the main sense."""
    cosines, own = vectors @ classes.centres.T, classes.of_words[words]
    cosines[np.arange(len(words)), own] = _own_cosines(vectors, classes.sums[own], classes.shares[words])
    remainders = cosines - np.einsum("ij,ij->i", main, vectors)[:, None] * (main @ classes.centres.T)
    fits = cosines >= np.maximum(SHARE_OF_BEST * cosines.max(axis=1), LEAST_COSINE)[:, None]
    remains = remainders >= (LEAST_REMAINDER + NOISE / np.sqrt(counts))[:, None]
    remains |= classes.of_compounds[words].toarray() & (remainders >= LEAST_REMAINDER_WITH_COMPOUND)
    is_known = (counts >= LEAST_COUNT)[:, None] & classes.are_sure
    return np.where(fits & is_known, cosines, 0), np.where(remains & is_known, remainders, 0)


def _compounds(terms: pl.DataFrame) -> tuple[NDArray, NDArray]:
    """The rows of each head and of its compound: `cell` and `prison cell`."""
    rows = terms.select("word", "pos").with_row_index().filter(~pl.col("pos").is_in(NAME_TAGS))
    phrases = rows.select("pos", compound="index", word=pl.col("word").str.extract(r" (\S+)$"))
    pairs = phrases.join(rows, on=["word", "pos"])
    return pairs["index"].to_numpy(), pairs["compound"].to_numpy()


def _distinct(fits: Matrix, remainders: Matrix, classes: Labels, likeness: Matrix) -> NDArray[np.int8]:
    """Words × classes: the number of each further sense, or 0.

    A class that is like one of the word's earlier ones is passed over, and the sooner if it fits less well.
    """
    senses = np.zeros(fits.shape, np.int8)
    np.fill_diagonal(likeness, 1)
    words = np.arange(len(classes))
    for sense in range(1, MOST_SENSES):
        fits = np.where(likeness[classes] < ALIKE, fits, 0)
        remainders = np.where(likeness[classes] < RELATED, remainders, 0)
        evidence = np.maximum(fits, np.where(remainders > 0, 1 + remainders, 0))
        left = evidence.max(axis=1) > 0
        words, fits, remainders = words[left], fits[left], remainders[left]
        classes = evidence[left].argmax(axis=1)
        senses[words, classes] = sense
    return senses


def _main_lists(
    words: NDArray, near: Graph, classes: Labels, senses: NDArray[np.int8], most_listed: int
) -> Listed:
    """The nearest words that are not in the class of a further sense."""
    rest = near.copy()
    rest.data[senses[np.arange(len(words)).repeat(np.diff(near.indptr)), classes[near.indices]] > 0] = 0
    rest.eliminate_zeros()
    edges = nearest(rest, most_listed).tocoo()
    return words[edges.row], np.zeros(edges.nnz, np.int8), edges.col, edges.data
