import hashlib
import json
import pickle
import shutil
from pathlib import Path

import networkx as nx
import pytest

import structured_topics as st
from structured_topics.model.folder import FORMAT

FORMAT_1 = Path(__file__).parent / "format-1"


@pytest.fixture
def copy(tiny_model, tmp_path):
    return shutil.copytree(tiny_model, tmp_path / "moved [1] *")


@pytest.mark.parametrize("stored", [False, True], ids=["new", "format 1"])
def test_a_model_opens_whole(copy, stored):
    model = st.load(FORMAT_1 if stored else copy)
    assert model.topics["size"].tolist() == [7, 6, 5]
    assert [labels[0] for labels in model.topics["isa_labels"]] == ["instruments", "fish", "metals"]
    assert model.topics["wordnet_labels"][2][0] == "metallic element"
    assert model.topics["domain"][0] == "Music"
    assert list(model.senses) == ["topic", "word", "pos", "sense", "centrality"]
    assert model.senses.query("word == 'bass'")[["topic", "sense", "centrality"]].values.tolist() == [
        [0, 0, 36],
        [1, 1, 25],
    ]
    assert model.thesaurus.neighbours.nnz == 7 * 6 + 6 * 5 + 5 * 4 + 2
    assert model.categorize("He plays the violin and the cello.")[0].topic == 0

    # In a clique of n with edges 1/0.9 long, σ is (n - 1) / n / 0.9; the links between cliques are 20 long.
    spreads = [(n - 1) / n / 0.9 for n in (7, 6, 5)]
    worst = [spreads[0] + spreads[1], spreads[0] + spreads[1], spreads[1] + spreads[2]]
    assert model.measures["davies_bouldin"] == pytest.approx(sum(worst) / 20 / 3)
    assert model.measures["hypernym_clustering"] == 1
    assert model.measures["std_size"] == pytest.approx((2 / 3) ** 0.5)


def test_a_model_records_how_it_was_made(tiny, tiny_model):
    manifest = json.loads((tiny_model / "model.json").read_text())
    assert (manifest["seed"], manifest["package_version"]) == (0, st.__version__)
    assert manifest["parameters"].items() >= {"algorithm": "louvain", "level": "first"}.items()
    assert (
        manifest["inputs"]["thesaurus"]["sha256"]
        == hashlib.sha256((tiny / "ddt.tsv").read_bytes()).hexdigest()
    )


def test_a_newer_format_is_refused(copy):
    (copy / "model.json").write_text(json.dumps({"format": FORMAT + 1}))
    with pytest.raises(st.InputError, match="upgrade structured-topics"):
        st.load(copy)


@pytest.mark.parametrize("name", ["model.json", "senses.parquet", "topics.parquet", "graph.npz"])
@pytest.mark.parametrize("damage", ["cut", "altered"])
def test_a_damaged_model_is_refused(copy, name, damage):
    content = (copy / name).read_bytes()
    altered = content[:5] + bytes([content[5] ^ 1]) + content[6:]
    (copy / name).write_bytes(content[:-30] if damage == "cut" else altered)
    with pytest.raises(st.InputError, match=f"damaged: {name}"):
        st.load(copy).to_networkx()


def test_a_measure_of_other_topics_is_not_reported(copy, tiny, command, tmp_path):
    command(
        "cluster",
        tiny / "ddt.tsv",
        "-o",
        tmp_path / "other",
        "--frequencies",
        tiny / "counts.tsv",
        "--threshold",
        500,
    )
    shutil.copy(tmp_path / "other" / "davies-bouldin.parquet", copy)
    assert st.load(copy).measures["davies_bouldin"] is None


def test_exports(tiny_model, command, tmp_path):
    command("export", tiny_model, "-o", tmp_path / "graph.graphml")
    graph = nx.read_graphml(tmp_path / "graph.graphml")
    assert (len(graph), graph.number_of_edges()) == (18, 21 + 15 + 10 + 2)
    assert graph.nodes["bass#NN#1"]["topic"] == 1
    assert graph.edges["cello#NN#0", "trout#NN#0"]["weight"] == pytest.approx(0.05)
    assert st.load(tiny_model).to_networkx(topic=2).number_of_edges() == 10

    command("export", tiny_model, "-o", tmp_path / "words.json", "--words", 2)
    assert json.loads((tmp_path / "words.json").read_text()) == [
        ["banjo", "bass"],
        ["bass", "carp"],
        ["copper", "iron"],
    ]


def test_a_topic_is_a_distribution_over_all_words(tiny_model):
    probability = st.load(tiny_model).distribution(2).set_index("word")["probability"]
    assert len(probability) == 17
    assert probability.sum() == pytest.approx(1)
    assert probability["zinc"] > probability["carp"] > probability["violin"] > 0


def test_graphml_holds_any_word_or_is_refused(tmp_path, command):
    words = ['<a href="x">', "R&D", "tab\there", "é"]
    model = st.fit(st.read_thesaurus(nx.complete_graph(words)), "louvain")
    model.save(tmp_path / "model")
    command("export", tmp_path / "model", "-o", tmp_path / "graph.graphml")
    assert nx.utils.graphs_equal(
        nx.read_graphml(tmp_path / "graph.graphml"), _with_defaults(model.to_networkx())
    )

    st.fit(st.read_thesaurus(nx.Graph([("a\x01b#0", "c#0")]))).save(tmp_path / "model")
    with pytest.raises(st.InputError, match="control character"):
        command("export", tmp_path / "model", "-o", tmp_path / "other.graphml")
    assert not (tmp_path / "other.graphml").exists()


def _with_defaults(graph):
    graph.graph.update(node_default={}, edge_default={})
    return graph


def test_word_lists_are_spelled_as_gensim_leaves_words():
    model = st.fit(st.read_thesaurus(nx.complete_graph(["Paris", "paris", "New York"])), "louvain")
    assert model.word_lists() == [["new_york", "paris"]]
    assert model.word_lists(10**40, keep_case=True) == [["New York", "Paris", "paris"]]


def test_a_model_pickles_whole_after_use(copy):
    model = st.load(copy)
    best = model.categorize("He plays the violin.")[0]
    shutil.rmtree(copy)
    again = pickle.loads(pickle.dumps(model))
    assert again.categorize("He plays the violin.")[0] == best
    assert (again.measures, again.to_networkx().number_of_edges()) == (model.measures, 48)


def test_a_notebook_shows_words_as_text():
    shown = st.fit(st.read_thesaurus(nx.complete_graph(["<script>", "violin"])), "louvain")._repr_html_()
    assert "<td>&lt;script&gt;, violin</td>" in shown


def test_a_released_model_is_saved_again_whole(tmp_path):
    released = st.load(FORMAT_1)
    released.save(tmp_path / "again")
    again = st.load(tmp_path / "again")
    assert (again.name, again.measures) == ("tiny", released.measures)
    assert again.topics.equals(released.topics)


def test_an_empty_model_says_why(tmp_path, command):
    (tmp_path / "ddt.tsv").write_text("a\t0\tb#0:0\n")
    assert "No sense is left" in command("cluster", tmp_path / "ddt.tsv", "-o", tmp_path / "model")
