import gzip
import random
import re
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import structured_topics as st
from structured_topics.errors import InputWarning
from structured_topics.files import streams
from structured_topics.thesaurus.frequencies import read_frequencies
from structured_topics.thesaurus.lists import read_lists
from structured_topics.thesaurus.write import write_thesaurus

ODD_WORDS = [
    "#",
    "C#",
    "nan",
    "NA",
    "None",
    "+",
    "@",
    ",",
    "1,000",
    ",[26]",
    "3:16,17",
    "12:00",
    'say "hi"',
    "'",
    "é",
    "a, b",
]


def edges_of(thesaurus):
    senses, graph = thesaurus.table.rows(), thesaurus.neighbours.tocoo()
    return {(senses[i], senses[j]): w for i, j, w in zip(graph.row, graph.col, graph.data, strict=True)}


def read(tmp_path, text):
    (tmp_path / "ddt.tsv").write_text(text)
    return st.read_thesaurus(tmp_path / "ddt.tsv")


@pytest.mark.parametrize("seed", range(20))
def test_random_thesauri_are_read_as_written_in_any_order(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 2000)
    chance = random.Random(seed)
    words = ODD_WORDS + [f"w{number}" for number in range(30)]
    senses = [(word, chance.choice(["NN", "NP"]), chance.randrange(20)) for word in words]
    expected, lines = {}, []
    for sense in senses:
        items = []
        for other in chance.sample([other for other in senses if other != sense], chance.randrange(1, 8)):
            weight = chance.choice(["{:.3f}", "{:e}", "{:.0f}"]).format(chance.uniform(0.6, 90))
            expected[sense, other] = np.float32(weight)
            items.append("{}#{}#{}".format(*other) + chance.choice(["", ".0"]) + f":{weight}")
        lines.append("{}#{}\t{}\t".format(*sense) + chance.choice([",", ", "]).join(items))
    thesaurus = read(tmp_path, "\n".join(lines))
    assert edges_of(thesaurus) == expected

    shuffled = read(tmp_path, "\n".join(chance.sample(lines, len(lines))))
    write_thesaurus(thesaurus, tmp_path / "again.tsv.gz")
    for other in (shuffled, st.read_thesaurus(tmp_path / "again.tsv.gz")):
        assert other.table.equals(thesaurus.table)
        assert np.array_equal(other.neighbours.indices, thesaurus.neighbours.indices)
        assert np.array_equal(other.neighbours.data, thesaurus.neighbours.data)


def test_edges_take_the_larger_weight_and_lose_loops_and_zeros(tmp_path):
    thesaurus = read(tmp_path, "a\t0\tb#0:1,a#0:9,c#0:0,b#0.0:2,b#0:0.5\tthing#0:1\nb\t0\ta#0:3\nd\t1\t\n")
    assert thesaurus.senses.to_numpy().tolist() == [["a", "", 0], ["b", "", 0], ["c", "", 0], ["d", "", 1]]
    assert thesaurus.neighbours.toarray()[:2, :2].tolist() == [[0, 2], [3, 0]]
    assert thesaurus.adjacency.toarray()[:2, :2].tolist() == [[0, 3], [3, 0]]
    assert thesaurus.adjacency.nnz == 2


def test_hypernyms_after_spaces_are_not_neighbours(tmp_path):
    assert len(read(tmp_path, "a\t0\tb#0:1,c#0:1    thing#0:5,item#0:2\n")) == 3
    assert len(read(tmp_path, "a\t0\tb#0:1  c#0:1  d#0:1\n")) == 4


def test_a_spreadsheet_export(tmp_path):
    clean = read(tmp_path, "a#NN\t0\tb#NN#1:0.5,c#NP#0:0.25\n")
    saved = read(tmp_path, '\ufeffMy DDT,,\r\nWord,CID,Cluster\r\n,,\r\na#NN,0,"b#NN#1:0.5,c#NP#0:0.25"\r\n')
    assert edges_of(saved) == edges_of(clean) != {}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("b\t0\ta#0:0.5,c#0", "the list ends in"),
        ("b\t0\ta#0:high,c#0:1", "does not have the form"),
        ("b\t0\ta#0,c#0:1", "does not have the form"),
        ("b\t0\tapple:0.5,c#0:1", "does not have the form"),
        ("b\t0\ta#0:-1", "negative"),
        ("b\tfirst\ta#0:1", "not a whole number"),
    ],
)
def test_a_malformed_line_is_reported(tmp_path, line, cause):
    with pytest.raises(st.InputError, match=f"ddt.tsv, line 2: .*{cause}"):
        read(tmp_path, f"a\t0\tb#0:1,c#0:1\n{line}\n")


