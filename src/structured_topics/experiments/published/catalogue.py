"""Which models the thesis published, and where."""

import csv
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from structured_topics.bundle import bundled
from structured_topics.errors import InputError

CATALOGUE = bundled("resources/published-models.tsv")
REPOSITORY = (
    "https://raw.githubusercontent.com/smndf/Statistical-Models-of-Semantics-using-Structured-Topics/"
    "1e440ff6e00858e61f5acbaf39246d5cf549eca9/experiments-results/topic-models/"
)


@dataclass(frozen=True)
class PublishedModel:
    file: str
    sha256: str  # Of the file once unpacked

    def copy_in(self, folder: Path) -> Path:
        """The model's file in a user's folder, plain or compressed."""
        for suffix in ("", ".xz", ".gz", ".bz2", ".zst"):
            if (path := folder.expanduser() / (self.file + suffix)).is_file():
                return path
        raise InputError(f"config, published.folder: {folder} has no {self.file}")


@cache
def published_models() -> dict[str, PublishedModel]:
    """By name, in the order of the catalogue's rows."""
    rows = csv.DictReader(CATALOGUE.read_text(encoding="utf-8").splitlines(), delimiter="\t")
    return {
        "{thesaurus}-f{threshold}-{method}".format(**row): PublishedModel(row["file"], row["sha256"])
        for row in rows
    }
