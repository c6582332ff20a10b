"""The report, as one HTML file that needs no other, and as the few lines with which a run ends."""

import textwrap
from base64 import b64encode
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

import polars as pl
import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined

from structured_topics import __version__
from structured_topics.annotations.ratios import stale_warning
from structured_topics.annotations.sheets import sample
from structured_topics.evaluation.measures import SOURCE_COLUMNS
from structured_topics.files.tables import parquet_metadata
from structured_topics.model.folder import DOMAINS, TOPICS
from structured_topics.model.listing import listing
from structured_topics.model.model import Model
from structured_topics.model.topic_table import merit
from structured_topics.reporting.advice import Recommendation
from structured_topics.reporting.comparison import Comparison
from structured_topics.reporting.contents import INDEX, TABLES
from structured_topics.reporting.data_notes import source_notes
from structured_topics.reporting.figures import Picture
from structured_topics.reporting.grid_tables import all_tables
from structured_topics.reporting.rankings import rankings
from structured_topics.reporting.table import Table, legend, printed

TOPICS_SHOWN = 8
TOPICS_PRINTED = 5
EXPLORER = "http://127.0.0.1:8000/"  # When the explorer serves the report, it puts its own address here.

_JUDGED_TABLES = ("interpretability", "labels")


def report_page(
    comparison: Comparison, advice: list[Recommendation], pictures: list[Picture], settings: dict[str, Any]
) -> str:
    templates = Environment(
        loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    templates.filters.update(printed=printed, legend=legend, base64=lambda png: b64encode(png).decode())
    ranked = rankings(comparison)
    return templates.get_template("report.html").render(
        version=__version__,
        models={row["model"]: row for row in comparison.models.iter_rows(named=True)},
        has_seeds=comparison.has_seeds,
        explorer=EXPLORER,
        addresses=_addresses(comparison),
        provenance=source_notes(comparison.models, SOURCE_COLUMNS.values(), name_files=True),
        stale=stale_warning(comparison.marks),
        advice=advice,
        rankings=replace(ranked, evidence=[table for table in ranked.evidence if len(printed(table)) > 1]),
        tables=_tables(comparison),
        pictures=pictures,
        samples=_samples(comparison, advice),
        inputs=_inputs(comparison),
        parameters=_parameters(comparison),
        settings=yaml.safe_dump(settings, sort_keys=False, allow_unicode=True, default_flow_style=None),
    )


def summary_text(comparison: Comparison, advice: list[Recommendation], page: Path) -> str:
    blocks = ["No model has any topics."]
    if advice:
        model = comparison.model(advice[0].model)
        topics = listing(good_topics(model, TOPICS_PRINTED)).rstrip()
        blocks = [f"Some of the best topics of {model.name}:", topics]
    for choice in advice:
        why = textwrap.wrap(f"{choice.reason} {choice.doubt}", 96, break_on_hyphens=False)
        blocks.append("\n    ".join([f"{choice.use}: {choice.model}", *why]))
    if warning := stale_warning(comparison.marks):
        blocks.append(f"warning: {warning}")
    places = [
        f"Explorer: structured-topics serve {page.parent}",
        f"Tables: {page.with_name('tables')}/ ({INDEX} lists them)",
        f"Report: {page}",
    ]
    return "\n\n".join([*blocks, "\n".join(places)]) + "\n"


def good_topics(model: Model, count: int) -> pl.DataFrame:
    """Coherent topics in the explorer's order, but one of each domain before a second of any."""
    ranked = model.topic_table.sort("coherent", merit(), descending=True, maintain_order=True)
    return ranked.sort(~pl.col("coherent"), pl.row_index().over("domain"), maintain_order=True).head(count)


def _addresses(comparison: Comparison) -> dict[str, str]:
    """Each model's place in the explorer. An imported model is known there by its `method`."""
    known_as = pl.when(pl.col("thesaurus").is_null()).then("method").otherwise("model")
    names = comparison.models.select("model", known_as.alias("known_as")).rows()
    return {model: f"{EXPLORER}models/{quote(name)}" for model, name in names}


def _tables(comparison: Comparison) -> list[tuple[str | None, Table]]:
    """Each table with its number, without what nobody has judged. The page names its samples only once."""
    said = source_notes(comparison.models, ())
    tables = []
    for name, table in all_tables(comparison).items():
        rows = table.rows
        if name.startswith(_JUDGED_TABLES):
            rows = rows.drop_nulls("^(interpretable|relevant)_ratio$")
        if rows.height:
            notes = [note for note in table.notes if note not in said]
            tables.append((TABLES[name][0], replace(table, rows=rows, notes=notes)))
    return tables


def _samples(comparison: Comparison, advice: list[Recommendation]) -> list[tuple[str, str, pl.DataFrame]]:
    """The start of each recommended model's sheet, which nobody chose, and its best topics."""
    samples = []
    for name in dict.fromkeys(choice.model for choice in advice):
        model = comparison.model(name)
        samples.append(("Random topics", name, sample(model.topic_table, model.seed).head(TOPICS_SHOWN)))
        samples.append(("The best topics", name, good_topics(model, TOPICS_SHOWN)))
    return samples


def _inputs(comparison: Comparison) -> Table:
    files = []
    for folder in comparison.folders.values():
        used = folder.manifest["inputs"] | {
            "isa": parquet_metadata(folder.path / TOPICS)["isa"],
            "domains": parquet_metadata(folder.path / DOMAINS),
        }
        files += [(kind, file["source"], file.get("sha256", "")[:16]) for kind, file in used.items() if file]
    rows = pl.DataFrame(list(dict.fromkeys(files)), ["input", "file", "checksum"], orient="row")
    note = "A checksum is the start of the file's SHA-256."
    return Table("inputs", "Input files", rows.sort("input", descending=True, maintain_order=True), [note])


def _parameters(comparison: Comparison) -> Table:
    rows = []
    for model in comparison.clustered.unique("method", maintain_order=True).iter_rows(named=True):
        parameters = comparison.folders[model["model"]].manifest["parameters"].items()
        settings = ", ".join(f"{key}: {value}" for key, value in parameters if value is not None)
        rows.append((model["method"], settings))
    return Table("parameters", "Methods", pl.DataFrame(rows, ["method", "parameters"], orient="row"))
