"""A titled table, and its columns, cells and legend as a reader sees them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import polars as pl

from structured_topics.evaluation.measures import MEASURES, SOURCE_COLUMNS, Figure, figures_of

LEADERS = 5
SPREAD, LOW, HIGH = "_sd", "_low", "_high"


@dataclass(frozen=True)
class Style:
    """How a column is headed, printed, ranked and explained."""

    heading: str
    format: str = ""  # As in `format(value, ".2f")`
    best: Literal["highest", "lowest"] | None = None
    note: str | None = None  # For the legend of every table that prints the column
    least: float | None = None  # Any smaller value is printed as below this one


def styles_of(figures: Mapping[str, Figure]) -> dict[str, Style]:
    ends: dict[str | None, Literal["highest", "lowest"]] = {"higher": "highest", "lower": "lowest"}
    return {
        name: Style(figure.heading, figure.format, ends.get(figure.better), figure.note)
        for name, figure in figures.items()
    }


INTERPRETABLE = Style(
    "Interpretable", ".0%", "highest", "The share of the judged topics that people accepted."
)

# A column whose style is None is in the TSV alone. The other formats give the sources in their notes.
STYLES: dict[str, Style | None] = {
    **dict.fromkeys(["data", *SOURCE_COLUMNS.values()]),
    **styles_of(figures_of(MEASURES)),
    "threshold": Style("Threshold", "d", note="Only words whose count is above the threshold are kept."),
    "seed": Style("Seed", "d"),
    "line": Style("Line", "d"),
    "mean_polysemy": Style("Mean polysemy", ".2f", note="A word's number of senses."),
    "mean_neighbours": Style("Mean neighbours", ".1f", note="The senses that a sense lists as similar."),
    "topics": Style("Topics", ",.0f"),
    "mean_size": Style("Mean size", ",.1f", note="In senses, as are all sizes."),
    "std_size": Style("Size deviation", ",.1f"),
    "min_size": Style("Min. size", ",.0f"),
    "max_size": Style("Max. size", ",.0f"),
    "interpretable_ratio": INTERPRETABLE,
    "interpretable_topics": Style("Interpretable topics", ",.0f", "highest"),
    "median_ratio": Style("Median ratio", ".0%", "highest"),
    "median_topics": Style("Median topics", ",.0f", "highest"),
    "relevant_ratio": Style(
        "Relevant labels", ".0%", "highest", "The share of the judged topics whose labels people accepted."
    ),
    "agreement": Style("Agreement", ".2f", note="Krippendorff's alpha, where several people judged a topic."),
    "adjusted_rand": Style("Adjusted Rand index", ".3f"),
    "recurring_topics": Style("Recurring topics", ".0%"),
}


@dataclass(frozen=True)
class Table:
    """A column `x_sd` is printed with `x` as its spread, and `x_low` and `x_high` as its interval."""

    name: str  # Of its files, without the suffix
    title: str
    rows: pl.DataFrame
    notes: Sequence[str] = ()
    styles: Mapping[str, Style | None] = field(default_factory=dict)  # Beside and above `STYLES`
    groups: Sequence[str] = ()  # Only rows that agree in these columns compete for the marks


@dataclass(frozen=True)
class Cell:
    text: str
    detail: str = ""
    leading: bool = False
    best: bool = False


@dataclass(frozen=True)
class PrintedColumn:
    name: str
    style: Style
    numeric: bool
    cells: list[Cell]

    @property
    def heading(self) -> str:
        return self.style.heading


def printed(table: Table) -> list[PrintedColumn]:
    """The columns that have something to show."""
    rows, styles = table.rows.fill_nan(None), {**STYLES, **table.styles}
    attached = {name + suffix for name in rows.columns for suffix in (SPREAD, LOW, HIGH)}
    columns = [
        PrintedColumn(name, style, rows[name].dtype.is_numeric(), _cells(rows, name, style, table.groups))
        for name in rows.columns
        if name not in attached and (style := styles.get(name, Style(name.replace("_", " ").capitalize())))
    ]
    return [column for column in columns if any(cell.text for cell in column.cells)] or columns


def legend(table: Table, columns: list[PrintedColumn]) -> list[str]:
    """What the columns hold, the table's own notes, and what its marks and gaps mean."""
    if table.rows.is_empty():
        return ["There is nothing for this table in these results."]
    cells = [cell for column in columns for cell in column.cells]
    scope = "of each group" if table.groups else "of a column"
    marks = f"The best value {scope} is bold and underlined"
    if any(cell.leading and not cell.best for cell in cells):
        marks = f"The {LEADERS} best values {scope} are bold, and the best is underlined"
    sentences = [f"{column.heading}: {column.style.note}" for column in columns if column.style.note]
    sentences += table.notes
    if any(cell.best for cell in cells):
        sentences.append(f"{marks}; equal values share a mark.")
    if any(cell.detail.startswith(" (") for cell in cells):
        sentences.append("Brackets hold the 95% Wilson interval.")
    if not all(cell.text for cell in cells):
        sentences.append("An empty cell is undefined or not measured.")
    return sentences


def rank(name: str, style: Style) -> pl.Expr:
    """1 for the best value of a column. Values that are printed alike share the better rank."""
    text = pl.col(name).map_elements(lambda value: _text(value, style), pl.String)
    return pl.col(name).max().over(text).rank("min", descending=style.best == "highest")


def _cells(rows: pl.DataFrame, name: str, style: Style, groups: Sequence[str]) -> list[Cell]:
    marks: list[dict[str, bool]] = [{} for _ in range(rows.height)]
    if style.best and rows[name].count():
        places = rows.select(*groups, place=rank(name, style))
        marks = places.select(_marks().over(groups or pl.lit(0))).to_series().to_list()
    return [
        Cell(_text(row[name], style), _detail(row, name, style), **mark)
        for row, mark in zip(rows.iter_rows(named=True), marks, strict=True)
    ]


def _marks() -> pl.Expr:
    """The five best lead, or among five or fewer the best alone. A value that beats no other never does."""
    place = pl.col("place").rank("min")
    ahead = (place < place.max()).fill_null(False)
    leaders = pl.when(place.count() > LEADERS).then(LEADERS).otherwise(1)
    return pl.struct(leading=ahead & (place <= leaders), best=ahead & (place == 1))


def _detail(row: dict[str, Any], name: str, style: Style) -> str:
    spread, low, high = (_text(row.get(name + suffix), style) for suffix in (SPREAD, LOW, HIGH))
    return f" ± {spread}" if spread else f" ({low}–{high})" if low else ""


def _text(value: Any, style: Style) -> str:
    if value is None:
        return ""
    if isinstance(value, list):
        return ", ".join(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if style.least and value < style.least:
        return f"<{style.least}"
    return format(value, style.format or {int: ",d", float: ".3f"}.get(type(value), ""))
