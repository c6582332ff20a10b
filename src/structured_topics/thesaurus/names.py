"""Numbers for names. A thesis-size thesaurus has 15 million items, but under a million distinct names."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from structured_topics.graph.kernels import kernel

Bytes = NDArray[np.uint8]
Ints = NDArray[np.int32]

END = 0xFF  # Follows each name; UTF-8 never uses this byte.
NUMBER = 0xFFFFFFFF
AHEAD = 64


class Spans(NamedTuple):
    """Strings as stretches of one text."""

    text: Bytes
    starts: Ints
    ends: Ints


def spans_of(strings: pl.Series) -> Spans:
    text = np.frombuffer(strings.str.join("").cast(pl.Binary).item(), np.uint8)
    lengths = strings.str.len_bytes().to_numpy().astype(np.int32)
    ends = lengths.cumsum(dtype=np.int32)
    return Spans(text, ends - lengths, ends)


class Names:
    """A hash table from names to the numbers 0, 1, 2 … in the order they are met."""

    def __init__(self) -> None:
        self._slots = np.zeros(1, np.int64)
        self._pool = np.empty(0, np.uint8)
        self._bounds = np.zeros(1, np.int64)
        self._count = 0

    def number(self, names: Spans) -> Ints:
        text, starts, ends = names
        self._reserve(self._count + len(starts), self._bounds[self._count] + len(text) + len(starts))
        numbers = np.empty(len(starts), np.int32)
        table = self._slots, self._pool, self._bounds
        self._count = _intern(text, starts, ends, *table, self._count, numbers)
        return numbers

    def strings(self) -> pl.Series:
        names = self._pool[: self._bounds[self._count]].tobytes().split(bytes([END]))
        return pl.Series(names[:-1], dtype=pl.Binary).cast(pl.String)

    def _reserve(self, names: int, size: int) -> None:
        if size > len(self._pool):
            self._pool = _grown(self._pool, 2 * size)
        if 5 * names > 4 * len(self._slots):
            self._slots = _rehashed(self._slots, np.zeros(1 << (2 * names).bit_length(), np.int64))
            self._bounds = _grown(self._bounds, len(self._slots))


def _grown(array: NDArray, size: int) -> NDArray:
    larger = np.empty(size, array.dtype)
    larger[: len(array)] = array
    return larger


@kernel()
def _hashes(text: Bytes, starts: Ints, ends: Ints) -> NDArray[np.int64]:
    """31 bits of FNV-1a, mixed once more."""
    codes = np.empty(len(starts), np.int64)
    for item in range(len(starts)):
        code = np.uint64(0xCBF29CE484222325)
        for at in range(np.uint64(starts[item]), np.uint64(ends[item])):
            code = (code ^ np.uint64(text[at])) * np.uint64(0x100000001B3)
        codes[item] = (code * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(33)
    return codes


@kernel()
def _intern(
    text: Bytes, starts: Ints, ends: Ints, slots: NDArray, pool: Bytes, bounds: NDArray, count: int, out: Ints
) -> int:
    """Open addressing. A slot holds a name's hash above its number plus one, and 0 if it is free."""
    mask, codes = len(slots) - 1, _hashes(text, starts, ends)
    for item in range(len(starts)):
        if item % AHEAD == 0:  # A loop with no branch lets the cache misses of the next items overlap.
            for later in range(item, min(item + AHEAD, len(starts))):
                out[later] = pool[bounds[max((slots[codes[later] & mask] & NUMBER) - 1, 0)]]
        start, length, slot = starts[item], ends[item] - starts[item], codes[item] & mask
        while slots[slot]:
            number = (slots[slot] & NUMBER) - 1
            if slots[slot] >> 32 == codes[item] and bounds[number + 1] - bounds[number] == length + 1:
                difference = 0
                for offset in range(np.uint64(length)):
                    difference |= text[np.uint64(start) + offset] ^ pool[np.uint64(bounds[number]) + offset]
                if difference == 0:
                    break
            slot = (slot + 1) & mask
        else:
            number, count = count, count + 1
            slots[slot] = codes[item] << 32 | count
            bounds[count] = bounds[number] + length + 1
            for offset in range(length):
                pool[bounds[number] + offset] = text[start + offset]
            pool[bounds[count] - 1] = END
        out[item] = number
    return count


@kernel()
def _rehashed(old: NDArray, new: NDArray) -> NDArray:
    mask = len(new) - 1
    for entry in old:
        if entry:
            slot = (entry >> 32) & mask
            while new[slot]:
                slot = (slot + 1) & mask
            new[slot] = entry
    return new
