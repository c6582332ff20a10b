"""Documents, from files as real programs write them."""

import csv
import gzip
import io
import json
import os
import random
import re
import shutil
import sys
import tarfile
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

from structured_topics import InputError
from structured_topics.files import streams
from structured_topics.text.documents import as_documents, read_documents, running_texts

CASES = Path(__file__).parents[1] / "cases"
TEXTS = ['She said "no", twice; a|b', None, "The body of a text:\n\ntext\n12:30\tand a tab", "NaN", "café"]
POSTS = pd.DataFrame({"id": ["007", "8", "9", "a", "b"], "text": TEXTS, "class": list("vwxyz")})
WRITERS = {
    "a.csv": lambda frame, path: frame.to_csv(path, index=False),
    "windows.CSV": lambda frame, path: frame.to_csv(
        path, index=False, sep=";", encoding="utf-8-sig", lineterminator="\r\n"
    ),
    "quoted.csv.gz": lambda frame, path: frame.to_csv(path, index=False, quoting=csv.QUOTE_ALL),
    "a.tsv": lambda frame, path: frame.to_csv(path, index=False, sep="\t"),
    "a.xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "a.parquet": lambda frame, path: frame.to_parquet(path),
    "part-0": lambda frame, path: frame.to_parquet(path),
    "a.jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "lines.json.xz": lambda frame, path: frame.to_json(path, orient="records", lines=True),
}


def read(*arguments, reader=read_documents, **options):
    return pl.concat(reader(*arguments, **options), how="diagonal_relaxed")


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.mark.parametrize("name", WRITERS)
def test_every_table_keeps_its_ids_columns_and_empty_rows(tmp_path, name):
    WRITERS[name](POSTS, tmp_path / name)
    documents = read(tmp_path / name)
    assert documents.columns == ["id", "text", "class"]
    assert documents.rows() == list(zip(POSTS["id"], TEXTS, "vwxyz", strict=True))


@pytest.mark.parametrize("name", WRITERS)
def test_a_table_of_texts_alone_is_numbered_by_row(tmp_path, name):
    WRITERS[name](POSTS[["text"]], tmp_path / name)
    assert read(tmp_path / name).rows() == list(zip("12345", TEXTS, strict=True))


@pytest.mark.parametrize("name", WRITERS)
def test_columns_can_be_named(tmp_path, name):
    WRITERS[name](POSTS.rename(columns={"text": "Mein Beitrag"}), tmp_path / name)
    documents = read(tmp_path / name, column="mein beitrag", id="class")
    assert documents.columns == ["id", "text", "id_"]
    assert documents.rows() == list(zip("vwxyz", TEXTS, POSTS["id"], strict=True))
    with pytest.raises(InputError, match=r"no column is headed text.*Mein Beitrag.*--column"):
        read(tmp_path / name)
    with pytest.raises(InputError, match=r"headed 'key'.*--id"):
        read(tmp_path / name, column="Mein Beitrag", id="key")


@pytest.mark.parametrize("seed", range(12))
def test_random_tables_are_read_as_csv_wrote_them(write, monkeypatch, seed):
    chance = random.Random(seed)
    monkeypatch.setattr(streams, "BLOCK_BYTES", chance.choice([150, 1 << 20]))
    pieces = ["text", "body", "id", '"', ",", ";", "|", "\t", "\n", " ", "12:30", "7", "é"]
    texts = ["a" + "".join(chance.choices(pieces, k=chance.randrange(9))) + "z" for _ in range(60)]
    saved = io.StringIO()
    rows = [["text", "n"], *([text, 1] for text in texts)]
    csv.writer(saved, delimiter=",;\t"[seed % 3]).writerows(row[: 1 + seed % 2] for row in rows)
    assert read(write("t.tsv" if seed % 3 == 2 else "t.csv", saved.getvalue()))["text"].to_list() == texts


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("header-word-in-a-row.csv", ["The human body has many organs.", "The senate passed the bill."]),
        ("timestamps.csv", ["The food was very good", "The soup was cold today"]),
        (
            "one-column-with-a-tab.csv",
            ["She plays the violin", "The pass lies between\ttwo valleys", "The senate passed the bill"],
        ),
        (
            "wiki_00",
            [
                "The oboe is an instrument.\nAfter 1650 it spread through Europe.",
                "Trout live in cold rivers.",
            ],
        ),
    ],
)
def test_files_that_could_pass_for_something_else(name, texts):
    assert read(CASES / name)["text"].to_list() == texts


