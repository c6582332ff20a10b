"""Tables in and out. Every table that a user gives is read here."""

import io
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from structured_topics.errors import excerpt, line_error
from structured_topics.files.formulas import escaped
from structured_topics.files.layout import Column, Layout, find_layout
from structured_topics.files.streams import PathLike, write_bytes, write_text

if TYPE_CHECKING:
    import pandas as pd

_TYPES = {"text": pl.String, "integer": pl.Int64, "number": pl.Float64}
_GROUPED_DIGITS = r"^[1-9]\d{0,2}([,'\s]\d{3})+$"
_DOTTED_DIGITS = r"^[1-9]\d{0,2}(\.\d{3})+$"


def read_table(path: PathLike, columns: Sequence[Column]) -> pl.DataFrame:
    """The given columns of a table, typed and checked, with the `line` that each row came from."""
    schema = {"line": pl.Int64} | {column.name: _TYPES[column.kind] for column in columns}
    return pl.concat([pl.DataFrame(schema=schema), *read_batches(path, columns)], rechunk=True)


def read_batches(path: PathLike, columns: Sequence[Column]) -> Iterator[pl.DataFrame]:
    """`read_table`, a few megabytes at a time."""
    layout = find_layout(path, columns)
    names = ", ".join(column.name for column in columns)
    hint = "" if layout.has_header else f" (the columns are {names}; a header, if any, must name them)"
    for rows in layout.rows:
        reject_surplus(path, rows, layout.width, hint)
        cells = rows.select("line", *(_cell(column, layout) for column in columns))
        for column in columns:
            _check(path, cells, column, hint)
        yield cells.with_columns(_value(column) for column in columns)


def reject(
    path: PathLike, rows: pl.DataFrame, bad: pl.Expr, cause: str, value: pl.Expr | None = None
) -> None:
    """Raise for the first of the rows that is `bad`. A `{}` in the cause stands for its `value`."""
    faults = rows.filter(bad).head(1)
    if faults.height:
        shown = "" if value is None else excerpt(str(faults.select(value).item()))
        raise line_error(path, faults["line"].item(), cause.replace("{}", shown))


def reject_surplus(path: PathLike, rows: pl.DataFrame, width: int, hint: str) -> None:
    surplus = pl.col("cells").list.slice(width).list.join(" ").str.strip_chars()
    reject(path, rows, surplus != "", "{} stands after the last column" + hint, surplus)


def reject_numbers(path: PathLike, rows: pl.DataFrame, column: str) -> None:
    """Where the last column is optional, a table that lacks another would be read with numbers for words."""
    number = as_number(pl.col(column)).is_not_null()
    cause = f"the {column} {{}} is a number, as most are; is a column missing before it?"
    reject(path, rows.head(1000), number & (number.mean() > 0.5), cause, pl.col(column))


def cell_at(position: int) -> pl.Expr:
    """A cell of each of a layout's rows, without white space around it; null if it is empty."""
    text = pl.col("cells").list.get(position, null_on_oob=True).str.strip_chars()
    return pl.when(text != "").then(text)


def as_number(text: pl.Expr) -> pl.Expr:
    """A finite number, with a decimal point or a decimal comma; null for anything else."""
    number = text.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    return pl.when(number.is_finite()).then(number)


def _cell(column: Column, layout: Layout) -> pl.Expr:
    if column.name not in layout.positions:
        return pl.lit(None, pl.String).alias(column.name)
    return cell_at(layout.positions[column.name]).alias(column.name)


def _value(column: Column) -> pl.Expr:
    text = pl.col(column.name)
    if column.kind == "text":
        return text
    if column.kind == "number":
        return as_number(text).alias(column.name)
    ungrouped = pl.when(text.str.contains(_GROUPED_DIGITS)).then(text.str.replace_all(r"\D", ""))
    number = as_number(ungrouped.otherwise(text))
    exact = (number == number.round()) & (number.abs() < 2**53)  # Beyond that, a float skips whole numbers.
    whole = pl.when(exact).then(number.cast(pl.Int64, strict=False))
    return pl.coalesce(text.cast(pl.Int64, strict=False), whole).alias(column.name)


def _check(path: PathLike, cells: pl.DataFrame, column: Column, hint: str) -> None:
    text = pl.col(column.name)
    if column.required:
        reject(path, cells, text.is_null(), f"the {column.name} is missing{hint}")
    if column.kind == "text":
        return
    ambiguous = _DOTTED_DIGITS if column.kind == "integer" else _GROUPED_DIGITS
    cause = f"the {column.name} {{}} can be read in two ways; write it without separators between thousands"
    reject(path, cells, text.str.contains(ambiguous), cause, text)
    noun = "a whole number" if column.kind == "integer" else "a number"
    unreadable = text.is_not_null() & _value(column).is_null()
    reject(path, cells, unreadable, f"the {column.name} {{}} is not {noun}{hint}", text)


def write_table(frame: pl.DataFrame, path: PathLike) -> None:
    """Write a TSV for people. Lists are joined, undefined values are empty, and no text becomes a formula."""
    readable = frame.with_columns(
        pl.col(pl.List(pl.String)).list.join(", "), pl.col(pl.Float32, pl.Float64).fill_nan(None)
    )
    inert = escaped(pl.col(pl.String))
    safe = readable.with_columns(inert.replace("", None), pl.col(pl.Float32, pl.Float64).round_sig_figs(6))
    write_text(path, safe.write_csv(separator="\t"))


def write_parquet(frame: pl.DataFrame, path: PathLike, **metadata: Any) -> None:
    """Write a table for the program to read, with metadata that `parquet_metadata` gives back."""
    write_bytes(path, parquet_bytes(frame, **metadata))


def parquet_bytes(frame: pl.DataFrame, **metadata: Any) -> bytes:
    buffer = io.BytesIO()
    frame.write_parquet(buffer, metadata={"facts": json.dumps(metadata, sort_keys=True)})
    return buffer.getvalue()


def read_parquet(path: PathLike) -> pl.DataFrame:
    return pl.read_parquet(Path(path), glob=False)  # A folder's name may hold `[` or `*`.


def parquet_metadata(path: PathLike) -> dict[str, Any]:
    with Path(path).open("rb") as stream:
        return json.loads(pl.read_parquet_metadata(stream)["facts"])


def to_pandas(frame: pl.DataFrame) -> "pd.DataFrame":
    """The public face of a table. Polars works inside, as a job imports it in a third of pandas' time."""
    import pandas as pd

    return pd.DataFrame(
        {
            column.name: column.to_numpy() if column.dtype.is_numeric() else column.to_list()
            for column in frame
        }
    )
