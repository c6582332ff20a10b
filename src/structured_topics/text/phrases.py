"""Find the names and compounds that a tagged corpus uses as units: "New York", "machine learning".

A corpus is a table of terms (`form, word, pos`) and an array of its rows, with a mark between sentences.
"""

import numpy as np
import polars as pl
from numpy.typing import NDArray

Positions = NDArray[np.intp]

NAME_TAGS = ("NP", "NNP", "NNPS", "PROPN")
COMMON_NOUN_TAGS = ("NN", "NNS", "NOUN")
ADJECTIVE_TAGS = ("JJ", "ADJ")
LINKS = ("of", "de", "di", "da", "del", "della", "du", "la", "van", "von", "der", "ibn", "al")
LONGEST_NAME = 5

# How many times more often than by chance two words must meet. Adjectives combine far more freely than nouns.
LIFT_AFTER_NOUN = 50
LIFT_AFTER_ADJECTIVE = 400

IS_WORD = pl.col("word").str.contains(r"^\p{L}[^_]*(_\p{L}[^_]*)*$")  # No number, mark or `formula_3`


def candidates(terms: pl.DataFrame, tokens: NDArray[np.int32]) -> pl.DataFrame:
    """`start, length, word, pos, whole` of every span that could be a phrase.

    A span that is not `whole` lies inside a longer name. It is no evidence for a phrase, but may be one.
    """

    def where(condition: pl.Expr) -> NDArray[np.bool_]:
        return terms.select(condition).to_series().to_numpy().take(tokens)

    pos = pl.col("pos")
    name, noun = where(pos.is_in(NAME_TAGS) & IS_WORD), where(pos.is_in(COMMON_NOUN_TAGS) & IS_WORD)
    link = where(pl.col("form").is_in(LINKS)) & np.roll(name, 1) & np.roll(name, -1)
    modifier = noun | where(pos.is_in(ADJECTIVE_TAGS) & IS_WORD)
    heads = np.flatnonzero(noun & ~np.roll(noun, -1) & np.roll(modifier, 1))
    spans = [_spelt(terms, tokens, heads - 1, 2).with_columns(whole=True)]

    starts = np.flatnonzero(name)
    for length in range(2, LONGEST_NAME + 1):
        starts = starts[(name | link)[starts + length - 1]]
        found = starts[name[starts + length - 1]]
        whole = ~name[found - 1] & ~name[found + length]
        spans.append(_spelt(terms, tokens, found, length).with_columns(whole=whole))
    return pl.concat(spans)


def _spelt(terms: pl.DataFrame, tokens: NDArray[np.int32], starts: Positions, length: int) -> pl.DataFrame:
    """Only the last word is lemmatised: "operating systems" is `operating system`."""
    last = terms[tokens[starts + length - 1]]
    forms = [terms["form"].gather(tokens[starts + offset]) for offset in range(length - 1)]
    return last.select(
        start=pl.Series(starts, dtype=pl.Int64),
        length=pl.lit(length, pl.Int64),
        word=pl.concat_str(*forms, "word", separator=" "),
        pos="pos",
    )


def choose_phrases(counted: pl.DataFrame, terms: pl.DataFrame) -> pl.DataFrame:
    """Of frequent candidates (`word, pos, count`), every name, and the pairs that are no chance meetings.

    `terms` has the `count` of each `form, word, pos` in the corpus.
    """
    count, pos = pl.col("count").cast(pl.Float64), pl.col("pos")
    parts = pl.col("word").str.split(" ")
    pairs = counted.with_columns(modifier=parts.list.first(), head=parts.list.last())
    modifiers = terms.filter(pl.col("form").is_in(pairs["modifier"].implode()))
    as_modifier = modifiers.group_by(modifier="form").agg(
        modifiers=count.sum(), is_adjective=2 * count.filter(pos.is_in(ADJECTIVE_TAGS)).sum() > count.sum()
    )
    heads = terms.filter(pl.col("word").is_in(pairs["head"].implode()))
    as_head = heads.group_by("pos", head="word").agg(heads=count.sum())
    pairs = pairs.join(as_modifier, on="modifier").join(as_head, on=["head", "pos"])
    lift = count * terms["count"].sum() / (pl.col("modifiers") * pl.col("heads"))
    least_lift = pl.when("is_adjective").then(LIFT_AFTER_ADJECTIVE).otherwise(LIFT_AFTER_NOUN)
    # In a small corpus, chance is too high for any pair to beat it so often.
    inseparable = 2 * count > pl.max_horizontal("modifiers", "heads")
    return pairs.filter(pos.is_in(NAME_TAGS) | (lift >= least_lift) | inseparable).select(counted.columns)


def longest_first(spans: pl.DataFrame, size: int) -> tuple[pl.DataFrame, NDArray[np.bool_]]:
    """The spans that overlap no longer name, and which of the `size` tokens are parts of those names."""
    in_name = np.zeros(size, np.bool_)
    kept = []
    for length in range(LONGEST_NAME, 1, -1):
        rows = spans.filter(length=length)
        starts = rows["start"].to_numpy()
        kept.append(rows.filter(~in_name[starts] & ~in_name[starts + length - 1]))
        names = kept[-1].filter(pl.col("pos").is_in(NAME_TAGS))["start"].to_numpy()
        in_name[names[:, None] + np.arange(length)] = True
    return pl.concat(kept), in_name
