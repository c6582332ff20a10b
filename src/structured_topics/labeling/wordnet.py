"""Labels from WordNet's hypernyms (section 8.1)."""

from collections.abc import Sequence

import polars as pl

from structured_topics.labeling.best_labels import check_strategy, top_labels
from structured_topics.lexicon import wordnet
from structured_topics.lexicon.members import distinct_words, reciprocal

WORDNET_STRATEGIES = ("direct", "ancestors")


def wordnet_labels(members: pl.DataFrame, strategy: str = "direct") -> pl.DataFrame:
    """`topic, labels`: the three hypernyms for which most of a topic's words vote.

    A word gives 1 to each of its "direct" hypernyms, or 1/n to each of its "ancestors" n steps above it.
    """
    check_strategy(strategy, WORDNET_STRATEGIES)
    return labels_by_strategy(members, [strategy])[strategy]


def labels_by_strategy(members: pl.DataFrame, strategies: Sequence[str]) -> dict[str, pl.DataFrame]:
    words = distinct_words(members)
    known = words.join(wordnet.entries(words["word"]), on="word").drop("word")
    above = wordnet.ancestors(known["entry"], None if "ancestors" in strategies else 1)
    voted = {"direct": above.filter(pl.col("steps") == 1), "ancestors": above}
    return {name: top_labels(members, _ranked(known.join(voted[name], on="entry"))) for name in strategies}


def _ranked(votes: pl.DataFrame) -> pl.DataFrame:
    """A tie goes to the hypernym of the commoner senses, and then to the lower offset."""
    scores = votes.group_by("topic", "hypernym").agg(
        score=reciprocal(pl.col("steps")).sum(), rarity=pl.col("rank").sum()
    )
    named = scores.join(wordnet.classes(), on="hypernym")
    ranked = named.sort("score", "rarity", "hypernym", descending=[True, False, False])
    return ranked.unique(["topic", "name"], keep="first", maintain_order=True)
