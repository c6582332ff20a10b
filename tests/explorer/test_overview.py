"""Themes, and what a model of documents adds to the pages."""

import html

import pytest

from structured_topics import load

NEWS = "/api/models/news"


def test_descending_the_themes_reaches_every_topic_once(client):
    def descend(trail, **query):
        found = client.get("/api/models/odd/themes", params=query).json()
        here = [*trail, found["theme"]["node"]]
        assert [theme["node"] for theme in found["trail"]] == trail
        assert 2 <= len(found["parts"]) <= 12
        for part in found["parts"]:
            below = [*descend(here, node=part["node"])] if part["topic"] < 0 else [(part["topic"], here[-1])]
            topics = [topic for topic, _ in below]
            assert len(topics) == part["topics"]
            assert {example["topic"] for example in part["examples"]} <= set(topics)
            yield from below

    homes = list(descend([]))
    assert sorted(topic for topic, _ in homes) == list(range(62))
    topic, home = homes[-1]
    assert client.get(f"/api/models/odd/themes?topic={topic}").json()["theme"]["node"] == home


def test_the_first_themes_are_those_of_reduce(client, results):
    parts = client.get("/api/models/odd/themes").json()["parts"]
    expected = load(results / "odd").reduce(len(parts)).topics["size"]
    assert [part["size"] for part in parts] == sorted(expected, reverse=True)


@pytest.mark.parametrize("path", ["themes?node=999", "themes?topic=62", "columns"])
def test_what_a_model_lacks_is_not_found(client, path):
    assert client.get(f"/models/odd/{path}").status_code == 404


def test_topics_come_with_their_shares_and_typical_documents(client_of, collection):
    client, model = client_of(collection), load(collection / "news")
    topics = client.get(f"{NEWS}/topics").json()["items"]
    assert [topic["documents"] for topic in topics] == [150, 100, 50]
    assert [topic["share"] for topic in topics] == pytest.approx([1 / 2, 1 / 3, 1 / 6])
    page = client.get("/models/news/topics/1").text
    assert f"<h1>{model.topics.name[1]} " in page
    excerpts = model.typical_documents(1).excerpt
    assert len(excerpts) == 5
    assert all(html.escape(excerpt) in page for excerpt in excerpts)
    assert "150 documents" in client.get("/models/news/themes").text


def test_topics_by_a_column(client_of, collection):
    client = client_of(collection)
    found = client.get(f"{NEWS}/columns?column=desk").json()
    assert [group["value"] for group in found["groups"]] == ["<b>music</b>", "fish", "metals"]
    assert [topic["documents"] for topic in found["topics"]["items"]] == [
        [150, 0, 0],
        [0, 100, 0],
        [0, 0, 50],
    ]
    by_date = client.get(f"{NEWS}/columns?column=date").json()
    assert by_date["groups"][0] == {"value": "2020-01-01", "documents": 50 + 34 + 17}
    assert by_date["topics"]["items"][0]["shares"][0] == pytest.approx(50 / 101)
    assert "<b>music" not in client.get("/models/news/columns?column=desk").text
    assert "metals" in client.get(f"{NEWS}/columns/plot?column=desk").text
    assert "desk, date" in client.get(f"{NEWS}/columns?column=constant").json()["detail"]
