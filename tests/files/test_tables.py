import bz2
import csv
import gzip
import io
import lzma
import random
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import polars as pl
import pytest

from structured_topics import InputError
from structured_topics.errors import InputWarning
from structured_topics.files import streams
from structured_topics.files.layout import has_header
from structured_topics.files.tables import Column, read_table, write_table

CASES = Path(__file__).parents[1] / "cases"
COLUMNS = (
    Column("word"),
    Column("count", ("freq",), "integer"),
    Column("weight", kind="number", required=False),
)
ROWS = [("nan", 3, 0.5), ("New York", 1200, None), ("café", 7, 2.0)]

SAVED_AS = {
    "plain": "nan\t3\t0.5\nNew York\t1200\ncafé\t7\t2\n",
    "header": "word\tcount\tweight\nnan\t3\t0.5\nNew York\t1200\t\ncafé\t7\t2",
    "windows": "\ufeffWord\tFREQ\tWeight\r\nnan\t3\t0.5\r\nNew York\t1200\r\ncafé\t7\t2\r\n",
    "old mac": "nan\t3\t0.5\rNew York\t1200\rcafé\t7\t2\r",
    "title and gaps": "Mine, 2016\n\nword\tcount\tweight\nnan\t3\t.5\n\t\t\nNew York\t1200\n\ncafé\t7\t2",
    "trailing tabs": "nan\t3\t0.5\t\t\nNew York\t1200\t\t\t\ncafé\t7\t2\t\t\n",
    "commas": 'nan,3,0.5\n"New York","1,200",\ncafé, 7, 2\n',
    "semicolons": "word;count;weight\nnan;3;0,5\nNew York;1200;\ncafé;7;2\n;;\n",
    "quoted tabs": '"nan"\t3\t0.5\n"New York"\t1200.0\n"café"\t7\t2\n',
    "decomposed": "word\tcount\tweight\nnan\t3\t0.5\nNew York\t1200\ncafe\u0301\t7\t2\n",
    "other order": "id|weight|count|word\n1|0.5|3|nan\n2||1200|New York\n3|2|7|café\n",
}


def read(tmp_path, content, name="table.tsv"):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(path, COLUMNS).drop("line").rows()


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, form):
    assert read(tmp_path, SAVED_AS[form]) == ROWS


@pytest.mark.parametrize(
    ("name", "pack"), [("t.gz", gzip.compress), ("t.xz", lzma.compress), ("t.bz2", bz2.compress)]
)
def test_archives(tmp_path, name, pack):
    packed = pack(SAVED_AS["plain"].encode())
    assert read(tmp_path, packed, name) == ROWS
    with pytest.raises(InputError, match="truncated or damaged"):
        read(tmp_path, packed[:-10], name)


def test_long_whole_numbers_keep_every_digit(tmp_path):
    assert read(tmp_path, f"a\t{2**53 + 1}\n") == [("a", 2**53 + 1, None)]


def test_a_damaged_zstd_archive(tmp_path):
    streams.write_lines(tmp_path / "t.zst", ["a\t1"])
    packed = (tmp_path / "t.zst").read_bytes()
    assert read(tmp_path, packed, "t.zst") == [("a", 1, None)]
    for damaged in (packed[:-3], packed[:4] + b"\xff" * 30):
        with pytest.raises(InputError, match="truncated or damaged"):
            read(tmp_path, damaged, "t.zst")


def workbook(sheets, edit=lambda xml: xml):
    book, saved, edited = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for title, rows in sheets.items():  # They follow the empty sheet of a new workbook.
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(edited, "w") as target:
        for name in source.namelist():
            target.writestr(name, edit(source.read(name)) if "sheet2" in name else source.read(name))
    return edited.getvalue()


def test_a_workbook_is_read_from_its_first_filled_sheet(tmp_path):
    sheets = {"Words": [("A title",), (), ("Word", "Count", "Weight"), *ROWS], "More": [("b", 1)]}
    with pytest.warns(InputWarning, match="only the sheet 'Words' is read, not 'More'"):
        assert read(tmp_path, workbook(sheets), "t.xlsx") == ROWS


def test_a_workbook_that_misstates_its_size_is_read_whole(tmp_path):
    content = workbook({"Words": ROWS}, lambda xml: xml.replace(b"A1:C3", b"A1:B1"))
    assert read(tmp_path, content, "t.xlsx") == ROWS


def test_a_damaged_sheet(tmp_path):
    with pytest.raises(InputError, match="not a readable workbook"):
        read(tmp_path, workbook({"Words": ROWS}, lambda xml: xml[:-200]), "t.xlsx")


@pytest.mark.parametrize(
    "content",
    [
        "word\tcount\tid\na\t1\t2\n",
        ",word,count\n0,a,1\n",
        "word,count,note\na,1,rare\n",
        "word,freq,count\na,often,1\n",
        "rank word count\n7 a 1\n",
    ],
)
def test_other_columns_are_left_alone(tmp_path, content):
    assert read(tmp_path, content) == [("a", 1, None)]


