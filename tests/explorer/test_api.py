import csv
import html
import re
import shlex
from itertools import pairwise

import pytest

from structured_topics import load
from structured_topics.categorization import MAX_CHARACTERS
from structured_topics.explorer.pages import highlighted

TINY = "/api/models/tiny/f0/louvain"
ODD = "/api/models/odd"
THEIRS = "/api/models/imported/theirs"


def ids(client, model, **query):
    return [topic["topic"] for topic in client.get(f"{model}/topics", params=query).json()["items"]]


def test_models_come_with_their_measures(client, tiny_model):
    models = {row["name"]: row["measures"] for row in client.get("/api/models").json()["models"]}
    assert list(models) == ["tiny/f0/louvain", "imported/theirs", "odd"]
    assert models["tiny/f0/louvain"].items() >= load(tiny_model).measures.items()
    assert models["imported/theirs"]["mean_size"] == 2.5
    assert models["imported/theirs"]["davies_bouldin"] is None
    assert models["odd"]["interpretable_ratio"] is None


@pytest.mark.parametrize("order", ["asc", "desc"])
@pytest.mark.parametrize("sort", ["id", "size", "score", "coherence"])
@pytest.mark.parametrize(("name", "pages"), [("models/tiny/f0/louvain", 1), ("odd", 3)])
def test_pages_hold_every_topic_once_in_order(client, results, name, pages, sort, order):
    with (results / name / "topics.tsv").open(encoding="utf-8") as file:
        cells = {
            int(row["topic"]): row.get(sort, row["topic"]) for row in csv.DictReader(file, delimiter="\t")
        }
    sign = -1 if order == "desc" else 1
    expected = sorted(cells, key=lambda topic: (not cells[topic], sign * float(cells[topic] or 0), topic))
    model = "/api/models/" + name.removeprefix("models/")
    found = [ids(client, model, sort=sort, order=order, page=page + 1) for page in range(pages)]
    assert [topic for page in found for topic in page] == expected
    assert client.get(f"{model}/topics?page={pages + 1}").status_code == 404


def test_a_word_is_in_the_topic_of_each_of_its_senses(client):
    instrument, fish = client.get(f"{TINY}/word?word=Bass").json()["items"]
    assert (instrument["sense"]["sense"], instrument["topic"]["isa_labels"][0]) == (0, "instruments")
    assert (fish["sense"]["sense"], fish["topic"]["isa_labels"][0]) == (1, "fish")
    assert sorted(fish["nearest"]) == ["carp", "perch", "pike", "salmon", "trout"]
    assert client.get(f"{TINY}/word?word=unicorn").json()["items"] == []


def test_neighbouring_topics_share_the_outside_links(client):
    def neighbours(model, topic):
        found = client.get(f"{model}/topics/{topic}").json()["neighbours"]
        return [(other["topic"], other["share"]) for other in found]

    assert neighbours(TINY, 0) == [(1, 1.0)]
    assert neighbours(TINY, 1) == [(0, 0.5), (2, 0.5)]
    assert neighbours(ODD, 5) == []


def test_all_the_senses_of_a_giant_topic_can_be_reached(client):
    pages = [client.get(f"{ODD}/topics/0?page={page}").json()["senses"] for page in range(1, 21)]
    senses = [sense for page in pages for sense in page["items"]]
    centralities = [sense["centrality"] for sense in senses]
    assert {sense["word"] for sense in senses} == {"hub", *(f"w{n}" for n in range(9999))}
    assert len(senses) == pages[0]["total"] == 10_000
    assert centralities == sorted(centralities, reverse=True)


def test_an_imported_model_keeps_its_ids_and_has_no_graph(client):
    assert ids(client, THEIRS, sort="size") == [7, 42]
    assert client.get(f"{THEIRS}/topics/42").json()["neighbours"] is None
    assert client.get(f"{THEIRS}/word?word=bass").json()["total"] == 2
    graph = client.get(f"{THEIRS}/topics/42/graph")
    assert graph.status_code == 409
    assert "without a graph" in graph.json()["detail"]
    assert "without a graph" in client.get("/models/imported/theirs/topics/42").text