def test_edge_lists_and_networkx_graphs(tmp_path):
    graph = nx.Graph([("cat", "dog", {"weight": 0.5}), ("dog", "fox", {"weight": 2})])
    nx.write_weighted_edgelist(graph, tmp_path / "edges")
    both_ways = "Source,Target,Weight\ncat,dog,0.5\ndog,cat,0.5\ndog,fox,2\n"
    for thesaurus in (
        st.read_thesaurus(graph),
        st.read_thesaurus(tmp_path / "edges"),
        read(tmp_path, both_ways),
    ):
        assert thesaurus.senses["word"].tolist() == list(graph)
        assert np.array_equal(thesaurus.adjacency.toarray(), nx.to_numpy_array(graph))


@pytest.mark.parametrize(
    ("text", "kind"),
    [("a\t0\tb:0.5, c:0.2\n", "sense inventory"), ("a\tb\t0.5\nb\ta\t0.5\n", "plain thesaurus")],
)
def test_what_needs_building_says_so(tmp_path, text, kind):
    with pytest.raises(st.InputError, match=f"is a {kind}.*structured-topics build"):
        read(tmp_path, text)


@pytest.mark.parametrize("separator", [",", ", ", "  "])
def test_odd_items_of_an_inventory(tmp_path, separator):
    items = ["12:00:26", "", "UK::0.02", "#ffffff:0.023", "3:16 sermon:1"]
    (tmp_path / "senses").write_text("a\t0\t" + separator.join(items))
    lists = read_lists(tmp_path / "senses")
    assert lists.names["word"][lists.targets].to_list() == ["12:00", "UK:", "#ffffff", "3:16 sermon"]
    assert lists.weights == pytest.approx([26, 0.02, 0.023, 1])


@pytest.mark.parametrize("separator", [",", ", ", "  "])
def test_a_malformed_item_inside_an_inventory_is_reported(tmp_path, separator):
    path = tmp_path / "senses"
    path.write_text("a\t0\tb:1\nb\t0\t" + separator.join(["a:1", "cod:high", "eel:1"]))
    with pytest.raises(st.InputError, match=r"line 2: 'cod:high.*does not have the form word:weight"):
        read_lists(path)
    path.write_text(path.read_text().replace(":high", ""))
    with pytest.warns(InputWarning, match="line 2: 'cod.*eel' is read as one word"):
        read_lists(path)


def test_a_colon_in_a_word_does_not_make_pairs_into_lists(tmp_path):
    thesaurus = read(tmp_path, "weight\tsource\ttarget\n1\tnoon\t12:00\n2\tnoon\tday\n")
    assert thesaurus.senses["word"].tolist() == ["12:00", "day", "noon"]


@pytest.mark.parametrize("name", ["ddt-pos.csv.gz", "ddt-adagram.csv.gz", "ddt-multiword.csv"])
def test_real_ddts_agree_with_plain_splitting(data, name):
    path = data / "thesauri" / name
    expected = {}
    with (gzip.open if name.endswith("gz") else open)(path, "rt") as lines:
        for word, sense, items, *_ in (
            re.split("\t|  +", line.strip()) for line in lines if line[:5] != "word\t"
        ):
            for other, weight in (item.rsplit(":", 1) for item in items.split(",")):
                if other != f"{word}#{sense}":
                    expected.setdefault(
                        (f"{word}#{sense}", other), np.float32(weight)
                    )  # The heaviest is first.
    found = edges_of(st.read_thesaurus(path))
    named = {
        tuple("#".join(str(part) for part in sense if part != "") for sense in pair): w
        for pair, w in found.items()
    }
    assert named == expected


@pytest.mark.parametrize(
    ("name", "reader", "message"),
    [
        ("edges-with-distance.tsv", st.read_thesaurus, "line 1: the numbers under 'distance'"),
        (
            "edges-one-without-id.tsv",
            st.read_thesaurus,
            "line 3: 'd#NN' has no sense id",
        ),
        (
            "counts-n-and-freq.tsv",
            read_frequencies,
            "line 1: the columns 'n' and 'freq' may each be",
        ),
    ],
)
def test_what_could_be_read_in_two_ways_is_refused(name, reader, message):
    with pytest.raises(st.InputError, match=message):
        reader(Path(__file__).parents[1] / "cases" / name)


def test_a_weight_that_would_vanish_is_refused(tmp_path):
    (tmp_path / "edges").write_text("source,target,score\na,b,1\nb,c,1e-60\n")
    with pytest.raises(st.InputError, match="line 3: the weight '1e-60' is too small"):
        st.read_thesaurus(tmp_path / "edges")


def test_distances_are_noticed_below_a_missing_one(tmp_path):
    (tmp_path / "edges.csv").write_text("source,target,distance\na,b,NA\nb,c,0.5\n")
    with pytest.raises(st.InputError, match="the numbers under 'distance'"):
        st.read_thesaurus(tmp_path / "edges.csv")
