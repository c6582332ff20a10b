import pandas as pd
import pytest
from scipy.stats import binomtest

from structured_topics.annotations import sheets
from structured_topics.errors import InputWarning
from structured_topics.workflow.steps.reporting import tables


def sheet_of(model):
    return pd.read_csv(model.with_name("sample.tsv"), sep="\t", dtype=str)


def tabulate(folder, models, **filled):
    for name, sheet in filled.items():
        sheet.to_csv(folder / f"{name}.csv", index=False)
    tables(models, [folder / f"{name}.csv" for name in filled], folder / "README.md")
    return lambda name: pd.read_csv(next(folder.glob(f"*{name}*.tsv")), sep="\t")


def test_marks_give_ratios_intervals_and_agreement(tmp_path, imported):
    sheet = sheet_of(imported)
    first = sheet.assign(interpretable=["yes", "yes", "no"], isa_plain_relevant=["yes", "no", None])
    table = tabulate(tmp_path, [imported], a=first, b=first.assign(isa_plain_relevant=None))
    row, interval = table("10.3").iloc[0], binomtest(2, 3).proportion_ci(method="wilson")
    assert list(row["judged":"agreement"]) == pytest.approx([3, 2 / 3, *interval, 2, 1], rel=1e-5)
    assert table("models").interpretable_ratio[0] == row.interpretable_ratio
    assert table("8.2").set_index("strategy").relevant_ratio.dropna().to_dict() == {"isa_plain": 0.5}


def test_each_annotator_has_a_ratio(tmp_path, imported):
    strict, lenient = (sheet_of(imported).assign(interpretable=["yes", last, last]) for last in ("no", "yes"))
    rows = tabulate(tmp_path, [imported], strict=strict, lenient=lenient)("annotators")
    assert list(rows.annotator) == ["lenient.csv", "strict.csv"]
    assert list(rows.interpretable_ratio) == pytest.approx([1, 1 / 3], rel=1e-5)


def test_means_are_over_the_judged_models_without_extra_cells(tmp_path, grid):
    answers = {"dense/f50/loose": "yes", "sparse/f50/loose": "no", "sparse/f50/mcl": "no"}
    sheet = pd.concat(sheet_of(grid[name]).assign(interpretable=mark) for name, mark in answers.items())
    table = tabulate(tmp_path, list(grid.values()), a=sheet)
    assert table("10.4").set_index("threshold").interpretable_ratio.dropna().to_dict() == {50: 0.5}
    assert table("10.5").set_index("method").interpretable_ratio.dropna().to_dict() == {"loose": 0.5}


def test_stale_marks_are_listed_and_do_not_count(tmp_path, imported):
    sheet = sheet_of(imported).assign(interpretable="yes", isa_counts_tfidf_relevant=[None, None, "yes"])
    sheet.loc[0, "model"] = "elsewhere"
    sheet.loc[1, "key"] = "t" + "0" * 16 + sheet.key[1][17:]
    sheet.loc[2, "key"] = sheet.key[2][:-6] + "abcdef"
    with pytest.warns(InputWarning, match=r"3 of 4.*a\.csv, line 2"):
        table = tabulate(tmp_path, [imported], a=sheet)
    assert table("stale")[["line", "cause", "questions"]].to_numpy().tolist() == [
        [2, "the model is not in the grid", "interpretable"],
        [3, "the topic is gone", "interpretable"],
        [4, "the labels have changed", "isa_counts_tfidf_relevant"],
    ]
    assert list(table("10.3").judged) == [1]
    assert table("8.2").relevant_ratio.isna().all()


def test_topics_judged_outside_the_sample_are_pointed_out(tmp_path, imported, monkeypatch):
    monkeypatch.setattr(sheets, "SAMPLE_SIZE", 2)
    table = tabulate(tmp_path, [imported], a=sheet_of(imported).assign(interpretable="no"))
    assert list(table("10.3").iloc[0][["judged", "outside_sample", "interpretable_ratio"]]) == [3, 1, 0]
