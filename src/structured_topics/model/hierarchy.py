"""From a few themes down to a model's topics."""

from typing import TYPE_CHECKING

import numpy as np
import polars as pl
import scipy.sparse
from threadpoolctl import threadpool_limits

from structured_topics.documents.topic_merging import membership
from structured_topics.errors import InputError
from structured_topics.files.provenance import Sourced
from structured_topics.graph.partition import Labels
from structured_topics.graph.tree import Merges, children, cut_tree
from structured_topics.model.folder import TREE
from structured_topics.settings import is_whole
from structured_topics.text.tokens import numbered
from structured_topics.text.vectors import Matrix, as_form, unit, word_vectors

if TYPE_CHECKING:
    from structured_topics.model.model import Model

MOST_BRANCHES = 3000  # Ward's method is quadratic, so smaller topics first join the nearest of so many.
DIMENSIONS = 128
STEPS = 3
NAMING_TOPICS = 3


def tree_of(model: "Model") -> Merges:
    """The merges of the rows of `topics`. A model that has none stored gets them by Ward's method."""
    if TREE in model.parts:
        return model.parts[TREE].table.to_numpy()
    from scipy.cluster.hierarchy import linkage  # It is slow to import, and a fit on texts needs none.

    sizes = model.structure["size"].to_numpy()
    if len(sizes) < 2:
        return np.zeros((0, 2), np.int64)
    vectors = _topic_vectors(model)
    large, small = np.split(np.argsort(-sizes, kind="stable"), [MOST_BRANCHES])
    with threadpool_limits(1, "blas"):
        pieces = np.array_split(small[::-1], len(small) // 4096 + 1)
        hosts = np.concatenate([(vectors[piece] @ vectors[large].T).argmax(axis=1) for piece in pieces])
    steps = linkage(vectors[large], "ward")[:, :2].astype(np.int64)
    leaf = large.tolist()  # A topic below each node
    for node, _ in steps:
        leaf.append(leaf[node])
    return np.vstack([np.column_stack([large[hosts], small[::-1]]), np.take(leaf, steps)])


def _topic_vectors(model: "Model") -> Matrix:
    """Topics are near if edges and words link them within a few steps, and if their words are alike."""
    require_graph(model)
    rows = rows_of_senses(model)
    senses = membership(rows, model.structure.height)
    spellings, word = numbered(model.sense_table["word"])
    words = senses @ membership(word.astype(np.int32)).T
    words.data[:] = 1
    adjacency = model.thesaurus.adjacency if model.has_graph else None
    edges = None if adjacency is None else senses @ adjacency @ senses.T
    if edges is not None:
        edges = edges - scipy.sparse.diags_array(edges.diagonal(), dtype=edges.dtype)

    linked = unit(np.random.default_rng(0).standard_normal((words.shape[0], DIMENSIONS), np.float32))
    # Topics × topics by shared words would be dense, so the product is taken in two steps.
    shared = words[:, words.sum(axis=0) > 1]
    for _ in range(STEPS):
        by_words = shared @ (shared.T @ linked) - shared.sum(axis=1)[:, None] * linked
        linked = unit(linked + unit(by_words if edges is None else edges @ linked))
    linked = unit(linked - linked.mean(axis=0))
    if model.language != "en":
        return linked
    known = word_vectors()
    place = (
        pl.select(as_form(pl.lit(spellings)).replace_strict(known.rows, default=-1)).to_series().to_numpy()
    )
    used = unit(words[:, place >= 0] @ known.vectors[place[place >= 0]])
    return np.hstack([linked, unit(used - used.mean(axis=0)) * used.any(axis=1, keepdims=True)])


def require_graph(model: "Model") -> None:
    """A clustered model would get other themes without its graph."""
    if "parameters" in model.manifest and not model.has_graph:
        raise InputError(f"the themes of {model.name} need its graph; load it with graph=True")


def rows_of_senses(model: "Model") -> Labels:
    """Each sense's row in `topics`, or -1. The ids of imported topics may have gaps."""
    ids, rows = model.structure["topic"], np.arange(model.structure.height)
    return model.sense_table["topic"].replace_strict(ids, rows, default=-1).to_numpy().astype(np.int32)


def themes(model: "Model", count: int) -> Labels:
    """The theme of each row of `topics`. Themes are numbered from the largest."""
    if not is_whole(count, 1, model.structure.height):
        most = model.structure.height
        raise InputError(
            f"{model.name} has {most:,} topics, and can be reduced to 1 to {most}, not {count!r}"
        )
    groups = cut_tree(model.tree, int(count))
    rows = rows_of_senses(model)
    _, first_sense = np.unique(groups[rows[rows >= 0]], return_index=True)
    return np.argsort(np.lexsort((first_sense, -np.bincount(groups, _weights(model)))))[groups].astype(
        np.int32
    )


def tree_part(merges: Merges | Labels) -> Sourced:
    return Sourced(pl.DataFrame({"one": merges[:, 0], "other": merges[:, 1]}).cast(pl.Int64))


def nodes(model: "Model") -> pl.DataFrame:
    """A row for each topic and then for each theme, which is named by its largest topics."""
    topics, count = model.topic_table, model.structure.height
    amounts = [name for name in ("size", "documents", "share") if name in topics.columns]
    sums = topics.select(pl.repeat(1, count).alias("topics"), *amounts).to_numpy().astype(np.float64).tolist()
    weights, names = _weights(model).tolist(), topics["name"].to_list()
    heads = [name.split(", ")[0] for name in names]
    leading = [[row] for row in range(count)]
    parent = np.full(max(2 * count - 1, 0), -1)
    for node, (one, other) in enumerate(children(model.tree).tolist(), count):
        parent[[one, other]] = node
        sums.append([a + b for a, b in zip(sums[one], sums[other], strict=True)])
        leading.append(sorted(leading[one] + leading[other], key=lambda row: -weights[row])[:NAMING_TOPICS])
        names.append(" / ".join(dict.fromkeys(heads[row] for row in leading[-1])))
    table = pl.DataFrame(sums, dict.fromkeys(["topics", *amounts], pl.Float64), orient="row")
    return table.select(
        pl.int_range(len(parent)).alias("node"),
        pl.Series("parent", parent),
        topics["topic"].extend_constant(-1, len(parent) - count),
        pl.Series("name", names, pl.String),
        *(pl.col(name).cast(topics.schema.get(name, pl.Int64)) for name in table.columns),
        pl.Series("level", np.where(parent < 0, 1, 2 * count - parent)),
    )


def _weights(model: "Model") -> np.ndarray:
    return model.topic_table["documents" if model.has_documents else "size"].to_numpy()
