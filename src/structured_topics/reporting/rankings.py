"""The best models by each measure, where the measures disagree, and what else each of them rewards."""

from dataclasses import dataclass
from itertools import combinations

import pandas as pd
import polars as pl

from structured_topics.files.tables import to_pandas
from structured_topics.reporting.comparison import CELL, Comparison, over_seeds
from structured_topics.reporting.table import Style, Table, rank

PODIUM = 3
LEAST_CORRELATED = 5  # Fewer models than this say nothing of how two measures are related.
STRONG = 0.7

# What a measure may reward besides good topics: its heading, and the words for more and for less of it.
BIASES = {
    "topics": ("Number of topics", "many topics", "few topics"),
    "mean_size": ("Mean topic size", "large topics", "small topics"),
}


@dataclass(frozen=True)
class Podium:
    table: Table  # The columns model and the measure
    bias: str | None


@dataclass(frozen=True)
class Rankings:
    podiums: dict[str, Podium]  # By measure
    findings: list[str]
    evidence: list[Table]


def rankings(comparison: Comparison) -> Rankings:
    """A cell with several seeds competes with their mean, under the name of its first model."""
    models = comparison.models
    styles = {
        name: style for name, style in comparison.criteria.items() if style.best and models[name].count()
    }
    named = models.with_columns(pl.first("model").over(CELL))
    cells = over_seeds(named, ["model"], [*BIASES, *styles])
    correlations = _correlations(cells, styles)
    podiums = {
        # People's marks are of one seed's topics.
        name: _podium(cells if name in comparison.styles else models, name, style, correlations)
        for name, style in styles.items()
    }
    if cells.height < 2 or len(styles) < 2:
        return Rankings(podiums, [], [])
    ranks = cells.select("model", *(rank(name, style) for name, style in styles.items()))
    return Rankings(
        podiums,
        [_overall(ranks), *_opposites(correlations, styles)],
        [_winners(ranks, styles), _correlation_table(correlations, styles)],
    )


def _correlations(cells: pl.DataFrame, styles: dict[str, Style]) -> pd.DataFrame:
    """Spearman's, over the models that have both figures. A measure is turned so that higher is better."""
    lowest = [name for name, style in styles.items() if style.best == "lowest"]
    turned = cells.select(*styles, *BIASES).filter(pl.col("topics") > 0).with_columns(-pl.col(lowest))
    return to_pandas(turned).corr(method="spearman", min_periods=LEAST_CORRELATED)


def _podium(rows: pl.DataFrame, measure: str, style: Style, correlations: pd.DataFrame) -> Podium:
    ranked = rows.drop_nulls(measure).sort(measure, descending=style.best == "highest", maintain_order=True)
    best = ranked.select("model", f"^{measure}(_sd|_low|_high)?$").head(PODIUM)
    table = Table(measure, style.heading, best, styles={measure: style})
    biases = correlations.loc[measure, list(BIASES)].dropna()
    if biases.empty or biases.abs().max() < STRONG:
        return Podium(table, None)
    bias = biases.abs().idxmax()
    _, more, less = BIASES[bias]
    rewarded = more if biases[bias] > 0 else less
    return Podium(table, f"Here it mostly rewards {rewarded} (rank correlation {biases[bias]:+.2f}).")


def _overall(ranks: pl.DataFrame) -> str:
    unbeaten = ranks.filter(pl.all_horizontal(pl.exclude("model") == 1))["model"]
    if unbeaten.is_empty():
        return "No model is best by every measure."
    return f"No model beats {', '.join(unbeaten)} by any measure."


def _opposites(correlations: pd.DataFrame, styles: dict[str, Style]) -> list[str]:
    pairs = pd.Series({pair: correlations.loc[pair] for pair in combinations(styles, 2)}).dropna()
    if pairs.empty or pairs.min() == pairs.max():
        return []
    return [
        f"{styles[first].heading} and {styles[second].heading} agree {degree} "
        f"(rank correlation {pairs[first, second]:+.2f})."
        for degree, (first, second) in {"least": pairs.idxmin(), "most": pairs.idxmax()}.items()
    ]


def _winners(ranks: pl.DataFrame, styles: dict[str, Style]) -> Table:
    winners = pl.concat(ranks.filter(pl.col(name) == 1).head(1) for name in styles).unique(
        maintain_order=True
    )
    places = {
        name: Style(f"{style.heading} (of {ranks[name].count()})", "d", "lowest")
        for name, style in styles.items()
    }
    return Table("winners", "How each winner ranks by the other measures", winners, (), places)


def _correlation_table(correlations: pd.DataFrame, styles: dict[str, Style]) -> Table:
    headings = {name: style.heading for name, style in styles.items()}
    columns = {name: correlations[name].drop(name).reindex(list(styles)).to_numpy() for name in correlations}
    rows = pl.DataFrame({"measure": list(headings.values())} | columns)
    headings |= {name: words[0] for name, words in BIASES.items()}
    note = (
        "Spearman's correlation across the models: +1 if two measures put them in the same order from best "
        "to worst, and -1 if in opposite orders. The last two columns show how far a measure just rewards "
        "many or large topics (+), or few or small ones (-)."
    )
    signed = {name: Style(heading, "+.2f") for name, heading in headings.items()}
    return Table("correlations", "How alike the measures rank the models", rows, [note], signed)
