"""Count a corpus as a map over its shards and a merge on disk, twice.

1. `tag_shard` tags each shard and counts its words and phrases.
2. `choose_vocabulary` sums those and chooses the entries.
3. `count_shard` counts the contexts of the entries and the IS-A pairs in each shard.
4. `merge_counts` sums those.

Each step writes a folder, so that the workflow can run them on different machines. The result does not depend
on how the batches of text are dealt to shards, nor on the budget.
"""

import shutil
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from structured_topics.errors import InputError, InputWarning
from structured_topics.files.tables import read_parquet
from structured_topics.parallel import map_in_processes, map_tracked
from structured_topics.progress import track_words
from structured_topics.text.phrases import candidates
from structured_topics.text.tagger import TAGS
from structured_topics.thesaurus.build import hearst
from structured_topics.thesaurus.build.build_settings import ENTRY_BITS, Settings
from structured_topics.thesaurus.build.context_features import Observations, contexts
from structured_topics.thesaurus.build.corpus import Corpus, tag_to_file
from structured_topics.thesaurus.build.entries import (
    TERM,
    choose_entries,
    find_mentions,
    is_frequent,
    may_be_phrase,
)
from structured_topics.thesaurus.build.tallies import keyed, merged, summed, write_tally
from structured_topics.thesaurus.build.workspace import Budget, budget_of
from structured_topics.thesaurus.senses import term

LEAST_SHARE_OF_THE = 0.005  # English prose has about ten times that.
TOKENS_TO_TELL_LANGUAGE = 1000

# A context's key is 64 bits: most of its feature's hash, the feature's kind, and an entry.
KIND_BITS = 4

Batch = tuple[pl.DataFrame, float | None]  # With the share of the input that is then read


@dataclass(frozen=True)
class Counts:
    """The folder that `merge_counts` writes."""

    folder: Path

    def table(self, name: str) -> pl.DataFrame:
        """`entries` (word, pos, count), `frequencies` (word as `word#POS`, count) or `isa`."""
        return read_parquet(self.folder / f"{name}.parquet")

    def contexts(self) -> list[Path]:
        """Tables of `kind, entry, count`. The rows of a feature lie together, and the first `opens` it."""
        return sorted(self.folder.glob("contexts-*"))


def count_corpus(batches: Iterable[Batch], folder: Path, settings: Settings) -> Counts:
    """All steps on one machine. The folder keeps only what is still needed."""
    shard, vocabulary, counted, counts = (folder / name for name in ("tagged", "words", "contexts", "counts"))
    tag_shard(batches, shard, settings)
    choose_vocabulary([shard], vocabulary, settings)
    count_shard(shard, vocabulary, counted, settings)
    shutil.rmtree(shard)
    merge_counts([counted], vocabulary, counts, settings)
    shutil.rmtree(counted)
    return Counts(counts)


def tag_shard(batches: Iterable[Batch], output: Path, settings: Settings) -> None:
    output.mkdir(parents=True)
    budget, tagger = budget_of(settings), settings.tagger

    def save(job: tuple[int, Batch]) -> tuple[int, float | None]:
        number, (batch, share) = job
        return tag_to_file(batch, tagger, output / f"{number:06}.tokens"), share

    track_words(map_in_processes(save, enumerate(batches), budget.threads), "Tagging")
    _map_runs(_count_words, output, output, budget, "Counting words and phrases")


