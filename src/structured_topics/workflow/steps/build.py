"""The step from the user's own data to a DDT."""

from pathlib import Path

import polars as pl

from structured_topics.thesaurus.build.pipeline import build_for, write_counts
from structured_topics.thesaurus.build.settings import parse_settings
from structured_topics.thesaurus.write import write_thesaurus


def build(corpus: list[Path], thesaurus: Path, frequencies: Path, isa: Path, settings: dict) -> None:
    """A rule's outputs are fixed, so a table that the input does not give is written as a bare header."""
    built = build_for(corpus, [thesaurus, frequencies, isa], parse_settings(settings))
    write_thesaurus(built.thesaurus, thesaurus)
    for table, path, header in (
        (built.frequencies, frequencies, ["word", "count"]),
        (built.isa, isa, ["hyponym", "hypernym", "count"]),
    ):
        write_counts(pl.DataFrame(schema=dict.fromkeys(header, pl.String)) if table is None else table, path)
