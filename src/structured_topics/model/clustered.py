"""The core of a model whose topics were found in a thesaurus."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from structured_topics.evaluation.structure import centrality, clustering_coefficients, topic_scores
from structured_topics.files.tables import write_parquet
from structured_topics.model.folder import STRUCTURE, seal
from structured_topics.model.imported import ImportedTopics
from structured_topics.model.measures import size_statistics
from structured_topics.thesaurus.store import SENSES, save_graph
from structured_topics.thesaurus.thesaurus import Thesaurus


def save_clustered(folder: Path, thesaurus: Thesaurus, labels: NDArray[np.int32], **facts: Any) -> None:
    """Store a thesaurus with its topics, which are numbered from 0 with no gap."""
    senses = thesaurus.table.select(
        pl.Series("topic", labels, pl.Int64),
        pl.all(),
        pl.Series("centrality", centrality(thesaurus.adjacency, labels)),
    )
    sizes = np.bincount(labels[labels >= 0])
    coefficients = clustering_coefficients(thesaurus.adjacency, labels)
    structure = {
        "topic": np.arange(len(sizes)),
        "size": sizes,
        "score": topic_scores(sizes, coefficients),
        "clustering": coefficients,
    }
    save_graph(thesaurus.neighbours, folder)
    write_parquet(senses, folder / SENSES)
    write_parquet(pl.DataFrame(structure), folder / STRUCTURE)
    seal(folder, with_graph=True, **facts)


def save_imported(folder: Path, topics: ImportedTopics, **facts: Any) -> None:
    """Store topics that have no graph, and so no centrality and no score."""
    undefined = pl.lit(None, pl.Float64)
    sizes = topics.senses.group_by("topic").agg(size=pl.len().cast(pl.Int64)).sort("topic")
    write_parquet(topics.senses.with_columns(centrality=pl.lit(None, pl.Int64)), folder / SENSES)
    write_parquet(sizes.with_columns(score=undefined, clustering=undefined), folder / STRUCTURE)
    listed = topics.listed.select(size="listed_size")
    counted = {"repeats": topics.repeats, "malformed": topics.malformed, "listed": size_statistics(listed)}
    seal(folder, with_graph=False, **facts, **counted)
