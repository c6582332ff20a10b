"""The words of documents, and the passages that documents repeat."""

import zlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from structured_topics.errors import InputError
from structured_topics.graph.kernels import kernel
from structured_topics.text.languages import stop_words
from structured_topics.text.lemmas import lemmas
from structured_topics.text.spelling import folded
from structured_topics.text.tokens import Integers, Tokens, tokenize

Hashes = NDArray[np.uint64]
Mask = NDArray[np.bool_]

PASSAGE = 8  # Words. Fewer would take set phrases and long names for boilerplate.

_NOT_PROSE = r"""(?x)
      (?:https?://|www\.) [^\s<>]+
    | </?[a-z][a-z0-9]* (?:\ [a-z-]+=[^<>]* | \ ?/)? >  # An HTML tag
    | \ (?:quot|nbsp|amp);                              # An entity whose ampersand a scraper has dropped
"""
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_LONGEST_WORD = 40
_QUOTED_ENGLISH = "the of and to for with"  # English titles and names bring these into any language.
# Common in English on any subject, though they are not function words
_LIGHT_WORDS = """
actually almost already always anyone anything anyway back come else enough etc even ever everyone everything
get give go here's just know less let like lot make may maybe mr. mrs. ms. mr mrs ms never next none nothing
now ok okay one please put quite rather really said say see seem someone something still sure take tell thank
thing think three two use using via want way well whatever yes dont cant didnt doesnt
"""


@dataclass(frozen=True)
class Words:
    """The words of several texts, in their order, without numbers and marks."""

    spellings: pl.Series
    spelling: Integers
    text: Integers
    passage: Hashes  # Of the passage that starts at each word, or 0
    passage_length: NDArray[np.uint8]
    text_hash: Hashes  # For each text. Those that differ only in case, marks and numbers have the same.

    def within(self, starts: Mask) -> Mask:
        """Which words lie in the passages that start at these."""
        covered = np.zeros(len(starts), bool)
        first = np.flatnonzero(starts)
        for offset in range(PASSAGE):
            covered[first[self.passage_length[first] > offset] + offset] = True
        return covered

    def outside(self, boilerplate: pl.Series) -> Mask:
        """Which words are in none of the passages and texts that have these hashes."""
        in_passage = self.within(pl.Series(self.passage).is_in(boilerplate.implode()).to_numpy())
        return ~(in_passage | pl.Series(self.text_hash).is_in(boilerplate.implode()).to_numpy()[self.text])


def read_words(texts: pl.Series) -> Words:
    tokens = tokenize(texts.str.replace_all(_NOT_PROSE, " "))
    spellings = pl.Series(tokens.spellings, dtype=pl.String)
    is_stop = spellings.str.contains(r"^[.!?|。…]$").to_numpy()[tokens.spelling]
    sentence = np.cumsum(is_stop | tokens.opens_line)
    is_word = spellings.str.contains(r"^_*\p{L}").to_numpy()[tokens.spelling]
    is_number = spellings.str.contains(r"^\d").to_numpy()[tokens.spelling]
    # What is glued to a number is its unit, as in "1.5bn".
    is_word[1:] &= ~(is_number[:-1] & (tokens.start[1:] == tokens.end[:-1]) & (np.diff(tokens.text) == 0))
    kept = np.flatnonzero(is_word)
    spelling, text = tokens.spelling[kept], tokens.text[kept]
    # Saved models hold these hashes, so they cannot be Polars', which change between its releases.
    hashes = np.fromiter((zlib.crc32(word.lower().encode()) for word in tokens.spellings), np.uint64)
    return Words(spellings, spelling, text, *_passages(hashes[spelling], text, sentence[kept], len(texts)))


