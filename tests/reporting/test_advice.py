"""Advice, rankings and tests of differences, on figures that are made up to have a plain answer."""

from dataclasses import replace
from itertools import product

import numpy as np
import polars as pl
import pytest
from scipy.stats import spearmanr, t

from structured_topics.evaluation.measures import MEASURES, figures_of, users_measure
from structured_topics.reporting import advice
from structured_topics.reporting.comparison import Comparison
from structured_topics.reporting.differences import differences
from structured_topics.reporting.rankings import rankings
from structured_topics.reporting.table import Style


def comparison(names, **columns):
    """The models are named `thesaurus/threshold/method/seed`."""
    names = names.split()
    parts = list(zip(*(name.split("/") for name in names), strict=True))
    identity = dict(zip(["thesaurus", "threshold", "method", "seed"], parts, strict=True))
    empty = dict.fromkeys([*figures_of(MEASURES), "interpretable_ratio", "judged"])
    models = pl.DataFrame({"model": names, **identity, "topics": 100, "mean_size": 9, **empty, **columns})
    models = models.cast({"threshold": int, "seed": int}).cast({pl.Null: pl.Float64})
    return Comparison({}, models.with_columns(algorithm="method"), pl.DataFrame(), MEASURES)


@pytest.fixture
def recommend(monkeypatch):
    """Every mean has a standard error of 0.01, and threshold 0 knows twice as many words as any other."""
    monkeypatch.setattr(advice, "_variance", lambda *_: 0.01**2)
    monkeypatch.setattr(advice, "_vocabulary", lambda _, name: 2000 if "/0/" in name else 1000)
    return lambda names, **columns: advice.recommend(comparison(names, **columns))


def test_each_use_has_its_own_model_and_close_rivals_are_named(recommend):
    reading, categorizing, thesis = recommend(
        "a/0/louvain/0 a/0/mine/0 a/9/louvain/0 a/9/chinese-whispers/0 a/9/handful/0",
        topics=[100, 900, 100, 100, 5],
        coherent_topics=[9, 90, 9, 9, 5],
        hypernym_clustering=[0.4, 0.3, 0.52, 0.5, 0.9],
        domain_cosine=[0.2, 0.1, 0.3, 0.3, 0.9],
    )
    assert (reading.model, reading.rivals) == ("a/9/louvain/0", ["a/9/chinese-whispers/0"])
    assert reading.doubt == "The evidence does not separate it from a/9/chinese-whispers/0."
    assert (categorizing.model, categorizing.doubt) == ("a/0/louvain/0", "")
    assert thesis.model == "a/9/chinese-whispers/0"


def test_a_lucky_seed_does_not_win_and_scattered_seeds_leave_doubt(recommend):
    reading, _ = recommend("a/0/x/0 a/0/x/1 a/0/y/0 a/0/y/1", hypernym_clustering=[0.1, 0.7, 0.5, 0.5])
    assert (reading.model, reading.rivals) == ("a/0/y/0", ["a/0/x/0"])


def test_people_overrule_the_measures_once_they_have_judged_enough(recommend):
    figures = {"hypernym_clustering": [0.9, 0.1, 0.1, 0.1], "interpretable_ratio": [0.3, 0.8, 0.7, 1.0]}
    names = "a/0/w/0 a/0/x/0 a/0/y/0 a/0/z/0"
    reading, _ = recommend(names, judged=[50, 50, 50, 2], **figures)
    assert (reading.model, reading.rivals) == ("a/0/x/0", ["a/0/y/0"])
    assert recommend(names, judged=[2, 50, 2, 2], **figures)[0].model == "a/0/w/0"


def test_named_topics_come_before_the_thesis_s_measures_unless_none_has_a_name(recommend):
    names, clustering = "a/0/x/0 a/0/y/0", [0.1, 0.9]
    assert recommend(names, named_share=[0.6, 0.2], hypernym_clustering=clustering)[0].model == "a/0/x/0"
    assert recommend(names, named_share=0.0, hypernym_clustering=clustering)[0].model == "a/0/y/0"


def test_without_any_measure_nothing_is_separated(recommend):
    assert recommend("a/0/x/0 a/0/y/0")[0].rivals == ["a/0/y/0"]


def test_rankings_know_a_measure_s_direction_and_what_else_it_rewards():
    indices, cosines = [3.0, 1, 2, 5, 4, 6], [0.3, 0.2, 0.1, 0.4, 0.6, 0.5]
    names = " ".join(f"a/{threshold}/m/0" for threshold in range(6))
    found = rankings(comparison(names, davies_bouldin=indices, domain_cosine=cosines, mean_size=indices))
    winners, correlations = (table.rows for table in found.evidence)
    assert [name[2] for name in found.podiums["davies_bouldin"].table.rows["model"]] == ["1", "2", "0"]
    assert (
        found.podiums["davies_bouldin"].bias
        == "Here it mostly rewards small topics (rank correlation -1.00)."
    )
    assert "large topics" in found.podiums["domain_cosine"].bias
    assert found.findings[0] == "No model is best by every measure."
    assert winners.rows() == [("a/4/m/0", 1, 4), ("a/1/m/0", 5, 1)]
    assert correlations["davies_bouldin"][0] == pytest.approx(-spearmanr(indices, cosines).statistic)


@pytest.mark.parametrize(("values", "text"), [([12345.0, 7], "12,345"), ([0.054634, 0.0172], "0.0546")])
def test_a_user_s_measure_is_printed_at_its_own_scale(values, text):
    models = comparison("a/0/x/0 a/0/y/0", own=values)
    style = replace(models, measures={"own": users_measure("own", "mine.py:own")}).styles["own"]
    assert format(values[0], style.format) == text


def compared(values, best="highest"):
    """`values` is indexed by method, graph and seed."""
    keys = pl.DataFrame(
        list(product(*map(range, values.shape))), ["method", "threshold", "seed"], orient="row"
    )
    models = keys.with_columns(pl.col("method").cast(str), thesaurus=pl.lit("a"), x=values.ravel()).fill_nan(
        None
    )
    return differences(models, {"x": Style("X", "", best)})


def test_a_small_steady_lead_exceeds_the_noise_among_graphs_that_differ_far_more():
    values = np.random.default_rng(0).normal(size=(3, 4, 5)) * 0.1 + np.array([0, 100, 200, 300])[:, None]
    values[2] -= 1
    rows = compared(values, "lowest")
    assert rows.filter("exceeds_noise").select("ahead", "behind", "ahead_on").rows() == [
        ("2", "0", 4),
        ("2", "1", 4),
    ]
    leads = (values[0] - values[2]).mean(axis=0)
    p = 2 * t.sf(leads.mean() / leads.std(ddof=1) * 5**0.5, 4)
    assert (rows["difference"][1], rows["p_value"][1]) == pytest.approx((leads.mean(), p))
    assert rows["p_adjusted"].min() > rows["p_value"].min()


def test_among_many_equal_methods_noise_is_seldom_called_a_difference():
    rng = np.random.default_rng(0)
    tables = [compared(rng.normal(size=(6, 2, 3))) for _ in range(20)]
    assert sum((rows["p_value"] < 0.05).any() for rows in tables) >= 6
    assert sum(rows["exceeds_noise"].any() for rows in tables) <= 2


def test_methods_without_noise_differ_if_their_figures_do_and_only_shared_graphs_count():
    values = np.ones((3, 2, 2))
    values[2] = [[2, 2], [np.nan, 0]]
    assert compared(values).select("graphs", "exceeds_noise").rows() == [(2, False), (1, True), (1, True)]
    assert compared(values[:, :, :1]).is_empty()
