"""From small clusters of senses to a few topics: merge those whose documents are alike, and settle."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from structured_topics.documents.moves import best_fits, topic_sums
from structured_topics.documents.word_weights import Sparse
from structured_topics.graph.partition import Labels, number_topics
from structured_topics.graph.tree import Merges, cut_tree
from structured_topics.text.vectors import Matrix, unit

# A topic's word weights are raised to this power, so that it rests on many words and not on its commonest.
FLATTENING = 0.6
KEPT_IN_ROUND = 0.8  # The share of topics that is left after each round of merging
HALF_EVIDENCE = 60_000  # Words, each counted once in a document
MOST_CHOSEN = 40
LEADING_WORDS = 10
COMPANY = 5  # How much the company of a topic's leading words raises a word
NEAR = 0.01  # What modularity may fall short of the best, so that there are more topics
SLACK = 0.1  # Of a topic's mean volume

_ROWS_IN_CACHE = 1024


def membership(labels: Labels, size: int | None = None) -> Sparse:
    """Topics × items, with a 1 for each member."""
    members = np.flatnonzero(labels >= 0).astype(np.int32)
    shape = int(labels.max()) + 1 if size is None else size, len(labels)
    return Sparse((np.ones(len(members), np.float32), (labels[members], members)), shape=shape)


@dataclass(frozen=True)
class Space:
    """Documents as vectors over words, and what general English says of those words."""

    documents: Sparse
    general: Matrix

    @cached_property
    def evidence(self) -> float:
        """From 0 to 1: how much the collection itself shows of which words go together."""
        return 1 - 1 / (1 + (self.documents.nnz / HALF_EVIDENCE) ** 2)

    @property
    def trust(self) -> float:
        """The weight of general English. It helps where the collection shows little, and else misleads."""
        return 0.15 * (1 - self.evidence)

    @cached_property
    def _gists(self) -> Matrix:
        return self.documents @ self.general

    def word_scores(self, labels: Labels) -> Matrix:
        """Words × topics. A document's fit to each topic is its vector times this."""
        members = membership(labels)
        profiles = unit((members @ self.documents).toarray() ** FLATTENING)
        return profiles.T + self.trust * (self.general @ unit(members @ self._gists).T)

    def focus(self, labels: Labels) -> NDArray[np.float32]:
        """A factor for each word's weight, by how far above chance two of its uses share a cluster.

        Words of a genre, such as "patient" or "study", are in all clusters, and would else split by style.
        """
        members, squared = membership(labels), self.documents * self.documents
        sums, squares = (members @ self.documents).toarray().astype(np.float64), (members @ squared).toarray()
        together = np.maximum((sums.sum() / sums.sum(axis=1)) @ (sums**2 - squares), 0)
        pairs = np.maximum(sums.sum(axis=0) ** 2 - squares.sum(axis=0), 0)
        # A rare word is taken to have twenty more pairs, at a middling three times chance.
        prior = 20 * squares.sum(axis=0) / np.bincount(self.documents.indices)
        lift = (together + 3 * prior) / (pairs + prior)
        return (np.log1p(lift) ** (0.7 * self.evidence**2)).astype(np.float32)

    def settled(self, labels: Labels, passes: int) -> Labels:
        """Move each document to the topic that it fits best. A topic that would be emptied stays."""
        for _ in range(passes):
            moved = self._best_topics(labels)
            while len(lost := np.flatnonzero(np.bincount(moved, minlength=labels.max() + 1) == 0)):
                moved = np.where(np.isin(labels, lost), labels, moved)
            labels, changed = moved, np.mean(moved != labels)
            if changed < 0.002:
                break
        return labels

    def _best_topics(self, labels: Labels) -> Labels:
        """Each document is taken out of its own topic, where its rare words would hold it."""
        documents, starts = self.documents, self.documents.indptr[:-1]
        sums, places = topic_sums(documents, labels)
        profiles = Sparse((sums.data**FLATTENING, sums.indices, sums.indptr), sums.shape)
        squares = np.einsum("ij,ij->i", dense := profiles.toarray(), dense)
        without = np.maximum(sums.data.take(places) - documents.data, 1e-12) ** FLATTENING
        lost = np.add.reduceat(profiles.data.take(places) ** 2 - without**2, starts)
        own = np.add.reduceat(documents.data * without, starts)
        own /= np.sqrt(np.maximum(squares[labels] - lost, 1e-6))
        profiles.data /= np.repeat(np.sqrt(squares), np.diff(profiles.indptr))
        return best_fits(documents, profiles.T.toarray(order="C"), labels, own, self._general_fits(labels))

    def _general_fits(self, labels: Labels) -> Matrix:
        """Documents × topics by general English, again each without itself."""
        gists, centres = self._gists, membership(labels) @ self._gists
        fits = gists @ unit(centres).T
        for first in range(0, len(labels), _ROWS_IN_CACHE):
            rows = slice(first, first + _ROWS_IN_CACHE)
            own = np.einsum("ij,ij->i", gists[rows], unit(centres[labels[rows]] - gists[rows]))
            fits[rows][np.arange(len(own)), labels[rows]] = own
        fits *= self.trust
        return fits

    def links(self, labels: Labels) -> NDArray[np.float64]:
        """Topics × topics: the sum of the similarities of their documents, each without itself."""
        members, gists = membership(labels), np.sqrt(self.trust) * self._gists
        sums = np.hstack([(members @ self.documents).toarray(), members @ gists], dtype=np.float64)
        return np.maximum(sums @ sums.T - np.diag(members @ (1 + (gists * gists).sum(axis=1))), 0)


