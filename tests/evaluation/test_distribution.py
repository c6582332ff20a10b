import networkx as nx
import numpy as np
import polars as pl
import pytest

from structured_topics.errors import InputError
from structured_topics.evaluation.distribution import topic_distribution
from structured_topics.graph.csr import as_graph, from_edges, undirected

WORDS = pl.Series(["bass", "cello", "trout", "cello", "fog"])
GRAPH = undirected(from_edges(np.array([0, 1, 2]), np.array([1, 2, 3]), np.array([1, 0.5, 1]), 5))


@pytest.mark.parametrize("scale", [1, 1000])
def test_a_word_is_as_likely_as_its_nearest_sense_at_any_scale_of_weights(scale):
    # The distances 0, 1 and 3, each plus the shortest edge, give the odds 1 : 1/2 : 1/4.
    found = topic_distribution(GRAPH * scale, WORDS, 0)
    assert found["word"].to_list() == ["bass", "cello", "trout", "fog"]
    assert found["probability"].to_list() == pytest.approx([4 / 7, 2 / 7, 1 / 7, 0])


def test_a_centroid_with_no_edge_takes_everything():
    assert topic_distribution(GRAPH, WORDS, 4).rows() == [("fog", 1), ("bass", 0), ("cello", 0), ("trout", 0)]


def test_probabilities_follow_the_distances_of_networkx():
    graph = nx.les_miserables_graph()
    lengths = nx.shortest_path_length(graph, "Cosette", weight=lambda u, v, edge: 1 / edge["weight"])
    odds = {word: 1 / (length + sorted(lengths.values())[1]) for word, length in lengths.items()}
    names = list(graph)
    found = topic_distribution(
        as_graph(nx.to_scipy_sparse_array(graph)), pl.Series(names), names.index("Cosette")
    )
    assert dict(found.rows()) == pytest.approx({word: odd / sum(odds.values()) for word, odd in odds.items()})


@pytest.mark.parametrize("centroid", [-1, 5])
def test_the_centroid_must_be_a_sense(centroid):
    with pytest.raises(InputError, match=f"no sense {centroid}"):
        topic_distribution(GRAPH, WORDS, centroid)
