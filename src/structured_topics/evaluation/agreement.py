"""How far the topics that two seeds find in one graph agree."""

import numpy as np
import polars as pl


def agreement(first: pl.Series, second: pl.Series) -> dict[str, float | None]:
    """Compare two lists of each sense's topic. An unassigned sense is with no other.

    - adjusted_rand: 1 if the same pairs of senses share a topic, and 0 on average by chance;
    - recurring_topics: the share of both lists' topics that have a topic in the other with which they
      share more than half of their joint senses.
    """
    from sklearn.metrics import adjusted_rand_score

    if first.is_empty():
        return {"adjusted_rand": None, "recurring_topics": None}
    return {
        "adjusted_rand": adjusted_rand_score(_strays_alone(first), _strays_alone(second)),
        "recurring_topics": _recurring_share(first, second),
    }


def _strays_alone(topics: pl.Series) -> np.ndarray:
    return np.where(topics < 0, -1 - np.arange(len(topics)), topics)


def _recurring_share(first: pl.Series, second: pl.Series) -> float | None:
    shared = pl.col("len").cast(pl.Int64)
    overlaps = pl.DataFrame({"a": first, "b": second}).group_by("a", "b").len()
    joint = shared.sum().over("a") + shared.sum().over("b") - shared
    # No topic can share more than half with two others, so each match stands for exactly two topics.
    matches = overlaps.filter(pl.col("a") >= 0, pl.col("b") >= 0, 2 * shared > joint).height
    topics = sum(labels.filter(labels >= 0).n_unique() for labels in (first, second))
    return 2 * matches / topics if topics else None
