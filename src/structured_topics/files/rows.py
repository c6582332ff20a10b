"""A file as rows of cells, whichever program saved it."""

import contextlib
import csv
import operator
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from structured_topics.errors import InputError, InputWarning, excerpt, line_error
from structured_topics.files.streams import MAX_LINE_BYTES, PathLike, batched_by_size, read_blocks

if TYPE_CHECKING:
    from _csv import Reader

ALWAYS_QUOTED = ",;"
NO_SEPARATOR = "\uffff"  # Unicode reserves it for programs' own use, so a line split at it is one cell.

_TEXT = '(?:[^"]++|"")*+'
# A fault in a sheet's XML is a SyntaxError.
_DAMAGE = (OSError, EOFError, KeyError, SyntaxError, ValueError, zipfile.BadZipFile, zlib.error)


def delimited_rows(path: PathLike, separator: str) -> Iterator[pl.DataFrame]:
    """Yield the rows as frames of `line` and `cells`. A blank line is no row, but one of empty cells is."""
    blocks, undecided = read_blocks(path), True
    for first, lines in blocks:
        # Plain splitting is far faster, and right either way until a quote turns up.
        if undecided and (separator in ALWAYS_QUOTED or any('"' in line for line in lines)):
            undecided = False
            if _has_quoted_cells(chain([lines], _blocks_after(path, first)), separator):
                rest = chain(lines, chain.from_iterable(block for _, block in blocks))
                yield from _in_batches(_quoted_rows(path, first, rest, separator))
                return
        rows = _frame(range(first, first + len(lines)), lines).filter(pl.col("cells") != "")
        yield rows.with_columns(pl.col("cells").str.split(separator))


def workbook_rows(path: PathLike) -> Iterator[pl.DataFrame]:
    """Yield the rows of the first sheet that is not empty, as `delimited_rows` does."""
    return _in_batches(_sheet_rows(path))


def split_sample(lines: list[str], separator: str) -> list[list[str]]:
    """The cells of a file's first lines. The last may end inside a quoted cell."""
    quoted = any(_has_quoted_cells([lines + end], separator) for end in ([], ['"']))
    return (
        list(_csv_reader(lines, separator, strict=False)) if quoted else [s.split(separator) for s in lines]
    )


def _blocks_after(path: PathLike, line: int) -> Iterator[list[str]]:
    yield from (lines for first, lines in read_blocks(path) if first > line)


def _csv_reader(lines: Iterable[str], separator: str, strict: bool) -> "Reader":
    csv.field_size_limit(MAX_LINE_BYTES)
    ended = map(operator.add, lines, repeat("\n"))
    return csv.reader(ended, delimiter=separator, skipinitialspace=separator != " ", strict=strict)


def _quoted_rows(
    path: PathLike, first: int, lines: Iterable[str], separator: str
) -> Iterator[tuple[int, str]]:
    reader = _csv_reader(lines, separator, strict=True)
    line = first
    try:
        for row in reader:
            if row:
                yield line, NO_SEPARATOR.join(row)
            line = first + reader.line_num
    except csv.Error as error:
        raise line_error(path, line, f"a quotation mark is not closed or not doubled ({error})") from error


def _in_batches(rows: Iterator[tuple[int, str]]) -> Iterator[pl.DataFrame]:
    """Rows come joined, as Polars splits strings far faster than it takes lists of strings."""
    for batch in batched_by_size(rows, lambda row: len(row[1])):
        numbers, lines = [line for line, _ in batch], [text for _, text in batch]
        yield _frame(numbers, lines).with_columns(pl.col("cells").str.split(NO_SEPARATOR))


def _frame(numbers: Iterable[int], lines: Iterable[str]) -> pl.DataFrame:
    return pl.DataFrame({"line": numbers, "cells": lines}, schema={"line": pl.Int64, "cells": pl.String})


def _has_quoted_cells(blocks: Iterable[list[str]], separator: str) -> bool:
    """Whether quotes wrap cells, as spreadsheets write them, or are just characters, as in a corpus.

    They wrap cells if every quote in these blocks of lines belongs to a quoted cell. But two stray quotes
    must not swallow the rows between them, so a cell that could be rows counts only beside one that cannot.
    """
    if separator in ALWAYS_QUOTED:
        return True
    bound = re.escape(separator) + "\n"
    cell = re.compile(f'(?<=[{bound}])"({_TEXT})"(?=([{bound}]))')
    sound = re.compile(f'(?:[^"]++|(?<=[{bound}])"{_TEXT}"(?=[{bound}]))*+')
    could_be_rows = set[bool]()
    rest = "\n"  # The character before a cell that the last block left open, and that cell
    for lines in blocks:
        text = rest + "\n".join(lines) + "\n"
        end = next(sound.finditer(text)).end()
        rest = text[end - 1 :]
        is_open = rest[0] in separator + "\n" and re.fullmatch(f'"{_TEXT}', rest[1:])
        if rest != "\n" and (not is_open or len(rest) > MAX_LINE_BYTES):
            return False
        for content, after in cell.findall(text, 0, end) if False not in could_be_rows else ():
            if "\n" in content or '""' in content:
                later_lines = (content + after.strip("\n")).split("\n")[1:]
                is_split = separator in content and all(separator in line for line in later_lines)
                could_be_rows.add(is_split and '""' not in content)
    return rest == "\n" and could_be_rows != {True}


def _sheet_rows(path: PathLike) -> Iterator[tuple[int, str]]:
    import openpyxl

    try:
        with (
            Path(path).open("rb") as stream,
            contextlib.closing(openpyxl.load_workbook(stream, read_only=True, data_only=True)) as workbook,
        ):
            filled = [sheet for sheet in workbook.worksheets if any(map(any, _sheet_cells(sheet)))]
            last = 0  # Sheets often end in rows that are formatted but empty, which are left out.
            for line, cells in enumerate(_sheet_cells(filled[0]) if filled else (), start=1):
                if any(cells):
                    yield from ((empty, "") for empty in range(last + 1, line))
                    yield line, NO_SEPARATOR.join(cells)
                    last = line
    except _DAMAGE as error:
        raise InputError(f"{path}: this is not a readable workbook ({error})") from error
    if len(filled) > 1:
        first, *others = (excerpt(sheet.title) for sheet in filled)
        message = f"{path}: only the sheet {first} is read, not {', '.join(others)}"
        warnings.warn(message, InputWarning, stacklevel=1)


def _sheet_cells(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # Some programs state too small a size, and the rest would be cut off.
    for row in sheet.iter_rows(values_only=True):
        yield ["" if value is None else str(value) for value in row]
