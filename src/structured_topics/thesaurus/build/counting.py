"""Count a corpus as a map over its shards and a merge on disk, so that memory follows only the vocabulary.

The first pass tags each shard and counts its words and phrases. Once the entries are chosen from the sums,
the second counts their contexts and the IS-A pairs.
"""

import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from structured_topics.errors import InputError
from structured_topics.parallel import thread_count
from structured_topics.progress import track
from structured_topics.text.phrases import candidates
from structured_topics.thesaurus.build import hearst
from structured_topics.thesaurus.build.build_settings import ENTRY_BITS, Settings
from structured_topics.thesaurus.build.context_features import Observations, contexts
from structured_topics.thesaurus.build.corpus import encode
from structured_topics.thesaurus.build.entries import TERM, choose_entries, find_mentions, is_frequent
from structured_topics.thesaurus.senses import term

T = TypeVar("T")

LEAST_SHARE_OF_THE = 0.005  # English prose has about ten times that.
TOKENS_TO_TELL_LANGUAGE = 1000
ROWS_IN_PART = 4_000_000  # Of the counts of contexts, so many are merged at a time.
ROWS_IN_GROUP = 16_384  # What Polars can skip in a file, by the least and greatest key

# A key is 64 bits: most of a feature's hash, then its kind, then an entry. Sorted keys so lie by feature.
KIND_BITS = 4


@dataclass(frozen=True)
class Cooccurrences:
    """How often each entry has each feature, for a part of the features. Rows lie by feature."""

    features: NDArray[np.int32]  # Numbered from 0
    entries: NDArray[np.int32]
    counts: NDArray[np.int64]
    kinds: NDArray[np.intp]  # Of each feature


@dataclass(frozen=True)
class Counts:
    entries: pl.DataFrame  # word, pos, count
    frequencies: pl.DataFrame  # word (as `word#POS`), count
    isa: pl.DataFrame | None
    is_english: bool
    parts: Callable[[], Iterator[Cooccurrences]]  # Read from the folder of the count


def count_corpus(
    batches: Iterable[Any], tagged: Callable[[Any], pl.DataFrame], folder: Path, settings: Settings
) -> Counts:
    """`tagged` makes a frame of tokens of each batch. The result does not depend on how they are cut."""
    numbered = ((folder / f"{number:06}", batch) for number, batch in enumerate(batches))
    first = _map(lambda job: _count_words(job[0], tagged(job[1])), numbered, settings.threads)
    shards = list(track(first, "Tagging shards of the corpus"))
    if not shards:
        raise InputError("the corpus holds no text")
    terms = _summed(shards, ".terms", ["form", *TERM]).collect(engine="streaming")
    is_english = _is_english(terms)
    entries = choose_entries(terms, _summed(shards, ".phrases", TERM), settings)

    second = _map(lambda shard: _count_contexts(shard, entries, is_english), shards, settings.threads)
    entries = entries.with_columns(count=sum(track(second, "Counting contexts", len(shards))))
    # "York" may be frequent only as a part of "New York".
    stays = entries.select(is_frequent(settings)).to_series().to_numpy()
    if stays.sum() < 2:
        raise InputError("the corpus is too small: its frequent words are parts of one name. Add text")
    parts = _merge_contexts(shards, stays, settings.threads)
    return Counts(
        entries.filter(stays),
        _frequencies(terms, entries.filter(stays)),
        hearst.counted(_scan(shards, ".isa")) if is_english else None,
        is_english,
        lambda: map(_cooccurrences, parts),
    )


def _map(function: Callable[[Any], T], items: Iterable[Any], threads: int | None) -> Iterator[T]:
    """In order, on threads. `Executor.map` would read all the items at once."""
    threads, running = thread_count(threads), deque[Future[T]]()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            running.append(pool.submit(function, item))
            if len(running) > threads:
                yield running.popleft().result()
        for job in running:
            yield job.result()


def _count_words(shard: Path, tagged: pl.DataFrame) -> Path:
    corpus = encode(tagged)
    shard.write_bytes(pickle.dumps(corpus))
    corpus.counted_terms().write_parquet(shard.with_suffix(".terms"))
    spans = candidates(corpus.terms, corpus.tokens).filter("whole")
    spans.group_by(TERM).agg(count=pl.len().cast(pl.Int64)).write_parquet(shard.with_suffix(".phrases"))
    return shard


