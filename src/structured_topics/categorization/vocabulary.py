"""The words and phrases that a model knows, and where they stand in texts."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, repeat

import numpy as np
import polars as pl
from numpy.typing import NDArray

from structured_topics.runs import ranges
from structured_topics.text.languages import stop_words
from structured_topics.text.lemmas import lemmas, singular
from structured_topics.text.spelling import folded
from structured_topics.text.tokens import Integers, Texts, Tokens, as_series, numbered, tokenize

UNKNOWN = -1
_SEEN, _CONTENT, _CAPITAL, _SYMBOL = 1, 2, 4, 8  # The bits of a spelling's shape
_REMEMBERED_SPELLINGS = 1 << 18


@dataclass(frozen=True)
class Found:
    """The words and phrases of texts, without stop words and marks. A phrase is one token."""

    tokens: Tokens
    term: Integers  # A row of the vocabulary, or `UNKNOWN`
    shape: NDArray[np.uint8]

    def __getitem__(self, chosen: NDArray) -> "Found":
        return Found(self.tokens[chosen], self.term[chosen], self.shape[chosen])

    @cached_property
    def capitalised(self) -> NDArray[np.bool_]:
        return self.shape & _CAPITAL > 0

    @property
    def is_symbol(self) -> NDArray[np.bool_]:
        """Whether each is a number or a single letter."""
        return self.shape & _SYMBOL > 0


def split(texts: Texts) -> Tokens:
    """Tokens with compounds taken apart, so that "hip-hop", "hip_hop" and "hip hop" are the same phrase."""
    return tokenize(as_series(texts).str.replace_many(["-", "_", "‐", "‑"], [" "]))


class Vocabulary:
    """Numbers terms. A word's term is its singular in English, or else its lemma, unless `stem` gives it.

    All terms are added before the first text is read.
    """

    def __init__(self, language: str | None = "en", stem: Callable[[str], str] | None = None) -> None:
        self.rows: dict[str, int] = {}
        self._language, self._stem = language, stem or (singular if language == "en" else str)
        self._stop_words = as_series(list(stop_words(language))).implode()
        # Phrases form a tree: a row and that of the next word, packed in one number, lead to a longer row.
        self._branches: dict[int, int] = {}
        self._phrases: dict[int, list[int]] = {}  # The rows of each phrase's words
        self._remembered: dict[str, int] = {}

    def __len__(self) -> int:
        return len(self.rows)

    def add_terms(self, terms: list[str]) -> Integers:
        """The row of each term, new or old."""
        rows = self.rows
        return np.array([rows.setdefault(term, len(rows)) for term in terms], np.int64)

    def add_words(self, entries: pl.Series) -> tuple[Integers, Integers]:
        """The rows of the entries' words apart from stop words, and the entry that each comes from."""
        tokens = split(entries).words()
        tokens = tokens[~self._is_stop_word(tokens.spellings)[tokens.spelling]]
        return self.add_terms(self._terms(tokens.spellings))[tokens.spelling], tokens.text

    def add_entries(self, entries: pl.Series) -> Integers:
        """A row for each entry as a whole, be it a word or a phrase."""
        distinct, entry = numbered(entries.cast(pl.String))
        tokens = split(distinct)
        terms = self._terms(tokens.spellings)
        words = self.add_terms(terms)[tokens.spelling]
        bounds = np.searchsorted(tokens.text, np.arange(len(distinct) + 1))
        sizes = np.diff(bounds)
        rows = np.repeat(self.add_terms([""]), len(distinct))  # An entry of spaces alone is never found.
        rows[sizes > 0] = words[bounds[:-1][sizes > 0]]
        for phrase in np.flatnonzero(sizes > 1).tolist():
            spellings = tokens.spelling[bounds[phrase] : bounds[phrase + 1]].tolist()
            rows[phrase] = self._add_phrase([terms[spelling] for spelling in spellings])
        return rows[entry]

    def _add_phrase(self, terms: list[str]) -> int:
        row = self.rows[terms[0]]
        for length, term in enumerate(terms[1:], start=2):
            longer = self.rows.setdefault(" ".join(terms[:length]), len(self.rows))
            row = self._branches.setdefault(row << 32 | self.rows[term], longer)
        self._phrases[row] = [self.rows[term] for term in terms]
        return row

    def phrase_words(self) -> tuple[Integers, Integers, Integers]:
        """The rows of the phrases, and for all their words the index of its phrase and its own row."""
        sizes = np.fromiter(map(len, self._phrases.values()), np.int64)
        words = np.fromiter(chain.from_iterable(self._phrases.values()), np.int64)
        return np.fromiter(self._phrases, np.int64), np.repeat(np.arange(len(sizes)), sizes), words

    def row_of(self, entry: str) -> int:
        """The row of a word or phrase in any of its forms, or `UNKNOWN`."""
        tokens = split([entry])
        terms = self._known_terms(tokens.spellings)
        return self.rows.get(" ".join(terms[spelling] for spelling in tokens.spelling), UNKNOWN)

    def find(self, texts: list[str], tokens: Tokens | None = None, only_phrase: int | None = None) -> Found:
        """Of phrases that overlap, the first is taken, and the longest that starts there.

        `tokens` are `split(texts)`, where the caller has them already. With the row of
        `only_phrase`, all other phrases are left as words.
        """
        tokens = split(texts) if tokens is None else tokens
        codes = self._look_up(tokens.spellings)
        shape = (codes & 0xFF).astype(np.uint8)[tokens.spelling]
        found, kept = Found(tokens, (codes >> 8)[tokens.spelling], shape), shape & _CONTENT > 0
        if self._phrases:
            first, last, rows = self._find_phrases(found, kept, only_phrase)
            kept[ranges(first, last - first + 1)], kept[first] = False, True
            found = _joined(found, texts, first, last, rows)
        return found[np.flatnonzero(kept)]

    def _find_phrases(
        self, found: Found, is_word: NDArray[np.bool_], only: int | None
    ) -> tuple[Integers, Integers, Integers]:
        """The first and last token of each phrase, and its row."""
        branches, longer, opens, is_phrase = self._tree
        term, text = np.append(found.term, UNKNOWN), np.append(found.tokens.text, -1)
        last_of, row_of = np.zeros_like(term), np.zeros_like(term)
        first = last = np.flatnonzero(opens[term])
        row = term[first]
        while len(first):
            last = last + 1
            wanted = row << 32 | term[last]
            place = np.searchsorted(branches, wanted).clip(max=len(branches) - 1)
            goes_on = (branches[place] == wanted) & (text[last] == text[first])
            first, last, row = first[goes_on], last[goes_on], longer[place[goes_on]]
            # "The Times" is not meant by "the time".
            whole = (is_phrase[row] if only is None else row == only) & (
                is_word[first] | found.capitalised[last]
            )
            last_of[first[whole]], row_of[first[whole]] = last[whole], row[whole]
        first = np.flatnonzero(last_of)
        first = first[_apart(first, last_of[first])]
        return first, last_of[first], row_of[first]

    @cached_property
    def _tree(self) -> tuple[Integers, Integers, NDArray[np.bool_], NDArray[np.bool_]]:
        branches, longer = np.array(sorted(self._branches.items()), np.int64).T
        opens, is_phrase = np.zeros((2, len(self) + 1), bool)  # The last item is that of `UNKNOWN`.
        opens[branches >> 32], is_phrase[list(self._phrases)] = True, True
        return np.ascontiguousarray(branches), longer, opens, is_phrase

    def _look_up(self, spellings: list[str]) -> Integers:
        """Each spelling's row and shape in one number. Most were seen in an earlier batch."""
        if len(self._remembered) > _REMEMBERED_SPELLINGS:
            self._remembered = {}
        codes = np.fromiter(map(self._remembered.get, spellings, repeat(0)), np.int64, len(spellings))
        if new := [spellings[index] for index in np.flatnonzero(codes == 0).tolist()]:
            rows = np.array([self.rows.get(term, UNKNOWN) for term in self._known_terms(new)])
            codes[codes == 0] = described = rows << 8 | self._shapes(as_series(new))
            self._remembered.update(zip(new, described.tolist(), strict=True))
        return codes

    def _shapes(self, spellings: pl.Series) -> Integers:
        flags = {
            _CONTENT: spellings.str.contains(r"^[\p{L}\p{N}]").to_numpy() & ~self._is_stop_word(spellings),
            _CAPITAL: spellings.str.contains(r"^\p{Lu}").to_numpy(),
            _SYMBOL: spellings.str.contains(r"^([\d.,:]+|[A-Za-z]\.?)$").to_numpy(),
        }
        return _SEEN + np.sum([np.where(holds, flag, 0) for flag, holds in flags.items()], axis=0)

    def _terms(self, spellings: list[str]) -> list[str]:
        return list(map(self._stem, _comparable(spellings).to_list()))

    def _known_terms(self, spellings: list[str]) -> list[str]:
        """A model's entries are lemmas already, and to lemmatise "haus" again would give "hausen"."""
        terms = self._terms(spellings)
        if self._language in ("en", None):
            return terms
        forms = _comparable(lemmas(spellings, self._language)).to_list()
        return [term if term in self.rows else form for term, form in zip(terms, forms, strict=True)]

    def _is_stop_word(self, spellings: Texts) -> NDArray[np.bool_]:
        return _comparable(spellings).is_in(self._stop_words).to_numpy()


