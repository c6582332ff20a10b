import shutil
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest
import yaml

from structured_topics.errors import InputError
from structured_topics.files.outputs import RECORD
from structured_topics.wsi.contexts import contexts_of
from structured_topics.wsi.model import induce
from structured_topics.wsi.spider import spider

RELEASED_MODEL = Path(__file__).with_name("format-1-auto.npz")


def table(path):
    return pl.read_csv(path, separator="\t")


def test_from_a_corpus_to_new_contexts(tmp_path, command, sentences):
    (tmp_path / "corpus.txt").write_text(" ".join(["Nothing here.", *sentences]))
    (tmp_path / "words.txt").write_text("bank.n\n")
    (tmp_path / "new.csv").write_text("word,context\nbank.n,The river rose over its bank.\n")
    out = tmp_path / "out"
    printed = command("wsi", "induce", tmp_path / "corpus.txt", "--words", tmp_path / "words.txt", "-o", out)

    assert "12 contexts in 2 senses" in printed
    contexts = table(out / "assignments.tsv")
    assert contexts["context"].to_list() == sentences
    river = contexts["sense"][-1]
    assert table(out / "senses.tsv").filter(sense=river)["words"].item().startswith("river")
    assert table(out / "blueprints.tsv").filter(sense=river)["amplitude"].sum() == pytest.approx(1, abs=1e-4)
    assert (out / "spiders/bank.n.png").read_bytes().startswith(b"\x89PNG")
    printed = command("wsi", "assign", out, tmp_path / "new.csv", "--table", tmp_path / "new.tsv")
    assert printed == f"bank.n bank.n.1 {river}\n"
    assert table(tmp_path / "new.tsv").rows() == [
        ("bank.n", "bank.n.1", river, "The river rose over its bank.")
    ]


def test_words_stay_text_in_file_names_diagrams_and_tables(tmp_path, command):
    (tmp_path / "in.tsv").write_text("../$^$\t=1+1 ../$^$\n")
    with pytest.warns(match="no form of their word"):
        command("wsi", "induce", tmp_path / "in.tsv", "-o", tmp_path / "out")
    assert [path.name for path in (tmp_path / "out/spiders").iterdir()] == ["..%2F%24%5E%24.png"]
    assert table(tmp_path / "out/senses.tsv")["example_1"].item().startswith("'=")


@pytest.fixture
def contexts(tmp_path, sentences):
    (tmp_path / "contexts.tsv").write_text("".join(f"bank.n\t{text}\n" for text in sentences))
    return tmp_path / "contexts.tsv"


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_long_words_get_a_diagram_each(tmp_path, command):
    words = ["é" * 300 + ending for ending in "ab"]
    (tmp_path / "in.tsv").write_text("".join(f"{word}\tThe {word} fell.\n" for word in words))
    command("wsi", "induce", tmp_path / "in.tsv", "-o", tmp_path / "out")
    assert len(list((tmp_path / "out/spiders").iterdir())) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-o contexts.tsv", "both an input and an output"),
        ("--table contexts.tsv", "both an input and an output"),
        ("-o model.npz", "both an input and an output"),
        ("-o new.key --table gold.key", "not written by this command"),
        ("-o gold.key --table new.tsv", "not written by this command"),
        ("-o new.key --table ./new.key", "both the key and the table"),
    ],
)
def test_assigning_loses_no_file(tmp_path, monkeypatch, command, contexts, options, message):
    monkeypatch.chdir(tmp_path)
    shutil.copy(RELEASED_MODEL, "model.npz")
    Path("gold.key").write_text("bank.n bank.n.1 money\n")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=message):
        command("wsi", "assign", "model.npz", contexts, *options.split())
    assert contents(tmp_path) == before


def test_assigning_replaces_its_own_key(tmp_path, command, contexts):
    command("wsi", "assign", RELEASED_MODEL, contexts, "-o", tmp_path / "new.key")
    contexts.write_text("bank.n\tA bank.\n")
    command("wsi", "assign", RELEASED_MODEL, contexts, "-o", tmp_path / "new.key")
    assert len((tmp_path / "new.key").read_text().splitlines()) == 1


