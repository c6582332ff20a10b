"""The folder of annotations, which no rule of the workflow writes or deletes."""

from pathlib import Path

from structured_topics.errors import InputError
from structured_topics.files.folders import files_below
from structured_topics.files.streams import suffix_of

SHEET_SUFFIXES = (".tsv", ".csv", ".txt", ".xlsx")
UNREADABLE_SUFFIXES = (".xls", ".xlsm", ".ods", ".numbers")


def sheet_files(folder: Path) -> list[Path]:
    """The sheets at any depth, without hidden ones and the lock files of spreadsheet programs."""
    if not folder.is_dir():
        return []
    files = [file for file in files_below(folder) if not file.name.startswith("~")]
    for file in files:
        if file.suffix.lower() in UNREADABLE_SUFFIXES:
            raise InputError(
                f"{file}: save this sheet as .xlsx or CSV, and move the original out of {folder}"
            )
    return [file for file in files if suffix_of(file) in SHEET_SUFFIXES]
