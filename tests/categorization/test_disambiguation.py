import json
import re

import numpy as np
import polars as pl
import pytest
from scipy.sparse import csr_array

import structured_topics as st
from structured_topics.categorization import Disambiguator, disambiguation, uses
from structured_topics.errors import InputError
from structured_topics.text.vectors import subject_vectors, unit

GROUPS = {
    0: "bass#0,trout,salmon,carp,perch,sea bass",
    1: "bass#1,guitar,violin,cello,drum",
    2: "apple,pear,cherry,plum,peach",
    3: "Apple,Microsoft,Google,Intel,Windows",
    -1: "bear,window,wolf",
}


def disambiguator(groups, graph=True, language="en"):
    """Each group is a clique, and a topic."""
    items = [(topic, *item.partition("#")[::2]) for topic, text in groups.items() for item in text.split(",")]
    rows = [
        (word, "NP" if word[0].isupper() else "NN", int(sense or 0), topic) for topic, word, sense in items
    ]
    senses = pl.DataFrame(rows, ["word", "pos", "sense", "topic"], orient="row")
    topic = senses["topic"].to_numpy()
    cliques = (topic[:, None] == topic) & ~np.eye(len(topic), dtype=bool)
    return Disambiguator(senses, csr_array(cliques.astype(np.float32)) if graph else None, language)


@pytest.fixture(scope="module")
def model():
    return disambiguator(GROUPS)


def senses(model, text, word=None):
    return [
        f"{word}#{sense}" for word, sense in model.disambiguate([text], word).select("word", "sense").rows()
    ]


@pytest.mark.parametrize("graph", [True, False])
def test_the_context_decides(graph):
    texts = ["He caught a huge bass in the lake", None, "😀 Two basses played jazz at the concert"]
    found = disambiguator(GROUPS, graph).disambiguate(texts, "bass")
    assert found.drop("score").rows() == [(0, 17, 21, "bass", "NN", 0, 0), (2, 6, 12, "bass", "NN", 1, 1)]
    assert all(0.5 < score <= 1 for score in found["score"])


@pytest.mark.parametrize("graph", [True, False])
@pytest.mark.parametrize(("by_fish", "by_music"), [("parliament", "algebra"), ("algebra", "parliament")])
def test_a_sense_learns_what_stands_in_the_use_that_fits_it(graph, by_fish, by_music, monkeypatch):
    embedded = subject_vectors()
    packed = np.zeros((embedded.rows["bass"] + 1, 2, embedded.vectors.shape[1] // 8), np.uint8)
    for use, words in enumerate([("trout", by_fish), ("guitar", by_music)]):
        packed[-1, use] = np.packbits(sum(embedded.vectors[embedded.rows[word]] for word in words) > 0)
    monkeypatch.setattr(uses, "_packed_uses", lambda: packed)
    found = disambiguator(GROUPS, graph).disambiguate(
        [f"a bass in {by_fish}", f"a bass in {by_music}"], "bass"
    )
    assert found["sense"].to_list() == [0, 1]


def test_the_embedded_uses_belong_to_the_embedded_vectors():
    signs = np.unpackbits(np.load(uses.FILE)[::20], axis=-1) - 0.5
    cosines = (unit(signs.mean(axis=1)) * subject_vectors().vectors[::20][: len(signs)]).sum(axis=1)
    assert np.quantile(cosines, 0.05) > 0.3


def test_an_answer_does_not_depend_on_the_senses_that_were_met_before():
    fresh, used = disambiguator(GROUPS), disambiguator(GROUPS)
    used.disambiguate(["We eat an apple and a bass", "the windows"])
    texts = ["apple software", "a bass in the lake"]
    assert used.disambiguate(texts)["score"].to_list() == pytest.approx(
        fresh.disambiguate(texts)["score"].to_list(), abs=1e-5
    )


def test_without_context_the_score_is_a_toss_up_and_with_one_sense_it_is_certain(model):
    ambiguous, plain = model.disambiguate(["the bass", "the trout"])["score"]
    assert ambiguous == pytest.approx(0.5, abs=0.06) and plain == 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("apple released new software for its computers", ["Apple#0"]),
        ("an apple tart with sugar", ["apple#0"]),
        ("Apple sells software for computers", ["Apple#0"]),
        ("Apple is baked with sugar and cream", ["apple#0"]),
        ("The software shows an apple on the computer", ["apple#0"]),
        ("a computer with software in a window", ["window#0"]),
        ("They bear gifts to a bear", ["bear#0"]),
        ("We grill sea bass", ["sea bass#0"]),
        ("We need more intel", []),
    ],
)
def test_case_number_class_and_phrases_count(model, text, expected):
    assert senses(model, text) == expected


