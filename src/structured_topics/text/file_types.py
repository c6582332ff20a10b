"""The types of file that hold documents: how each is told, and how its rows are read."""

import json
import re
from collections.abc import Iterator
from itertools import chain, groupby
from pathlib import Path
from typing import Any, Literal

import polars as pl

from structured_topics.errors import InputError, excerpt, line_error
from structured_topics.files.folders import ARCHIVES
from structured_topics.files.layout import find_layout, first_lines
from structured_topics.files.streams import (
    InputFile,
    PathLike,
    batched_by_size,
    opened,
    read_blocks,
    read_lines,
    suffix_of,
)
from structured_topics.files.tables import cell_at, reject_surplus
from structured_topics.text import conllu
from structured_topics.text.document_frames import (
    LINE,
    ROWS_IN_BATCH,
    SCHEMA,
    as_strings,
    filled_text,
    text_column,
    text_heading,
    unused,
)

Format = Literal["text", "table", "jsonl", "parquet", "conllu", "wikiextractor"]

_BY_SUFFIX: dict[str, Format] = {
    **dict.fromkeys((".csv", ".tsv", ".xlsx"), "table"),
    **dict.fromkeys((".jsonl", ".ndjson"), "jsonl"),
    ".parquet": "parquet",
    ".conllu": "conllu",
}
# What cannot be read, with its suffixes and the way its content starts
_REFUSED = {
    "HTML": ((".html", ".htm", ".xhtml"), rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html\b)"),
    "XML": ((".xml", ".sgm", ".sgml"), rb"(\xef\xbb\xbf)?\s*<(\?xml|doc id=)"),
    "a PDF": ((".pdf",), rb"%PDF-\d"),
    "a word processor's file": ((".doc", ".docx", ".odt", ".rtf", ".pages"), rb"\{\\rtf"),
    "a presentation or e-book": ((".ppt", ".pptx", ".odp", ".epub"), None),
    "a spreadsheet other than .xlsx": ((".xls", ".xlsm", ".xlsb", ".ods", ".numbers"), None),
    "a picture": ((".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp"), rb"\x89PNG|\xff\xd8\xff|GIF8[79]a"),
    "an archive that is not unpacked": ((*ARCHIVES, ".7z", ".rar"), rb"(?s)PK\x03\x04|.{257}ustar[ \0]"),
    "a binary file": ((".bin", ".pkl", ".pickle", ".npy", ".npz", ".feather", ".arrow", ".sqlite"), None),
}
_ARTICLE = re.compile(r'<doc id="(\d+)" url="([^"]*)" title="(.*)">')
_JSON = json.JSONDecoder(strict=False, parse_int=str, parse_float=str)
_ADVICE = "save its text as plain text, CSV or JSON Lines"


def format_of(path: PathLike, column: str | None = None) -> Format:
    """`column` is a heading that the user has named. Formats that hold no plain text are refused."""
    suffix = suffix_of(path)
    if suffix == ".xlsx":
        return "table"
    with opened(path) as stream:
        start = stream.read(512)
    if start.startswith(b"PAR1\x15"):
        return "parquet"
    if re.match(rb'(\xef\xbb\xbf)?\s*<doc id="\d+" url="', start):
        return "wikiextractor"
    if re.match(rb"\s*<mediawiki\b", start):
        raise InputError(f"{path}: this is a dump of a wiki; extract its text with WikiExtractor first")
    for name, (suffixes, magic) in _REFUSED.items():
        if suffix in suffixes or (magic and re.match(magic, start)):
            raise InputError(f"{path}: this is {name}, which cannot be read; {_ADVICE}")
    return _BY_SUFFIX.get(suffix) or _by_lines(path, column)


def _by_lines(path: PathLike, column: str | None) -> Format:
    lines = first_lines(path)
    first = lines[0].strip() if lines else ""
    if first.startswith("{") and _json_objects([first]):
        return "jsonl"
    if suffix_of(path) == ".json" or re.match(r'\[\s*\{\s*"|\{\s*"[^"]*"\s*:', "".join(lines[:3])):
        raise InputError(f"{path}: this is JSON, but not JSON Lines, which has an object a line; {_ADVICE}")
    if 2 * sum(conllu.LINE.match(line) is not None for line in lines) > len(lines):
        return "conllu"
    # Prose may be indented with tabs, but does not have the same number of them inside every line.
    if len(lines) > 1 and len(tabs := {line.strip().count("\t") for line in lines}) == 1 and tabs != {0}:
        return "table"
    # Prose has a space after its commas, and may start with the heading "Abstract".
    cells = re.split(r"\t|[,;|](?! )", first)
    return "table" if (len(cells) > 1 or column) and text_column(column).places(cells) else "text"


def read_plain_lines(file: InputFile) -> Iterator[pl.DataFrame]:
    for first, lines in read_blocks(file):
        frame = pl.DataFrame({"text": lines}).with_columns(pl.int_range(first, first + pl.len()).alias(LINE))
        yield frame.filter(filled_text().is_not_null())


