"""The tables that ship with the package."""

import lzma

import polars as pl

from structured_topics.bundle import embedded_table

SCHEMAS = {
    "frequencies": pl.Schema({"word": pl.String, "count": pl.Int64}),
    "isa": pl.Schema({"hyponym": pl.String, "hypernym": pl.String, "count": pl.Int64}),
    "domains": pl.Schema({"word": pl.String, "domain": pl.String, "weight": pl.Float64}),
}


def read_embedded(kind: str) -> pl.DataFrame:
    """The rows that this kind's reader would give. Its checks of users' files take far longer."""
    text = lzma.decompress(embedded_table(kind).read_bytes())
    return pl.read_csv(text, separator="\t", quote_char=None, schema=SCHEMAS[kind])