def test_a_cell_that_says_text_is_no_header():
    with pytest.raises(InputError, match="no column is headed text"):
        read(CASES / "no-text-column.csv")
    assert read(CASES / "no-text-column.csv", column="message")["text"][0] == "He cooked chicken with rice"


def test_a_file_alone_is_a_document_a_line_and_among_others_is_one(write):
    first, second = write("a.txt", "Abstract\n\nName, text, and more\n"), write("b.txt", "")
    assert read(first).rows() == [("1", "Abstract"), ("3", "Name, text, and more")]
    whole = (str(first), "Abstract\n\nName, text, and more")
    assert read([first, second]).rows() == [whole, (str(second), None)]
    assert read(first, split="files").rows() == [whole]
    assert list(running_texts(first)) == [[whole[1]]]


def test_an_empty_input_still_has_its_columns(write):
    for source in (write("a.csv", ""), write("b.csv", "text\n"), write("a.txt", ""), [], pd.Series([])):
        assert read(source, reader=as_documents).shape == (0, 2)


def test_a_column_alone_may_hold_separators_or_end_in_one(write):
    for content in ("text\nYes, no\n", 'text,\n"Yes, no",\n', "text;\nYes, no;\n"):
        assert read(write("a.csv", content)).rows() == [("1", "Yes, no")]


def test_lines_are_those_of_the_file(write):
    path = write("t.csv", 'Our posts\ntext,line\n"a\nb",x\n\n,\nc,y\n')
    assert read(path, with_line=True).rows() == [("1", "a\nb", "x", 3), ("2", "c", "y", 7)]


def test_pipes_and_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"one\ntwo\n")))
    assert read("-").rows() == [("1", "one"), ("2", "two")]
    reading, writing = os.pipe()
    os.write(writing, b"id\ttext\n7\tpiped\n")
    os.close(writing)
    assert read(f"/dev/fd/{reading}").rows() == [("7", "piped")]
    os.close(reading)


@pytest.fixture
def news(write, tmp_path):
    write("news/sport/2.txt.gz", gzip.compress(b"A goal.\nAnother."))
    write("news/art/1.txt", "A play.")
    write("news/art/more.csv", "text\nA film.\n")
    for litter in (".git/config", "__MACOSX/1.txt", "art/Thumbs.db", "art/~$more.xlsx"):
        write(f"news/{litter}", b"\0\1")
    return tmp_path / "news"


NEWS = [
    ("art/1.txt", "A play.", "art"),
    ("art/more.csv:1", "A film.", "art"),
    ("sport/2.txt.gz", "A goal.\nAnother.", "sport"),
]


def test_a_folder_gives_paths_as_ids_and_subfolders_as_a_column(news):
    assert read(news).rows() == NEWS
    assert read(news, but=[news / "art"]).rows() == NEWS[2:]
    assert read([news / "art", news / "sport"]).rows() == [
        (f"{news}/{i}", t, f"{news}/{f}") for i, t, f in NEWS
    ]


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar", "xztar"])
def test_an_archive_reads_as_its_folder(news, tmp_path, kind):
    assert read(shutil.make_archive(tmp_path / "a", kind, news)).rows() == NEWS
    archive = Path(shutil.make_archive(tmp_path / "b", kind, tmp_path, "news"))
    assert read(archive).rows() == [(f"news/{name}", *rest) for name, *rest in NEWS]
    archive.write_bytes(archive.read_bytes()[:150])
    with pytest.raises(InputError, match="truncated or damaged"):
        read(archive)


