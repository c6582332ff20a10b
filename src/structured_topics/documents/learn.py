"""The whole way from texts to topics, and from any text to its shares of them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
import scipy.sparse
from numpy.typing import NDArray

from structured_topics.documents.document_thesaurus import build_thesaurus
from structured_topics.documents.scorer import Scorer, first_topics
from structured_topics.documents.topic_merging import (
    Space,
    membership,
    merged_down,
    place_senses,
    rank_senses,
)
from structured_topics.documents.word_weights import (
    Sparse,
    choose_vocabulary,
    columns_of,
    general_vectors,
    weighted,
)
from structured_topics.documents.words import (
    Words,
    content_lemmas,
    ignored_forms,
    read_words,
    require_spaces,
    without_repeats,
)
from structured_topics.errors import InputError
from structured_topics.graph.partition import Labels, number_topics
from structured_topics.settings import AUTO
from structured_topics.text.languages import guess_language, languages, sampled_tokens
from structured_topics.text.tokens import Integers, numbered
from structured_topics.thesaurus.thesaurus import Thesaurus

LEAST_DOCUMENTS = 50
MOST_TOPICS = 500
SAMPLE_DOCUMENTS = 50_000
SAMPLE_CHARACTERS = 40_000_000
THESAURUS_WORDS = 3000
LEADING_SENSES = 20

Clustering = Callable[[Thesaurus, int | None], Labels]  # Given the most senses that a cluster may have


@dataclass(frozen=True)
class Learned:
    thesaurus: Thesaurus
    sense_topics: Labels
    relevance: Integers  # Of each sense to its topic, up to 1,000
    links: NDArray[np.float64]  # Between topics
    scorer: Scorer
    shares: Sparse  # Of the texts given
    typicality: NDArray[np.float64]  # Of each text for its topic; 0 for a copy or one that was not sampled


def learn(
    texts: pl.Series,
    topics: int | None,
    clustering: Clustering,
    language: str | None,
    stop_words: Iterable[str],
    seed: int,
    threads: int | None,
) -> Learned:
    """Find the topics in a sample of the distinct texts, and give all texts their shares."""
    if topics and topics > MOST_TOPICS:
        raise InputError(f"a model of documents has at most {MOST_TOPICS} topics, not {topics:,}")
    distinct, place = numbered(texts.fill_null(""))
    sampled, sample = _sample(distinct, seed)
    language = _language(sample, language)
    ignored = ignored_forms(stop_words, language)
    words = read_words(sample)
    lemmas = content_lemmas(words.spellings, language, ignored)
    kept, boilerplate = without_repeats(words, _common(len(sample)))
    vocabulary, counts = choose_vocabulary(words, lemmas, kept, _pieces(words.text[kept]), language == "en")
    _require_documents(counts.shape[0], len(texts), topics)
    thesaurus, uses, space, labels, weights = _find_topics(
        vocabulary, counts, language, topics, clustering, seed, threads
    )

    sense_topics = place_senses(uses, labels)
    relevance = rank_senses(uses, numbered(thesaurus.table["word"])[1].astype(np.int32), sense_topics, labels)
    leading = _leading_lemmas(thesaurus.table.with_columns(topic=sense_topics, rank=relevance), vocabulary)
    answers = _stock_answers(words, np.bincount(place)[sampled], columns_of(lemmas, leading) >= 0)
    vocabulary, boilerplate = vocabulary.with_columns(weight=weights), pl.concat([boilerplate, answers])
    scorer = Scorer(language, ignored, boilerplate, vocabulary, space.word_scores(labels), np.unique(labels))

    shares = _shares(scorer, distinct, sampled, sample, scorer.shares_of(words, lemmas))
    typicality = np.zeros(len(texts))
    best = np.concatenate([fits.max(axis=1) for fits in scorer.fits(words, lemmas, kept)])
    typicality[np.unique(place, return_index=True)[1][sampled]] = best
    learned = Learned(
        thesaurus, sense_topics, relevance, space.links(labels), scorer, shares[place], typicality
    )
    return _largest_first(learned)


def _find_topics(
    vocabulary: pl.DataFrame,
    counts: Sparse,
    language: str | None,
    topics: int | None,
    clustering: Clustering,
    seed: int,
    threads: int | None,
) -> tuple[Thesaurus, Sparse, Space, Labels, NDArray[np.float32]]:
    """The thesaurus, the documents over its senses and over words, their topics, and the words' weights."""
    weights = vocabulary["weight"].to_numpy()
    documents, general = weighted(counts, weights), np.zeros((len(weights), 0), np.float32)
    if language == "en":
        general = general_vectors(vocabulary["lemma"], documents.sum(axis=0))
    chosen = _thesaurus_words(documents, topics)
    thesaurus, uses = build_thesaurus(documents, vocabulary["word"], general, chosen, seed, threads)
    space = Space(documents, general)
    labels = space.settled(_first_topics(thesaurus, uses, clustering, topics), passes=3)
    weights = weights * space.focus(labels)
    space = Space(weighted(counts, weights), general)
    return thesaurus, uses, space, merged_down(space, labels, topics), weights