@pytest.mark.parametrize("name", ["senses.tsv", "model.npz", "spiders/bank.n.png"])
def test_inducing_refuses_to_replace_a_file_before_it_starts(tmp_path, monkeypatch, command, contexts, name):
    monkeypatch.delattr("structured_topics.wsi.model.induce")
    (tmp_path / "out/spiders").mkdir(parents=True)
    (tmp_path / "out" / name).write_text("mine")
    with pytest.raises(InputError, match=f"{name} was not written by this command"):
        command("wsi", "induce", contexts, "-o", tmp_path / "out")
    assert contents(tmp_path / "out") == {tmp_path / "out" / name: b"mine"}


@pytest.mark.parametrize("has_record", [True, False])
def test_inducing_again_removes_old_diagrams_and_keeps_other_files(tmp_path, command, contexts, has_record):
    out = tmp_path / "out"
    command("wsi", "induce", contexts, "-o", out)
    if not has_record:
        (out / RECORD).unlink()
    (out / "spiders/mine.png").write_text("mine")
    contexts.write_text("zorp\tA zorp.\n")
    command("wsi", "induce", contexts, "-o", out)
    assert sorted(file.name for file in (out / "spiders").iterdir()) == ["mine.png", "zorp.png"]
    with pytest.raises(InputError, match="both an input and an output"):
        command("wsi", "induce", out / "assignments.tsv", "-o", out)


def test_an_output_inside_the_corpus_is_no_part_of_it(tmp_path, command):
    (tmp_path / "a.txt").write_text("The bank shut.")
    for _ in range(2):
        assert "1 contexts" in command("wsi", "induce", tmp_path, "--word", "bank", "-o", tmp_path / "out")


def test_semeval_files_are_no_corpus(tmp_path, command, semeval):
    with pytest.raises(InputError, match="names its own words"):
        command("wsi", "induce", semeval, "--word", "bank", "-o", tmp_path)


def test_the_spider_draws_each_blueprint(sentences):
    word = induce(contexts_of("bank", sentences), topics=4)[0].words["bank"]
    [axes] = spider("bank", word).axes
    assert [list(line.get_ydata()[:-1]) for line in axes.lines] == [sense.blueprint for sense in word.senses]
    assert [text.get_text()[0] for text in axes.texts] == list("0123")


def test_the_workflow_agrees_with_the_command(tmp_path, command, semeval):
    (tmp_path / "config.yaml").write_text(yaml.safe_dump({"wsi": {"folder": str(semeval), "topics": [3, 2]}}))
    run = [sys.executable, "-m", "structured_topics", "run", "wsi", "--cores", "2"]
    result = subprocess.run(run, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr

    for method, folder in {"paper": "paper-3", "auto": "auto"}.items():
        command("wsi", "induce", semeval, "--method", method, "--topics", 3, "-o", tmp_path / method)
        key = (tmp_path / "results/wsi" / folder / "senses.key").read_text()
        assert key == (tmp_path / method / "senses.key").read_text()
    assert "vault" in table(tmp_path / "results/wsi/auto/blueprints.tsv")["words"].str.join().item()

    rows = {row["system"]: row for row in table(tmp_path / "results/wsi/table1.tsv").iter_rows(named=True)}
    assert list(rows) == ["paper-2", "paper-3", "auto", "most-frequent-sense", "random"]
    assert (rows["paper-3"]["v_all_published"], rows["paper-3"]["f_verbs_published"]) == (12.3, 27.5)
    assert (rows["auto"]["v_nouns_trained"], rows["auto"]["v_nouns_untrained"]) == (100, 0)
    assert rows["most-frequent-sense"]["f_nouns_trained"] == 62.5  # 30 pairs of 66
    assert table(tmp_path / "results/wsi/halves.tsv").filter(system="auto")["words"].to_list() == [1, 2, 3]