def test_no_name_in_an_archive_is_written_to(write, tmp_path):
    with tarfile.open(tmp_path / "a.tar", "w") as tar:
        item = tar.gettarinfo(write("source", "Text."))
        item.name = str(tmp_path / "elsewhere.txt")
        tar.addfile(item, io.BytesIO(b"Text."))
    assert read(tmp_path / "a.tar")["text"].to_list() == ["Text."]
    assert not (tmp_path / "elsewhere.txt").exists()


def test_a_name_in_another_encoding_is_still_an_id(write):
    assert read(write(os.fsdecode(b"old/caf\xe9.txt"), "Tea.").parent).rows() == [("caf\\xe9.txt", "Tea.")]


def test_any_headings_stay_apart(write):
    documents = read(write("a.csv", "^t.*$,text,text_,,n,n\na,b,c,d,e,f\n"), column="^t.*$")
    assert documents.columns == ["id", "text", "text__", "text_", "column_4", "n", "n_"]
    assert documents.rows() == [("1", *"abcdef")]


def test_linked_folders_are_read_once(news, write):
    (news / "travel").symlink_to(write("elsewhere/3.txt", "A trip.").parent)
    (news / "again").symlink_to(news / "sport")
    (news / "art" / "up").symlink_to(news.parent)
    assert read(news).rows() == [*NEWS, ("travel/3.txt", "A trip.", "travel")]


def test_all_files_in_another_encoding_are_named(write, tmp_path):
    for name, text in {"a.txt": "£5", "b.txt": "plain", "c.csv": "text\ncafé"}.items():
        write(f"old/{name}", text.encode("cp1252"))
    with pytest.raises(InputError, match=r"2 files are not UTF-8 text: \S+a\.txt, \S+c\.csv\. .*--encoding"):
        read(tmp_path / "old")
    assert read(tmp_path / "old", encoding="cp1252")["text"].to_list() == ["£5", "plain", "café"]


def test_utf_16_wherever_blocks_end(write, monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 31)
    path = write("excel.txt", ("id\ttext\r\n" + "1\tĊa 😀\r\n" * 20).encode("utf-16"))
    assert read(path, encoding="utf-16").rows() == [("1", "Ċa 😀")] * 20
    with pytest.raises(InputError, match=r"line 1: this is not UTF-8 text.*--encoding"):
        read(path)


def test_the_bbc_articles_as_published(data):
    with pytest.raises(InputError, match=r"sport/199\.txt.*--encoding"):
        read(data / "documents" / "bbc.tar.xz")
    documents = read(data / "documents" / "bbc.tar.xz", encoding="latin-1")
    assert (documents.height, documents["folder"].n_unique()) == (2225, 5)


def test_json_keys_may_come_go_and_change_their_type(write):
    records = [{"id": 1, "text": "half \ud83d"}, {"id": "x", "tags": ["é"]}, {"text": float("nan")}]
    documents = read(write("posts", "".join(json.dumps(record) + "\n\n" for record in records)))
    assert documents.rows() == [("1", "half ?", None), ("x", None, '["é"]'), ("3", None, None)]


