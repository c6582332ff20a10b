"""A researcher's own method and measure. config.yaml beside this file puts them in the grid."""

import random

import igraph
import scipy.sparse

import structured_topics as st


def leiden(adjacency: scipy.sparse.csr_array, seed: int, resolution: float = 1) -> list[int]:
    """A label for each row of a symmetric matrix of similarities."""
    edges = scipy.sparse.triu(adjacency)
    graph = igraph.Graph(adjacency.shape[0], list(zip(edges.row, edges.col, strict=True)))
    igraph.set_random_number_generator(random.Random(seed))
    return graph.community_leiden("modularity", edges.data.tolist(), resolution).membership


def largest(model: st.Model) -> float:
    """The share of the senses that the largest topic holds."""
    return model.topics["size"].max() / len(model.senses)
