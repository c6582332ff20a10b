"""The steps from the user's own data to a DDT: one for vectors or lists, and many for a corpus."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import polars as pl
import scipy.sparse

from structured_topics.files.streams import BLOCK_BYTES
from structured_topics.graph.csr import Graph, as_graph
from structured_topics.parallel import Block
from structured_topics.progress import track
from structured_topics.thesaurus.build import counting, pipeline
from structured_topics.thesaurus.build.build_settings import parse_settings, refuse_idle
from structured_topics.thesaurus.build.counting import Counts
from structured_topics.thesaurus.build.ego_networks import Inventory, joined
from structured_topics.thesaurus.build.input_kinds import Source, counted_source, word_profiles
from structured_topics.thesaurus.build.inputs import open_inputs
from structured_topics.thesaurus.build.nearest_words import stacked
from structured_topics.thesaurus.build.workspace import filling


def build(corpus: list[Path], thesaurus: Path, frequencies: Path, isa: Path, settings: dict) -> None:
    _write(pipeline.build(corpus, **settings), thesaurus, frequencies, isa)


def split(corpus: list[Path], settings: dict, shards: int, shard_mb: float, texts: Path) -> None:
    """Deal batches of the corpus to the shards in turn."""
    chosen = replace(parse_settings(settings), temp_dir=texts.parent)
    with _writing(texts), open_inputs(corpus, chosen) as inputs:
        refuse_idle(settings, inputs.kind)
        for shard in range(shards):
            (texts / str(shard)).mkdir(parents=True)
        batches = inputs.batches(min(BLOCK_BYTES, shard_mb * 1e6))
        for number, (batch, _) in enumerate(track(batches, "Splitting the corpus into batches")):
            batch.write_ipc(texts / str(number % shards) / f"{number:08}.arrow", compression="lz4")


def tag(texts: Path, shard: int, settings: dict, tagged: Path) -> None:
    def batches(files: list[Path]) -> Iterator[tuple[pl.DataFrame, float]]:
        for number, file in enumerate(files, start=1):
            yield pl.read_ipc(file.read_bytes()), number / len(files)

    with _writing(tagged):
        counting.tag_shard(batches(sorted((texts / str(shard)).iterdir())), tagged, parse_settings(settings))


def choose_vocabulary(tagged: list[Path], settings: dict, vocabulary: Path) -> None:
    with _writing(vocabulary):
        counting.choose_vocabulary(tagged, vocabulary, parse_settings(settings))


def count(tagged: Path, vocabulary: Path, settings: dict, counted: Path) -> None:
    with _writing(counted):
        counting.count_shard(tagged, vocabulary, counted, parse_settings(settings))


def merge(counted: list[Path], vocabulary: Path, settings: dict, counts: Path) -> None:
    with filling(counts.parent, "free some of it"):
        counting.merge_counts(counted, vocabulary, counts, parse_settings(settings))


def profile(counts: Path, settings: dict, salient: Path, profiles: Path) -> None:
    with _writing(salient):
        salient.mkdir()
        found = word_profiles(Counts(counts), salient, parse_settings(settings))
    if isinstance(found, np.ndarray):
        np.savez(profiles, vectors=found)
    else:
        scipy.sparse.save_npz(profiles, found, compressed=False)


def similar_words(
    counts: Path, profiles: Path, settings: dict, block: int, blocks: int, similar: Path
) -> None:
    found = pipeline.similar_words(_source(counts, profiles), parse_settings(settings), Block(block, blocks))
    with _writing(similar):
        scipy.sparse.save_npz(similar, found, compressed=False)


def word_senses(
    counts: Path, profiles: Path, similar: list[Path], settings: dict, block: int, senses: Path
) -> None:
    lists: Graph = stacked([as_graph(scipy.sparse.load_npz(file)) for file in similar])
    source = replace(_source(counts, profiles), lists=lists)
    found = pipeline.word_senses(source, parse_settings(settings), Block(block, len(similar)))
    with _writing(senses):
        np.savez(senses, **asdict(found))


def resolve(
    counts: Path, senses: list[Path], settings: dict, thesaurus: Path, frequencies: Path, isa: Path
) -> None:
    inventory = joined(Inventory(**np.load(file)).rows() for file in senses)
    built = pipeline.resolved(counted_source(Counts(counts)), inventory, parse_settings(settings))
    _write(built, thesaurus, frequencies, isa)


def _writing(output: Path) -> AbstractContextManager[None]:
    return filling(output.parent, "name another folder as temp_dir in the config")


def _source(counts: Path, profiles: Path) -> Source:
    with np.load(profiles) as arrays:
        found = arrays["vectors"] if "vectors" in arrays else scipy.sparse.load_npz(profiles)
    return Source(Counts(counts).table("entries"), found)


def _write(built: pipeline.Built, thesaurus: Path, frequencies: Path, isa: Path) -> None:
    pipeline.write_built(built, dict(zip(pipeline.FILES, (thesaurus, frequencies, isa), strict=True)))
