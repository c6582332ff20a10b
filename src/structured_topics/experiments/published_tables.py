"""Our figures for the published models, beside the thesis's."""

from dataclasses import replace
from typing import Any

import polars as pl

from structured_topics.experiments.published import CATALOGUE, published_models
from structured_topics.model.folder import ModelFolder
from structured_topics.model.model import load
from structured_topics.reporting.data_notes import described
from structured_topics.reporting.table import STYLES, Table

CELL = ("method", "thesaurus", "threshold")
EXACT = ("topics", "min_size", "max_size")
ROUNDED = ("mean_size", "std_size")
MEASURES = ("hypernym_clustering", "domain_cosine")

# The thesis mostly truncates to one decimal.
TOLERANCE = 0.1 + 1e-9


_SIZES_NOTE = (
    "Sizes are counted as the thesis counted them: the pieces of a line between commas. "
    "A row matches if its counts are equal and its mean and deviation are within 0.1."
)
_MEASURES_NOTE = (
    "Ours are the clustering coefficient and the cosine that the thesis defines, with hypernyms from "
    "{} and domains from {}. Its own figures come from other formulas and data, "
    "so only their order can be compared."
)
_STYLES = {
    f"{name}_thesis": replace(style, heading=f"{style.heading}, thesis", note=None)
    for name, style in STYLES.items()
    if style
}


def sizes_table(folders: list[ModelFolder]) -> Table:
    """The sizes are those that the thesis counted, which the import recorded."""
    recorded = ("name", "repeats", "malformed")
    manifests = (folder.manifest for folder in folders)
    compared = _beside_thesis([{key: its[key] for key in recorded} | its["listed"] for its in manifests])
    notes = [_SIZES_NOTE, *_lacking(compared)]
    return Table("sizes", "Sizes of the published topics", _sizes(compared), notes, _STYLES)


def measure_tables(folders: list[ModelFolder]) -> list[Table]:
    models = (load(folder.path, graph=False) for folder in folders)
    compared = _beside_thesis([{"name": model.name} | model.measures for model in models])
    sources = compared.select("hypernym_source", "domain_lexicon").row(0)
    notes = [_MEASURES_NOTE.format(*map(described, sources)), *_lacking(compared)]
    return [
        Table("measures", "Measures of the published models", _by_model(compared), notes, _STYLES),
        Table(
            "conclusions", "Means over the published models", _by_factor(compared), notes, _STYLES, ["factor"]
        ),
    ]


def _beside_thesis(ours: list[dict[str, Any]]) -> pl.DataFrame:
    """A row a model: our figures, and the thesis's under the same names with `_thesis` appended."""
    names = pl.Series("name", list(published_models()))
    thesis = pl.read_csv(CATALOGUE.read_bytes(), separator="\t").with_columns(names)
    return pl.DataFrame(ours).join(thesis, on="name", suffix="_thesis", maintain_order="right")


def _lacking(compared: pl.DataFrame) -> list[str]:
    names = [name for name in published_models() if name not in compared["name"]]
    return [f"Not among these models: {', '.join(names)}."] if names else []


def _sizes(compared: pl.DataFrame) -> pl.DataFrame:
    """Tables 7.1 and 7.3, and whether each row is reproduced."""
    matches = pl.all_horizontal(
        *(pl.col(name) == pl.col(f"{name}_thesis") for name in EXACT),
        *((pl.col(name) - pl.col(f"{name}_thesis")).abs() <= TOLERANCE for name in ROUNDED),
    )
    figures = _paired("topics", *ROUNDED, "min_size", "max_size")
    return compared.select(*CELL, *figures, "repeats", "malformed", matches=matches)


def _by_model(compared: pl.DataFrame) -> pl.DataFrame:
    """Table 13.1. Only the thesis has people's judgements, and only it had the graphs."""
    return compared.select(
        *CELL,
        *_paired(*MEASURES),
        "coherence",
        interpretable_ratio_thesis="interpretable_ratio",
        davies_bouldin_thesis="davies_bouldin_thesis",
    )


def _by_factor(compared: pl.DataFrame) -> pl.DataFrame:
    """Means by method, thesaurus and threshold, which the thesis's conclusions rest on.

    A folder may lack some models, so a factor is averaged only over the settings of the other two that all
    its values have.
    """
    tables = []
    for factor in CELL:
        others = [name for name in CELL if name != factor]
        balanced = compared.filter(pl.len().over(others) == compared[factor].n_unique())
        means = balanced.group_by(factor, maintain_order=True).agg(
            pl.len().alias("models"), pl.col(*_paired(*MEASURES), "coherence").mean()
        )
        value = pl.col(factor).cast(pl.String).alias("value")
        tables.append(means.select(pl.lit(factor).alias("factor"), value, pl.exclude(factor)))
    return pl.concat(tables)


def _paired(*names: str) -> list[str]:
    return [column for name in names for column in (name, f"{name}_thesis")]
