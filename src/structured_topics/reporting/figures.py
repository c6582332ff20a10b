"""The figures of the report. Each drawing function gives None if the grid has nothing for it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle
from math import ceil
from pathlib import Path
from typing import Any

import matplotlib
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator, PercentFormatter

from structured_topics.model.folder import DOMAINS, STRUCTURE
from structured_topics.reporting.comparison import CELL, Comparison, over_seeds
from structured_topics.reporting.table import SPREAD

DOTS_AN_INCH = 160
WIDTH = 9
PANELS_A_ROW = 4
MOST_DOMAINS = 34
IMPORTED = "imported"

# Okabe and Ito's colours, which colour-blind readers can tell apart. The markers do so in grey print.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#555555")
MARKERS = "osD^vP"

_SETTINGS: dict[Any, Any] = {
    "text.parse_math": False,  # A `$` in a user's domain is no formula.
    "text.usetex": False,
    "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.titley": 1,  # Searching for room above the axes takes a third of the drawing time.
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e8e8e8",
    "lines.markersize": 4.5,
}


@dataclass(frozen=True)
class Picture:
    name: str  # Of its files, without the suffix
    png: bytes
    caption: str
    inches: float  # Its width


def draw_figures(comparison: Comparison, logs: Path, folder: Path) -> list[Picture]:
    """Write each figure as PNG and PDF."""
    with matplotlib.rc_context(_SETTINGS):
        return [
            Picture(name, _save(figure, folder / f"{name}.png"), caption, figure.get_figwidth())
            for name, figure, caption in _figures(comparison, logs)
            if figure
        ]


def _figures(comparison: Comparison, logs: Path) -> Iterator[tuple[str, Figure | None, str]]:
    bars = (
        " Vertical lines span one standard deviation over the seeds each way." if comparison.has_seeds else ""
    )
    for measure, style in comparison.criteria.items():
        yield measure.replace("_", "-"), measure_by_threshold(comparison, measure), f"{style.note}{bars}"
    yield (
        "topic-sizes",
        topic_sizes(comparison),
        "Topic sizes from the largest down, at each thesaurus's lowest threshold, on logarithmic scales.",
    )
    yield (
        "topics-by-domain",
        topics_by_domain(comparison),
        "The nearest domain, over the topics of all a thesaurus's models that have one. At most the "
        f"{MOST_DOMAINS} commonest are shown.",
    )
    yield (
        "time-per-step",
        time_per_step(step_times(logs)),
        "The last run of every job in this results folder. Jobs that share a core take longer.",
    )


def _save(figure: Figure, png: Path) -> bytes:
    # Laid out once for both files; `savefig` would draw each of them twice.
    layout = figure.get_layout_engine()
    figure.set_layout_engine(None)
    if layout:
        layout.execute(figure)
    figure.savefig(png, dpi=DOTS_AN_INCH)
    figure.savefig(png.with_suffix(".pdf"), metadata={"CreationDate": None})
    return png.read_bytes()


def measure_by_threshold(comparison: Comparison, measure: str) -> Figure | None:
    cells = over_seeds(comparison.clustered, CELL, [measure])
    values = cells[measure].drop_nulls().to_numpy()
    if not values.size:
        return None
    thresholds = cells["threshold"].unique().sort()
    figure, looks, style = _figure(), _looks(comparison), comparison.criteria[measure]
    for axes, panel in _panels(figure, cells, "Frequency threshold", style.heading):
        for (method,), line in (
            panel.drop_nulls(measure).sort("threshold").group_by("method", maintain_order=True)
        ):
            places = thresholds.search_sorted(line["threshold"]).to_numpy()
            axes.plot(places, line[measure].to_numpy(), **looks[method])
            if measure + SPREAD in line.columns:
                mean, spread = line[measure].to_numpy(), line[measure + SPREAD].to_numpy()
                axes.vlines(places, mean - spread, mean + spread, color=looks[method]["color"])
        axes.set_xticks(range(len(thresholds)), list(map(str, thresholds)))
    axes.set_xlim(-0.4, len(thresholds) - 0.6)
    if 0 < 50 * values.min() < values.max():
        _logarithmic(axes, "y")
    else:
        bottom, top = axes.get_ylim()
        axes.set_ylim(1.05 * bottom if values.min() < 0 else 0, max(0, 1.05 * top))
        axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    if style.format.endswith("%"):
        axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
    return _with_legend(figure)


def topic_sizes(comparison: Comparison) -> Figure | None:
    lowest = pl.col("threshold").eq_missing(pl.min("threshold").over("thesaurus"))
    models = comparison.models.filter(pl.col("topics") > 0).filter(lowest)
    if models.is_empty():
        return None
    models = models.unique(CELL, keep="first", maintain_order=True).with_columns(_source())
    figure, looks = _figure(), _looks(comparison)
    for axes, panel in _panels(figure, models, "Rank of the topic", "Senses in the topic"):
        for name, method in panel.select("model", "method").rows():
            sizes = comparison.folders[name].read(STRUCTURE)["size"].sort(descending=True).to_numpy()
            axes.plot(range(1, len(sizes) + 1), sizes, markevery=[0], **looks[method])
    _logarithmic(axes, "x")
    _logarithmic(axes, "y")
    return _with_legend(figure)


def topics_by_domain(comparison: Comparison) -> Figure | None:
    shares = domain_shares(comparison)
    if shares.is_empty():
        return None
    figure, panels = _figure(), shares.pivot("thesaurus", index="domain", values="share").fill_null(0)
    order = panels.sort(pl.sum_horizontal(pl.exclude("domain")), "domain", descending=[True, False])
    shown = order.head(MOST_DOMAINS)
    grid = shown.drop("domain")
    figure.set_size_inches(min(WIDTH, 4.5 + 0.9 * grid.width), 1 + 0.17 * grid.height)
    axes = figure.subplots()
    mesh = axes.pcolormesh(grid.to_numpy(), cmap="Blues", vmin=0, edgecolor="white", linewidth=0.5)
    axes.set_xticks([column + 0.5 for column in range(grid.width)], grid.columns)
    axes.set_yticks([row + 0.5 for row in range(grid.height)], [_short(name) for name in shown["domain"]])
    axes.tick_params(length=0, labeltop=True, labelbottom=False, labelsize=8)
    axes.tick_params("x", labelrotation=90 if grid.width > 5 else 0)
    axes.set(frame_on=False, ylim=(grid.height, 0))
    axes.grid(False)
    figure.colorbar(mesh, label="Share of the topics", format=PercentFormatter(1, 0), aspect=35)
    return figure


def domain_shares(comparison: Comparison) -> pl.DataFrame:
    """`thesaurus, domain, share`, over all the topics of a thesaurus's models that have a domain."""
    counts = [
        part.table.drop_nulls("domain").group_by("domain").len().with_columns(thesaurus=pl.lit(thesaurus))
        for name, thesaurus in comparison.models.select("model", _source()).rows()
        if (part := comparison.folders[name].part(DOMAINS)) and "domain" in part.table
    ]
    if not counts:  # The embedded lexicon is not applied to other languages.
        return pl.DataFrame()
    summed = pl.concat(counts).group_by("thesaurus", "domain", maintain_order=True).sum()
    return summed.select("thesaurus", "domain", share=pl.col("len") / pl.sum("len").over("thesaurus"))


