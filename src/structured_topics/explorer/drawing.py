"""The graph of a topic's most central senses, ready to be drawn (thesis chapter 14)."""

from dataclasses import dataclass

import networkx as nx
import numpy as np
import polars as pl
from numpy.typing import NDArray

from structured_topics.explorer.layout import layout
from structured_topics.graph.csr import Graph
from structured_topics.thesaurus.senses import sense_name

STRONG_EDGES = 3  # A node's. Topics are nearly cliques, and all their edges together show nothing.
RADII = (4.0, 15.0)
PICTURE_RADII = (13.0, 28.0)

# The room that a label takes in graph.js, in the units of the layout.
LETTER_WIDTH = 7.4
LABEL_HEIGHT = 17.0
LABEL_LETTERS = 24


@dataclass(frozen=True)
class Node:
    name: str
    word: str
    label: str
    centrality: int
    radius: float
    group: int
    x: float
    y: float


@dataclass(frozen=True)
class Drawing:
    nodes: list[Node]  # The most central first
    strong: list[tuple[int, int]]
    weak: list[tuple[int, int]]


def draw(senses: pl.DataFrame, neighbours: Graph, pictures: bool) -> Drawing:
    """Lay out some senses, each of which has its `row` in the directed graph."""
    rows = senses["row"].to_numpy()
    listed = neighbours[rows][:, rows].toarray()
    weights = np.maximum(listed, listed.T)
    strong = _strong_edges(weights)
    labels = [w if len(w) <= LABEL_LETTERS else w[: LABEL_LETTERS - 1] + "…" for w in senses["word"]]
    radius = _radii(senses["centrality"].to_numpy(), *(PICTURE_RADII if pictures else RADII))
    widths = np.maximum(2 * radius, LETTER_WIDTH * np.array([len(label) for label in labels]))
    x, y = layout(weights, strong, np.column_stack([widths, 2 * radius + LABEL_HEIGHT])).round(1).T
    nodes = senses.select(
        sense_name(),
        pl.col("word").alias("spelling"),
        pl.Series("label", labels),
        "centrality",
        pl.Series("radius", radius.round(1)),
        pl.Series("group", _groups(weights * strong)),
        pl.Series("x", x),
        pl.Series("y", y),
    )
    return Drawing([Node(*row) for row in nodes.iter_rows()], _pairs(strong), _pairs((weights > 0) & ~strong))


def _strong_edges(weights: NDArray) -> NDArray[np.bool_]:
    """Each node's heaviest edges. Among equals it takes the nodes next in rank, so that ties make no hub."""
    ranks = np.arange(len(weights))
    best = np.lexsort((abs(ranks - ranks[:, None]), -weights))[:, :STRONG_EDGES]
    chosen = np.zeros(weights.shape, bool)
    np.put_along_axis(chosen, best, True, axis=1)
    return (chosen | chosen.T) & (weights > 0)


def _radii(centrality: NDArray, least: float, most: float) -> NDArray:
    """Rising with centrality (14.3.2), from the least central sense shown to the most."""
    spread = np.ptp(centrality)
    share = (centrality - centrality.min()) / spread if spread else np.full(len(centrality), 0.5)
    return least + (most - least) * share


def _groups(weights: NDArray) -> NDArray:
    """Communities within the drawing, numbered by falling size. They only choose the colours."""
    groups = np.zeros(len(weights), int)
    if weights.any():
        communities = nx.community.louvain_communities(nx.from_numpy_array(weights), resolution=0.7, seed=0)
        for number, members in enumerate(sorted(communities, key=len, reverse=True)):
            groups[list(members)] = number
    return groups


def _pairs(joined: NDArray[np.bool_]) -> list[tuple[int, int]]:
    sources, targets = np.nonzero(np.triu(joined))
    return list(zip(sources.tolist(), targets.tolist(), strict=True))
