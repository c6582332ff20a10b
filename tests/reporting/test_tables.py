from itertools import combinations
from statistics import mean, stdev

import pandas as pd
import polars as pl
import pytest
from sklearn.metrics import adjusted_rand_score

from structured_topics import load
from structured_topics.reporting.comparison import SAMPLE_DATA
from structured_topics.reporting.contents import TABLES, file_stem
from structured_topics.reporting.means import means_by
from structured_topics.reporting.notes import data_note
from structured_topics.workflow.steps.reporting import tables


def written(folder, models):
    """A reader of the tables of some models, by part of the file's name."""
    tables(list(models), [], folder / "README.md")
    return lambda name: pd.read_csv(next(folder.glob(f"*{name}*.tsv")), sep="\t")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("tables")


@pytest.fixture(scope="module")
def table(folder, grid, imported):
    return written(folder, [*grid.values(), imported])


def test_the_files_are_those_that_the_workflow_and_the_index_name(table, folder):
    files = [file_stem(name) + suffix for name in TABLES for suffix in (".tsv", ".md", ".tex")]
    assert {file.name for file in folder.iterdir()} == {*files, "README.md"}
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
    assert r"Hypernym source: my\_isa.tsv." in (folder / "table-11.3-hypernyms.tex").read_text()
    assert "not the thesis's" not in (folder / "README.md").read_text()
    (note,) = data_note(pl.DataFrame({"thesaurus": ["wiki-fine", "mine"], "data": [SAMPLE_DATA, "ddt.tsv"]}))
    assert "(wiki-fine) are not the thesis's data" in note


def test_seeds_give_mean_spread_and_agreement(tmp_path, seeded):
    table = written(tmp_path, seeded)
    models = [load(model.parent) for model in seeded]
    cosines = [model.topics.domain_cosine.mean() for model in models]
    indices = [adjusted_rand_score(a.senses.topic, b.senses.topic) for a, b in combinations(models, 2)]
    assert list(table("models").seed) == [0, 1, 2]
    assert stdev(cosines) > 0
    for number in ("12.3", "12.4"):
        (found,) = table(number)[["domain_cosine", "domain_cosine_sd"]].to_numpy()
        assert found == pytest.approx([mean(cosines), stdev(cosines)], rel=1e-5)
    assert list(table("seeds").adjusted_rand) == pytest.approx([mean(indices)], rel=1e-5)


@pytest.mark.parametrize("name", ["dense/f0/loose", "dense/f900/loose", "theirs"])
def test_one_model_is_enough(tmp_path, grid, imported, name):
    table = written(tmp_path, [grid.get(name, imported)])
    assert list(table("models").model) == [name]
    assert len(table("13.1")) == 1
    assert table("7.5").empty
