"""Each step against a plain reckoning of its formula, or the thesis's example."""

from collections import Counter
from math import log, sqrt

import numpy as np
import polars as pl
import pytest

from structured_topics.graph.csr import from_edges
from structured_topics.text.conllu import parsed_batches
from structured_topics.text.tagger import tag
from structured_topics.thesaurus.build.contexts import contexts
from structured_topics.thesaurus.build.corpus import encode
from structured_topics.thesaurus.build.disambiguation import disambiguate
from structured_topics.thesaurus.build.hearst import isa_pairs
from structured_topics.thesaurus.build.ranking import ranked
from structured_topics.thesaurus.build.senses import gather, induce_senses
from structured_topics.thesaurus.build.similarity import salient_features, similar_by_features
from structured_topics.thesaurus.build.vectors import similar_by_cosine


def row(graph, node):
    span = slice(*graph.indptr[node : node + 2])
    return graph.indices[span].tolist(), graph.data[span].tolist()


def test_similarity_counts_the_shared_features_that_lmi_ranks_best():
    chance = np.random.default_rng(0)
    words, features = chance.integers(30, size=3000), chance.zipf(1.3, size=3000) % 200
    of_word, of_feature = Counter(words), Counter(features)
    lmi = {
        (w, f): n * log(n * 3000 / (of_word[w] * of_feature[f]))
        for (w, f), n in Counter(zip(words, features, strict=True)).items()
    }
    positive = [pair for pair in lmi if lmi[pair] > 0]
    sharers = Counter(f for _, f in positive)
    usable = sorted((p for p in positive if 1 < sharers[p[1]] <= 9), key=lambda p: (-lmi[p], p[1]))
    best = [set([f for w, f in usable if w == word][:12]) for word in range(30)]

    similar = similar_by_features(salient_features([(features, words)], 30, 12, 9), 5, threads=2)
    for word, own in enumerate(best):
        scores = {o: len(own & best[o]) / sqrt(len(own) * len(best[o])) for o in range(30) if o != word}
        top = sorted(scores, key=lambda other: (-scores[other], other))[:5]
        assert row(similar, word) == (top, pytest.approx([scores[other] for other in top], abs=6e-4))


def test_nearest_vectors_are_those_of_a_full_sort():
    vectors = np.random.default_rng(0).normal(size=(600, 8)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    cosines = vectors.astype(float) @ vectors.T - 2 * np.eye(600)
    similar = similar_by_cosine(vectors, 6, threads=2)
    assert np.array_equal(similar.indices.reshape(600, 6), np.argsort(-cosines)[:, :6])


def test_senses_are_the_groups_of_the_ego_network():
    groups = [[1, 2, 3], [4, 5, 6, 7], [8, 9]]
    edges = [(a, b, 1.0) for group in groups for a in group for b in group] + [(3, 4, 0.1)]
    edges += [(0, other, 0.5) for other in range(1, 10)]
    similar = ranked(from_edges(*map(np.array, zip(*edges, strict=True)), 10), 9)

    def senses(ego_edges, min_size):
        inventory = induce_senses(similar, ego_edges, min_size, seed=0, threads=1)
        lists = np.split(inventory.neighbours, inventory.starts[1:-1])
        return [lists[sense].tolist() for sense in np.flatnonzero(inventory.words == 0)]

    assert senses(9, 1) == [[4, 5, 6, 7], [1, 2, 3], [8, 9]]
    assert senses(9, 3) == [[4, 5, 6, 7], [1, 2, 3]]
    assert senses(9, 5) == [[4, 5, 6, 7]]


def test_table_4_2_becomes_table_4_3():
    lists = {
        ("keyboard", 0): "piano synthesizer organ instrument",
        ("keyboard", 1): "keypad mouse screen touchpad",
        ("mouse", 0): "rat rodent monkey animal",
        ("mouse", 1): "keyboard computer printer laptop device",
    }
    words = sorted({word for word, _ in lists} | set(" ".join(lists.values()).split()))
    rows = [(words.index(w), s, words.index(n), 1) for (w, s), text in lists.items() for n in text.split()]
    terms = pl.DataFrame({"word": words, "pos": "NN"})
    thesaurus, unresolved = disambiguate(terms, gather(*np.array(rows).T), threads=1)

    senses = thesaurus.table.select("word", "sense").rows()
    listed = {sense: {senses[n] for n in row(thesaurus.neighbours, i)[0]} for i, sense in enumerate(senses)}
    assert ("keyboard", 1) in listed["mouse", 1]
    assert listed["keyboard", 1] == {("mouse", 1), ("keypad", 0), ("screen", 0), ("touchpad", 0)}
    assert unresolved == 15


def test_a_neighbour_takes_the_sense_of_highest_cosine():
    chance = np.random.default_rng(1)
    weights = chance.random((20, 3, 20)) * (chance.random((20, 3, 20)) < 0.4) * (1 - np.eye(20))[:, None]
    cells = np.nonzero(weights)
    terms = pl.DataFrame({"word": [f"w{word:02}" for word in range(20)], "pos": ""})
    thesaurus, _ = disambiguate(terms, gather(*cells, weights[cells]), threads=2)
    for word, sense, neighbour in zip(*cells, strict=True):
        context = weights[word, sense].copy()
        context[word] = context.max()
        best = np.argmax(weights[neighbour] @ context / np.linalg.norm(weights[neighbour], axis=1))
        assert thesaurus.neighbours[3 * word + sense, 3 * neighbour + best] > 0


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("We saw instruments such as guitars, old violins and the flute.", "guitar violin flute>instrument"),
        ("Many countries, including France and Spain, agreed.", "France Spain>country"),
        ("In countries such as France, people drink wine.", "France>country"),
        ("It has such metals as iron.", "iron>metal"),
        ("They fear malaria, cholera and other tropical diseases.", "malaria cholera>disease"),
        ("The trout (Salmo) is a kind of freshwater fish.", "trout>fish"),
        ("The war was a result of greed.", ">"),
    ],
)
def test_hearst_patterns(text, pairs):
    hyponyms, hypernym = pairs.split(">")
    found = isa_pairs(encode([tag([text, text])]))
    assert set(found.rows()) == {(hyponym, hypernym, 2) for hyponym in hyponyms.split()}


def test_a_title_counts_once_for_each_bearer():
    texts = [f"They met the guitarist {name} King there." for name in ("Albert", "Albert", "Freddie")]
    assert isa_pairs(encode([tag(texts)])).rows() == [("King", "guitarist", 2)]


def test_dependency_features_tell_relations_and_adpositions_apart(write):
    lines = []
    for subject, adposition, cause in [
        ("Anna", "an", "Grippe"),
        ("Otto", "an", "Husten"),
        ("Otto", "in", "Ulm"),
    ]:
        words = [(subject, 2, "nsubj"), ("leiden", 0, "root"), (adposition, 4, "case"), (cause, 2, "obl")]
        lines += [f"{i}\t{w}\t_\tX\t_\t_\t{h}\t{r}\t_\t_" for i, (w, h, r) in enumerate(words, 1)] + [""]
    corpus = encode(parsed_batches(write("de.conllu", lines)))
    features, terms = next(contexts(corpus, corpus.tokens))
    feature = dict(zip(corpus.terms["word"].gather(terms), features, strict=True))
    assert feature["Grippe"] == feature["Husten"]
    assert feature["Anna"] == feature["Otto"]
    assert len({feature["Anna"], feature["Grippe"], feature["Ulm"]}) == 3