def test_a_word_of_a_list_is_no_header():
    words = read_table(CASES / "words-with-target.txt", [Column("word", ("target",))])["word"]
    assert words.to_list() == ["bank", "plant", "bass", "target", "crane"]


def test_prose_is_not_split_at_spaces_to_find_a_header(tmp_path):
    (tmp_path / "t").write_text("The word and its count are given\nin this line\n")
    assert not has_header(tmp_path / "t", COLUMNS)


def test_a_pair_of_words_that_could_head_columns_is_data(tmp_path):
    (tmp_path / "t").write_text("up\tdown\t1\nword\tcount\t2\n")
    columns = [Column("word"), Column("count"), Column("weight", kind="number", required=False)]
    assert read_table(tmp_path / "t", columns)["weight"].to_list() == [1, 2]


@pytest.mark.parametrize("seed", range(10))
def test_quoted_cells_are_read_wherever_blocks_end(tmp_path, monkeypatch, seed):
    chance = random.Random(seed)
    monkeypatch.setattr(streams, "BLOCK_BYTES", chance.randrange(10, 80))
    words = ["plain"] * 20 + chance.choices(['say "hi"', "a\tb", "line\n" * 30 + "end", "a\tb\n\nc"], k=20)
    rows = [(word, count, None) for count, word in enumerate(words)]
    saved = io.StringIO()
    csv.writer(saved, delimiter="\t").writerows(rows)
    assert read(tmp_path, saved.getvalue()) == rows


def test_a_late_stray_quote_counts_as_an_early_one_does(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 16)
    words = ['"blah"', *["plain"] * 20, '"', "between", 'inch"']
    assert read(tmp_path, "".join(f"{word}\t1\n" for word in words)) == [(word, 1, None) for word in words]


def test_a_quoted_cell_may_hold_a_line_break(tmp_path):
    assert read(tmp_path, '"two\nlines"\t5\nb\t2\n') == [("two\nlines", 5, None), ("b", 2, None)]
    assert read(tmp_path, '"open\t5\nclose"\t2\n') == [('"open', 5, None), ('close"', 2, None)]


def test_quotes_are_characters_in_a_file_that_does_not_quote(tmp_path):
    assert read(tmp_path, '"\t5\n"blah"\t2\n') == [('"', 5, None), ('"blah"', 2, None)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a\t1\n\nb\tmany\n", "line 3: the count 'many' is not a whole number"),
        ("a\t1\nb\n", "line 2: the count is missing"),
        ("Mine\na\t1\nword\tcount\nb\t2\n", "line 2: this looks like data, but stands above the header"),
        ("word\tcount\tcost\na\t1\t2\n", "line 1: the numbers under 'cost' may or may not be the weight"),
        ("cost\tword\tcount\n2\ta\t1\n", "line 1: the numbers under 'cost'"),
        ("word,freq,Freq\na,1,2\n", "line 1: the columns 'freq' and 'Freq' may each be the count"),
        ("a\t1\t2\tc\n", "line 1: 'c' stands after the last column"),
        ("a\t1.000\n", "line 1: the count '1.000' can be read in two ways"),
        ("a;1;1,250\n", "line 1: the weight '1,250' can be read in two ways"),
        ("a\t1\tinf\n", "line 1: the weight 'inf' is not a number"),
        ("mot\tnombre\na\t1\n", "line 1: .* a header, if any, must name them"),
        ('a,1\n"b,2\nc,3\n', "line 2: a quotation mark is not closed"),
        (b"a\t1\ncaf\xe9\t2\n", "line 2: this is not UTF-8"),
        ("a\t1".encode("utf-16-le"), "line 1: this is not UTF-8"),
        ("a\t1\n".encode("utf-16"), "line 1: this is not UTF-8"),
    ],
)
def test_faults_name_the_line_and_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=f"table.tsv, {message}"):
        read(tmp_path, content)


def test_lines_are_numbered_across_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 16)
    with pytest.raises(InputError, match="line 41:"):
        read(tmp_path, "word\t1\r\n" * 40 + "word\tx\r\n")


def test_an_endless_line_is_refused(tmp_path):
    with pytest.raises(InputError, match="line 2: the line is longer than the limit of 16 MB"):
        read(tmp_path, b"a\t1\n" + b"x" * (21 << 20))


def test_written_tables_hold_no_formula_and_no_false_zero(tmp_path):
    frame = pl.DataFrame({"words": [["=1+1", "b"], ["@"], ['"a']], "value": [float("nan"), None, -1.5]})
    write_table(frame, tmp_path / "out.tsv")
    table = pd.read_csv(tmp_path / "out.tsv", sep="\t", dtype=str, keep_default_na=False)
    assert table.to_numpy().tolist() == [["'=1+1, b", ""], ["'@", ""], ['"a', "-1.5"]]


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def lines():
        yield "new"
        raise OSError("No space left on device")

    streams.write_text(tmp_path / "file", "old")
    with pytest.raises(OSError, match="No space"):
        streams.write_lines(tmp_path / "file", lines())
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("file", "old")]
