"""The comparison with LDA and NMF."""

from pathlib import Path
from typing import Any

from structured_topics.errors import InputError
from structured_topics.experiments.documents import compare, comparison_table
from structured_topics.files.tables import write_table
from structured_topics.model.collection import gathered
from structured_topics.reporting.formats import write_formats
from structured_topics.settings import unknown
from structured_topics.text.documents import read_documents


def comparison(path: Path, settings: dict[str, Any], latex_columns: int, runs: Path) -> None:
    """Write the figures of each run, and the table of their means beside them."""
    documents = gathered(read_documents(path, settings["column"], encoding=settings["encoding"]))
    heading = settings["classes"]
    if heading and heading not in documents.columns:
        raise InputError(f"documents.classes: {unknown('column', heading, documents.columns)}")
    classes = documents[heading] if heading else None
    found = compare(documents["text"], classes, settings["topics"], settings["seeds"])
    write_formats(comparison_table(found, documents.height), runs.parent, latex_columns, "documents")
    write_table(found, runs)