def test_conllu_gives_its_sentences_as_they_were_written(write):
    def sentence(*words):
        return "".join(f"{i}\t{form}" + "\t_" * 7 + f"\t{misc}\n" for i, form, misc in words) + "\n"

    first = sentence(
        ("1-2", "del", "_"), (1, "de", "_"), (2, "el", "_"), (3, "mar", "SpaceAfter=No"), (4, ".", "_")
    )
    second = sentence((1, "Hola", "_"), ("1.1", "elided", "_"))
    assert read(write("a", first + second)).rows() == [("1", "del mar."), ("2", "Hola")]
    assert read(write("f/a", first + second).parent).rows() == [("a", "del mar.\nHola")]
    marked = f"# newdoc id = sea\n{first}{second}# newdoc\n{second}"
    assert read(write("b", marked)).rows() == [("sea", "del mar.\nHola"), ("2", "Hola")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("page", "\n<!DOCTYPE html><p>Hi", "this is HTML"),
        ("paper.txt", b"%PDF-1.7\n\xe2\xe3", "this is a PDF"),
        ("letter.docx", b"PK\x03\x04", "this is a word processor's file"),
        ("old.xls", b"\xd0\xcf", "a spreadsheet other than .xlsx"),
        ("wiki_00", '<doc id="1">\nText\n</doc>', "this is XML"),
        ("posts.json", '[{"text": "a"}]', "JSON, but not JSON Lines"),
        ("posts", '{\n "text": "a"\n}', "JSON, but not JSON Lines"),
        ("posts.jsonl", '{"text": "a"}\n{"text": "b', 'line 2: \'{"text": "b\' is not a JSON object'),
        ("t.parquet", b"PAR1\x15 cut", "not a readable Parquet file"),
        ("t.csv", "id,text\n1,Hello, world\n", "line 2: 'world' stands after the last column"),
        ("t.csv", "body,abstract\na,b\n", "may each be the text; name one with --column"),
        ("t.conllu", "1\tword\n", "line 1: CoNLL-U has 10 fields"),
    ],
)
def test_what_cannot_be_read_is_refused_as_what_it_is(write, name, content, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(write(name, content))


def test_a_column_of_plain_text_is_an_error(write):
    with pytest.raises(InputError, match="has no column 'key'"):
        read(write("a.txt", "Some text."), id="key")


def test_batches_stay_small(write, monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 1000)
    for content in ("word\n" * 5000, "id,text\n" + "1,word\n" * 5000, '{"text": "word"}\n' * 5000):
        sizes = [frame.height for frame in read_documents(write("many", content))]
        assert (sum(sizes), max(sizes) <= 200) == (5000, True)


@pytest.mark.parametrize("container", [list, tuple, iter, pd.Series, lambda x: np.array(x, dtype=object)])
def test_texts_in_memory_keep_their_places(container):
    documents = read(container(["a.txt", None, float("nan"), pd.NA, " ", " b "]), reader=as_documents)
    assert documents.rows() == list(enumerate(["a.txt", None, None, None, None, " b "]))


def test_frames_keep_their_index_and_columns():
    frame = pd.DataFrame({"Body": ["a", None], "mixed": [1, "x"], "stars": [4, 5]}, index=["p", "q"])
    assert read(frame, reader=as_documents).rows() == [("p", "a", "1", 4), ("q", None, "x", 5)]
    assert read(frame["Body"], reader=as_documents).rows() == [("p", "a"), ("q", None)]
    assert read(frame, "mixed", "stars", reader=as_documents).rows() == [(4, "1", "a"), (5, "x", None)]
    assert read(pl.DataFrame({"text": ["a"]}), reader=as_documents).rows() == [(0, "a")]


def test_paths_in_the_library_are_read(news):
    assert read(news, reader=as_documents).rows() == NEWS
    assert read(news.glob("sport/*"), reader=as_documents)["text"].to_list() == ["A goal.", "Another."]


@pytest.mark.parametrize("source", [[["a", "list"]], [b"bytes"], {"a": "text"}, 7])
def test_what_is_no_text_is_refused(source):
    with pytest.raises(InputError, match="must be"):
        read(source, reader=as_documents)


def test_a_table_named_like_prose_is_not_read_as_prose(tmp_path):
    (tmp_path / "tweets.txt").write_text("id\ttweet\n1\tGood morning\n2\tGood night\n")
    with pytest.raises(InputError, match="Its headings are 'id, tweet'"):
        list(read_documents(tmp_path / "tweets.txt"))
