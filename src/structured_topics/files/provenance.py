"""Which file or folder a result was made from."""

import hashlib
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import polars as pl

from structured_topics.bundle import bundled
from structured_topics.files.folders import files_below
from structured_topics.files.streams import PathLike, checksum
from structured_topics.files.tables import parquet_metadata, read_parquet, write_parquet

EMBEDDED = "embedded"


def provenance(path: PathLike) -> dict[str, str]:
    """How models and tables name an input, and where to look whether it has changed."""
    file = Path(path)
    if file.resolve().is_relative_to(bundled("resources")):
        return {"source": f"{EMBEDDED} {file.name}", "sha256": checksum(file)}
    return {"source": file.name, "sha256": checksum(file), "file": str(file)}


def folder_provenance(folder: Path, but: Sequence[Path] = ()) -> dict[str, str]:
    """The same for the files that are read from a folder. `but` are paths in it that are no input."""
    return {"source": folder.resolve().name, "sha256": folder_checksum(folder, but), "file": str(folder)}


def folder_checksum(folder: Path, but: Sequence[Path]) -> str:
    """Of the files' contents and of their places in the folder, which become the ids of documents."""
    digest = hashlib.sha256()
    for file in filter(Path.is_file, files_below(folder, but)):
        digest.update(os.fsencode(f"{file.relative_to(folder).as_posix()}\0{checksum(file)}"))
    return digest.hexdigest()


@dataclass(frozen=True, eq=False)
class Sourced:
    """A table, and what it was made from."""

    table: pl.DataFrame
    metadata: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def read(cls, path: PathLike, reader: Callable[[PathLike], pl.DataFrame]) -> "Sourced":
        return cls(reader(path), provenance(path))

    @classmethod
    def load(cls, path: PathLike) -> "Sourced":
        return cls(read_parquet(path), parquet_metadata(path))

    def save(self, path: PathLike) -> None:
        write_parquet(self.table, path, **self.metadata)
