"""Each step against a plain reckoning of its formula, or the thesis's example."""

from collections import Counter
from math import log, sqrt
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest
import scipy.sparse
from sklearn.preprocessing import normalize

from structured_topics.graph.csr import from_edges
from structured_topics.parallel import Block
from structured_topics.text.conllu import parsed_batches
from structured_topics.thesaurus.build import classes, hearst, nearest_vectors, tallies
from structured_topics.thesaurus.build.build_settings import Settings
from structured_topics.thesaurus.build.classes import senses_by_classes
from structured_topics.thesaurus.build.context_features import Kind, contexts
from structured_topics.thesaurus.build.corpus import encode, tag_texts
from structured_topics.thesaurus.build.ego_networks import gather, induce_senses, joined
from structured_topics.thesaurus.build.entries import find_mentions
from structured_topics.thesaurus.build.hashes import hashed
from structured_topics.thesaurus.build.nearest_vectors import similar_by_cosine
from structured_topics.thesaurus.build.nearest_words import ranked, stacked
from structured_topics.thesaurus.build.neighbour_senses import disambiguate
from structured_topics.thesaurus.build.salience import salient_features
from structured_topics.thesaurus.build.similarity import (
    latent_vectors,
    similar_by_features,
)


def row(graph, node):
    span = slice(*graph.indptr[node : node + 2])
    return graph.indices[span].tolist(), graph.data[span].tolist()


def salient_of(features, words, size, folder, /, **settings):
    """Observations as a count gives them, cut in two."""
    files = [folder / "counted-0", folder / "counted-1"]
    for file, kept in zip(files, (features < 50, features >= 50), strict=True):
        (feature, word), counts = np.unique([features[kept], words[kept]], axis=1, return_counts=True)
        columns = {"entry": word.astype(np.int32), "count": counts.astype(np.uint32)}
        cells = pl.DataFrame(columns | {"opens": np.diff(feature, prepend=-1) > 0})
        cells.with_columns(kind=pl.lit(Kind.COMPANION.value, pl.UInt8)).write_ipc(file)
    (folder / "salient").mkdir()
    return salient_features(files, size, folder / "salient", Settings(**settings))


def whole(salient):
    return scipy.sparse.hstack(list(salient.parts()), format="csc")


def mentioned(corpus, phrases=()):
    """A corpus, the mentions of all its nouns and of some phrases, and their spellings."""
    nouns = corpus.terms.filter(pl.col("pos").is_in(["NN", "NP", "X"])).select("word", "pos").rows()
    rows = sorted({*nouns, *((phrase, "NN" if phrase.islower() else "NP") for phrase in phrases)})
    entries = pl.DataFrame(rows, ["word", "pos"], orient="row")
    return corpus, find_mentions(corpus, entries), entries["word"]


def isa_counts(texts, phrases=()):
    return set(hearst.counted(hearst.isa_pairs(*mentioned(tag_texts(texts), phrases)).lazy()).rows())


def test_smooth_weights_are_shifted_and_damped_mutual_information(tmp_path):
    chance = np.random.default_rng(0)
    words = chance.integers(30, size=6000)
    features = (chance.zipf(1.5, size=6000) + 20 * (words % 5)) % 100
    counts = np.zeros((30, 100))
    np.add.at(counts, (words, features), 1)
    chances = counts.sum(axis=0) ** 0.75 / np.sum(counts.sum(axis=0) ** 0.75)
    with np.errstate(all="ignore"):
        pmi = np.nan_to_num(np.log(counts / np.outer(counts.sum(axis=1), chances)) - 1).clip(0)
    expected = (pmi * counts.clip(max=16) ** 0.25)[:, (pmi > 0).sum(axis=0) > 1]
    found = whole(salient_of(features, words, 500, tmp_path))
    assert expected.shape[1] > 20
    np.testing.assert_allclose(found[:30].toarray(), expected, atol=1e-3)


def test_latent_vectors_are_those_of_an_exact_svd():
    matrix = scipy.sparse.random_array((60, 400), density=0.1, dtype=np.float32, random_state=0).tocsc()
    salient = SimpleNamespace(size=60, files=[], parts=lambda: iter([matrix[:, :150], matrix[:, 150:]]))
    left, values, _ = np.linalg.svd(normalize(matrix.toarray()), full_matrices=False)
    expected, found = normalize(left * np.sqrt(values)), latent_vectors(salient, seed=0, threads=2)
    np.testing.assert_allclose(found @ found.T, expected @ expected.T, atol=2e-3)


