"""Figures of one model. They are made without pyplot, and so need no display."""

from typing import Any

import numpy as np
import polars as pl
from matplotlib import colormaps, rc_context
from matplotlib.dates import date2num
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

MOST_TOPICS = 19  # One for each colour; the rest are drawn as one
MOST_VALUES = 40

_AS_WRITTEN: Any = {"text.parse_math": False}  # A dollar sign in a user's word starts no formula.
_GREY = "0.85"


@rc_context(_AS_WRITTEN)
def plot_topics_by(table: pl.DataFrame) -> Figure:
    """The table of `topics_by` as stacked shares, along an axis for dates and numbers and else as bars."""
    heading = table.columns[0]
    table = table.rename({heading: "value"})
    names = [
        f"{topic} {_short(name)}"
        for topic, name in table.select("topic", "name").unique().sort("topic").rows()
    ]
    kind = table["value"].dtype
    many = table["value"].drop_nulls().n_unique() > (1 if kind.is_temporal() else MOST_VALUES)
    is_axis = many and (kind == pl.Date or kind.is_numeric())
    if is_axis:
        table = table.drop_nulls("value")
    counts = table["documents"].to_numpy().reshape(-1, max(len(names), 1))
    values = table["value"].gather_every(counts.shape[1])
    shares = counts / counts.sum(axis=1, keepdims=True)
    palette = colormaps["tab20"]
    colours = [palette(index) for index in [*range(0, 20, 2), 1, 3, 5, 7, 9, 11, 13, 17, 19]][: len(names)]
    if len(names) > MOST_TOPICS:
        shares = np.column_stack([shares[:, :MOST_TOPICS], shares[:, MOST_TOPICS:].sum(axis=1)])
        names = [*names[:MOST_TOPICS], "other topics"]

    shown = np.sort(np.argsort(-counts.sum(axis=1), kind="stable")[:MOST_VALUES])
    height = max(3.5, 0.25 * len(names), 0 if is_axis else 1 + 0.28 * len(shown))
    figure = Figure((10, height), layout="constrained")
    axes = figure.subplots()
    if is_axis:
        # Each value is a step of its own, so that a period without documents stays blank.
        starts = date2num(values.to_numpy()) if kind.is_temporal() else values.cast(pl.Float64).to_numpy()
        edges = np.column_stack([starts, starts + np.diff(starts).min()]).ravel()
        steps = np.stack([shares, 0 * shares], axis=1).reshape(len(edges), -1)
        axes.stackplot(edges, steps.T, labels=names, colors=[*colours, _GREY], step="post", linewidth=0)
        if kind.is_temporal():
            axes.xaxis_date()
        axes.set(xlabel=heading, ylabel="Share of documents", ylim=(0, 1), xmargin=0)
    else:
        lefts = shares.cumsum(axis=1) - shares
        for column, (name, colour) in enumerate(zip(names, [*colours, _GREY], strict=False)):
            axes.barh(
                range(len(shown)), shares[shown, column], left=lefts[shown, column], label=name, color=colour
            )
        axes.set_yticks(range(len(shown)), [_short(value) for value in values.gather(shown)])
        left_out = f" (the commonest {len(shown)} of {len(values):,})" if len(shown) < len(values) else ""
        axes.set(
            xlabel="Share of documents", ylabel=heading + left_out, xlim=(0, 1), ylim=(len(shown) - 0.5, -0.5)
        )
    (axes.yaxis if is_axis else axes.xaxis).set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside right upper", frameon=False)
    return figure


@rc_context(_AS_WRITTEN)
def plot_hierarchy(nodes: pl.DataFrame, leaves: int) -> Figure:
    """The top of the table of `hierarchy`, down to so many themes."""
    top = {row["node"]: row for row in nodes.filter(pl.col("level") <= leaves).iter_rows(named=True)}
    below: dict[int, list[int]] = {}
    for row in top.values():
        below.setdefault(row["parent"], []).append(row["node"])
    count = (len(top) + 1) // 2
    figure = Figure((9, 1 + 0.25 * count), layout="constrained")
    axes, waiting = figure.subplots(), list(below.get(-1, []))
    labels: list[str] = []
    place: dict[int, tuple[float, float]] = {}
    while waiting:
        node = waiting.pop()
        waiting += below.get(node, [])
        if node not in below:
            row = top[node]
            amount = f"{row['share']:.0%}" if "share" in row else f"{row['size']:,} senses"
            place[node] = count + 1, len(labels)
            labels.append(f"{_short(row['name'])} ({amount})")
    for node in sorted(set(below) - {-1}):  # Children come before their parents.
        (x1, y1), (x2, y2) = (place[child] for child in below[node])
        x = top[below[node][0]]["level"]
        axes.plot([x1, x, x, x2], [y1, y1, y2, y2], color="0.3", linewidth=1)
        place[node] = x, (y1 + y2) / 2
    axes.set_yticks(range(count), labels)
    axes.set(xlabel="Number of themes", xlim=(1, count + 1), ylim=(count - 0.5, -0.5))
    axes.locator_params("x", integer=True)
    axes.tick_params("y", left=False, labelleft=False, labelright=True)
    axes.spines[["top", "left", "right"]].set_visible(False)
    return figure


def _short(value: object) -> str:
    text = "(empty)" if value is None else " ".join(str(value).split())
    return text if len(text) <= 45 else text[:44] + "…"
