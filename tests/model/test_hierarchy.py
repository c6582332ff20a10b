from itertools import combinations
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from scipy.cluster import hierarchy as scipy_trees
from sklearn.metrics import adjusted_rand_score

import structured_topics as st
from structured_topics.graph.tree import children, cut_tree
from structured_topics.model import hierarchy


@pytest.fixture(scope="module")
def nested():
    """Three themes of four cliques each, and a pair that is linked to nothing. `t1c2w0` is in theme 1."""
    graph = nx.Graph([("xa", "xb")])
    for theme in range(3):
        for clique in range(4):
            graph.add_edges_from(
                combinations([f"t{theme}c{clique}w{word}" for word in range(6)], 2), weight=1
            )
        graph.add_edges_from(combinations([f"t{theme}c{clique}w0" for clique in range(4)], 2), weight=0.1)
    graph.add_edge("t0c0w1", "t1c0w1", weight=0.01)
    return st.fit(st.read_thesaurus(graph), "chinese-whispers")


def test_cuts_and_nodes_agree_with_scipy():
    steps = scipy_trees.linkage(np.random.default_rng(0).random((20, 2)), "ward")
    nodes = scipy_trees.to_tree(steps, rd=True)[1]
    merges = np.array([[nodes[int(child)].pre_order()[-1] for child in step[:2]] for step in steps])
    assert children(merges).tolist() == steps[:, :2].tolist()
    for count in (1, 2, 7, 19):
        assert adjusted_rand_score(cut_tree(merges, count), scipy_trees.cut_tree(steps, count).ravel()) == 1


@pytest.mark.parametrize("branches", [3000, 10])
def test_reduce_finds_the_themes(nested, monkeypatch, branches):
    monkeypatch.setattr(hierarchy, "MOST_BRANCHES", branches)
    senses = nested.rename({}).reduce(3).senses.query("word < 'x'")
    assert len(nested.topics) == 13
    assert adjusted_rand_score(senses["word"].str[:2], senses["topic"]) == 1


def test_a_reduced_model_keeps_the_tree_above_it(nested, tmp_path):
    nested.reduce(7).save(tmp_path)
    assert st.load(tmp_path).reduce(4).senses["topic"].equals(nested.reduce(4).senses["topic"])


def test_each_level_of_the_table_is_a_cut(nested):
    nodes = nested.hierarchy
    splits_at = nodes.groupby("parent")["level"].first()
    for count in (1, 3, 13):
        cut = nodes[(nodes["level"] <= count) & ~(nodes["node"].map(splits_at) <= count)]
        assert sorted(cut["size"], reverse=True) == nested.reduce(count).topics["size"].tolist()
    assert len(nested.plot_hierarchy(5).axes[0].get_yticklabels()) == 5


def test_imported_topics_join_by_their_words(tmp_path):
    lines = [
        "3\tviolin,cello,piano",
        "10\tsalmon,trout,cod",
        "11\tguitar,flute,harp",
        "40\ttuna,shark,whale",
    ]
    (tmp_path / "topics.tsv").write_text("\n".join(lines))
    model = st.import_topics(tmp_path / "topics.tsv")
    assert model.themes(2).to_dict("list") == {"topic": [3, 10, 11, 40], "theme": [0, 1, 0, 1]}
    assert sorted(model.reduce(2).topics["words"][0]) == [
        "cello",
        "flute",
        "guitar",
        "harp",
        "piano",
        "violin",
    ]


def test_a_released_model_has_names_and_themes():
    model = st.load(Path(__file__).with_name("format-1"))
    assert model.topics["name"].str.len().min() > 2
    assert model.reduce(1).topics["size"].tolist() == [model.topics["size"].sum()]


@pytest.mark.parametrize("count", [0, 14, 2.5])
def test_a_cut_must_exist(nested, count):
    with pytest.raises(st.InputError, match="1 to 13"):
        nested.reduce(count)


def test_the_graph_is_not_silently_done_without(tiny_model):
    with pytest.raises(st.InputError, match="graph=True"):
        st.load(tiny_model, graph=False).themes(2)
