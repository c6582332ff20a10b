import os
import time
from itertools import combinations
from statistics import mean, stdev

import pandas as pd
import polars as pl
import pytest
from sklearn.metrics import adjusted_rand_score

from structured_topics import InputError, load
from structured_topics.reporting.comparison import SAMPLE_DATA, means_by
from structured_topics.reporting.contents import TABLES, file_stem
from structured_topics.reporting.data_notes import source_notes
from structured_topics.workflow.steps.reporting import tables


def written(folder, models):
    """A reader of the tables of some models, by part of the file's name."""
    tables(list(models), [], folder / "README.md")
    return lambda name: pd.read_csv(min(folder.glob(f"*{name}*.tsv")), sep="\t")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("tables")


@pytest.fixture(scope="module")
def table(folder, grid, imported):
    return written(folder, [*grid.values(), imported])


def test_the_files_are_those_that_the_workflow_and_the_index_name(table, folder):
    files = [file_stem(name) + suffix for name in TABLES for suffix in (".tsv", ".md", ".tex")]
    assert {file.name for file in folder.glob("[!.]*")} == {*files, "README.md"}
    index = (folder / "README.md").read_text()
    assert all(f"]({file})" in index for file in files)
    assert "| 11.4 | Hypernym graphs by method | 2 | [table-11.4-" in index


def test_a_row_of_models_holds_the_figures_of_its_topics(table, grid):
    row = table("models").set_index("model").loc["sparse/f0/loose"]
    model = load(grid["sparse/f0/loose"].parent)
    sizes = model.senses.groupby("topic").size()
    assert list(row[["thesaurus", "threshold", "method", "seed"]]) == ["sparse", 0, "loose", 0]
    assert list(
        row[["topics", "mean_size", "std_size", "min_size", "max_size", "domain_cosine"]]
    ) == pytest.approx(
        [
            len(sizes),
            sizes.mean(),
            sizes.std(ddof=0),
            min(sizes),
            max(sizes),
            model.topics.domain_cosine.mean(),
        ],
        rel=1e-5,
    )


def test_what_is_undefined_or_unmeasured_is_empty(table):
    models = table("models").set_index("model")
    assert models.interpretable_ratio.isna().all()
    assert models.loc["theirs", ["thesaurus", "threshold", "seed", "davies_bouldin"]].isna().all()
    assert list(models.loc["theirs", ["topics", "coherent_topics", "coherent_words"]]) == [3, 2, 23]
    emptied = models.select_dtypes("number").loc["dense/f900/loose"].dropna()
    assert emptied.to_dict() == {"threshold": 900, "seed": 0, "topics": 0}


def test_the_thesauri_are_counted_at_each_stage(table):
    assert list(table("4.4").words) == [30, 30]
    assert list(table("6.1").words) == [28, 28]
    assert list(table("6.2").query("thesaurus == 'dense'").words) == [28, 21, 0]


def test_chapter_7_goes_by_algorithm(table):
    assert set(table("7.3").method) == {"loose"}
    assert table("7.5")[["thesaurus", "threshold"]].to_numpy().tolist() == [["sparse", 50]]


def test_rows_go_by_method_as_in_the_thesis(table):
    assert list(table("13.1").method) == ["chinese-whispers"] * 6 + ["loose"] * 6 + ["mcl", "imported/theirs"]


def test_extra_cells_are_compared_on_their_graph_and_enter_no_mean(table):
    assert list(table("methods").method) == ["chinese-whispers", "loose", "mcl"]
    full = table("models").query("method in ['chinese-whispers', 'loose']")
    for number, key in {"12.4": "method", "12.5": "thesaurus", "12.6": "threshold"}.items():
        expected = full.groupby(key).domain_cosine.mean().to_dict()
        found = table(number).set_index(key).domain_cosine.to_dict()
        assert found == pytest.approx(expected, rel=1e-5, nan_ok=True)


def test_a_thesaurus_that_a_threshold_empties_tilts_no_mean():
    cells = {"thesaurus": list("aabb"), "threshold": [0, 9, 0, 9], "x": [1.0, 2, 100, None]}
    models = pl.DataFrame(cells).with_columns(method=pl.lit("m"), seed=0)
    assert means_by(models, "threshold", ["x"]).rows() == [(0, 1, 1), (9, 1, 2)]
    assert means_by(models, "thesaurus", ["x"]).rows() == [("a", 1, 1), ("b", 1, 100)]