def test_a_word_has_one_sense_in_each_of_its_classes_and_a_compound_reveals_a_rare_one():
    words = [f"{group}{member}" for group in "abcd" for member in range(30)]
    centres = np.repeat(np.eye(4, 64), 30, axis=0)
    odd = {
        "even": [1, 1, 0, 0],
        "mostly": [1, 0, 0.35, 0],
        "cell": [1, 0, 0, 0.08],
        "tissue": [1, 0, 0, 0.08],
        "prison cell": [0, 0, 0, 1],
    }
    noisy = centres + np.random.default_rng(0).normal(0, 0.05, centres.shape) * (np.arange(64) >= 4)
    vectors = normalize(np.vstack([noisy, np.array([*odd.values()]) @ np.eye(4, 64)])).astype(np.float32)
    terms = pl.DataFrame({"word": [*words, *odd], "pos": "NN", "count": 500})
    inventory = senses_by_classes(terms, vectors, similar_by_cosine(vectors, 60, 1), 20, Settings())
    groups = {word: [] for word in terms["word"]}
    for word, listed in zip(
        inventory.words, np.split(inventory.neighbours, inventory.starts[1:-1]), strict=True
    ):
        groups[terms["word"][int(word)]].append("".join({words[other][0] for other in listed if other < 120}))
    assert all(groups[word] == [word[0]] for word in words)
    assert sorted(groups["even"]) == ["a", "b"]
    assert [groups[word] for word in ("mostly", "cell", "tissue")] == [["a", "c"], ["a", "d"], ["a"]]


def test_the_words_of_a_name_are_no_mentions_but_those_of_a_compound_are():
    text = "We saw New York City and the power plants of York."
    _, mentions, entries = mentioned(tag_texts([text]), ["New York", "New York City", "power plant"])
    assert entries.gather(mentions.entries).to_list() == [
        "New York City",
        "power",
        "plant",
        "power plant",
        "York",
    ]


def test_the_items_of_a_list_are_features_of_each_other_within_a_sentence():
    corpus, mentions, entries = mentioned(
        tag_texts(["We eat trout, fresh cod and the eel.", "We eat bread."])
    )
    found = Counter(
        (kind, entries[int(entry)]) for kind, _, holes in contexts(corpus, mentions) for entry in holes
    )
    for kind, expected in {
        Kind.CONJUNCT: [1, 2, 1, 0],
        Kind.ITEM: [1, 0, 1, 0],
        Kind.COMPANION: [2, 2, 2, 0],
    }.items():
        assert [found[kind, word] for word in ("trout", "cod", "eel", "bread")] == expected
    assert found[Kind.PREDICATE, "bread"] == 1


def test_similarity_counts_the_shared_features_that_lmi_ranks_best(tmp_path):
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

    salient = whole(
        salient_of(features, words, 30, tmp_path, similarity="shared", features=12, words_per_feature=9)
    )
    similar = similar_by_features(salient, 5, threads=2)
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


