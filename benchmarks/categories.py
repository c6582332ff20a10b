"""Category F1: how well topics match the categories that people filled (Battig and Montague 1969)."""

import polars as pl

from benchmarks.harness import DATA

CATEGORIES = DATA / "categories" / "battig.tsv"


def read_categories() -> dict[str, pl.DataFrame]:
    """Every second category in alphabetical order, from the first, served to develop the build."""
    table = pl.read_csv(CATEGORIES, separator="\t", quote_char=None)
    tuned_on = pl.col("category").rank("dense") % 2 == 1
    return {"tuning half": table.filter(tuned_on), "other half": table.filter(~tuned_on)}


def category_f1(members: pl.DataFrame, categories: pl.DataFrame) -> pl.DataFrame:
    """`category, f1` of each category's best topic, from `word, topic` and `category, word`.

    Of a topic's words only those count that stand in some category. A word that no topic has is a miss.
    """
    word = pl.col("word").str.to_lowercase().str.replace_all("_", " ")
    named = categories.select("category", word).unique().with_columns(named=pl.len().over("category"))
    known = (
        members.filter(pl.col("topic") >= 0).select(word, "topic").unique().join(named, on="word", how="semi")
    )
    shared = named.join(known.with_columns(known=pl.len().over("topic")), on="word", how="left")
    f1 = 2 * pl.len() / (pl.first("named") + pl.first("known"))
    matches = shared.group_by("category", "topic").agg(f1=f1.fill_null(0))
    return matches.group_by("category").agg(pl.max("f1"))