def test_tables_name_their_sources(table, folder):
    assert set(table("11.5").hypernym_source) == {"my_isa.tsv"}
    assert set(table("13.1").domain_lexicon) == {"fields.tsv"}
    assert "Hypernym source: a custom table." in (folder / "table-11.3-hypernyms.tex").read_text()
    assert r"Hypernym source: my\_isa.tsv." in (folder / "README.md").read_text()
    assert "not the thesis's" not in (folder / "README.md").read_text()
    (note,) = source_notes(
        pl.DataFrame({"thesaurus": ["wiki-fine", "a"], "data": [SAMPLE_DATA, "a.tsv"]}), ()
    )
    assert "(wiki-fine) are not the thesis's data" in note


def test_seeds_give_mean_spread_and_agreement(tmp_path, seeded):
    table = written(tmp_path, seeded[:3])
    models = [load(model.parent) for model in seeded[:3]]
    cosines = [model.topics.domain_cosine.mean() for model in models]
    indices = [adjusted_rand_score(a.senses.topic, b.senses.topic) for a, b in combinations(models, 2)]
    assert list(table("models").seed) == [0, 1, 2]
    assert stdev(cosines) > 0
    for number in ("12.3", "12.4"):
        (found,) = table(number)[["domain_cosine", "domain_cosine_sd"]].to_numpy()
        assert found == pytest.approx([mean(cosines), stdev(cosines)], rel=1e-5)
    assert list(table("seeds").adjusted_rand) == pytest.approx([mean(indices)], rel=1e-5)


def test_a_user_s_method_and_measure_are_in_every_comparison(tmp_path, seeded):
    table = written(tmp_path, seeded)
    models = [load(model.parent) for model in seeded[:3]]
    own = table("sizes").set_index("method").loc["lots"]
    assert own.davies_bouldin == pytest.approx(mean(m.measures["davies_bouldin"] for m in models), rel=1e-5)
    assert (own.topics, own.max_size) == (4, 7)
    for name in ("models", "methods", "table-13.1-summary"):
        assert set(table(name).query("method == 'lots'").largest) == {7}
        assert "own measure. Lower is better." in (tmp_path / f"{name}.tex").read_text()
    assert table("means").set_index("value").largest["lots"] == 7
    assert "<u>**7**</u>" in (tmp_path / "methods.md").read_text()
    assert list(table("differences").set_index("measure").loc["largest", "ahead":"graphs"]) == [
        "lots",
        "chinese-whispers",
        1,
    ]


def test_a_table_that_was_edited_is_not_replaced(tmp_path, grid, imported):
    written(tmp_path, [imported])
    (tmp_path / "mine.tex").write_text("mine")
    assert len(written(tmp_path, [imported, grid["dense/f0/loose"]])("models")) == 2
    (tmp_path / "models.tex").write_text("edited")
    with pytest.raises(InputError, match=r"models\.tex has changed"):
        written(tmp_path, [imported])
    assert [(tmp_path / name).read_text() for name in ("mine.tex", "models.tex")] == ["mine", "edited"]


def test_tables_without_a_record_are_known_by_their_index(tmp_path, grid, imported):
    written(tmp_path, [grid["dense/f0/loose"]])
    (tmp_path / ".structured-topics").unlink()
    assert list(written(tmp_path, [imported])("models").model) == ["theirs"]
    (tmp_path / ".structured-topics").unlink()
    os.utime(tmp_path / "models.md", (0, time.time() + 60))
    with pytest.raises(InputError, match=r"models\.md was not written by this command"):
        written(tmp_path, [imported])
    (tmp_path / "models.md").unlink()
    (tmp_path / ".structured-topics").unlink()
    (tmp_path / "README.md").write_text("# My tables")
    with pytest.raises(InputError, match="was not written by this command"):
        written(tmp_path, [imported])


@pytest.mark.parametrize("name", ["dense/f0/loose", "dense/f900/loose", "theirs"])
def test_one_model_is_enough(tmp_path, grid, imported, name):
    table = written(tmp_path, [grid.get(name, imported)])
    assert list(table("models").model) == [name]
    assert len(table("13.1")) == 1
    assert table("7.5").empty
