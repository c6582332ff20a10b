"""What every method promises, on every backend."""

from functools import partial

import networkx as nx
import numpy as np
import pytest
import scipy.sparse

from structured_topics import cluster, read_thesaurus
from structured_topics.clustering import BACKENDS, METHODS
from structured_topics.graph.partition import number_topics

WAYS = [(method, backend) for method in METHODS for backend in BACKENDS]
WAYS.remove(("refined", "reference"))


@pytest.fixture(params=WAYS, ids="/".join)
def run(request):
    method, backend = request.param
    return partial(cluster, method=method, backend=backend)


def test_no_nodes(run):
    assert run(scipy.sparse.csr_array((0, 0)), min_size=2).shape == (0,)


def test_nodes_without_edges_stay_alone(run):
    assert run(scipy.sparse.csr_array((3, 3))).tolist() == [0, 1, 2]


def test_zero_weights_and_loops_are_no_edges(run):
    rows, columns = [0, 1, 2, 3, 0], [1, 0, 3, 2, 0]
    assert run(scipy.sparse.coo_array(([0, 0, 1, 1, 5], (rows, columns)))).tolist() == [1, 2, 0, 0]
    assert run(scipy.sparse.coo_array(([0, 0, 0, 0, 0], (rows, columns)))).tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize("seed", range(4))
def test_a_path_is_cut_into_runs(run, seed):
    labels = run(nx.to_scipy_sparse_array(nx.path_graph(5)), seed=seed)
    assert labels.dtype == np.int32
    assert sorted(set(labels)) == list(range(1 + np.count_nonzero(np.diff(labels))))
    assert labels.max() < 3


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("method", ["chinese-whispers", "louvain", "mcl"])
def test_two_triangles_and_a_bridge(method, backend):
    """After Figures 7.1 and 7.2: nodes 1 to 3 and 5 to 7 are two communities, with node 4 between them."""
    network = nx.Graph([(1, 2), (1, 3), (2, 3), (5, 6), (5, 7), (6, 7)])
    network.add_weighted_edges_from([(3, 4, 0.3), (4, 5, 0.2)])
    graph = nx.to_scipy_sparse_array(network, nodelist=range(1, 8))
    assert cluster(graph, method, backend=backend).tolist() == [0, 0, 0, 0, 1, 1, 1]


def test_planted_groups_are_found_and_numbered_by_size(run, planted):
    graph, groups = planted
    assert run(graph).tolist() == groups.tolist()


def test_threads_change_nothing_and_the_input_is_left_alone(run, cloud):
    graph = cloud if run.keywords["backend"] == "compiled" else cloud[:150, :150]
    before = graph.copy()
    one, two, three = (run(graph, seed=5, threads=threads).tolist() for threads in (1, 2, 3))
    assert one == two == three
    assert (graph != before).nnz == 0


def test_a_thesaurus_gives_the_topics_of_its_adjacency(run, tiny):
    thesaurus = read_thesaurus(tiny / "ddt.tsv")
    labels = run(thesaurus)
    assert np.bincount(labels).tolist() == [7, 6, 5]
    assert labels.tolist() == run(thesaurus.adjacency).tolist()


@pytest.mark.parametrize("method", ["chinese-whispers", "louvain", "refined"])
def test_the_seed_matters(method, cloud):
    assert cluster(cloud, method, seed=0).tolist() != cluster(cloud, method, seed=2**63 - 1).tolist()


def test_numbering_is_by_size_then_first_member():
    assert number_topics(np.array([9, 4, -1, 7, 7, 7, 4, 9, 0])).tolist() == [1, 2, -1, 0, 0, 0, 2, 1, 3]
