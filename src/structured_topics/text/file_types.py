"""Tell in which format a file holds documents, from its name and its first lines."""

import json
import re
from typing import Literal

from structured_topics.errors import InputError
from structured_topics.files.folders import ARCHIVES
from structured_topics.files.layout import Column, first_lines
from structured_topics.files.streams import PathLike, opened, suffix_of
from structured_topics.text import conllu

Format = Literal["text", "table", "jsonl", "parquet", "conllu"]

TEXT_HEADINGS = ("text", "paragraph", "sentence", "body", "content", "abstract")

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
    for name, (suffixes, magic) in _REFUSED.items():
        if suffix in suffixes or (magic and re.match(magic, start)):
            raise InputError(f"{path}: this is {name}, which cannot be read; {_ADVICE}")
    return _BY_SUFFIX.get(suffix) or _by_lines(path, column)


def text_column(column: str | None = None) -> Column:
    return Column(column) if column else Column(TEXT_HEADINGS[0], TEXT_HEADINGS[1:], option="--column")


def _by_lines(path: PathLike, column: str | None) -> Format:
    lines = first_lines(path)
    first = lines[0].strip() if lines else ""
    if first.startswith("{") and _is_json(first):
        return "jsonl"
    if suffix_of(path) == ".json" or re.match(r'\[\s*\{\s*"|\{\s*"[^"]*"\s*:', "".join(lines[:3])):
        raise InputError(f"{path}: this is JSON, but not JSON Lines, which has an object a line; {_ADVICE}")
    if 2 * sum(conllu.LINE.match(line) is not None for line in lines) > len(lines):
        return "conllu"
    # Prose has a space after its commas, and may start with the heading "Abstract".
    cells = re.split(r"\t|[,;|](?! )", first)
    return "table" if (len(cells) > 1 or column) and text_column(column).places(cells) else "text"


def _is_json(line: str) -> bool:
    try:
        json.loads(line, strict=False)
    except (ValueError, RecursionError):
        return False
    return True
