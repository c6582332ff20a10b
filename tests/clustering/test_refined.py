import networkx as nx
import numpy as np
import pytest
import scipy.sparse
from sklearn.metrics import adjusted_rand_score

from structured_topics import cluster
from structured_topics.clustering.affinity import nearest
from structured_topics.graph.csr import as_graph


@pytest.mark.parametrize("weighted", [True, False])
@pytest.mark.parametrize("neighbours", [1, 12, 200])
def test_nearest_neighbours_and_overlaps_are_those_of_plain_sets(cloud, neighbours, weighted):
    graph = as_graph(cloud if weighted else cloud > 0).sorted_indices()
    dense = graph.toarray()
    circles = [
        {node, *sorted(np.flatnonzero(row), key=lambda other: (-row[other], other))[:neighbours]}
        for node, row in enumerate(dense)
    ]
    expected = np.zeros_like(dense)
    for node, circle in enumerate(circles):
        for other in circle - {node}:
            cosine = len(circle & circles[other]) / np.sqrt(len(circle) * len(circles[other]))
            expected[node, other] = expected[other, node] = cosine
    near, overlaps = nearest(graph, neighbours, 2)
    np.testing.assert_array_equal(near.toarray(), dense * (expected > 0))
    np.testing.assert_allclose(overlaps, expected[expected > 0], rtol=1e-6)


def test_hubs_do_not_glue_topics_together():
    network = nx.disjoint_union_all([nx.complete_graph(12)] * 10)
    rng = np.random.default_rng(0)
    for node in range(120):
        network.add_weighted_edges_from((node, hub, 2) for hub in 120 + rng.choice(30, 4, replace=False))
    network.add_weighted_edges_from((one, other, 9) for one in range(120, 150) for other in range(120, one))
    graph = nx.to_scipy_sparse_array(network, nodelist=range(150))
    assert cluster(graph, "chinese-whispers").max() < 5
    assert cluster(graph, "refined").tolist() == [*np.repeat(range(1, 11), 12), *[0] * 30]


@pytest.fixture(scope="module")
def classes_and_rest():
    """Twelve classes of three close subclasses each, then 60 senses with light edges to any, then a pair."""
    rng = np.random.default_rng(0)
    nodes = np.arange(720)
    chances = np.select(
        [nodes // 20 == nodes[:, None] // 20, nodes // 60 == nodes[:, None] // 60], [0.7, 0.1]
    )
    weights = np.zeros((782, 782))
    weights[:720, :720] = rng.random((720, 720)) < chances
    weights[720:780, :780] = 0.3 * (rng.random((60, 780)) < 0.02)
    weights[781, 780] = 1
    return scipy.sparse.csr_array(np.tril(weights, -1) + np.tril(weights, -1).T)


def test_a_class_stays_whole_and_what_belongs_to_nothing_is_unassigned(classes_and_rest):
    labels = cluster(classes_and_rest, "refined")
    assert labels.max() == 11
    assert adjusted_rand_score(labels[:720], np.arange(720) // 60) == 1
    assert np.mean(labels[720:780] == -1) > 0.6
    assert labels[780:].tolist() == [-1, -1]
    assert cluster(classes_and_rest, "chinese-whispers").max() > 24


def test_a_higher_resolution_finds_the_subclasses(classes_and_rest):
    labels = cluster(classes_and_rest, "refined", resolution=10)
    assert adjusted_rand_score(labels[:720], np.arange(720) // 20) > 0.95


def test_limits_on_size_leave_unassigned_senses_alone(classes_and_rest):
    plain, limited = (cluster(classes_and_rest, "refined", max_size=most) for most in (None, 30))
    assert np.array_equal(plain == -1, limited == -1)
    assert np.bincount(limited[limited >= 0]).max() <= 30
