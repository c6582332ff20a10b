"""The tables in a paper, as pdfLaTeX sets them."""

import re
import shutil
import subprocess

import polars as pl
import pytest

from structured_topics.reporting.contents import TABLES, file_stem
from structured_topics.reporting.formats import write_formats
from structured_topics.reporting.table import Table
from structured_topics.workflow.steps.reporting import tables

pytestmark = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs TeX"
)


def typeset(folder, names, options=""):
    """The text of a paper that refers to each table, once it is known that nothing sticks out."""
    body = "".join(rf"See \ref{{tab:{name}}}.\input{{{name}.tex}}" for name in names)
    preamble = rf"\documentclass[{options}]{{article}}\usepackage{{booktabs}}"
    (folder / "paper.tex").write_text(rf"{preamble}\begin{{document}}{body}\end{{document}}")
    for _ in range(2):
        log = subprocess.check_output(["pdflatex", "-halt-on-error", "paper.tex"], cwd=folder, text=True)
    assert not re.findall("Overfull.*|Float too large.*|.*undefined.*|.*multiply.*", log)
    return subprocess.check_output(["pdftotext", "paper.pdf", "-"], cwd=folder, text=True)


@pytest.mark.parametrize(("columns", "options"), [(1, ""), (2, "twocolumn")])
def test_every_table_fits_and_has_a_legend(tmp_path, grid, seeded, imported, columns, options):
    tables([*grid.values(), *seeded, imported], [], tmp_path / "README.md", columns)
    text = typeset(tmp_path, map(file_stem, TABLES), options)
    assert len(re.findall(r"Table \d+:", text)) == len(TABLES)
    assert not re.search(r"\.tsv", text)
    assert all(re.search(r"\\scriptsize \w", file.read_text()) for file in tmp_path.glob("table-*.tex"))
    assert (r"\begin{table*}" in (tmp_path / "models.tex").read_text()) == (columns == 2)
    assert r"\begin{table}" in (tmp_path / "table-4.4-thesauri.tex").read_text()


def test_a_long_table_continues_and_long_names_wrap(tmp_path):
    rows = pl.DataFrame({"model": [f"{'a-folder/' * 12}row{number}x" for number in range(60)], "topics": 1})
    write_formats(Table("t", "Long", rows), tmp_path)
    text = typeset(tmp_path, ["t"])
    assert "Table 1, continued" in text
    assert re.findall(r"row(\d+)x", text) == list(map(str, range(60)))


def test_words_stay_text(tmp_path):
    words = [r"\input{x}", "[a]|b", "*50% & $5_#^~", "<b>x</b>", "`a` --b", "=1+1"]
    write_formats(Table("t", words[2], pl.DataFrame({"word": words}), words), tmp_path)
    text = typeset(tmp_path, ["t"])
    assert all(word in text for word in (r"\input{x}", "[a]|b", "*50% &", "<b>x</b>", "--b"))
