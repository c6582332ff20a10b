"""How a user's table is laid out: its separator, its header and where each column stands."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Literal

import polars as pl

from structured_topics.errors import excerpt, line_error
from structured_topics.files.rows import NO_SEPARATOR, delimited_rows, split_sample, workbook_rows
from structured_topics.files.streams import PathLike, read_blocks, suffix_of

SEPARATORS = "\t;,| "
ROWS_ABOVE_HEADER = 20
ROWS_IN_SAMPLE = 200
LONGEST_TITLE = 2000

_NUMBER = re.compile(r"[-+]?[.,]?\d[-+\d.,eE ]*")
_ROW_NUMBERS = ("", "id", "index", "rank", "unnamed0")  # Headings of numbers that measure nothing


@dataclass(frozen=True)
class Column:
    """A column that a reader expects. Without a header, columns stand in the order given."""

    name: str
    aliases: tuple[str, ...] = ()
    kind: Literal["text", "integer", "number"] = "text"
    required: bool = True  # An optional column may be missing, and so may its cells; both give null.
    option: str | None = None  # With which the user can name the column

    def is_named(self, cell: str) -> bool:
        return bool(self.places([cell]))

    def places(self, header: Sequence[str]) -> list[int]:
        """The cells that name this column: by its very name, else by that spelt loosely, else by an alias."""
        if self.name in header:
            return [place for place, cell in enumerate(header) if cell == self.name]
        cells = list(map(_plain, header))
        for names in ({_plain(self.name)}, set(map(_plain, self.aliases))):
            if places := [place for place, cell in enumerate(cells) if cell and cell in names]:
                return places
        return []


@dataclass(frozen=True)
class Layout:
    rows: Iterator[pl.DataFrame]  # Everything below the header, as `line` and `cells`
    positions: dict[str, int]
    width: int  # How many cells a row may have; a header's unknown columns are the user's own
    header: Sequence[str] = ()

    @property
    def has_header(self) -> bool:
        return bool(self.header)


def find_layout(path: PathLike, columns: Sequence[Column], keep_empty: bool = False) -> Layout:
    """Skip to the header, if there is one, and find the columns by its names or else by their order."""
    is_workbook = suffix_of(path) == ".xlsx"
    batches = workbook_rows(path) if is_workbook else delimited_rows(path, _separator(path, columns))
    first = next((batch for batch in batches if _filled(batch).height), None)
    if first is None:
        return Layout(iter(()), {}, 0)
    top = _filled(first).head(ROWS_ABOVE_HEADER + 1)
    lines, rows = top["line"].to_list(), list(map(_trimmed, top["cells"].to_list()))
    at = _header_row(rows, columns)
    if at is None:
        positions = {column.name: index for index, column in enumerate(columns)}
        return Layout(map(_filled, chain([first], batches)), positions, len(columns))

    header = rows[at]
    positions = {name: places[0] for name, places in _places(header, columns).items()}
    for line, cells in zip(lines[:at], rows, strict=False):
        if _looks_like_data(cells, positions, columns):
            cause = (
                f"this looks like data, but stands above the header on line {lines[at]}; move or remove it"
            )
            raise line_error(path, line, cause)
    if ambiguity := _ambiguity(header, rows[at + 1 :], columns):
        raise line_error(path, lines[at], ambiguity)
    below = chain([first.filter(pl.col("line") > lines[at])], batches)
    return Layout(below if keep_empty else map(_filled, below), positions, len(header), header)


def has_header(path: PathLike, columns: Sequence[Column]) -> bool:
    """Unlike `find_layout`, this does not read a table with no such header as if it held these columns."""
    if suffix_of(path) == ".xlsx":
        return find_layout(path, columns).has_header
    return _separator_of_header(first_lines(path), columns) is not None


def first_lines(path: PathLike) -> list[str]:
    _, block = next(read_blocks(path), (1, []))
    return list(islice((line for line in block if line.strip("\t ;,")), ROWS_IN_SAMPLE))


def _separator(path: PathLike, columns: Sequence[Column]) -> str:
    lines = first_lines(path)
    if separator := _separator_of_header(lines, columns):
        return separator
    # A tab inside most lines is no accident, whereas commas and spaces are part of words and lists.
    if 2 * sum("\t" in line.strip() for line in lines) > len(lines):
        return "\t"
    return max(SEPARATORS, key=lambda s: sum(_fits(_trimmed(row), columns) for row in split_sample(lines, s)))


def _separator_of_header(lines: list[str], columns: Sequence[Column]) -> str | None:
    """The separator under which a header stands highest."""
    headers, top = {}, lines[: 2 * ROWS_ABOVE_HEADER]
    # No title is long, and a list of thousands of neighbours would be slow to search for names.
    top = top[: 1 + next((at for at, line in enumerate(top) if len(line) > LONGEST_TITLE), len(top))]
    for separator in SEPARATORS:
        rows = [row for row in split_sample(top, separator) if _trimmed(row)]
        at = _header_row(list(map(_trimmed, rows)), columns)
        if at is not None and _may_separate(separator, rows[at:], columns):
            headers[separator if len(rows[at]) > 1 else NO_SEPARATOR] = at
    return min(headers, key=lambda separator: (headers[separator], separator == NO_SEPARATOR), default=None)


def _may_separate(separator: str, table: list[list[str]], columns: Sequence[Column]) -> bool:
    """Any sentence splits at its spaces, so these must give mostly known names, above rows that fit."""
    header, *rows = map(_trimmed, table)
    if separator == " ":
        return 2 * len(_places(header, columns)) > len(header) > 1 and all(
            len(row) <= len(header) for row in rows
        )
    return not any("\t" in cell for cell in header)


def _header_row(rows: list[list[str]], columns: Sequence[Column]) -> int | None:
    for index, cells in enumerate(rows[:ROWS_ABOVE_HEADER]):
        named = _places(cells, columns)
        if not named or any(column.required and column.name not in named for column in columns):
            continue
        # Data may hold a name too. A title is narrower than its header, and no heading below one is a number.
        is_first = len(named) > 1 or all(len(title) < len(cells) for title in rows[:index])
        if index == 0 or (is_first and not any(map(_NUMBER.fullmatch, cells))):
            return index
    return None


def _places(header: Sequence[str], columns: Sequence[Column]) -> dict[str, list[int]]:
    """The cells that name each column that is named at all. No cell names two."""
    found: dict[str, list[int]] = {}
    for column in columns:
        taken = set(chain.from_iterable(found.values()))
        if places := [place for place in column.places(header) if place not in taken]:
            found[column.name] = places
    return found


def _looks_like_data(cells: list[str], positions: dict[str, int], columns: Sequence[Column]) -> bool:
    required = [column for column in columns if column.required]
    ordered = [cells[at] for column in required if (at := positions[column.name]) < len(cells)]
    return len(required) > 1 and all(ordered) and _fits(ordered, required)


def _ambiguity(header: list[str], rows: list[list[str]], columns: Sequence[Column]) -> str | None:
    """Why this header leaves open where a column is, if it does."""
    named = _places(header, columns)
    for column in columns:
        if len(places := named.get(column.name, [])) > 1:
            rivals = " and ".join(excerpt(header[place]) for place in places)
            advice = f"name one with {column.option}" if column.option else f"head one alone {column.name!r}"
            return f"the columns {rivals} may each be the {column.name}; {advice}"
    missing = next((c.name for c in columns if c.kind != "text" and c.name not in named), None)
    for place, heading in enumerate(header if missing else ()):
        is_numeric = any(_NUMBER.fullmatch(row[place]) for row in rows if place < len(row))
        if [place] not in named.values() and _plain(heading) not in _ROW_NUMBERS and is_numeric:
            return (
                f"the numbers under {excerpt(heading)} may or may not be the {missing}; "
                f"head them {missing!r} if they are, and otherwise convert or remove them"
            )
    return None


def _fits(cells: list[str], columns: Sequence[Column]) -> bool:
    if not sum(column.required for column in columns) <= len(cells) <= len(columns):
        return False
    pairs = zip(cells, columns, strict=False)
    return all(column.kind == "text" or _NUMBER.fullmatch(cell) for cell, column in pairs)


def _filled(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.filter(pl.col("cells").list.eval(pl.element().str.contains(r"\S")).list.any())


def _trimmed(cells: Iterable[str]) -> list[str]:
    kept = [cell.strip() for cell in cells]
    while kept and not kept[-1]:
        kept.pop()
    return kept


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name[:100]).casefold()
