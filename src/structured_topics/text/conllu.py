"""Corpora in CoNLL-U, from any parser and in any language."""

import re
from collections.abc import Iterator
from itertools import chain

import polars as pl

from structured_topics.errors import excerpt, line_error
from structured_topics.files.streams import PathLike, read_blocks, read_lines
from structured_topics.files.tables import reject

FIELDS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "relation", "deps", "misc")
LINE = re.compile(r"\d+([-.]\d+)?(\t[^\t]+){9}\s*$|# *\w+( \w+)? *=|# *new(doc|par)\s*$")
_NO_WORD = f"CoNLL-U has {len(FIELDS)} fields with tabs between them, unlike {{}}"
_NEW_DOCUMENT = re.compile(r"# *newdoc\b(?: +id *= *(.*\S))?")


def parsed_batches(path: PathLike) -> Iterator[pl.DataFrame]:
    """Frames of whole sentences: `sentence, token, lemma, pos, head, relation`.

    `head` is the distance to the token's head, and 0 if it has none.
    """
    held = None
    for first, lines in read_blocks(path):
        rows = _words(path, first, lines)
        rows = rows if held is None else pl.concat([held, rows])
        last_sentence = (rows["id"] == 1).arg_true().last() or 0
        yield _sentences(path, rows[:last_sentence])
        held = rows[last_sentence:]
    if held is not None:
        yield _sentences(path, held)


def sentence_texts(path: PathLike) -> Iterator[tuple[int, str | None, str]]:
    """Each sentence as it was written, with its line and the id of its `newdoc`, if the file marks these."""
    document, documents = None, 0
    start, pieces, covered = 0, list[str](), 0
    for number, line in enumerate(chain(read_lines(path), [""]), start=1):
        cells = line.strip().split("\t")
        if pieces and (not line.strip() or line[0] == "#"):
            yield start, document, "".join(pieces).rstrip()
            pieces, covered = [], 0
        if opening := _NEW_DOCUMENT.match(line):
            documents += 1
            document = opening[1] or str(documents)
        elif line.strip() and line[0] != "#":
            if len(cells) != len(FIELDS) or not LINE.match(line):
                raise line_error(path, number, _NO_WORD.format(excerpt(line)))
            # A range (`1-2 del`) is written in place of its words, and an empty node (`1.1`) not at all.
            if "." not in cells[0] and (last := int(cells[0].rpartition("-")[2][:9])) > covered:
                start, covered = start if pieces else number, last
                pieces.append(cells[1] if "SpaceAfter=No" in cells[-1] else cells[1] + " ")


def _words(path: PathLike, first: int, lines: list[str]) -> pl.DataFrame:
    text, cells = pl.col("text"), pl.col("cells")
    rows = pl.DataFrame({"text": lines}).with_row_index("line", first).with_columns(text.str.strip_chars())
    # Besides comments, ranges (`1-2`) and empty nodes (`1.1`) are not words of the tree.
    rows = rows.filter(~text.str.contains(r"^(#|$|\d+[-.]\d+\t)")).select("line", cells=text.str.split("\t"))
    reject(path, rows, cells.list.len() != len(FIELDS), _NO_WORD, cells.list.join("\t"))
    rows = rows.select("line", *(cells.list.get(index).alias(name) for index, name in enumerate(FIELDS)))
    for name, pattern in {"id": r"^\d{1,9}$", "head": r"^(\d{1,9}|_)$"}.items():
        reject(path, rows, ~pl.col(name).str.contains(pattern), f"the {name} {{}} is no number", pl.col(name))
    return rows.with_columns(pl.col("id", "head").replace("_", "0").cast(pl.Int32))


def _sentences(path: PathLike, rows: pl.DataFrame) -> pl.DataFrame:
    position, head = pl.col("id"), pl.col("head")
    rows = rows.with_columns(sentence=(position == 1).cum_sum().cast(pl.Int64))
    misplaced = (position != 1) & (position != position.shift(fill_value=0) + 1)
    reject(path, rows, misplaced, "the id {} does not follow the one before", position)
    reject(path, rows, head > pl.len().over("sentence"), "the head {} is not in the sentence", head)
    return rows.select(
        "sentence",
        "relation",
        token="form",
        lemma=pl.when(pl.col("lemma") == "_").then("form").otherwise("lemma"),
        pos=pl.when(pl.col("upos") == "_").then("xpos").otherwise("upos"),
        head=pl.when(head > 0).then(head - position).otherwise(0),
    )
