from pathlib import Path

import numpy as np
import polars as pl
import pytest
import scipy.sparse

from structured_topics.clustering import METHODS, cluster
from structured_topics.evaluation.davies_bouldin import davies_bouldin, separation
from structured_topics.evaluation.distribution import topic_distribution
from structured_topics.graph.csr import moderated
from structured_topics.thesaurus.read import read_thesaurus

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

SETTINGS = [
    *({"method": method} for method in METHODS),
    {"method": "chinese-whispers", "weighting": "lin"},
    {"method": "louvain", "level": "top"},
    {"method": "louvain", "min_size": 8, "max_size": 12},
]


@pytest.mark.parametrize("method", METHODS)
def test_cliques_with_weights_of_1e38_are_found(method):
    thesaurus = read_thesaurus(Path(__file__).parents[1] / "cases" / "weights-1e38.tsv")
    cliques = thesaurus.table["word"].str.extract(r"c(\d+)").cast(int)
    assert cluster(thesaurus, method).tolist() == cliques.to_list()


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
@pytest.mark.parametrize("exponent", [-900, -120, 127, 900])
def test_the_scale_of_weights_changes_no_topic(cloud, settings, exponent):
    scaled = cloud.astype(np.float64) * 2.0**exponent
    assert cluster(scaled, **settings).tolist() == cluster(cloud, **settings).tolist()


@pytest.mark.parametrize("method", ["chinese-whispers", "mcl"])
def test_the_lightest_edges_still_count_beside_the_heaviest(method):
    clique = np.ones((6, 6)) - np.eye(6)
    graph = scipy.sparse.block_diag([clique * 3e38, clique * 1e-44], dtype=np.float32)
    assert cluster(graph, method).tolist() == [0] * 6 + [1] * 6


def test_ordinary_weights_are_left_alone(cloud):
    assert moderated(cloud) is cloud


@pytest.mark.parametrize("exponent", [-120, 127])
def test_the_scale_of_weights_changes_no_measure(cloud, exponent):
    labels, scaled = cluster(cloud, "louvain"), cloud * np.float32(2.0**exponent)
    words, index = pl.int_range(600, eager=True).cast(pl.String), davies_bouldin(cloud, labels)
    assert separation(scaled, labels).davies_bouldin == index
    assert davies_bouldin(cloud.astype(np.float64) * 2.0 ** (7 * exponent), labels) == index
    assert topic_distribution(scaled, words, 0).equals(topic_distribution(cloud, words, 0))
