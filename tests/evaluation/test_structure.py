import math

import networkx as nx
import numpy as np
import pytest

from structured_topics.errors import InputError
from structured_topics.evaluation.structure import (
    centrality,
    centroids,
    clustering_coefficients,
    inner_graph,
    topic_scores,
)
from structured_topics.graph.csr import Graph, as_graph


def matrix(graph):
    return as_graph(nx.to_scipy_sparse_array(graph, nodelist=sorted(graph)))


def find_centroids(graph, labels):
    return centroids(inner_graph(graph, labels), labels)


@pytest.mark.parametrize(("seed", "density"), [(0, 0.03), (1, 0.2), (2, 0.9)])
def test_measures_match_networkx(seed, density):
    graph = nx.gnp_random_graph(150, density, seed=seed)
    labels = np.random.default_rng(seed).integers(-1, 4, 150)
    central = centrality(matrix(graph), labels)
    centres = find_centroids(matrix(graph), labels)
    coefficients = clustering_coefficients(matrix(graph), labels)
    assert not central[labels == -1].any()
    assert len(centres) == len(coefficients) == 4
    for topic in range(4):
        inner = graph.subgraph(np.flatnonzero(labels == topic).tolist())
        expected = {node: sum(inner.degree[other] for other in inner[node]) for node in sorted(inner)}
        assert central[list(expected)].tolist() == list(expected.values())
        assert centres[topic] == max(expected, key=expected.get)
        assert coefficients[topic] == pytest.approx(nx.transitivity(inner))


def test_the_first_of_equally_central_senses_is_the_centroid():
    path = matrix(nx.path_graph(4))
    assert centrality(path, np.zeros(4, int)).tolist() == [2, 3, 3, 2]
    assert find_centroids(path, np.zeros(4, int)).tolist() == [1]


def test_a_label_that_no_sense_has_gets_no_centroid():
    assert find_centroids(matrix(nx.path_graph(3)), np.array([2, 2, 0])).tolist() == [2, -1, 0]


@pytest.mark.parametrize("size", [0, 3])
def test_without_topics_there_are_no_values(size):
    graph, labels = as_graph(Graph((size, size))), np.full(size, -1)
    assert centrality(graph, labels).tolist() == [0] * size
    assert find_centroids(graph, labels).tolist() == []
    assert topic_scores(np.zeros(0, int), clustering_coefficients(graph, labels)).tolist() == []


def test_labels_must_match_the_graph():
    with pytest.raises(InputError, match="3 nodes, but there are 2 labels"):
        clustering_coefficients(matrix(nx.path_graph(3)), np.zeros(2, int))


def test_score_falls_alike_at_half_and_twice_the_mean_size():
    scores = topic_scores(np.array([50, 50, 100, 200]), np.array([1.0, 0.5, 0.8, 1.0]))
    fall = math.exp(-(math.log(2) ** 2))
    assert scores == pytest.approx([fall, fall / 2, 0.8, fall])
