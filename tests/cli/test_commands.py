import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import structured_topics as st


def test_topics_are_found_by_word(tiny_model, command):
    headings = [
        line for line in command("topics", tiny_model, "--word", "Bass").splitlines() if line[0] != " "
    ]
    assert [re.match(r"topic (\d): \w[^|]* \((\d) senses\)", line).groups() for line in headings] == [
        ("0", "7"),
        ("1", "6"),
    ]
    assert "IS-A: fish" in headings[1]
    assert command("topics", tiny_model, "--word", "tuba") == "No topic holds 'tuba'.\n"


def test_senses_that_fit_no_topic_are_listed_as_unassigned(tiny, command, tmp_path):
    (tmp_path / "ddt.tsv").write_text((tiny / "ddt.tsv").read_text() + "up#NN\t0\tdown#NN#0:1\n")
    assert "2 unassigned" in command("cluster", tmp_path / "ddt.tsv", "-o", tmp_path / "m", "--min-size", 3)
    assert st.load(tmp_path / "m").senses.query("topic == -1")["word"].tolist() == ["down", "up"]
    assert "-1\tdown\tNN" in (tmp_path / "m" / "senses.tsv").read_text()


def test_bad_input_is_one_line_and_leaves_the_old_model(tiny, command, tmp_path):
    command("cluster", tiny / "ddt.tsv", "-o", tmp_path / "m", "--isa", "none")
    before = {file: file.read_bytes() for file in tmp_path.rglob("*.*")}
    words = [sys.executable, "-m", "structured_topics", "cluster", tiny / "ddt.tsv", "-o", tmp_path / "m"]
    result = subprocess.run([*words, "--isa", tiny / "ddt.tsv"], capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "ddt.tsv, line 1: the count" in result.stderr
    assert {file: file.read_bytes() for file in tmp_path.rglob("*.*")} == before


def test_an_empty_isa_table_says_what_is_lost(tiny, command, tmp_path):
    (tmp_path / "isa.tsv").write_text("hyponym\thypernym\n")
    with pytest.warns(UserWarning, match="holds no IS-A pairs"):
        command("cluster", tiny / "ddt.tsv", "-o", tmp_path / "m", "--isa", tmp_path / "isa.tsv")
    assert st.load(tmp_path / "m").measures["hypernym_clustering"] is None


def test_a_users_files_are_not_overwritten(tiny, command, tmp_path):
    (tmp_path / "topics.tsv").write_text("0\ta,b\n")
    with pytest.raises(st.InputError, match="both an input and an output"):
        command("import", tmp_path / "topics.tsv", "-o", tmp_path)
    command("init", tmp_path)
    with pytest.raises(st.InputError, match="exists already"):
        command("init", tmp_path)


@pytest.mark.parametrize(
    "name", ["model.json", "senses.parquet", "topics.tsv", "domains.parquet", "graph.npz"]
)
def test_a_users_file_is_no_model(tiny, command, tmp_path, name):
    (tmp_path / name).write_text('{"mine": 1}')
    with pytest.raises(st.InputError, match="not written by this command"):
        command("cluster", tiny / "ddt.tsv", "-o", tmp_path)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(name, '{"mine": 1}')]


def test_importing_removes_the_graph_of_a_model_but_no_other(tiny_model, command, tmp_path):
    (tmp_path / "t.tsv").write_text("0\toak,elm\n")
    shutil.copytree(tiny_model, tmp_path / "m")
    command("import", tmp_path / "t.tsv", "-o", tmp_path / "m")
    assert not (tmp_path / "m/graph.npz").exists()
    (tmp_path / "m/graph.npz").write_text("mine")
    command("import", tmp_path / "t.tsv", "-o", tmp_path / "m")
    assert (tmp_path / "m/graph.npz").read_text() == "mine"


def test_a_released_model_is_replaced_but_not_by_an_export(tiny, command, tmp_path):
    model = shutil.copytree(Path(__file__).parents[1] / "model/format-1", tmp_path / "m")
    with pytest.raises(st.InputError, match="not written by this command"):
        command("export", model, "-o", model / "model.json")
    (model / "measure-mine.parquet").write_text("mine")
    os.utime(model / "topics.tsv", (time.time() + 60,) * 2)
    with pytest.raises(st.InputError, match=r"topics\.tsv was not written by this command"):
        command("cluster", tiny / "ddt.tsv", "-o", model)
    os.utime(model / "topics.tsv", (0, 0))
    command("cluster", tiny / "ddt.tsv", "-o", model, "--seed", 7)
    assert (model / "measure-mine.parquet").read_text() == "mine"
    assert st.load(model).seed == 7
    assert not (model / "sample-2.tsv").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_sheet_that_was_filled_in_place_stays(tiny, tiny_model, command, tmp_path, encoding):
    sheet = shutil.copytree(tiny_model, tmp_path / "m") / "sample.tsv"
    filled = sheet.read_text().replace("\t\t", "\tyes\t", 1).encode(encoding)
    sheet.write_bytes(filled)
    with pytest.warns(st.InputWarning, match="the blank sheet is sample-2.tsv"):
        command("cluster", tiny / "ddt.tsv", "-o", sheet.parent)
    assert sheet.read_bytes() == filled
    assert "violin" in sheet.with_name("sample-2.tsv").read_text()


@pytest.mark.parametrize(("text", "number"), [("1e-3", 0.001), (".5", 0.5), ("2", 2)])
def test_settings_are_numbers_however_they_are_written(tiny, command, tmp_path, text, number):
    command("cluster", tiny / "ddt.tsv", "-o", tmp_path, "--method", "louvain", "--set", f"resolution={text}")
    assert st.load(tmp_path).manifest["parameters"]["resolution"] == number


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--min-size", 2, "--set", "min_size=3"], "min_size is set twice"),
        (["--set", "seed=3"], "seed is not one"),
        (["--threshold", 5], "needs word counts"),
        (["--threshold", 10**40], "threshold must be"),
        (["--method", "louvain", "--set", f"resolution={10**40}"], "resolution must be"),
    ],
)
def test_a_setting_that_cannot_take_effect_is_refused(tiny, command, tmp_path, options, message):
    with pytest.raises(st.InputError, match=message):
        command("cluster", tiny / "ddt.tsv", "-o", tmp_path / "m", *options)


def test_a_huge_topic_number_is_no_topic(tiny_model, command, tmp_path):
    with pytest.raises(st.InputError, match="has no topic"):
        command("export", tiny_model, "-o", tmp_path / "t.graphml", "--topic", 10**40)
