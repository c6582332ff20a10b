"""One row a topic: its words and labels."""

import hashlib
import math

import polars as pl

from structured_topics.labeling import all_labels, label_column
from structured_topics.thesaurus.senses import sense_name

WORDS_SHOWN = 50
GOOD_SIZE = 40  # A larger topic is no better.
IS_NAMED = pl.col("named_by") != "words"
SHOWN_COLUMNS = (
    "topic",
    "name",
    "size",
    "score",
    "coherence",
    "wordnet_labels",
    "isa_labels",
    "domain",
    "domain_cosine",
    "words",
)


def by_centrality(senses: pl.DataFrame) -> pl.DataFrame:
    """Topic by topic, the most central sense first. Imported senses stay in their file's order."""
    return senses.sort("topic", "centrality", descending=[False, True], maintain_order=True)


def merit() -> pl.Expr:
    """How well worth reading a topic is, from 0 to 1. A good one is coherent, has a name and is not tiny."""
    coherence = (pl.col("coherence").fill_nan(None).rank() / pl.len()).fill_null(0.5)
    size = pl.col("size").clip(upper_bound=GOOD_SIZE).log1p() / math.log1p(GOOD_SIZE)
    return coherence * size * pl.when(IS_NAMED).then(1).otherwise(0.5)


def describe_topics(
    members: pl.DataFrame,
    telling: pl.DataFrame,
    isa: pl.DataFrame | None,
    strategies: dict[str, str],
    english: bool,
) -> pl.DataFrame:
    """Labels go by the `telling` members. Those of the `strategies` of "wordnet" and "isa" are shown."""
    words = pl.col("word").unique(maintain_order=True).head(WORDS_SHOWN)
    topics = by_centrality(members).group_by("topic", maintain_order=True).agg(words=words)
    shown = {f"{source}_labels": label_column(source, strategy) for source, strategy in strategies.items()}
    labels = all_labels(telling, isa)
    if not english:  # WordNet has "Tor" and "Bad" too, and they mean something else.
        labels = labels.with_columns(pl.col("^wordnet_.*$").list.head(0))
    return joined(topics, labels, _fingerprints(members)).with_columns(**shown)


def names_by_words(members: pl.DataFrame) -> pl.DataFrame:
    """`topic, name, named_by`: the first three words, of which "Korea" and "Korean" count as one."""
    stem = pl.col("word").str.to_lowercase().str.head(5)
    name = pl.col("word").filter(stem.is_first_distinct()).head(3).str.join(", ")
    return by_centrality(members).group_by("topic").agg(name=name).with_columns(named_by=pl.lit("words"))


def joined(topics: pl.DataFrame, *others: pl.DataFrame) -> pl.DataFrame:
    for table in others:
        topics = topics.join(table, on="topic", how="left", maintain_order="left")
    return topics


def _fingerprints(members: pl.DataFrame) -> pl.DataFrame:
    """A name that depends on a topic's senses alone. Stored annotations rely on it never changing."""
    contents = members.group_by("topic").agg(content=sense_name().sort().str.join("\n"))
    digests = [hashlib.sha256(content.encode()).hexdigest()[:16] for content in contents["content"]]
    return contents.select("topic", fingerprint=pl.Series(digests, dtype=pl.String))
