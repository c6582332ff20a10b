"""Counts that are too many for memory. Each shard writes its own, and Polars sums them, a range at a time.

A tally is a folder of Parquet files with a `key`, which is a hash, a `count`, and what the key stands for.
Each file is sorted and named after its first and last key, so a range opens few of them.
"""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise
from pathlib import Path

import polars as pl

from structured_topics.thesaurus.build.hashes import hashed

ROWS_IN_FILE = 2**17
ROWS_IN_GROUP = 2**13  # What Polars can skip in a file, by the least and greatest key
RANGE_BITS = 32  # Keys that begin with the same bits are summed in one part.
CROWDED = 1.5


def write_tally(counts: pl.DataFrame, folder: Path) -> None:
    """`counts` is sorted by its keys."""
    folder.mkdir(parents=True)
    for rows in counts.iter_slices(ROWS_IN_FILE) if counts.height else [counts]:
        first, last = rows["key"][[0, -1]] if rows.height else (0, 0)
        rows.write_parquet(
            folder / f"{first}-{last}.parquet", compression="lz4", row_group_size=ROWS_IN_GROUP
        )


def keyed(counts: pl.DataFrame) -> pl.DataFrame:
    """Give a table of strings and their `count` its keys."""
    return counts.with_columns(key=hashed(counts.drop("count")))


def summed(counts: pl.DataFrame) -> pl.DataFrame:
    """A row for each key, in order. Sorting is several times as fast as a hash table of this size."""
    groups = counts.lazy().sort("key").group_by("key", maintain_order=True)
    return groups.agg(pl.exclude("key", "count").first(), pl.sum("count")).collect(engine="streaming")


def merged(tallies: Iterable[Path], rows: int) -> list[Callable[[], pl.DataFrame]]:
    """The sum of some tallies, as parts that read about so many rows each when called. Their keys rise."""
    files = {file: [*map(int, file.stem.split("-"))] for tally in tallies for file in tally.iterdir()}
    total = _scan(files).select(pl.len().cast(pl.Int64)).collect().item()
    parts = 1 + total // rows
    cuts = [(2**RANGE_BITS * part // parts) << (64 - RANGE_BITS) for part in range(parts + 1)]

    def part(low: int, high: int) -> pl.DataFrame:
        near = [file for file, (first, last) in files.items() if first <= high and last >= low]
        inside = pl.col("key").is_between(pl.lit(low, pl.UInt64), pl.lit(high, pl.UInt64))
        counts = _scan(near or [next(iter(files))]).filter(inside).collect(engine="streaming")
        if counts.height > CROWDED * rows:  # Every tally repeats the keys of a feature such as "the @".
            counts = pl.concat(map(summed, counts.iter_slices(rows)))
        return summed(counts)

    return [partial(part, start, stop - 1) for start, stop in pairwise(cuts)]


def _scan(files: Iterable[Path]) -> pl.LazyFrame:
    return pl.scan_parquet(list(files), glob=False)
