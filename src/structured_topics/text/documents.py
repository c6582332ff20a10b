"""The one reader of documents, from files or from memory.

Documents come as frames of a few megabytes: `id`, `text`, and then the user's own columns, which may differ
from file to file. A document that is empty keeps its row, with a null text. There is at least one frame.
"""

import contextlib
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby, islice
from pathlib import Path, PurePosixPath
from typing import Any, Literal

import polars as pl

from structured_topics.errors import InputError, excerpt
from structured_topics.files.folders import Member, members_of
from structured_topics.files.layout import Column, has_header
from structured_topics.files.streams import (
    EncodingError,
    InputFile,
    PathLike,
    batched_by_size,
    read_blocks,
    read_lines,
)
from structured_topics.text.document_frames import (
    LINE,
    SCHEMA,
    arranged,
    filled_text,
    from_frame,
    from_texts,
    unused,
)
from structured_topics.text.file_types import (
    Format,
    format_of,
    read_articles,
    read_cells,
    read_conllu,
    read_json_lines,
    read_parquet_rows,
    read_plain_lines,
)

Paths = PathLike | Sequence[PathLike]
Split = Literal["lines", "files"]


def read_documents(
    paths: Paths,
    column: str | None = None,
    id: str | None = None,
    encoding: str = "utf-8",
    *,
    split: Split | None = None,
    with_line: bool = False,
    but: Sequence[Path] = (),
) -> Iterator[pl.DataFrame]:
    """Read files, folders and archives. `column` and `id` name columns of the tables among them.

    Plain text is a document a line if it is one file named alone, and else a document a file, unless
    `split` says which. `with_line` adds the `line` on which each document starts. Folders leave
    out the paths in `but`, such as an output.
    """
    inputs = _listed(paths)
    with _opened(inputs, encoding, but) as members:
        alone = len(members) == 1 and members[0].place is None
        by_line = split == "lines" if split else alone
        frames = _documents(members, column, id, by_line, several_inputs=len(inputs) > 1)
        for frame in chain([next(frames, pl.DataFrame(schema=SCHEMA))], frames):
            yield _with_line(frame) if with_line else frame.drop(LINE)


def as_documents(
    source: Any, column: str | None = None, id: str | None = None, encoding: str = "utf-8"
) -> Iterator[pl.DataFrame]:
    """Documents from a frame, a series or any iterable of texts, or from a path or several `Path`s."""
    if isinstance(source, str | os.PathLike):
        return read_documents(source, column, id, encoding)
    if encoding != "utf-8" and not isinstance(source, Iterator | Sequence):
        raise InputError("an encoding applies only to files, and these texts are in memory")
    pandas = sys.modules.get("pandas")  # It is slow to import, and without it nobody has one of its frames.
    if isinstance(source, pl.DataFrame) or (pandas and isinstance(source, pandas.DataFrame)):
        return from_frame(source, column, id)
    if isinstance(source, bytes | Mapping) or not isinstance(source, Iterable):
        raise InputError(f"documents must be strings, a frame or paths, not {type(source).__name__}")
    items = iter(source)
    first = list(islice(items, 1))
    if first and isinstance(first[0], os.PathLike):
        return read_documents([*first, *items], column, id, encoding)
    if column or id or encoding != "utf-8":
        raise InputError("column, id and encoding apply to tables and files, and these are bare texts")
    if pandas and isinstance(source, pandas.Series):
        return from_frame(source.to_frame("text"), None, None)
    return from_texts(chain(first, items))


def running_texts(
    paths: Paths, column: str | None = None, encoding: str = "utf-8", *, but: Sequence[Path] = ()
) -> Iterator[list[str]]:
    """The texts alone, for work on sentences. Plain files come in blocks, as their lines may be wrapped."""
    with _opened(_listed(paths), encoding, but) as members:
        yield from batched_by_size(texts_of(_formats(members, column), column), len)


def texts_of(formats: Mapping[InputFile, Format], column: str | None, id: str | None = None) -> Iterator[str]:
    """The running texts of files whose formats are known."""
    for file, format in _with_columns(formats, column, id).items():
        if format == "text":
            yield from ("\n".join(lines) for _, lines in read_blocks(file))
        else:
            for frame in _rows(file, format, column, id):
                yield from frame["text"].drop_nulls().to_list()


@contextlib.contextmanager
def listing_undecodable(files: Sequence[InputFile]) -> Iterator[None]:
    """Where one file is in another encoding, name all that are, so that one correction will do."""
    try:
        yield
    except EncodingError as error:
        faulty = [str(file) for file in files if _is_undecodable(file)]
        cause = str(error).rpartition("; ")[0]
        if len(faulty) > 1:
            cause = f"{len(faulty):,} files are not {files[0].encoding.upper()} text: {', '.join(faulty)}"
        advice = "Save as UTF-8, or name the encoding of all files with --encoding, such as cp1252 or utf-16"
        raise InputError(f"{cause}. {advice}") from error


