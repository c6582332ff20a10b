"""The graph of a topic's most central senses, ready to be drawn (thesis chapter 14)."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import networkx as nx
import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from scipy.sparse.csgraph import shortest_path
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from threadpoolctl import ThreadpoolController

from structured_topics.graph.csr import Graph
from structured_topics.thesaurus.senses import sense_name

NODES, MOST_NODES = 100, 400
STRONG_EDGES = 3  # A node's. Topics are nearly cliques, and all their edges together show nothing.
RADII = (4.0, 15.0)
PICTURE_RADII = (13.0, 28.0)
COLOURS = ("#3b6fd4", "#e08a2e", "#2a9d8f", "#d6536d", "#8a63c9", "#7aa63c", "#3aa5d1", "#a9794f")

# The room that a label takes in graph.js, in the units of the layout.
LETTER_WIDTH = 7.4
LABEL_HEIGHT = 17.0
LABEL_LETTERS = 24

ASPECT = 1.55  # Of the panel on a wide screen
COVERAGE = 0.3  # The share of the drawing that nodes and labels fill
MARGIN = (12.0, 4.0)
STRESS_PASSES = 60
SEPARATION_PASSES = 300


@dataclass(frozen=True)
class Node:
    name: str
    word: str
    label: str
    centrality: int
    radius: float
    group: int
    colour: str
    x: float
    y: float


@dataclass(frozen=True)
class Drawing:
    nodes: list[Node]  # The most central first
    strong: list[tuple[int, int]]
    weak: list[tuple[int, int]]

    @property
    def points(self) -> dict[str, tuple[float, float]]:
        return {node.name: (node.x, node.y) for node in self.nodes}


def draw(senses: pl.DataFrame, neighbours: Graph, pictures: bool) -> Drawing:
    """Lay out some senses, each of which has its `row` in the directed graph."""
    rows = senses["row"].to_numpy()
    listed = neighbours[rows][:, rows].toarray()
    weights = np.maximum(listed, listed.T)
    strong = _strong_edges(weights)
    labels = [w if len(w) <= LABEL_LETTERS else w[: LABEL_LETTERS - 1] + "…" for w in senses["word"]]
    radius = _radii(senses["centrality"].to_numpy(), *(PICTURE_RADII if pictures else RADII))
    x, y = _layout(weights, strong, _boxes(labels, radius)).round(1).T
    groups = _groups(np.where(strong, weights, 0))
    nodes = senses.select(
        sense_name(),
        pl.col("word").alias("spelling"),
        pl.Series("label", labels),
        "centrality",
        pl.Series("radius", radius.round(1)),
        pl.Series("group", groups),
        pl.Series("colour", [COLOURS[group % len(COLOURS)] for group in groups]),
        pl.Series("x", x),
        pl.Series("y", y),
    )
    return Drawing([Node(*row) for row in nodes.iter_rows()], _pairs(strong), _pairs((weights > 0) & ~strong))


def arranged(drawing: Drawing, points: Mapping[str, tuple[float, float]]) -> Drawing:
    """Put some nodes at the given points, and the others in free places near their neighbours."""
    nodes = drawing.nodes
    fixed = np.array([node.name in points for node in nodes])
    places = np.array([points.get(node.name, (node.x, node.y)) for node in nodes], float)
    if fixed.any() and not fixed.all():
        joined = np.full((len(nodes), len(nodes)), 1e-6)  # A node with no neighbour goes to the middle.
        for edges, weight in ((drawing.weak, 0.05), (drawing.strong, 1)):
            joined[tuple(np.array(edges, int).reshape(-1, 2).T)] = weight
        pull = (joined + joined.T)[~fixed][:, fixed]
        boxes = _boxes([node.label for node in nodes], np.array([node.radius for node in nodes])) + MARGIN
        slots = _free_slots(places[fixed], boxes[fixed], boxes[~fixed].max(axis=0), len(nodes))
        wanted = pull @ places[fixed] / pull.sum(axis=1, keepdims=True)
        places[~fixed] = slots[linear_sum_assignment(cdist(wanted, slots, "sqeuclidean"))[1]].round(1)
    moved = [replace(node, x=x, y=y) for node, (x, y) in zip(nodes, places.tolist(), strict=True)]
    return replace(drawing, nodes=moved)


def _free_slots(points: NDArray, boxes: NDArray, size: NDArray, count: int) -> NDArray:
    """The centres of bricks of one size, laid around some boxes and between them."""
    blocked = (np.ceil(boxes / size) + 1).prod(axis=1).sum()
    reach = np.ceil(np.sqrt((blocked + count) * size.prod()) / size / 2)
    across, down = np.mgrid[-reach[0] : reach[0] + 1, -reach[1] : reach[1] + 1].reshape(2, -1)
    slots = np.median(points, axis=0) + np.column_stack([across + down % 2 / 2, down]) * size
    return slots[(abs(slots[:, None] - points) >= (boxes + size) / 2).any(axis=2).all(axis=1)]


def _boxes(labels: list[str], radii: NDArray) -> NDArray:
    """The width and the height of each node with its label."""
    widths = np.maximum(2 * radii, LETTER_WIDTH * np.array([len(label) for label in labels]))
    return np.column_stack([widths, 2 * radii + LABEL_HEIGHT])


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


# On matrices this small, threads only wait for each other, and their rounding could turn the drawing.
@ThreadpoolController().wrap(limits=1, user_api="blas")
def _layout(weights: NDArray, strong: NDArray[np.bool_], boxes: NDArray) -> NDArray:
    """A point for each node, whose box is a width and a height. The same graph gives the same points."""
    if len(weights) == 1:
        return np.zeros((1, 2))
    points = _least_stress(_distances(weights, strong))
    return _separated(_fitted(points, boxes.prod(axis=1).sum() / COVERAGE), boxes + MARGIN)


def _distances(weights: NDArray, strong: NDArray[np.bool_]) -> NDArray:
    """Shortest paths, on which a heavy edge is short and an edge that is not drawn is a detour."""
    lengths = np.where(weights > 0, (2 - weights / (weights.max() or 1)) * np.where(strong, 1, 3), 0)
    distances = shortest_path(lengths, directed=False)
    apart = np.isinf(distances)
    distances[apart] = distances[~apart].max() + 1
    return distances


def _least_stress(distances: NDArray) -> NDArray:
    """Stress majorization (Gansner, Koren and North 2004), started from classical scaling."""
    squares = distances**2
    centred = squares - squares.mean(axis=0) - squares.mean(axis=1, keepdims=True) + squares.mean()
    values, vectors = np.linalg.eigh(-centred / 2)
    points = vectors[:, -2:] * np.sqrt(abs(values[-2:]))
    points += np.random.default_rng(0).normal(0, 0.05, points.shape)  # Twins would otherwise never part.
    pull = np.divide(1, squares, out=np.zeros_like(squares), where=squares > 0)
    inverse = np.linalg.inv(_laplacian(pull) + 1 / len(pull))
    for _ in range(STRESS_PASSES):
        points = inverse @ (_laplacian(pull * distances / (cdist(points, points) + 1e-9)) @ points)
    return points


def _laplacian(weights: NDArray) -> NDArray:
    return np.diag(weights.sum(axis=1)) - weights


def _fitted(points: NDArray, area: float) -> NDArray:
    """Turn the long side to lie across, and stretch the points to an ellipse of the given area."""
    centred = points - points.mean(axis=0)
    turned = centred @ np.linalg.svd(centred, full_matrices=False).Vh.T
    spread = turned.std(axis=0)
    axes = np.sqrt(area / np.pi * np.array([ASPECT, 1 / ASPECT]))
    return turned / np.maximum(spread, spread[0] / 3) * axes / 2


def _separated(points: NDArray, boxes: NDArray) -> NDArray:
    """Push each two boxes that overlap apart, along the line between their centres."""
    for _ in range(SEPARATION_PASSES):
        one, other = KDTree(points / boxes.max(axis=0)).query_pairs(1, p=np.inf, output_type="ndarray").T
        apart = points[one] - points[other]
        clearance = (abs(apart) / ((boxes[one] + boxes[other]) / 2)).max(axis=1, keepdims=True)
        if (clearance > 0.95).all():
            break
        push = apart * np.maximum(1 / np.maximum(clearance, 1e-9) - 1, 0) / 2
        np.add.at(points, one, push)
        np.add.at(points, other, -push)
    return points