@kernel()
def _passages(
    words: Hashes, text: Integers, sentence: Integers, texts: int
) -> tuple[Hashes, NDArray[np.uint8], Hashes]:
    """A passage is `PASSAGE` words of a sentence, or a shorter sentence that is not a whole text."""
    factor = np.uint64(0x9E3779B97F4A7C15)
    passages, lengths = np.zeros(len(words), np.uint64), np.zeros(len(words), np.uint8)
    text_hashes, start = np.ones(texts, np.uint64), 0
    for at in range(len(words)):
        text_hashes[text[at]] = (text_hashes[text[at]] + words[at]) * factor
        ends_text = at + 1 == len(words) or text[at + 1] != text[at]
        if not ends_text and sentence[at + 1] == sentence[at]:
            continue
        length = min(at + 1 - start, PASSAGE)
        is_whole = ends_text and (start == 0 or text[start - 1] != text[at])
        if length == PASSAGE or (length > 1 and not is_whole):
            for first in range(start, at + 2 - length):
                lengths[first] = length
                for word in words[first : first + length]:
                    passages[first] = (passages[first] + word) * factor
        start = at + 1
    return passages, lengths, text_hashes


def without_repeats(words: Words, common: int) -> tuple[Mask, pl.Series]:
    """Which words stay if a text or a passage counts only once, and the passages that `common` texts have."""
    original = pl.Series(words.text_hash).is_first_distinct().to_numpy()[words.text]
    starts = np.flatnonzero(original & (words.passage_length > 0))
    again = np.zeros(len(original), bool)
    again[starts] = ~pl.Series(words.passage[starts]).is_first_distinct().to_numpy()
    repeats = pl.DataFrame({"hash": words.passage[again], "text": words.text[again]}).unique()
    boilerplate = repeats.group_by("hash").len().filter(pl.col("len") + 1 >= common)["hash"].sort()
    kept = original & ~words.within(again) & words.outside(boilerplate)
    if 2 * np.count_nonzero(np.bincount(words.text[kept])) < len(np.unique(words.text_hash)):
        return (
            original,
            boilerplate.clear(),
        )  # Most texts are made of stock sentences, so those are the content.
    return kept, boilerplate


def content_lemmas(spellings: pl.Series, language: str | None, ignored: Collection[str]) -> pl.Series:
    """The lemma of each spelling, or null for one that says nothing about a subject."""
    extra = {"en": _LIGHT_WORDS, None: ""}.get(language, _QUOTED_ENGLISH).split()
    stop = pl.Series([*stop_words(language), *extra, *ignored], dtype=pl.String).implode()
    word, table = pl.col("word"), spellings.to_frame("word").with_row_index("row")
    is_word = word.str.contains(rf"^(?:_*\p{{L}}.{{1,{_LONGEST_WORD}}}|{_UNSPACED}|\p{{Hangul}})$")
    table = table.filter(is_word, ~folded(word).is_in(stop), ~word.str.contains(r"^.\.$"))
    table = table.with_columns(word=folded(pl.lit(lemmas(table["word"], language)))).filter(~word.is_in(stop))
    return spellings.clear(len(spellings)).scatter(table["row"], table["word"])


def ignored_forms(stop_words: Iterable[str], language: str | None) -> list[str]:
    """A user's stop words as `content_lemmas` takes them, so that one form stands for all."""
    listed = list(stop_words) if isinstance(stop_words, Iterable) else [None]
    if isinstance(stop_words, str) or not all(isinstance(word, str) for word in listed):
        raise InputError("stop_words must be a list of words")
    spellings = pl.Series(tokenize(listed).spellings, dtype=pl.String)
    forms = [spellings, lemmas(spellings, language), lemmas(spellings.str.to_titlecase(), language)]
    return pl.select(word=folded(pl.lit(pl.concat(forms))).unique().sort())["word"].to_list()


def require_spaces(tokens: Tokens) -> None:
    """Refuse a script without spaces, in which the tokeniser takes a whole clause for a word."""
    words = pl.Series(tokens.spellings, dtype=pl.String).gather(tokens.words().spelling)
    # Thai and its neighbours spell with letters, and so have longer words than Chinese and Japanese.
    clauses = words.filter(words.str.contains(rf"[\p{{Han}}\p{{Hiragana}}]{{6}}|{_UNSPACED}{{16}}"))
    if 3 * clauses.str.len_chars().sum() > words.str.len_chars().sum():
        raise InputError(
            "these texts have no spaces between their words, and so need a tokeniser: split them with one "
            "for their language, such as jieba, fugashi or PyThaiNLP, and join the words with spaces"
        )
