"""The marks in filled sheets, and the sheet in which the explorer saves its own."""

import csv
import fcntl
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import polars as pl
from xopen import xopen

from structured_topics.annotations.sheets import QUESTIONS, key, keys
from structured_topics.errors import InputError
from structured_topics.files.formulas import escaped_cell, unescaped_cell
from structured_topics.files.layout import find_layout
from structured_topics.files.rows import delimited_rows
from structured_topics.files.streams import write_text
from structured_topics.files.tables import Column, read_table, reject

EXPLORER_SHEET = "explorer.tsv"

YES = ("yes", "y", "1", "1.0", "true", "x", "ja", "wahr", "oui", "vrai")
NO = ("no", "n", "0", "0.0", "false", "nein", "falsch", "non", "faux")
WITHDRAWN = "withdrawn"  # An empty cell would let the answer come back from an older copy of the sheet.

COLUMNS = (
    Column("annotator", required=False),
    Column("model"),
    Column("key"),
    *(Column(question, required=False) for question in QUESTIONS),
)
MARKS = pl.Schema(
    {
        "file": pl.String,
        "line": pl.Int64,
        "annotator": pl.String,
        "model": pl.String,
        "question": pl.String,
        "subject": pl.String,
        "mark": pl.Boolean,
    }
)
_KEY = "t[0-9a-f]{16}" + "-[0-9a-f]{6}" * (len(QUESTIONS) - 1)
_SHEET_CELL = re.compile(
    rf"(?:^|[\t,;|])\"?(?:{_KEY}|{'|'.join(QUESTIONS)})\"?(?:[\t,;|\r]|$)".encode(), re.I | re.M
)


def read_marks(files: Sequence[Path]) -> pl.DataFrame:
    """A row a mark, with the `conflict` that keeps it from counting, if there is one.

    The explorer's sheet has the last word on what a person has answered. A person whose other sheets
    disagree has not answered.
    """
    marks = pl.concat([pl.DataFrame(schema=MARKS), *(_marks(file) for file in files if _is_sheet(file))])
    persons = {name: person(name) for name in marks["annotator"].unique()}
    named = marks.with_columns(pl.col("annotator").first().over(pl.col("annotator").replace(persons)))
    same = ("annotator", "model", "question", "subject")
    mark, latest = pl.col("mark"), pl.col("file").is_in(_explorer_sheet(files))
    decisive = latest | ~latest.any().over(same)
    conflict = (
        pl.when(mark.filter("decisive").n_unique().over(same) > 1)
        .then(pl.lit("the annotator also gives the opposite answer"))
        .when(mark.ne_missing(mark.filter("decisive").first().over(same)))
        .then(pl.lit("the annotator has changed this answer in the explorer"))
    )
    decided = named.with_columns(decisive=decisive).with_columns(conflict=conflict).drop("decisive")
    return decided.drop_nulls("mark").unique([*same, "mark"], keep="first", maintain_order=True)


def person(name: str) -> str:
    """What all the ways of typing one name have in common."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def with_topics(marks: pl.DataFrame, model: str, topics: pl.DataFrame) -> pl.DataFrame:
    """A model's marks with the `topic` that each is about. It is null if the mark is stale."""
    own = marks.filter(pl.col("model") == model)
    marked = topics.filter(("t" + pl.col("fingerprint")).is_in(own["subject"].str.head(17).implode()))
    subjects = pl.DataFrame(
        [
            (topic, question, _subject(its_key, question))
            for topic, its_key in zip(marked["topic"], keys(marked), strict=True)
            for question in QUESTIONS
        ],
        {"topic": topics["topic"].dtype, "question": pl.String, "subject": pl.String},
        orient="row",
    ).unique(["question", "subject"], keep="first")
    return own.join(subjects, on=["question", "subject"], how="left", maintain_order="left")


