"""Topics as text for a terminal or a notebook."""

import html

import polars as pl

from structured_topics.errors import printable
from structured_topics.files.tables import to_pandas

NOTEBOOK_ROWS = 20


def listing(topics: pl.DataFrame, words: int = 10) -> str:
    """Two lines a topic: its number, name, size and labels, then its most central words."""

    def named(title: str, text: pl.Expr) -> pl.Expr:
        return pl.when(text != "").then(title + text)

    heading = pl.concat_str(
        pl.format("topic {}: {} ({} senses)", "topic", "name", "size"),
        named("WordNet: ", pl.col("wordnet_labels").list.join(", ")),
        named("IS-A: ", pl.col("isa_labels").list.join(", ")),
        named("domain: ", pl.col("domain")),
        separator=" | ",
        ignore_nulls=True,
    )
    if "share" in topics.columns:
        share = (100 * pl.col("share")).round().cast(pl.Int64)
        heading = pl.format("topic {}: {} ({} documents, {}%)", "topic", "name", "documents", share)
    lines = [heading, "    " + pl.col("words").list.head(words).list.join(", ")]
    return topics.select(pl.format("{}\n{}\n", *map(printable, lines)).str.join("")).item()


def html_listing(topics: pl.DataFrame, title: str, words: int = 10) -> str:
    """The first topics as a table."""
    amounts = [pl.col("documents"), pl.col("share").round(3)]
    hypernyms = pl.col("wordnet_labels", "isa_labels").list.join(", ")
    labels = [pl.col("size"), hypernyms, pl.col("domain").fill_null("")]
    shown = topics.head(NOTEBOOK_ROWS).select(
        "topic",
        "name",
        *(amounts if "share" in topics.columns else labels),
        pl.col("words").list.head(words).list.join(", "),
    )
    table = to_pandas(shown).to_html(index=False, justify="left", border=0)
    rest = f"<p>…and {topics.height - shown.height:,} more in <code>.topics</code></p>"
    return f"<p>{html.escape(title)}</p>{table}{rest if topics.height > shown.height else ''}"
