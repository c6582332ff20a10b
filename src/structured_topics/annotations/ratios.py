"""What people's marks say of models and of labels (thesis chapter 10 and Table 8.2)."""

from collections.abc import Iterable
from math import sqrt
from pathlib import Path
from typing import Any

import polars as pl

from structured_topics.annotations.marks import with_topics
from structured_topics.annotations.sheets import INTERPRETABLE, QUESTIONS, sample
from structured_topics.labeling import LABEL_COLUMNS

Z_95 = 1.959964

_COUNTS = pl.col("cause").is_null()


def place_marks(marks: pl.DataFrame, models: Iterable[tuple[str, pl.DataFrame, int]]) -> pl.DataFrame:
    """Add whether each mark's topic is `sampled`, and the `cause` of a mark that is stale.

    A model is its name, its table of topics and its seed. Those that no mark names may be left out.
    """
    placed = {name: _placed(marks, name, topics, seed) for name, topics, seed in models}
    strays = marks.filter(~pl.col("model").is_in(list(placed)))
    unplaced = strays.with_columns(cause=pl.lit("the model is not in the grid"), sampled=False)
    return pl.concat([unplaced, *placed.values()]).sort("file", "line", maintain_order=True)


def interpretability(marks: pl.DataFrame, model: str) -> dict[str, Any]:
    """A model's figures in Table 10.3."""
    own = marks.filter(_COUNTS, model=model, question=INTERPRETABLE)
    unsampled = own.filter(~pl.col("sampled"))["subject"].n_unique()
    return _summary(own, "interpretable_ratio") | {"outside_sample": unsampled if own.height else None}


def annotator_ratios(marks: pl.DataFrame) -> pl.DataFrame:
    """A row for each model and each person who judged its topics, with that person's own ratio."""
    own = marks.filter(_COUNTS, question=INTERPRETABLE).sort("model", "annotator")
    sheets = {file: Path(file).name for file in own["file"].unique()}
    # A sheet that names nobody goes by its file's name, or by its path where names repeat.
    names = sheets if len(set(sheets.values())) == len(sheets) else {}
    rows = [
        {"model": model, "annotator": names.get(annotator, annotator)} | _summary(its, "interpretable_ratio")
        for (model, annotator), its in own.group_by("model", "annotator", maintain_order=True)
    ]
    ratios = dict.fromkeys((f"interpretable_ratio{end}" for end in ("", "_low", "_high")), pl.Float64)
    return pl.DataFrame(rows, {"model": pl.String, "annotator": pl.String, "judged": pl.Int64, **ratios})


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


def judged(marks: pl.DataFrame) -> dict[str, float | None]:
    """Summarise the marks for one question, a row for each `subject` and annotator.

    A subject counts once, with its annotators' majority; a tie counts half.
    """
    votes = marks.group_by("subject").agg(yes=pl.sum("mark").cast(pl.Int64), cast=pl.len().cast(pl.Int64))
    count = votes.height
    ratio = votes.select((((2 * pl.col("yes") - pl.col("cast")).sign() + 1) / 2).mean()).item()
    low, high = wilson_interval(ratio, count) if count else (None, None)
    return {"judged": count, "ratio": ratio, "low": low, "high": high, "agreement": _alpha(votes)}


def wilson_interval(ratio: float, count: int) -> tuple[float, float]:
    """The 95% interval of a proportion."""
    weight = Z_95**2 / count
    centre = (ratio + weight / 2) / (1 + weight)
    reach = Z_95 * sqrt((ratio * (1 - ratio) + weight / 4) / count) / (1 + weight)
    return max(0.0, centre - reach), min(1.0, centre + reach)


def _placed(marks: pl.DataFrame, model: str, topics: pl.DataFrame, seed: int) -> pl.DataFrame:
    fingerprint = pl.col("subject").str.extract(r"^t(\w+)")
    drawn = sample(topics, seed)
    cause = (
        pl.when(~fingerprint.is_in(topics["fingerprint"].implode()))
        .then(pl.lit("the topic is gone"))
        .when(pl.col("topic").is_null())
        .then(pl.lit("the labels have changed"))
        .otherwise("conflict")
    )
    sampled = fingerprint.is_in(drawn["fingerprint"].implode())
    return with_topics(marks, model, topics).with_columns(cause=cause, sampled=sampled).drop("topic")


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


def _alpha(votes: pl.DataFrame) -> float | None:
    """Krippendorff's α, which suits any number of annotators who need not all judge the same topics."""
    yes, cast = pl.col("yes"), pl.col("cast")
    shared = votes.filter(cast > 1)
    all_yes, total, disputes = shared.select(
        yes.sum(), cast.sum(), disputes=(yes * (cast - yes) / (cast - 1)).sum()
    ).row(0)
    by_chance = all_yes * (total - all_yes)
    return 1 - (total - 1) * disputes / by_chance if by_chance else None
