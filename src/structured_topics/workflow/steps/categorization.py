"""The categorization experiment."""

from pathlib import Path

from structured_topics.experiments.categorization import (
    experiment_tables,
    outcomes,
    read_labelled,
    read_members,
)
from structured_topics.files.tables import write_table
from structured_topics.reporting.formats import write_formats


def experiment(topics: Path, classes: Path, texts: Path, ranks: Path, latex_columns: int = 1) -> None:
    """Write the rank of each text's right topic, and the tables beside it."""
    members = read_members(topics)
    competing = members["topic"].unique()
    found = outcomes(members, read_labelled(texts, classes, competing))
    for table in experiment_tables(found, len(competing)):
        write_formats(table, ranks.parent, latex_columns, "categorization")
    write_table(found, ranks)