def grouped_vectors(size, dimensions, noise):
    chance = np.random.default_rng(0)
    centres = chance.normal(size=(size // 25, dimensions))
    mixed = centres[chance.integers(len(centres), size=size)] + chance.normal(0, noise, (size, dimensions))
    return normalize(mixed).astype(np.float32)


@pytest.mark.parametrize(("noise", "is_indexed"), [(0.7, True), (100, False)])
def test_many_vectors_keep_their_recall_and_give_one_result(noise, is_indexed, monkeypatch):
    """Where no index reaches the recall, as among random vectors, the search is exact."""
    vectors = grouped_vectors(6000, 60, noise)
    monkeypatch.setattr(nearest_vectors, "COST_OF_CANDIDATE", 30)
    monkeypatch.setattr(nearest_vectors, "MOST_FOR_EXACT", 1000)
    similar = similar_by_cosine(vectors, 30, threads=1)
    cosines = vectors @ vectors.T - 2 * np.eye(6000, dtype=np.float32)
    is_true = cosines >= np.partition(cosines, -30, axis=1)[:, [-30]]
    rows = np.arange(6000).repeat(np.diff(similar.indptr))
    recall = is_true[rows, similar.indices].sum() / (6000 * 30)
    assert 0.95 <= recall < 0.999 if is_indexed else recall > 0.9999
    np.testing.assert_allclose(similar.data, cosines[rows, similar.indices], atol=6e-4)
    again = stacked([similar_by_cosine(vectors, 30, 3, block=Block(number, 3)) for number in range(3)])
    for name in ("indptr", "indices", "data"):
        assert np.array_equal(getattr(again, name), getattr(similar, name))


@pytest.mark.parametrize("method", ["classes", "ego"])
def test_blocks_of_words_have_the_senses_of_the_whole(method, monkeypatch):
    monkeypatch.setattr(classes, "WORDS_IN_CHUNK", 128)
    vectors = grouped_vectors(1000, 16, 0.6)
    terms = pl.DataFrame({"word": [f"w{word}" for word in range(1000)], "pos": "NN", "count": 500})
    similar = similar_by_cosine(vectors, 40, 1)

    def senses(block):
        if method == "ego":
            return induce_senses(similar, 8, 3, 0, 2, block)
        return senses_by_classes(terms, vectors, similar, 20, Settings(), block)

    expected, found = senses(Block(0, 1)), joined(senses(Block(number, 11)).rows() for number in range(11))
    assert expected.ids.max() > 0
    assert all(map(np.array_equal, found.rows(), expected.rows()))


def test_a_hash_is_the_same_in_every_version():
    """FNV-1a's published value for "foobar", mixed as in SplitMix64."""
    bits = 0x85944171F73967E8
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits ^ bits >> shift) * factor % 2**64
    assert hashed(pl.DataFrame({"word": ["é", "foobar"]}))[1] == bits


def test_tallies_sum_to_a_plain_count(tmp_path, monkeypatch):
    monkeypatch.setattr(tallies, "ROWS_IN_FILE", 40)
    shards = [
        [f"w{word}" for word in np.random.default_rng(seed).zipf(1.2, size)]
        for seed, size in enumerate([900, 0, 500])
    ]
    for number, words in enumerate(shards):
        counts = pl.DataFrame(
            {"word": pl.Series(words, dtype=pl.String), "count": pl.Series([1] * len(words), dtype=pl.Int64)}
        )
        tallies.write_tally(tallies.summed(tallies.keyed(counts)), tmp_path / str(number))
    parts = tallies.merged(tmp_path.iterdir(), rows=50)
    assert len(parts) > 10
    assert sorted(pl.concat(part() for part in parts).select("word", "count").rows()) == sorted(
        Counter(shards[0] + shards[2]).items()
    )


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
        ("The trout (Salmo) is a kind of small fish.", "trout>fish"),
        ("He joined Everton, an English club, in May.", "Everton>club"),
        ("Lagos is the largest city in Nigeria.", "Lagos>city"),
        ("He left the suburb of Ainslie.", "Ainslie>suburb"),
        ("They saw the island of Crete and the death of Minos.", "Crete>island"),
        ("The war was a result of greed.", ">"),
    ],
)
def test_hearst_patterns(text, pairs):
    hyponyms, hypernym = pairs.split(">")
    assert isa_counts([text, text]) == {(hyponym, hypernym, 2) for hyponym in hyponyms.split()}


def test_a_title_counts_once_for_each_bearer():
    texts = [f"They met the guitarist {name} King there." for name in ("Albert", "Albert", "Freddie")]
    assert isa_counts(texts) == {("King", "guitarist", 2)}


def test_isa_pairs_hold_phrases_and_the_last_words_that_stand_for_them():
    texts = ["We like the rock band Metallica.", "We met composers such as Johannes Brahms."]
    texts += ["We saw countries such as South Africa.", "We saw banks such as the Bank of England."]
    pairs = {row[:2] for row in isa_counts(texts, ["Johannes Brahms", "South Africa", "Bank of England"])}
    assert pairs == {
        *(("Metallica", hypernym) for hypernym in ("band", "rock band")),
        *((name, "composer") for name in ("Brahms", "Johannes Brahms")),
        ("South Africa", "country"),
        ("Bank of England", "bank"),
    }


def test_dependency_features_tell_relations_and_adpositions_apart(write):
    lines = []
    for subject, adposition, cause in [
        ("Anna", "an", "Grippe"),
        ("Otto", "an", "Husten"),
        ("Otto", "in", "Ulm"),
    ]:
        words = [(subject, 2, "nsubj"), ("leiden", 0, "root"), (adposition, 4, "case:loc"), (cause, 2, "obl")]
        lines += [f"{i}\t{w}\t_\tX\t_\t_\t{h}\t{r}\t_\t_" for i, (w, h, r) in enumerate(words, 1)] + [""]
    batch = pl.concat(parsed_batches(write("de.conllu", lines)))
    corpus, mentions, entries = mentioned(encode(batch.with_columns(sentence=pl.int_range(pl.len()) // 4)))
    _, features, holes = next(contexts(corpus, mentions))
    feature = dict(zip(entries.gather(holes), features, strict=True))
    assert feature["Grippe"] == feature["Husten"]
    assert feature["Anna"] == feature["Otto"]
    assert len({feature["Anna"], feature["Grippe"], feature["Ulm"]}) == 3
