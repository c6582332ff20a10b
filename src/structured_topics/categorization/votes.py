"""The default method: each word of a text votes for the topics that hold it or that it resembles."""

from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from structured_topics.categorization.index import (
    Hits,
    Members,
    Scored,
    Scores,
    plain_reasons,
    scale_columns,
    scale_rows,
)
from structured_topics.categorization.resemblance import UNSEEN_RESEMBLANCE, Resemblance, english
from structured_topics.categorization.vocabulary import UNKNOWN, Found, Vocabulary
from structured_topics.graph.csr import tally
from structured_topics.text.languages import foreign_stop_words, function_words
from structured_topics.text.tokens import Integers

MEMBER_BONUS = 0.3  # Added to a word's resemblance to the topic that holds all its senses
HALF_TRUSTED_SIZE = 200  # A topic of so many senses, or of the mean size if less, draws half the votes.
UNDECIDED = 0.1  # So that a word that fits nothing well casts less than a whole vote
HALF_WEIGHT_SHARE = 2e-4  # A word that is this much of running text counts half.
CAPITAL_WEIGHT = 0.5  # Names tell who and where more than what.
SYMBOL_WEIGHT = 0.02  # Of numbers and single letters

# These make a score close to the chance that its topic is the right one.
LEAST_LENGTH = 0.1  # So that a text of only everyday words, which weigh little, is weak evidence
DOUBT = 0.2  # The evidence that "none of the topics" has in every text
LEAST_EVIDENCE = 0.15

MOSTLY_UNKNOWN = "most words of the text are unknown to the model"
OTHER_LANGUAGE = "the text is not in English, and few of its words are in a topic"
TOO_WEAK = "too few words of the text speak for any one topic"

_ORDINARY_TERMS = 4000  # The commonest English terms stand for ordinary text.
_FEW_WORDS = 2000


class VoteIndex:
    """A term has two rows of votes: one as a word of English text, and one as a mere member of its topics."""

    def __init__(self, members: Members) -> None:
        self._vocabulary = vocabulary = Vocabulary(members.language)
        shares = english().shares if members.language == "en" else np.zeros(0)
        vocabulary.add_terms(english().terms if len(shares) else [])
        terms = vocabulary.add_entries(members.words)
        held = tally(terms, members.column, np.ones(len(terms)), (len(vocabulary), members.topic_count))
        self._spread = scale_rows(held, 1 / held.sum(axis=1).clip(min=1))
        self._resemblance = Resemblance(held, self._spread) if len(shares) else None
        self._english_count = len(shares)

        # Arrays with an item a term have one more at their end, which is that of `UNKNOWN`.
        listed = pl.Series([*vocabulary.rows, ""])
        share: NDArray[np.floating] = np.pad(shares, (0, len(listed) - len(shares)))
        self._salience = HALF_WEIGHT_SHARE / (HALF_WEIGHT_SHARE + share)
        self._is_member = np.append(np.diff(held.indptr) > 0, False)
        # "der" and "mit" have English vectors, and "sea" is a Spanish stop word: such words tell nothing.
        self._englishness = np.where(np.arange(len(listed)) < len(shares), 1, -1)
        self._englishness[: len(shares)][listed[: len(shares)].is_in(foreign_stop_words().implode())] = 0

        # A tiny topic resembles its own words too easily, and is less often what a text is about.
        sizes = held.sum(axis=0)
        self._trust = sizes / (sizes + np.clip(sizes.sum() / max(len(sizes), 1), 1, HALF_TRUSTED_SIZE))
        self._discount = np.ones(members.topic_count)
        ordinary = np.arange(min(_ORDINARY_TERMS, len(shares)))
        # Giant and vague topics draw votes from any text, so votes count less the more a topic usually has.
        if (usual := (share * self._salience)[ordinary] @ self._votes(ordinary)).any():
            self._discount = 1 / (1 + usual / np.average(usual, weights=usual))

    def __call__(self, texts: list[str]) -> Scored:
        found = self._vocabulary.find(texts)
        reasons = plain_reasons(found.tokens, len(texts))
        weight = self._weights(found)
        is_english = np.bincount(found.tokens.text, weight * self._englishness[found.term], len(texts)) >= 0
        in_english = is_english[found.tokens.text]
        is_foreign = np.zeros(len(texts), bool)
        if self._resemblance and not is_english.all():
            others = np.flatnonzero(~in_english)
            stop_words = others[function_words(found.tokens[others])]
            weight[stop_words], is_foreign[found.tokens.text[stop_words]] = 0, True

        resembles = in_english & (found.term != UNKNOWN) & (found.term < self._english_count)
        known = np.flatnonzero((resembles | self._is_member[found.term]) & (weight > 0))
        hits = self._hits(found[known], resembles[known])
        total = np.bincount(found.tokens.text, weight, len(texts))
        known_share = np.bincount(hits.words.text, weight[known], len(texts)) / total.clip(min=1e-9)
        # Chance gives a long text more votes too, in proportion to the root of its length.
        worth = known_share / np.sqrt(np.bincount(found.tokens.text, weight**2, len(texts)) + LEAST_LENGTH)
        scores = _chances(hits.sums(weight[known] * worth[hits.words.text], len(texts)))

        reasons[known_share > 0] = MOSTLY_UNKNOWN
        reasons[known_share >= 0.5] = TOO_WEAK
        reasons[is_foreign] = OTHER_LANGUAGE
        return Scored(scores, hits, reasons)

    def _weights(self, found: Found) -> NDArray:
        weight = self._salience[found.term] * np.where(found.capitalised, CAPITAL_WEIGHT, 1)
        return np.where(found.is_symbol, SYMBOL_WEIGHT, weight)

    def _hits(self, found: Found, resembles: NDArray[np.bool_]) -> Hits:
        rows = np.where(resembles, found.term, self._english_count + found.term)
        if len(rows) > _FEW_WORDS:
            return Hits(found.tokens, rows, self._all_votes)
        needed, rows = np.unique(
            rows, return_inverse=True
        )  # A short text need not wait for all terms' votes.
        return Hits(found.tokens, rows, self._votes(needed))

    @cached_property
    def _all_votes(self) -> csr_array:
        return self._votes(np.arange(self._english_count + len(self._vocabulary)))

    def _votes(self, rows: Integers) -> csr_array:
        """For ascending rows, of which those of the English terms come first and then those of members."""
        words, members = np.split(rows, [np.searchsorted(rows, self._english_count)])
        fits = (UNSEEN_RESEMBLANCE + MEMBER_BONUS) * self._spread[members - self._english_count].sqrt()
        if self._resemblance:
            alike = self._resemblance.to_topics(words) + MEMBER_BONUS * self._spread[words].sqrt()
            fits = vstack([alike, fits], "csr")
        trusted = scale_columns(fits.power(2), self._trust)
        # A word that fits many topics says little about each.
        best = trusted.max(axis=1).toarray() if trusted.shape[1] else 0
        shared = np.sqrt((best + UNDECIDED) * (trusted.sum(axis=1) + UNDECIDED))
        return scale_columns(scale_rows(trusted, 1 / shared), self._discount)


def _chances(evidence: Scores) -> Scores:
    """Each topic's share of the fourth powers of the evidence. A text with too little for any gets none."""
    evidence[evidence.max(axis=1, initial=0) < LEAST_EVIDENCE] = 0
    odds = np.square(np.square(evidence, out=evidence), out=evidence)
    odds /= odds.sum(axis=1, keepdims=True) + DOUBT**4
    return odds
