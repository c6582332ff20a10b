from math import log

import numpy as np
import pandas as pd
import polars as pl
import pytest

from structured_topics import InputError
from structured_topics.experiments.documents import Judge, Outcome
from structured_topics.workflow.steps.documents import comparison

SETTINGS = {"column": None, "classes": "subject", "encoding": "utf-8", "topics": [], "seeds": [0, 1]}


def test_the_measures_on_a_worked_example():
    texts = pl.Series(["the cats and the dog", "a cat", "the dog and a cat", "the fish", None])
    judge = Judge(texts, pl.Series(["pets", "pets", "pets", "food", None]))
    scores = judge.scores(Outcome(np.array([0, 0, 0, -1, 0]), [["Cats", "dog"], ["cat", "fish"]]))
    together = log(0.4 / (0.6 * 0.4)) / -log(0.4)
    assert scores == pytest.approx(
        {"ami": 1, "npmi": (together - 1) / 2, "diversity": 0.75, "unassigned": 0.25}
    )


def test_the_step_writes_a_row_a_system(collection, tmp_path):
    collection.to_csv(tmp_path / "in.csv", index=False)
    comparison(tmp_path / "in.csv", SETTINGS, 1, tmp_path / "runs.tsv")
    runs, table = (pd.read_csv(tmp_path / f"{name}.tsv", sep="\t") for name in ("runs", "comparison"))
    assert table["system"].tolist() == ["structured-topics", "LDA", "NMF"]
    assert table["topics"].tolist() == [4] * 3
    assert table["npmi"].tolist() == pytest.approx(
        runs["npmi"].to_numpy().reshape(3, 2).mean(axis=1), abs=1e-5
    )
    assert table["ami"].min() > 0.7


def test_an_unknown_column_of_classes(collection, tmp_path):
    collection.to_csv(tmp_path / "in.csv", index=False)
    with pytest.raises(InputError, match="did you mean subject"):
        comparison(tmp_path / "in.csv", SETTINGS | {"classes": "subjects"}, 1, tmp_path / "runs.tsv")
