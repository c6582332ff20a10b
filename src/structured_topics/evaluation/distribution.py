"""A topic as a probability distribution over the whole vocabulary (thesis chapter 18)."""

import numpy as np
import polars as pl

from structured_topics.errors import InputError
from structured_topics.graph.csr import Graph, distances_from


def topic_distribution(adjacency: Graph, words: pl.Series, centroid: int) -> pl.DataFrame:
    """Every word with its probability in the topic around sense `centroid`, the likeliest first.

    `words` gives the word of each sense. Probability is proportional to 1 / (d + s), where d is the shortest
    path in the whole graph from the centroid to the word's nearest sense. The centroid's shortest edge s
    keeps its own share finite without tying the result to the scale of the weights.
    """
    if not 0 <= centroid < adjacency.shape[0]:
        raise InputError(f"there is no sense {centroid} in a graph of {adjacency.shape[0]} senses")
    distances = distances_from(adjacency, [centroid])
    onward = distances[np.isfinite(distances) & (distances > 0)]
    shortest_edge = onward.min() if len(onward) else 1.0
    return (
        pl.DataFrame({"word": words, "probability": 1 / (distances + shortest_edge)})
        .group_by("word", maintain_order=True)
        .max()
        .with_columns(pl.col("probability") / pl.col("probability").sum())
        .sort("probability", "word", descending=[True, False])
    )