def _shares(scorer: Scorer, texts: pl.Series, sampled: Integers, sample: pl.Series, known: Sparse) -> Sparse:
    """The shares of all texts. Those of the sample are `known`, and serve for each text that it has whole."""
    row = np.full(len(texts), -1)
    row[sampled] = np.where((sample == texts.gather(sampled)).to_numpy(), np.arange(len(sampled)), -1)
    unread = np.flatnonzero(row < 0)
    row[unread] = len(sampled) + np.arange(len(unread))
    return scipy.sparse.vstack([known, scorer.shares(texts.gather(unread))], format="csr")[row]


def _largest_first(learned: Learned) -> Learned:
    sizes = np.bincount(first_topics(learned.shares) + 1, minlength=len(learned.links) + 1)[1:]
    order = np.argsort(-sizes, kind="stable")
    return replace(
        learned,
        sense_topics=np.argsort(order)[learned.sense_topics].astype(np.int32),
        links=learned.links[np.ix_(order, order)],
        scorer=replace(learned.scorer, scores=learned.scorer.scores[:, order]),
        shares=learned.shares[:, order],
    )


def _sample(texts: pl.Series, seed: int) -> tuple[Integers, pl.Series]:
    """The places of the texts to learn from, and those texts. The order in which they came plays no part."""
    order = np.random.default_rng(seed).permutation(texts.arg_sort().to_numpy().astype(np.int64))
    lengths = texts.str.len_chars().to_numpy().astype(np.int64)[order]
    fitting = int(np.searchsorted(np.cumsum(lengths), SAMPLE_CHARACTERS, "right"))
    # The openings of many books show more of a library than a few whole ones.
    size = min(max(fitting, 2000), SAMPLE_DOCUMENTS, len(texts))
    sample = texts.gather(order[:size])
    return order[:size], sample if size <= fitting else sample.str.head(SAMPLE_CHARACTERS // size)


def _language(sample: pl.Series, given: str | None) -> str | None:
    tokens = sampled_tokens(sample)
    require_spaces(tokens)
    if given == AUTO:
        return guess_language(tokens)
    if given is not None and given not in languages():
        raise InputError(f"unknown language {given!r}; choose from {AUTO}, {', '.join(languages())}")
    return given


def _common(documents: int) -> int:
    """In how many of these documents a passage or an answer stands, if it is boilerplate."""
    return max(5, documents // 100)


def _pieces(text: Integers) -> Integers:
    """The row of each word. Where a few long texts are all there is, their parts serve as documents."""
    length = max(1000, len(text) // 400)
    starts = np.flatnonzero(np.diff(text, prepend=-1))
    offset = np.arange(len(text)) - np.repeat(starts, np.diff(starts, append=len(text)))
    return np.cumsum(offset % length == 0) - 1


def _require_documents(usable: int, given: int, topics: int | None) -> None:
    if usable < LEAST_DOCUMENTS:
        raise InputError(
            f"too few documents: of the {given:,} given, {usable} are distinct and have words to go by, and "
            f"topics need at least {LEAST_DOCUMENTS} (better 200); add more, or split long ones"
        )
    if topics and 2 * topics > usable:
        raise InputError(f"{usable:,} distinct documents are too few for {topics} topics; ask for fewer")


def _thesaurus_words(documents: Sparse, topics: int | None) -> Integers:
    """The weightiest of the words that several documents share."""
    shared = np.bincount(documents.indices, minlength=documents.shape[1]) > 1
    if shared.sum() < 2:
        raise InputError("the documents share too few words to have topics")
    size = min(shared.sum(), max(THESAURUS_WORDS, 25 * (topics or 0)))
    return np.sort(np.argsort(-documents.sum(axis=0) * shared, kind="stable")[:size])


def _first_topics(thesaurus: Thesaurus, uses: Sparse, clustering: Clustering, topics: int | None) -> Labels:
    """Each document's cluster of senses. Clusters are made smaller until there are more than enough."""
    if not len(thesaurus):
        raise InputError("the documents share too few words to have topics")
    wanted, largest = 3 * (topics or 0) // 2, None
    while True:
        clusters = membership(clustering(thesaurus, largest)) * np.sqrt(uses.sum(axis=0))
        clusters = clusters / np.sqrt((clusters * clusters).sum(axis=1))[:, None]
        labels = number_topics((uses @ clusters.T).toarray().argmax(axis=1))
        if labels.max() + 1 >= wanted or largest == 1:
            break
        largest = max(1, largest // 2 if largest else len(thesaurus) // wanted)
    if topics and labels.max() + 1 < topics:
        raise InputError(f"these documents have words for {labels.max() + 1} topics at most; ask for fewer")
    return labels


def _leading_lemmas(senses: pl.DataFrame, vocabulary: pl.DataFrame) -> pl.Series:
    leading = senses.filter(pl.col("rank").rank("min", descending=True).over("topic") <= LEADING_SENSES)
    return vocabulary.join(leading, on="word", how="semi")["lemma"]


def _stock_answers(words: Words, copies: Integers, is_leading: NDArray[np.bool_]) -> pl.Series:
    """The hashes of texts such as "no comment": given many times, and with no leading word of any topic."""
    on_topic = np.bincount(words.text[is_leading[words.spelling]], minlength=len(copies)) > 0
    answers = pl.DataFrame({"hash": words.text_hash, "copies": copies}).filter(~on_topic)
    totals = answers.group_by("hash").agg(pl.sum("copies"))
    return totals.filter(pl.col("copies") >= _common(int(copies.sum())))["hash"].sort()
