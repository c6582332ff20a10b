"""Steps that parse a user's table once, for all the jobs that need it."""

import warnings
from pathlib import Path

import polars as pl

from structured_topics.bundle import bundled
from structured_topics.errors import InputWarning
from structured_topics.files.streams import checksum
from structured_topics.files.tables import write_parquet


def frequencies(source: Path, parsed: Path) -> None:
    from structured_topics.thesaurus.frequencies import read_frequencies

    _keep(read_frequencies(source), source, parsed)


def isa(source: Path, parsed: Path) -> None:
    from structured_topics.lexicon.isa import read_isa

    pairs = read_isa(source)
    if pairs.is_empty():
        message = f"{source} holds no IS-A pairs, so there are no IS-A labels and no measure of them"
        warnings.warn(message, InputWarning, stacklevel=1)
    _keep(pairs, source, parsed)


def domains(source: Path, parsed: Path) -> None:
    from structured_topics.lexicon.domains import read_domains

    _keep(read_domains(source), source, parsed)


def provenance(source: Path) -> dict[str, str]:
    """How models and tables name an input."""
    embedded = source.resolve().is_relative_to(bundled("resources"))
    return {"source": f"embedded {source.name}" if embedded else source.name, "sha256": checksum(source)}


def _keep(table: pl.DataFrame, source: Path, parsed: Path) -> None:
    write_parquet(table, parsed, **provenance(source))
