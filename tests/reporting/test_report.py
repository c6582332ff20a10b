import re
import shutil
import subprocess
from html import escape

import polars as pl
import pytest
from fastapi.testclient import TestClient

from structured_topics import InputError, import_topics
from structured_topics.explorer.app import create_app
from structured_topics.explorer.catalogue import Catalogue
from structured_topics.explorer.pictures.gallery import Gallery
from structured_topics.explorer.site import Site
from structured_topics.reporting.advice import recommend
from structured_topics.reporting.comparison import compare
from structured_topics.reporting.figures import domain_shares, measure_by_threshold, step_times
from structured_topics.reporting.page import EXPLORER
from structured_topics.workflow.steps.reporting import report


def reported(folder, models, sheets=()):
    report(list(models), list(sheets), {"note": "<b>"}, folder / "report.html", folder / "summary.txt")
    return (folder / "report.html").read_text()


def sheet_of(model):
    return pl.read_csv(model.with_name("sample.tsv"), separator="\t")


def rows_of(page, title):
    """The cells of one of the page's tables, by their headings."""
    table = page.split(f"{title}</summary>")[1].split("</table>")[0]
    rows = (re.findall(r"<t[hd]\b[^>]*>(.*?)</t[hd]>", row, re.DOTALL) for row in table.split("<tr")[1:])
    headings, *cells = ([re.sub("<.*?>", "", cell).strip() for cell in row] for row in rows)
    return [dict(zip(headings, row, strict=True)) for row in cells]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    (folder / "logs/cluster").mkdir(parents=True)
    for name, text in {"a": "a warning\n1.500 seconds\n", "b": "2,000 seconds\n", "killed": ""}.items():
        (folder / f"logs/cluster/{name}.log").write_text(text)
    return folder


@pytest.fixture(scope="module")
def page(folder, grid, imported):
    return reported(folder, [*grid.values(), imported])


def test_the_page_needs_no_other_file(page, folder):
    pictures = sorted((folder / "figures").glob("*.png"))
    assert re.findall(r'src="(.{22})', page) == ["data:image/png;base64,"] * len(pictures)
    assert {"domain-cosine", "largest", "topic-sizes", "topics-by-domain", "time-per-step"} < {
        file.stem for file in pictures
    }
    assert all(file.with_suffix(".pdf").read_bytes().startswith(b"%PDF") for file in pictures)


def test_words_stay_text(page):
    assert escape("<script>alert(1)</script>") in page
    assert not re.search("<(script|i|b)>", page)


def test_the_summary_ends_with_the_advice_and_where_the_rest_is(page, folder):
    summary = (folder / "summary.txt").read_text()
    advised = re.findall(r"^(To [a-z ]+): (\S+)$", summary, re.MULTILINE)
    assert [use for use, _ in advised] == ["To read topics", "To categorize texts", "To follow the thesis"]
    assert [model for _, model in advised] == re.findall(r'class="choice"><a .*?>(.*?)</a>', page)
    assert "instrument" in summary.splitlines()[2]
    assert re.search(r'/topics/\d+">[\w ]*instrument</a>', page)
    assert advised[2][1].endswith("/f50/chinese-whispers")
    assert summary.endswith(f"Report: {folder / 'report.html'}\n")


@pytest.mark.skipif(not (shutil.which("chromium") and shutil.which("pdftotext")), reason="needs Chromium")
def test_print_loses_no_table_and_no_column(page, folder):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        tab.goto((folder / "report.html").as_uri())
        tab.pdf(path=folder / "report.pdf", format="A4")
        tab.emulate_media(media="print")
        tab.set_viewport_size({"width": 640, "height": 900})  # A4 with margins of 2 cm
        edges = tab.eval_on_selector_all(
            "table, img", "all => all.map(it => it.getBoundingClientRect().right)"
        )
    assert 600 < max(edges) <= 640
    text = subprocess.check_output(["pdftotext", "-raw", folder / "report.pdf", "-"], text=True)
    assert text.count("As TSV, LaTeX and Markdown") == page.count("As TSV, LaTeX and Markdown")


def test_only_our_own_figures_are_replaced_or_removed(tmp_path, grid, imported):
    figures = tmp_path / "figures"
    figures.mkdir()
    for name in (".snakemake_timestamp", "davies-bouldin.png", "topic-sizes.pdf", "mine.png"):
        (figures / name).write_text("as release 0.1 left it")
    reported(tmp_path, [imported])
    assert {file.stem for file in figures.glob("[!.]*")} == {"mine", "topic-sizes", "topics-by-domain"}

    (figures / "topic-sizes.pdf").write_text("edited")
    with pytest.raises(InputError, match=r"topic-sizes\.pdf has changed"):
        reported(tmp_path, [imported])
    assert "No model has any topics" in reported(tmp_path, [grid["dense/f900/loose"]])
    assert {file.name for file in figures.glob("[!.]*")} == {"mine.png", "topic-sizes.pdf"}
    assert (figures / "topic-sizes.pdf").read_text() == "edited"


