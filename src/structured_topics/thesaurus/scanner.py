"""Cutting lists written `name:weight,name:weight` into their items, and numbering the names.

A thesis-size thesaurus has 15 million items, but under a million distinct names.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from structured_topics.graph.kernels import kernel

Bytes = NDArray[np.uint8]
Ints = NDArray[np.int32]

SPACE, HASH, PLUS, COMMA, MINUS, DOT, ZERO, COLON = b" #+,-.0:"
LOWER_A, LOWER_E, LOWER_Z = b"aez"
CASE_BIT = 32
LIGHTEST = float(np.finfo(np.float32).smallest_subnormal)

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


@dataclass(frozen=True)
class Items:
    rows: Ints
    names: Spans
    weights: NDArray[np.float32]
    bad_row: int  # The first that is malformed, or -1


def scan(lists: pl.Series, with_senses: bool) -> Items:
    whole = spans_of(lists)
    room = np.count_nonzero(whole.text == COLON)
    rows, starts, ends = (np.empty(room, np.int32) for _ in range(3))
    weights = np.empty(room, np.float32)
    count, bad_row = _cut(whole.text, whole.ends, with_senses, rows, starts, ends, weights)
    return Items(rows[:count], Spans(whole.text, starts[:count], ends[:count]), weights[:count], bad_row)


@intrinsic
def _pointer(typing: Any, array: Any) -> Any:
    """A contiguous array's first address, valid while someone holds the array.

    Helpers that are given the array itself count references to it, which takes longer than their work.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.make_array(array)(context, builder, arguments[0]).data

    return (types.CPointer(array.dtype)(array), emit) if array.is_c_contig else None


@kernel()
def _cut(
    whole: Bytes, bounds: Ints, with_senses: bool, rows: Ints, starts: Ints, ends: Ints, weights: NDArray
) -> tuple[int, int]:
    """Names hold commas and colons, so an item ends only where `:weight` meets a separator."""
    text: Bytes = _pointer(whole)  # type: ignore[call-arg]
    count = at = 0
    for row in range(len(bounds)):
        end = bounds[row]
        start = at = _skip_separators(text, at, end)
        has_commas = False
        while at < end:
            at += 1
            if text[at - 1] != COLON or at - 1 == start:
                continue
            weight, after = _number(text, at, end)
            closed = after == end or text[after] == COMMA or text[after] == SPACE
            if after == at or not closed:
                continue
            if _ends_in_sense_id(text, start, at - 1) if with_senses else _is_gap(text, after, end):
                rows[count], starts[count], ends[count] = row, start, at - 1
                weights[count] = LIGHTEST if 0 < weight < LIGHTEST else weight  # 0 would drop the edge.
                count += 1
                start = at = _skip_separators(text, min(after + 1, end), end)
                if with_senses and has_commas and _is_tab(text, after, at):
                    start = at = end  # The column of hypernyms follows.
                has_commas |= after < end and text[after] == COMMA
        if start < end:
            return count, row
    return count, -1


@kernel(inline="always")
def _skip_separators(text: Bytes, at: int, end: int) -> int:
    """Skip spaces and empty items, but not a comma that starts a word, as in `,#NP#0` or `,000`."""
    while at < end:
        following = text[at + 1] if at + 1 < end else SPACE
        is_letter = LOWER_A <= following | CASE_BIT <= LOWER_Z or following > 127
        starts_word = following != SPACE and following != COMMA and not is_letter
        if text[at] != SPACE and (text[at] != COMMA or starts_word):
            break
        at += 1
    return at


@kernel(inline="always")
def _is_gap(text: Bytes, at: int, end: int) -> bool:
    """Without sense ids one space is no separator: `3:16 sermon` may be a word."""
    return at + 1 >= end or text[at] == COMMA or text[at + 1] == SPACE or text[at + 1] == COMMA


@kernel(inline="always")
def _is_tab(text: Bytes, start: int, end: int) -> bool:
    """Whether this is a tab that an editor has turned into spaces."""
    at = start
    while at < end and text[at] == SPACE:
        at += 1
    return at == end > start + 1


@kernel(inline="always")
def _ends_in_sense_id(text: Bytes, start: int, end: int) -> bool:
    at = end - 1
    while at > start and (0 <= text[at] - ZERO <= 9 or text[at] == DOT):
        at -= 1
    return at < end - 1 and text[at] == HASH


@kernel(inline="always")
def _digits(text: Bytes, at: int, end: int, value: float) -> tuple[float, float, int]:
    """Append the digits at `at` to a value. Also gives 10 to the power of their number, and their end."""
    scale = 1.0
    while at < end and 0 <= text[at] - ZERO <= 9:
        value, scale, at = 10 * value + (text[at] - ZERO), 10 * scale, at + 1
    return value, scale, at


@kernel(inline="always")
def _number(text: Bytes, start: int, end: int) -> tuple[float, int]:
    """The decimal number at `start` and its end, which is `start` if there is none."""
    negative = start < end and text[start] == MINUS
    value, whole, at = _digits(text, start + negative, end, 0.0)
    fraction = 1.0
    if at < end and text[at] == DOT:
        value, fraction, at = _digits(text, at + 1, end, value)
    if whole * fraction == 1:
        return 0.0, start
    value /= -fraction if negative else fraction
    if at + 1 < end and text[at] | CASE_BIT == LOWER_E:
        sign = text[at + 1]
        exponent, scale, after = _digits(text, at + 1 + (sign in (MINUS, PLUS)), end, 0.0)
        if scale > 1:
            return value * 10.0 ** (-exponent if sign == MINUS else exponent), after
    return value, at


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
