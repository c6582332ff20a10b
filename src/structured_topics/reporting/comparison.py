"""The figures of all the models of a grid, and their means. The models are opened one at a time."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from math import floor, log10
from pathlib import Path
from typing import Any

import polars as pl

from structured_topics.annotations.marks import read_marks
from structured_topics.annotations.ratios import interpretability, place_marks
from structured_topics.evaluation.agreement import agreement
from structured_topics.evaluation.measures import SOURCE_COLUMNS, USERS_OWN, Measure, figures_of
from structured_topics.model.folder import ModelFolder, open_folder
from structured_topics.model.model import Model, load
from structured_topics.reporting.table import INTERPRETABLE, SPREAD, Style, styles_of
from structured_topics.thesaurus.store import SENSES

GRAPH = ("thesaurus", "threshold")
CELL = (*GRAPH, "method")
SAMPLE_DATA = "embedded sample, not the thesis's data"

_TEXTS = ("model", "thesaurus", "method", "algorithm", "data", *SOURCE_COLUMNS.values())


@dataclass(frozen=True)
class Comparison:
    folders: dict[str, ModelFolder]  # By the model's name, in the order of the grid
    models: pl.DataFrame  # A row a model. An imported one has no thesaurus, threshold or seed
    marks: pl.DataFrame  # As `place_marks` gives them
    measures: dict[str, Measure]  # The package's and the user's own

    @property
    def clustered(self) -> pl.DataFrame:
        return self.models.drop_nulls("thesaurus")

    @property
    def has_seeds(self) -> bool:
        return self.clustered["seed"].n_unique() > 1

    @cached_property
    def styles(self) -> dict[str, Style]:
        """Of every figure of a measure."""
        styles = styles_of(figures_of(self.measures))
        return {name: _aligned(style, self.models[name]) for name, style in styles.items()}

    @property
    def criteria(self) -> dict[str, Style]:
        """The figures by which models are compared: people's verdict, and those that have a note."""
        noted = {name: style for name, style in self.styles.items() if style.note}
        return {"interpretable_ratio": INTERPRETABLE} | noted

    def model(self, name: str) -> Model:
        return load(self.folders[name].path, graph=False)


def compare(paths: list[Path], sheets: list[Path], own_measures: Collection[str] | None = None) -> Comparison:
    """Gather the models in these folders, and what the filled sheets say of them.

    `own_measures` names the user's measures that count, since a folder keeps those that a config has dropped.
    """
    folders = {folder.manifest["name"]: folder for folder in map(open_folder, paths)}
    marks = read_marks(sheets)
    rows, judged = [], []
    measures: dict[str, Measure] = {}
    for name, folder in folders.items():
        model = load(folder.path, graph=False)
        if own_measures is not None:
            dropped = {USERS_OWN + name for name in model.measure_entries if name not in own_measures}
            model = replace(
                model, parts={key: part for key, part in model.parts.items() if key not in dropped}
            )
        measures |= model.measure_entries
        rows.append(_identity(folder.manifest) | _figures(model))
        if name in marks["model"]:
            judged.append((name, model.topic_table, model.seed))
    marks = place_marks(marks, judged)
    table = pl.DataFrame(
        [row | interpretability(marks, row["model"]) for row in rows], infer_schema_length=None
    ).with_columns(pl.col(_TEXTS).cast(pl.String), pl.col("threshold", "seed").cast(pl.Int64))
    return Comparison(folders, table.cast({pl.Null: pl.Float64}), marks, measures)


def thesaurus_statistics(comparison: Comparison, stage: str) -> pl.DataFrame:
    """Each model's thesaurus as it was "whole", with only its "nouns", or "filtered"."""
    models = comparison.clustered
    figures = [comparison.folders[name].manifest["statistics"][stage] for name in models["model"]]
    schema = {
        "words": pl.Int64,
        "senses": pl.Int64,
        "mean_polysemy": pl.Float64,
        "mean_neighbours": pl.Float64,
    }
    return models.select(GRAPH).hstack(pl.DataFrame(figures, schema)).hstack(models[["data"]])


