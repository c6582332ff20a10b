import networkx as nx
import numpy as np
import pytest

from structured_topics import cluster
from structured_topics.clustering import METHODS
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


def test_no_topic_is_tiny_or_tied_more_to_another_than_to_itself(cloud):
    labels = cluster(cloud, "refined", sharpness=12)
    members = np.eye(labels.max() + 1)[labels]
    ties = members.T @ nearest(cloud.sorted_indices(), METHODS["refined"]["neighbours"], 1)[0] @ members
    assert len(ties) > 20
    assert np.bincount(labels).min() >= 4
    assert np.all(ties.diagonal() >= ties.max(axis=1) * (1 - 1e-5))
