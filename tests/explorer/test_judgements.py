import csv
from concurrent.futures import ThreadPoolExecutor

import pytest

from structured_topics.annotations.marks import read_marks
from structured_topics.annotations.sheet_files import sheet_files


@pytest.fixture
def keys(results):
    with (results / "odd" / "sample.tsv").open(encoding="utf-8") as sheet:
        return [row["key"] for row in csv.DictReader(sheet, delimiter="\t")]


def save(client, annotator, key, **marks):
    return client.post("/api/models/odd/marks", json={"annotator": annotator, "key": key, "marks": marks})


def saved(annotations):
    return read_marks(sheet_files(annotations)).select("annotator", "question", "mark").rows()


def pressed(client):
    return client.get("/models/odd/annotate", headers={"Cookie": "annotator=a"}).text.count('pressed="true"')


def measures(client):
    return client.get("/api/models").json()["models"][-1]["measures"]


def test_the_page_asks_about_the_topics_of_the_sheet(client, keys):
    page = client.get("/models/odd/annotate", headers={"Cookie": "annotator=a"}).text
    assert [piece.partition('"')[0] for piece in page.split('data-key="')[1:]] == keys
    assert len(keys) == 50


def test_answers_reach_the_tables_and_can_be_changed(client, keys, annotations):
    for key, mark in zip(keys, [True, True, False, False], strict=False):
        save(client, "é o'b", key, interpretable=mark)
    assert (measures(client)["interpretable_ratio"], measures(client)["judged"]) == (0.5, 4)
    assert "50%" in client.get("/?sort=interpretable_ratio").text
    save(client, "é o'b", keys[2], interpretable=True)
    save(client, "é o'b", keys[3], interpretable=None)
    assert saved(annotations) == [("é o'b", "interpretable", True)] * 3
    assert measures(client)["interpretable_ratio"] == 1


def test_tabs_that_save_at_once_lose_nothing(client, keys, annotations):
    with ThreadPoolExecutor(8) as tabs:
        statuses = tabs.map(lambda key: save(client, "a", key, interpretable=True).status_code, keys[:12])
    assert set(statuses) == {204}
    assert len(saved(annotations)) == 12


def test_an_answer_in_another_sheet_is_shown_and_can_be_changed(client, keys, annotations):
    annotations.mkdir()
    (annotations / "mine.csv").write_text(f"annotator,model,key,interpretable\nA,odd,{keys[0]},yes\n")
    assert pressed(client) == 1
    save(client, "a", keys[0], interpretable=False)
    assert (measures(client)["interpretable_ratio"], measures(client)["annotators"]) == (0, 1)


@pytest.mark.parametrize(
    ("annotator", "key", "marks", "status"),
    [
        (" ", None, {"interpretable": True}, 422),
        ("=1+1", None, {"interpretable": True}, 422),
        ("a\tb", None, {"interpretable": True}, 422),
        ("a", None, {"pretty": True}, 422),
        ("a", None, {"interpretable": "maybe"}, 422),
        ("a", None, {}, 422),
        ("a", "t0123456789abcdef", {"interpretable": True}, 409),
    ],
)
def test_unsound_answers_are_not_saved(client, keys, annotations, annotator, key, marks, status):
    assert save(client, annotator, key or keys[0], **marks).status_code == status
    assert not annotations.exists()


def test_a_faulty_sheet_is_named_and_stops_neither_the_list_nor_the_answers(client, keys, annotations):
    annotations.mkdir()
    (annotations / "mine.csv").write_text(f"model,key,interpretable\nodd,{keys[0]},maybe\n")
    assert save(client, "a", keys[0], interpretable=True).status_code == 204
    assert pressed(client) == 1
    found = client.get("/api/models").json()
    assert "mine.csv" in found["problem"]
    assert [model["problem"] for model in found["models"]] == [None] * 3