def seed_agreement(comparison: Comparison) -> pl.DataFrame:
    """A row for each pair of seeds of each cell."""
    rows = []
    for cell, models in comparison.clustered.group_by(CELL, maintain_order=True):
        if models.height > 1:
            topics = [comparison.folders[name].read(SENSES)["topic"] for name in models["model"]]
            rows += [
                dict(zip(CELL, cell, strict=True)) | agreement(*pair) for pair in combinations(topics, 2)
            ]
    figures = {"adjusted_rand": pl.Float64, "recurring_topics": pl.Float64}
    return pl.DataFrame(rows, {**comparison.models.select(CELL).schema, **figures})


def over_seeds(rows: pl.DataFrame, keys: Sequence[str], figures: Sequence[str]) -> pl.DataFrame:
    """A row for each value of the keys. Where seeds repeat them, a figure is their mean, with its spread."""
    if not rows.select(keys).is_duplicated().any():
        return rows.select(*keys, *figures)
    summaries = (
        summary for name in figures for summary in (pl.mean(name), pl.std(name).alias(name + SPREAD))
    )
    return rows.group_by(keys, maintain_order=True).agg(summaries)


def full_part(clustered: pl.DataFrame) -> pl.DataFrame:
    """The models of the methods that ran on every graph: no extra cells."""
    graphs = pl.struct(GRAPH).n_unique()
    return clustered.filter(graphs.over("method") == graphs)


def means_by(clustered: pl.DataFrame, key: str, figures: Sequence[str]) -> pl.DataFrame:
    """Means that compare like with like: each row is over the same values of the other two keys.

    Those are the values for which the first figure is defined in every row that has it at all. So a cell that
    a threshold emptied, or a thesaurus with only threshold 0, does not tilt the comparison.
    """
    full = full_part(clustered)
    others = [name for name in CELL if name != key]
    values = pl.col(key).n_unique()
    balanced = full.drop_nulls(figures[0]).filter(values.over(others) == values)
    by_seed = balanced.group_by(key, "seed", maintain_order=True).agg(pl.mean(*figures))
    counts = balanced.group_by(key).agg(cells=pl.struct(others).n_unique())
    means = counts.join(over_seeds(by_seed, [key], figures), on=key)
    return full.select(key).unique(maintain_order=True).join(means, on=key, how="left", maintain_order="left")


def _aligned(style: Style, values: pl.Series) -> Style:
    """A user's measure may have any scale. Its column gets the decimals that give the median three digits."""
    sizes = values.filter(values != 0).abs()
    if not style.format.endswith("g") or sizes.is_empty():
        return style
    decimals = 0 if (sizes % 1 == 0).all() else max(0, 2 - floor(log10(sizes.sort()[len(sizes) // 2])))
    return replace(style, format=f",.{decimals}f")


def _identity(manifest: dict[str, Any]) -> dict[str, Any]:
    name = manifest["name"]
    identity = dict.fromkeys(["model", *CELL, "seed", "algorithm", "data"]) | {"model": name}
    if "parameters" not in manifest:
        return identity | {"method": f"imported/{name}", "data": manifest["inputs"]["topics"]["source"]}
    thesaurus, _, method = name.split("/")
    source = manifest["inputs"]["thesaurus"]["source"]
    return identity | {
        "thesaurus": thesaurus,
        "threshold": manifest["threshold"],
        "method": method.partition(".")[0],
        "seed": manifest["seed"],
        "algorithm": manifest["parameters"]["algorithm"],
        "data": SAMPLE_DATA if source.startswith("embedded ") else source,
    }


def _figures(model: Model) -> dict[str, Any]:
    if model.structure.is_empty():  # A count of 0 would enter means and rankings as if it had been measured.
        return model.measures | dict.fromkeys(figures_of(model.measure_entries))
    return model.measures
