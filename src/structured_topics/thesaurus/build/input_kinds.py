"""Bring each kind of input as far as profiles of words, or lists of similar words."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
import polars as pl
import scipy.sparse

from structured_topics.errors import InputError
from structured_topics.files.streams import PathLike
from structured_topics.graph.csr import Graph, from_edges
from structured_topics.text.vectors import Matrix
from structured_topics.thesaurus.build.build_settings import OF_THESIS, Settings
from structured_topics.thesaurus.build.counting import Counts, count_corpus
from structured_topics.thesaurus.build.ego_networks import Inventory, gather
from structured_topics.thesaurus.build.entries import MIN_COUNT
from structured_topics.thesaurus.build.inputs import Inputs
from structured_topics.thesaurus.build.nearest_words import ranked
from structured_topics.thesaurus.build.salience import salient_features
from structured_topics.thesaurus.build.similarity import smoothed_vectors
from structured_topics.thesaurus.build.vector_files import file_vectors, most_frequent, spacy_vectors
from structured_topics.thesaurus.frequencies import read_frequencies
from structured_topics.thesaurus.lists import read_lists
from structured_topics.thesaurus.senses import split_tags

Profiles: TypeAlias = Matrix | scipy.sparse.csc_array  # A row a word: a unit vector, or salient features


@dataclass(frozen=True)
class Source:
    terms: pl.DataFrame  # word, pos and, from a corpus, count
    profiles: Profiles | None = None
    lists: Graph | Inventory | None = None  # Each term's most similar terms, or its senses
    frequencies: pl.DataFrame | None = None
    isa: pl.DataFrame | None = None


def read_source(inputs: Inputs, settings: Settings, temporary: Path) -> Source:
    if inputs.is_corpus:
        counts = count_corpus(inputs.batches(), temporary, settings)
        return counted_source(counts, word_profiles(counts, temporary, settings))
    path, frequencies = inputs.files[0], read_frequencies(inputs.counts) if inputs.counts else None
    if inputs.kind == "thesaurus":
        terms, lists = _from_lists(path, settings)
        return Source(terms, lists=lists, frequencies=frequencies)
    vectors = spacy_vectors(str(Path(path))) if inputs.kind == "spacy" else file_vectors(path)
    words, matrix = most_frequent(vectors, settings.max_words)
    return Source(split_tags(pl.Series(words)), matrix, frequencies=frequencies)


def counted_source(counts: Counts, profiles: Profiles | None = None) -> Source:
    isa = counts.table("isa")
    return Source(
        counts.table("entries"), profiles, None, counts.table("frequencies"), isa if isa.height else None
    )


def word_profiles(counts: Counts, temporary: Path, settings: Settings) -> Profiles:
    mentions = counts.table("entries")["count"].to_numpy()
    salient = salient_features(counts.contexts(), len(mentions), temporary, settings)
    if not salient:
        raise InputError(
            f"the corpus is too small: no two of its {len(mentions):,} words with "
            f"{settings.min_count or MIN_COUNT} or more occurrences share a telling context. "
            "Add text or lower min_count"
        )
    if settings.similarity == "smooth":
        return smoothed_vectors(salient, mentions, settings.seed, settings.threads)
    return scipy.sparse.hstack([part.astype(np.bool_) for part in salient.parts()], format="csc")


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
