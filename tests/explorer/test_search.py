import polars as pl
import pytest

from structured_topics.explorer.search import TopicSearch

TINY = "/api/models/tiny/f0/louvain"

TOPICS = [  # name, words, a label, the domain
    ("Friedrich, Heinrich, Ludwig", "Friedrich/Heinrich/Ludwig/Cézanne", "person", "Music"),
    ("music", "jazz/rock/blues", "genre", "Music"),
    ("art", "painting/music/news", "activity", None),
    ("illness", "measles/cholera/virus", "infectious disease", "Health and medicine"),
    ("city", "New York/Boston/sea-port", "places", "Politics and government"),
    ("party", "York/new/politics", "organization", None),
]


@pytest.fixture(scope="module")
def search():
    rows = [
        (number, name, words.split("/"), [label], domain)
        for number, (name, words, label, domain) in enumerate(TOPICS)
    ]
    topics = pl.DataFrame(rows, ["topic", "name", "words", "wordnet_labels", "domain"], orient="row")
    topics = topics.with_columns(isa_labels=pl.lit([], pl.List(pl.String)), domain_cosine=0.1)
    topics = topics.with_columns(named_by=pl.Series(["words", *["hypernym"] * 5]))
    index = TopicSearch.of(topics, topics.select("topic", word="words").explode("word"))
    return lambda query: index.find(query, topics["topic"]).sort("relevance", descending=True)


@pytest.mark.parametrize(
    ("query", "topics", "matched"),
    [
        ("music", [1, 2, 0], ["music", "Music"]),
        ("diseases", [3], ["infectious disease"]),
        ("infectious", [3], ["infectious disease"]),
        ("viruses", [3], ["virus"]),
        ("place", [4], ["places"]),
        (" CEZANNE ", [0], ["Cézanne"]),
        ("politics", [5, 4], ["politics"]),
        ("new york", [4, 5], ["New York"]),
        ("sea port", [4], ["sea-port"]),
        ("new", [5, 4], ["new"]),
        ("jazz, the blues", [1], ["jazz", "blues"]),
        ("topic 3", [3], []),
        ("#3", [3], []),
    ],
)
def test_search_finds_what_people_type_the_best_first(search, query, topics, matched):
    found = search(query)
    assert (found["topic"].to_list(), found["matched"].to_list()[0]) == (topics, matched)


@pytest.mark.parametrize("query", ["jazz cholera", "jaz", ".*", "-", "topic 6", "9" * 40])
def test_search_finds_nothing_else(search, query):
    assert search(query).is_empty()


def test_what_matched_is_marked_even_far_down_a_topic(client):
    assert "<mark>w5000</mark>" in client.get("/models/odd/topics?q=W5000").text
    assert [topic["matched"] for topic in client.get(f"{TINY}/topics?q=harps").json()["items"]] == [["harp"]]
    assert client.get(f"{TINY}/word?word=harps").json()["items"][0]["sense"]["word"] == "harp"


def test_good_topics_come_before_large_ones(client_of, command, tmp_path):
    junk = "appendix concourse ladder protein tuesday verdict gravel sonnet radar bishop cough tariff mud oak"
    good = "violin cello viola guitar banjo harp lute mandolin sitar ukulele"
    lines = [f"{n}\t{words.replace(' ', '#NN#0,')}#NN#0\n" for n, words in enumerate([junk, good])]
    (tmp_path / "topics.tsv").write_text("".join(lines))
    command("import", tmp_path / "topics.tsv", "-o", tmp_path / "m", "--isa", "none")
    assert client_of(tmp_path / "m").get("/api/models/m/topics").json()["items"][0]["topic"] == 1


@pytest.mark.parametrize("target", ["word?word=", "topics?q="])
def test_an_unknown_word_gets_a_reason_near_spellings_and_a_model(client_of, cut_and_whole, target):
    def missing(word):
        return client_of(cut_and_whole).get(f"/api/models/cut/{target}{word}").json()["missing"]

    assert missing("harp") is None
    assert "removed by threshold 500, as too rare" in missing("zinc")["reason"]
    assert missing("zinc")["models"] == ["whole"]
    assert "an adverb, not a noun" in missing("quickly")["reason"]
    assert missing("voilin")["near"] == ["violin"]
    assert missing("sal")["near"] == ["salmon"]
    assert (
        "/models/whole/" + target + "zinc" in client_of(cut_and_whole).get(f"/models/cut/{target}zinc").text
    )


@pytest.fixture(scope="module")
def cut_and_whole(tmp_path_factory, command, tiny):
    folder = tmp_path_factory.mktemp("thresholds")
    for name, threshold in [("cut", 500), ("whole", 0)]:
        options = ["--frequencies", tiny / "counts.tsv", "--threshold", threshold, "--isa", "none"]
        command("cluster", tiny / "ddt.tsv", "-o", folder / name, "--method", "louvain", *options)
    return folder
