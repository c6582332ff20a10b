"""The figures of all the models of a grid. The models are opened one at a time."""

from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

import polars as pl

from structured_topics.annotations.marks import read_marks
from structured_topics.evaluation.agreement import agreement
from structured_topics.evaluation.coherence import LEAST_WORDS
from structured_topics.model.folder import ModelFolder, open_folder
from structured_topics.model.model import Model, load
from structured_topics.reporting.judgements import interpretability, place_marks
from structured_topics.thesaurus.store import SENSES

CELL = ("thesaurus", "threshold", "method")
SAMPLE_DATA = "embedded sample, not the thesis's data"

_TEXTS = ("model", "thesaurus", "method", "algorithm", "data", "hypernym_source", "domain_lexicon")


@dataclass(frozen=True)
class Comparison:
    folders: dict[str, ModelFolder]  # By the model's name, in the order of the grid
    models: pl.DataFrame  # A row a model. An imported one has no thesaurus, threshold or seed
    marks: pl.DataFrame  # As `place_marks` gives them

    @property
    def clustered(self) -> pl.DataFrame:
        return self.models.drop_nulls("thesaurus")

    @property
    def has_seeds(self) -> bool:
        return self.clustered["seed"].n_unique() > 1


def compare(models: list[Path], sheets: list[Path]) -> Comparison:
    """Gather the models in these folders, and what the filled sheets say of them."""
    folders = {folder.manifest["name"]: folder for folder in map(open_folder, models)}
    marks = place_marks(read_marks(sheets), folders)
    rows = [
        _identity(folder.manifest) | _figures(load(folder.path)) | interpretability(marks, name)
        for name, folder in folders.items()
    ]
    table = pl.DataFrame(rows, infer_schema_length=None).with_columns(
        pl.col(_TEXTS).cast(pl.String), pl.col("threshold", "seed").cast(pl.Int64)
    )
    return Comparison(folders, table.cast({pl.Null: pl.Float64}), marks)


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
    return (
        models.select("thesaurus", "threshold").hstack(pl.DataFrame(figures, schema)).hstack(models[["data"]])
    )


def seed_agreement(comparison: Comparison) -> pl.DataFrame:
    """A row for each pair of seeds of each cell."""
    rows = []
    for cell, models in comparison.clustered.group_by(CELL, maintain_order=True):
        if models.height > 1:
            files = (comparison.folders[name].verified(SENSES) for name in models["model"])
            topics = [pl.read_parquet(file, columns=["topic"], glob=False)["topic"] for file in files]
            rows += [
                dict(zip(CELL, cell, strict=True)) | agreement(*pair) for pair in combinations(topics, 2)
            ]
    figures = {"adjusted_rand": pl.Float64, "recurring_topics": pl.Float64}
    return pl.DataFrame(rows, {**comparison.models.select(CELL).schema, **figures})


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
    topics = model.topic_table
    coherent = model.sense_table.join(topics.filter("coherent").select("topic"), on="topic", how="semi")
    large = topics.filter(pl.col("words").list.len() >= LEAST_WORDS)
    figures = model.measures | {
        "coherent_words": coherent["word"].n_unique(),
        "large_domain_cosine": large["domain_cosine"].mean(),
    }
    if topics.is_empty():  # A count of 0 would enter means and rankings as if it had been measured.
        return figures | dict.fromkeys(["unreachable", "coherent_topics", "coherent_words"])
    return figures
