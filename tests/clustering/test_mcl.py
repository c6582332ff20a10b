import networkx as nx
import numpy as np
import pytest
from sklearn.metrics import adjusted_mutual_info_score

from structured_topics.clustering import cluster, flow, mcl
from structured_topics.errors import InputError, InputWarning
from structured_topics.graph.csr import from_edges, undirected


def topics(graph, **settings):
    return cluster(nx.to_scipy_sparse_array(graph, nodelist=sorted(graph)), "mcl", **settings).tolist()


def nearest_neighbours(size, seed):
    """Points with no clear groups, whose clusters therefore depend on every detail of the process."""
    points = np.random.default_rng(seed).normal(size=(size, 4))
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    sources, targets = np.repeat(np.arange(size), 12), distances.argsort()[:, 1:13].ravel()
    return undirected(from_edges(sources, targets, np.exp(-distances[sources, targets]), size))


def stochastic(matrix):
    return matrix / matrix.sum(axis=1, keepdims=True)


def one_pass(matrix, inflation=2.0, mass=0.0, entries=10_000, faint=0.0):
    rows, columns = matrix.nonzero()
    columns = columns[np.lexsort((-matrix[rows, columns], rows))]
    starts = np.searchsorted(rows, np.arange(len(matrix) + 1))
    before = flow.Flow(starts, columns.astype(np.uint32), matrix[rows, columns].astype(np.float32))
    lengths, targets, shares, _ = flow.advance(
        before, 0, len(matrix), inflation, flow.Pruning(mass, entries, faint, hub=10_000)
    )
    after = np.zeros_like(matrix)
    after[np.repeat(np.arange(len(matrix)), lengths), targets] = shares
    return after


@pytest.fixture
def walk():
    return stochastic(nearest_neighbours(100, 0).toarray() + np.eye(100))


@pytest.mark.parametrize("inflation", [1.4, 2.0, 3.0])
def test_a_pass_squares_and_inflates(walk, inflation):
    assert one_pass(walk, inflation) == pytest.approx(stochastic((walk @ walk) ** inflation), abs=1e-6)


def test_pruning_takes_no_more_than_its_share_of_a_row(walk):
    lost = np.where(one_pass(walk, mass=0.05) > 0, 0, stochastic((walk @ walk) ** 2)).sum(axis=1)
    assert 0.025 < lost.mean() < lost.max() <= 0.05


def test_a_full_row_keeps_its_largest_entries_to_within_an_eighth(walk):
    exact, kept = (walk @ walk) ** 2, one_pass(walk, entries=7) > 0
    assert (kept.sum(axis=1) == 7).all()
    assert (np.where(kept, 0, exact).max(axis=1) <= 1.125 * np.where(kept, exact, 1).min(axis=1)).all()


def test_skipping_faint_products_changes_long_rows_a_little():
    walk = np.linalg.matrix_power(stochastic(nearest_neighbours(400, 0).toarray() + np.eye(400)), 4)
    exact, found = one_pass(walk), one_pass(walk, faint=mcl.PRUNING.faint)
    assert 0.001 < np.abs(found - exact).sum(axis=1).max() < 0.05


@pytest.mark.parametrize("inflation", [1.5, 2, 4])
def test_topics_agree_with_unpruned_dense_matrices(inflation):
    graph = nearest_neighbours(300, 1)
    matrix = stochastic(graph.toarray().astype(float) + np.diag(graph.max(axis=1).toarray()))
    for _ in range(40):
        matrix = stochastic((matrix @ matrix) ** inflation).round(12)
    expected, found = matrix.argmax(axis=1), cluster(graph, "mcl", inflation=inflation)
    assert len(set(expected)) > 3
    assert adjusted_mutual_info_score(expected, found) > 0.97


def test_topics_agree_with_markov_clustering():
    graph = nearest_neighbours(200, 2)
    expected = cluster(graph, "mcl", backend="reference")
    assert adjusted_mutual_info_score(expected, cluster(graph, "mcl")) > 0.97


def test_threads_seed_and_the_scale_of_weights_change_nothing():
    graph = nearest_neighbours(700, 3)
    expected = cluster(graph, "mcl", threads=1).tolist()
    assert cluster(graph, "mcl", threads=3, seed=5).tolist() == expected
    assert cluster(graph * 2.0**-100, "mcl").tolist() == expected
    assert cluster(graph * 2.0**127, "mcl").tolist() == expected


def test_a_sense_between_two_attractors_goes_to_the_first():
    assert topics(nx.path_graph(5)) == [0, 0, 0, 1, 1]
    assert topics(nx.Graph([(0, 4), (4, 2), (2, 1), (1, 3)])) == [1, 0, 0, 0, 1]


def test_equal_attractors_share_a_topic_and_a_lone_sense_has_its_own():
    graph = nx.disjoint_union_all([nx.complete_graph(40), nx.complete_graph(2), nx.empty_graph(1)])
    assert topics(graph) == [0] * 40 + [1, 1, 2]


def test_a_clique_wider_than_a_row_stays_whole_within_the_memory_limit(monkeypatch):
    stored, next_flow = [], mcl._next_flow

    def watched(*arguments):
        after, chaos = next_flow(*arguments)
        stored.append(len(after.shares))
        return after, chaos

    monkeypatch.setattr(mcl, "MATRIX_ENTRIES", 1000)
    monkeypatch.setattr(mcl, "_next_flow", watched)
    assert topics(nx.complete_graph(100)) == [0] * 100
    assert max(stored) == 1000


def test_a_star_of_200_000_leaves_is_one_topic():
    leaves = np.arange(200_000)
    star = undirected(
        from_edges(leaves, np.full(len(leaves), len(leaves)), np.ones(len(leaves)), len(leaves) + 1)
    )
    assert not cluster(star, "mcl").any()
    with pytest.raises(InputError, match="200,000 neighbours, too many for the reference"):
        cluster(star, "mcl", backend="reference")


@pytest.mark.parametrize(("weight", "count"), [(0.1, 600), (0.5, 1)])
def test_following_part_of_a_hubs_edges_gives_the_topics_of_following_all(monkeypatch, weight, count):
    graph = nx.disjoint_union_all([nx.complete_graph(8)] * 600)
    graph.add_weighted_edges_from((4800, node, weight) for node in range(4800))
    pruned = topics(graph)
    monkeypatch.setattr(mcl, "PRUNING", mcl.PRUNING._replace(hub=5000))
    assert len(set(pruned[:-1])) == count
    assert pruned == topics(graph)


def test_stopping_early_is_reported():
    with pytest.warns(InputWarning, match="not converged after 2 passes"):
        assert len(topics(nx.path_graph(5), max_passes=2)) == 5