def test_a_word_that_is_asked_for_is_answered_wherever_it_stands(model):
    assert senses(model, "They bear a trout", "Bears") == ["bear#0"]
    assert senses(model, "They fish for sea bass", "bass") == ["bass#0"]
    assert senses(model, "They fish for sea bass and bass", "sea-bass") == ["sea bass#0"]


def test_two_senses_with_the_same_neighbours_are_one():
    model = disambiguator(
        {0: "bank#0,river,shore,coast,lake", 1: "bank#1,river,shore,coast", 2: "bank#2,loan,money"}
    )
    assert {*senses(model, "The bank by the coast and the shore. A bank of a river.", "bank")} == {"bank#0"}
    assert senses(model, "The bank pays interest", "bank") == ["bank#2"]


def test_words_without_vectors_are_known_by_their_neighbours():
    groups = {0: "bank#0,geld,kredit,zins,konto", 1: "bank#1,stuhl,tisch,sofa,sessel"}
    model = disambiguator(groups, language="de")
    texts = ["Die Bank gibt Kredite", "Stühle neben einer Bank"]
    assert model.disambiguate(texts, "Bank")["sense"].to_list() == [0, 1]


def test_a_text_is_answered_alike_alone_and_among_others(model, monkeypatch):
    texts = ["a bass", "trout and salmon", "", "the bass and the guitar", "apple software"]
    together = model.disambiguate(texts)
    monkeypatch.setattr(disambiguation, "_CHARACTERS_AT_ONCE", 1)
    alone = model.disambiguate(texts)
    assert alone.drop("score").equals(together.drop("score"))
    assert alone["score"].to_list() == pytest.approx(together["score"].to_list(), abs=1e-5)
    assert model.disambiguate([]).schema == together.schema


@pytest.mark.parametrize("graph", [True, False])
def test_a_words_senses_are_listed_with_their_neighbours(graph):
    assert disambiguator(GROUPS, graph).inventory("BASS", 2).rows() == [
        ("bass", "NN", 0, 0, ["trout", "salmon"]),
        ("bass", "NN", 1, 1, ["guitar", "violin"]),
    ]


@pytest.mark.parametrize("word", ["zzxq", "lake", "sea", ""])
def test_a_word_that_the_model_lacks_is_refused(model, word):
    with pytest.raises(InputError, match="the model has no word"):
        model.disambiguate(["a lake"], word)


def test_a_model_gives_a_frame(tiny_model):
    found = st.load(tiny_model).disambiguate(
        ["He caught a huge bass in the lake", "A bass plays jazz"], word="bass"
    )
    assert list(found) == ["text", "start", "end", "word", "pos", "sense", "topic", "score"]
    assert found["sense"].tolist() == [1, 0]


def test_the_command_answers_a_text_or_a_table(tiny_model, command, tmp_path):
    [line] = command("disambiguate", tiny_model, "He caught a huge bass in the lake").splitlines()
    assert re.fullmatch(r"17-21 [01]\.\d{3} bass#NN#1 \| topic 1: .+", line)
    (tmp_path / "a.csv").write_text("id,text\nx,A bass and a cello\ny,\n")
    first, empty = json.loads(
        command("disambiguate", tiny_model, tmp_path / "a.csv", "--word", "bass", "--json")
    )
    assert [(found["start"], found["word"], found["sense"]) for found in first["senses"]] == [(2, "bass", 0)]
    assert empty == {"line": 3, "id": "y", "senses": []}
    assert command("disambiguate", tiny_model, tmp_path / "a.csv").endswith(
        "line 3, id y\n  No known word.\n"
    )


def test_the_command_lists_senses(tiny_model, command):
    listed = json.loads(command("senses", tiny_model, "Bass", "--json"))
    assert [(sense["topic"], "trout" in sense["neighbours"]) for sense in listed] == [(0, False), (1, True)]
    heading, neighbours, *_ = command("senses", tiny_model, "bass", "--words", 2).splitlines()
    assert heading.startswith("bass#NN#0 | topic 0: ") and neighbours == "    " + ", ".join(
        listed[0]["neighbours"][:2]
    )
