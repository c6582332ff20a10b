"""The counterparts of the thesis's tables, and those that follow from any grid's methods and measures."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from structured_topics.annotations.ratios import annotator_ratios, label_relevance, stale_lines
from structured_topics.evaluation.measures import SOURCE_COLUMNS
from structured_topics.reporting.comparison import (
    CELL,
    GRAPH,
    Comparison,
    full_part,
    means_by,
    over_seeds,
    seed_agreement,
    thesaurus_statistics,
)
from structured_topics.reporting.contents import TABLES, file_stem
from structured_topics.reporting.data_notes import source_notes, with_sources
from structured_topics.reporting.differences import LEVEL, differences
from structured_topics.reporting.formats import markdown_text
from structured_topics.reporting.table import SPREAD, Style, Table

# The columns of the thesis's numbered tables.
KEYS = ("method", *GRAPH)
SIZES = ("topics", "mean_size", "std_size", "min_size", "max_size")
SEPARATION = ("davies_bouldin",)
NONZERO = ("hypernym_nonzero_ratio", "hypernym_nonzero_clustering")
HYPERNYMS = ("hypernym_clustering", *NONZERO, "hypernym_triangles", "hypernym_coverage")
DOMAINS = ("domain_cosine", "large_domain_cosine")
EXPERIMENTS = ("interpretable_ratio", "hypernym_clustering", "domain_cosine")

_CELLS = "A cell is a thesaurus, a threshold and a method."
_MEANS = f"{_CELLS} Every row is a mean over the same cells."
_JUDGED_MEANS = "Over the judged models. Rows compare only if the same thesauri and settings were judged."
_HYPERNYMS = (
    "Non-zero topics are those with a coefficient above 0, and the non-zero mean is theirs. Triangle density "
    "is triangles / possible triangles. Word coverage is the share of a topic's words that have a hypernym."
)
_AGREEMENT = (
    "Means over all pairs of seeds. The adjusted Rand index is 1 for the same topics and 0 by chance. A "
    "topic recurs if it and a topic of the other seed share more than half of their joint senses. "
    "Do not compare methods by these figures: a seed shuffles Louvain's order of senses only locally, so its "
    "seeds agree more than they would under a full shuffle."
)
_DIFFERENCES = (
    "Two methods are compared on the graphs (a thesaurus at a threshold) on which both ran. The one that is "
    "ahead has the better mean, or the higher where neither is better. Each seed gives a pair of means over "
    "those graphs for a two-sided paired t-test. The p-values are adjusted for all the rows (Benjamini and "
    f"Hochberg), and a difference exceeds the noise at p below {LEVEL}. That speaks of these graphs alone."
)


def all_tables(comparison: Comparison) -> dict[str, Table]:
    """Every table of `TABLES`, in that order. One that a grid has nothing for has no rows."""
    chapters = (_thesauri, _clustering, _interpretability, _hypernyms, _domains, _overviews)
    maker = _Maker(comparison)
    made = {table.name: table for chapter in chapters for table in chapter(maker, comparison)}
    return {name: made[file_stem(name)] for name in TABLES}


def index_page(tables: dict[str, Table], comparison: Comparison) -> str:
    """In Markdown, the way from a table of the thesis to its files."""
    rows = ["| In the thesis | Table | Rows | Files |", "|---|---|--:|---|"]
    for name, table in tables.items():
        stem = table.name
        links = f"[{stem}.tsv]({stem}.tsv), [Markdown]({stem}.md), [LaTeX]({stem}.tex)"
        rows.append(f"| {TABLES[name][0] or ''} | {table.title} | {table.rows.height} | {links} |")
    sources = source_notes(comparison.models, SOURCE_COLUMNS.values(), name_files=True)
    return "\n\n".join(["# Tables", *map(markdown_text, sources), "\n".join(rows)]) + "\n"


@dataclass(frozen=True)
class _Maker:
    """Titles some rows, styles their measures, and says what the models behind them were made from."""

    comparison: Comparison

    def table(
        self,
        name: str,
        rows: pl.DataFrame,
        models: pl.DataFrame,
        *notes: str,
        styles: Mapping[str, Style | None] | None = None,
        **layout: Any,
    ) -> Table:
        measures = self.comparison.measures.values()
        shown = {*rows.columns, *rows.get_column("measure", default=())}
        used = {measure.source_column for measure in measures if shown & set(measure.figures)}
        lexicons = [column for column in SOURCE_COLUMNS.values() if column in used]
        if any(column.endswith(SPREAD) for column in rows.columns):
            notes += ("Figures with ± are the mean and standard deviation over the seeds.",)
        return Table(
            file_stem(name),
            TABLES[name][1],
            with_sources(rows, models, lexicons),
            [*notes, *source_notes(models, lexicons)],
            {**self.comparison.styles, **(styles or {})},
            **layout,
        )

    def by_cell(
        self, name: str, models: pl.DataFrame, figures: Sequence[str], *notes: str, **layout: Any
    ) -> Table:
        return self.table(name, over_seeds(_by_method(models), KEYS, figures), models, *notes, **layout)

    def means(self, name: str, figures: Sequence[str], *notes: str) -> Iterator[Table]:
        clustered = self.comparison.clustered
        for key in KEYS:
            rows = means_by(clustered, key, figures)
            yield self.table(f"{name}-by-{key}", rows, clustered, *notes, _MEANS, *_left_out(clustered))


def _thesauri(make: _Maker, comparison: Comparison) -> Iterator[Table]:
    for name, stage in (("thesauri", "whole"), ("nouns", "nouns"), ("thresholds", "filtered")):
        rows = thesaurus_statistics(comparison, stage)
        rows = rows if stage == "filtered" else rows.drop("threshold")
        yield make.table(name, rows.unique(maintain_order=True), comparison.clustered)


def _clustering(make: _Maker, comparison: Comparison) -> Iterator[Table]:
    for name, algorithm, figures in (
        ("chinese-whispers-sizes", "chinese-whispers", SIZES),
        ("chinese-whispers-davies-bouldin", "chinese-whispers", SEPARATION),
        ("louvain-sizes", "louvain", SIZES),
        ("louvain-davies-bouldin", "louvain", SEPARATION),
        ("mcl", "mcl", SIZES + SEPARATION),
    ):
        models = comparison.models.filter(algorithm=algorithm)
        styles = {"method": None} if (models["method"] == algorithm).all() else None
        yield make.by_cell(name, models, figures, styles=styles)
    yield make.by_cell("sizes", comparison.models, SIZES + SEPARATION)


def _interpretability(make: _Maker, comparison: Comparison) -> Iterator[Table]:
    models, clustered, marks = comparison.models, comparison.clustered, comparison.marks
    ratio = pl.col("interpretable_ratio")
    count = ratio * pl.col("topics")
    notes = [] if models["judged"].count() else ["No topic has been judged."]
    rows = _by_method(models).select(
        *KEYS,
        *_seed_column(comparison),
        "topics",
        "judged",
        "outside_sample",
        "^interpretable_ratio.*$",
        count.alias("interpretable_topics"),
        "agreement",
    )
    if models["outside_sample"].sum():
        unsampled = "Topics that were judged outside the random sample count too, and can bias the ratio."
        yield make.table("interpretability", rows, models, unsampled)
    else:
        yield make.table("interpretability", rows.drop("outside_sample"), models, *notes)
    for key in ("threshold", "method"):
        rows = (
            full_part(clustered)
            .group_by(key, maintain_order=True)
            .agg(
                ratio.count().alias("judged_models"),
                ratio.mean(),
                median_ratio=ratio.median(),
                interpretable_topics=count.mean(),
                median_topics=count.median(),
            )
        )
        name = f"interpretability-by-{key}"
        yield make.table(name, rows, clustered, *(notes or [_JUDGED_MEANS]), *_left_out(clustered))
    strategies = "A strategy ranks a topic's hypernyms from WordNet or the IS-A table, and keeps three."
    yield make.table("labels", label_relevance(marks), models, strategies)
    # Whoever accepts the most topics is not the best annotator.
    own = {"interpretable_ratio": Style("Interpretable", ".0%", note="Each person's own share of yeses.")}
    yield make.table("annotators", annotator_ratios(marks), models, styles=own)
    stale = ["These marks stay in their sheets, and count again if their topics come back."]
    yield Table("stale-marks", TABLES["stale-marks"][1], stale_lines(marks), stale, {"questions": None})


def _hypernyms(make: _Maker, comparison: Comparison) -> Iterator[Table]:
    yield make.by_cell("hypernyms", comparison.models, ("topics", *HYPERNYMS), _HYPERNYMS)
    yield from make.means("hypernyms", HYPERNYMS, _HYPERNYMS)


def _domains(make: _Maker, comparison: Comparison) -> Iterator[Table]:
    yield make.by_cell("domains", comparison.models, ("mean_size", *DOMAINS))
    yield from make.means("domains", DOMAINS)


def _overviews(make: _Maker, comparison: Comparison) -> Iterator[Table]:
    models, clustered, criteria = comparison.models, comparison.clustered, comparison.criteria
    further = [name for name in criteria if name not in EXPERIMENTS + SEPARATION]
    yield make.by_cell("summary", models, ("topics", *EXPERIMENTS, *further))
    yield _methods(make, comparison)
    yield _means(make, comparison)
    yield _differences(make, comparison)
    pairs = seed_agreement(comparison).group_by(CELL, maintain_order=True).mean()
    yield make.table("seeds", pairs, clustered, _AGREEMENT)
    # A page has no room for all the columns; each of the others is printed in some other table.
    shown = (*CELL, *_seed_column(comparison), "topics", *criteria)
    styles = {name: None for name in models.columns if name not in shown}
    yield make.table("models", models.select(pl.exclude("data"), "data"), models, styles=styles)


def _methods(make: _Maker, comparison: Comparison) -> Table:
    """Every method on the graphs that have an extra cell, or on all the graphs if none has."""
    clustered = comparison.clustered
    extra = clustered.join(full_part(clustered), on="model", how="anti")
    models = clustered.join(extra, on=GRAPH, how="semi", maintain_order="left") if extra.height else clustered
    ranked = [name for name, style in comparison.styles.items() if style.best or style.note]
    figures = ("topics", "max_size", *(name for name in ranked if name not in NONZERO))
    note = "A group is a thesaurus at a threshold. Sizes are in senses."
    return make.table("methods", over_seeds(models, CELL, figures), models, note, groups=GRAPH)


def _means(make: _Maker, comparison: Comparison) -> Table:
    """Few people judge a whole grid, so their verdict is left to Tables 10.4 and 10.5."""
    clustered = comparison.clustered
    figures = [name for name in comparison.criteria if name in comparison.styles]
    factors = []
    for key in KEYS:
        means = (means_by(clustered, key, [figure]) for figure in ("mean_size", *figures))
        columns = pl.concat([mean.drop(key, "cells") for mean in means], how="horizontal")
        values = full_part(clustered)[key].unique(maintain_order=True).cast(pl.String)
        factor = pl.DataFrame({"factor": [key] * len(values), "value": values}, {"factor": str, "value": str})
        factors.append(factor.hstack(columns))
    note = "Within a group, every row is a mean over the same values of the two other factors."
    rows = pl.concat(factors, how="diagonal_relaxed")
    return make.table("means", rows, clustered, note, *_left_out(clustered), groups=["factor"])


def _differences(make: _Maker, comparison: Comparison) -> Table:
    headings = {name: style.heading for name, style in comparison.criteria.items()}
    rows = differences(comparison.clustered, comparison.criteria)
    styles = {
        "measure": None,
        "heading": Style("Measure"),
        "difference": Style("Difference", ".3g"),
        "p_value": None,
        "p_adjusted": Style("p", ".3f", least=0.001),
    }
    rows = rows.select("measure", pl.col("measure").replace(headings).alias("heading"), pl.exclude("measure"))
    return make.table(
        "differences", rows, comparison.clustered, _DIFFERENCES, styles=styles, groups=["heading"]
    )


def _left_out(clustered: pl.DataFrame) -> list[str]:
    extra = clustered.join(full_part(clustered), on="model", how="anti", maintain_order="left")
    names = ", ".join(extra["method"].unique(maintain_order=True))
    return [f"Methods that ran on only a part of the grid enter no mean: {names}."] if names else []


def _seed_column(comparison: Comparison) -> list[str]:
    return ["seed"] if comparison.has_seeds else []


def _by_method(models: pl.DataFrame) -> pl.DataFrame:
    methods = pl.Enum(models["method"].unique(maintain_order=True))
    return models.sort(pl.col("method").cast(methods), maintain_order=True)
