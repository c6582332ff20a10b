import random
from pathlib import Path

import pytest

import structured_topics as st
from structured_topics.model.imported import read_topics

TESTS = Path(__file__).parents[1]
CLEAN = [(7, "1,000", "NP", 0), (7, "C#", "NP", 12), (3, "nan", "NN", 1)]


def read(tmp_path, text):
    (tmp_path / "topics").write_text(text)
    return read_topics(tmp_path / "topics")


@pytest.mark.parametrize(
    "text",
    [
        "7\t1,000#NP#0,C##NP#12,\n3\tnan#NN#1",
        "7\t2\t1,000#NP#0, C##NP#12.0, \n3\t1\tnan#NN#1, \n",
        'Topics\r\nCID;Hypernyms;Size;Senses\r\n7;a#0:1;2;"1,000#NP#0, C##NP#12"\r\n3;;1;nan#NN#1\r\n',
        "topic\tword\tpos\tsense\n7\t1,000\tNP\t0\n7\tC#\tNP\t12\n3\tnan\tNN\t1\n",
    ],
    ids=["thesis", "Watset", "semantic classes", "a sense a row"],
)
def test_formats(tmp_path, text):
    assert read(tmp_path, text).senses.rows() == CLEAN


def test_words_without_senses(tmp_path):
    topics = read(tmp_path, "0\t3\t1,000, New York, C#\n1\t2\tcat, dog\n")
    assert topics.senses["word"].to_list() == ["1,000", "New York", "C#", "cat", "dog"]


@pytest.mark.parametrize("between", [" ", "  ", "; ", "|"])
@pytest.mark.parametrize("suffix", ["", "#NN#0"])
def test_members_without_commas_between_them(tmp_path, between, suffix):
    lines = (TESTS / "cases" / "topics-with-spaces.tsv").read_text().splitlines()
    topics = read(tmp_path, "".join(f"{line.replace(' ', suffix + between)}{suffix}\n" for line in lines))
    assert topics.senses["word"].to_list() == ["violin", "cello", "oboe", "trout", "pike", "cod"]
    assert topics.listed["listed_size"].to_list() == [3, 3]


def test_a_models_own_tables_are_read_whole_or_refused(tmp_path):
    words = ["-ism", '"so"', *(f"word{number}" for number in range(60))]
    (tmp_path / "topics").write_text("0\t" + ",".join(f"{word}#NN#1" for word in words))
    st.import_topics(tmp_path / "topics").save(tmp_path / "model")
    with pytest.raises(st.InputError, match=r"the list is cut short.*senses\.tsv has them all"):
        read_topics(tmp_path / "model" / "topics.tsv")
    senses = read_topics(tmp_path / "model" / "senses.tsv").senses
    assert set(senses.rows()) == {(0, word, "NN", 1) for word in words}


@pytest.mark.parametrize("seed", range(5))
def test_random_topics_are_read_as_written(tmp_path, seed):
    chance = random.Random(seed)
    words = ["#", "a, b", ",", "4,600", "x:y", '"', "None", "=", "two words"]
    rows = {(topic, chance.choice(words), "NN", chance.randrange(30)) for topic in range(9) for _ in range(6)}
    lines = [
        f"{n}\t" + ",".join("{}#{}#{}".format(*row[1:]) for row in rows if row[0] == n) for n in range(9)
    ]
    assert set(read(tmp_path, "\n".join(chance.sample(lines, 9))).senses.rows()) == rows


def test_repeats_and_malformed_items_are_counted(tmp_path):
    topics = read(tmp_path, "0\ta#NN#12,a#NN#12.0,#NN#3,4,600#NP#0,\n1\ta#NN#12,broken")
    assert (topics.repeats, topics.malformed) == (2, 2)
    assert topics.senses["word"].to_list() == ["a", "4,600", "a"]
    assert topics.listed["listed_size"].to_list() == [5, 2]


def test_a_topic_without_members_is_refused(tmp_path):
    with pytest.raises(st.InputError, match="line 2: the topic '1' has no members"):
        read(tmp_path, "0\ta#0\n1\t, ,\n")


def test_a_repeated_id_is_refused(tmp_path):
    with pytest.raises(st.InputError, match="line 2: the topic id '0' is used twice"):
        read(tmp_path, "0\ta#0\n0\tb#0\n")


def test_an_imported_model_is_labelled_but_has_no_graph(tmp_path, tiny, command):
    (tmp_path / "topics").write_text("40\t3\ttrout, carp, perch\n9\t2\tiron, zinc\n")
    command("import", tmp_path / "topics", "-o", tmp_path / "model", "--isa", tiny / "isa.tsv")
    model = st.load(tmp_path / "model")
    assert model.topics[["topic", "isa_labels"]].values.tolist() == [[9, ["metals"]], [40, ["fish"]]]
    assert (model.measures["davies_bouldin"], model.measures["hypernym_clustering"]) == (None, 0.5)
    with pytest.raises(st.InputError, match="imported without a graph"):
        model.distribution(9)


def test_lists_as_pandas_saves_them_are_refused(tiny_model, tmp_path):
    st.load(tiny_model).topics[["topic", "words"]].to_csv(tmp_path / "topics.csv", index=False)
    with pytest.raises(st.InputError, match=r"line 2: .* written as a Python list"):
        read_topics(tmp_path / "topics.csv")
