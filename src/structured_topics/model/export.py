"""A model's graph for other tools."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl
import scipy.sparse

from structured_topics.errors import InputError, excerpt
from structured_topics.graph.csr import subgraph
from structured_topics.model.model import Model
from structured_topics.thesaurus.senses import sense_name

if TYPE_CHECKING:
    import networkx as nx

ROWS_AT_ONCE = 100_000

_NOT_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]"
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}


def to_networkx(model: Model, topic: int | None) -> "nx.Graph":
    import networkx as nx

    names, senses, edges = _graph(model, topic)
    graph = nx.Graph()
    graph.add_nodes_from(zip(names, senses.iter_rows(named=True), strict=True))
    graph.add_weighted_edges_from(zip(names[edges.row], names[edges.col], edges.data.tolist(), strict=True))
    return graph


def write_graphml(model: Model, topic: int | None, path: Path, extra: pl.DataFrame | None = None) -> None:
    """Write the graph piece by piece. `extra` gives further columns of some senses, by their `row`."""
    names, senses, edges = _graph(model, topic, extra)
    if name := next(iter(names.filter(names.str.contains(_NOT_XML))), None):
        raise InputError(f"GraphML cannot hold the control character in {excerpt(name)}")
    with path.open("w", encoding="utf-8") as stream:
        stream.writelines(_graphml(names.str.replace_many(_ESCAPES), senses, edges))


def _graph(
    model: Model, topic: int | None, extra: pl.DataFrame | None = None
) -> tuple[pl.Series, pl.DataFrame, scipy.sparse.coo_array]:
    """The names of the nodes, their columns, and each edge once."""
    senses = (
        model.sense_table.with_row_index("row") if topic is None else model.member_table(topic).sort("row")
    )
    if extra is not None:
        senses = senses.join(extra, on="row", how="left", maintain_order="left")
    adjacency = model.thesaurus.adjacency
    edges = scipy.sparse.triu(adjacency if topic is None else subgraph(adjacency, senses["row"].to_numpy()))
    return senses.select(sense_name()).to_series(), senses.drop("row"), edges


def _graphml(names: pl.Series, senses: pl.DataFrame, edges: scipy.sparse.coo_array) -> Iterator[str]:
    """NetworkX's writer holds the whole document, at a hundred times the size of the graph."""
    yield '<?xml version="1.0" encoding="utf-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for name, kind in senses.schema.items():
        stated = "long" if kind.is_integer() else "double" if kind.is_float() else "string"
        yield f'<key id="{name}" for="node" attr.name="{name}" attr.type="{stated}"/>\n'
    yield '<key id="weight" for="edge" attr.name="weight" attr.type="double"/>\n'
    yield '<graph edgedefault="undirected">\n'
    escaped = senses.with_columns(pl.col(pl.String).str.replace_many(_ESCAPES), id=names)
    data = pl.concat_str(
        (pl.format(f'<data key="{name}">{{}}</data>', name) for name in senses.columns), ignore_nulls=True
    )
    for nodes in escaped.iter_slices(ROWS_AT_ONCE):
        yield nodes.select(pl.format('<node id="{}">{}</node>\n', "id", data).str.join("")).item()
    edge = pl.format(
        '<edge source="{}" target="{}"><data key="weight">{}</data></edge>\n', "source", "target", "weight"
    )
    for start in range(0, edges.nnz, ROWS_AT_ONCE):
        some = slice(start, start + ROWS_AT_ONCE)
        columns = {
            "source": names[edges.row[some]],
            "target": names[edges.col[some]],
            "weight": edges.data[some],
        }
        yield pl.DataFrame(columns).select(edge.str.join("")).item()
    yield "</graph>\n</graphml>\n"
