"""A thesaurus in memory."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from numpy.typing import NDArray

from structured_topics.files.tables import to_pandas
from structured_topics.graph.csr import Graph, from_edges, subgraph, undirected
from structured_topics.thesaurus.senses import SENSE

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Thesaurus:
    """Word senses, and who lists whom as a neighbour."""

    table: pl.DataFrame  # word, pos ("" if untagged) and sense, sorted; a row a node
    neighbours: Graph

    @cached_property
    def adjacency(self) -> Graph:
        return undirected(self.neighbours)

    @cached_property
    def senses(self) -> "pd.DataFrame":
        return to_pandas(self.table)

    def among(self, keep: NDArray[np.bool_]) -> "Thesaurus":
        """The thesaurus of some of the senses."""
        return self if keep.all() else Thesaurus(self.table.filter(keep), subgraph(self.neighbours, keep))

    def __len__(self) -> int:
        return self.table.height

    def __repr__(self) -> str:
        return f"<Thesaurus of {len(self):,} senses and {self.neighbours.nnz:,} neighbours>"


def assemble(table: pl.DataFrame, sources: NDArray, targets: NDArray, weights: NDArray) -> Thesaurus:
    """Make a thesaurus from edges between the rows of a table of senses, which may repeat.

    Senses get one canonical order, so that a seed gives the same topics whatever the order of a file's lines.
    """
    ordered = table.select(list(SENSE)).cast(SENSE).with_row_index("row").sort(list(SENSE))
    runs = ordered.select(pl.struct(list(SENSE)).rle_id()).to_series().to_numpy()
    node = np.empty(table.height, np.int32)
    node[ordered["row"].to_numpy()] = runs
    senses = ordered.drop("row").filter(np.diff(runs.astype(np.int64), prepend=-1) > 0)
    return Thesaurus(senses, from_edges(node[sources], node[targets], weights, senses.height))