def _count_contexts(shard: Path, entries: pl.DataFrame, is_english: bool) -> NDArray[np.int64]:
    """Also give the number of each entry's mentions."""
    corpus = pickle.loads(shard.read_bytes())
    mentions = find_mentions(corpus, entries)
    keys, counts = np.unique(np.concatenate([*map(_keys, contexts(corpus, mentions))]), return_counts=True)
    _write_keys(keys, counts, shard.with_suffix(".contexts"))
    if is_english:
        hearst.isa_pairs(corpus, mentions, entries["word"]).write_parquet(shard.with_suffix(".isa"))
    shard.unlink()
    return np.bincount(mentions.entries, minlength=entries.height)


def _keys(observations: Observations) -> NDArray[np.uint64]:
    kind, features, entries = observations
    return (features << KIND_BITS | int(kind)) << ENTRY_BITS | entries.astype(np.uint64)


def _write_keys(keys: NDArray[np.uint64], counts: NDArray[np.integer], path: Path) -> None:
    table = pl.DataFrame({"key": keys, "count": counts.astype(np.uint32)})
    table.write_parquet(path, compression="lz4", row_group_size=ROWS_IN_GROUP)


def _scan(shards: list[Path], suffix: str) -> pl.LazyFrame:
    return pl.scan_parquet([shard.with_suffix(suffix) for shard in shards], glob=False)


def _summed(shards: list[Path], suffix: str, keys: list[str]) -> pl.LazyFrame:
    return _scan(shards, suffix).group_by(keys).agg(pl.sum("count"))


def _merge_contexts(shards: list[Path], stays: NDArray[np.bool_], threads: int | None) -> list[Path]:
    """Sum the shards, a range of hashes at a time, and renumber the entries that stay."""
    rows, numbers = _scan(shards, ".contexts"), (np.cumsum(stays) - 1).astype(np.uint64)
    parts = 1 + rows.select(pl.len().cast(pl.Int64)).collect().item() // ROWS_IN_PART
    cuts = [(2 ** (64 - ENTRY_BITS) * part // parts) << ENTRY_BITS for part in range(parts + 1)]

    def merge(limits: tuple[int, int]) -> Path:
        low, high = (pl.lit(limit, pl.UInt64) for limit in (limits[0], limits[1] - 1))
        part = rows.filter(pl.col("key").is_between(low, high)).sort("key")
        summed = part.group_by("key", maintain_order=True).agg(pl.sum("count")).collect()
        keys, counts = summed["key"].to_numpy(), summed["count"].to_numpy()
        entries = keys & (2**ENTRY_BITS - 1)
        path, kept = shards[0].with_name(f"{limits[0]}.merged"), stays[entries]
        _write_keys((keys - entries + numbers[entries])[kept], counts[kept], path)
        return path

    merged = list(track(_map(merge, pairwise(cuts), threads), "Merging the counts", parts))
    for shard in shards:
        shard.with_suffix(".contexts").unlink()
    return merged


def _cooccurrences(path: Path) -> Cooccurrences:
    keys, counts = (column.to_numpy() for column in pl.read_parquet(path, glob=False))
    features = keys >> ENTRY_BITS
    is_first = np.diff(features, prepend=features[:1] + 1) != 0
    return Cooccurrences(
        features=np.cumsum(is_first, dtype=np.int32) - 1,
        entries=(keys & (2**ENTRY_BITS - 1)).astype(np.int32),
        counts=counts.astype(np.int64),
        kinds=(features[is_first] & (2**KIND_BITS - 1)).astype(np.intp),
    )


def _frequencies(terms: pl.DataFrame, entries: pl.DataFrame) -> pl.DataFrame:
    words = terms.filter(pl.col("word") != "").group_by(TERM).agg(pl.sum("count"))
    counted = pl.concat([words, entries.join(words, on=TERM, how="anti")])
    return counted.sort("count", *TERM, descending=[True, False, False]).select(word=term(), count="count")


def _is_english(terms: pl.DataFrame) -> bool:
    tokens, articles = terms["count"].sum(), terms.filter(word="the")["count"].sum()
    return tokens < TOKENS_TO_TELL_LANGUAGE or articles >= LEAST_SHARE_OF_THE * float(tokens)
