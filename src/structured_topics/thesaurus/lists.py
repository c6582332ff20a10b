"""The neighbour lists of any thesaurus file, before its neighbours are known to be senses."""

import warnings
from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl
from numpy.typing import NDArray

from structured_topics.errors import InputError, InputWarning, excerpt, line_error
from structured_topics.files.layout import find_layout
from structured_topics.files.streams import PathLike
from structured_topics.files.tables import Column, read_batches, read_table, reject
from structured_topics.parallel import prefetched
from structured_topics.progress import track
from structured_topics.thesaurus.scanner import Items, Names, scan, spans_of
from structured_topics.thesaurus.senses import has_sense_id, parse_senses, split_tags

Kind = Literal["ddt", "edge list", "sense inventory", "plain thesaurus"]

LIST_COLUMNS = (
    Column("word", ("term", "lemma", "word#POS")),
    Column("cid", ("sense", "sense id"), "integer"),
    Column("cluster", ("neighbours", "neighbors", "similar terms"), required=False),
    Column("isas", ("isa", "hypernyms"), required=False),
)
EDGE_COLUMNS = (
    Column("source", ("from", "node1")),
    Column("target", ("to", "node2")),
    Column("weight", ("value", "score", "similarity", "sim", "strength", "count"), "number", required=False),
)
PAIR_COLUMNS = (
    Column("source", ("word", "word1", "word_i", "term", "term1")),
    Column("target", ("neighbour", "neighbor", "word2", "word_j", "term2")),
    Column("weight", ("score", "similarity", "sim"), "number"),
)

# A name that swallowed a broken item before it: `a#NN#0:x,b#NN#1` or `a:0.5,b#NN#1`
_SWALLOWED_ITEM = r"(.#\d+(:[^,]*)?|\D:\d+\.\d+),.+#\d|.#\d+:\S* .+#\d|\n"
# Without sense ids, `a:x, b` is surely two items, but `a, b` may be a word, as `Paris, Texas` is.
_SWALLOWED_WORD = r"\D:\S*(,|  ).*\pL|\n"
_DOUBTFUL_WORD = r"\pL(,|  ).|.(,|  ) *\pL"
_FORMS = {True: "word#sense:weight", False: "word:weight"}  # With sense ids, and without
_MAX_WEIGHT = float(np.finfo(np.float32).max)
_LEAST_WEIGHT = float(np.finfo(np.float32).smallest_subnormal)


@dataclass(frozen=True)
class Lists:
    """Weighted edges between rows of `names`, which may repeat."""

    kind: Kind
    names: pl.DataFrame  # word, pos and sense, which is null for a bare word
    sources: NDArray[np.int32]
    targets: NDArray[np.int32]
    weights: NDArray[np.float32]


def read_lists(path: PathLike) -> Lists:
    """Read a DDT, an edge list, a sense inventory or a plain thesaurus, and say which it is."""
    layout = find_layout(path, LIST_COLUMNS)
    first = next(layout.rows, pl.DataFrame(schema={"cells": pl.List(pl.String)}))
    lists = first["cells"].head(1000).list.get(layout.positions.get("cluster", 2), null_on_oob=True)
    if not first.height:
        raise InputError(f"{path}: the file holds no thesaurus entries")
    items = lists.str.count_matches(":").sum()
    if not layout.has_header and 2 * lists.str.contains(":").sum() <= (lists != "").sum():
        return _read_pairs(path)
    with_senses = 2 * lists.str.count_matches(r"#\d+(\.0+)?:").sum() >= items
    return _read_entries(path, with_senses)


