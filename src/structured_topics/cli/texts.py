"""How `categorize` and `disambiguate` take their texts, and answer for many piece by piece."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from structured_topics.errors import InputError, line_error, printable

if TYPE_CHECKING:
    import polars as pl

TextArgument = Annotated[
    str | None,
    typer.Argument(help="A text, or a path as for --file. Without either, standard input is one text."),
]
FileOption = Annotated[
    Path | None,
    typer.Option(
        help="Many texts: a file with one a line, a table, a folder or an archive. `-` is standard input."
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]

DOCUMENTS_AT_ONCE = 5000
_FILE_NAME = (
    r"(?i)[^\s:]*/[^\s:]*\.[a-z]\w{1,6}"
    r"|[^\s:]*\.(txt|md|csv|tsv|xlsx|parquet|jsonl?|conllu|pdf|docx?|html?|zip|tar|tgz|gz|bz2|xz)"
)


@dataclass(frozen=True)
class Source:
    """One `text`, or else the `path` of many."""

    text: str | None
    path: Path | None
    column: str | None
    id: str | None
    encoding: str

    def __post_init__(self) -> None:
        if self.text is not None and self.path is not None:
            raise InputError("give a text or --file, not both")
        if self.text is None and self.path is None and sys.stdin.isatty():
            raise InputError("give a text, a file of texts with --file, or a text on standard input")
        if self.file is None and (self.column or self.id):
            raise InputError("--column and --id apply to a table, and this is one text; give it with --file")

    @property
    def file(self) -> str | None:
        """The path to read, even if it stands in the place of the text. A misspelt one is no text either."""
        if self.path is not None:
            return str(self.path)
        text = self.text or ""
        is_path = re.fullmatch(_FILE_NAME, text) or (re.search(r"\w", text) and os.path.exists(text))  # noqa: PTH110
        return text if is_path else None

    def one_text(self) -> str:
        """The argument, or all of standard input with its line ends as they are."""
        from structured_topics.categorization import MAX_CHARACTERS
        from structured_topics.files.streams import check_encoding

        if self.text not in (None, "-"):
            if self.encoding != "utf-8":
                raise InputError(
                    "--encoding applies to files and standard input, and this text is an argument"
                )
            return str(self.text)
        check_encoding(self.encoding)
        content = sys.stdin.buffer.read(4 * MAX_CHARACTERS + 1)  # A character has up to four bytes.
        if len(content) > 4 * MAX_CHARACTERS:
            raise InputError(f"standard input: {_too_long()}; `--file -` reads a text a line")
        try:
            return content.decode(self.encoding).removeprefix("\ufeff")
        except UnicodeDecodeError as error:
            cause = f"this is not {self.encoding.upper()} text; name its encoding with --encoding"
            raise InputError(f"standard input: {cause}") from error

    def documents(self) -> Iterator["pl.DataFrame"]:
        """Frames of `id, text, line` and the user's columns, so few at once that their answers stay small."""
        from structured_topics.categorization import MAX_CHARACTERS
        from structured_topics.text.documents import read_documents

        for frame in read_documents(str(self.file), self.column, self.id, self.encoding, with_line=True):
            for row in frame.filter(frame["text"].str.len_chars() > MAX_CHARACTERS).iter_rows(named=True):
                raise line_error(f"{self.file}, document {row['id']}", row["line"], _too_long())
            yield from frame.iter_slices(DOCUMENTS_AT_ONCE)


def _too_long() -> str:
    from structured_topics.categorization import MAX_CHARACTERS

    return f"the text is longer than the limit of {MAX_CHARACTERS:,} characters"


def under_headings(documents: "pl.DataFrame", answers: "pl.Series") -> str:
    """Each document's answer, indented below its line, and its id where that says more."""
    import polars as pl

    line, name = pl.format("line {}", "line"), printable(pl.col("id").cast(pl.String))
    heading = (
        pl.when(name == pl.col("line").cast(pl.String))
        .then(line)
        .otherwise(pl.format("{}, id {}", line, name))
    )
    indented = pl.lit(answers).str.replace_all("\n", "\n  ", literal=True)
    return documents.select(pl.format("{}\n  {}\n", heading.fill_null(line), indented).str.join("")).item()


def json_records(documents: "pl.DataFrame", **fields: "pl.Series") -> str:
    """An object for each document, of its `line`, `id` and other `columns`, and of fields that are JSON."""
    import polars as pl

    # JSON has no bytes, such as the pictures in a Parquet file.
    own = [column for column in documents.drop("id", "text", "line") if "Binary" not in str(column.dtype)]
    columns = [pl.lit(pl.DataFrame(own).to_struct("columns"))] if own else []
    opening = pl.struct("line", "id", *columns).struct.json_encode().str.strip_suffix("}")
    rest = (part for name, values in fields.items() for part in (pl.lit(f',"{name}":'), pl.lit(values)))
    return documents.select(pl.concat_str(opening, *rest, pl.lit("}")).str.join(",\n")).item()


def json_array(pieces: Iterable[str]) -> Iterator[str]:
    opened = False
    for piece in pieces:
        yield (",\n" if opened else "[\n") + piece
        opened = True
    yield "\n]\n" if opened else "[]\n"


def joined_by_text(rows: "pl.DataFrame", count: int, separator: str) -> "pl.Series":
    """For each of so many texts, the `shown` of its rows as one string, which is empty if it has none."""
    from structured_topics.runs import lists_by_row

    return lists_by_row(rows["shown"], rows["text"], count).list.join(separator)
