"""Word vectors as they are published: word2vec's text or binary format, GloVe, or a spaCy pipeline."""

import re
import warnings
from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from structured_topics.errors import InputError, InputWarning, excerpt, line_error
from structured_topics.files.streams import BLOCK_BYTES, PathLike, opened, read_lines, suffix_of
from structured_topics.text.spacy_pipelines import load_pipeline

Vectors = Iterator[tuple[str, NDArray[np.float32]]]  # From the most frequent word down


def is_binary(path: PathLike) -> bool:
    """Whether word2vec's line of `words dimensions` stands above something other than text."""
    with opened(path) as stream:
        start = stream.read(4096)
    header = re.match(rb"\d{1,10} (\d{1,6}) *\r?\n", start)
    # A float's bytes may look like a digit or a line break, but not like several numbers.
    if not header or re.match(rb"[^ \n]*( +[-+.\deE]+){%d}" % min(int(header[1]), 5), start[header.end() :]):
        return False
    return suffix_of(path) == ".bin" or re.search(rb"[\x00-\x08\x0e-\x1f]", start) is not None


def file_vectors(path: PathLike) -> Vectors:
    return _binary_vectors(path) if is_binary(path) else _text_vectors(path)


def _binary_vectors(path: PathLike) -> Vectors:
    """Each word, a space and its little-endian floats. Some programs add a line break."""
    with opened(path) as stream:
        promised, size = map(int, stream.readline().split())
        entry = re.compile(rb"\n?([^ ]{0,1000}) (.{%d})" % (4 * size), re.DOTALL)
        block, end = b"", 0
        for read in range(promised):
            if not (found := entry.match(block, end)):
                block = block[end:] + stream.read(BLOCK_BYTES + 4 * size)
                found = entry.match(block)
            if not found:
                raise _miscounted(path, promised, read)
            # word2vec cuts a long word off, even in the middle of a character.
            word, vector, end = found[1].decode(errors="ignore"), np.frombuffer(found[2], "<f4"), found.end()
            if not np.isfinite(vector).all() or re.search(r"[\t\n\0]", word):
                raise InputError(f"{path}: entry {read + 1:,} is not a word and {size} finite numbers")
            yield word, vector
        if (block[end:] + stream.read(2)).strip():
            raise InputError(f"{path}: more follows the {promised:,} words that the first line promises")


def _text_vectors(path: PathLike) -> Vectors:
    """A word and its numbers on each line, under word2vec's line of `words dimensions` or not."""
    promised, size, read = None, 0, 0
    for number, line in enumerate(read_lines(path), start=1):
        if not (cells := list(filter(None, line.replace("\t", " ").split(" ")))):
            continue
        if not size and len(cells) == 2 and all(map(str.isdecimal, cells)):
            promised, size = map(int, cells)
            continue
        size = size or len(cells) - 1
        # Published keys hold spaces (`Route 66`) or nothing else, so numbers are counted from the right.
        words, vector = cells[:-size], _numbers(cells[-size:])
        # A key's last part may instead be a number too many, unless the first two lines agree on the size.
        surplus = len(words) > 1 and not (promised and read) and _is_written_like(words[-1], cells[-size])
        if vector is None or len(vector) != size or surplus or not (words or line[0].isspace()):
            raise line_error(path, number, f"{excerpt(line)} is not a word and {size} finite numbers")
        read += 1
        yield " ".join(words), vector
    if promised is not None and promised != read:
        raise _miscounted(path, promised, read)


def _is_written_like(cell: str, number: str) -> bool:
    return _numbers([cell]) is not None and ("." in cell) == ("." in number)


def _miscounted(path: PathLike, promised: int, read: int) -> InputError:
    return InputError(f"{path}: the first line promises {promised:,} words, but there are {read:,}")


def _numbers(cells: list[str]) -> NDArray[np.float32] | None:
    try:
        vector = np.array(cells, np.float32)
    except ValueError:
        return None
    return vector if np.isfinite(vector).all() else None


def spacy_vectors(pipeline: str) -> Vectors:
    """spaCy's rows are in no order and several spellings share one, but its keys are in frequency order."""
    vocabulary = load_pipeline(pipeline).vocab
    seen = set()
    for key, row in vocabulary.vectors.key2row.items():
        if row not in seen:
            seen.add(row)
            yield vocabulary.strings[key], vocabulary.vectors.data[row]


def most_frequent(vectors: Vectors, max_words: int) -> tuple[list[str], NDArray[np.float32]]:
    """The first words, and their vectors at unit length. Numbers and marks are not words."""
    rows = list(islice((row for row in vectors if any(map(str.isalpha, row[0]))), max_words + 1))
    if len(rows) > max_words:
        warnings.warn(f"only the first {max_words:,} words are used (max_words)", InputWarning, stacklevel=2)
    kept = {word.strip(): vector for word, vector in reversed(rows[:max_words]) if vector.any()}
    if lost := len(rows[:max_words]) - len(kept):
        warnings.warn(
            f"{lost:,} vectors are zero or repeat a word, and are left out", InputWarning, stacklevel=2
        )
    if not kept:
        raise InputError("the input holds no word vectors")
    matrix = np.stack(list(kept.values()))
    return list(kept), matrix / np.linalg.norm(matrix, axis=1, keepdims=True)