def test_categorizing_gives_what_the_library_gives(client, tiny_model):
    text = "🎻 A trout, a salmon and a violin."
    found = client.post(f"{TINY}/categorize", json={"text": text}).json()
    expected = load(tiny_model).categorize(text)
    assert [(m["topic"], m["score"]) for m in found] == [(m.topic, m.score) for m in expected]
    assert [text[start:end] for start, end in found[0]["spans"]] == ["trout", "salmon"]
    assert client.post(f"{TINY}/categorize", json={"text": "zzz"}).json() == []


def test_a_text_without_a_match_gets_the_librarys_reason(client, tiny_model):
    reason = load(tiny_model).categorize("zzz qqq").reason
    assert reason in html.unescape(client.get(f"{TINY[4:]}/categorize?text=zzz qqq").text)


def test_the_senses_of_a_text_are_the_librarys(client, tiny_model):
    text = "🎻 The bass swam past a trout and a salmon."
    found = client.post(f"{TINY}/senses", json={"text": text}).json()
    expected = load(tiny_model).disambiguate([text])[["start", "end", "sense", "topic"]]
    assert [[word[column] for column in expected] for word in found] == expected.to_numpy().tolist()
    assert (found[0]["name"], found[0]["senses"], "carp" in found[0]["nearest"]) == ("bass#NN#1", 2, True)
    assert client.post(f"{TINY}/senses", json={"text": "zzz"}).json() == []


def test_highlights_go_to_the_best_topic_and_lose_no_text():
    pieces = highlighted("a sea bass or iron!", [[(6, 10)], [(2, 10), (14, 18)], [(14, 18)]])
    assert [piece for piece in pieces if piece[0]] == [
        ("a ", None),
        ("sea bass", 2),
        (" or ", None),
        ("iron", 2),
        ("!", None),
    ]


@pytest.mark.parametrize("length", [MAX_CHARACTERS + 1, 13 * MAX_CHARACTERS])
def test_a_text_above_the_limit_is_refused_with_the_limit(client, length):
    sent = {"text": "a" * length}
    for response in (
        client.post(f"{TINY}/categorize", json=sent),
        client.post(f"{TINY[4:]}/categorize", data=sent),
    ):
        assert response.status_code == 413
        assert f"{MAX_CHARACTERS:,} characters" in response.text


def test_a_text_too_long_for_an_address_is_answered_in_place(client):
    response = client.post(f"{TINY[4:]}/categorize", data={"text": "The trout swims.\r\n" * 400})
    assert not response.history
    assert response.text.count(">trout</mark>") == 400 + 1


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"[]",
        b'{"text": 1}',
        rb'{"text": "\ud800"}',
        b'{"text": "a", "top": 0}',
        b'{"text": "a", "method": "x"}',
    ],
)
def test_a_malformed_body_gets_one_line(client, body):
    response = client.post(f"{TINY}/categorize", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code == 422
    assert response.json()["detail"].startswith("body")


@pytest.mark.parametrize("headers", [{}, {"Content-Type": "application/x-www-form-urlencoded"}])
def test_a_missing_content_type_is_named(client, headers):
    response = client.post(f"{TINY}/categorize", content=b"text=trout", headers=headers)
    assert "Content-Type: application/json" in response.json()["detail"]


def test_every_operation_has_an_example_that_works(client_of, collection):
    client = client_of(collection)
    paths, page = client.get("/openapi.json").json()["paths"], client.get("/docs").text
    commands = [shlex.split(html.unescape(found)) for found in re.findall("<pre><code>(.*)</code>", page)]
    assert len(commands) == sum(map(len, paths.values()))
    for words in commands:
        options = dict(pairwise(words))
        url = next(word for word in words if word.startswith("http://localhost:8000/api/"))
        headers = [options["-H"].split(": ")] if "-H" in options else []
        response = client.request(options.get("-X", "GET"), url, content=options.get("-d"), headers=headers)
        assert response.is_success, words
