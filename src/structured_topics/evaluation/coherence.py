"""Whether a topic's words belong together, judged by WordNet and word vectors alone."""

import numpy as np
import polars as pl

from structured_topics.lexicon import wordnet
from structured_topics.lexicon.members import WHOLE, distinct_words, for_every_topic, ordered_sum, reciprocal
from structured_topics.text.vectors import Matrix, as_form, unit, word_vectors

LEAST_WORDS = 10
LEAST_KNOWN = 5
MOST_STEPS = 3
LEAST_DEPTH = 4
TOO_GENERAL = {"person": 7846, "artifact": 21939, "organism": 4475, "living thing": 4258}


def coherence(members: pl.DataFrame) -> pl.DataFrame:
    """`topic, coherence`: how well the worst-fitting third of a topic's words fit its other words.

    A word's fit is the mean of its fit by use and its fit by kind, or the one that it has. Words with neither
    are left out, and the score is null unless two remain.
    """
    words, fit = _spelled_once(members), pl.col("fit")
    fits = pl.concat([_fits_by_use(words), _fits_of_nouns(words), _fits_of_names(words)])
    of_words = fits.group_by("topic", "id").agg(fit.mean()).filter(pl.len().over("topic") > 1)
    # Over all words, a tight core would hide the intruders around it.
    third = (pl.len() / 3).round()
    worst = of_words.filter(fit.rank("ordinal").over("topic") <= third.over("topic"))
    return for_every_topic(members, worst.group_by("topic").agg(coherence=ordered_sum(fit) / pl.len()))


def _spelled_once(members: pl.DataFrame) -> pl.DataFrame:
    """`id, topic, word, entry, row, words`: `row` finds the vector, and `words` counts the topic's words.

    Only the commonest spelling of a word stays, or "Vote" and "votes" would vouch for each other.
    """
    word, entry = pl.col("word"), pl.col("entry")
    row = as_form(word).replace_strict(word_vectors().rows, default=None, return_dtype=pl.UInt32)
    words = _looked_up(members).with_columns(row=row).sort("topic", "row", "word", nulls_last=True)
    unlisted = pl.when(entry.is_null()).then(word.str.to_lowercase())
    once = words.filter(pl.struct("topic", entry, unlisted).is_first_distinct())
    return once.with_columns(words=pl.len().over("topic")).with_row_index("id")


def _fits_by_use(words: pl.DataFrame) -> pl.DataFrame:
    """The cosine between a word's vector and the sum of the others' in its topic."""
    placed = words.drop_nulls("row").filter(pl.len().over("topic") > 1)
    ends = placed["topic"].unique_counts().cum_sum().to_numpy()
    topics = np.split(placed["row"].to_numpy(), ends[:-1])
    cosines = np.concatenate([_cosines_with_rest(word_vectors().vectors[rows]) for rows in topics])
    return placed.select("topic", "id", fit=pl.Series(cosines, dtype=pl.Float64))


def _cosines_with_rest(vectors: Matrix) -> Matrix:
    return (vectors * unit(vectors.sum(axis=0) - vectors)).sum(axis=1)


def _fit_by_kind(kin: pl.Expr, kind_size: pl.Expr | int) -> pl.Expr:
    """The log ratio of a kind's share of a topic to its share of WordNet, from 0 (no commoner) to 1."""
    ratio = (kin / pl.col("words")) / (kind_size / wordnet.NOUN_SYNSETS)
    return ratio.clip(1).log(wordnet.NOUN_SYNSETS)


def _fits_of_nouns(words: pl.DataFrame) -> pl.DataFrame:
    """A noun's kind is the hypernym under which it fits best.

    It weighs 1/n under the hypernyms of its nth sense, as a rare sense is seldom the one meant.
    """
    weight = pl.col("weight")
    kinds = wordnet.ancestors(words["entry"]).join(wordnet.classes(), on="hypernym")
    weighted = kinds.select("entry", "hypernym", "size", weight=reciprocal(pl.col("rank")))
    kin = (weight.sum().over("topic", "hypernym") - weight) / WHOLE
    fits = (
        words.drop("word", "row")
        .join(weighted, on="entry")
        .with_columns(fit=weight / WHOLE * _fit_by_kind(kin, pl.col("size")))
    )
    return fits.group_by("topic", "id").agg(pl.max("fit"))


def _fits_of_names(words: pl.DataFrame) -> pl.DataFrame:
    """Capitalised words that WordNet lacks are of one kind."""
    names = words.filter(pl.col("entry").is_null(), pl.col("word").str.contains(r"^\p{Lu}"))
    return names.select("topic", "id", fit=_fit_by_kind(pl.len().over("topic") - 1, wordnet.NAMED_SYNSETS))


def coherent(members: pl.DataFrame) -> pl.DataFrame:
    """`topic, coherent`: 10 distinct words, 5 in WordNet, and half of those under one specific hypernym.

    A specific hypernym is at most 3 steps above a word, at least 4 below the root, and not `TOO_GENERAL`.
    """
    known = pl.col("entry").count().over("topic")
    words = _looked_up(members).with_columns(known=known)
    judged = words.filter(pl.len().over("topic") >= LEAST_WORDS, known >= LEAST_KNOWN).drop("word")
    general = (pl.col("depth") < LEAST_DEPTH) | pl.col("hypernym").is_in(list(TOO_GENERAL.values()))
    above = wordnet.ancestors(judged["entry"], MOST_STEPS)
    specific = above.join(wordnet.classes().filter(general), on="hypernym", how="anti")
    under = judged.join(specific, on="entry").group_by("topic", "hypernym").agg(pl.len(), pl.first("known"))
    verdicts = under.group_by("topic").agg(coherent=(2 * pl.col("len") >= pl.col("known")).any())
    return for_every_topic(members, verdicts).with_columns(pl.col("coherent").fill_null(False))


def _looked_up(members: pl.DataFrame) -> pl.DataFrame:
    """`topic, word, entry`; the entry is null where WordNet lacks the word."""
    words = distinct_words(members)
    return words.join(wordnet.entries(words["word"]), on="word", how="left")
