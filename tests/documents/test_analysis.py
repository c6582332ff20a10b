"""What an analyst does with a model of documents."""

import io
from datetime import date

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.metrics import adjusted_rand_score

import structured_topics as st
from structured_topics.cli.fit import fit as fit_command
from structured_topics.model.staleness import changed_inputs


def test_topics_by_a_column_are_the_crosstab(model):
    table = model.topics_by("subject")
    expected = pd.crosstab(model.documents["subject"], model.documents["topic"])
    assert table.columns.tolist() == ["subject", "topic", "name", "documents", "share"]
    assert table["documents"].tolist() == expected.to_numpy().ravel().tolist()
    assert table["share"].tolist() == (expected / 60).to_numpy().ravel().tolist()


def test_dates_are_gathered_in_periods(model, collection):
    weeks = model.topics_by("date").groupby("date")["documents"].sum()
    assert weeks.head(2).to_dict() == {date(2019, 12, 30): 5, date(2020, 1, 6): 7}
    assert model.topics_by(pd.to_datetime(collection["date"])).equals(model.topics_by("date"))


def test_topics_by_values_that_are_given(model):
    table = model.topics_by([None, "a"] * 120)
    assert table["documents"].tolist() == [30] * 8
    with pytest.raises(st.InputError, match="240 documents, but 2 values"):
        model.topics_by([1, 2])
    with pytest.raises(st.InputError, match="did you mean subject"):
        model.topics_by("subjects")


def test_plots_show_the_shares_and_the_names_as_written(model):
    named = model.rename({0: r"$\nonsense$"})
    bars, areas, tree = named.plot_topics_by("subject"), named.plot_topics_by("date"), named.plot_hierarchy()
    assert [bar.get_width() for bar in bars.axes[0].patches] == (
        named.topics_by("subject").sort_values(["topic", "subject"])["share"].tolist()
    )
    assert len(areas.axes[0].collections) == 4
    assert r"$\nonsense$ (25%)" in [label.get_text() for label in tree.axes[0].get_yticklabels()]
    for figure in (bars, areas, tree):
        figure.savefig(io.BytesIO(), format="svg")


def test_categorize_agrees_with_transform(model, unseen):
    best = [model.categorize(text)[0].topic for text in unseen["text"]]
    assert best == model.transform(unseen["text"]).toarray().argmax(axis=1).tolist()


def test_disambiguate_tells_the_banks_apart(model, topic_of):
    found = model.disambiguate(["a canoe by the bank of the river", "a loan from the bank"], word="bank")
    assert found["topic"].tolist() == [topic_of["rivers"], topic_of["money"]]


def test_typical_documents_are_of_their_topic(model, collection, topic_of):
    typical = model.typical_documents(topic_of["music"])
    assert collection["subject"][typical["id"]].tolist() == ["music"] * 5
    assert typical["excerpt"].tolist() == collection["text"][typical["id"]].tolist()
    assert len(model.typical_documents()) == 20


def test_reduce_sums_the_shares_of_the_nearest_topics(model, collection, topic_of, tmp_path):
    model.rename({topic_of["music"]: "Music", topic_of["money"]: "Money"}).save(tmp_path / "four")
    st.load(tmp_path / "four").reduce(3).save(tmp_path / "three")
    reduced, theme = st.load(tmp_path / "three"), model.themes(3)["theme"].to_numpy()
    assert theme[topic_of["rivers"]] == theme[topic_of["money"]] == 0  # They share "bank".
    shares = reduced.transform(collection["text"])
    assert shares.toarray() == pytest.approx(model.transform(collection["text"]) @ np.eye(3)[theme])
    assert shares.toarray().argmax(axis=1).tolist() == reduced.documents["topic"].tolist()
    assert reduced.topics["documents"].tolist() == [120, 60, 60]
    assert {"Music", "Money"} & set(reduced.topics["name"]) == {"Music"}
    assert set(collection["subject"][reduced.typical_documents(0)["id"]]) == {"rivers", "money"}
    assert adjusted_rand_score(reduced.reduce(2).senses["topic"], model.reduce(2).senses["topic"]) == 1


@pytest.mark.parametrize("names", [{9: "x"}, {0: " "}, {0: 3}, ["x"]])
def test_bad_names(model, names):
    with pytest.raises(st.InputError):
        model.rename(names)


def test_a_saved_model_holds_only_short_excerpts(collection, tmp_path):
    texts = [f"{text} {text[::-1]} {text} secret{row}x" for row, text in enumerate(collection["text"])]
    st.fit(texts, topics=4).save(tmp_path)
    tables = [pl.read_parquet(file) for file in tmp_path.glob("*.parquet")]
    strings = [
        cell for table in tables for row in table.select(pl.col(pl.String)).rows() for cell in row if cell
    ]
    assert 100 < max(map(len, strings)) <= 200
    assert sum(len(cell) > 100 for cell in strings) == 20
    assert not any("secret" in cell for cell in strings)


