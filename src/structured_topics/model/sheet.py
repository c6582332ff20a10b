"""A model's sheet to mark, which is never written over once someone has marked it."""

import csv
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from structured_topics.annotations import sheets
from structured_topics.files.tables import write_table
from structured_topics.labeling import LABEL_COLUMNS

if TYPE_CHECKING:
    from structured_topics.model.model import Model

SHEET = "sample.tsv"

_PRINTED = {"topic", "name", "size", "words", *LABEL_COLUMNS, "model", "key"}


def write_sheet(model: "Model", name: str, path: Path) -> None:
    write_table(sheets.blank_sheet(name, sheets.sample(model.topic_table, model.seed)), path)


def blank_sheet_path(folder: Path) -> Path:
    """`sample.tsv` or, if that has been filled in, the first of `sample-2.tsv` and so on that has not."""
    paths = (folder / (SHEET if number == 1 else f"sample-{number}.tsv") for number in count(1))
    return next(path for path in paths if not path.exists() or _is_blank(path))


def _is_blank(path: Path) -> bool:
    """Whether a file holds nothing but what was printed on a sheet. In doubt, it holds more."""
    try:
        with path.open(encoding="utf-8", newline="") as stream:
            rows = csv.DictReader(stream, delimiter="\t")
            is_sheet = {"key", sheets.INTERPRETABLE} <= set(rows.fieldnames or ())
            return is_sheet and not any(
                cell for row in rows for name, cell in row.items() if name not in _PRINTED
            )
    except (UnicodeDecodeError, csv.Error):
        return False
