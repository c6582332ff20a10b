import json
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import polars as pl
import pytest
import scipy.sparse
from PIL import Image

from structured_topics import load
from structured_topics.explorer.drawing import LABEL_HEIGHT, LETTER_WIDTH, arranged, draw
from structured_topics.explorer.pictures.gallery import read_pictures

TOPIC = "/api/models/tiny/f0/louvain/topics/0"


def drawn(weights):
    count = len(weights)
    senses = pl.DataFrame({"row": range(count), "word": [f"word{n}" * (1 + n % 2) for n in range(count)]})
    senses = senses.with_columns(pos=pl.lit("NN"), sense=0, centrality=count - pl.col("row"))
    return draw(senses, scipy.sparse.csr_array(weights * (1 - np.eye(count))), pictures=False)


def planted():
    """Four groups of 25 senses, with some edges between them."""
    group, rng = np.arange(100) % 4, np.random.default_rng(0)
    return rng.random((100, 100)) * (rng.random((100, 100)) < np.where(group == group[:, None], 0.5, 0.005))


GRAPHS = {
    "planted": planted(),
    "clique": np.ones((100, 100)),
    "star": np.eye(100)[[0] * 100],
    "chain": np.eye(40, k=1),
    "no edges": np.zeros((30, 30)),
    "pair": np.ones((2, 2)),
    "one": np.ones((1, 1)),
}


@pytest.mark.parametrize("name", GRAPHS)
@pytest.mark.parametrize("stored", [0, 0.6])
def test_no_label_lies_on_another_node(name, stored):
    whole = drawn(GRAPHS[name])
    shifted = {node.name: (node.x + 50, node.y) for node in whole.nodes[: int(stored * len(whole.nodes))]}
    nodes = arranged(whole, shifted).nodes
    assert np.isfinite([(node.x, node.y) for node in nodes]).all()
    for one, other in combinations(nodes, 2):
        beside = abs(one.x - other.x) >= LETTER_WIDTH * (len(one.label) + len(other.label)) / 2
        above = abs(one.y - other.y) >= one.radius + other.radius + LABEL_HEIGHT
        assert beside or above


def test_groups_lie_together_and_share_a_colour():
    nodes = drawn(planted()).nodes
    points = np.array([(node.x, node.y) for node in nodes])
    centres = np.array([points[group::4].mean(axis=0) for group in range(4)])
    nearest = np.linalg.norm(points[:, None] - centres, axis=2).argmin(axis=1)
    assert (nearest == np.arange(100) % 4).mean() > 0.9
    assert len({(node.group, number % 4) for number, node in enumerate(nodes)}) <= 6


def test_the_layout_repeats_and_size_follows_centrality():
    first = drawn(planted())
    assert first == drawn(planted())
    assert (np.diff([node.radius for node in first.nodes]) < 0).all()


def test_the_edges_are_those_of_the_model(client, tiny_model):
    graph = client.get(f"{TOPIC}/graph").json()
    names = [node["name"] for node in graph["nodes"]]
    edges = [frozenset((names[a], names[b])) for a, b in graph["strong"] + graph["weak"]]
    assert len(edges) == 21
    assert set(edges) == set(map(frozenset, load(tiny_model).to_networkx(0).edges))


def test_a_giant_topic_gives_its_most_central_part(client):
    nodes = client.get("/api/models/odd/topics/0/graph").json()["nodes"]
    assert len(nodes) == 100
    assert {node["word"] for node in nodes[:10]} == {"hub", *(f"w{n}" for n in range(9990, 9999))}
    assert client.get("/api/models/odd/topics/0/graph?nodes=10000").status_code == 422


def points(client, topic=TOPIC, nodes=100):
    graph = client.get(f"{topic}/graph?nodes={nodes}").json()
    return {node["name"]: [node["x"], node["y"]] for node in graph["nodes"]}


def store(client, moved, fingerprint=None, nodes=100):
    fingerprint = fingerprint or client.get(f"{TOPIC}/graph").json()["fingerprint"]
    body = json.dumps({"fingerprint": fingerprint, "moved": moved})
    return client.put(
        f"{TOPIC}/positions?nodes={nodes}", content=body, headers={"Content-Type": "application/json"}
    )


def test_positions_outlive_a_rerun_and_can_be_reset(client_of, tiny, command, results, tmp_path):
    files = {file: file.stat().st_mtime_ns for file in results.rglob("*")}
    client = client_of()
    computed = points(client)
    assert store(client, {"harp#NN#0": [1, 2]}).status_code == 204
    assert files == {file: file.stat().st_mtime_ns for file in results.rglob("*")}

    command("cluster", tiny / "ddt.tsv", "-o", tmp_path / "again", "--seed", "3", "--isa", "none")
    client, topic = client_of(tmp_path / "again"), "/api/models/again/topics/0"
    assert points(client, topic) == computed | {"harp#NN#0": [1, 2]}
    client.delete(f"{topic}/positions")
    assert points(client, topic) == computed


