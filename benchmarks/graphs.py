"""The thesauri that benchmarks run on: the samples, generated ones, and ones built from word vectors."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import scipy.sparse
from numpy.typing import NDArray

from benchmarks.harness import DATA, OUTPUT
from structured_topics.bundle import SAMPLES, sample_thesaurus
from structured_topics.files.streams import read_lines, written
from structured_topics.graph.csr import as_graph
from structured_topics.model.imported import read_topics
from structured_topics.thesaurus.read import read_thesaurus
from structured_topics.thesaurus.senses import SENSE
from structured_topics.thesaurus.thesaurus import Thesaurus, assemble
from structured_topics.thesaurus.write import write_thesaurus

CACHE = OUTPUT / "graphs"


@dataclass(frozen=True)
class Recipe:
    """A generated thesaurus: the published model whose topic sizes it draws, and its own size."""

    model: str
    senses: int
    listed: int  # Neighbours in all


GENERATED = {
    "generated-10k": Recipe("news-n200-345k-closure-f2000", 10_000, 500_000),
    "generated-50k": Recipe("news-n200-345k-closure-f2000", 49_000, 2_500_000),
    "generated-110k": Recipe("news-n200-345k-closure-f500", 112_000, 6_000_000),
    "generated-230k": Recipe("news-n200-345k-closure-f0", 228_000, 12_000_000),
    "generated-1m": Recipe("wiki-n30-1400k-v3-closure-f1200", 1_000_000, 15_000_000),
}
THESIS_SCALE = ("generated-230k", "generated-1m")
# Settings of `build` for spaCy's en_core_web_lg: the installed package, or a folder named by the variable.
VECTORS: dict[str, dict[str, Any]] = {
    "vectors-dense": {"max_words": 20_000, "ego_edges": 90},
    "vectors-n200": {},
    "vectors-n30": {"ego_edges": 30},
}
PIPELINE = os.environ.get("STRUCTURED_TOPICS_VECTORS", "en_core_web_lg")

MIXING = 0.25  # The share of neighbours from another topic


def load(name: str) -> Thesaurus:
    """A thesaurus by name, made once and then read from the cache. The samples are read afresh."""
    if name in SAMPLES:
        return read_thesaurus(thesaurus_file(name))
    senses, neighbours = CACHE / name / "senses.parquet", CACHE / name / "neighbours.npz"
    if not neighbours.exists():
        thesaurus = generate(GENERATED[name]) if name in GENERATED else read_thesaurus(thesaurus_file(name))
        with written(senses) as path:
            thesaurus.table.write_parquet(path)
        with written(neighbours) as path, path.open("wb") as stream:
            scipy.sparse.save_npz(stream, thesaurus.neighbours, compressed=False)
    return Thesaurus(pl.read_parquet(senses), as_graph(scipy.sparse.load_npz(neighbours)))


def thesaurus_file(name: str) -> Path:
    """The same thesaurus as a DDT file."""
    if name in SAMPLES:
        return sample_thesaurus(name)
    path = CACHE / name / "thesaurus.tsv.gz"
    if path.exists():
        return path
    if name in VECTORS:
        from structured_topics.thesaurus.build.pipeline import build

        build(PIPELINE, path.parent, format="spacy", **VECTORS[name])
    else:
        write_thesaurus(generate(GENERATED[name]), path)
    return path


def published_model(name: str) -> Path:
    return DATA / "published-models" / f"{name}-e0_0.csv.xz"


def with_real_words(name: str) -> Thesaurus:
    """A generated graph with the words of its published model, which lexicons and texts know."""
    generated = load(name)
    senses = read_topics(published_model(f"CWddt-{GENERATED[name].model}")).senses.select(list(SENSE))
    table = senses[np.arange(len(generated)) % senses.height].with_columns(sense=np.arange(len(generated)))
    return Thesaurus(table, generated.neighbours)


def generate(recipe: Recipe) -> Thesaurus:
    """Plant topics with hubs, subtopics, uneven lists, and weaker links to related topics."""
    rng = np.random.default_rng(0)
    sizes = _topic_sizes(recipe, rng)
    topics = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
    lengths = np.minimum(rng.lognormal(0, 0.8, len(topics)), sizes[topics] * len(topics) / recipe.listed)
    # Repeated draws collapse into one neighbour, so draw more than enough and thin them afterwards.
    lengths = np.ceil(lengths * 1.5 * recipe.listed / lengths.sum()).clip(max=300).astype(np.int32)
    sources = np.repeat(np.arange(len(topics), dtype=np.int32), lengths)
    targets = _targets(sources, topics, sizes, rng)
    pairs = np.sort((sources.astype(np.int64) << 32 | targets)[sources != targets])
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    pairs = pairs[rng.random(len(pairs)) < recipe.listed / len(pairs)]
    sources, targets = pairs >> 32, pairs & 0xFFFFFFFF
    weights = rng.lognormal(np.where(topics[sources] == topics[targets], -2.6, -3.0), 0.5).clip(0.001, 1)
    # Names in random order, so that a topic's senses lie scattered, as alphabetical order leaves them.
    number = pl.Series(rng.permutation(len(topics)))
    table = pl.select(word="word" + (number // 2).cast(pl.String), pos=pl.lit("NN"), sense=number % 2)
    return assemble(table, sources, targets, weights.round(3).astype(np.float32))


def _topic_sizes(recipe: Recipe, rng: np.random.Generator) -> NDArray[np.int64]:
    lines = read_lines(published_model(f"CWddt-{recipe.model}"))
    published = rng.permutation([line.rstrip().rstrip(",").count(",") + 1 for line in lines])
    ends = np.tile(published, recipe.senses // published.sum() + 1).cumsum()
    return np.diff(ends[ends < recipe.senses], prepend=0, append=recipe.senses)


def _targets(sources: NDArray, topics: NDArray, sizes: NDArray, rng: np.random.Generator) -> NDArray:
    """A neighbour for each source: a hub of its own topic or a related one, or a near sense of its own."""
    count, starts, home = len(sources), sizes.cumsum() - sizes, topics[sources]
    related = rng.choice(topics, (len(sizes), 8))
    stray = rng.random(count) < MIXING
    topic = np.where(stray, related[home, rng.integers(8, size=count)], home)
    hub = (rng.random(count) ** 2 * sizes[topic]).astype(np.int32)
    near = (sources - starts[home] + rng.laplace(0, 50, count).astype(np.int32)) % sizes[home]
    return starts[topic] + np.where(stray | (rng.random(count) < 0.5), hub, near)
