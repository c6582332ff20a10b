"""Rebuild resources/word-vectors.npz, which word sense induction reads contexts with.

python scripts/build_word_vectors.py enwiki-2015.tsv.xz news-allsides.tsv.xz

The vectors are a truncated SVD of positive pointwise mutual information.
"""

import sys
from pathlib import Path

import numba
import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from structured_topics.text.documents import running_texts
from structured_topics.text.tagger import tag
from structured_topics.text.vectors import FILE, as_form, unit

FORMS = 25_000
NEIGHBOURS = 10_000  # The commonest forms, by which all are described
WINDOW = 5
DIMENSIONS = 128
SMOOTHING = 0.75
STEPS_IN_UNIT = 40  # Components are rounded to about four bits, so that the file packs well.


def ranked_tokens(paths: list[Path]) -> tuple[pl.DataFrame, NDArray[np.int32]]:
    """The forms by falling count, and the corpus as their ranks."""
    words = pl.concat(tag(texts).select(word=as_form(pl.col("token"))) for texts in running_texts(paths))[
        "word"
    ]
    forms = words.value_counts().sort("count", "word", descending=True)
    return forms, words.cast(pl.Enum(forms["word"])).to_physical().cast(pl.Int32).to_numpy()


@numba.njit
def cooccurrences(tokens: NDArray[np.int32]) -> NDArray[np.float32]:
    counts = np.zeros((FORMS, NEIGHBOURS), np.float32)
    for here, form in enumerate(tokens):
        for there in range(max(here - WINDOW, 0), min(here + WINDOW + 1, len(tokens))):
            if form < FORMS and tokens[there] < NEIGHBOURS and there != here:
                counts[form, tokens[there]] += 1
    return counts


def positive_pmi(counts: sparse.coo_array) -> sparse.csr_array:
    background = counts.sum(axis=0) ** SMOOTHING
    expected = counts.sum(axis=1)[counts.row] * (background / background.sum())[counts.col]
    return sparse.csr_array((np.log(counts.data / expected).clip(min=0), counts.coords), counts.shape)


def main(*paths: str) -> None:
    forms, tokens = ranked_tokens([Path(path) for path in paths])
    association = normalize(positive_pmi(sparse.coo_array(cooccurrences(tokens))))
    left, strengths, _ = randomized_svd(association, DIMENSIONS, n_oversamples=70, n_iter=3, random_state=0)
    vectors = unit(left * np.sqrt(strengths))
    np.savez_compressed(
        FILE,
        forms=np.array(forms["word"][:FORMS].to_list()),
        shares=(forms["count"][:FORMS].to_numpy() / len(tokens)).astype(np.float32),
        vectors=np.round(unit(vectors - vectors.mean(axis=0)) * STEPS_IN_UNIT).astype(np.int8),
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
