"""What all strategies share: their names are checked, and the best three hypernyms become the labels."""

from collections.abc import Sequence

import polars as pl

from structured_topics.errors import InputError
from structured_topics.lexicon.members import for_every_topic

LABELS_PER_TOPIC = 3


def check_strategy(strategy: str, known: Sequence[str]) -> None:
    if strategy not in known:
        raise InputError(f"there is no labelling strategy {strategy!r}; choose from {', '.join(known)}")


def top_labels(members: pl.DataFrame, ranked: pl.DataFrame) -> pl.DataFrame:
    """`topic, labels` from `topic, name`, in which each topic's rows stand best first."""
    labels = ranked.group_by("topic").agg(labels=pl.col("name").head(LABELS_PER_TOPIC))
    return for_every_topic(members, labels).with_columns(pl.col("labels").fill_null([]))
