"""A model's hierarchy, cut into steps that each fit on a page."""

import heapq
from math import ceil, sqrt
from typing import Any

import numpy as np
import polars as pl

MOST_PARTS = 12
EXAMPLES = 8


class Themes:
    """A node is a row of `Model.hierarchy`, where topics come first and a parent after its children."""

    def __init__(self, hierarchy: pl.DataFrame, merit: np.ndarray) -> None:
        """`merit` says for each topic how good an example of its theme it is."""
        self.nodes, self.root, self._merit = hierarchy, hierarchy.height - 1, merit
        self._parents, self._counts = hierarchy["parent"].to_list(), hierarchy["topics"].to_list()
        self._children: dict[int, list[int]] = {}
        for node, parent in enumerate(self._parents):
            self._children.setdefault(parent, []).append(node)
        # In the order of `_leaves`, the topics of every theme stand together from its `_starts` on.
        self._starts = [0] * hierarchy.height
        for node in range(self.root, len(merit) - 1, -1):
            one, other = self._children[node]
            self._starts[one], self._starts[other] = (
                self._starts[node],
                self._starts[node] + self._counts[one],
            )
        self._leaves = np.argsort(self._starts[: len(merit)])

    def parts(self, node: int) -> list[int]:
        """The themes and topics that a page shows for a theme: its latest merges are undone first."""
        count = self._counts[node]
        wanted = count if count <= MOST_PARTS else min(MOST_PARTS, ceil(1.5 * sqrt(count)))
        parts = [-node]
        while len(parts) < wanted:
            for child in self._children[-heapq.heappop(parts)]:
                heapq.heappush(parts, -child)
        return [-part for part in parts]

    def trail(self, node: int) -> list[int]:
        """The themes through which one descends to a node, from the root on."""
        above = set()
        while (node := self._parents[node]) >= 0:
            above.add(node)
        trail, steps = [], [self.root]
        while step := above.intersection(steps):
            trail.append(step.pop())
            steps = self.parts(trail[-1])
        return trail

    def described(self, node: int) -> dict[str, Any]:
        below = self._leaves[self._starts[node] : self._starts[node] + self._counts[node]]
        ranked = self.nodes[below[np.argsort(-self._merit[below], kind="stable")]]
        best = ranked.unique("name", keep="first", maintain_order=True).head(EXAMPLES)
        return self.nodes.row(node, named=True) | {"examples": best.to_dicts()}
