"""The thesis's experiment (16.2): how high does each method rank the topic of a text's class?"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from structured_topics.categorization import METHODS, Categorizer
from structured_topics.errors import InputError
from structured_topics.files.layout import Column
from structured_topics.files.streams import PathLike
from structured_topics.files.tables import read_table, reject
from structured_topics.model.folder import open_folder
from structured_topics.model.imported import TOPIC, read_topics
from structured_topics.reporting.table import Style, Table

CLASS = Column("class", ("category", "label"))
_RANKS_AT_ONCE = 1 << 22
TITLES = {
    "stems": "Categorization with method 1, TF-IDF over stems (as Table 16.10)",
    "nouns": "Categorization with method 2, exact nouns (as Table 16.18)",
    "combined": "Categorization with method 3, both combined (as Table 16.26)",
    "default": "Categorization with the default method",
}
_STYLES = {"ndcg": Style("nDCG", ".3f"), "first": Style("Right topic first", ".1%")}


def read_members(path: Path) -> pl.DataFrame:
    """The senses that have a topic, from a model folder or a file of topics."""
    return open_folder(path).members() if path.is_dir() else read_topics(path).senses


def read_labelled(texts: PathLike, classes: PathLike, topics: pl.Series) -> pl.DataFrame:
    """`line, class, text, topic`: each text with the right one of these topics."""
    name, topic = pl.col("class"), pl.col("topic")
    right = read_table(classes, [CLASS, TOPIC])
    reject(classes, right, ~name.is_first_distinct(), "the class {} is listed twice", name)
    reject(classes, right, ~topic.is_in(topics.implode()), "the topic {} is not among the topics", topic)
    rows = read_table(texts, [CLASS, Column("text")])
    if rows.is_empty():
        raise InputError(f"{texts}: the file holds no texts")
    labelled = rows.join(right.drop("line"), on="class", how="left", maintain_order="left")
    reject(texts, labelled, topic.is_null(), f"the class {{}} has no topic in {classes}", name)
    return labelled


def outcomes(
    members: pl.DataFrame, labelled: pl.DataFrame, methods: Sequence[str] = (*METHODS,)
) -> pl.DataFrame:
    """For each method and text, the `rank` of the right topic and the `first_topic`; null where missing."""
    topics = members.select("topic").unique()
    categorizer = Categorizer(members, topics)

    def outcome(method: str, texts: pl.DataFrame) -> pl.DataFrame:
        ranked = categorizer.rank(texts["text"].to_list(), topics.height, method)
        first = ranked.filter(rank=1).select("text", first_topic="topic")
        return (
            texts.select("line", "class", "topic", method=pl.lit(method), text=pl.int_range(pl.len()))
            .join(ranked.drop("score"), on=["text", "topic"], how="left", maintain_order="left")
            .join(first, on="text", how="left", maintain_order="left")
            .drop("text")
        )

    pieces = list(labelled.iter_slices(1 + _RANKS_AT_ONCE // topics.height))
    return pl.concat(outcome(method, texts) for method in methods for texts in pieces)


def gain(rank: pl.Expr) -> pl.Expr:
    """1 at the first two ranks, then 1 / log₂(rank), and 0 for a topic that is missing."""
    return (1 / rank.clip(lower_bound=2).log(2)).fill_null(0)


def by_class(outcomes: pl.DataFrame) -> pl.DataFrame:
    """`method, class, texts, ndcg, first`, where `first` is the share of texts whose right topic is first."""
    rank = pl.col("rank")
    groups = outcomes.group_by("method", "class", maintain_order=True)
    return groups.agg(texts=pl.len(), ndcg=gain(rank).mean(), first=rank.eq_missing(1).mean())


def by_method(classes: pl.DataFrame) -> pl.DataFrame:
    """Means over the classes, with the population standard deviation as in Table 16.10."""
    return classes.group_by("method", maintain_order=True).agg(
        pl.sum("texts"), pl.mean("ndcg"), pl.col("ndcg").std(ddof=0).alias("ndcg_sd"), pl.mean("first")
    )


def random_baseline(topic_count: int) -> pl.DataFrame:
    """`method, ndcg, first` to be expected of a random order of all topics (16.2.3)."""
    every_rank = pl.DataFrame({"method": "random order", "class": "", "rank": np.arange(topic_count) + 1})
    return by_class(every_rank).drop("class", "texts")


def experiment_tables(outcomes: pl.DataFrame, topic_count: int) -> Iterator[Table]:
    """Tables 16.10, 16.18 and 16.26, the default method's, and all four side by side."""
    classes = by_class(outcomes).sort("class", maintain_order=True)
    means = by_method(classes)
    notes = [f"{topic_count:,} topics compete. An average is over the classes, ± their standard deviation."]
    for method, title in TITLES.items():
        average = means.with_columns(pl.lit("average").alias("class"))
        rows = pl.concat([classes, average], how="diagonal").filter(method=method).drop("method")
        yield Table(method, title, rows, notes, _STYLES)
    ordered = (means.filter(method=method).drop("texts") for method in TITLES)
    rows = pl.concat([random_baseline(topic_count), *ordered], how="diagonal").select(
        pl.exclude("first"), "first"
    )
    yield Table("methods", "Categorization methods compared", rows, notes, _STYLES)
