"""IS-A tables: how often a corpus calls one thing a kind of another (section 8.2)."""

import polars as pl

from structured_topics.files.streams import PathLike
from structured_topics.files.tables import Column, read_table, reject, reject_numbers
from structured_topics.text.spelling import folded

IsaTable = pl.DataFrame | pl.LazyFrame
NO_PAIRS = pl.DataFrame(schema={"hyponym": pl.String, "hypernym": pl.String, "count": pl.Int64})
LEAST_CAPITALISED = 0.01  # A lower-cased vocabulary may still hold a few tokens such as UNK.

COLUMNS = (
    Column("hyponym", ("word", "term")),
    Column("hypernym", ("hyperonym", "isa")),
    Column("count", ("freq", "frequency", "weight"), "integer", required=False),
)


def read_isa(path: PathLike) -> pl.DataFrame:
    """`hyponym, hypernym, count`, a row a pair. A line with no count counts 1, and repeats are summed."""
    rows = read_table(path, COLUMNS)
    count = pl.col("count")
    reject_numbers(path, rows, "hypernym")
    reject(path, rows, count < 0, "the count {} is negative", count)
    pairs = rows.with_columns(count.fill_null(1)).group_by("hyponym", "hypernym", maintain_order=True)
    return pairs.agg(count.sum()).filter(count > 0)


def isa_hypernyms(words: pl.Series, isa: IsaTable) -> pl.DataFrame:
    """`word, hypernym, count` for the distinct words, in no set order.

    A word takes the rows of its own spelling, so that "Apple" and "apple" stay apart. Only if there are none
    does it take those of the spellings that differ from it in case or in underscores for spaces. Even then
    "pence" does not take the rows of "Pence", unless the words come from text that was put in lower case.
    """
    rows = isa.lazy()
    spellings = _spellings(words, rows.select("hyponym").unique())
    found = rows.join(spellings, on="hyponym")
    return found.group_by("word", "hypernym").agg(pl.sum("count")).collect()


def _spellings(words: pl.Series, hyponyms: pl.LazyFrame) -> pl.LazyFrame:
    """`word, hyponym`: whose rows each word takes."""
    word, hyponym = pl.col("word"), pl.col("hyponym")
    distinct = words.cast(pl.String).unique().to_frame("word").lazy()
    keyed = distinct.with_columns(key=folded(word), cased=is_cased(word))
    alike = keyed.join(hyponyms.with_columns(key=folded(hyponym)), on="key")
    exact = word == hyponym
    namesake = pl.col("cased") & has_capital(hyponym) & ~has_capital(word)
    return alike.filter(exact | ~exact.any().over(word), ~namesake).select(word, hyponym)


def is_cased(words: pl.Expr) -> pl.Expr:
    """Whether some distinct words have kept their capitals."""
    return has_capital(words).mean() > LEAST_CAPITALISED


def has_capital(word: pl.Expr) -> pl.Expr:
    return word != word.str.to_lowercase()
