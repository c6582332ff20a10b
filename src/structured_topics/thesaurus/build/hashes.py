"""Hashes on which all shards agree. Those of Polars may change with its version, and so between nodes."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from structured_topics.graph.kernels import kernel
from structured_topics.graph.random_numbers import scrambled

Hashes = NDArray[np.uint64]


def hashed(table: pl.DataFrame) -> Hashes:
    """64 bits for each row of a table of strings."""
    rows = table.select(pl.concat_str(pl.all(), separator="\t")).to_series()
    content = np.frombuffer(rows.str.join().cast(pl.Binary).item(), np.uint8)
    return _of_bytes(content, rows.str.len_bytes().to_numpy(writable=True))


@kernel()
def _of_bytes(content: NDArray[np.uint8], lengths: NDArray[np.uint32]) -> Hashes:
    """FNV-1a, whose high bits are poorly mixed until they are scrambled."""
    hashes, start = np.empty(len(lengths), np.uint64), 0
    for row, length in enumerate(lengths):
        bits = np.uint64(0xCBF29CE484222325)
        for at in range(start, start + length):
            bits = (bits ^ np.uint64(content[at])) * np.uint64(0x100000001B3)
        hashes[row] = scrambled(bits)
        start += length
    return hashes


@kernel()
def paired(firsts: Hashes, seconds: Hashes) -> Hashes:
    """A hash for each ordered pair."""
    hashes = np.empty(len(firsts), np.uint64)
    for row in range(len(hashes)):
        hashes[row] = scrambled(scrambled(firsts[row]) + seconds[row])
    return hashes
