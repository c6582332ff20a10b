"""Whether `refined` matches people's categories better than the thesis's methods, and what it costs."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import polars as pl

from benchmarks import graphs
from benchmarks.categories import category_f1, read_categories
from benchmarks.harness import Result, timed
from structured_topics.clustering import cluster
from structured_topics.evaluation.coherence import LEAST_DEPTH, MOST_STEPS
from structured_topics.lexicon import wordnet
from structured_topics.thesaurus.read import read_thesaurus
from structured_topics.thesaurus.thesaurus import Thesaurus

METHODS = ("chinese-whispers", "louvain", "refined")
LEAST_WORDS_OF_CLASS = 50


def run(quick: bool) -> Iterator[Result]:
    for name in ("wiki-coarse",) if quick else graphs.SAMPLES:
        yield from compare(name, read_thesaurus(name))
    for name in () if quick else graphs.THESIS_SCALE:
        yield _time(name)


def compare(name: str, thesaurus: Thesaurus) -> Iterator[Result]:
    halves = read_categories()
    for method in METHODS:
        labels = cluster(thesaurus, method)
        members = thesaurus.table.select("word", topic=pl.Series(labels, dtype=pl.Int64)).unique()
        scores = category_f1(members, pl.concat(halves.values()))
        notes = [
            f"{half} {scores.join(table, on='category', how='semi')['f1'].mean():.3f}"
            for half, table in halves.items()
        ]
        notes += [
            f"WordNet's classes {_class_f1(members):.3f}",
            f"{labels.max() + 1} topics, {np.mean(labels < 0):.0%} unassigned",
        ]
        yield Result(
            f"category F1, {method}", name, scores["f1"].to_numpy().mean(), "", note="; ".join(notes)
        )


def _class_f1(members: pl.DataFrame) -> float:
    """The same measure with other categories: WordNet's large, specific classes among the graph's words."""
    known = wordnet.entries(members["word"].unique())
    specific = wordnet.classes().filter(pl.col("depth") >= LEAST_DEPTH)
    above = wordnet.ancestors(known["entry"], MOST_STEPS).join(specific, on="hypernym", how="semi")
    classes = known.join(above, on="entry").select("word", category="hypernym").unique()
    large = classes.filter(pl.len().over("category") >= LEAST_WORDS_OF_CLASS)
    return category_f1(members, large)["f1"].to_numpy().mean()


def _time(name: str) -> Result:
    graph = graphs.load(name).adjacency
    ours, plain = (
        timed(partial(cluster, graph, method, threads=1), 2)[0] for method in ("refined", "chinese-whispers")
    )
    return Result(
        "refined, 1 thread",
        name,
        ours,
        peer="our Chinese Whispers",
        peer_value=plain,
        note=f"{ours / plain:.1f} times as long",
    )
