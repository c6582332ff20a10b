"""Similar words from word vectors: word2vec or GloVe text, or a spaCy pipeline."""

import warnings
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from structured_topics.errors import InputError, InputWarning, excerpt, line_error
from structured_topics.files.streams import read_lines
from structured_topics.graph.csr import Graph
from structured_topics.graph.kernels import kernel
from structured_topics.thesaurus.build.ranking import offer, rank_rows

Vectors = Iterator[tuple[str, NDArray[np.float32]]]  # From the most frequent word down


def text_vectors(path: Path) -> Vectors:
    """A word and its numbers on each line, under word2vec's line of `words dimensions` or not."""
    promised, size, read = None, 0, 0
    for number, line in enumerate(read_lines(path), start=1):
        if not (cells := list(filter(None, line.replace("\t", " ").split(" ")))):
            continue
        if not size and len(cells) == 2 and all(map(str.isdecimal, cells)):
            promised, size = map(int, cells)
            continue
        size = size or len(cells) - 1
        # A few of GloVe's words hold spaces, so the numbers are counted from the right.
        words, vector = cells[:-size], _numbers(cells[-size:])
        if not words or vector is None or (len(words) > 1 and _numbers(words[-1:]) is not None):
            raise line_error(path, number, f"{excerpt(line)} is not a word and {size} finite numbers")
        read += 1
        yield " ".join(words), vector
    if promised not in (None, read):
        raise InputError(f"{path}: the first line promises {promised:,} words, but there are {read:,}")


def _numbers(cells: list[str]) -> NDArray[np.float32] | None:
    try:
        vector = np.array(cells, np.float32)
    except ValueError:
        return None
    return vector if np.isfinite(vector).all() else None


def spacy_vectors(pipeline: Path) -> Vectors:
    """spaCy's rows are in no order and several spellings share one, but its keys are in frequency order."""
    try:
        import spacy
    except ImportError as error:
        raise InputError(f"{pipeline} needs spaCy: pip install spacy") from error
    vocabulary = spacy.load(pipeline if pipeline.exists() else str(pipeline)).vocab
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


def similar_by_cosine(unit_vectors: NDArray[np.float32], neighbours: int, threads: int | None) -> Graph:
    def kernel(start: int, words: NDArray[np.int32], scores: NDArray[np.float32]) -> None:
        _offer_rows(unit_vectors[start : start + len(words)] @ unit_vectors.T, start, words, scores)

    # BLAS rounds differently as it splits a product among threads, so each product gets one.
    with threadpool_limits(1, "blas"):
        return rank_rows(kernel, len(unit_vectors), neighbours, threads)


@kernel()
def _offer_rows(
    cosines: NDArray[np.float32], start: int, words: NDArray[np.int32], scores: NDArray[np.float32]
) -> None:
    for row in range(len(cosines)):
        lowest = scores[row, -1]
        for other in range(cosines.shape[1]):
            if cosines[row, other] > lowest and other != start + row:
                offer(words[row], scores[row], other, cosines[row, other])
                lowest = scores[row, -1]
