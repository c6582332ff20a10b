"""Rank a model's topics for texts."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from structured_topics.categorization.index import Index, Members, Scored, T, map_batches
from structured_topics.categorization.ranking import Ranking, as_columns, as_tuples, best_topics
from structured_topics.categorization.tfidf import combined_index, noun_index, stem_index
from structured_topics.categorization.votes import TOO_WEAK, VoteIndex
from structured_topics.errors import InputError, excerpt
from structured_topics.text.documents import as_documents

MAX_CHARACTERS = 1_000_000

METHODS: dict[str, Callable[[Members], Index]] = {
    "default": VoteIndex,
    "stems": stem_index,
    "nouns": noun_index,
    "combined": combined_index,
}

Transform = Callable[[list[str]], csr_array]

_BATCH_BYTES = 1 << 26
_BYTES_A_CHARACTER, _BYTES_A_SCORE = 32, 8


class Match(NamedTuple):
    """A topic that fits a text, with a score from 0 to 1.

    `text[start:end]` is a matched word for each of the `spans`, and `words` has each such word once.
    """

    topic: int
    score: float
    words: tuple[str, ...]
    spans: tuple[tuple[int, int], ...]


class Matches(list[Match]):
    """The topics of one text, best first. If there are none, `reason` says why."""

    reason: str | None = None


class Categorizer:
    """Matches texts with topics. A method's index is built when it is first used, and then kept.

    `language` is that of the topics' words. A model of documents gives its `transform`, whose shares are
    then the default method's scores for the texts whose words are mostly known.
    """

    def __init__(
        self,
        senses: pl.DataFrame,
        topics: pl.DataFrame,
        language: str | None = "en",
        transform: Transform | None = None,
    ) -> None:
        self._topics = topics["topic"].cast(pl.Int64).unique().sort().to_numpy()
        assigned = senses.filter(pl.col("topic") >= 0)
        if len(unknown := np.setdiff1d(assigned["topic"].unique().to_numpy(), self._topics)):
            raise InputError(f"a sense has the topic {unknown[0]}, which is not among the topics")
        columns = np.searchsorted(self._topics, assigned["topic"].to_numpy())
        self._members = Members(assigned["word"], columns, len(self._topics), language)
        self._transform = transform
        self._indexes: dict[str, Index] = {}

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_indexes": {}}

    def categorize(self, texts: Iterable[str | None], top: int = 3, method: str = "default") -> list[Matches]:
        """The best topics of each text, best first. A text without enough evidence has none."""
        return list(chain.from_iterable(self._by_batch(self._matches, texts, top, method)))

    def rank(
        self,
        texts: Iterable[str | None],
        top: int = 3,
        method: str = "default",
        words: bool = False,
        reasons: bool = False,
    ) -> pl.DataFrame:
        """The quick way with many texts: a row a match, `text, rank, topic, score`; `text` indexes `texts`.

        With `words`, the table also has the `words` and `spans` of each match. With `reasons`, a text that
        has no match has a row too, with only a `reason`.
        """
        return pl.concat(self._by_batch(partial(self._table, words, reasons), texts, top, method))

    def _matches(self, _: int, ranking: Ranking) -> list[Matches]:
        matches = [Matches() for _ in ranking.reasons]
        found = map(Match, self._topics[ranking.column].tolist(), ranking.score.tolist(), *as_tuples(ranking))
        for text, match in zip(ranking.text.tolist(), found, strict=True):
            matches[text].append(match)
        for text in np.flatnonzero(ranking.reasons):
            matches[text].reason = ranking.reasons[text]
        return matches

    def _table(self, words: bool, reasons: bool, first: int, found: Ranking) -> pl.DataFrame:
        topic = self._topics[found.column]
        frame = pl.DataFrame(
            {"text": first + found.text, "rank": found.place + 1, "topic": topic, "score": found.score}
        )
        frame = frame.hstack(as_columns(found)) if words else frame
        return _with_reasons(frame, first, found) if reasons else frame

    def _by_batch(
        self, finish: Callable[[int, Ranking], T], texts: Iterable[str | None], top: int, method: str
    ) -> list[T]:
        """What `finish` makes of each batch's ranking and the index of its first text."""
        if method not in METHODS:
            raise InputError(f"there is no method {excerpt(method)}; choose from {', '.join(METHODS)}")
        if top < 1:
            raise InputError(f"top must be 1 or more, not {top}")
        listed = listed_texts(texts)
        if method not in self._indexes:
            self._indexes[method] = METHODS[method](self._members)
        needs = [_BYTES_A_CHARACTER * (len(text) + 1) + _BYTES_A_SCORE * len(self._topics) for text in listed]

        def ranked(part: slice) -> T:
            return finish(part.start, best_topics(self._scored(listed[part], method), top))

        return map_batches(ranked, needs, _BATCH_BYTES)

    def _scored(self, texts: list[str], method: str) -> Scored:
        scored = self._indexes[method](texts)
        if self._transform is None or method != "default" or not texts:
            return scored
        shares = self._transform(texts).toarray().astype(np.float32)
        # Shares add up to 1 however little of a text is known. Of a known text, they judge better than votes.
        shares[~scored.scores.any(axis=1) & (scored.reasons != TOO_WEAK)] = 0
        return replace(scored, scores=shares)


def listed_texts(texts: Iterable[str | None]) -> list[str]:
    """The texts as a list, in which those that are missing are empty."""
    if isinstance(texts, str):
        raise InputError("give a list of texts, not one string")
    listed = [text or "" for documents in as_documents(texts) for text in documents["text"].to_list()]
    if len(longest := max(listed, key=len, default="")) > MAX_CHARACTERS:
        size = f"{len(longest):,} characters, and the limit is {MAX_CHARACTERS:,}"
        raise InputError(f"the text {excerpt(longest, 30)} has {size}; split it")
    return listed


def _with_reasons(matches: pl.DataFrame, first: int, ranking: Ranking) -> pl.DataFrame:
    reasons = pl.Series("reason", ranking.reasons.tolist(), pl.String)
    texts = pl.DataFrame({"text": first + np.arange(len(reasons)), "reason": reasons})
    return texts.join(matches, on="text", how="left", maintain_order="left_right").select(
        *matches.columns, "reason"
    )
