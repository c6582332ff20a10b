"""The approximate search among vectors against the exact one: time, and recall over all words."""

from collections.abc import Iterator
from unittest.mock import patch

import numpy as np

from benchmarks.graphs import PIPELINE
from benchmarks.harness import DATA, Result, timed
from benchmarks.large_corpus import CORPORA
from structured_topics.thesaurus.build import nearest_vectors
from structured_topics.thesaurus.build.build_settings import Settings
from structured_topics.thesaurus.build.input_kinds import Source, read_source
from structured_topics.thesaurus.build.inputs import open_inputs
from structured_topics.thesaurus.build.pipeline import similar_words
from structured_topics.thesaurus.build.workspace import temporary_folder


def run(quick: bool) -> Iterator[Result]:
    inputs = [(PIPELINE, Settings(max_words=70_000 if quick else 110_000))]
    inputs += [] if quick else [(DATA / "corpora" / name, Settings()) for name in CORPORA]
    for path, settings in inputs:
        with temporary_folder(settings) as temporary, open_inputs(path, settings) as opened:
            source = read_source(opened, settings, temporary)
        yield _compared(source, settings, str(path).rpartition("/")[2])


def _compared(source: Source, settings: Settings, name: str) -> Result:
    seconds, found = timed(lambda: similar_words(source, settings))
    with patch.object(nearest_vectors, "MOST_FOR_EXACT", np.inf):
        exact_seconds, exact = timed(lambda: similar_words(source, settings))
    note = f"recall {found.multiply(exact).nnz / exact.nnz:.3f} of {np.diff(exact.indptr).max()} neighbours"
    title = f"{name}, {source.terms.height:,} words"
    return Result("nearest words", title, seconds, peer="exact", peer_value=exact_seconds, note=note)