def merged_down(space: Space, labels: Labels, topics: int | None) -> Labels:
    """Each document's topic among so many. They merge in rounds, between which the documents move."""
    while True:
        labels = space.settled(labels, passes=3)
        if labels.max() + 1 == topics:
            break
        links = space.links(labels)
        merges = merge_order(links)
        wanted = topics or natural_number(links, merges)
        if len(links) <= wanted:
            break
        labels = cut_tree(merges, max(wanted, int(KEPT_IN_ROUND * len(links))))[labels]
    return number_topics(space.settled(labels, passes=10))


def merge_order(links: NDArray[np.float64]) -> Merges:
    """Pairs of topics, in the order in which their groups merge at the least loss of normalised association.

    That is the sum over the groups of the share of their links that stays inside (Shi and Malik 2000).
    """
    links, volume, merges = links.copy(), links.sum(axis=1), []
    inner, is_merged = links.diagonal(), np.zeros(len(links), bool)  # A view, which follows the links
    # Without this, a handful of documents that are like nothing else would stay a topic to the end.
    slack = SLACK * links.sum() / len(links) + 1e-9

    def losses_of(group: int) -> NDArray[np.float64]:
        apart = inner / (volume + slack)
        loss = (
            apart[group]
            + apart
            - (inner[group] + inner + 2 * links[group]) / (volume[group] + volume + slack)
        )
        loss[is_merged] = loss[group] = np.inf
        return loss

    losses = np.array([losses_of(group) for group in range(len(links))])
    for _ in range(len(links) - 1):
        host, guest = sorted(divmod(int(losses.argmin()), len(links)))
        links[host] += links[guest]
        links[:, host] += links[:, guest]
        volume[host] += volume[guest]
        is_merged[guest] = True
        # A merge changes no loss between other groups.
        losses[guest] = losses[:, guest] = np.inf
        losses[host] = losses[:, host] = losses_of(host)
        merges.append((host, guest))
    return np.array(merges, np.int64).reshape(-1, 2)


def natural_number(links: NDArray[np.float64], merges: Merges) -> int:
    """The most groups whose modularity is nearly that of the best cut."""
    modularities = []
    for size in range(1, min(len(links), MOST_CHOSEN) + 1):
        groups = membership(cut_tree(merges, size))
        shares = groups @ links @ groups.T / (links.sum() + 1e-9)
        modularities.append(shares.trace() - (shares.sum(axis=1) ** 2).sum())
    return int(np.flatnonzero(modularities >= max(modularities) - NEAR * abs(max(modularities)))[-1]) + 1


def place_senses(uses: Sparse, labels: Labels) -> Labels:
    """Each sense's topic: the one whose documents it marks out most."""
    relevance = _relevance(uses, labels)
    topics = relevance.argmax(axis=0)
    for topic in np.setdiff1d(np.arange(len(relevance)), topics):  # Every topic needs a sense.
        spare = np.flatnonzero(np.bincount(topics)[topics] > 1)
        topics[spare[relevance[topic, spare].argmax()]] = topic
    return topics.astype(np.int32)


def rank_senses(uses: Sparse, words: Labels, topics: Labels, labels: Labels) -> NDArray[np.int64]:
    """How well each sense's word tells what its topic is about; 1,000 for a topic's best.

    That is the word's relevance, raised if it shares documents with the topic's most relevant words.
    """
    documents = uses @ membership(words).T
    relevance, holders = _relevance(documents, labels), (documents > 0).astype(np.float32).tocsc()
    ranks = np.zeros(len(topics), np.int64)
    for topic, own in enumerate(relevance):
        members, word = np.unique(words[topics == topic], return_inverse=True)
        leading = members[np.argsort(-own[members], kind="stable")[:LEADING_WORDS]]
        votes = own[leading] * (members[:, None] != leading) + 1e-12
        company = np.average(npmi(holders[:, members], holders[:, leading]), axis=1, weights=votes)
        merit = own[members] * np.exp(COMPANY * company)
        ranks[topics == topic] = np.rint(1000 * merit / merit.max())[word]
    return ranks


def npmi(some: Sparse, others: Sparse) -> NDArray[np.float64]:
    """Normalised pointwise mutual information between two sets of columns of zeros and ones.

    It is -1 for columns that never meet, and 1 for those that always do (Bouma 2009).
    """
    both = (some.T @ others).toarray().astype(np.float64) / some.shape[0]
    chance = np.outer(some.sum(axis=0).astype(np.float64), others.sum(axis=0)) / some.shape[0] ** 2
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.select([both == 0, both == 1], [-1, 1], np.log(both / chance) / -np.log(both))


def _relevance(documents: Sparse, labels: Labels) -> NDArray[np.float64]:
    """Topics × columns: each column's term in the divergence of a topic from the whole collection."""
    weights = (membership(labels) @ documents.sqrt()).toarray().astype(np.float64) + 1e-9
    expected = np.outer(weights.sum(axis=1), weights.sum(axis=0)) / weights.sum()
    return weights * np.log(np.maximum(weights / expected, 1.001))
