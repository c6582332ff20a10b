"""Which differences between methods exceed the noise of the seeds.

Two methods are paired by graph, since graphs differ far more than methods do. The thresholds of a thesaurus
are no independent samples, but seeds are: each gives one mean over the shared graphs for either method.
"""

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import Any

import numpy as np
import polars as pl

from structured_topics.reporting.comparison import GRAPH
from structured_topics.reporting.table import Style

LEVEL = 0.05

_SCHEMA = {
    "measure": pl.String,
    "ahead": pl.String,
    "behind": pl.String,
    "graphs": pl.Int64,
    "ahead_on": pl.Int64,
    "difference": pl.Float64,
    "p_value": pl.Float64,
}


def differences(clustered: pl.DataFrame, criteria: Mapping[str, Style]) -> pl.DataFrame:
    """A row for each measure and pair of methods. `p_adjusted` allows for the number of rows."""
    rows = pl.DataFrame(list(_tests(clustered, criteria)), _SCHEMA)
    adjusted = rows["p_value"].alias("p_adjusted")
    if adjusted.count():
        from scipy.stats import false_discovery_control

        tested = adjusted.is_not_null().arg_true()
        adjusted = adjusted.clone().scatter(tested, false_discovery_control(adjusted.drop_nulls()))
    return rows.with_columns(adjusted, exceeds_noise=adjusted < LEVEL)


def _tests(clustered: pl.DataFrame, criteria: Mapping[str, Style]) -> Iterator[dict[str, Any]]:
    seeds = clustered["seed"].n_unique()
    for measure, style in criteria.items() if seeds > 1 else ():
        values = clustered.select(*GRAPH, "seed", "method", value=measure).drop_nulls("value")
        for first, second in combinations(values["method"].unique(maintain_order=True), 2):
            pairs = values.filter(method=first).join(values.filter(method=second), on=[*GRAPH, "seed"])
            pairs = pairs.filter(pl.len().over(GRAPH) == seeds)
            if pairs.height:
                yield {"measure": measure} | _test(pairs, lower_is_better=style.best == "lowest")


def _test(pairs: pl.DataFrame, lower_is_better: bool) -> dict[str, Any]:
    """`pairs` has one method and its value, and the other's with the suffix `_right`."""
    difference = pl.col("value") - pl.col("value_right")
    by_graph = pairs.group_by(GRAPH).agg(difference.mean())["value"].to_numpy()
    by_seed = pairs.group_by("seed").agg(pl.mean("value", "value_right"))
    ahead, behind = pairs["method"][0], pairs["method_right"][0]
    leads = -by_graph if lower_is_better else by_graph
    if leads.mean() < 0:
        ahead, behind, leads = behind, ahead, -leads
    return {
        "ahead": ahead,
        "behind": behind,
        "graphs": len(leads),
        "ahead_on": int((leads > 0).sum()),
        "difference": float(leads.mean()),
        "p_value": _p_value(by_seed["value"].to_numpy(), by_seed["value_right"].to_numpy()),
    }


def _p_value(first: np.ndarray, second: np.ndarray) -> float | None:
    from scipy.stats import ttest_rel

    rounding = 1e-9 * np.abs([first, second]).max()
    if np.abs(first - second).max() <= rounding:
        return 1.0
    if np.ptp(first - second) <= rounding:  # The test is undefined, unless there is no noise to exceed.
        return 0.0 if np.ptp(first) <= rounding else None
    return float(ttest_rel(first, second).pvalue)
