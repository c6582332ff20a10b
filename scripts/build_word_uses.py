"""Rebuild resources/word-uses.npy, by which a sense learns the contexts in which its word stands.

python scripts/build_word_uses.py enwiki-2015.tsv.xz

A use is a cluster of a word's contexts. It is given in the subject vectors, so run this whenever they change.
"""

import sys

import numpy as np
from build_subject_vectors import ranked_terms

from structured_topics.categorization.profiles import OFFSETS, WINDOW, context_weights, rarity
from structured_topics.categorization.uses import FILE
from structured_topics.graph.csr import tally
from structured_topics.text.tokens import Integers
from structured_topics.text.vectors import Matrix, subject_vectors, unit

TERMS = 18_000  # The commonest, which occur 80 times or more
USES = 6
CONTEXTS = 1_000  # For each term, at most
ROUNDS = 10


def contexts_at(places: Integers, corpus: Integers, vectors: Matrix, rarities: Matrix) -> Matrix:
    terms = corpus[places[:, None] + OFFSETS]
    tells = (terms < len(vectors)) & (terms != corpus[places, None])
    weights = context_weights(np.where(tells, rarities.take(terms, mode="clip"), 0))
    return tally(np.nonzero(tells)[0], terms[tells], weights[tells], (len(places), len(vectors))) @ vectors


def uses_among(contexts: Matrix) -> Matrix:
    """The sums of the clusters that spherical k-means finds in shuffled contexts."""
    # What all of a word's contexts share would hide how they differ.
    directions = unit(contexts - contexts.mean(axis=0))
    centres = directions[:USES]
    for _ in range(ROUNDS):
        members = np.eye(USES, dtype=np.float32)[(directions @ centres.T).argmax(axis=1)].T
        centres = unit(members @ directions)
    return members @ contexts


def main(*paths: str) -> None:
    terms, _, corpus = ranked_terms(list(paths))
    embedded = subject_vectors()
    if terms.tolist() != list(embedded.rows):
        sys.exit("The subject vectors have other terms. Rebuild them from this corpus first.")
    inner = corpus[WINDOW:-WINDOW]
    by_term = np.split(np.argsort(inner, kind="stable") + WINDOW, np.cumsum(np.bincount(inner))[:TERMS])
    random, rarities = np.random.default_rng(0), rarity(embedded.shares)
    uses = [
        uses_among(contexts_at(random.permutation(places)[:CONTEXTS], corpus, embedded.vectors, rarities))
        for places in by_term[:TERMS]
    ]
    # The signs of the components choose senses as well as their values do.
    np.save(FILE, np.packbits(np.array(uses) > 0, axis=-1))


if __name__ == "__main__":
    main(*sys.argv[1:])