def _is_undecodable(file: InputFile) -> bool:
    try:
        if format_of(file) != "parquet" and not file.shown.lower().endswith(".xlsx"):
            for _ in read_blocks(file):
                pass
    except InputError as error:
        return isinstance(error, EncodingError)
    return False


def read_records(file: InputFile, format: Format) -> Iterator[pl.DataFrame]:
    """All columns of JSON Lines or Parquet, and each row's `line`."""
    return map(_with_line, read_json_lines(file) if format == "jsonl" else read_parquet_rows(file))


def _with_line(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.rename({"line": unused("line", frame.columns)}, strict=False).rename({LINE: "line"})


def _listed(paths: Paths) -> list[PathLike]:
    inputs = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    if not inputs:
        raise InputError("no file or folder of documents is given")
    return inputs


@contextlib.contextmanager
def _opened(inputs: Sequence[PathLike], encoding: str, but: Sequence[Path]) -> Iterator[list[Member]]:
    with members_of(inputs, encoding, but) as members, listing_undecodable([m.file for m in members]):
        yield members


def _formats(members: list[Member], column: str | None) -> dict[InputFile, Format]:
    """All are told first, so that a file that cannot be read is refused before any work."""
    return {member.file: format_of(member.file, column) for member in members}


def _with_columns(
    formats: Mapping[InputFile, Format], column: str | None, id: str | None
) -> Mapping[InputFile, Format]:
    """If the user names a column, some file must have columns."""
    name, first = column or id, next(iter(formats))
    if not name or not set(formats.values()) <= {"text", "conllu"}:
        return formats
    if column and formats == {first: "text"} and has_header(first, [Column(column)]):
        return {first: "table"}  # Its header stands below a title.
    raise InputError(f"{first} has no column {excerpt(name)}: it is not a table with such a header")


def _documents(
    members: list[Member], column: str | None, id: str | None, by_line: bool, several_inputs: bool
) -> Iterator[pl.DataFrame]:
    formats = _with_columns(_formats(members, column), column, id)
    found = [(m.file, formats[m.file], *_name_and_folder(m, several_inputs)) for m in members]
    has_folders = any(folder for *_, folder in found)
    # A frame for each of many small files would cost more than reading them.
    for are_whole, run in groupby(found, lambda item: item[1] == "text" and not by_line):
        if are_whole:
            rows = ((name, "\n".join(read_lines(file)), 1, folder) for file, _, name, folder in run)
            for batch in batched_by_size(rows, lambda row: len(row[1])):
                frame = pl.DataFrame(batch, {**SCHEMA, "folder": pl.String}, orient="row")
                yield (frame if has_folders else frame.drop("folder")).with_columns(filled_text())
            continue
        for file, format, name, folder in run:
            added = {"folder": pl.lit(folder, pl.String)} if has_folders else {}
            for frame in _rows(file, format, column, id, name if len(found) > 1 else None, by_line):
                yield frame if "folder" in frame else frame.with_columns(**added)


def _name_and_folder(member: Member, several_inputs: bool) -> tuple[str, str | None]:
    """Two folders may hold files of the same name, so then the path as it was given tells them apart."""
    if member.place is None:
        return member.file.shown, None
    if several_inputs:
        return member.file.shown, str(PurePosixPath(member.file.shown).parent)
    return member.place, member.folder


def _rows(
    file: InputFile,
    format: Format,
    column: str | None,
    id: str | None,
    name: str | None = None,
    by_line: bool = True,
) -> Iterator[pl.DataFrame]:
    """The documents of one file. Those with no id are numbered, after the file's `name` if it has one."""
    if format == "text":
        frames, column, id = read_plain_lines(file), None, None
    elif format == "conllu":
        frames, column, id = read_conllu(file, None if by_line else name or Path(file.shown).name), None, None
    elif format == "wikiextractor":
        frames = read_articles(file)
    elif format == "table":
        frames = read_cells(file, column)
    else:
        frames = read_json_lines(file) if format == "jsonl" else read_parquet_rows(file)
    count = 0
    for frame in frames:
        number = pl.col(LINE) if format == "text" else pl.int_range(count + 1, count + 1 + pl.len())
        numbered = pl.lit(f"{name}:" if name else "") + number.cast(pl.String)
        documents = arranged(frame, str(file), column, id, numbered)
        yield documents.with_columns(pl.col("id").cast(pl.String).fill_null(numbered))
        count += frame.height
