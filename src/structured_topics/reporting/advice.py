"""Which model to take for which use, why, and which others the evidence does not separate it from."""

from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from structured_topics.annotations.ratios import Z_95
from structured_topics.evaluation.measures import part_name
from structured_topics.reporting.comparison import CELL, Comparison

LEAST_TOPICS = 30  # A handful of topics can have any mean.
LEAST_JUDGED = 10
WIDE_VOCABULARY = 0.8  # Of the widest
GIANT_SHARE, GIANT_SENSES = 0.1, 1000  # A topic with more than both draws texts of any subject.
RIVALS_NAMED = 3

# The figures that follow the ratios of the thesis's judges best (docs/methods/measures.md).
NAMED, HYPERNYMS, DOMAINS = "named_share", "hypernym_clustering", "domain_cosine"
THESIS_ALGORITHMS = ("chinese-whispers", "louvain", "mcl")  # In the order of its preference

_PROXY = (
    "An automatic measure only stands in for people's judgement; to settle it, judge the samples of two "
    "models. The count of coherent topics is no guide, as it tends to follow the number of topics."
)
_UNTESTED = "No figure here tests categorization. The workflow's target of that name does, on labelled texts."


@dataclass(frozen=True)
class Recommendation:
    use: str
    model: str
    reason: str
    rivals: list[str]  # The models that the evidence does not separate from it, the best first
    caveat: str = ""

    @property
    def doubt(self) -> str:
        if not self.rivals:
            return ""
        named, more = self.rivals[:RIVALS_NAMED], len(self.rivals) - RIVALS_NAMED
        others = ", ".join(named) + (f" and {more} more" if more > 0 else "")
        return f"The evidence does not separate it from {others}."


def recommend(comparison: Comparison) -> list[Recommendation]:
    """A recommendation for each use that some model can serve."""
    models = comparison.models.filter(pl.col("topics") > 0)
    if models.is_empty():
        return []
    uses = (
        _for_reading(comparison, models),
        _for_categorizing(comparison, models),
        _as_thesis(comparison, models),
    )
    return [use for use in uses if use]


def _for_reading(comparison: Comparison, models: pl.DataFrame) -> Recommendation:
    use = "To read topics"
    if judged := _by_people(use, models):
        return judged
    best = _by_measure(use, comparison, _sizeable(models), NAMED, HYPERNYMS, DOMAINS)
    return replace(best, caveat=_PROXY)


def _for_categorizing(comparison: Comparison, models: pl.DataFrame) -> Recommendation:
    """A text needs topics that hold its words, and that stand for subjects."""
    models = _sizeable(models)
    words = {name: _vocabulary(comparison, name) for name in models["model"]}
    count = pl.col("model").replace_strict(words).mean().over(CELL)
    wide = models.filter(count >= WIDE_VOCABULARY * count.max())
    best = _by_measure("To categorize texts", comparison, wide, DOMAINS)
    among = f"Its vocabulary is among the widest: {words[best.model]:,} words, not counting giant topics."
    return replace(best, reason=f"{among} {best.reason}", caveat=_UNTESTED)


def _as_thesis(comparison: Comparison, models: pl.DataFrame) -> Recommendation | None:
    """Its chapter 13 concludes for Chinese Whispers at the highest threshold."""
    algorithm = next((name for name in THESIS_ALGORITHMS if name in models["algorithm"]), None)
    if algorithm is None:
        return None
    models = _sizeable(models.filter(algorithm=algorithm))
    models = models.filter(pl.col("threshold") == pl.max("threshold"))
    use = "To follow the thesis"
    best = _by_people(use, models) or _by_measure(use, comparison, models, HYPERNYMS, DOMAINS)
    nearest = "as this model has" if algorithm == THESIS_ALGORITHMS[0] else "and this model comes nearest"
    conclusion = f"The thesis concludes for Chinese Whispers and the highest threshold, {nearest}."
    return replace(best, reason=f"{conclusion} {best.reason}")


