from collections import Counter

import networkx as nx
import numpy as np
import pytest
from chinese_whispers import WEIGHTING
from chinese_whispers.chinese_whispers import score

from structured_topics import cluster
from structured_topics.graph.random_numbers import jittered_order, random_order


@pytest.mark.parametrize("weighted", [True, False])
@pytest.mark.parametrize(("weighting", "theirs"), [("top", "top"), ("lin", "linear"), ("log", "log")])
def test_every_node_ends_on_a_label_that_the_package_scores_highest(cloud, weighting, theirs, weighted):
    graph = (cloud if weighted else cloud > 0).astype(float)
    network = nx.from_scipy_sparse_array(graph)
    for seed in range(3):
        labels = cluster(graph, "chinese-whispers", weighting=weighting, seed=seed)
        nx.set_node_attributes(network, dict(enumerate(labels)), "label")
        assert labels.max() > 5
        for node in network:
            scores = score(network, node, WEIGHTING[theirs], set(), "label")
            assert scores[labels[node]] == pytest.approx(max(scores.values()))


def test_as_many_topics_as_the_package_finds(cloud):
    ours, theirs = (
        np.mean([cluster(cloud, "chinese-whispers", backend=backend, seed=seed).max() for seed in range(6)])
        for backend in ("compiled", "reference")
    )
    assert ours == pytest.approx(theirs, rel=0.15)


def test_a_tie_falls_either_way():
    network = nx.Graph()
    network.add_weighted_edges_from([(0, 1, 5), (1, 2, 1), (2, 3, 1), (3, 4, 5)])
    graph = nx.to_scipy_sparse_array(network)
    outcomes = Counter(tuple(cluster(graph, "chinese-whispers", seed=seed)) for seed in range(200))
    assert set(outcomes) == {(0, 0, 0, 1, 1), (1, 1, 0, 0, 0)}
    assert min(outcomes.values()) > 75


def test_the_cap_stops_it_early(cloud):
    assert (
        cluster(cloud, "chinese-whispers", max_passes=1).max() > 2 * cluster(cloud, "chinese-whispers").max()
    )


@pytest.mark.parametrize("size", [0, 1, 1000, 70_001])
@pytest.mark.parametrize("order", [random_order, jittered_order])
def test_every_node_is_visited_once(order, size):
    assert np.array_equal(np.sort(order(size, 3)), np.arange(size))
