"""The two loops that move documents between topics: one sums each topic's words, and one chooses."""

import numpy as np
from numpy.typing import NDArray

from structured_topics.documents.word_weights import Sparse
from structured_topics.graph.kernels import kernel
from structured_topics.graph.partition import Labels
from structured_topics.text.vectors import Matrix


def topic_sums(documents: Sparse, labels: Labels) -> tuple[Sparse, NDArray[np.int32]]:
    """Topics × words, and for each entry of the documents the place in its `data` that it was added to."""
    order = np.argsort(labels, kind="stable")
    *arrays, places = _sums(
        documents.indptr, documents.indices, documents.data, labels, order, documents.shape[1]
    )
    return Sparse(tuple(arrays), shape=(labels.max() + 1, documents.shape[1])), places


@kernel()
def _sums(
    indptr: NDArray, words: NDArray, weights: Matrix, labels: Labels, order: NDArray, width: int
) -> tuple[Matrix, NDArray[np.int32], NDArray[np.int32], NDArray[np.int32]]:
    sums, columns = np.zeros(len(words), np.float32), np.empty(len(words), np.int32)
    bounds, places = np.zeros(labels.max() + 2, np.int32), np.empty(len(words), np.int32)
    latest, count, topic = np.full(width, -1), 0, 0  # A word's place in the last topic that had it
    for document in order:
        while topic < labels[document]:
            topic += 1
            bounds[topic] = count
        for entry in range(indptr[document], indptr[document + 1]):
            word = words[entry]
            if latest[word] < bounds[topic]:
                latest[word], columns[count] = count, word
                count += 1
            places[entry] = latest[word]
            sums[latest[word]] += weights[entry]
    bounds[-1] = count
    return sums[:count], columns[:count], bounds, places


def best_fits(documents: Sparse, profiles: Matrix, labels: Labels, own: Matrix, general: Matrix) -> Labels:
    """Each row's largest column of `documents @ profiles + general`. At its label, `own` is the product."""
    return _best_fits(documents.indptr, documents.indices, documents.data, profiles, labels, own, general)


@kernel()
def _best_fits(
    indptr: NDArray,
    words: NDArray,
    weights: Matrix,
    profiles: Matrix,
    labels: Labels,
    own: Matrix,
    general: Matrix,
) -> Labels:
    best, fits = np.empty(len(labels), np.int32), np.empty(profiles.shape[1], np.float32)
    for document, label in enumerate(labels):
        fits[:] = 0
        for entry in range(indptr[document], indptr[document + 1]):
            word, weight = words[entry], weights[entry]
            for topic in range(len(fits)):
                fits[topic] += weight * profiles[word, topic]
        fits[label] = own[document]
        for topic in range(len(fits)):
            fits[topic] += general[document, topic]
        best[document] = fits.argmax()
    return best
