"""Senses as the classes of words that a word belongs to (after Pantel and Lin 2002).

A word's nearest neighbours mostly share its main sense, so its ego network misses the rare ones and splits
the frequent ones. Here all words are clustered first, and a word gets at most one sense in each class.
"""

import numpy as np
import polars as pl
import scipy.sparse
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from structured_topics.clustering.louvain import louvain
from structured_topics.graph.csr import Graph, undirected
from structured_topics.graph.partition import Labels
from structured_topics.text.phrases import NAME_TAGS
from structured_topics.text.vectors import Matrix, unit
from structured_topics.thesaurus.build.build_settings import Settings
from structured_topics.thesaurus.build.ego_networks import Inventory, gather
from structured_topics.thesaurus.build.nearest_words import DECIMALS, ranked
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

Listed = tuple[NDArray, NDArray, NDArray, NDArray]  # Word, sense, neighbour and weight


def senses_by_classes(
    terms: pl.DataFrame, vectors: Matrix, similar: Graph, most_listed: int, settings: Settings
) -> Inventory:
    """`similar` lists each word's neighbours from the most similar down. Sense 0 is the main one."""
    counts = terms["count"].to_numpy() if "count" in terms else np.full(terms.height, COUNT_IF_UNKNOWN)
    resolution = (settings.resolution or 1) * max(1, RESOLUTION * np.sqrt(terms.height / 1000))
    graph = undirected(ranked(similar, min(max(terms.height // 20, 5), CLASS_EDGES)))
    classes = louvain(graph, seed=settings.seed, threads=1, level="top", resolution=resolution)
    # Frequent words have the surer vectors.
    shares = np.log1p(counts / 10, dtype=np.float32)
    sums = scipy.sparse.csr_array((shares, (classes, np.arange(len(classes))))) @ vectors
    centres = unit(sums)
    with threadpool_limits(1, "blas"):
        cosines = vectors @ centres.T
        # A word must not be its own evidence.
        others = unit(sums[classes] - shares[:, None] * vectors)
        cosines[np.arange(len(classes)), classes] = np.einsum("ij,ij->i", others, vectors)
        fits, remainders = _evidence(terms, counts, vectors, similar, classes, centres, cosines)
        senses = _distinct(fits, remainders, classes, centres @ centres.T)
        lists = [_main_lists(similar, classes, senses, most_listed)]
        for number, centre in enumerate(centres):
            words, members = np.flatnonzero(senses[:, number]), np.flatnonzero(classes == number)
            discounted = vectors[members] * discounts(counts[members])[:, None]
            rows, columns, weights = _largest(
                unit(vectors[words] + PULL * centre) @ discounted.T, most_listed
            )
            lists.append((words[rows], senses[words[rows], number], members[columns], weights))
    words, ids, neighbours, weights = map(np.concatenate, zip(*lists, strict=True))
    order = np.lexsort((ids, words))
    return gather(words[order], ids[order], neighbours[order], weights[order])


def _evidence(
    terms: pl.DataFrame,
    counts: NDArray,
    vectors: Matrix,
    similar: Graph,
    classes: Labels,
    centres: Matrix,
    cosines: Matrix,
) -> tuple[Matrix, Matrix]:
    """Words × classes, 0 where too weak: a word's cosine, and what is left of it without the main sense."""
    main = unit(ranked(similar, CIRCLE) @ vectors)
    remainders = cosines - np.einsum("ij,ij->i", main, vectors)[:, None] * (main @ centres.T)
    fits = cosines >= np.maximum(SHARE_OF_BEST * cosines.max(axis=1), LEAST_COSINE)[:, None]
    remains = remainders >= (LEAST_REMAINDER + NOISE / np.sqrt(counts))[:, None]
    # "prison cell" tells of a sense that is too rare to show among all the uses of "cell".
    heads, compounds = _compounds(terms)
    is_typical = cosines[compounds, classes[compounds]] >= LEAST_COSINE
    cells = heads[is_typical], classes[compounds[is_typical]]
    remains[cells] |= remainders[cells] >= LEAST_REMAINDER_WITH_COMPOUND
    # Rare words have too little to tell senses from, and a class of rare words alone is mostly noise.
    frequent = np.bincount(classes, counts >= np.quantile(counts, 0.8)) / np.bincount(classes)
    is_known = (counts >= LEAST_COUNT)[:, None] & (frequent >= LEAST_SHARE_OF_FREQUENT)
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


def _main_lists(similar: Graph, classes: Labels, senses: NDArray[np.int8], most_listed: int) -> Listed:
    """The nearest words that are not in the class of a further sense."""
    rest = similar.copy()
    words = np.repeat(np.arange(len(classes)), np.diff(similar.indptr))
    rest.data[senses[words, classes[similar.indices]] > 0] = 0
    rest.eliminate_zeros()
    edges = ranked(rest, most_listed).tocoo()
    return edges.row, np.zeros(edges.nnz, np.int8), edges.col, edges.data


def _largest(cosines: Matrix, most: int) -> tuple[NDArray, NDArray, Matrix]:
    """The rows, columns and values of each row's largest cells above 0."""
    rounded = cosines.round(DECIMALS)
    columns = np.argsort(-rounded, axis=1, kind="stable")[:, :most]
    values = np.take_along_axis(rounded, columns, axis=1)
    rows, ranks = np.nonzero(values > 0)
    return rows, columns[rows, ranks], values[rows, ranks]
