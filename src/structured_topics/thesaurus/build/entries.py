"""Which words and phrases of a corpus get an entry in the thesaurus, and where they stand."""

import warnings
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from structured_topics.errors import InputError, InputWarning
from structured_topics.text.lemmas import base_form
from structured_topics.text.phrases import (
    IS_WORD,
    LONGEST_NAME,
    NAME_TAGS,
    candidates,
    choose_phrases,
    longest_first,
)
from structured_topics.thesaurus.build.build_settings import Settings
from structured_topics.thesaurus.build.corpus import Corpus

TERM = ["word", "pos"]
MIN_COUNT = 10
MIN_COUNT_OF_NAME = 20  # A rare name mostly stands in one text, whose other names then seem to be like it.
MIN_COUNT_OF_PHRASE = 3  # Below this, whatever the settings, any two words would be one.
TITLE_WORD_RATIO = 3

_INITIAL = r"^[A-Za-z]\.?$"


@dataclass(frozen=True)
class Mentions:
    """The spans of tokens that stand for entries, in the order of their ends, the longer last."""

    starts: NDArray[np.int64]
    stops: NDArray[np.int64]
    entries: NDArray[np.int32]

    def ending_at(self, size: int) -> NDArray[np.int32]:
        """For each of `size` tokens, the longest entry that ends in it, or -1."""
        entries = np.full(size, -1, np.int32)
        entries[self.stops - 1] = self.entries
        return entries


def is_frequent(settings: Settings) -> pl.Expr:
    by_default = pl.when(pl.col("pos").is_in(NAME_TAGS)).then(MIN_COUNT_OF_NAME).otherwise(MIN_COUNT)
    return pl.col("count") >= (settings.min_count or by_default)


def may_be_phrase(settings: Settings) -> pl.Expr:
    return (
        pl.col("pos").is_in(settings.tags) & is_frequent(settings) & (pl.col("count") >= MIN_COUNT_OF_PHRASE)
    )


def choose_entries(
    terms: pl.DataFrame, words: pl.DataFrame, spans: pl.DataFrame, settings: Settings
) -> pl.DataFrame:
    """The `word, pos` of the entries, from the counts of a corpus's terms, words and possible phrases."""
    tagged = words.filter(pl.col("pos").is_in(settings.tags))
    frequent = tagged.filter(is_frequent(settings)).filter(IS_WORD, ~pl.col("word").str.contains(_INITIAL))
    frequent = frequent.filter(~_title_words(frequent, words))
    if frequent.height < 2:
        raise InputError(_why_too_few(words, tagged, settings))
    phrases = choose_phrases(spans, terms)
    frequent = pl.concat([frequent, phrases.join(frequent, on=TERM, how="anti")])
    if frequent.height > settings.max_words:
        message = (
            f"only the {settings.max_words:,} most frequent of {frequent.height:,} words are used (max_words)"
        )
        warnings.warn(message, InputWarning, stacklevel=2)
    by_count = frequent.sort("count", *TERM, descending=[True, False, False])
    return by_count.head(settings.max_words).select(TERM).sort(TERM)


def find_mentions(corpus: Corpus, entries: pl.DataFrame) -> Mentions:
    """The words of "power plant" count too, as they mean what they do alone. Those of "New York" do not."""
    rows = entries.with_columns(entry=pl.int_range(pl.len(), dtype=pl.Int32))
    known = candidates(corpus.terms, corpus.tokens).join(rows, on=TERM, maintain_order="left")
    phrases, in_name = longest_first(known, len(corpus.tokens))
    of_terms = corpus.terms.join(rows, on=TERM, how="left", maintain_order="left")["entry"]
    of_tokens = of_terms.fill_null(-1).to_numpy().take(corpus.tokens)
    words = np.flatnonzero((of_tokens >= 0) & ~in_name)
    starts = np.append(words, phrases["start"])
    stops = np.append(words + 1, phrases["start"] + phrases["length"])
    order = np.argsort(stops * (LONGEST_NAME + 1) + stops - starts, kind="stable")
    return Mentions(starts[order], stops[order], np.append(of_tokens[words], phrases["entry"])[order])


def _title_words(terms: pl.DataFrame, words: pl.DataFrame) -> pl.Series:
    """Names that are only ordinary words in a title, as in "Got to Be There". They form no topic."""
    lowered = [
        base_form(word.lower()) if pos == "NP" else None for word, pos in terms.select(TERM).iter_rows()
    ]
    names = terms.with_columns(lowered=pl.Series(lowered, dtype=pl.String))
    ordinary = words.filter(pl.col("word").is_in(names["lowered"].implode()))
    counts = ordinary.group_by(lowered="word").agg(ordinary=pl.sum("count"))
    both = names.join(counts, on="lowered", how="left", maintain_order="left")
    return (both["ordinary"] > TITLE_WORD_RATIO * both["count"]).fill_null(False)


def _why_too_few(words: pl.DataFrame, tagged: pl.DataFrame, settings: Settings) -> str:
    if not words.height:
        return "the corpus holds no text"
    if not tagged.height:
        present = " ".join(words["pos"].unique().sort().head(30)).strip()
        return f"no word of the corpus has one of the tags {' '.join(settings.tags)}; its tags are {present}"
    return (
        f"the corpus is too small: in its {words['count'].sum():,} tokens, fewer than two nouns or other "
        f"chosen words occur {settings.min_count or MIN_COUNT} times. Add text (a million words is a start) "
        "or lower min_count"
    )
