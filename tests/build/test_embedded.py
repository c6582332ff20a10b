"""What the embedded thesauri and tables must be good enough for."""

from functools import cache

import numpy as np
import polars as pl
import pytest

from structured_topics.bundle import bundled
from structured_topics.clustering import cluster
from structured_topics.files.tables import Column, read_table
from structured_topics.thesaurus.filter import connected, frequent
from structured_topics.thesaurus.frequencies import read_frequencies
from structured_topics.thesaurus.read import read_thesaurus


@cache
def embedded(name):
    return read_thesaurus(bundled(f"resources/thesauri/{name}.tsv.xz"))


@cache
def wiki_topics():
    thesaurus = embedded("wiki-coarse")
    return thesaurus.table.with_columns(topic=cluster(thesaurus, "refined")).filter(pl.col("topic") >= 0)


def shared_topics(words):
    return set.intersection(*(set(wiki_topics().filter(word=word)["topic"]) for word in words.split()))


@pytest.mark.parametrize(
    ("words", "hypernym"),
    [
        ("violin flute piano", "instrument"),
        ("Kenya Nigeria Ghana", "country"),
        ("malaria cholera", "disease"),
        ("Metallica Nirvana", "band"),
    ],
)
def test_a_class_is_one_topic_and_the_isa_table_names_it(words, hypernym):
    assert shared_topics(words)
    columns = [Column("hyponym"), Column("hypernym"), Column("count", kind="integer")]
    pairs = read_table(bundled("resources/isa.tsv.xz"), columns).filter(
        pl.col("hyponym").is_in(words.split())
    )
    assert pairs.group_by("hypernym").agg(pl.sum("count")).sort("count")["hypernym"][-1] == hypernym


@pytest.mark.parametrize(
    ("word", "one", "other"),
    [
        ("bass", "guitar", "trout"),
        ("Java", "Perl", "Sumatra"),
        ("mouse", "rat", "monitor"),
        ("star", "galaxy", "actor"),
        ("plant", "grass", "factory"),
        ("cell", "macrophage", "room"),
    ],
)
def test_polysemous_words_are_split(word, one, other):
    first, second = shared_topics(f"{word} {one}"), shared_topics(f"{word} {other}")
    assert first - second
    assert second - first


def test_phrases_are_entries():
    assert {"New York", "Van Gogh", "machine learning"} <= set(embedded("wiki-coarse").table["word"])


@pytest.mark.parametrize(
    ("threshold", "method"), [(0, "chinese-whispers"), (500, "chinese-whispers"), (2000, "mcl")]
)
def test_no_topic_swallows_a_third_of_the_thesaurus_most_prone_to_it(threshold, method):
    counts = read_frequencies(bundled("resources/frequencies.tsv.xz"))
    thesaurus = connected(frequent(embedded("news-coarse"), counts, threshold))
    assert np.bincount(cluster(thesaurus, method)).max() < len(thesaurus) / 3
