"""The holing operation (thesis 4.1): the contexts in which a corpus shows each entry of the thesaurus.

A feature is a hash of its words, so that shards agree on it without sharing a vocabulary.
"""

import enum
from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray

from structured_topics.text.phrases import ADJECTIVE_TAGS
from structured_topics.text.tokens import numbered
from structured_topics.thesaurus.build.corpus import BOUNDARY, Corpus
from structured_topics.thesaurus.build.entries import Mentions
from structured_topics.thesaurus.build.hashes import Hashes, hashed, paired
from structured_topics.thesaurus.senses import NOUN_TAGS

MODIFIER_TAGS = (*ADJECTIVE_TAGS, "DT", "CD", "DET", "NUM")
PREDICATE_TAGS = (*ADJECTIVE_TAGS, "VB", "VERB")
COMPANIONS = 3
PREDICATES = 2
FURTHER_ITEMS = 4


class Kind(enum.IntEnum):
    """Kinds of feature, with the hole as `@`. Each has its own statistics."""

    LEFT = 0  # electric @
    RIGHT = 1  # @ player
    BOTH = 2  # the @ of
    BEFORE = 3  # play … @
    TWO_BEFORE = 4  # play on … @
    HEAD = 5  # nsubj(suffer, @)
    DEPENDENT = 6  # amod(@, cold)
    CONJUNCT = 7  # @ and … drum
    ITEM = 8  # @, flute and … drum
    COMPANION = 9  # A nearby entry
    PREDICATE = 10  # A nearby verb or adjective


Observations = tuple[Kind, Hashes, NDArray[np.int32]]  # A feature and an entry for each


def contexts(corpus: Corpus, mentions: Mentions) -> Iterator[Observations]:
    words = hashed(corpus.terms.select("word", "pos")).take(corpus.tokens)
    noun = corpus.where(pl.col("pos").is_in(NOUN_TAGS))
    last = noun[mentions.stops - 1] & ~noun[mentions.stops]
    heads = Mentions(mentions.starts[last], mentions.stops[last], mentions.entries[last])
    outside = ~corpus.where(pl.col("pos").is_in(NOUN_TAGS + MODIFIER_TAGS))
    before = np.flatnonzero(outside)[np.cumsum(outside, dtype=np.int32)[heads.starts - 1] - 1]
    if corpus.parse is not None and (corpus.parse["head"] != 0).any():
        yield from _dependencies(words, corpus.parse, mentions)
    else:
        left, right = words[mentions.starts - 1], words[mentions.stops]
        yield Kind.LEFT, left, mentions.entries
        yield Kind.RIGHT, right, mentions.entries
        yield Kind.BOTH, paired(left, right), mentions.entries
        yield Kind.BEFORE, words[before], heads.entries
        yield Kind.TWO_BEFORE, paired(words[before - 1], words[before]), heads.entries
    yield from _lists(corpus, heads, before)
    # Rare words have too few contexts of the exact kinds.
    sentences = np.cumsum(corpus.tokens == BOUNDARY, dtype=np.int32)
    yield _companions(mentions, sentences[mentions.starts])
    yield from _predicates(corpus, words, mentions, sentences)


def _mutual(kind: Kind, ones: list[NDArray[np.int32]], others: list[NDArray[np.int32]]) -> Observations:
    """Each entry of a pair is a feature of the other."""
    features = np.concatenate(ones + others).astype(np.uint64) + 1
    return kind, paired(features, features), np.concatenate(others + ones)


def _dependencies(words: Hashes, parse: pl.DataFrame, mentions: Mentions) -> Iterator[Observations]:
    """An adposition joins its noun's relation, as in `prep_from`. A phrase has the edges that leave it."""
    distances = parse["head"].to_numpy()
    dependents = np.flatnonzero(distances)
    heads = dependents + distances[dependents]
    names, name = numbered(parse["relation"].gather(dependents))
    is_case = names.str.contains("^case(:|$)").to_numpy()[name]
    adpositions = np.zeros_like(words)
    adpositions[heads[is_case]] = words[dependents[is_case]]
    relations = paired(hashed(names.to_frame())[name], adpositions[dependents])
    lengths = mentions.stops - mentions.starts
    for length in np.unique(lengths):
        chosen = np.flatnonzero(lengths == length)
        mention = np.full(len(words), -1)
        mention[mentions.starts[chosen, None] + np.arange(length)] = chosen[:, None]
        for kind, holes, others in ((Kind.HEAD, dependents, heads), (Kind.DEPENDENT, heads, dependents)):
            leaves = (mention[holes] >= 0) & (mention[holes] != mention[others])
            features = paired(relations[leaves], words[others[leaves]])
            yield kind, features, mentions.entries[mention[holes[leaves]]]


def _lists(corpus: Corpus, heads: Mentions, before: NDArray[np.intp]) -> Iterator[Observations]:
    """`before` is the token before the noun phrase of each head."""
    joins = corpus.where(pl.col("word").is_in([",", "and", "or"]) | (pl.col("pos") == "CCONJ"))
    entry = heads.ending_at(len(joins))
    previous = before - 1 - joins[before - 1]
    joined = joins[before] & (entry[previous] >= 0)
    previous, items = previous[joined], heads.entries[joined]
    yield _mutual(Kind.CONJUNCT, [entry[previous]], [items])

    back = np.full(len(joins), -1)
    back[heads.stops[joined] - 1] = previous
    for _ in range(FURTHER_ITEMS):
        goes_on = back[previous] >= 0
        previous, items = back[previous[goes_on]], items[goes_on]
        yield _mutual(Kind.ITEM, [entry[previous]], [items])


def _companions(mentions: Mentions, sentences: NDArray[np.int32]) -> Observations:
    entries, earlier, later = mentions.entries, [], []
    for step in range(1, COMPANIONS + 1):
        apart = (entries[:-step] != entries[step:]) & (mentions.stops[:-step] <= mentions.starts[step:])
        together = apart & (sentences[:-step] == sentences[step:])
        earlier.append(entries[:-step][together])
        later.append(entries[step:][together])
    return _mutual(Kind.COMPANION, earlier, later)


def _predicates(
    corpus: Corpus, words: Hashes, mentions: Mentions, sentences: NDArray[np.int32]
) -> Iterator[Observations]:
    is_predicate = corpus.where(pl.col("pos").is_in(PREDICATE_TAGS) & ~pl.col("word").is_in(["be", "have"]))
    # The padding stands in no sentence that has a mention.
    places = np.pad(np.flatnonzero(is_predicate), PREDICATES, constant_values=len(words) - 1)
    following = np.cumsum(is_predicate, dtype=np.int32)[mentions.starts - 1] + PREDICATES
    for step in range(-PREDICATES, PREDICATES):
        near = places[following + step]
        together = (sentences[near] == sentences[mentions.starts]) & (near != mentions.stops - 1)
        yield Kind.PREDICATE, words[near[together]], mentions.entries[together]
