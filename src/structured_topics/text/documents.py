"""The one reader of documents, from files or from memory.

Documents come as frames of a few megabytes: `id`, `text`, and then the user's own columns, which may differ
from file to file. A document that is empty keeps its row, with a null text. There is at least one frame.
"""

import contextlib
import json
import math
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby
from pathlib import Path, PurePosixPath
from typing import Any, Literal

import polars as pl

from structured_topics.errors import InputError, excerpt, line_error
from structured_topics.files.folders import Member, members_of
from structured_topics.files.layout import Column, find_layout, has_header
from structured_topics.files.streams import (
    EncodingError,
    InputFile,
    PathLike,
    batched_by_size,
    read_blocks,
    read_lines,
)
from structured_topics.files.tables import cell_at, reject_surplus
from structured_topics.text.conllu import sentence_texts
from structured_topics.text.file_types import TEXT_HEADINGS, Format, format_of, text_column

Paths = PathLike | Sequence[PathLike]
Split = Literal["lines", "files"]

ROWS_IN_BATCH = 10_000  # Where the rows' sizes are not known beforehand
_LINE = "\0line"  # No column of a user's is headed so.
_SCHEMA = pl.Schema({"id": pl.String, "text": pl.String, _LINE: pl.Int64})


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
        for frame in chain([next(frames, pl.DataFrame(schema=_SCHEMA))], frames):
            yield _with_line(frame) if with_line else frame.drop(_LINE)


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
        return _from_frame(source, column, id)
    if isinstance(source, bytes | Mapping) or not isinstance(source, Iterable):
        raise InputError(f"documents must be strings, a frame or paths, not {type(source).__name__}")
    items = iter(source)
    first = [item for _, item in zip(range(1), items, strict=False)]
    if first and isinstance(first[0], os.PathLike):
        return read_documents([*first, *items], column, id, encoding)
    if column or id or encoding != "utf-8":
        raise InputError("column, id and encoding apply to tables and files, and these are bare texts")
    if pandas and isinstance(source, pandas.Series):
        return _from_frame(source.to_frame("text"), None, None)
    return _from_texts(chain(first, items))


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
    return map(_with_line, _json_lines(file) if format == "jsonl" else _parquet(file))