def _read_entries(path: PathLike, with_senses: bool) -> Lists:
    """A line a sense, with its neighbours in one cell."""
    known, batches, edges, row_count = Names(), [], [], 0
    own_name = pl.format("{}#{}", "word", "cid") if with_senses else pl.col("word")
    # Reading, cutting and numbering each have a thread.
    cut = (
        (batch, _items(path, batch, with_senses)) for batch in prefetched(read_batches(path, LIST_COLUMNS))
    )
    for batch, items in track(prefetched(cut), "Reading the thesaurus"):
        own = known.number(spans_of(batch.select(own_name).to_series()))
        edges.append((items.rows + row_count, known.number(items.names), items.weights))
        batches.append(batch.select("line", "word", "cid", name=own))
        row_count += batch.height

    entries, names = pl.concat(batches), known.strings()
    rows, targets, weights = (np.concatenate(arrays) for arrays in zip(*edges, strict=True))

    def fault(name: int, cause: str) -> InputError:
        line = entries["line"][int(rows[np.argmax(targets == name)])]
        return line_error(path, line, f"{excerpt(names[name])} {cause}")

    headed = np.zeros(len(names), bool)  # A word that has a line of its own is beyond doubt.
    headed[entries["name"]] = True
    if (broken := np.flatnonzero(_broken(names, with_senses) & ~headed)).size:
        raise fault(int(broken[0]), f"does not have the form {_FORMS[with_senses]}")
    if with_senses:
        return Lists("ddt", parse_senses(names), entries["name"].to_numpy()[rows], targets, weights)

    if (doubtful := np.flatnonzero(names.str.contains(_DOUBTFUL_WORD).to_numpy() & ~headed)).size:
        cause = f"is read as one word, but may be two items, one with no weight ({len(doubtful):,} such)"
        warnings.warn(str(fault(int(doubtful[0]), cause)), InputWarning, stacklevel=2)
    senses = entries["cid"].cast(pl.Int32).extend_constant(None, len(names))
    table = split_tags(pl.concat([entries["word"], names])).with_columns(sense=senses)
    return Lists("sense inventory", table, rows, targets + row_count, weights)


def _items(path: PathLike, batch: pl.DataFrame, with_senses: bool) -> Items:
    sense = pl.col("cid")
    reject(path, batch, ~sense.is_between(0, 10**9 - 1), "the sense id {} is out of range", sense)
    lists = batch["cluster"].fill_null("")
    items = scan(lists, with_senses)
    if items.bad_row >= 0:
        cause = f"the list ends in {excerpt(lists[items.bad_row][-40:])}, not in {_FORMS[with_senses]}"
        raise line_error(path, batch["line"][items.bad_row], cause)
    if (bad := np.flatnonzero(~((items.weights >= 0) & (items.weights <= _MAX_WEIGHT)))).size:
        cause = f"the weight {items.weights[bad[0]]:g} is negative or too large"
        raise line_error(path, batch["line"][int(items.rows[bad[0]])], cause)
    return items


def _broken(names: pl.Series, with_senses: bool) -> NDArray[np.bool_]:
    name = pl.col("name")
    broken = name.str.contains(_SWALLOWED_WORD)
    if with_senses:
        broken = ~has_sense_id(name) | name.str.contains(_SWALLOWED_ITEM)
    return names.to_frame("name").select(broken)["name"].to_numpy()


def _are_senses(path: PathLike, pairs: pl.DataFrame) -> bool:
    """Whether the nodes are written with sense ids. Among bare words, a few such as `issue#1` are words."""
    source, target = pl.col("source"), pl.col("target")
    if pairs.select(has_sense_id(source).sum() + has_sense_id(target).sum()).item() < pairs.height:
        return False
    bare = pl.when(~has_sense_id(source)).then(source).when(~has_sense_id(target)).then(target)
    reject(path, pairs, bare.is_not_null(), "{} has no sense id, unlike the other nodes", bare)
    return True


def _read_pairs(path: PathLike) -> Lists:
    """A line a pair: the edges of a graph, or a plain thesaurus, which lists a pair under both its words."""
    declared = find_layout(path, EDGE_COLUMNS).has_header
    rows = read_table(path, EDGE_COLUMNS if declared else PAIR_COLUMNS)
    weight = pl.col("weight")
    reject(path, rows, ~weight.is_between(0, _MAX_WEIGHT), "the weight {} is negative or too large", weight)
    reject(path, rows, (weight > 0) & (weight < _LEAST_WEIGHT), "the weight {} is too small to hold", weight)
    if rows["weight"].null_count() < rows.height:
        reject(path, rows, weight.is_null(), "the weight is missing")

    names = pl.concat([rows["source"], rows["target"]]).unique(maintain_order=True).alias("name")
    number = pl.col("source", "target").cast(pl.Enum(names)).to_physical().cast(pl.Int32)
    pairs = rows.select(number, weight.fill_null(1).cast(pl.Float32))
    reverse = pairs.select(source="target", target="source", weight="weight")
    two_way = 10 * pairs.join(reverse, on=["source", "target"], how="semi").height > pairs.height
    of_senses = _are_senses(path, rows)

    table = parse_senses(names) if of_senses else split_tags(names).with_columns(sense=pl.lit(None, pl.Int32))
    if two_way and not declared and not of_senses:
        return Lists("plain thesaurus", table, *(column.to_numpy() for column in pairs))
    edges = pairs if two_way else pl.concat([pairs, reverse])
    return Lists("edge list", table.fill_null(0), *(column.to_numpy() for column in edges))
