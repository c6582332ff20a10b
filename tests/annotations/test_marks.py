import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import polars as pl
import pytest
from scipy.stats import binomtest

import structured_topics as st
from structured_topics.annotations.marks import read_marks, save_marks, with_topics
from structured_topics.annotations.ratios import (
    annotator_ratios,
    judged,
    place_marks,
    stale_lines,
    wilson_interval,
)
from structured_topics.annotations.sheet_files import sheet_files
from structured_topics.annotations.sheets import QUESTIONS, sample

FORMAT_1 = Path(__file__).parent / "format-1"

SAVERS = {
    "a.xlsx": lambda sheet, path: sheet.to_excel(path, index=False),
    "a.csv": lambda sheet, path: sheet.to_csv(path, index=False, encoding="utf-8-sig", lineterminator="\r\n"),
    "b.csv": lambda sheet, path: sheet.rename(columns=str.upper).to_csv(path, index=False, sep=";"),
    "a.tsv": lambda sheet, path: sheet[::-1].to_csv(path, sep="\t"),
}


@pytest.fixture
def topics(tiny_model):
    return st.load(tiny_model).topic_table


@pytest.fixture
def sheet(tiny_model):
    return pd.read_csv(tiny_model / "sample.tsv", sep="\t", dtype=object).sort_values("topic")


def marks_in(folder, topics):
    return with_topics(read_marks(sheet_files(folder)), "tiny", topics)


def counted(folder, topics):
    return sorted(marks_in(folder, topics).filter(pl.col("conflict").is_null())["topic", "mark"].rows())


@pytest.mark.parametrize("name", SAVERS)
@pytest.mark.parametrize(("yes", "no"), [("yes", "No"), ("Y", "n"), (1, 0), (True, False)])
def test_sheets_as_spreadsheets_save_them(tmp_path, sheet, topics, name, yes, no):
    SAVERS[name](sheet.assign(interpretable=pd.Series([yes, None, no], sheet.index, object)), tmp_path / name)
    (tmp_path / f"~${name}").write_text("lock")
    assert marks_in(tmp_path, topics).select("topic", "mark").sort("topic").rows() == [(0, True), (2, False)]


def test_packed_sheets_count_and_an_editors_hidden_copies_do_not(tmp_path, sheet, topics):
    (tmp_path / ".ipynb_checkpoints").mkdir()
    sheet.assign(interpretable="no").to_csv(tmp_path / ".ipynb_checkpoints" / "a-checkpoint.csv")
    sheet.assign(interpretable="yes").to_csv(tmp_path / "a.csv.gz")
    assert marks_in(tmp_path, topics)["mark"].to_list() == [True] * 3


def test_a_mark_follows_its_topic_or_goes_stale(tmp_path, sheet, topics):
    sheet.assign(interpretable="yes", isa_plain_relevant="no").to_csv(tmp_path / "a.csv")
    rerun = topics.with_columns(
        topic=pl.Series([2, 0, 1]),
        fingerprint=topics["fingerprint"].scatter(1, "0" * 16),
        isa_plain=pl.Series([*topics["isa_plain"].to_list()[:2], ["elements"]]),
    )
    assert marks_in(tmp_path, rerun)["topic"].to_list() == [2, 2, None, None, 1, None]


def test_annotations_of_format_1_still_find_their_topics():
    topics = st.load(Path(__file__).parents[1] / "model" / "format-1").topic_table
    found = marks_in(FORMAT_1, topics).select("topic", "question", "mark").rows()
    assert found == [(0, "interpretable", True), (0, "isa_plain_relevant", True), (2, "interpretable", False)]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"interpretable": "maybe"}, "line 2: the answer 'maybe' is neither yes nor no"),
        ({"interpretable": "yes", "key": "t123"}, "line 2: the key 't123' has been altered"),
    ],
)
def test_faults_in_a_sheet(tmp_path, sheet, change, message):
    sheet.assign(**change).to_csv(tmp_path / "a.csv")
    with pytest.raises(st.InputError, match=message):
        read_marks(sheet_files(tmp_path))


def test_one_annotator_counts_once(tmp_path, sheet, topics):
    for name in ("a.csv", "b.csv"):
        sheet.assign(interpretable="yes", annotator="A").to_csv(tmp_path / name)
    assert marks_in(tmp_path, topics).height == 3
    sheet.assign(interpretable="no", annotator="A").to_csv(tmp_path / "c.csv")
    assert set(marks_in(tmp_path, topics)["conflict"]) == {"the annotator also gives the opposite answer"}
    save_marks(tmp_path, "a", "tiny", topics.row(0, named=True), {"interpretable": False})
    assert counted(tmp_path, topics) == [(0, False)]


def test_a_name_is_one_person_however_it_is_typed(tmp_path, sheet, topics):
    for number, name in enumerate(["Zoë B", "zoë b", "ZOE\u0308  B"]):
        sheet.assign(interpretable="yes", annotator=[name, None, None]).to_csv(tmp_path / f"{number}.csv")
    assert marks_in(tmp_path, topics)["annotator"].to_list() == ["Zoë B"] * 3


