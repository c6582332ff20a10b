"""Files of topics that were made elsewhere."""

from dataclasses import dataclass

import polars as pl

from structured_topics.errors import InputError
from structured_topics.files.layout import find_layout
from structured_topics.files.streams import PathLike
from structured_topics.files.tables import Column, read_table, reject
from structured_topics.thesaurus.senses import SENSE, has_sense_id, parse_senses

TOPIC = Column("topic", ("id", "cid", "cluster id", "topic id"), "integer")
SIZE = Column("size", kind="integer")
MEMBERS = Column("senses", ("members", "words", "cluster"))

# Words hold commas, so an item ends only at a comma that follows a sense id.
_ITEM = r"(?s).*?#\d+(\.0+)?\s*(,|$)|.+$"


@dataclass(frozen=True)
class ImportedTopics:
    senses: pl.DataFrame  # topic, word, pos, sense, in the file's order; a sense is once in a topic
    listed: pl.DataFrame  # topic, and its `listed_size` as the thesis counts it: the pieces between commas
    repeats: int
    malformed: int


def read_topics(path: PathLike) -> ImportedTopics:
    """Read `id, senses` as the thesis writes topics, or `id, size, members` as Watset and others do."""
    rows = read_table(path, _columns(path))
    topic, text = pl.col("topic"), pl.col("senses")
    if rows.is_empty():
        raise InputError(f"{path}: the file holds no topics")
    reject(path, rows, topic < 0, "the topic id {} is negative", topic)
    reject(path, rows, ~topic.is_first_distinct(), "the topic id {} is used twice", topic)
    reject(path, rows, text.str.contains(r"^[,\s]*$"), "the topic {} has no members", topic)

    with_ids = 2 * rows["senses"].str.contains(r"#\d").sum() > rows.height
    pieces = text.str.extract_all(_ITEM) if with_ids else text.str.split(_word_separator(rows["senses"]))
    name = pl.col("name")
    items = (
        rows.select(topic, name=pieces)
        .explode("name")
        .with_columns(name.str.strip_suffix(",").str.strip_chars())
    )
    items = items.filter(name != "")
    sound = items.filter(has_sense_id(name) & ~name.str.contains(r"^#[A-Z]+#[\d.]+$")) if with_ids else items
    senses = parse_senses(sound["name"]).select(sound["topic"], pl.all())
    return ImportedTopics(
        senses=senses.unique(maintain_order=True),
        listed=rows.select(topic, listed_size=text.str.strip_chars_end(", ").str.count_matches(",") + 1),
        repeats=senses.height - senses.select(list(SENSE)).n_unique(),
        malformed=items.height - sound.height,
    )


def _columns(path: PathLike) -> tuple[Column, ...]:
    layout = find_layout(path, (TOPIC, MEMBERS))
    if layout.has_header:
        return TOPIC, MEMBERS
    first = next(layout.rows, pl.DataFrame(schema={"cells": pl.List(pl.String)}))
    sized = first["cells"].list.get(1, null_on_oob=True).str.contains(r"^\s*\d+\s*$")
    return (TOPIC, SIZE, MEMBERS) if 2 * sized.sum() > len(sized) else (TOPIC, MEMBERS)


def _word_separator(lists: pl.Series) -> str:
    """Where a space follows the commas, a bare comma is part of a word, as in `1,000`."""
    return ", " if 2 * lists.str.count_matches(", ").sum() > lists.str.count_matches(",").sum() else ","
