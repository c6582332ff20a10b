"""A thesaurus in memory."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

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
    # What a model records of it: its `inputs`, and once it is filtered its `statistics` and `threshold`
    metadata: dict[str, Any] = field(default_factory=dict)
    # The `frequencies` and `isa` of the corpus that it was built from, as files or frames
    companions: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def adjacency(self) -> Graph:
        return undirected(self.neighbours)

    @cached_property
    def senses(self) -> "pd.DataFrame":
        return to_pandas(self.table)

    def among(self, keep: NDArray[np.bool_]) -> "Thesaurus":
        """The thesaurus of some of the senses."""
        if keep.all():
            return self
        return replace(self, table=self.table.filter(keep), neighbours=subgraph(self.neighbours, keep))

    def statistics(self) -> dict[str, float | None]:
        """The figures of Tables 4.4 and 6.1 to 6.5."""
        words, senses = self.table.select("word", "pos").n_unique(), len(self)
        return {
            "words": words,
            "senses": senses,
            "mean_polysemy": senses / words if words else None,
            "mean_neighbours": self.neighbours.nnz / senses if senses else None,
        }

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
