"""The table of measures. An entry gives a measure its rule, its columns, its figure and its note."""

from dataclasses import dataclass, field
from typing import Any, Literal

import polars as pl


@dataclass(frozen=True)
class Figure:
    """A number for a whole model. One with a `note` is a figure by which models are compared."""

    heading: str
    format: str = ".3f"  # As in `format(value, ".3f")`
    better: Literal["higher", "lower"] | None = None
    note: str | None = None
    # How it follows from the measure's table. By default it is the mean of the column of its own name.
    summary: pl.Expr | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Measure:
    """A function that gives a number, a dataclass of numbers, or a table with a row a `topic`.

    It is passed its `needs` in order, and the measure is undefined for a model that lacks one:

    - `members`: the senses that have a topic; `labels`: every sense's topic; `adjacency`: their graph;
    - `hypernyms`: `word, hypernym` for the members; `domains`: the domain lexicon;
    - `model`: the labelled `Model`, with the other measures.
    """

    function: str  # `module:function`
    needs: tuple[str, ...]
    figures: dict[str, Figure]
    part: str | None = None  # Its file in a model folder, without `.parquet`, if not the measure's name
    # Its table joins the model's `topics`, whose columns and `members` its figures may use.
    shown: bool = False
    compiled: bool = False  # It runs kernels

    @property
    def source_column(self) -> str | None:
        """The column of the tables that names the lexicon on which the figures depend."""
        return next((SOURCE_COLUMNS[need] for need in self.needs if need in SOURCE_COLUMNS), None)


SOURCE_COLUMNS = {"hypernyms": "hypernym_source", "domains": "domain_lexicon"}
WITH_LABELS = "topics"  # The part of a measure that is too quick for a job of its own
USERS_OWN = "measure-"  # The parts of users' measures start so.

_CLUSTERING = pl.col("hypernym_clustering")
_IS_LARGE = pl.col("words").list.len() >= 10
_COHERENT_WORDS = pl.col("members").filter("coherent").explode()
_LARGE_COSINES = pl.col("domain_cosine").filter(_IS_LARGE)

MEASURES = {
    "coherence": Measure(
        f"{__package__}.coherence:coherence",
        ("members",),
        {"coherence": Figure("Coherence")},
        part=WITH_LABELS,
        shown=True,
    ),
    "coherent_topics": Measure(
        f"{__package__}.coherence:coherent",
        ("members",),
        {
            "coherent_topics": Figure(
                "Coherent topics",
                ",.0f",
                "higher",
                "A topic is coherent if it has 10 or more words, WordNet knows 5 or more of them, and half "
                "of those lie under one specific hypernym.",
                pl.sum("coherent"),
            ),
            "named_share": Figure(
                "Named topics",
                ".0%",
                "higher",
                "The share of topics that have 10 or more words and a hypernym for a name.",
                ((pl.col("named_by") == "hypernym") & _IS_LARGE).mean(),
            ),
            "coherent_words": Figure(
                "Coherent words", ",.0f", "higher", summary=_COHERENT_WORDS.drop_nulls().n_unique()
            ),
        },
        part=WITH_LABELS,
        shown=True,
    ),
    "hypernym_graph": Measure(
        f"{__package__}.hypernym_graph:hypernym_graph",
        ("members", "hypernyms"),
        {
            "hypernym_clustering": Figure(
                "Hypernym clustering",
                ".3f",
                "higher",
                "The mean clustering coefficient of the graphs that join a topic's words where they share a "
                "hypernym.",
            ),
            "hypernym_nonzero_ratio": Figure(
                "Non-zero topics", ".1%", "higher", summary=(_CLUSTERING > 0).mean()
            ),
            "hypernym_nonzero_clustering": Figure(
                "Non-zero mean", ".3f", "higher", summary=_CLUSTERING.filter(_CLUSTERING > 0).mean()
            ),
            "hypernym_triangles": Figure("Triangle density", ".4f"),
            "hypernym_coverage": Figure("Word coverage", ".0%"),
        },
        compiled=True,
    ),
    "domain_cosine": Measure(
        f"{__package__}.domains:best_domains",
        ("members", "domains"),
        {
            "domain_cosine": Figure(
                "Domain cosine",
                ".4f",
                "higher",
                "The mean cosine between a topic's words and the nearest domain.",
            ),
            "large_domain_cosine": Figure(
                "Cosine, 10+ words", ".4f", "higher", summary=_LARGE_COSINES.mean()
            ),
        },
        part="domains",
        shown=True,
    ),
    "davies_bouldin": Measure(
        f"{__package__}.davies_bouldin:separation",
        ("adjacency", "labels"),
        {
            "davies_bouldin": Figure(
                "Davies-Bouldin",
                ",.2f",
                "lower",
                "The Davies-Bouldin index sets the spread of topics against the distance between them. "
                "Lower is better.",
            ),
            "unreachable": Figure("Unreachable senses", ",.0f", summary=pl.first("unreachable")),
        },
        compiled=True,
    ),
}


def users_measure(
    name: str, function: str, better: Literal["higher", "lower"] | None = None, note: str | None = None
) -> Measure:
    """A researcher's own `function(model)`, which gives a number."""
    direction = f" {better.capitalize()} is better." if better else ""
    heading = name.replace("_", " ").replace("-", " ")
    figure = Figure(
        heading[0].upper() + heading[1:], ",.5g", better, note or f"The authors' own measure.{direction}"
    )
    return Measure(function, ("model",), {name: figure}, part=USERS_OWN + name)


def part_name(name: str, measure: Measure) -> str:
    return measure.part or name.replace("_", "-")


def figures_of(measures: dict[str, Measure]) -> dict[str, Figure]:
    return {name: figure for measure in measures.values() for name, figure in measure.figures.items()}


def summarise(measure: Measure, table: pl.DataFrame) -> dict[str, Any]:
    """A model's figures from the table of a measure, which has no columns if the measure is undefined."""
    summaries = {
        name: pl.mean(name) if figure.summary is None else figure.summary
        for name, figure in measure.figures.items()
    }
    known = {
        name: summary
        for name, summary in summaries.items()
        if set(summary.meta.root_names()) <= set(table.columns)
    }
    return dict.fromkeys(summaries) | (
        table.fill_nan(None).select(**known).row(0, named=True) if known else {}
    )


def size_statistics(sizes: pl.Series) -> dict[str, Any]:
    """The columns of Tables 7.1 and 7.3, whose deviation is that of the population."""
    return {
        "topics": len(sizes),
        "mean_size": sizes.mean(),
        "std_size": sizes.std(ddof=0),
        "min_size": sizes.min(),
        "max_size": sizes.max(),
    }
