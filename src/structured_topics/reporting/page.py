"""The report: one HTML file that needs no other."""

from base64 import b64encode
from dataclasses import replace
from typing import Any

import polars as pl
import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined

from structured_topics import __version__
from structured_topics.files.tables import parquet_metadata
from structured_topics.model.folder import DOMAINS, TOPICS
from structured_topics.model.model import load
from structured_topics.reporting import notes
from structured_topics.reporting.comparison import Comparison
from structured_topics.reporting.contents import TABLES
from structured_topics.reporting.gallery import Picture
from structured_topics.reporting.judgements import stale_warning
from structured_topics.reporting.showcase import good_topics, random_topics, richest
from structured_topics.reporting.table import Table, printed
from structured_topics.reporting.tables import all_tables
from structured_topics.reporting.verdict import Verdict, verdict

TOPICS_SHOWN = 8


def report_page(comparison: Comparison, pictures: list[Picture], settings: dict[str, Any]) -> str:
    templates = Environment(
        loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    templates.filters.update(printed=printed, base64=lambda file: b64encode(file.read_bytes()).decode())
    found = verdict(comparison)
    return templates.get_template("report.html").render(
        version=__version__,
        models=comparison.models,
        notes=notes,
        provenance=notes.provenance(comparison.models),
        stale=stale_warning(comparison.marks),
        verdict=replace(found, evidence=[table for table in found.evidence if _says_something(table)]),
        tables=_tables(comparison),
        pictures=pictures,
        samples=_samples(comparison, found),
        inputs=_inputs(comparison),
        parameters=_parameters(comparison),
        settings=yaml.safe_dump(settings, sort_keys=False, allow_unicode=True, default_flow_style=None),
    )


def _says_something(table: Table) -> bool:
    return any(cell.text for column in printed(table)[1:] for cell in column.cells)


def _tables(comparison: Comparison) -> list[tuple[str | None, Table]]:
    """Each table with its number, without what nobody has judged. The page names its samples only once."""
    said = notes.data_note(comparison.models)
    tables = []
    for name, table in all_tables(comparison).items():
        rows = table.rows
        if name.startswith(("interpretability", "labels")):
            rows = rows.drop_nulls("^(interpretable|relevant)_ratio$")
        elif comparison.models["judged"].is_null().all():
            rows = rows.drop("^interpretable_ratio.*$")
        if rows.height:
            remarks = [note for note in table.notes if note not in said]
            tables.append((TABLES[name][0], replace(table, rows=rows, notes=remarks)))
    return tables


def _samples(comparison: Comparison, found: Verdict) -> list[tuple[str, str, pl.DataFrame]]:
    """The best topics of one model, and an unchosen few of each winner."""
    model = richest(comparison)
    samples = [("The best topics", model.name, good_topics(model, TOPICS_SHOWN))]
    for name in dict.fromkeys(podium.rows["model"][0] for podium in found.podiums.values()):
        samples.append(
            ("Random topics", name, random_topics(load(comparison.folders[name].path), TOPICS_SHOWN))
        )
    return [sample for sample in samples if sample[2].height]


def _inputs(comparison: Comparison) -> Table:
    files = []
    for folder in comparison.folders.values():
        used = folder.manifest["inputs"] | {
            "isa": parquet_metadata(folder.path / TOPICS)["isa"],
            "domains": parquet_metadata(folder.path / DOMAINS),
        }
        files += [(kind, file["source"], file["sha256"][:16]) for kind, file in used.items() if file]
    rows = pl.DataFrame(list(dict.fromkeys(files)), ["input", "file", "checksum"], orient="row")
    note = "A checksum is the start of the file's SHA-256."
    return Table("inputs", "Input files", rows.sort("input", descending=True, maintain_order=True), [note])


def _parameters(comparison: Comparison) -> Table:
    rows = []
    for name, method in comparison.clustered.unique("method", maintain_order=True)[
        ["model", "method"]
    ].rows():
        parameters = comparison.folders[name].manifest["parameters"].items()
        rows.append((method, ", ".join(f"{key}: {value}" for key, value in parameters if value is not None)))
    return Table("parameters", "Methods", pl.DataFrame(rows, ["method", "parameters"], orient="row"))