def step_times(logs: Path) -> pl.DataFrame:
    """`step, jobs, seconds` of `STEP.log` and the logs below `STEP/`, the slowest step first."""
    jobs = [
        (file.relative_to(logs).parts[0].removesuffix(".log"), float(took[1].replace(b",", b".")))
        for file in logs.rglob("*.log")
        # A job that is under way or was killed has no time.
        if (took := re.search(rb"(\d+[.,]\d+) seconds\n\Z", file.read_bytes()))
    ]
    table = pl.DataFrame(jobs, {"step": pl.String, "seconds": pl.Float64}, orient="row")
    return (
        table.group_by("step").agg(pl.len().alias("jobs"), pl.sum("seconds")).sort("seconds", descending=True)
    )


def time_per_step(times: pl.DataFrame) -> Figure | None:
    if times.is_empty():
        return None
    figure = _figure()
    figure.set_size_inches(WIDTH * 0.75, 0.8 + 0.22 * times.height)
    axes = figure.subplots()
    bars = axes.barh([step.replace("_", " ") for step in times["step"]], times["seconds"], color=COLOURS[0])
    labels = [
        f"{seconds:,.1f} s in {jobs} {'jobs' if jobs > 1 else 'job'}" for _, jobs, seconds in times.rows()
    ]
    axes.bar_label(bars, labels, padding=3, fontsize=8)
    axes.set(
        xlabel="Seconds on the clock, summed over the jobs", xmargin=0.25, ylim=(times.height - 0.4, -0.6)
    )
    axes.grid(False)
    return figure


def _figure() -> Figure:
    return Figure(layout="constrained")


def _source() -> pl.Expr:
    return pl.col("thesaurus").fill_null(IMPORTED)


def _looks(comparison: Comparison) -> dict[str, dict[str, Any]]:
    """A method looks the same in every figure."""
    methods = comparison.models["method"].unique(maintain_order=True)
    return {
        method: {"label": method, "color": colour, "marker": marker}
        for method, colour, marker in zip(methods, cycle(COLOURS), cycle(MARKERS))
    }


def _panels(figure: Figure, rows: pl.DataFrame, x: str, y: str) -> Iterator[tuple[Axes, pl.DataFrame]]:
    """A panel for each thesaurus, all on the same scales."""
    panels = rows.partition_by("thesaurus")
    across, down = min(len(panels), PANELS_A_ROW), ceil(len(panels) / PANELS_A_ROW)
    figure.set_size_inches(max(5, WIDTH * across / PANELS_A_ROW), 0.6 + 2.2 * down)
    first = None
    for number, panel in enumerate(panels):
        axes = figure.add_subplot(down, across, number + 1, sharex=first, sharey=first)
        first, leftmost = first or axes, number % across == 0
        axes.set(title=_short(panel["thesaurus"][0]), xlabel=x, ylabel=y if leftmost else "")
        axes.tick_params(labelleft=leftmost)
        yield axes, panel


def _logarithmic(axes: Axes, side: str) -> None:
    axes.set(**{f"{side}scale": "log"})
    axis = getattr(axes, f"{side}axis")
    axis.set_major_formatter("{x:,.10g}")
    axis.set_minor_locator(NullLocator())


def _with_legend(figure: Figure) -> Figure:
    lines = {line.get_label(): line for axes in figure.axes for line in axes.lines}
    across = int(figure.get_figwidth() // 1.6)
    figure.legend(handles=lines.values(), loc="outside upper center", ncols=across, frameon=False)
    return figure


def _short(name: str, length: int = 40) -> str:
    return name if len(name) <= length else name[: length - 1] + "…"
