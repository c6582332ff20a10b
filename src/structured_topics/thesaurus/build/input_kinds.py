"""Bring each kind of input as far as a distributional thesaurus or a sense inventory."""

import contextlib
import errno
import os
import tempfile
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from structured_topics.errors import InputError, InputWarning
from structured_topics.files.streams import PathLike, batched_by_size
from structured_topics.graph.csr import Graph, from_edges
from structured_topics.text.conllu import parsed_batches
from structured_topics.text.spacy_pipelines import spacy_batches
from structured_topics.text.tagger import tag
from structured_topics.text.vectors import Matrix
from structured_topics.thesaurus.build.build_settings import (
    OF_CLASSES,
    OF_THESIS,
    SMALL_VOCABULARY,
    Neighbourhood,
    Settings,
    of_corpus,
)
from structured_topics.thesaurus.build.counting import count_corpus
from structured_topics.thesaurus.build.ego_networks import Inventory, gather
from structured_topics.thesaurus.build.entries import MIN_COUNT
from structured_topics.thesaurus.build.inputs import Inputs
from structured_topics.thesaurus.build.nearest_words import ranked
from structured_topics.thesaurus.build.similarity import (
    discounts,
    salient_features,
    similar_by_features,
    smoothed_vectors,
)
from structured_topics.thesaurus.build.vector_similarity import (
    Vectors,
    file_vectors,
    most_frequent,
    similar_by_cosine,
    spacy_vectors,
)
from structured_topics.thesaurus.frequencies import read_frequencies
from structured_topics.thesaurus.lists import read_lists
from structured_topics.thesaurus.senses import split_tags

FEATURES_OF_THESIS = 1000  # Both for a word, and the most words for a feature
FEATURES_TO_SMOOTH = 3000


@dataclass(frozen=True)
class Source:
    terms: pl.DataFrame  # word, pos and, from a corpus, count
    lists: Graph | Inventory  # Each term's most similar terms, or its senses
    frequencies: pl.DataFrame | None = None
    isa: pl.DataFrame | None = None
    defaults: Neighbourhood = OF_THESIS
    vectors: Matrix | None = None  # Of the terms, if their senses are to come from classes


def read_source(inputs: Inputs, settings: Settings) -> Source:
    if inputs.kind == "text":
        if settings.tagger:
            return _from_corpus(spacy_batches(inputs.texts, str(settings.tagger)), pl.DataFrame, settings)
        return _from_corpus(batched_by_size(inputs.texts, len), tag, settings)
    if inputs.kind == "conllu":
        return _from_corpus(chain.from_iterable(map(parsed_batches, inputs.files)), pl.DataFrame, settings)
    path, frequencies = inputs.files[0], read_frequencies(inputs.counts) if inputs.counts else None
    if inputs.kind == "thesaurus":
        return Source(*_from_lists(path, settings), frequencies)
    vectors = spacy_vectors(str(Path(path))) if inputs.kind == "spacy" else file_vectors(path)
    return _from_vectors(vectors, frequencies, settings)


def _from_corpus(batches: Iterable[Any], tagged: Callable[[Any], pl.DataFrame], settings: Settings) -> Source:
    smooth = settings.similarity == "smooth"
    with _temporary_folder(settings) as folder:
        counts = count_corpus(batches, tagged, folder, settings)
        if tagged is tag and not counts.is_english:
            message = (
                "this is not English prose, so its tags will be poor; "
                "give other languages as CoNLL-U, or name a spaCy pipeline with --tagger"
            )
            warnings.warn(message, InputWarning, stacklevel=2)
        size = counts.entries.height
        features = settings.features or (FEATURES_TO_SMOOTH if smooth else FEATURES_OF_THESIS)
        words_per_feature = settings.words_per_feature or (size if smooth else FEATURES_OF_THESIS)
        salient = salient_features(counts.parts, size, smooth, features, words_per_feature)
    if not salient.nnz:
        raise InputError(
            f"the corpus is too small: no two of its {size:,} words with {settings.min_count or MIN_COUNT} "
            "or more occurrences share a telling context. Add text or lower min_count"
        )
    by_classes = settings.senses == "classes" if settings.senses else size >= SMALL_VOCABULARY
    defaults = OF_CLASSES if by_classes else of_corpus(size)
    neighbours, vectors = defaults.unless_set(settings).neighbours, None
    if smooth:
        mentions = counts.entries["count"].to_numpy()
        vectors = smoothed_vectors(salient, mentions, settings.seed, settings.threads)
        del salient
        discounted = vectors * discounts(mentions)[:, None]
        similar = similar_by_cosine(discounted, neighbours, settings.threads, queries=vectors)
    else:
        similar = similar_by_features(salient, neighbours, settings.threads)
    return Source(
        counts.entries, similar, counts.frequencies, counts.isa, defaults, vectors if by_classes else None
    )


@contextlib.contextmanager
def _temporary_folder(settings: Settings) -> Iterator[Path]:
    parent = Path(settings.temp_dir or tempfile.gettempdir())
    if not parent.is_dir():
        raise InputError(f"temp_dir {parent} is not a folder")
    with tempfile.TemporaryDirectory(prefix="structured-topics-", dir=parent) as folder:
        try:
            yield Path(folder)
        except (OSError, pl.exceptions.ComputeError) as error:
            # Polars keeps only the message of the system's error.
            if os.strerror(errno.ENOSPC) not in str(error):
                raise
            raise InputError(
                f"the disk of {parent} is too full for the counts; name another folder with --temp-dir"
            ) from error


def _from_vectors(vectors: Vectors, frequencies: pl.DataFrame | None, settings: Settings) -> Source:
    words, matrix = most_frequent(vectors, settings.max_words)
    by_classes = settings.senses == "classes"
    defaults = OF_CLASSES if by_classes else OF_THESIS
    similar = similar_by_cosine(matrix, defaults.unless_set(settings).neighbours, settings.threads)
    terms = split_tags(pl.Series(words))
    return Source(terms, similar, frequencies, None, defaults, matrix if by_classes else None)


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
