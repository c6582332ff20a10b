import pytest
import yaml

from structured_topics.bundle import bundled
from structured_topics.errors import InputError, InputWarning
from structured_topics.workflow.grid import Grid


def grid(**changes):
    return Grid(yaml.safe_load(bundled("config.yaml").read_text()) | changes)


def names(grid):
    return [cell.name for cell in grid.cells]


def test_the_default_is_the_thesis_grid_with_its_mcl_cell_and_refined():
    cells = names(grid())
    assert len([name for name in cells if name.endswith(("/chinese-whispers", "/louvain"))]) == 32
    assert [name for name in cells if name.endswith("/mcl")] == ["news-coarse/f2000/mcl"]
    assert len(cells) == 32 + 1 + 4
    assert len(grid(methods=["chinese-whispers", "louvain", "mcl"]).cells) == 48 + 4


def test_own_thesauri_replace_the_samples(tiny):
    own = {"name": "mine", "path": str(tiny / "ddt.tsv"), "frequencies": str(tiny / "counts.tsv")}
    made = grid(thesauri=[own], thresholds=["500"], methods=["louvain"], seeds=[3, 4])
    assert names(made) == ["mine/f500/louvain", "mine/f500/louvain.seed4"]
    assert [made.cell(name).seed for name in names(made)] == [3, 4]


def test_the_samples_counts_never_filter_another_thesaurus(tiny):
    with pytest.warns(InputWarning, match="ddt has no frequency list"):
        made = grid(thesauri=[str(tiny / "ddt.tsv")], extra_cells=[])
    assert names(made) == ["ddt/f0/chinese-whispers", "ddt/f0/louvain"]
    with pytest.raises(InputError, match="only threshold is 0"):
        made.cell("ddt/f500/louvain")


def test_a_method_is_an_algorithm_with_settings():
    method = grid(method_settings={"top": {"algorithm": "louvain", "resolution": "2.5"}}).methods["top"]
    assert method.items() >= {"algorithm": "louvain", "resolution": 2.5, "level": "first"}.items()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"treshold": [1]}, "config: unknown setting 'treshold'; did you mean thresholds?"),
        ({"thresholds": 500}, r"config, thresholds: write a list, such as \[500\]"),
        ({"thresholds": [-1]}, "config, thresholds.0: -1 is less than"),
        ({"methods": ["Louvian"]}, "config, methods: unknown method 'Louvian'; did you mean louvain?"),
        ({"thesauri": ["wiki-course"]}, "did you mean wiki-coarse?"),
        ({"thesauri": [{"path": "absent.tsv"}]}, "config, thesauri: absent.tsv does not exist"),
        ({"thesauri": [{"name": "a/b", "path": "x"}]}, "'a/b' is not a name of letters"),
        ({"thesauri": ["wiki-fine", "wiki-fine"]}, "two entries are named wiki-fine"),
        ({"thesauri": []}, "the grid is empty"),
        ({"isa": "absent.tsv"}, "config, isa: absent.tsv does not exist"),
        ({"labels": {"wordnet": "all"}}, "config, labels.wordnet: 'all' is not one of"),
        ({"method_settings": {"louvain": {"levle": 2}}}, "method_settings.louvain: .*levle"),
        ({"method_settings": {"mcl": {"inflation": 1}}}, "inflation must be a number above 1"),
        ({"method_settings": {"x": {"function": "absent.py:f"}}}, "absent.py does not exist"),
        ({"method_settings": {"x": {"function": "mine.py"}}}, "is not FILE.py:FUNCTION"),
        ({"method_settings": {"louvain": {"function": "mine:f"}}}, "takes a new name"),
        ({"measures": {"topics": {"function": "mine:f"}}}, "measures.topics: the tables have a column"),
        ({"thesauri": [{"build": ".", "build_settings": {"temp_dir": "x"}}]}, "set it at the top level"),
        ({"thesauri": [{"name": "all", "build": "."}]}, "its output results/built/all overlaps it"),
        ({"seeds": [10**40]}, "seeds.0: .* is greater than"),
        ({"extra_cells": [{"method": "mcl", "thesaurus": "newz"}]}, "unknown thesaurus 'newz'"),
    ],
)
def test_a_fault_is_one_clear_line(changes, message):
    with pytest.raises(InputError, match=message) as raised:
        grid(**changes)
    assert "\n" not in str(raised.value)


def test_a_built_folder_brings_its_tables_unless_others_are_named(tmp_path, tiny):
    for name in ("thesaurus", "frequencies", "isa"):
        (tmp_path / f"{name}.tsv.gz").touch()
    built = grid(thesauri=[{"name": "b", "path": str(tmp_path)}], isa=str(tiny / "isa.tsv")).thesauri["b"]
    assert (built.frequencies, built.isa) == (tmp_path / "frequencies.tsv.gz", tiny / "isa.tsv")
