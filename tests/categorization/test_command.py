import gzip
import json
import math
import subprocess
import sys
from pathlib import Path
from typing import get_args, get_type_hints

import polars as pl
import pytest

import structured_topics as st
from structured_topics.categorization import MAX_CHARACTERS, METHODS
from structured_topics.cli.categorize import categorize

CASES = Path(__file__).parents[1] / "cases"


def piped(model, content, *options):
    words = [sys.executable, "-m", "structured_topics", "categorize", model, "--method", "stems", *options]
    return subprocess.run(words, input=content, capture_output=True)


def test_the_command_offers_every_method():
    assert get_args(get_type_hints(categorize)["method"]) == tuple(METHODS)


def test_json_has_what_the_model_gives(tiny_model, command):
    [expected] = st.load(tiny_model).categorize("A trout and a bass", top=1)
    [match] = json.loads(command("categorize", tiny_model, "A trout and a bass", "--top", 1, "--json"))
    assert (match["topic"], match["score"]) == (expected.topic, pytest.approx(expected.score))
    assert (match["words"], match["spans"]) == (["trout", "bass"], [[2, 7], [14, 18]])
    assert match["isa_labels"][0] == "fish"


def test_each_line_of_a_file_is_answered(tiny_model, command, tmp_path):
    (tmp_path / "texts.txt").write_text("cello and violin\n\nzzxq\n")
    lines = command(
        "categorize", tiny_model, "--file", tmp_path / "texts.txt", "--method", "stems"
    ).splitlines()
    assert lines[0] == "line 1"
    rare, shared = 1 + math.log(4 / 2), 1 + math.log(4 / 3)  # The idf of `cello`, and that of `bass`
    cosine = math.sqrt(2) * rare / math.sqrt(6 * rare**2 + shared**2)
    assert lines[1].startswith(f"  {cosine:.3f} topic 0: ")
    assert " (7 senses)" in lines[1]
    assert lines[3:] == [
        "      matched: cello, violin",
        "line 3",
        "  Nothing matched: no word of the text is in a topic.",
    ]


def test_an_empty_file_is_an_empty_json_list(tiny_model, command, tmp_path):
    (tmp_path / "texts.txt").write_text("\n")
    assert json.loads(command("categorize", tiny_model, "--file", tmp_path / "texts.txt", "--json")) == []


def test_standard_input_is_one_text_or_a_text_a_line(tiny_model):
    [match] = json.loads(piped(tiny_model, b"trout\r\ncarp\n", "--json").stdout)
    assert match["spans"] == [[0, 5], [7, 11]]
    answers = json.loads(piped(tiny_model, b"trout\nzzxq\n", "--json", "--file", "-").stdout)
    assert [(answer["line"], len(answer["matches"])) for answer in answers] == [(1, 1), (2, 0)]
    assert piped(tiny_model, b"caf\xe9").stderr.startswith(b"error: standard input: this is not UTF-8 text")
    assert b"matched: trout" in piped(tiny_model, b"caf\xe9 trout", "--encoding", "cp1252").stdout


def test_a_table_keeps_its_ids_columns_and_empty_rows(tiny_model, command, tmp_path):
    table = tmp_path / "a.csv.gz"
    table.write_bytes(
        gzip.compress('key,body,town\nx,"trout, and\ncarp",Köln\ny,,"""B"""\n'.encode("cp1252"))
    )
    options = "--column", "body", "--id", "key", "--encoding", "cp1252"
    first, empty = json.loads(command("categorize", tiny_model, "--file", table, "--json", *options))
    assert (first["line"], first["id"], first["columns"], first["reason"]) == (2, "x", {"town": "Köln"}, None)
    assert first["matches"][0]["words"] == ["trout", "carp"]
    assert empty == {
        "line": 4,
        "id": "y",
        "columns": {"town": '"B"'},
        "matches": [],
        "reason": "the text has no content words",
    }
    assert command("categorize", tiny_model, table, *options).startswith("line 2, id x\n")


def test_binary_columns_are_left_out_of_json(tiny_model, command, tmp_path):
    table = pl.DataFrame({"text": ["a trout"], "picture": [{"bytes": b"\xff"}], "^tags$": [["a", "b"]]})
    table.write_parquet(tmp_path / "a.parquet")
    [answer] = json.loads(command("categorize", tiny_model, tmp_path / "a.parquet", "--json"))
    assert answer["columns"] == {"^tags$": ["a", "b"]}


def test_a_path_in_the_place_of_the_text_is_read(tiny_model, command, tmp_path):
    (tmp_path / "violin").mkdir()
    (tmp_path / "violin" / "cello.txt").write_text("trout and carp")
    for path in (tmp_path / "violin", tmp_path / "violin" / "cello.txt"):
        [answer] = json.loads(command("categorize", tiny_model, path, "--json"))
        assert answer["matches"][0]["words"] == ["trout", "carp"]


def test_a_cell_that_says_text_is_no_heading(tiny_model, command):
    answers = json.loads(
        command("categorize", tiny_model, CASES / "no-text-column.csv", "--json", "--column", "message")
    )
    assert [answer["id"] for answer in answers] == ["0", "1", "2"]
    assert answers[2]["matches"][0]["words"] == ["violin"]


def test_a_file_is_answered_piece_by_piece(tiny_model, command, tmp_path, monkeypatch):
    (tmp_path / "texts.txt").write_text("cello\ntrout\nzzxq\nzinc\ntin\n")
    whole = command("categorize", tiny_model, tmp_path / "texts.txt", "--json")
    monkeypatch.setattr("structured_topics.cli.texts.DOCUMENTS_AT_ONCE", 2)
    assert command("categorize", tiny_model, tmp_path / "texts.txt", "--json") == whole


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing/violin.txt"], "missing/violin.txt"),
        (["a violin", "--column", "body"], "apply to a table"),
        (["a violin", "--encoding", "cp1252"], "applies to files"),
        (["--file", "long.txt"], "line 2: the text is longer than the limit"),
        (["--file", CASES / "no-text-column.csv"], "--column"),
    ],
)
def test_bad_input_is_refused(tiny_model, command, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    Path("long.txt").write_text("cod\n" + "a" * (MAX_CHARACTERS + 1))
    with pytest.raises((st.InputError, FileNotFoundError), match=message):
        command("categorize", tiny_model, *arguments)
