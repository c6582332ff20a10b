import math
from statistics import mean

import networkx as nx
import numpy as np
import pytest
import scipy.sparse

from structured_topics.errors import InputError
from structured_topics.evaluation.davies_bouldin import davies_bouldin, separation
from structured_topics.graph.csr import as_graph


def path(*weights):
    return scipy.sparse.diags_array([weights, weights], offsets=[1, -1], dtype=float).tocsr()


def by_the_book(graph, labels):
    """The formula of section 7.5, pair of topics by pair of topics, and the unreachable senses."""
    topics = [np.flatnonzero(labels == topic).tolist() for topic in set(labels) - {-1}]
    spreads, unreachable = [], 0
    for topic in topics:
        inner = graph.subgraph(topic)
        centroid = max(topic, key=lambda node: sum(inner.degree[other] for other in inner[node]))
        lengths = nx.shortest_path_length(inner, centroid, weight=lambda u, v, edge: 1 / edge["weight"])
        spreads.append(mean(lengths.values()))
        unreachable += len(topic) - len(lengths)

    def ratio(i, j):
        edges = nx.edge_boundary(graph, topics[i], topics[j], data="weight")
        return (spreads[i] + spreads[j]) / min((1 / weight for _, _, weight in edges), default=math.inf)

    numbers = range(len(topics))
    return mean(max(ratio(i, j) for j in numbers if j != i) for i in numbers), unreachable


@pytest.mark.parametrize(
    ("seed", "density", "topics"), [(0, 0.02, 3), (1, 0.05, 30), (2, 0.3, 5), (3, 0.9, 2)]
)
def test_index_matches_networkx(seed, density, topics):
    random = np.random.default_rng(seed)
    graph = nx.gnp_random_graph(120, density, seed=seed)
    nx.set_edge_attributes(graph, {edge: random.integers(1, 256) / 256 for edge in graph.edges}, "weight")
    labels = random.integers(-1, topics, 120)
    index, unreachable = by_the_book(graph, labels)
    found = separation(as_graph(nx.to_scipy_sparse_array(graph)), labels)
    assert found.davies_bouldin == pytest.approx(index, rel=1e-12)
    assert found.unreachable == unreachable


def test_worked_example():
    # Edges are 1, 2, 8 and 4 long. σ is (0 + 1 + 3) / 3 on the left and (0 + 4) / 2 on the right.
    assert davies_bouldin(path(1, 1 / 2, 1 / 8, 1 / 4), [0, 0, 0, 1, 1]) == pytest.approx((4 / 3 + 2) / 8)


def test_a_topic_with_no_edge_to_another_adds_zero():
    assert davies_bouldin(path(1, 1, 1, 0, 1), [0, 0, 1, 1, 2, 2]) == pytest.approx(2 / 3)


@pytest.mark.parametrize("labels", [[7, 7, 2, 2], [2**62, 2**62, 0, 0], np.array([1, 1, 0, 0], np.uint8)])
@pytest.mark.parametrize("kind", [scipy.sparse.coo_array, scipy.sparse.csc_matrix, scipy.sparse.lil_array])
def test_any_labels_and_any_sparse_matrix_with_loops(labels, kind):
    loops = scipy.sparse.diags_array([0.0, 9, 0, 9])
    assert davies_bouldin(kind(path(1, 2, 4) + loops), labels) == pytest.approx((1 / 2 + 1 / 8) * 2)


@pytest.mark.parametrize("labels", [[], [4, 4], [0, -1], [-1, -1]])
def test_fewer_than_two_topics_are_undefined(labels):
    assert math.isnan(davies_bouldin(scipy.sparse.csr_array((len(labels), len(labels))), labels))


@pytest.mark.parametrize("labels", [[0, 1], [0, 1, 0.5], [0, 1, -2], [[0, 1, 1]], ["a", "b", "b"]])
def test_bad_labels_are_refused(labels):
    with pytest.raises(InputError, match="labels"):
        davies_bouldin(path(1, 1), labels)


def test_a_directed_graph_is_refused():
    with pytest.raises(InputError, match="not symmetric"):
        davies_bouldin(scipy.sparse.triu(path(1, 1)), [0, 0, 1])
