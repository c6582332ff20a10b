import re
from html import escape

import polars as pl
import pytest
from scipy.stats import spearmanr

from structured_topics.reporting.comparison import Comparison, compare
from structured_topics.reporting.figures import domain_shares, measure_by_threshold
from structured_topics.reporting.notes import MEASURES
from structured_topics.reporting.times import step_times
from structured_topics.reporting.verdict import verdict
from structured_topics.workflow.steps.reporting import report


def reported(folder, models, sheets=()):
    page = folder / "report.html"
    report(list(models), list(sheets), {"note": "<b>"}, page, folder / "figures", folder / "summary.txt")
    return page.read_text()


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
    assert re.findall(r'(?:src|href)="(?!#)(.{22})', page) == ["data:image/png;base64,"] * len(pictures)
    assert {"domain-cosine", "topic-sizes", "topics-by-domain", "time-per-step"} < {
        file.stem for file in pictures
    }
    assert all(file.with_suffix(".pdf").read_bytes().startswith(b"%PDF") for file in pictures)


def test_words_stay_text(page):
    assert escape("<script>alert(1)</script>") in page
    assert not re.search("<(script|i|b)>", page)


def test_the_summary_has_coherent_topics_first_and_says_where_the_rest_is(page, folder):
    lines = (folder / "summary.txt").read_text().splitlines()
    assert "stringed instrument" in lines[2] + lines[4]
    assert lines[-1] == f"Report: {folder / 'report.html'}"


def test_times_are_summed_by_step_and_may_be_missing(folder):
    assert step_times(folder / "logs").rows() == [("cluster", 2, 3.5)]
    assert step_times(folder / "absent").is_empty()


def test_a_grid_without_topics_has_a_report(tmp_path, grid):
    assert "No model has any topics" in reported(tmp_path, [grid["dense/f900/loose"]])
    assert not list((tmp_path / "figures").iterdir())


def test_imported_topics_have_a_report_with_their_marks(tmp_path, imported):
    sheet = pl.read_csv(imported.with_name("sample.tsv"), separator="\t")
    models = pl.Series("model", ["theirs", "theirs", "<gone>"])
    sheet.with_columns(models, interpretable=pl.lit("yes")).write_csv(tmp_path / "marks.csv")
    page = reported(tmp_path, [imported], [tmp_path / "marks.csv"])
    assert "<h3>Interpretable</h3>" in page
    assert "<h3>Davies-Bouldin</h3>" not in page
    assert "&lt;gone&gt;" in page
    assert "warning: stale marks" in (tmp_path / "summary.txt").read_text()


def test_figures_draw_the_measures(grid, imported):
    comparison = compare([model.parent for model in grid.values()], [])
    panel = measure_by_threshold(comparison, "domain_cosine").axes[1]
    drawn = {line.get_label(): (list(line.get_xdata()), list(line.get_ydata())) for line in panel.lines}
    cosine = dict(comparison.models.select("model", "domain_cosine").rows())
    assert panel.get_title() == "sparse"
    assert drawn["loose"] == ([0, 1], [cosine["sparse/f0/loose"], cosine["sparse/f50/loose"]])
    assert drawn["mcl"] == ([1], [cosine["sparse/f50/mcl"]])
    assert domain_shares(compare([imported.parent], []))["share"].to_list() == [1 / 3] * 3


def test_the_verdict_knows_that_a_low_davies_bouldin_index_is_better():
    indices, cosines = [3.0, 1, 2, 5, 4, 6], [0.3, 0.2, 0.1, 0.4, 0.6, 0.5]
    models = pl.DataFrame(
        {"model": list("abcdef"), "threshold": range(6), "topics": 9, "seed": 0}
    ).with_columns(
        *(pl.lit(None, pl.Float64).alias(measure) for measure in MEASURES),
        thesaurus=pl.lit("t"),
        method=pl.lit("m"),
    )
    models = models.with_columns(davies_bouldin=pl.Series(indices), domain_cosine=pl.Series(cosines))
    found = verdict(Comparison({}, models, pl.DataFrame()))
    winners, preferences, correlations = (table.rows for table in found.evidence)
    assert {name: "".join(podium.rows["model"]) for name, podium in found.podiums.items()} == {
        "domain_cosine": "efd",
        "davies_bouldin": "bca",
    }
    assert found.findings[0].startswith("No model is best by every measure")
    assert winners.rows() == [("e", 1, 4), ("b", 5, 1)]
    assert preferences["threshold"].to_list() == ["4", "1"]
    assert correlations["davies_bouldin"][0] == pytest.approx(-spearmanr(indices, cosines).statistic)
