"""Chapter 6: keep the nouns that are frequent enough."""

import warnings
from dataclasses import replace

import numpy as np
import polars as pl

from structured_topics.errors import InputWarning
from structured_topics.files.provenance import Sourced
from structured_topics.graph.csr import has_edge
from structured_topics.thesaurus.senses import NOUN_TAGS, split_tags, term
from structured_topics.thesaurus.thesaurus import Thesaurus

# The thesis's strictest filter keeps 13% of a thesaurus; much less than that is probably a mistake.
SUSPICIOUS_SHARE = 0.02


def keep_nouns(thesaurus: Thesaurus) -> Thesaurus:
    """The first stage of the filter, which all thresholds share."""
    kept = nouns(thesaurus)
    statistics = {"whole": thesaurus.statistics(), "nouns": kept.statistics()}
    return replace(kept, metadata=kept.metadata | {"statistics": statistics})


def keep_frequent(thesaurus: Thesaurus, frequencies: Sourced | None, threshold: int) -> Thesaurus:
    """The second stage: the senses that are frequent enough, if there are counts, and still have an edge."""
    inputs = thesaurus.metadata.get("inputs", {})
    if frequencies:
        thesaurus = frequent(thesaurus, frequencies.table, threshold)
        inputs = inputs | {"frequencies": frequencies.metadata}
    kept = connected(thesaurus)
    statistics = kept.metadata["statistics"] | {"filtered": kept.statistics()}
    return replace(kept, metadata={"inputs": inputs, "statistics": statistics, "threshold": threshold})


def nouns(thesaurus: Thesaurus) -> Thesaurus:
    """The senses tagged as nouns. A thesaurus with no tags stays whole."""
    tags = thesaurus.table["pos"]
    if (tags == "").all():
        return thesaurus
    keep = tags.str.to_uppercase().is_in(NOUN_TAGS)
    if keep.sum() <= SUSPICIOUS_SHARE * len(tags):
        common = ", ".join(tags.value_counts(sort=True)["pos"].head(5))
        _warn(
            f"only {keep.sum():,} of {len(tags):,} senses are tagged as nouns ({', '.join(NOUN_TAGS)}); "
            f"the commonest tags are {common}"
        )
    return thesaurus.among(keep.to_numpy())


def frequent(thesaurus: Thesaurus, frequencies: pl.DataFrame, threshold: int) -> Thesaurus:
    """The senses whose word has a count above the threshold. A word that the list lacks goes."""
    if frequencies.is_empty():  # A thesaurus built from word vectors has no counts.
        _warn("the frequency list is empty, so the threshold 0 keeps every sense and any other keeps none")
        return thesaurus.among(np.full(len(thesaurus), threshold == 0))
    counts = word_counts(thesaurus.table, frequencies)
    keep = (counts > threshold).fill_null(False)
    if 2 * counts.null_count() > len(counts):
        missing = ", ".join(
            thesaurus.table.filter(counts.is_null())
            .select(term())
            .to_series()
            .unique(maintain_order=True)[:3]
        )
        _warn(
            f"the frequency list lacks {counts.null_count():,} of {len(counts):,} senses (such as {missing}),"
            " so they are left out; is it this thesaurus's list, in the same case and with the same tags?"
        )
    elif len(counts) and keep.sum() <= SUSPICIOUS_SHARE * len(counts):
        _warn(
            f"the threshold {threshold} keeps only {keep.sum():,} of {len(counts):,} senses; "
            f"their median count is {counts.median():,.0f} and their highest {counts.max():,}"  # type: ignore[str-bytes-safe]
        )
    return thesaurus.among(keep.to_numpy())


def connected(thesaurus: Thesaurus) -> Thesaurus:
    """The senses that have an edge."""
    return thesaurus.among(has_edge(thesaurus.neighbours))


def word_counts(senses: pl.DataFrame, frequencies: pl.DataFrame) -> pl.Series:
    """The count of each sense's `word#POS`, or else of its bare word; null if the list has neither.

    An untagged word is counted under all the tags that the list gives it.
    """
    if (senses["pos"] == "").all():
        bare = split_tags(frequencies["word"]).with_columns(frequencies["count"])
        frequencies = bare.group_by("word").agg(pl.col("count").sum())

    def count_of(key: pl.Expr) -> pl.Series:
        return senses.select(word=key).join(frequencies, on="word", how="left", maintain_order="left")[
            "count"
        ]

    return count_of(term()).fill_null(count_of(pl.col("word")))


def _warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=3)