def choose_vocabulary(shards: list[Path], output: Path, settings: Settings) -> None:
    budget = budget_of(settings)

    def total(name: str, condition: pl.Expr) -> pl.DataFrame:
        parts = merged(_of_runs(shards, name), budget.rows // 4)  # Strings take more room than keys.
        kept = map_tracked(
            lambda part: part().filter(condition), parts, budget.threads, f"Merging the {name}"
        )
        return pl.concat(kept).drop("key")

    if not _of_runs(shards, "terms"):
        raise InputError("the corpus holds no text")
    terms = total("terms", pl.lit(True))
    words = terms.group_by(TERM).agg(pl.sum("count"))
    entries = choose_entries(terms, words, total("phrases", may_be_phrase(settings)), settings)
    if not _is_english(words) and words["pos"].is_in(TAGS).all():
        message = (
            "this is not English prose, so its tags will be poor; "
            "give other languages as CoNLL-U, or name a spaCy pipeline with --tagger"
        )
        warnings.warn(message, InputWarning, stacklevel=2)
    output.mkdir(parents=True)
    words.write_parquet(output / "words.parquet", compression="lz4")
    entries.write_parquet(output / "entries.parquet")


def count_shard(shard: Path, vocabulary: Path, output: Path, settings: Settings) -> None:
    output.mkdir(parents=True)
    entries = read_parquet(vocabulary / "entries.parquet")

    def count(batches: Iterable[Corpus], folder: Path) -> None:
        _count_contexts(batches, entries, folder)

    _map_runs(count, shard, output, budget_of(settings), "Counting contexts")


def merge_counts(shards: list[Path], vocabulary: Path, output: Path, settings: Settings) -> None:
    mentions = sum(read_parquet(file)["count"] for file in _of_runs(shards, "mentions.parquet"))
    entries = read_parquet(vocabulary / "entries.parquet").with_columns(count=mentions)
    # "York" may be frequent only as a part of "New York".
    stays = entries.select(is_frequent(settings)).to_series()
    if stays.sum() < 2:
        raise InputError("the corpus is too small: its frequent words are parts of one name. Add text")
    output.mkdir(parents=True)
    _merge_contexts(_of_runs(shards, "contexts"), stays, output, budget_of(settings))
    entries.filter(stays).write_parquet(output / "entries.parquet")
    words = read_parquet(vocabulary / "words.parquet")
    pairs = pl.scan_parquet(_of_runs(shards, "isa.parquet"), glob=False)
    _frequencies(words, entries.filter(stays)).write_parquet(output / "frequencies.parquet")
    hearst.counted(pairs if _is_english(words) else pairs.clear()).write_parquet(output / "isa.parquet")


def _map_runs(
    count: Callable[[Iterable[Corpus], Path], None],
    shard: Path,
    output: Path,
    budget: Budget,
    description: str,
) -> None:
    """Count a shard's batches in runs that fit the budget, each into a folder. All threads get as many."""
    files = sorted(shard.glob("*.tokens"))
    tokens = sum(pl.scan_ipc(file, glob=False).select(pl.len()).collect().item() for file in files)
    runs = min(len(files), budget.threads * (1 + tokens // (budget.threads * budget.tokens)))

    def run(number: int) -> None:
        count(map(Corpus.load, files[number::runs]), output / f"run-{number:06}")

    map_tracked(run, range(runs), budget.threads, description)


def _of_runs(shards: list[Path], name: str) -> list[Path]:
    return [run / name for shard in shards for run in sorted(shard.glob("run-*"))]


def _count_words(batches: Iterable[Corpus], folder: Path) -> None:
    tables: dict[str, list[pl.DataFrame]] = {"terms": [], "phrases": []}
    for corpus in batches:
        spans = candidates(corpus.terms, corpus.tokens).filter("whole")
        tables["terms"].append(keyed(corpus.counted_terms()))
        tables["phrases"].append(keyed(spans.select(*TERM, count=pl.lit(1, pl.Int64))))
    for name, counts in tables.items():
        write_tally(summed(pl.concat(counts)), folder / name)


def _count_contexts(batches: Iterable[Corpus], entries: pl.DataFrame, folder: Path) -> None:
    observed, pairs, mentioned = list[NDArray[np.uint64]](), [], np.zeros(entries.height, np.int64)
    for corpus in batches:
        mentions = find_mentions(corpus, entries)
        observed += map(_keys, contexts(corpus, mentions))
        pairs.append(hearst.isa_pairs(corpus, mentions, entries["word"]))
        mentioned += np.bincount(mentions.entries, minlength=entries.height)
    keys = np.concatenate(observed)
    observed.clear()
    keys.sort()
    write_tally(pl.Series(keys).rle().struct.unnest().select(key="value", count="len"), folder / "contexts")
    pl.concat(pairs).write_parquet(folder / "isa.parquet", compression="lz4")
    pl.DataFrame({"count": mentioned}).write_parquet(folder / "mentions.parquet", compression="lz4")


def _keys(observations: Observations) -> NDArray[np.uint64]:
    kind, features, entries = observations
    # Moved by its kind, a frequent word's features crowd different parts of the merge.
    keys = features + np.uint64(int(kind) << (64 - KIND_BITS))
    keys &= np.uint64(2**64 - 2 ** (KIND_BITS + ENTRY_BITS))
    keys |= (entries | int(kind) << ENTRY_BITS).astype(np.uint64)
    return keys


def _merge_contexts(tallies: list[Path], stays: pl.Series, output: Path, budget: Budget) -> None:
    """The entries that stay are numbered anew."""
    numbers = pl.select(pl.when(stays).then(stays.cum_sum().cast(pl.Int32) - 1)).to_series()
    feature, parts = pl.col("key") // 2**ENTRY_BITS, merged(tallies, budget.rows)

    def write(number: int) -> None:
        rows = parts[number]()
        rows = rows.with_columns(entry=numbers.gather(rows["key"] % 2**ENTRY_BITS)).drop_nulls("entry")
        kind, opens = (feature % 2**KIND_BITS).cast(pl.UInt8), feature.ne_missing(feature.shift())
        rows = rows.select("entry", "count", kind=kind, opens=opens)
        rows.write_ipc(output / f"contexts-{number:06}.arrow", compression="lz4")

    map_tracked(write, range(len(parts)), budget.threads, "Merging the contexts")


def _frequencies(words: pl.DataFrame, entries: pl.DataFrame) -> pl.DataFrame:
    counted = pl.concat([words.filter(pl.col("word") != ""), entries.join(words, on=TERM, how="anti")])
    return counted.sort("count", *TERM, descending=[True, False, False]).select(word=term(), count="count")


def _is_english(words: pl.DataFrame) -> bool:
    tokens, articles = words["count"].sum(), words.filter(word="the")["count"].sum()
    return tokens < TOKENS_TO_TELL_LANGUAGE or articles >= LEAST_SHARE_OF_THE * float(tokens)
