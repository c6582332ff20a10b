import contextlib
import shutil

import numpy as np
import pandas as pd
import pytest

import structured_topics as st
from structured_topics.evaluation.measures import MEASURES, Figure, Measure
from structured_topics.model.describe import measured_by_user
from structured_topics.model.staleness import changed_inputs
from structured_topics.thesaurus.write import write_thesaurus


@pytest.fixture(scope="module")
def thesaurus(tiny):
    return st.read_thesaurus(tiny / "ddt.tsv")


def test_fitting_writes_nothing_and_saving_loses_nothing(thesaurus, tmp_path):
    with contextlib.chdir(tmp_path):
        model = st.fit(thesaurus, "louvain", resolution=np.float32(1))
    assert not list(tmp_path.iterdir())
    assert model.topics["size"].tolist() == [7, 6, 5]
    model.save(tmp_path / "mine")
    again = st.load(tmp_path / "mine")
    assert (again.name, again.measures) == ("mine", model.measures)
    assert again.topics.equals(model.topics)


def test_a_built_folder_brings_its_counts_and_pairs(thesaurus, tiny, tmp_path):
    write_thesaurus(thesaurus, tmp_path / "thesaurus.tsv.gz")
    for source, target in {"counts.tsv": "frequencies.tsv.gz", "isa.tsv": "isa.tsv.gz"}.items():
        pd.read_csv(tiny / source, sep="\t").to_csv(tmp_path / target, sep="\t", index=False)
    model = st.fit(st.read_thesaurus(tmp_path), "louvain", threshold=500)
    assert [labels[0] for labels in model.topics["isa_labels"]] == ["instruments", "fish"]


def test_tables_may_be_frames(thesaurus):
    isa = pd.DataFrame({"hyponym": ["iron", "tin"], "hypernym": "ore", "count": 1})
    assert st.fit(thesaurus, "louvain", isa=isa).topics["isa_labels"].tolist() == [[], [], ["ore"]]


def test_a_misspelt_sample_is_named():
    with pytest.raises(st.InputError, match="did you mean wiki-coarse"):
        st.read_thesaurus("wiki-course")


def test_every_top_level_name_exists():
    assert [getattr(st, name).__name__ for name in st.__all__] == st.__all__


def test_a_function_is_a_method(thesaurus):
    def by_remainder(adjacency, seed, modulus):
        adjacency.data[:] = 0
        return np.arange(adjacency.shape[0]) % modulus * 10**12 - 1

    model = st.fit(thesaurus, by_remainder, modulus=3)
    assert model.senses["topic"].tolist() == [-1, 0, 1] * 6
    assert model.thesaurus.adjacency.data.min() > 0
    assert thesaurus.adjacency.data.min() > 0


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def other(): ...", "mine.py has no function 'f'"),
        ("import absent", "failed at line 1: ModuleNotFoundError"),
        ("def f(:", "SyntaxError"),
        ("def f(): ...", "TypeError: f.. takes 0 positional"),
        ("def f(*_): raise ValueError('a\\nb')", "failed at line 1: ValueError: a b"),
        ("def f(*_): return [0, 1]", "must return .*, not list"),
        ("def f(*_): return [{0, 1}, {2}]", "must return .*, not list"),
        ("def f(*_): return [[0, 1], [2]]", "must return .*, not list"),
    ],
)
def test_a_faulty_function_is_named_in_one_line(thesaurus, tiny_model, tmp_path, code, message):
    (tmp_path / "mine.py").write_text(code)
    function = f"{tmp_path}/mine.py:f"
    for use in (
        lambda: st.fit(thesaurus, function),
        lambda: measured_by_user(st.load(tiny_model), "mine", function=function),
    ):
        with pytest.raises(st.InputError, match=message) as raised:
            use()
        assert str(raised.value).startswith(function)
        assert "\n" not in str(raised.value)


def test_a_new_measure_is_one_entry(thesaurus, monkeypatch, tmp_path):
    monkeypatch.setitem(
        MEASURES, "members", Measure("builtins:len", ("members",), {"members": Figure("Members")})
    )
    st.fit(thesaurus, "louvain").save(tmp_path)
    assert st.load(tmp_path).measures["members"] == 18


def test_a_model_knows_when_its_input_has_changed_wherever_both_move(tiny, tmp_path):
    (tmp_path / "job").mkdir()
    st.fit(st.read_thesaurus(shutil.copy(tiny / "ddt.tsv", tmp_path / "job"))).save(tmp_path / "job/model")
    job = (tmp_path / "job").rename(tmp_path / "moved")
    assert str(tmp_path) not in (job / "model/model.json").read_text()
    assert changed_inputs(job / "model") == []
    (job / "ddt.tsv").write_text("a\t0\tb#0:1\n")
    assert changed_inputs(job / "model") == ["ddt.tsv"]
    (job / "ddt.tsv").unlink()
    assert changed_inputs(job / "model") == []
