"""A thesaurus as two binary files in a folder, so that its text is parsed only once."""

from pathlib import Path
from typing import TYPE_CHECKING

from structured_topics.files.streams import written
from structured_topics.files.tables import parquet_metadata, read_parquet, write_parquet
from structured_topics.thesaurus.senses import SENSE

# Jobs that need only these names of files do not pay for importing NumPy and SciPy.
if TYPE_CHECKING:
    from structured_topics.graph.csr import Graph
    from structured_topics.thesaurus.thesaurus import Thesaurus

SENSES = "senses.parquet"
GRAPH = "graph.npz"


def save_thesaurus(thesaurus: "Thesaurus", folder: Path) -> None:
    save_graph(thesaurus.neighbours, folder)
    write_parquet(thesaurus.table, folder / SENSES, **thesaurus.metadata)


def save_graph(graph: "Graph", folder: Path) -> None:
    import numpy as np

    with written(folder / GRAPH) as partial:
        np.savez(partial, weights=graph.data, indices=graph.indices, indptr=graph.indptr)


def open_thesaurus(folder: Path) -> "Thesaurus":
    from structured_topics.thesaurus.thesaurus import Thesaurus

    senses = read_parquet(folder / SENSES).select(list(SENSE))
    return Thesaurus(senses, read_graph(folder / GRAPH), parquet_metadata(folder / SENSES))


def read_graph(file: Path) -> "Graph":
    import numpy as np

    from structured_topics.graph.csr import from_arrays

    with np.load(file, allow_pickle=False) as arrays:
        return from_arrays(**arrays)
