"""Which file a result was made from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import polars as pl

from structured_topics.bundle import bundled
from structured_topics.files.streams import PathLike, checksum
from structured_topics.files.tables import parquet_metadata, read_parquet, write_parquet

EMBEDDED = "embedded"


def provenance(path: PathLike) -> dict[str, str]:
    """How models and tables name an input, and where to look whether it has changed."""
    file = Path(path)
    if file.resolve().is_relative_to(bundled("resources")):
        return {"source": f"{EMBEDDED} {file.name}", "sha256": checksum(file)}
    return {"source": file.name, "sha256": checksum(file), "file": str(file)}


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
