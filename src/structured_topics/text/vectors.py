"""The embedded word vectors, which the scripts of their names count from Wikipedia and news."""

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from structured_topics.bundle import bundled

FILE = bundled("resources/word-vectors.npz")
SUBJECTS_FILE = bundled("resources/subject-vectors.npz")

Matrix = NDArray[np.float32]


def unit(rows: NDArray) -> Matrix:
    """Scale each row to length 1. A row of zeros stays."""
    scaled = rows.astype(np.float32)
    lengths = np.sqrt(np.einsum("...i,...i", scaled, scaled))[..., None]
    scaled /= np.where(lengths > 0, lengths, 1)
    return scaled


def as_form(token: pl.Expr) -> pl.Expr:
    """The spelling under which a token has its vector."""
    return token.str.to_lowercase().str.replace_all("’", "'").str.replace_all(r"\d+([.,:]\d+)*", "0")


@dataclass(frozen=True)
class WordVectors:
    rows: dict[str, int]
    vectors: Matrix
    shares: Matrix  # Of all tokens in the corpora

    def look_up(self, form: str, lemma: str) -> tuple[Matrix, float]:
        """A word's vector, and its share of running text."""
        row = self.rows.get(form, self.rows.get(lemma))
        if row is not None:
            return self.vectors[row], self.shares[row]
        # A name or a term that the corpora lack gets a direction of its own, and so resembles only itself.
        size = self.vectors.shape[1]
        digest = np.frombuffer(hashlib.shake_128(lemma.encode()).digest(size), np.int8)
        return unit(digest + 0.5), 0.0


@cache
def word_vectors() -> WordVectors:
    """Of lower-case forms. Words are near if one could stand for the other."""
    return _read(FILE)


@cache
def subject_vectors() -> WordVectors:
    """Of singulars, without function words. Words are near if they occur in the same passages."""
    return _read(SUBJECTS_FILE)


def _read(file: Path) -> WordVectors:
    with np.load(file) as arrays:
        rows = {form: row for row, form in enumerate(arrays["forms"].tolist())}
        return WordVectors(rows, unit(arrays["vectors"]), arrays["shares"])