def _by_people(use: str, models: pl.DataFrame) -> Recommendation | None:
    """Marks belong to one seed's topics, so here every model stands for itself."""
    judged = models.filter(pl.col("judged") >= pl.min_horizontal("topics", LEAST_JUDGED))
    if judged.height < 2:
        return None
    variance = _share_variance(pl.col("interpretable_ratio"), pl.col("judged"))
    scores = judged.select("model", "judged", value="interpretable_ratio", variance=variance)
    best, rivals = _leader(scores)
    reason = (
        f"People accepted {best['value']:.0%} of the {best['judged']} topics that they judged, the highest "
        f"share among the {judged.height} judged models."
    )
    return Recommendation(use, best["model"], reason, rivals)


def _by_measure(use: str, comparison: Comparison, models: pl.DataFrame, *figures: str) -> Recommendation:
    """By the first figure that is ever above 0. A cell competes with its seeds' mean, not its luckiest."""
    cells = models.unique(CELL, keep="first", maintain_order=True)["model"].to_list()
    figure = next((name for name in figures if models[name].max()), None)
    if len(cells) == 1:
        return Recommendation(use, cells[0], "It is the only candidate.", [])
    if figure is None:
        return Recommendation(use, cells[0], "No measure that could choose applies to them.", cells[1:])
    models = models.drop_nulls(figure)
    variances = pl.Series(
        [_variance(comparison, row, figure) for row in models.rows(named=True)], dtype=pl.Float64
    )
    scores = (
        models.with_columns(variance=variances)
        .group_by(CELL, maintain_order=True)
        .agg(
            pl.first("model"),
            value=pl.mean(figure),
            seeds=pl.len(),
            variance=pl.mean("variance") + pl.var(figure).fill_null(0) / pl.len(),
        )
    )
    best, rivals = _leader(scores)
    style = comparison.styles[figure]
    meaning = style.note or ""
    over = f", the mean of {best['seeds']} seeds" if best["seeds"] > 1 else ""
    reason = (
        f"It leads the {scores.height} candidates in {style.heading.lower()} "
        f"({best['value']:{style.format}}{over}): {meaning[:1].lower()}{meaning[1:]}"
    )
    return Recommendation(use, best["model"], reason, rivals)


def _leader(scores: pl.DataFrame) -> tuple[dict[str, Any], list[str]]:
    """The row with the highest `value`, and the models whose distance from it is within the 95% error."""
    ranked = scores.sort("value", descending=True, maintain_order=True)
    best = ranked.row(0, named=True)
    reach = Z_95 * (pl.col("variance") + best["variance"]).sqrt()
    return best, ranked[1:].filter(best["value"] - pl.col("value") <= reach)["model"].to_list()


def _variance(comparison: Comparison, model: dict[str, Any], figure: str) -> float:
    """Of a share of a model's topics or a mean over them, were they a sample."""
    if figure == NAMED:
        return _share_variance(model[figure], model["topics"])
    entry = next(entry for entry in comparison.measures.items() if figure in entry[1].figures)
    part = comparison.folders[model["model"]].part(f"{part_name(*entry)}.parquet")
    values = pl.col(figure).fill_nan(None)
    return (part and part.table.select(values.var() / values.count()).item()) or 0.0


def _share_variance(share: Any, count: Any) -> Any:
    """Agresti and Caffo's, which is not 0 at a share of 0 or 1."""
    adjusted = (share * count + 1) / (count + 2)
    return adjusted * (1 - adjusted) / (count + 2)


def _vocabulary(comparison: Comparison, model: str) -> int:
    size = pl.len().over("topic")
    members = comparison.folders[model].members()
    return members.filter(size <= max(GIANT_SENSES, GIANT_SHARE * members.height))["word"].n_unique()


def _sizeable(models: pl.DataFrame) -> pl.DataFrame:
    sizeable = models.filter(pl.mean("topics").over(CELL) >= LEAST_TOPICS)
    return sizeable if sizeable.height else models
