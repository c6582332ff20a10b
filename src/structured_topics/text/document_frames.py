"""Any table or list of texts as frames of documents: `id`, `text`, and then the user's own columns."""

import math
import os
import sys
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import polars as pl

from structured_topics.errors import InputError, excerpt
from structured_topics.files.layout import Column
from structured_topics.files.streams import batched_by_size

TEXT_HEADINGS = ("text", "paragraph", "sentence", "body", "content", "abstract")
ROWS_IN_BATCH = 10_000  # Where the rows' sizes are not known beforehand
LINE = "\0line"  # The line on which a file's document starts. No column of a user's is headed so.
SCHEMA = pl.Schema({"id": pl.String, "text": pl.String, LINE: pl.Int64})


def from_texts(texts: Iterable[Any]) -> Iterator[pl.DataFrame]:
    count, batches = 0, batched_by_size(texts, lambda text: len(text) if isinstance(text, str) else 0)
    for batch in chain([next(batches, [])], batches):
        frame = _checked_texts(batch).to_frame("text")
        yield frame.select(pl.int_range(count, count + pl.len()).alias("id"), filled_text())
        count += len(batch)


def from_frame(table: Any, column: str | None, id: str | None) -> Iterator[pl.DataFrame]:
    source = "the frame"
    if isinstance(table, pl.DataFrame):
        frame, index = table, pl.int_range(table.height, eager=True)
    else:
        headings = list(map(str, table.columns))
        if len(set(headings)) < len(headings):
            raise InputError(f"{source} has two columns of the same name")
        text = text_heading(source, headings, column)
        columns = zip(headings, (series for _, series in table.items()), strict=True)
        frame = pl.DataFrame(
            [_checked_texts(s.tolist()).alias(h) if h == text else _from_pandas(h, s) for h, s in columns]
        )
        index = _from_pandas("id", table.index.to_flat_index().to_series())
    documents = arranged(frame, source, column, id, index)
    yield from documents.iter_slices(ROWS_IN_BATCH) if documents.height else [documents]


def arranged(
    frame: pl.DataFrame, source: str, column: str | None, id: str | None, default_id: pl.Expr | pl.Series
) -> pl.DataFrame:
    """Put `id` and `text` first. Another column that is headed so gets an underscore."""
    headings = [heading for heading in frame.columns if heading != LINE]
    text = frame[text_heading(source, headings, column)]
    id = id or next((heading for heading in headings if heading.lower() == "id"), None)
    key = frame[_heading(source, headings, id, "--id")] if id else None
    chosen = [text] if key is None else [text, key]
    for series in chosen:
        if series.dtype.is_nested() or series.dtype == pl.Binary:
            raise InputError(f"{source}: the column {excerpt(series.name)} holds {series.dtype}, not text")
    others = [series for series in frame if series.name not in [series.name for series in chosen]]
    return frame.select(
        (default_id if key is None else key).alias("id"),
        (text.fill_nan(None) if text.dtype.is_float() else text).cast(pl.String).alias("text"),
        *(s.alias(unused(s.name, headings)) if s.name in ("id", "text") else s for s in others),
    ).with_columns(filled_text())


def unused(heading: str, taken: Container[str]) -> str:
    while heading in taken:
        heading += "_"
    return heading


def filled_text() -> pl.Expr:
    """The text, or null if it is only white space."""
    text = pl.col("text")
    return pl.when(text.str.strip_chars_start() != "").then(text).alias("text")


def text_column(column: str | None = None) -> Column:
    return Column(column) if column else Column(TEXT_HEADINGS[0], TEXT_HEADINGS[1:], option="--column")


def text_heading(source: str, headings: Sequence[str], column: str | None) -> str:
    if column:
        return _heading(source, headings, column, "--column")
    found = [headings[place] for place in text_column().places(headings)]
    if len(found) == 1:
        return found[0]
    known = f"{', '.join(TEXT_HEADINGS[:-1])} or {TEXT_HEADINGS[-1]}"
    cause = f"{' and '.join(found)} may each be the text" if found else f"no column is headed {known}"
    raise _no_column(source, headings, cause, "--column")


def as_strings(name: str, values: list[Any]) -> pl.Series:
    texts = [value if isinstance(value, str) else _written(value) for value in values]
    try:
        return pl.Series(name, texts, pl.String)
    except UnicodeEncodeError:  # Half of an emoji, where a program cut a text short
        return pl.Series(name, [text and text.encode(errors="replace").decode() for text in texts], pl.String)


def _written(value: Any) -> str | None:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return None
    return None if "pandas" in sys.modules and sys.modules["pandas"].isna(value) is True else str(value)


def _heading(source: str, headings: Sequence[str], wanted: str, option: str) -> str:
    places = Column(wanted).places(headings)
    if len(places) != 1:
        raise _no_column(source, headings, f"no single column is headed {excerpt(wanted)}", option)
    return headings[places[0]]


def _no_column(source: str, headings: Sequence[str], cause: str, option: str) -> InputError:
    present = excerpt(", ".join(headings), 200)
    return InputError(f"{source}: {cause}. Its headings are {present}; name the right one with {option}")


def _from_pandas(name: str, series: Any) -> pl.Series:
    try:
        return pl.Series(name, series)
    except (TypeError, ValueError, OverflowError, NotImplementedError):  # Objects of several types
        return as_strings(name, series.tolist())


def _checked_texts(values: list[Any]) -> pl.Series:
    for kind in set(map(type, values)):
        if issubclass(kind, Iterable | os.PathLike) and not issubclass(kind, str):
            raise InputError(f"a document must be a string, not {kind.__name__}")
    return as_strings("text", values)
