"""Files of topics that were made elsewhere."""

from dataclasses import dataclass

import polars as pl

from structured_topics.errors import InputError
from structured_topics.files.formulas import unescaped
from structured_topics.files.layout import find_layout, has_header
from structured_topics.files.streams import PathLike
from structured_topics.files.tables import Column, read_table, reject
from structured_topics.thesaurus.senses import SENSE, has_sense_id, parse_senses

TOPIC = Column("topic", ("id", "cid", "cluster id", "topic id"), "integer")
SIZE = Column("size", kind="integer")
MEMBERS = Column("senses", ("members", "words", "cluster"))
# A model's own `senses.tsv`
ROWS = (TOPIC, Column("word"), Column("pos", required=False), Column("sense", kind="integer"))


@dataclass(frozen=True)
class ImportedTopics:
    senses: pl.DataFrame  # topic, word, pos, sense, in the file's order; a sense is once in a topic
    listed: pl.DataFrame  # topic, and its `listed_size` as the thesis counts it: the pieces between commas
    repeats: int
    malformed: int


def read_topics(path: PathLike) -> ImportedTopics:
    """Read `id, senses` as the thesis writes topics, `id, size, members` as Watset does, or a sense a row."""
    columns = _columns(path)
    rows = read_table(path, columns)
    if rows.is_empty():
        raise InputError(f"{path}: the file holds no topics")
    reject(path, rows, pl.col("topic") < 0, "the topic id {} is negative", pl.col("topic"))
    return _from_rows(path, rows) if columns == ROWS else _from_lists(path, rows)


def _from_rows(path: PathLike, rows: pl.DataFrame) -> ImportedTopics:
    sense = pl.col("sense")
    reject(path, rows, ~sense.is_between(0, 10**9 - 1), "the sense id {} is out of range", sense)
    senses = rows.select("topic", unescaped(pl.col("word", "pos").fill_null("")), sense.cast(pl.Int32))
    listed = senses.group_by("topic", maintain_order=True).len("listed_size")
    return _counted(senses, listed, malformed=0)


def _from_lists(path: PathLike, rows: pl.DataFrame) -> ImportedTopics:
    topic, text = pl.col("topic"), pl.col("senses")
    reject(path, rows, ~topic.is_first_distinct(), "the topic id {} is used twice", topic)
    reject(path, rows, text.str.contains(r"^[,\s]*$"), "the topic {} has no members", topic)

    cause = "the members of topic {} are written as a Python list; join them with commas before saving"
    reject(path, rows, text.str.contains(r"""^\[['"].*['"]\]$"""), cause, topic)

    with_ids = 2 * rows["senses"].str.contains(r"#\d").sum() > rows.height
    separator = _separator(rows["senses"])
    # Words hold separators, so where there are sense ids an item ends only after one.
    item = rf"(?s).*?#\d+(\.0+)?\s*([{separator[0]}]|$)|.+$"
    pieces = text.str.extract_all(item) if with_ids else text.str.split(separator)
    listed_size = (
        text.str.strip_chars_end(separator[0] + " ").str.count_matches(separator[0], literal=True) + 1
    )
    if separator == " ":
        listed_size = pieces.list.eval(pl.element() != "").list.sum()
    if "size" in rows:
        cause = (
            "the topic {} lists fewer members than its size, so the list is cut short. "
            "A model's topics.tsv shows only the first words of a topic; its senses.tsv has them all"
        )
        reject(path, rows, listed_size < pl.col("size"), cause, topic)
    name = pl.col("name")
    items = (
        rows.select(topic, name=pieces)
        .explode("name")
        .with_columns(name.str.strip_suffix(separator[0]).str.strip_chars())
    )
    items = items.filter(name != "")
    sound = items.filter(has_sense_id(name) & ~name.str.contains(r"^#[A-Z]+#[\d.]+$")) if with_ids else items
    senses = parse_senses(sound["name"]).select(sound["topic"], pl.all())
    return _counted(senses, rows.select(topic, listed_size=listed_size), items.height - sound.height)


def _counted(senses: pl.DataFrame, listed: pl.DataFrame, malformed: int) -> ImportedTopics:
    repeats = senses.height - senses.select(list(SENSE)).n_unique()
    return ImportedTopics(senses.unique(maintain_order=True), listed, repeats, malformed)


def _columns(path: PathLike) -> tuple[Column, ...]:
    if has_header(path, ROWS):
        return ROWS
    layout = find_layout(path, (TOPIC, MEMBERS))
    if layout.has_header:
        return (TOPIC, SIZE, MEMBERS) if SIZE.places(layout.header) else (TOPIC, MEMBERS)
    first = next(layout.rows, pl.DataFrame(schema={"cells": pl.List(pl.String)}))
    sized = first["cells"].list.get(1, null_on_oob=True).str.contains(r"^\s*\d+\s*$")
    return (TOPIC, SIZE, MEMBERS) if 2 * sized.sum() > len(sized) else (TOPIC, MEMBERS)


def _separator(lists: pl.Series) -> str:
    """Where a space follows the commas, a bare comma is part of a word, as in `1,000`."""
    if not lists.str.contains(r"\D,|,\D|#[\d.]+,").any():
        shares = {other: lists.str.contains(other, literal=True).sum() / len(lists) for other in ";| "}
        if other := next((other for other, share in shares.items() if share > 0.5), None):
            return other
    return ", " if 2 * lists.str.count_matches(", ").sum() > lists.str.count_matches(",").sum() else ","
