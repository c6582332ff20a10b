"""A model for other tools."""

import json
import re

import networkx as nx
import polars as pl
import scipy.sparse

from structured_topics.errors import InputError, excerpt
from structured_topics.files.streams import PathLike, write_text, written
from structured_topics.graph.csr import Graph, subgraph
from structured_topics.thesaurus.senses import sense_name

_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def to_networkx(senses: pl.DataFrame, adjacency: Graph) -> nx.Graph:
    """The graph among some senses, each of which has its `row` in the adjacency matrix."""
    senses = senses.sort("row")
    names = senses.select(sense_name()).to_series()
    edges = scipy.sparse.triu(subgraph(adjacency, senses["row"].to_numpy()))
    graph = nx.Graph()
    graph.add_nodes_from(zip(names, senses.drop("row").iter_rows(named=True), strict=True))
    graph.add_weighted_edges_from(zip(names[edges.row], names[edges.col], edges.data.tolist(), strict=True))
    return graph


def write_graphml(graph: nx.Graph, path: PathLike) -> None:
    if name := next(filter(_NOT_XML.search, graph), None):
        raise InputError(f"{path}: GraphML cannot hold the control character in {excerpt(name)}")
    with written(path) as partial:
        nx.write_graphml(graph, partial)


def write_word_lists(lists: list[list[str]], path: PathLike) -> None:
    write_text(path, json.dumps(lists, ensure_ascii=False) + "\n")