def _with_line(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.rename({"line": "line_"}, strict=False).rename({_LINE: "line"})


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
    unused = [] if any(folder for *_, folder in found) else ["folder"]
    schema = {**_SCHEMA, "folder": pl.String}
    # A frame for each of many small files would cost more than reading them.
    for are_whole, run in groupby(found, lambda item: item[1] == "text" and not by_line):
        if are_whole:
            rows = ((name, "\n".join(read_lines(file)), 1, folder) for file, _, name, folder in run)
            for batch in batched_by_size(rows, lambda row: len(row[1])):
                yield pl.DataFrame(batch, schema, orient="row").with_columns(_text()).drop(unused)
            continue
        for file, format, name, folder in run:
            for frame in _rows(file, format, column, id, name if len(found) > 1 else None, by_line):
                yield (
                    frame
                    if unused or "folder" in frame
                    else frame.with_columns(folder=pl.lit(folder, pl.String))
                )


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
        frames, column, id = _lines(file), None, None
    elif format == "conllu":
        frames, column, id = _conllu(file, None if by_line else name or Path(file.shown).name), None, None
    elif format == "table":
        frames = _table(file, column)
    else:
        frames = _json_lines(file) if format == "jsonl" else _parquet(file)
    count = 0
    for frame in frames:
        number = pl.col(_LINE) if format == "text" else pl.int_range(count + 1, count + 1 + pl.len())
        numbered = pl.lit(f"{name}:" if name else "") + number.cast(pl.String)
        documents = _arranged(frame, str(file), column, id, numbered)
        yield documents.with_columns(
            pl.col("id").cast(pl.String).fill_null(numbered), _text().str.normalize()
        )
        count += frame.height


def _arranged(
    frame: pl.DataFrame, source: str, column: str | None, id: str | None, default_id: pl.Expr | pl.Series
) -> pl.DataFrame:
    """Put `id` and `text` first. Another column that is headed so gets an underscore."""
    headings = [heading for heading in frame.columns if heading != _LINE]
    text = _text_heading(source, headings, column)
    key = (
        _heading(source, headings, id, "--id")
        if id
        else next((h for h in headings if h.lower() == "id"), None)
    )
    for heading in filter(None, (text, key)):
        if frame.schema[heading].is_nested() or frame.schema[heading] == pl.Binary:
            raise InputError(
                f"{source}: the column {excerpt(heading)} holds {frame.schema[heading]}, not text"
            )
    others = [heading for heading in frame.columns if heading not in (text, key)]
    texts = pl.col(text).fill_nan(None) if frame.schema[text].is_float() else pl.col(text)
    return frame.select(
        (pl.nth(frame.columns.index(key)) if key else default_id).alias("id"),
        texts.cast(pl.String).alias("text"),
        *(
            frame[heading].alias(heading + "_" if heading in ("id", "text") else heading)
            for heading in others
        ),
    )


def _heading(source: str, headings: Sequence[str], wanted: str, option: str) -> str:
    places = Column(wanted).places(headings)
    if len(places) != 1:
        raise _no_column(source, headings, f"no single column is headed {excerpt(wanted)}", option)
    return headings[places[0]]


def _text_heading(source: str, headings: Sequence[str], column: str | None) -> str:
    if column:
        return _heading(source, headings, column, "--column")
    found = [headings[place] for place in text_column().places(headings)]
    if len(found) > 1:
        raise _no_column(
            source, headings, f"the columns {' and '.join(found)} may each be the text", "--column"
        )
    if not found:
        known = f"{', '.join(TEXT_HEADINGS[:-1])} or {TEXT_HEADINGS[-1]}"
        raise _no_column(source, headings, f"no column is headed {known}", "--column")
    return found[0]


def _no_column(source: str, headings: Sequence[str], cause: str, option: str) -> InputError:
    present = excerpt(", ".join(headings), 200)
    return InputError(f"{source}: {cause}. Its headings are {present}; name the right one with {option}")


def _text() -> pl.Expr:
    text = pl.col("text")
    return pl.when(text.str.contains(r"\S")).then(text).alias("text")


def _lines(file: InputFile) -> Iterator[pl.DataFrame]:
    for first, lines in read_blocks(file):
        frame = pl.DataFrame({"text": lines}).with_columns(pl.int_range(first, first + pl.len()).alias(_LINE))
        yield frame.filter(_text().is_not_null())


def _conllu(file: InputFile, name: str | None) -> Iterator[pl.DataFrame]:
    """The documents that `# newdoc` marks; without these, the file if it has a name, else each sentence."""
    grouped = groupby(sentence_texts(file), lambda sentence: sentence[1] or name or sentence[0])
    documents = ((key, list(sentences)) for key, sentences in grouped)
    rows = (
        (key if isinstance(key, str) else None, "\n".join(text for *_, text in sentences), sentences[0][0])
        for key, sentences in documents
    )
    for batch in batched_by_size(rows, lambda row: len(row[1])):
        yield pl.DataFrame(batch, _SCHEMA, orient="row")


def _table(file: InputFile, column: str | None) -> Iterator[pl.DataFrame]:
    layout = find_layout(file, [text_column(column)], keep_empty=True)
    if not layout.has_header:
        for rows in layout.rows:  # There is none in an empty file.
            _text_heading(str(file), rows["cells"][0].to_list(), column)
        return
    headings: list[str] = []
    for place, heading in enumerate(layout.header, start=1):
        headings.append(heading if heading and heading not in headings else f"{heading or 'column'}_{place}")
    for rows in layout.rows:
        reject_surplus(file, rows, layout.width, "; a text that holds the separator needs quotation marks")
        frame = rows.select(
            *(cell_at(at).alias(h) for at, h in enumerate(headings)), pl.col("line").alias(_LINE)
        )
        # A table of one column has no other way to hold an empty document than an empty row.
        yield frame if layout.width == 1 else frame.filter(pl.any_horizontal(pl.exclude(_LINE).is_not_null()))


def _json_lines(file: InputFile) -> Iterator[pl.DataFrame]:
    decoder, keys = json.JSONDecoder(strict=False, parse_int=str, parse_float=str), dict[str, None]()
    for first, lines in read_blocks(file):
        numbers = [number for number, line in enumerate(lines, first) if line.strip()]
        records = [_record(file, number, lines[number - first], decoder) for number in numbers]
        keys |= dict.fromkeys(chain.from_iterable(records))
        if records:
            columns = [_json_column(key, [record.get(key) for record in records]) for key in keys]
            yield pl.DataFrame([*columns, pl.Series(_LINE, numbers)])


def _record(file: InputFile, number: int, line: str, decoder: json.JSONDecoder) -> dict[str, Any]:
    try:
        record = decoder.decode(line)
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        raise line_error(file, number, f"{excerpt(line)} is not a JSON object, as every line must be")
    return record


def _json_column(key: str, values: list[Any]) -> pl.Series:
    """Values are kept as text, as a CSV file's are, since a key's type may change from line to line."""
    return _strings(
        key, [json.dumps(v, ensure_ascii=False) if isinstance(v, list | dict) else v for v in values]
    )


def _parquet(file: InputFile) -> Iterator[pl.DataFrame]:
    try:
        table = pl.scan_parquet(Path(file), glob=False, hive_partitioning=False)
        table = table.with_columns(pl.int_range(1, pl.len() + 1).alias(_LINE))
        yield from table.collect_batches(chunk_size=ROWS_IN_BATCH)
    except (pl.exceptions.PolarsError, OSError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"{file}: this is not a readable Parquet file ({cause})") from error


def _from_texts(texts: Iterable[Any]) -> Iterator[pl.DataFrame]:
    count, batches = 0, batched_by_size(texts, lambda text: len(text) if isinstance(text, str) else 0)
    for batch in chain([next(batches, [])], batches):
        frame = _checked_texts(batch).to_frame("text")
        yield frame.select(pl.int_range(count, count + pl.len()).alias("id"), _text())
        count += len(batch)


def _from_frame(table: Any, column: str | None, id: str | None) -> Iterator[pl.DataFrame]:
    source = "the frame"
    if isinstance(table, pl.DataFrame):
        frame, index = table, pl.int_range(table.height, eager=True)
    else:
        headings = list(map(str, table.columns))
        if len(set(headings)) < len(headings):
            raise InputError(f"{source} has two columns of the same name")
        text = _text_heading(source, headings, column)
        columns = zip(headings, (series for _, series in table.items()), strict=True)
        frame = pl.DataFrame(
            [_checked_texts(s.tolist()).alias(h) if h == text else _from_pandas(h, s) for h, s in columns]
        )
        index = _from_pandas("id", table.index.to_flat_index().to_series())
    documents = _arranged(frame, source, column, id, index).with_columns(_text())
    yield from documents.iter_slices(ROWS_IN_BATCH) if documents.height else [documents]


def _from_pandas(name: str, series: Any) -> pl.Series:
    try:
        return pl.Series(name, series)
    except (TypeError, ValueError, OverflowError, NotImplementedError):  # Objects of several types
        return _strings(name, series.tolist())


def _checked_texts(values: list[Any]) -> pl.Series:
    for kind in set(map(type, values)):
        if issubclass(kind, bytes | os.PathLike) or (
            issubclass(kind, Iterable) and not issubclass(kind, str)
        ):
            raise InputError(f"a document must be a string, not {kind.__name__}")
    return _strings("text", values)


def _strings(name: str, values: list[Any]) -> pl.Series:
    texts = [
        value if isinstance(value, str) else None if _is_missing(value) else str(value) for value in values
    ]
    try:
        return pl.Series(name, texts, pl.String)
    except UnicodeEncodeError:  # Half of an emoji, where a program cut a text short
        return pl.Series(name, [text and text.encode(errors="replace").decode() for text in texts], pl.String)


def _is_missing(value: Any) -> bool:
    if value is None or isinstance(value, float):
        return value is None or math.isnan(value)
    return "pandas" in sys.modules and sys.modules["pandas"].isna(value) is True
