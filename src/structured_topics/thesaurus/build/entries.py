"""Which words of a corpus get an entry in the thesaurus."""

import warnings

import numpy as np
import polars as pl
from numpy.typing import NDArray

from structured_topics.errors import InputError, InputWarning
from structured_topics.text.lemmas import lemma
from structured_topics.thesaurus.build.corpus import BOUNDARY, Corpus
from structured_topics.thesaurus.build.settings import Settings

# Not a number, a mark, an initial or an identifier such as `formula_3`
_WORD = r"^\p{L}[^_]*(_\p{L}[^_]*)*$"
_INITIAL = r"^[A-Za-z]\.?$"
TITLE_WORD_RATIO = 3


def choose_entries(corpus: Corpus, settings: Settings) -> tuple[pl.DataFrame, NDArray[np.int32]]:
    """The entries' `word, pos`, and for each token its row among them, or -1."""
    word = pl.col("word")
    terms = corpus.terms.with_row_index("term")
    tagged = terms.filter(
        pl.col("pos").is_in(settings.tags), word.str.contains(_WORD), ~word.str.contains(_INITIAL)
    )
    frequent = tagged.filter(pl.col("count") >= settings.min_count)
    frequent = frequent.filter(~_title_words(frequent, corpus))
    if frequent.height < 2:
        raise InputError(_why_too_few(corpus, tagged, settings))
    if frequent.height > settings.max_words:
        message = (
            f"only the {settings.max_words:,} most frequent of {frequent.height:,} words are used (max_words)"
        )
        warnings.warn(message, InputWarning, stacklevel=2)
    by_count = frequent.sort("count", "word", "pos", descending=[True, False, False])
    chosen = by_count.head(settings.max_words).sort("word", "pos")
    rows = np.full(terms.height, -1, np.int32)
    rows[chosen["term"].to_numpy()] = np.arange(chosen.height)
    return chosen.select("word", "pos"), rows[corpus.tokens]


def _title_words(terms: pl.DataFrame, corpus: Corpus) -> pl.Series:
    """Names that are only ordinary words in a title, as in "Got to Be There". They form no topic."""
    counts = dict(corpus.terms.group_by("word").agg(pl.col("count").sum()).iter_rows())
    return pl.Series(
        [
            pos == "NP" and counts.get(lemma(word, "VB"), 0) > TITLE_WORD_RATIO * count
            for word, pos, count in terms.select("word", "pos", "count").iter_rows()
        ],
        dtype=pl.Boolean,
    )


def _why_too_few(corpus: Corpus, tagged: pl.DataFrame, settings: Settings) -> str:
    size = np.count_nonzero(corpus.tokens != BOUNDARY)
    if not size:
        return "the corpus holds no text"
    if not tagged.height:
        present = " ".join(corpus.terms["pos"].unique().sort().head(30)).strip()
        return f"no word of the corpus has one of the tags {' '.join(settings.tags)}; its tags are {present}"
    return (
        f"the corpus is too small: in its {size:,} tokens, fewer than two nouns or other chosen words occur "
        f"{settings.min_count} times. Add text (a million words is a start) or lower min_count"
    )
