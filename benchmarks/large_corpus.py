"""A made-up corpus of any size, from the real ones. It is for measuring time and memory, not topics.

The real text comes first, and is then repeated with two changes, without which nothing would grow but counts.
Rare words get new spellings, as many as Heaps' law asks for with the exponent of the real text. And some
words are swapped for others of the same shape and frequency, which gives new contexts and phrases.
"""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from benchmarks.harness import DATA, OUTPUT
from structured_topics.files.streams import write_lines
from structured_topics.text.documents import running_texts
from structured_topics.text.tokens import numbered

CORPORA = {"enwiki-2015.tsv.xz": "paragraph", "news-allsides.tsv.xz": "text"}
KEPT_WORDS = 300  # The most frequent ones hold sentences together.
SWAPPED = 0.3  # Of the other words. Distinct pairs of words then grow about as fast as in the real text.
REACH = 200  # In ranks of frequency
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def real_text(name: str) -> Iterator[str]:
    """In blocks of paragraphs."""
    for texts in running_texts(DATA / "corpora" / name, CORPORA[name]):
        yield "\n".join(texts).replace(" ¶ ", "\n")


def large_corpus(millions: int) -> Path:
    """A plain file of so many million words. A smaller one is the start of a larger one."""
    path = OUTPUT / "corpora" / f"made-{millions}m.txt"
    if not path.exists():
        write_lines(path, _first_words(_endless(), millions * 10**6))
    return path


def _first_words(blocks: Iterator[str], wanted: int) -> Iterator[str]:
    while wanted > 0:
        yield (block := next(blocks))
        wanted -= block.count(" ") + block.count("\n")


def _endless() -> Iterator[str]:
    chance = np.random.default_rng(0)
    pieces, blocks = _in_pieces([block for name in CORPORA for block in real_text(name)])
    blocks = [blocks[number] for number in chance.permutation(len(blocks))]
    counts = np.bincount(np.concatenate(blocks))
    is_word = pieces.str.contains(r"^\p{L}{3,}$").to_numpy()
    exponent = _heaps_exponent(blocks, is_word)
    rarest = np.flatnonzero(is_word)[np.argsort((counts + 10 * chance.random(len(counts)))[is_word])]
    alike, place = _by_shape_and_frequency(pieces, counts, is_word)
    for block in blocks:
        yield pieces.gather(block).str.join().item()
    for copy in count(1):
        renamed = rarest[: round(len(rarest) * ((copy + 1) ** exponent - copy**exponent))]
        old, infix = pieces.gather(renamed), SYLLABLES[copy % 70] + SYLLABLES[copy // 70 % 70]
        spellings = pieces.clone().scatter(renamed, old.str.head(1) + infix + old.str.slice(1))
        may_go = place >= 0
        may_go[renamed] = False
        for block in blocks:
            swapped = np.flatnonzero(may_go[block] & (chance.random(len(block)) < SWAPPED))
            others = place[block[swapped]] + chance.integers(-REACH, REACH + 1, len(swapped))
            changed = block.copy()
            changed[swapped] = alike.take(others, mode="wrap")
            yield spellings.gather(changed).str.join().item()


def _in_pieces(blocks: list[str]) -> tuple[pl.Series, list[NDArray]]:
    """The distinct words and runs of other characters, and each block as numbers of those."""
    own = [numbered(pl.Series([block]).str.extract_all(r"\w+|\W+").explode()) for block in blocks]
    pieces, numbers = numbered(pl.concat([distinct for distinct, _ in own]))
    starts = np.cumsum([0, *(len(distinct) for distinct, _ in own)])
    return pieces, [
        numbers[start + rows].astype(np.int32) for start, (_, rows) in zip(starts, own, strict=False)
    ]


def _heaps_exponent(blocks: list[NDArray], is_word: NDArray) -> float:
    """From the growth of the vocabulary between a quarter of the text and all of it."""
    quarter = np.concatenate(blocks[: len(blocks) // 4])
    known = np.count_nonzero(np.bincount(quarter, minlength=len(is_word))[is_word])
    return float(np.log(is_word.sum() / known) / np.log(sum(map(len, blocks)) / len(quarter)))


def _by_shape_and_frequency(pieces: pl.Series, counts: NDArray, is_word: NDArray) -> tuple[NDArray, NDArray]:
    """The words that may be swapped, with like ones together, and each piece's place among them or -1."""
    table = pl.DataFrame({"piece": pieces, "count": counts}).with_row_index().filter(is_word)
    shape = pl.col("piece").str.contains(r"^\p{Lu}"), pl.col("piece").str.extract("(s|ed|ing|ly)$")
    alike = table.sort("count", "index", descending=True)[KEPT_WORDS:].sort(*shape, maintain_order=True)[
        "index"
    ]
    place = np.full(len(pieces), -1, np.int32)
    place[alike.to_numpy()] = np.arange(len(alike))
    return alike.to_numpy(), place
