"""Function words, and the language that they show a text to be in."""

from functools import cache

import numpy as np
import polars as pl
import stopwordsiso

from structured_topics.text.spelling import folded
from structured_topics.text.tokens import Integers, Tokens, as_series, tokenize

# The public list for English has 1,300 words, among them "computer", "fire" and "research".
_ENGLISH = """
a about above after again against all also although am among an and another any are aren't as at be because
been before being below between both but by can can't cannot could couldn't did didn't do does doesn't doing
don't during each either every few for from had hadn't has hasn't have haven't having he her here hers
herself him himself his how however i if in into is isn't it its itself many me might more most much must my
myself neither no nor not of off often on once only onto or other our ours out over s same shall she should
shouldn't since so some such t than that the their theirs them themselves then there these they this those
though through thus to too under until up upon very was wasn't we were weren't what when where whether which
while who whom whose why will with within without won't would wouldn't yet you your yours yourself
"""
# simplemma's codes for the languages whose list of stop words goes by another
_LISTED_AS = {"hbs": "hr", "nb": "no", "nn": "no"}
LEAST_STOP_WORD_SHARE = 0.1  # Prose has a third or more, and titles about a quarter.
SAMPLED_TEXTS, SAMPLED_CHARACTERS = 500, 150_000  # Enough to tell a language


@cache
def languages() -> tuple[str, ...]:
    """The codes of the languages that have lemmas."""
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return tuple(sorted(SUPPORTED_LANGUAGES))


@cache
def stop_words(language: str | None) -> frozenset[str]:
    """A language's function words, in lower case and folded as well; none if it has no list."""
    if language is None:
        return frozenset()
    words = (
        _ENGLISH.split() if language == "en" else stopwordsiso.stopwords(_LISTED_AS.get(language, language))
    )
    listed = pl.Series([*words, *(word.replace("'", "’") for word in words)], dtype=pl.String)
    return frozenset([*listed, *pl.select(folded(pl.lit(listed))).to_series()])


def sampled_tokens(texts: pl.Series) -> Tokens:
    """The openings of texts from all over a collection, by which to tell its language."""
    sample = texts.gather_every(1 + len(texts) // SAMPLED_TEXTS)
    return tokenize(sample.str.head(SAMPLED_CHARACTERS // max(len(sample), 1)))


def guess_language(tokens: Tokens) -> str | None:
    """The language whose function words the texts use most, if they are common enough to tell."""
    words = tokens.words()
    return next(iter(_commonest_stop_words(words, np.zeros(len(words), np.int64))["language"]), None)


def function_words(words: Tokens) -> Integers:
    """The indices of the words that are function words of the language that their own text seems to be in."""
    return _commonest_stop_words(words, words.text)["token"].to_numpy()


def foreign_stop_words() -> pl.Series:
    """The stop words of all languages but English."""
    return _stop_word_table().filter(pl.col("language") != "en")["word"]


def _commonest_stop_words(words: Tokens, group: Integers) -> pl.DataFrame:
    """`token, language` for the stop words of the language that has the most of them in each group."""
    used, spelling = np.unique(words.spelling, return_inverse=True)
    written = as_series([words.spellings[index] for index in used.tolist()])
    spellings = pl.select(word=folded(pl.lit(written))).with_row_index("spelling")
    tokens = pl.DataFrame({"spelling": spelling.astype(np.uint32), "group": group})
    found = tokens.with_columns(token=pl.int_range(pl.len()), length=pl.len().over("group")).join(
        spellings.join(_stop_word_table(), on="word").drop("word"), on="spelling"
    )
    counts = found.group_by("group", "language", "length").len()
    common = counts.filter(pl.col("len") > LEAST_STOP_WORD_SHARE * pl.col("length"))
    best = common.sort("len", "language", descending=[True, False]).unique("group", keep="first")
    return found.join(best, on=["group", "language"], how="semi")


@cache
def _stop_word_table() -> pl.DataFrame:
    # Single letters are on many lists, and in every language's initials and formulas.
    rows = [(language, word) for language in languages() for word in stop_words(language) if len(word) > 1]
    return pl.DataFrame(rows, ["language", "word"], orient="row")
