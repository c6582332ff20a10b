"""Rebuild resources/subject-vectors.npz, by which texts are categorized and words are given their sense.

python scripts/build_subject_vectors.py enwiki-2015.tsv.xz

The word vectors have a narrow window, and so join words of one kind. These have a wide one without function
words, and join the words of one subject: "river" is near "bank", "flood" and "upstream".
"""

import sys

import numba
import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from structured_topics.categorization.vocabulary import Vocabulary
from structured_topics.text.documents import read_documents
from structured_topics.text.tokens import Integers, tokenize
from structured_topics.text.vectors import SUBJECTS_FILE, unit

TERMS = 40_000
NEIGHBOURS = 8_000  # The commonest terms, by which all are described
WINDOW = 20
DIMENSIONS = 200
SMOOTHING = 0.75
STEPS_IN_UNIT = 50  # Components are rounded to about four bits, so that the file packs well.


def ranked_terms(paths: list[str]) -> tuple[NDArray[np.str_], NDArray, Integers]:
    """The commonest terms, their shares of running text, and the corpus as the ranks of its terms."""
    vocabulary, batches, length = Vocabulary(), [], 0
    for documents in read_documents(paths):
        batches.append(vocabulary.add_words(documents["text"])[0])
        length += len(tokenize(documents["text"]).words())
    terms, corpus = np.array(list(vocabulary.rows), object), np.concatenate(batches)
    corpus = corpus[np.array([term.isalpha() and len(term) > 1 for term in terms])[corpus]]
    counts = np.bincount(corpus)
    order = np.argsort(-counts, kind="stable")
    return terms[order[:TERMS]].astype(str), counts[order[:TERMS]] / length, np.argsort(order)[corpus]


@numba.njit
def cooccurrences(corpus: Integers) -> NDArray[np.float32]:
    counts = np.zeros((TERMS, NEIGHBOURS), np.float32)
    for here in np.flatnonzero(corpus < TERMS):
        for there in range(max(here - WINDOW, 0), min(here + WINDOW + 1, len(corpus))):
            if corpus[there] < NEIGHBOURS and corpus[there] != corpus[here]:
                counts[corpus[here], corpus[there]] += 1 - abs(there - here) / (WINDOW + 1)
    return counts


def main(*paths: str) -> None:
    terms, shares, corpus = ranked_terms(list(paths))
    background = (shares[:NEIGHBOURS] ** SMOOTHING).astype(np.float32)
    association = normalize(cooccurrences(corpus), "l1", copy=False)
    association *= background.sum() / background
    np.log(association.clip(min=1, out=association), out=association)  # Positive pointwise mutual information
    rows = normalize(sparse.csr_array(association))
    left, strengths, _ = randomized_svd(rows, DIMENSIONS, n_oversamples=70, n_iter=3, random_state=0)
    vectors = unit(left * np.sqrt(strengths))
    rounded = np.round(unit(vectors - vectors.mean(axis=0)) * STEPS_IN_UNIT).astype(np.int8)
    np.savez_compressed(SUBJECTS_FILE, forms=terms, shares=shares.astype(np.float32), vectors=rounded)


if __name__ == "__main__":
    main(*sys.argv[1:])
