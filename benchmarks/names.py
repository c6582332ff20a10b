"""Topic names: what Battig's categories are called, how many topics get a hypernym, and how long it takes.

Whether a name fits is for a reader to say, so the names of the categories are printed.
"""

from collections.abc import Iterator
from functools import partial

import polars as pl

import structured_topics as st
from benchmarks import graphs
from benchmarks.harness import DATA, Result, timed
from structured_topics.bundle import embedded_table
from structured_topics.labeling.names import topic_names
from structured_topics.lexicon.isa import read_isa

CATEGORIES = DATA / "categories" / "battig.tsv"


def run(quick: bool) -> Iterator[Result]:
    isa = read_isa(embedded_table("isa"))
    if CATEGORIES.exists():
        yield from name_categories(isa)
    members = st.fit(graphs.load("wiki-coarse")).sense_table.filter(pl.col("topic") >= 0)
    for copies in (1,) if quick else (1, 1 + 1_000_000 // len(members)):
        model = pl.concat(members.with_columns(pl.col("topic") * copies + copy) for copy in range(copies))
        seconds, names = timed(partial(topic_names, model, isa))
        note = f"{len(model):,} senses; {by_hypernym(names)} of {len(names):,} topics have a hypernym"
        yield Result("Naming", f"wiki-coarse × {copies}", seconds, note=note)


def name_categories(isa: pl.DataFrame) -> Iterator[Result]:
    """Every other category was in sight while the method was made."""
    members = pl.read_csv(CATEGORIES, separator="\t", quote_char=None)
    members = members.with_columns(topic=pl.col("category").rle_id())
    names = topic_names(members, isa).with_columns(members["category"].unique(maintain_order=True))
    for offset, half in enumerate(("seen half", "held-out half")):
        rows = names.gather_every(2, offset)
        note = "; ".join(f"{category}: {name}" for category, name in rows.select("category", "name").rows())
        yield Result("Categories named by a hypernym", half, by_hypernym(rows), f"of {len(rows)}", note=note)


def by_hypernym(names: pl.DataFrame) -> int:
    return names.filter(named_by="hypernym").height
