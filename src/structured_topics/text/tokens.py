"""The tokeniser, for any language that writes spaces. Later steps work once for each distinct spelling."""

import html
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html.entities import html5

import numpy as np
import polars as pl
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Texts = Sequence[str | None] | pl.Series

# A match takes the white space before it, so the lengths of a text's matches add up to their offsets.
TOKEN = r"""(?x) \s* (?:
      (?:[A-Za-z]\.){2,}                                                            # U.S., e.g.
    | (?:Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|Sen|Rep|Gov|Gen|Lt|Col|Rev|Inc|Corp|vs|[A-Z])\.
    | [A-Za-z]\#                                                                    # C#
    | [0-9]+(?:[.,:][0-9]+)+
    | [A-Za-z]+n['’]t
    | ['’](?:s|re|ve|ll|d|m)(?-u:\b)
    | (?:O['’])? \w+ (?:(?:[-‐‑&]|['’][єїюя]|·l)\w+)* (?:\+\+)?                     # O'Hare, AT&T, м'яч, C++
    | \S
)"""
# What stands for another character or for none: HTML entities, soft hyphens and other invisible joiners
_MARKUP = "&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});|\xad(?:\r?\n)?|[\u2060\ufeff]"
_PLACES = ("text", "start", "end", "opens_line")


@dataclass(frozen=True)
class Tokens:
    """The tokens of several texts, in their order. Every array has an item a token.

    `texts[text][start:end]` is a token as it was written, and `spellings[spelling]` is its clean form.
    """

    spellings: list[str]
    spelling: Integers
    text: Integers
    start: Integers
    end: Integers
    opens_line: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.spelling)

    def __getitem__(self, chosen: NDArray) -> "Tokens":
        return Tokens(
            self.spellings, self.spelling[chosen], *(getattr(self, name)[chosen] for name in _PLACES)
        )

    def __add__(self, other: "Tokens") -> "Tokens":
        """These tokens and then the others, which are of the same texts."""
        spelling = np.append(self.spelling, other.spelling + len(self.spellings))
        arrays = (np.append(getattr(self, name), getattr(other, name)) for name in _PLACES)
        return Tokens(self.spellings + other.spellings, spelling, *arrays)

    def words(self) -> "Tokens":
        """The words and numbers, without marks and endings such as `'s`. The spellings stay as they are."""
        is_word = pl.Series(self.spellings, dtype=pl.String).str.contains(r"^_*[\p{L}\p{N}]").to_numpy()
        return self[np.flatnonzero(is_word[self.spelling])]


def tokenize(texts: Texts) -> Tokens:
    """Find the words, numbers and marks of each text, with their offsets in characters. None is empty."""
    plain, as_written = _without_markup(as_series(texts))
    found = plain.str.extract_all(TOKEN)
    sizes = found.list.len().to_numpy().astype(np.int64)
    matches, match = numbered(found.filter(sizes > 0).explode())
    stripped = matches.str.strip_chars_start()
    spellings, spelling = numbered(_clean(stripped))

    text = np.repeat(np.arange(len(sizes)), sizes)
    offsets = np.zeros(len(match) + 1, np.int64)
    np.cumsum(matches.str.len_chars().to_numpy()[match], out=offsets[1:])
    end = offsets[1:] - np.repeat(offsets[np.cumsum(sizes) - sizes], sizes)
    start = end - stripped.str.len_chars().to_numpy()[match]
    opens_line = matches.str.contains("\n", literal=True).to_numpy()[match]
    return Tokens(
        spellings.to_list(), spelling[match], text, as_written(text, start), as_written(text, end), opens_line
    )


def as_series(texts: Texts) -> pl.Series:
    try:
        return pl.Series(texts, dtype=pl.String).fill_null("")
    except UnicodeEncodeError:  # Half a surrogate pair, as from JSON that was cut inside an emoji
        return pl.Series([(text or "").encode(errors="replace").decode() for text in texts])


def numbered(strings: pl.Series) -> tuple[pl.Series, Integers]:
    """The distinct strings in order of appearance, and each string's index among them."""
    hashes = strings.hash()  # Of 64 bits. Comparing the strings themselves would take three times as long.
    first = hashes.arg_unique()
    index = hashes.replace_strict(hashes.gather(first), np.arange(len(first)), return_dtype=pl.Int64)
    return strings.gather(first), index.cast(pl.Int64).to_numpy()


def _clean(spellings: pl.Series) -> pl.Series:
    """Ligatures as their letters, and one code for each accent and hyphen. "™" does not become a word."""
    odd = spellings.str.contains(r"^\w.*[^\x00-\x7f]|^[\w&&[^\x00-\x7f]]").arg_true()
    cleaned = spellings.gather(odd).str.normalize("NFKC").str.replace_all("‐", "-", literal=True)
    return spellings.clone().scatter(odd, cleaned)


def _without_markup(texts: pl.Series) -> tuple[pl.Series, Callable[[Integers, Integers], Integers]]:
    """The texts as a reader sees them, and a function from `text, offset` there to the offset as written."""
    marked = texts.str.contains(_MARKUP).arg_true()
    if marked.is_empty():
        return texts, lambda _, offset: offset
    plain, places, shifts = [], [-1], [0]
    rows = texts.gather(marked)
    for index, text, found in zip(marked, rows, rows.str.extract_all(_MARKUP).to_list(), strict=True):
        places.append(index << 32)
        shifts.append(0)
        pieces, end = list[str](), 0
        for markup in found:
            start, meaning = text.index(markup, end), _meaning(markup)
            pieces += text[end:start], meaning
            end = start + len(markup)
            shifts.append(shifts[-1] + len(markup) - len(meaning))
            places.append((index << 32) + end - shifts[-1])
        places.append((index + 1) << 32)
        shifts.append(0)
        plain.append("".join([*pieces, text[end:]]))

    def as_written(text: Integers, offset: Integers) -> Integers:
        """Offsets rise, so the few places are sought among them."""
        firsts = np.searchsorted((text << 32) + offset, places)
        return offset + np.repeat(shifts, np.diff(firsts, append=len(offset)))

    return texts.clone().scatter(marked, plain), as_written


def _meaning(written: str) -> str:
    if not written.startswith("&"):
        return ""
    # `unescape` alone would read "R&notes;" as "R¬es;".
    character = html.unescape(written) if written[1] == "#" else html5.get(written[1:], written)
    return character.strip("\xad\u2060\ufeff")