def _comparable(spellings: Texts) -> pl.Series:
    """The tokeniser keeps the stop of "St." and of "vitamin C.", which may or may not be written."""
    word = folded(pl.lit(as_series(spellings))).str.replace(r"(\w)\.$", "$1")
    return pl.select(word.str.replace_all("’", "'", literal=True)).to_series()


def _apart(first: Integers, last: Integers) -> NDArray[np.bool_]:
    """Which of some ranges, in order, do not start inside one that is kept."""
    kept = np.ones(len(first), bool)
    reached = np.append(-1, np.maximum.accumulate(last))[:-1]
    end = -1
    for index in np.flatnonzero(first <= reached).tolist():  # Few overlap.
        end = last[index - 1] if kept[index - 1] else end
        kept[index] = first[index] > end
    return kept


def _joined(found: Found, texts: list[str], first: Integers, last: Integers, rows: Integers) -> Found:
    """Let the first token of each phrase stand for all of it."""
    tokens = found.tokens
    places = zip(
        *(array.tolist() for array in (tokens.text[first], tokens.start[first], tokens.end[last])),
        strict=True,
    )
    written = as_series([texts[text][start:end] for text, start, end in places])
    phrases, phrase = numbered(written.str.replace_all(r"\s+", " "))
    spelling, end = tokens.spelling.copy(), tokens.end.copy()
    spelling[first], end[first] = len(tokens.spellings) + phrase, tokens.end[last]
    found.term[first], found.shape[first] = rows, found.shape[first] & (_CONTENT | _CAPITAL)
    spellings = tokens.spellings + phrases.to_list()
    return replace(found, tokens=replace(tokens, spellings=spellings, spelling=spelling, end=end))
