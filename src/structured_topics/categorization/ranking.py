"""The best topics of a batch of texts, and the words that each owes its score to."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, starmap

import numpy as np
import polars as pl
from numpy.typing import NDArray

from structured_topics.categorization.index import Hits, Scored, Scores
from structured_topics.runs import batches, lists_by_row, ranges
from structured_topics.text.tokens import Integers, Tokens

_FEW = 32
_PAIRS_AT_ONCE = 1 << 20
_SCHEMA = pl.Schema({"words": pl.List(pl.String), "spans": pl.List(pl.Array(pl.Int64, 2))})


@dataclass(frozen=True)
class Ranking:
    """The first four arrays have an item for each chosen topic of each text, text by text and best first."""

    text: Integers
    place: Integers
    column: Integers
    score: NDArray[np.float32]
    hits: Hits
    reasons: NDArray[np.object_]  # For each text, why it has no item, or None


def best_topics(scored: Scored, top: int) -> Ranking:
    """Each text's topics of the highest positive scores. A tie goes to the lower column."""
    columns, scores = _highest(scored.scores, top)
    text, place = np.nonzero(scores > 0)
    scored.reasons[text] = None
    return Ranking(
        text, place, columns[text, place], scores[text, place].clip(max=1), scored.hits, scored.reasons
    )


def _highest(scores: Scores, top: int) -> tuple[Integers, Scores]:
    if top > _FEW or top >= scores.shape[1]:
        columns = np.argsort(-scores, kind="stable")[:, : min(top, scores.shape[1])]
        return columns, np.take_along_axis(scores, columns, axis=1)
    rows, columns = np.arange(len(scores)), np.empty((len(scores), top), np.int64)
    highest = np.empty(columns.shape, np.float32)
    for place in range(top):  # A pass for the maximum takes a fiftieth of the time of a sort.
        columns[:, place] = best = scores.argmax(axis=1)
        highest[:, place], scores[rows, best] = scores[rows, best], 0
    return columns, highest


def as_columns(ranking: Ranking) -> pl.DataFrame:
    """`words, spans`, with a row an item."""
    words, frames = ranking.hits.words, []
    spellings = pl.Series(words.spellings, dtype=pl.String)
    for count, item, hit, is_new in _pairs(ranking, spellings):
        written = spellings.gather(words.spelling[hit[is_new]])
        spans = pl.Series(np.column_stack([words.start[hit], words.end[hit]]))
        lists = lists_by_row(written, item[is_new], count), lists_by_row(spans, item, count)
        frames.append(pl.DataFrame(list(lists), _SCHEMA))
    return pl.concat(frames)


def as_tuples(ranking: Ranking) -> tuple[list[tuple[str, ...]], list[tuple[tuple[int, int], ...]]]:
    """The words of each item, and the spans of each."""
    words = ranking.hits.words
    written: list[tuple] = []
    spans: list[tuple] = []
    spellings = np.array(words.spellings, object)
    for count, item, hit, is_new in _pairs(ranking, pl.Series(words.spellings, dtype=pl.String)):
        written += _tuples(count, item[is_new], spellings[words.spelling[hit[is_new]]])
        spans += _tuples(count, item, _spans(words, hit))
    return written, spans


def _tuples(count: int, item: Integers, values: NDArray[np.object_]) -> Iterator[tuple]:
    bounds = pairwise([0, *np.cumsum(np.bincount(item, minlength=count)).tolist()])
    return map(tuple(values.tolist()).__getitem__, starmap(slice, bounds))


def _spans(words: Tokens, hit: Integers) -> NDArray[np.object_]:
    """Making tuples is the slowest step of all, so equal spans share one, whatever their text."""
    start, end = words.start[hit], words.end[hit]
    distinct, span = np.unique(start << 32 | end, return_inverse=True)
    starts, ends = np.divmod(distinct, 1 << 32)
    return np.fromiter(zip(starts.tolist(), ends.tolist(), strict=True), object)[span]


def _pairs(
    ranking: Ranking, spellings: pl.Series
) -> Iterator[tuple[int, Integers, Integers, NDArray[np.bool_]]]:
    """For so many items at a time: each with each hit that adds to it, and whether its word is new."""
    words, hashes = ranking.hits.words, spellings.hash().to_numpy().view(np.int64)
    first, last = (np.searchsorted(words.text, ranking.text, side) for side in ("left", "right"))
    terms = ranking.hits.term.astype(np.int32)  # SciPy would convert them for each pair.
    for items in batches(last - first, _PAIRS_AT_ONCE):
        sizes = last[items] - first[items]
        item = np.repeat(np.arange(len(sizes)), sizes)
        hit = ranges(first[items], sizes)
        columns = np.repeat(ranking.column[items].astype(np.int32), sizes)
        adds = np.flatnonzero(ranking.hits.weights[terms[hit], columns] > 0) if len(hit) else hit
        item, hit = _without_overlaps(item[adds], hit[adds], words)
        yield (
            len(sizes),
            item,
            hit,
            pl.Series(hashes[words.spelling[hit]] ^ item).is_first_distinct().to_numpy(),
        )


def _without_overlaps(item: Integers, hit: Integers, words: Tokens) -> tuple[Integers, Integers]:
    """The combined method finds a word twice, or a compound and then its parts: the first is kept."""
    apart = item * words.end.max(initial=0)
    reached = np.maximum.accumulate(apart + words.end[hit])
    new = apart + words.start[hit] >= np.append(0, reached)[:-1]
    return item[new], hit[new]
