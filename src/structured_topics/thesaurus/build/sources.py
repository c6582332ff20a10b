"""Bring each kind of input as far as a distributional thesaurus or a sense inventory."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl

from structured_topics.errors import InputError, InputWarning
from structured_topics.files.streams import PathLike, batched_by_size
from structured_topics.graph.csr import Graph, from_edges
from structured_topics.progress import track
from structured_topics.text.conllu import parsed_batches
from structured_topics.text.tagger import tag
from structured_topics.thesaurus.build.contexts import contexts
from structured_topics.thesaurus.build.corpus import Corpus, encode
from structured_topics.thesaurus.build.entries import choose_entries
from structured_topics.thesaurus.build.formats import Inputs
from structured_topics.thesaurus.build.hearst import isa_pairs
from structured_topics.thesaurus.build.ranking import ranked
from structured_topics.thesaurus.build.senses import Inventory, gather
from structured_topics.thesaurus.build.settings import OF_THESIS, Neighbourhood, Settings, of_corpus
from structured_topics.thesaurus.build.similarity import salient_features, similar_by_features
from structured_topics.thesaurus.build.vectors import (
    Vectors,
    file_vectors,
    most_frequent,
    similar_by_cosine,
    spacy_vectors,
)
from structured_topics.thesaurus.frequencies import read_frequencies
from structured_topics.thesaurus.lists import read_lists
from structured_topics.thesaurus.senses import split_tags, term

LEAST_SHARE_OF_THE = 0.005  # English prose has about ten times that.
TOKENS_TO_TELL_LANGUAGE = 1000


@dataclass(frozen=True)
class Source:
    terms: pl.DataFrame  # word, pos
    lists: Graph | Inventory  # Each term's most similar terms, or its senses
    frequencies: pl.DataFrame | None = None
    isa: pl.DataFrame | None = None
    defaults: Neighbourhood = OF_THESIS


def read_source(inputs: Inputs, settings: Settings) -> Source:
    if inputs.kind == "text":
        return _from_corpus(_tagged(inputs.texts), settings)
    if inputs.kind == "conllu":
        batches = chain.from_iterable(map(parsed_batches, inputs.files))
        return _from_corpus(encode(track(batches, "Reading batches of CoNLL-U")), settings)
    path, frequencies = inputs.files[0], read_frequencies(inputs.counts) if inputs.counts else None
    if inputs.kind == "thesaurus":
        return Source(*_from_lists(path, settings), frequencies)
    vectors = spacy_vectors(Path(path)) if inputs.kind == "spacy" else file_vectors(path)
    return Source(*_from_vectors(vectors, settings), frequencies)


def _tagged(texts: Iterable[str]) -> Corpus:
    corpus = encode(track(map(tag, batched_by_size(texts, len)), "Tagging batches of text"))
    if not _is_english(corpus):
        message = "this is not English prose, so its tags will be poor; give other languages as CoNLL-U"
        warnings.warn(message, InputWarning, stacklevel=2)
    return corpus


def _is_english(corpus: Corpus) -> bool:
    articles = corpus.terms.filter(pl.col("word") == "the")["count"].sum()
    return len(corpus.tokens) < TOKENS_TO_TELL_LANGUAGE or articles >= LEAST_SHARE_OF_THE * len(corpus.tokens)


def _from_corpus(corpus: Corpus, settings: Settings) -> Source:
    terms, entries = choose_entries(corpus, settings)
    defaults = of_corpus(terms.height)
    kinds = track(contexts(corpus, entries), "Counting kinds of context")
    salient = salient_features(kinds, terms.height, settings.features, settings.words_per_feature)
    similar = similar_by_features(salient, defaults.unless_set(settings).neighbours, settings.threads)
    if not similar.nnz:
        raise InputError(
            f"the corpus is too small: no two of its {terms.height:,} words with {settings.min_count} "
            "or more occurrences share a telling context. Add text or lower min_count"
        )
    counted = corpus.terms.filter(pl.col("word") != "").sort(
        "count", "word", "pos", descending=[True, False, False]
    )
    isa = isa_pairs(corpus) if _is_english(corpus) else pl.DataFrame()
    return Source(
        terms, similar, counted.select(word=term(), count="count"), isa if isa.height else None, defaults
    )


def _from_vectors(vectors: Vectors, settings: Settings) -> tuple[pl.DataFrame, Graph]:
    words, matrix = most_frequent(vectors, settings.max_words)
    similar = similar_by_cosine(matrix, OF_THESIS.unless_set(settings).neighbours, settings.threads)
    return split_tags(pl.Series(words)), similar


def _from_lists(path: PathLike, settings: Settings) -> tuple[pl.DataFrame, Graph | Inventory]:
    lists = read_lists(path)
    if lists.kind == "ddt" or (lists.kind == "edge list" and (lists.names["sense"] > 0).any()):
        raise InputError(
            f"{path} is disambiguated already: give it to `structured-topics cluster` or the grid"
        )
    terms = lists.names.select("word", "pos").unique().sort("word", "pos")
    numbered = lists.names.join(terms.with_row_index(), on=["word", "pos"], maintain_order="left")
    number = numbered["index"].to_numpy().astype(np.int32)
    words, neighbours = number[lists.sources], number[lists.targets]
    if lists.kind != "sense inventory":
        graph = from_edges(words, neighbours, lists.weights, terms.height)
        return terms, ranked(graph, OF_THESIS.unless_set(settings).neighbours)
    ids = numbered["sense"].gather(lists.sources).to_numpy()
    order = np.lexsort((lists.weights, neighbours, ids, words))
    return terms, gather(words[order], ids[order], neighbours[order], lists.weights[order])
