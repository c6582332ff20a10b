"""Where the figures of some models come from: the data, and the lexicons that they were measured with."""

from collections.abc import Iterable

import polars as pl

from structured_topics.reporting.comparison import CELL, SAMPLE_DATA


def source_notes(models: pl.DataFrame, lexicons: Iterable[str], name_files: bool = False) -> list[str]:
    """`lexicons` are columns such as `hypernym_source`. A file's name means nothing to a paper's readers."""
    notes = [_lexicon_note(models, column, name_files) for column in lexicons]
    samples = models.filter(data=SAMPLE_DATA)["thesaurus"].unique(maintain_order=True)
    if len(samples):
        notes.append(
            f"The embedded sample thesauri ({', '.join(samples)}) are not the thesis's data (Dif 2016), "
            "whose corpora are over ten times as large."
        )
    return notes


def with_sources(rows: pl.DataFrame, models: pl.DataFrame, lexicons: Iterable[str]) -> pl.DataFrame:
    """A TSV has no notes, so each row names the sources of its own models."""
    keys = [key for key in CELL if key in rows.columns]
    missing = [column for column in (*lexicons, "data") if column not in rows.columns]
    named = pl.col(missing).unique(maintain_order=True).str.join("; ")
    if not missing:
        return rows
    if not keys:
        return rows.join(models.select(named), how="cross", maintain_order="left")
    return rows.join(
        models.group_by(keys).agg(named), on=keys, how="left", nulls_equal=True, maintain_order="left"
    )


def described(source: str, name_files: bool = False) -> str:
    """A lexicon's `source` for a reader."""
    if source.startswith("embedded "):
        return f"{source if name_files else 'the embedded table'} (not the thesis's)"
    return source if name_files or source.startswith(("WordNet ", "none: ")) else "a custom table"


def _lexicon_note(models: pl.DataFrame, column: str, name_files: bool) -> str:
    """Says whose each source is, if the models differ in it."""
    user = pl.coalesce("thesaurus", "method").unique(maintain_order=True).str.join(", ")
    sources = models.drop_nulls(column).group_by(column, maintain_order=True).agg(user).rows()
    named = [
        described(source, name_files) + (f" for {users}" if len(sources) > 1 else "")
        for source, users in sources
    ]
    return f"{column.replace('_', ' ').capitalize()}: {'; '.join(named) or 'none'}."
