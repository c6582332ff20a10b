"""The thesis's three methods (16.2.4 to 16.2.6): cosines of TF-IDF vectors, a topic being a document."""

import threading
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from Stemmer import Stemmer

from structured_topics.categorization.index import Hits, Index, Members, Scored, plain_reasons
from structured_topics.categorization.vocabulary import Found, Vocabulary
from structured_topics.graph.csr import tally
from structured_topics.text.tagger import NOUNS, tag
from structured_topics.text.tokens import Integers

NOUN_BOOST = 10


def stem_index(members: Members) -> Index:
    """Method 1: every word but the stop words, matched by its stem. A phrase counts as its words."""
    stemmer, lock = Stemmer("english", 0), threading.Lock()

    def stem(word: str) -> str:
        with lock:  # A stemmer has state, and a server has threads.
            return stemmer.stemWord(word)

    stems = Vocabulary(members.language, stem if members.language == "en" else None)
    terms, senses = stems.add_words(members.words)
    return _index(terms, members.column[senses], (len(stems), members.topic_count), stems.find)


def noun_index(members: Members) -> Index:
    """Method 2: the nouns, names and phrases, matched whole in the singular or plural."""

    def find(texts: list[str]) -> Found:
        found = nouns.find(texts)
        if members.language != "en":  # The tagger knows no other.
            return found
        tagged, words = tag(texts), found.tokens
        text, start, end = tagged["text", "start", "end"].to_numpy().T
        noun_ends = (text << 32 | end)[tagged["pos"].is_in(NOUNS).to_numpy()]
        opens_token = np.isin(words.text << 32 | words.start, text << 32 | start)
        return found[np.flatnonzero(opens_token & np.isin(words.text << 32 | words.end, noun_ends))]

    nouns = Vocabulary(members.language)
    terms = nouns.add_entries(members.words)
    return _index(terms, members.column, (len(nouns), members.topic_count), find)


def combined_index(members: Members) -> Index:
    """Method 3: 10 × method 2 + method 1, divided by 11 to stay between 0 and 1."""
    nouns, stems = noun_index(members), stem_index(members)
    weights = [index([]).hits.weights for index in (nouns, stems)]
    stacked = sparse.vstack(weights, "csr")

    def score(texts: list[str]) -> Scored:
        exact, loose = nouns(texts), stems(texts)
        words = exact.hits.words + loose.hits.words
        term = np.concatenate([exact.hits.term, loose.hits.term + weights[0].shape[0]])
        order = np.lexsort((-words.end, words.start, words.text))
        scores = (NOUN_BOOST * exact.scores + loose.scores) / (NOUN_BOOST + 1)
        return Scored(scores, Hits(words[order], term[order], stacked), loose.reasons)

    return score


def _index(
    terms: Integers, columns: Integers, shape: tuple[int, int], find: Callable[[list[str]], Found]
) -> Index:
    holders = np.diff(tally(terms, columns, np.ones(len(terms)), shape).indptr)
    idf = 1 + np.log((1 + shape[1]) / (1 + holders))
    weights = tally(terms, columns, _weights(columns, terms, idf), shape)
    is_held = np.append(holders > 0, False)  # A word may be known only as part of a phrase.

    def score(texts: list[str]) -> Scored:
        found = find(texts)
        known = found[np.flatnonzero(is_held[found.term])]
        hits = Hits(known.tokens, known.term, weights)
        scores = hits.sums(_weights(known.tokens.text, known.term, idf), len(texts))
        return Scored(scores, hits, plain_reasons(found.tokens, len(texts)))

    return score


def _weights(documents: Integers, terms: Integers, idf: NDArray) -> NDArray:
    """Each occurrence's part in its document's unit vector of √tf × idf. The root is Lucene's."""
    _, cell, counts = np.unique(documents * len(idf) + terms, return_inverse=True, return_counts=True)
    lengths = np.sqrt(np.bincount(documents, idf[terms] ** 2))
    return idf[terms] / np.sqrt(counts[cell]) / lengths[documents]