def test_tabs_that_store_at_once_keep_each_others_moves(client):
    moves = {name: [number, number] for number, name in enumerate(points(client))}
    with ThreadPoolExecutor(len(moves)) as tabs:
        list(tabs.map(lambda name: store(client, {name: moves[name]}), moves))
    assert points(client) == moves


@pytest.mark.parametrize(
    ("moved", "fingerprint", "status"),
    [
        ({"harp#NN#0": [float("nan"), 0]}, None, 422),
        ({"harp#NN#0": [1]}, None, 422),
        ({"trout#NN#0": [1, 2]}, None, 422),
        ({"harp#NN#0": [1, 2]}, "../other", 409),
    ],
)
def test_unsound_positions_are_not_stored(client, annotations, moved, fingerprint, status):
    assert store(client, moved, fingerprint).status_code == status
    assert not annotations.exists()


def test_a_spoilt_file_of_positions_is_named_and_can_be_reset(client, annotations):
    store(client, {})
    (file,) = (annotations / "positions").iterdir()
    file.write_text("<<<<<<< a merge")
    assert file.name in client.get(f"{TOPIC}/graph").json()["detail"]
    client.delete(f"{TOPIC}/positions")
    assert len(points(client)) == 7


def test_a_layout_holds_at_any_number_of_nodes(client):
    first, second, *_ = points(client, nodes=4)
    store(client, {first: [500, 500]}, nodes=4)
    small = points(client, nodes=4)
    assert points(client).items() > small.items() > points(client, nodes=2).items()
    store(client, {second: [-500, 0]})
    assert points(client, nodes=4) == small | {second: [-500, 0]}


def test_positions_of_format_1_open_whole(client, annotations):
    fingerprint, names = client.get(f"{TOPIC}/graph").json()["fingerprint"], list(points(client))
    layouts = {count: {name: [count, n * 50.5] for n, name in enumerate(names[:count])} for count in (3, 7)}
    (annotations / "positions").mkdir(parents=True)
    for count, layout in layouts.items():
        (annotations / "positions" / f"{fingerprint}-{count}.json").write_text(json.dumps(layout))
    assert {count: points(client, nodes=count) for count in layouts} == layouts


def test_a_reset_can_be_undone_and_spares_a_topic_that_took_the_number(client):
    store(client, {"harp#NN#0": [1, 2]})
    stored = points(client)
    assert client.delete(f"{TOPIC}/positions?fingerprint=0123456789abcdef").status_code == 409
    assert points(client) == stored
    for _ in range(2):
        client.delete(f"{TOPIC}/positions")
    assert points(client) != stored
    assert client.post(f"{TOPIC}/positions/restore").status_code == 204
    assert points(client) == stored


def test_export_writes_the_drawing_as_it_was_arranged(client, command, tiny_model, annotations, tmp_path):
    store(client, {"harp#NN#0": [900, -700]})
    for suffix in ("svg", "pdf", "png", "graphml"):
        command(
            "export", tiny_model, "--topic", 0, "-o", tmp_path / f"t.{suffix}", "--annotations", annotations
        )
    graph = nx.read_graphml(tmp_path / "t.graphml")
    assert {name: [node["x"], node["y"]] for name, node in graph.nodes.items()} == points(client)
    texts = ElementTree.parse(tmp_path / "t.svg").iterfind(".//{*}text")
    places = {text.text: (float(text.get("x")), -float(text.get("y"))) for text in texts}
    assert len(places) == 7
    assert places["harp"] == tuple(np.max(list(places.values()), axis=0))
    assert (tmp_path / "t.pdf").read_bytes().startswith(b"%PDF")
    assert Image.open(tmp_path / "t.png").width > 900


def download(client, topic, **query):
    moves = {"fingerprint": client.get(f"{topic}/graph").json()["fingerprint"], "moved": {}}
    return client.post(f"{topic}/drawing", params=query, json=moves).text


def test_a_figure_keeps_odd_words_as_text_and_pictures_with_their_credits(
    client_of, odd_words, png, tmp_path
):
    (tmp_path / "1.png").write_bytes(png)
    (tmp_path / "index.tsv").write_text("C#\t1.png\t$5 & $6\n")
    client = client_of(sources=[read_pictures(tmp_path / "index.tsv")])
    figure = ElementTree.fromstring(download(client, "/api/models/odd/topics/1"))
    assert {text.text for text in figure.iterfind(".//{*}text")} > {*odd_words[1:], "C#: $5 & $6"}
    assert len(figure.findall(".//{*}image")) == 1


def test_every_sense_of_a_giant_topic_has_a_place_of_its_own(client):
    text = download(client, "/api/models/odd/topics/0", format="graphml")
    assert len(set(re.findall(r'"x">([^<]+)</data><data key="y">([^<]+)', text))) == 10_000