@pytest.mark.parametrize("copy", ["old/explorer.tsv", "explorer copy.tsv"])
def test_an_old_copy_of_the_explorers_sheet_brings_nothing_back(tmp_path, topics, copy):
    rows = topics.rows(named=True)
    for row in rows:
        save_marks(tmp_path, "a", "tiny", row, {"interpretable": True})
    (tmp_path / "old").mkdir()
    shutil.copy(tmp_path / "explorer.tsv", tmp_path / copy)
    save_marks(tmp_path, "A", "tiny", rows[0], {"interpretable": None})
    save_marks(tmp_path, "A", "tiny", rows[1], {"interpretable": False})
    assert counted(tmp_path, topics) == [(1, False), (2, True)]
    stale = stale_lines(place_marks(read_marks(sheet_files(tmp_path)), [("tiny", topics, 0)]))
    assert stale["file", "line"].rows() == [(str(tmp_path / copy), 2), (str(tmp_path / copy), 3)]


def test_notes_are_passed_over_and_a_damaged_sheet_is_not(tmp_path, sheet):
    (tmp_path / "README.txt").write_bytes(
        "Fill in interpretable, and keep the key. Merci, é".encode("cp1252")
    )
    (tmp_path / "people.csv").write_text("name,models\na,tiny\n")
    assert read_marks(sheet_files(tmp_path)).is_empty()
    filled = sheet.assign(interpretable="yes")
    for damaged, options in [
        (filled.drop(columns="key"), {}),
        (filled, {"header": False}),
        (filled, {"encoding": "utf-16"}),
    ]:
        damaged.to_csv(tmp_path / "a.txt", sep="\t", **options)
        with pytest.raises(st.InputError, match=r"a\.txt"):
            read_marks(sheet_files(tmp_path))


def test_saving_keeps_the_columns_and_rows_that_people_add(tmp_path, topics):
    first, second, third = topics.rows(named=True)
    for row in (first, second):
        save_marks(tmp_path, "a", "tiny", row, {"interpretable": True})
    file, comments = tmp_path / "explorer.tsv", ['"odd", I think\nor not', "=unsure"]
    edited = pd.read_csv(file, sep="\t").assign(comment=comments, interpretable=["yes", None])
    edited.iloc[:, ::-1].to_csv(file, sep="\t", index=False, encoding="utf-8-sig", lineterminator="\r\n")
    for row in (first, third):
        save_marks(tmp_path, "a", "tiny", row, {"interpretable": False})
    assert pd.read_csv(file, sep="\t").comment.dropna().to_list() == comments
    assert counted(tmp_path, topics) == [(0, False), (2, False)]


def test_an_answer_replaces_the_one_that_was_given_under_other_labels(tmp_path, topics):
    topic = topics.row(0, named=True)
    save_marks(tmp_path, "a", "tiny", topic | {"isa_plain": ["earlier"]}, {"interpretable": True})
    save_marks(tmp_path, "a", "tiny", topic, {"interpretable": False})
    assert counted(tmp_path, topics) == [(0, False)]


def test_each_annotator_has_a_ratio(tmp_path, sheet, topics):
    sheet.assign(interpretable=["yes", "no", "no"], annotator="a").to_csv(tmp_path / "1.csv")
    sheet.assign(interpretable=["yes", "yes", None]).to_csv(tmp_path / "2.csv")
    ratios = annotator_ratios(place_marks(read_marks(sheet_files(tmp_path)), [("tiny", topics, 0)]))
    assert ratios["annotator", "judged", "interpretable_ratio"].rows() == [("2.csv", 2, 1), ("a", 3, 1 / 3)]
    assert annotator_ratios(place_marks(read_marks([]), [])).columns == ratios.columns


def test_saving_at_once_loses_nothing_and_none_withdraws(tmp_path, topics):
    rows = topics.rows(named=True)
    with ThreadPoolExecutor(4) as pool:
        jobs = [(row, question) for row in rows for question in QUESTIONS[:3]]
        list(pool.map(lambda job: save_marks(tmp_path, "=A", "tiny", job[0], {job[1]: True}), jobs))
    save_marks(tmp_path, "=A", "tiny", rows[0], {QUESTIONS[0]: False, QUESTIONS[1]: None})
    marks = marks_in(tmp_path, topics)
    assert (marks.height, marks["mark"].sum(), marks["annotator"].unique().to_list()) == (8, 7, ["=A"])


def test_the_sample_follows_the_seed_and_not_the_numbering():
    topics = pl.DataFrame({"topic": range(200), "fingerprint": [f"{n:016x}" for n in range(200)]})
    drawn = sample(topics, 0)["fingerprint"]
    assert drawn.n_unique() == 50
    assert drawn.equals(sample(topics.with_columns(pl.col("topic").reverse()), 0)["fingerprint"])
    assert not drawn.equals(sample(topics, 1)["fingerprint"])


@pytest.mark.parametrize(("yes", "count"), [(0, 50), (24, 50), (7, 7)])
def test_wilson_interval(yes, count):
    expected = binomtest(yes, count).proportion_ci(method="wilson")
    assert wilson_interval(yes / count, count) == pytest.approx(tuple(expected), abs=1e-6)


def test_majority_and_agreement_on_krippendorffs_binary_example():
    first, second = [0, 1, 0, 0, 0, 0, 0, 0, 1, 0], [1, 1, 1, 0, 0, 1, 0, 0, 0, 0]
    marks = pl.DataFrame({"subject": [*range(10)] * 2, "mark": [bool(mark) for mark in first + second]})
    summary = judged(marks)
    assert (summary["judged"], summary["ratio"], round(summary["agreement"], 3)) == (10, 0.3, 0.095)
    assert judged(marks.clear()) == {"judged": 0, "ratio": None, "low": None, "high": None, "agreement": None}