def test_columns_of_any_type_can_be_saved(collection, tmp_path):
    odd = {"took": pd.Timedelta(seconds=3), "tags": [["a", "b"]] * 240, "extra": [{"x": 1}] * 240}
    st.fit(collection[["text"]].assign(**odd), topics=4).save(tmp_path)
    assert pd.read_csv(tmp_path / "documents.tsv", sep="\t").iloc[0, 4:].tolist() == ["PT3S", "a, b"]
    assert st.load(tmp_path).documents["extra"][0] == {"x": 1}


def test_a_lost_part_is_noticed(model, tmp_path):
    model.save(tmp_path)
    (tmp_path / "collection-vocabulary.parquet").unlink()
    with pytest.raises(st.InputError, match="damaged"):
        st.load(tmp_path)


def test_a_model_of_a_thesaurus_has_no_documents(tiny_model):
    with pytest.raises(st.InputError, match="not fitted on documents"):
        st.load(tiny_model).transform(["a violin"])


def test_the_command_writes_the_users_ids_and_columns(model, collection, command, tmp_path):
    table = collection.rename(columns={"text": "body", "subject": "topic"})
    table.assign(key=[f"{row:04}" for row in table.index]).to_csv(tmp_path / "in.csv", index=False)
    arguments = "fit", tmp_path / "in.csv", "-o", tmp_path / "model", "--column", "body", "--id", "key"
    (tmp_path / "stop.txt").write_text("violins\nloan oven\n")
    command(*arguments, "--topics", 2, "--stop-words", tmp_path / "stop.txt")
    assert {"violin", "oven", "guitar"} & set(st.load(tmp_path / "model").senses["word"]) == {"guitar"}
    printed = command(*arguments, "--topics", 4)
    assert f"topic 0: {model.topics['name'][0]} (60 documents, 25%)" in printed
    written = pd.read_csv(tmp_path / "model/documents.tsv", sep="\t", dtype={"id": str})
    assert written.columns.tolist() == ["id", "topic", "share", "topic_name", "topic_", "date"]
    assert written["id"][7] == "0007"
    assert written["topic"].tolist() == model.documents["topic"].tolist()
    assert st.load(tmp_path / "model").topics_by("topic")["topic_"][0] == "cooking"


def test_headings_that_look_like_patterns(collection, tmp_path):
    collection.assign(**{"*": "a", "^x$": "b"}).to_csv(tmp_path / "in.csv", index=False)
    fit_command([tmp_path / "in.csv"], tmp_path / "model")
    assert st.load(tmp_path / "model").topics_by("*")["*_"].tolist() == ["a"] * 4


def test_a_changed_corpus_is_noticed(collection, tmp_path):
    collection.to_csv(file := tmp_path / "in.csv", index=False)
    fit_command([file], tmp_path / "command")
    st.fit(file).save(tmp_path / "library")
    assert changed_inputs(tmp_path / "command") == []
    collection[1:].to_csv(file, index=False)
    assert changed_inputs(tmp_path / "command") == changed_inputs(tmp_path / "library") == ["in.csv"]


@pytest.mark.parametrize(
    "change",
    [
        lambda part: (part / "in.csv").write_text("text\nsomething else\n"),
        lambda part: (part / "new.txt").write_text("one more document"),
        lambda part: (part / "in.csv").rename(part / "other.csv"),
        lambda part: (part / "in.csv").unlink(),
    ],
    ids=["edited", "added", "renamed", "removed"],
)
def test_a_changed_folder_is_noticed(collection, tmp_path, change):
    (part := tmp_path / "corpus/part").mkdir(parents=True)
    collection.to_csv(part / "in.csv", index=False)
    st.fit(part).save(beside := tmp_path / "library")
    for _ in range(2):
        fit_command([part.parent], inside := part.parent / "model")
    (part / "in.csv").touch()
    (part / ".DS_Store").write_text("no document")
    assert changed_inputs(beside) == changed_inputs(inside) == []
    change(part)
    assert (changed_inputs(beside), changed_inputs(inside)) == (["part"], ["corpus"])


def test_the_output_is_never_read_as_documents(collection, tmp_path):
    (tmp_path / "part").mkdir()
    collection.to_csv(tmp_path / "part/in.csv", index=False)
    for output in (tmp_path, tmp_path / "part"):
        with pytest.raises(st.InputError, match="part of the corpus"):
            fit_command([tmp_path], output)
    for _ in range(2):
        fit_command([tmp_path], tmp_path / "model")
    assert len(st.load(tmp_path / "model").documents) == 240


def test_a_thesaurus_is_not_taken_for_documents(tiny):
    for source in (nx.path_graph(["a", "b"]), "wiki-coarse", tiny / "ddt.tsv"):
        with pytest.raises(st.InputError, match="read_thesaurus"):
            st.fit(source)


def test_the_command_leaves_a_users_documents_alone(collection, tmp_path):
    collection.to_csv(file := tmp_path / "documents.tsv", sep="\t", index=False)
    before = file.read_bytes()
    with pytest.raises(st.InputError, match="both an input and an output"):
        fit_command([file], tmp_path)
    assert file.read_bytes() == before
