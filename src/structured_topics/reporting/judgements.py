"""People's marks, sorted into those that count for a model and those that are stale."""

from typing import Any

import polars as pl

from structured_topics.annotations.marks import with_topics
from structured_topics.annotations.sheets import INTERPRETABLE, QUESTIONS, sample
from structured_topics.evaluation.interpretability import judged
from structured_topics.labeling import LABEL_COLUMNS
from structured_topics.model.folder import ModelFolder
from structured_topics.model.model import Model, load

_COUNTS = pl.col("cause").is_null()


def place_marks(marks: pl.DataFrame, folders: dict[str, ModelFolder]) -> pl.DataFrame:
    """Add whether each mark's topic is `sampled`, and the `cause` of a mark that is stale."""
    strays = marks.filter(~pl.col("model").is_in(list(folders)))
    placed = [strays.with_columns(sampled=False, cause=pl.lit("the model is not in the grid"))]
    placed += [
        _placed(marks, load(folder.path)) for name, folder in folders.items() if name in marks["model"]
    ]
    return pl.concat(placed).sort("file", "line", maintain_order=True)


def interpretability(marks: pl.DataFrame, model: str) -> dict[str, Any]:
    """A model's figures in Table 10.3."""
    own = marks.filter(_COUNTS, model=model, question=INTERPRETABLE)
    unsampled = own.filter(~pl.col("sampled"))["subject"].n_unique()
    return _summary(own, "interpretable_ratio") | {"outside_sample": unsampled if own.height else None}


def label_relevance(marks: pl.DataFrame) -> pl.DataFrame:
    """A row for each strategy. A topic that several models share counts once."""
    rows = []
    for strategy, question in zip(LABEL_COLUMNS, QUESTIONS[1:], strict=True):
        own = marks.filter(_COUNTS, question=question).unique(["annotator", "subject", "mark"])
        rows.append({"strategy": strategy} | _summary(own, "relevant_ratio"))
    return pl.DataFrame(rows).cast({pl.Null: pl.Float64})


def stale_lines(marks: pl.DataFrame) -> pl.DataFrame:
    """The lines of the sheets that hold stale marks."""
    stale = marks.filter(~_COUNTS).group_by("file", "line", "model", "cause", maintain_order=True)
    return stale.agg(marks=pl.len(), questions="question")


def stale_warning(marks: pl.DataFrame) -> str | None:
    stale = marks.filter(~_COUNTS)
    if stale.is_empty():
        return None
    first = stale.row(0, named=True)
    return (
        f"stale marks are left out of the tables ({stale.height:,} of {marks.height:,}); the first is in "
        f"{first['file']}, line {first['line']}: {first['cause']}. The table stale-marks.tsv lists them all"
    )


def _placed(marks: pl.DataFrame, model: Model) -> pl.DataFrame:
    topics = model.topic_table
    fingerprint = pl.col("subject").str.extract(r"^t(\w+)")
    drawn = sample(topics, model.seed)
    cause = (
        pl.when(~fingerprint.is_in(topics["fingerprint"].implode()))
        .then(pl.lit("the topic is gone"))
        .when(pl.col("topic").is_null())
        .then(pl.lit("the labels have changed"))
    )
    return with_topics(marks, model.name, topics).select(
        *marks.columns, sampled=fingerprint.is_in(drawn["fingerprint"].implode()), cause=cause
    )


def _summary(marks: pl.DataFrame, ratio: str) -> dict[str, Any]:
    figures = judged(marks)
    return {
        ratio: figures["ratio"],
        f"{ratio}_low": figures["low"],
        f"{ratio}_high": figures["high"],
        "judged": figures["judged"] or None,
        "annotators": marks["annotator"].n_unique() or None,
        "agreement": figures["agreement"],
    }
