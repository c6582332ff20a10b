"""The frame that every look-up starts from: `topic, word`, with a row for each sense of a model.

Sums over it are the same to the last digit in any order of rows, and so with any number of threads.
"""

import math

import polars as pl

CENTRAL_WORDS = 15
# 1/n is a whole number of these parts for every n up to 19, the most steps above any synset of WordNet.
WHOLE = math.lcm(*range(1, 20))


def distinct_words(members: pl.DataFrame) -> pl.DataFrame:
    """Two senses of a word find the same entries in a lexicon, so a word counts once in its topic."""
    return members.select(pl.col("topic").cast(pl.Int64), pl.col("word").cast(pl.String)).unique()


def central_words(members: pl.DataFrame) -> pl.DataFrame:
    """The rows of each topic's first distinct words: by centrality, or else as they come."""
    if "centrality" in members.columns:
        members = members.sort("centrality", descending=True, nulls_last=True, maintain_order=True)
    typed = members.cast({"topic": pl.Int64, "word": pl.String})
    words = typed.unique(["topic", "word"], keep="first", maintain_order=True)
    return words.filter(pl.int_range(pl.len()).over("topic") < CENTRAL_WORDS)


def for_every_topic(members: pl.DataFrame, found: pl.DataFrame) -> pl.DataFrame:
    """A row for each topic, in order; its values are null where nothing was found."""
    topics = members.select(pl.col("topic").cast(pl.Int64).unique().sort())
    return topics.join(found, on="topic", how="left", maintain_order="left")


def reciprocal(n: pl.Expr) -> pl.Expr:
    """1/n as an integer, in parts of `WHOLE`."""
    return WHOLE // n.cast(pl.Int64)


def ordered_sum(values: pl.Expr) -> pl.Expr:
    return values.sort().sum()