def test_the_report_agrees_with_the_explorer(tmp_path, root, seeded, imported):
    sheet = tmp_path / "annotations/marks.csv"
    sheet.parent.mkdir()
    answers = {seeded[1]: ["yes", "yes", "yes", "no"], imported: ["yes", "no", "no"]}
    filled = (sheet_of(model).with_columns(interpretable=pl.Series(its)) for model, its in answers.items())
    pl.concat(filled, how="vertical_relaxed").write_csv(sheet)
    page = reported(tmp_path, [*seeded, imported], [sheet])
    site = Site(Catalogue(root / "results", 3), sheet.parent, Gallery([]), ("testserver",))
    explorer = TestClient(create_app(site))
    listed = {row["name"]: row["measures"] for row in explorer.get("/api/models").json()["models"]}

    styles = compare([model.parent for model in (*seeded, imported)], []).criteria
    rows = rows_of(page, "Every model")
    assert len(rows) == 7
    for row in rows:
        seed = "" if row["Seed"] in ("", "0") else f".seed{row['Seed']}"
        place = f"{row['Thesaurus']}/f{row['Threshold']}/" if row["Thesaurus"] else ""
        for name, style in styles.items():
            value = listed[place + row["Method"] + seed][name]
            assert row[style.heading].split(" (")[0] == ("" if value is None else format(value, style.format))
    assert "People accepted 75% of the 4 topics" in page
    assert re.search(r'class="choice"><a .*?>(.*?)</a>', page)[1] == "sparse/f5/lots.seed1"
    for address in set(re.findall(f'href="{EXPLORER}(.*?)"', page)):
        assert explorer.get(f"/{address}").status_code == 200, address


def test_a_dozen_words_are_too_little_evidence_to_separate_models(grid):
    reading, categorizing, _ = recommend(compare([model.parent for model in grid.values()], []))
    assert reading.rivals
    assert categorizing.model.split("/")[1] == "f0"
    assert "28 words" in categorizing.reason


def test_times_are_summed_by_step_and_may_be_missing(folder):
    assert step_times(folder / "logs").rows() == [("cluster", 2, 3.5)]
    assert step_times(folder / "absent").is_empty()


def test_imported_topics_have_a_report_with_their_marks(tmp_path, imported):
    sheet = sheet_of(imported)
    models = pl.Series("model", ["theirs", "theirs", "<gone>"])
    sheet.with_columns(models, interpretable=pl.lit("yes")).write_csv(tmp_path / "marks.csv")
    page = reported(tmp_path, [imported], [tmp_path / "marks.csv"])
    assert "<h3>Interpretable</h3>" in page
    assert "<h3>Davies-Bouldin</h3>" not in page
    assert "&lt;gone&gt;" in page
    assert "warning: stale marks" in (tmp_path / "summary.txt").read_text()


@pytest.mark.filterwarnings("ignore::structured_topics.InputWarning")
def test_topics_that_no_lexicon_knows_have_a_report(tmp_path):
    words = ["Fußball Torwart Abseits Elfmeter Stürmer Schiedsrichter", "Gewitter Nebel Hagel Schnee Glätte"]
    (tmp_path / "de.tsv").write_text("".join(f"{n}\t{w.replace(' ', ',')}\n" for n, w in enumerate(words)))
    for name in "ab":
        import_topics(tmp_path / "de.tsv", isa=None).save(tmp_path / name)
    page = reported(tmp_path, [tmp_path / name / "model.json" for name in "ab"])
    assert "The evidence does not separate it from b." in page
    assert ">Fußball, Torwart, Abseits</a>" in page


def test_figures_draw_the_measures(grid, imported):
    comparison = compare([model.parent for model in grid.values()], [])
    panel = measure_by_threshold(comparison, "domain_cosine").axes[1]
    drawn = {line.get_label(): (list(line.get_xdata()), list(line.get_ydata())) for line in panel.lines}
    cosine = dict(comparison.models.select("model", "domain_cosine").rows())
    assert panel.get_title() == "sparse"
    assert drawn["loose"] == ([0, 1], [cosine["sparse/f0/loose"], cosine["sparse/f50/loose"]])
    assert drawn["mcl"] == ([1], [cosine["sparse/f50/mcl"]])
    assert domain_shares(compare([imported.parent], []))["share"].to_list() == [1 / 3] * 3