def save_marks(
    folder: Path, annotator: str, model: str, topic: dict[str, Any], marks: dict[str, bool | None]
) -> None:
    """Put some answers about a topic in the explorer's sheet. None withdraws one. No other cell changes."""
    folder.mkdir(parents=True, exist_ok=True)
    sheet, its_key = folder / EXPLORER_SHEET, key(topic)
    with (folder / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        rows, place = _open_sheet(sheet)
        own = [
            row
            for row in rows[1:]
            if person(unescaped_cell(row[place["annotator"]])) == person(annotator)
            and unescaped_cell(row[place["model"]]) == model
        ]
        target = next((row for row in own if row[place["key"]] == its_key), None)
        if target is None:
            rows.append(target := [""] * len(rows[0]))
            for name, text in {"annotator": annotator.strip(), "model": model, "key": its_key}.items():
                target[place[name]] = escaped_cell(text)
        for question, mark in marks.items():
            for row in own:  # The topic may stand in another row too, with the labels of an earlier run.
                if _subject(row[place["key"]], question) == _subject(its_key, question):
                    row[place[question]] = ""
            target[place[question]] = {True: YES[0], False: NO[0], None: WITHDRAWN}[mark]
        content = io.StringIO()
        csv.writer(content, delimiter="\t", lineterminator="\n").writerows(rows)
        write_text(sheet, content.getvalue())


def _open_sheet(sheet: Path) -> tuple[list[list[str]], dict[str, int]]:
    """All the cells of the explorer's sheet, the header first, and the place of each of our columns."""
    batches = delimited_rows(sheet, "\t") if sheet.exists() else ()
    rows = [cells for batch in batches for cells in batch["cells"].to_list()]
    if rows and not all(any(map(column.is_named, rows[0])) for column in COLUMNS if column.required):
        raise InputError(f"{sheet} must be tab-separated and start with its header; give it another name")
    rows = _padded(rows or [[]])
    rows[0] += [column.name for column in COLUMNS if not any(map(column.is_named, rows[0]))]
    return _padded(rows), {column.name: [*map(column.is_named, rows[0])].index(True) for column in COLUMNS}


def _padded(rows: list[list[str]]) -> list[list[str]]:
    width = max(map(len, rows))
    return [row + [""] * (width - len(row)) for row in rows]


def _explorer_sheet(files: Sequence[Path]) -> list[str]:
    """The one at the top of the folder, if it is there. Those further down are copies, or other people's."""
    named = (file for file in files if file.name == EXPLORER_SHEET)
    return [str(file) for file in named if all(other.is_relative_to(file.parent) for other in files)]


def _is_sheet(file: Path) -> bool:
    """A text with neither a key nor a question in a cell, such as a README, cannot hold a mark."""
    if file.suffix.lower() == ".xlsx":
        return True
    try:
        with xopen(file, "rb", threads=0) as stream:
            # Without its zero bytes a sheet in UTF-16 is known too, and so is refused and not passed over.
            return bool(_SHEET_CELL.search(stream.read().replace(b"\0", b"")))
    except (OSError, EOFError):
        return True  # The reader will name the fault.


def _marks(file: Path) -> pl.DataFrame:
    """The cells that are filled in. A withdrawal is a null mark."""
    layout = find_layout(file, COLUMNS)
    if not layout.has_header or not set(layout.positions) & set(QUESTIONS):
        raise InputError(f"{file}: a sheet needs its header, with the columns model, key and interpretable")
    rows = read_table(file, COLUMNS).with_columns(pl.col("key", *QUESTIONS).str.to_lowercase())
    reject(file, rows, ~pl.col("key").str.contains(f"^{_KEY}$"), "the key {} has been altered", pl.col("key"))
    cells = rows.unpivot(QUESTIONS, index="line").drop_nulls().sort("line", maintain_order=True)
    known = pl.col("value").is_in([*YES, *NO, WITHDRAWN])
    reject(file, cells, ~known, "the answer {} is neither yes nor no", pl.col("value"))
    return pl.DataFrame(list(_answers(file, rows)), MARKS, orient="row")


def _answers(file: Path, rows: pl.DataFrame) -> Iterator[tuple]:
    """A row without a name is by the sheet's one annotator, or else by a person named after the sheet."""
    names = rows["annotator"].drop_nulls().to_list()
    author = names[0] if len(set(map(person, names))) == 1 else str(file)
    for row in rows.iter_rows(named=True):
        source = (
            str(file),
            row["line"],
            unescaped_cell(row["annotator"] or author),
            unescaped_cell(row["model"]),
        )
        for question in filter(row.get, QUESTIONS):
            mark = None if row[question] == WITHDRAWN else row[question] in YES
            yield *source, question, _subject(row["key"], question), mark


def _subject(row_key: str, question: str) -> str:
    """The pieces of a key that a question is about: the topic, and any labels that are judged."""
    pieces, asked = row_key.strip().lower().split("-"), QUESTIONS.index(question)
    return "-".join(pieces[:1] + pieces[asked : asked + 1])
