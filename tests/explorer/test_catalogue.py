import gc
import shutil
import weakref
from pathlib import Path

import pytest

from structured_topics import load
from structured_topics.explorer.catalogue import Catalogue, default_annotations
from structured_topics.model.describe import measured_by_user


@pytest.fixture
def copies(tiny_model, tmp_path):
    def copy(*names):
        for name in names:
            shutil.copytree(tiny_model, tmp_path / "results" / name)
        return tmp_path / "results"

    return copy


def test_models_are_found_in_their_places_and_in_natural_order(copies):
    folder = copies(
        "models/a/f1200/cw", "models/a/f500/cw", "published/models/p", "imported/topics", ".partial-x"
    )
    assert list(Catalogue(folder, 1).models()) == [
        "a/f500/cw",
        "a/f1200/cw",
        "imported/topics",
        "published/p",
    ]


@pytest.mark.parametrize("name", ["topics", "C# [1] 100% é?"])
def test_one_model_can_be_served_whatever_its_name(client_of, copies, name):
    client = client_of(copies(name) / name)
    link = client.get("/").text.partition('<th scope="row"><a href="')[2].partition('"')[0]
    assert "violin" in client.get(link).text
    assert client.get(f"/api{link}/0/graph").status_code == 200


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("model.json", b"{", "damaged"),
        ("structure.parquet", b"", "damaged"),
        ("topics.parquet", b"PAR1", "damaged"),
        ("topics.parquet", None, "not finished"),
    ],
)
def test_a_broken_model_leaves_the_others_alone(client_of, copies, file, content, cause):
    folder = copies("broken", "sound")
    (folder / "broken" / file).unlink()
    if content is not None:
        (folder / "broken" / file).write_bytes(content)
    client = client_of(folder)
    broken, sound = client.get("/api/models").json()["models"]
    assert cause in broken["problem"]
    assert sound["measures"]["topics"] == 3
    assert cause in client.get("/").text
    assert client.get("/models/sound/topics").status_code == 200


def test_a_damaged_graph_is_reported(client_of, copies):
    folder = copies("m")
    (folder / "m" / "graph.npz").write_bytes(b"")
    response = client_of(folder).get("/models/m/topics/0")
    assert (response.status_code, "damaged" in response.text) == (409, True)


@pytest.mark.parametrize("name", ["m", "imported/topics"])
def test_a_models_bare_address_opens_it(client_of, copies, name):
    client = client_of(copies(name))
    assert {client.get(f"/models/{name}{end}").url.path for end in ("", "/")} == {f"/models/{name}/topics"}


def test_the_report_is_linked_and_links_back_on_any_port(client_of, copies):
    folder = copies("m")
    client = client_of(folder)
    assert "/report" not in client.get("/").text
    assert client.get("/report").status_code == 404
    (folder / "report.html").write_text('<a href="http://127.0.0.1:8000/models/m">m</a>')
    assert 'href="/report"' in client.get("/").text
    assert client.get("/report").text == '<a href="/models/m">m</a>'


def test_a_model_whose_input_has_changed_is_not_listed_as_current(client_of, command, tiny, tmp_path):
    shutil.copy(tiny / "ddt.tsv", tmp_path)
    command("cluster", tmp_path / "ddt.tsv", "-o", tmp_path / "m", "--method", "louvain", "--isa", "none")
    client = client_of(tmp_path)
    assert "<table>" in client.get("/").text
    (tmp_path / "ddt.tsv").write_text("harp\t0\tviola#0:1\n")
    assert "<table>" not in client.get("/").text
    assert "ddt.tsv changed after it was made" in client.get("/").text
    assert "out of date" in client.get("/models/m/topics").text


def test_a_users_own_measure_gets_a_column(client_of, copies, tiny_model, tmp_path):
    folder = copies("plain")
    (tmp_path / "mine.py").write_text("def largest(model):\n    return model.topics['size'].max() + 0.25\n")
    function = f"{tmp_path / 'mine.py'}:largest"
    measured_by_user(load(tiny_model), "largest", function=function, better="lower").save(folder / "measured")
    page = client_of(folder).get("/?sort=largest").text
    assert ">Largest</a>" in page
    assert page.index("7.25") < page.index("/models/plain")


def test_new_rebuilt_and_removed_models_are_noticed(client_of, copies, results):
    folder = copies("m")
    client = client_of(folder)

    def counts():
        listed = client.get("/api/models").json()["models"][0]["measures"]["topics"]
        return listed, client.get("/api/models/m/topics").json()["total"]

    assert counts() == (3, 3)
    shutil.copytree(results / "imported" / "theirs", folder / "m", dirs_exist_ok=True)
    assert counts() == (2, 2)
    copies("new")
    shutil.rmtree(folder / "m")
    assert client.get("/models/m/topics").status_code == 404
    assert client.get("/models/new/topics").status_code == 200


def test_only_so_many_models_stay_in_memory(copies):
    catalogue = Catalogue(copies(*"abcde"), 2)
    opened = []
    gc.disable()  # Memory must come back at once, not when the collector happens to run.
    try:
        for path in catalogue.models().values():
            catalogue.open(path).drawing(0, 7, False)
            opened.append(weakref.ref(catalogue.open(path).model))
        assert [model() is not None for model in opened] == [False, False, False, True, True]
    finally:
        gc.enable()


@pytest.mark.parametrize(
    ("served", "expected"),
    [
        ("/job/results", "/job/annotations"),
        ("/job/results/models/wiki/f0/louvain", "/job/annotations"),
        ("/job/results/imported/theirs", "/job/annotations"),
        ("/job/results/imported/..", "/job/annotations"),
        ("/job/mine", "/job/annotations"),
        ("/results/2026/job/mine", "/results/2026/job/annotations"),
    ],
)
def test_annotations_lie_where_the_workflow_reads_them(served, expected):
    assert default_annotations(Path(served)) == Path(expected)


@pytest.mark.parametrize(("least", "topics"), [(3, 1), (4, 0)])
def test_models_with_unassigned_senses_or_no_topic_have_every_page(
    client_of, command, tmp_path, least, topics
):
    (tmp_path / "ddt.tsv").write_text("harp\t0\tbass#0:1,viola#0:1\ntrout\t0\tbass#1:1\n")
    command("cluster", tmp_path / "ddt.tsv", "-o", tmp_path / "m", "--min-size", least, "--isa", "none")
    client = client_of(tmp_path / "m")
    client.cookies["annotator"] = "a"
    assert client.get("/models/m/word?word=bass").text.count("This sense is in no topic") == 2 - topics
    assert client.get("/api/models/m/topics?q=bass").json()["total"] == topics
    for page in (
        "topics",
        "topics?q=trout&sort=score",
        "annotate?labels=1",
        "categorize?text=bass",
        "senses?text=a bass",
    ):
        assert client.get(f"/models/m/{page}").status_code == 200
    assert client.get("/models/m/themes").status_code == (200 if topics else 404)
    assert "Not ready" not in client.get("/").text
