import networkx as nx
import numpy as np
import pytest
import scipy.sparse

from structured_topics import cluster
from structured_topics.clustering.sizes import limit_sizes
from structured_topics.graph.csr import as_graph


@pytest.mark.parametrize("method", ["chinese-whispers", "louvain", "mcl"])
@pytest.mark.parametrize(("least", "most"), [(20, None), (None, 8), (10, 12), (7, 7), (None, 1)])
def test_sizes_hold_and_only_senses_that_fit_nowhere_are_unassigned(cloud, method, least, most):
    labels = cluster(cloud, method, min_size=least, max_size=most)
    sizes = np.bincount(labels[labels >= 0])
    assert sizes.min() >= (least or 1)
    assert sizes.max() <= (most or len(labels))
    assert (labels >= 0).mean() > 0.8
    beside_unassigned = labels[cloud[labels < 0].indices]
    assert all(sizes[topic] == most for topic in beside_unassigned if topic >= 0)
    if least is None:
        assert labels.min() == 0


def test_limits_that_hold_already_change_nothing(planted):
    graph, groups = planted
    assert cluster(graph, "louvain", min_size=12, max_size=40).tolist() == groups.tolist()


def test_a_large_topic_is_split_where_it_is_thin(planted):
    graph, groups = planted
    joined = np.where(groups < 3, 0, groups - 2).astype(np.int32)
    assert limit_sizes(as_graph(graph), joined, None, 40, 0).tolist() == groups.tolist()


def test_a_clique_is_cut_evenly():
    labels = cluster(nx.to_scipy_sparse_array(nx.complete_graph(25)), "louvain", max_size=10)
    assert np.bincount(labels).tolist() == [9, 8, 8]


def test_a_small_topic_joins_its_heaviest_neighbour_with_room():
    network = nx.disjoint_union_all(map(nx.complete_graph, [7, 5, 2, 2]))
    network.add_weighted_edges_from([(12, 0, 0.2), (13, 7, 0.1)])
    graph = nx.to_scipy_sparse_array(network)
    assert cluster(graph, "louvain", min_size=3).tolist() == [0] * 7 + [1] * 5 + [0, 0, -1, -1]
    assert cluster(graph, "louvain", min_size=3, max_size=7).tolist() == [0] * 7 + [1] * 7 + [-1, -1]


def test_senses_without_edges_are_unassigned():
    assert cluster(scipy.sparse.csr_array((2, 2)), "louvain", min_size=2).tolist() == [-1, -1]