def read_conllu(file: InputFile, name: str | None) -> Iterator[pl.DataFrame]:
    """The documents that `# newdoc` marks; without these, the file if it has a name, else each sentence."""
    grouped = groupby(conllu.sentence_texts(file), lambda sentence: sentence[1] or name or sentence[0])
    documents = ((key, list(sentences)) for key, sentences in grouped)
    rows = (
        (key if isinstance(key, str) else None, "\n".join(text for *_, text in sentences), sentences[0][0])
        for key, sentences in documents
    )
    for batch in batched_by_size(rows, lambda row: len(row[1])):
        yield pl.DataFrame(batch, SCHEMA, orient="row")


def read_articles(file: InputFile) -> Iterator[pl.DataFrame]:
    """What WikiExtractor writes by default, with the columns that its `--json` has."""
    schema = pl.Schema({**SCHEMA, "url": pl.String(), "title": pl.String()})
    for batch in batched_by_size(_articles(file), lambda row: len(row[1])):
        yield pl.DataFrame(batch, schema, orient="row")


def _articles(file: InputFile) -> Iterator[tuple[str, str, int, str, str]]:
    lines = enumerate(read_lines(file), start=1)
    for number, line in lines:
        if not line.strip():
            continue
        if not (opening := _ARTICLE.fullmatch(line.strip())):
            raise line_error(file, number, f"{excerpt(line)} stands outside WikiExtractor's <doc> tags")
        body = []
        for _, paragraph in lines:
            if paragraph.strip() == "</doc>":
                break
            body.append(paragraph)
        else:
            raise line_error(file, number, "the file ends inside this article; extract it again")
        yield opening[1], "\n".join(body[1:]).strip(), number, opening[2], opening[3]  # It repeats its title.


def read_cells(file: InputFile, column: str | None) -> Iterator[pl.DataFrame]:
    layout = find_layout(file, [text_column(column)], keep_empty=True)
    if not layout.has_header:
        for rows in layout.rows:  # There is none in an empty file.
            text_heading(str(file), rows["cells"][0].to_list(), column)
        return
    headings: list[str] = []
    for place, heading in enumerate(layout.header, start=1):
        headings.append(unused(heading or f"column_{place}", headings))
    for rows in layout.rows:
        reject_surplus(file, rows, layout.width, "; a text that holds the separator needs quotation marks")
        frame = rows.select(
            *(cell_at(at).alias(h) for at, h in enumerate(headings)), pl.col("line").alias(LINE)
        )
        # A table of one column has no other way to hold an empty document than an empty row.
        yield frame if layout.width == 1 else frame.filter(pl.any_horizontal(pl.exclude(LINE).is_not_null()))


def read_json_lines(file: InputFile) -> Iterator[pl.DataFrame]:
    """Values are kept as text, as a CSV file's are, since a key's type may change from line to line."""
    keys: dict[str, None] = {}
    for first, block in read_blocks(file):
        lines = {number: line for number, line in enumerate(block, first) if line.strip()}
        if (records := _json_objects(list(lines.values()))) is None:
            number = next(number for number, line in lines.items() if not _json_objects([line]))
            raise line_error(
                file, number, f"{excerpt(lines[number])} is not a JSON object, as every line must be"
            )
        keys |= dict.fromkeys(chain.from_iterable(records))
        if records:
            columns = {key: _json_column([record.get(key) for record in records]) for key in keys}
            yield pl.DataFrame({**columns, LINE: list(lines)})


def _json_objects(lines: list[str]) -> list[dict[str, Any]] | None:
    """An object for each line, or None. One call for many lines takes a third of the time."""
    try:
        records = _JSON.decode(f"[{','.join(lines)}]")
    except (ValueError, RecursionError):
        return None
    return records if len(records) == len(lines) and set(map(type, records)) <= {dict} else None


def _json_column(values: list[Any]) -> pl.Series:
    if set(map(type, values)) & {list, dict}:
        values = [json.dumps(v, ensure_ascii=False) if isinstance(v, list | dict) else v for v in values]
    return as_strings("", values).str.normalize()


def read_parquet_rows(file: InputFile) -> Iterator[pl.DataFrame]:
    try:
        table = pl.scan_parquet(Path(file), glob=False, hive_partitioning=False)
        table = table.with_columns(
            pl.col(pl.String).str.normalize(), pl.int_range(1, pl.len() + 1).alias(LINE)
        )
        height = table.select(pl.len()).collect().item()
        for rows in table.collect_batches(chunk_size=ROWS_IN_BATCH):
            if file.on_progress and rows.height:
                file.on_progress(rows[LINE][-1] / height)
            yield rows
    except (pl.exceptions.PolarsError, OSError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"{file}: this is not a readable Parquet file ({cause})") from error
