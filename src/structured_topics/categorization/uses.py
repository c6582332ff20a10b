"""What stands around a sense, learnt from its word's uses: clusters of the word's contexts in Wikipedia.

A sense's neighbours tell only what kind of thing it is, and "loan" and "deposit" are no kind of bank.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from structured_topics.bundle import bundled
from structured_topics.categorization.profiles import Profiles
from structured_topics.text.tokens import Integers
from structured_topics.text.vectors import Matrix, subject_vectors, unit

FILE = bundled("resources/word-uses.npy")

WEIGHT = 6  # Of a sense's uses, beside 1 for its neighbours
SHARPNESS = 4  # A sense's claim to a use is exp(SHARPNESS × their fit in standard deviations).
DOUBT = 0.3  # So much of an empty use is in each mean, so that a sense that wins no use keeps its profile.


@cache
def _packed_uses() -> NDArray[np.uint8]:
    """For the first terms of the subject vectors, a few vectors each, with a bit for a component's sign."""
    return np.load(FILE)


class SenseUses:
    """Shares each word's uses among its senses when the word is first met, and remembers the result.

    The arrays have a row for each sense, and take memory only as their pages are written.
    """

    def __init__(self, profiles: Profiles, is_english: bool) -> None:
        self._profiles = profiles
        self._uses = _packed_uses() if is_english else _packed_uses()[:0]
        senses, dimensions = len(profiles.degree), subject_vectors().vectors.shape[1]
        self._is_learnt = np.zeros(len(profiles.sense_counts), bool)
        self.neighbours = np.zeros((senses, dimensions), np.float32)
        # Its product with a context is their fit, in standard deviations of the fit with ordinary text.
        self.expected = np.zeros((senses, dimensions), np.float32)
        self.usual_fit = np.zeros(senses, np.float32)  # With the mean of all uses of the sense's word

    def learn(self, terms: Integers) -> None:
        """Fill the rows of all senses of the terms."""
        new = np.unique(terms[~self._is_learnt[terms]])
        counts = self._profiles.sense_counts[new]
        for count in np.unique(counts):
            self._learn_group(new[counts == count])
        self._is_learnt[new] = True  # Last, since other threads may read the rows from now on

    def _learn_group(self, terms: Integers) -> None:
        """The terms have equally many senses, so arrays have an axis for terms and one for their senses."""
        senses = self._profiles.senses_of(terms)[1].reshape(len(terms), -1)
        neighbours = self._profiles.of_senses(senses.ravel()).reshape(*senses.shape, -1)
        uses = self._of_terms(terms)
        shares = softmax(SHARPNESS * self._standardised(neighbours) @ uses.transpose(0, 2, 1), axis=1)
        won = shares @ uses / (shares.sum(axis=2, keepdims=True) + DOUBT)
        expected = self._standardised(neighbours + WEIGHT * won)
        self.neighbours[senses], self.expected[senses] = neighbours, expected
        self.usual_fit[senses] = np.einsum("tsd,td->ts", expected, uses.mean(axis=1))

    def _of_terms(self, terms: Integers) -> Matrix:
        """Phrases, rare words and those of other languages have only zeros."""
        is_listed = terms < len(self._uses)
        uses = np.zeros((len(terms), self._uses.shape[1], self.expected.shape[1]), np.float32)
        uses[is_listed] = unit(np.unpackbits(self._uses[terms[is_listed]], axis=-1) - np.float32(0.5))
        return uses

    def _standardised(self, profiles: Matrix) -> Matrix:
        """A vague sense is near to all text, so a fit is measured against its spread in ordinary text."""
        rows = profiles.reshape(-1, profiles.shape[-1])
        return (rows / self._profiles.spread(rows)[:, None]).reshape(profiles.shape)
