"""A thesaurus from a file or from a NetworkX graph."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from structured_topics.bundle import BUILT_FILES, SAMPLES, companion_tables, sample_thesaurus
from structured_topics.errors import InputError
from structured_topics.files.provenance import provenance
from structured_topics.settings import unknown
from structured_topics.thesaurus.lists import read_lists
from structured_topics.thesaurus.senses import parse_senses
from structured_topics.thesaurus.thesaurus import Thesaurus, assemble

if TYPE_CHECKING:
    import networkx as nx

_LACKS = {
    "sense inventory": "its neighbours have no sense ids",
    "plain thesaurus": "its words have no senses (if it is an edge list, head it `source target weight`)",
}


def read_thesaurus(source: "str | PathLike[str] | nx.Graph") -> Thesaurus:
    """Read a DDT, a weighted edge list, a folder from `build` or a sample, or convert a NetworkX graph.

    A sample or a built thesaurus brings its word counts and IS-A pairs, which `fit` then uses.
    """
    if not isinstance(source, str | PathLike):
        return _from_networkx(source)
    file = _thesaurus_file(Path(source))
    metadata = {"inputs": {"thesaurus": provenance(file)}}
    return replace(_from_file(file), metadata=metadata, companions=companion_tables(file))


def _thesaurus_file(path: Path) -> Path:
    if path.is_dir():
        path /= BUILT_FILES["thesaurus"]
    elif not path.exists() and str(path) in SAMPLES:
        return sample_thesaurus(str(path))
    if not path.exists():
        is_name = str(path) == path.stem
        raise InputError(
            f"{path}: there is no such file"
            + (f", and {unknown('sample', str(path), SAMPLES)}" if is_name else "")
        )
    return path


def _from_file(source: Path) -> Thesaurus:
    lists = read_lists(source)
    if lists.kind in _LACKS:
        raise InputError(
            f"{source} is a {lists.kind}, not a DDT: {_LACKS[lists.kind]}. "
            "Make a DDT of it with `structured-topics build`, or give it as `build:` in the config"
        )
    return assemble(lists.names, lists.sources, lists.targets, lists.weights)


def _from_networkx(graph: "nx.Graph") -> Thesaurus:
    if not hasattr(graph, "is_directed"):
        raise InputError(
            f"a thesaurus is a path, a sample's name or a NetworkX graph, not {type(graph).__name__}"
        )
    row = {node: number for number, node in enumerate(graph)}
    edges = [(row[u], row[v], weight) for u, v, weight in graph.edges(data="weight", default=1)]
    if not graph.is_directed():
        edges += [(v, u, weight) for u, v, weight in edges]
    sources, targets, weights = np.array(edges, np.float64).reshape(-1, 3).T
    limits = np.finfo(np.float32)
    if not ((weights == 0) | ((weights >= limits.smallest_subnormal) & (weights <= limits.max))).all():
        raise InputError("the graph has a weight that is negative or not finite as a 32-bit number")
    table = parse_senses(pl.Series([str(node) for node in graph], dtype=pl.String))
    return assemble(table, sources.astype(np.int32), targets.astype(np.int32), weights.astype(np.float32))
