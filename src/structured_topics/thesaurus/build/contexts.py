"""The holing operation (thesis 4.1): the contexts in which a corpus shows each entry of the thesaurus."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray

from structured_topics.thesaurus.build.corpus import BOUNDARY, Corpus, Parse
from structured_topics.thesaurus.build.similarity import Pairs
from structured_topics.thesaurus.senses import NOUN_TAGS

MODIFIER_TAGS = ("JJ", "DT", "CD", "ADJ", "DET", "NUM")
COMPANIONS = 3

Entries = NDArray[np.int32]  # For each token, its row in the thesaurus, or -1


def contexts(corpus: Corpus, entries: Entries) -> Iterator[Pairs]:
    """Yield the observations of one kind of feature at a time, so that only one is ever in memory."""
    if corpus.parse:
        yield from _dependencies(corpus, corpus.parse, entries)
    else:
        yield from _adjacent_words(corpus, entries)
        yield from _around_phrases(corpus, entries)
    yield _companions(corpus, entries)


def _both(first: NDArray, second: NDArray, corpus: Corpus) -> NDArray[np.int64]:
    return first.astype(np.int64) * corpus.terms.height + second


def _adjacent_words(corpus: Corpus, entries: Entries) -> Iterator[Pairs]:
    """`electric @`, `@ player` and `the @ of`."""
    holes = np.flatnonzero(entries >= 0)
    left, right, words = corpus.tokens[holes - 1], corpus.tokens[holes + 1], entries[holes]
    yield left, words
    yield right, words
    yield _both(left, right, corpus), words


def _around_phrases(corpus: Corpus, entries: Entries) -> Iterator[Pairs]:
    """In place of dependencies, for a noun phrase's head: `play … @`, `play on … @` and `@ and … drum`."""
    tokens = corpus.tokens
    noun = corpus.where(pl.col("pos").is_in(NOUN_TAGS))
    heads = np.flatnonzero(noun & ~np.roll(noun, -1))
    outside = np.flatnonzero(~corpus.where(pl.col("pos").is_in(NOUN_TAGS + MODIFIER_TAGS)))
    before = outside[np.searchsorted(outside, heads) - 1]
    del outside
    yield _of_entries(tokens[before], entries[heads])
    yield _of_entries(_both(tokens[before - 1], tokens[before], corpus), entries[heads])

    joins = corpus.where(pl.col("word").is_in([",", "and", "or"]))
    conjuncts = before - 1 - joins[before - 1]
    joined = joins[before] & noun[conjuncts]
    ends = heads[joined], conjuncts[joined]
    yield _of_entries(tokens[np.concatenate(ends)], entries[np.concatenate(ends[::-1])])


def _dependencies(corpus: Corpus, parse: Parse, entries: Entries) -> Iterator[Pairs]:
    """`nsubj(suffer, @)` and `amod(@, cold)`. An adposition joins its noun's relation, as in `prep_from`."""
    dependents = np.flatnonzero(parse.heads)
    heads = dependents + parse.heads[dependents]
    is_case = np.array([name.partition(":")[0] == "case" for name in parse.names])[
        parse.relations[dependents]
    ]
    adpositions = np.full(len(corpus.tokens), BOUNDARY, np.int32)
    adpositions[heads[is_case]] = corpus.tokens[dependents[is_case]]
    collapsed = _both(parse.relations[dependents], adpositions[dependents], corpus)
    relations = np.searchsorted(np.unique(collapsed), collapsed)
    yield _of_entries(_both(relations, corpus.tokens[heads], corpus), entries[dependents])
    yield _of_entries(_both(relations, corpus.tokens[dependents], corpus), entries[heads])


def _companions(corpus: Corpus, entries: Entries) -> Pairs:
    """The nearest other entries in the sentence. Rare words have too few contexts of the exact kinds."""
    holes = np.flatnonzero(entries >= 0)
    sentences, words = np.searchsorted(np.flatnonzero(corpus.tokens == BOUNDARY), holes), entries[holes]
    earlier, later = [], []
    for step in range(1, COMPANIONS + 1):
        together = (sentences[:-step] == sentences[step:]) & (words[:-step] != words[step:])
        earlier.append(words[:-step][together])
        later.append(words[step:][together])
    return np.concatenate(earlier + later), np.concatenate(later + earlier)


def _of_entries(features: NDArray, words: Entries) -> Pairs:
    return features[words >= 0], words[words >= 0]
