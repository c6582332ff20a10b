"""From a thesaurus, or from topics made elsewhere, to a model."""

import warnings
from typing import TYPE_CHECKING, Any

import polars as pl

from structured_topics import plugins
from structured_topics.clustering.methods import DEFAULT_METHOD, cluster, method_settings
from structured_topics.errors import InputError, InputWarning
from structured_topics.evaluation.measures import size_statistics
from structured_topics.files.provenance import EMBEDDED, provenance
from structured_topics.files.streams import PathLike
from structured_topics.model.describe import Lexicons, described, read_lexicon
from structured_topics.model.imported import read_topics
from structured_topics.model.model import Model
from structured_topics.settings import SEED, whole_number

if TYPE_CHECKING:
    import pandas as pd

    from structured_topics.thesaurus.thesaurus import Thesaurus

AUTO = "auto"


def fit(
    thesaurus: "Thesaurus",
    method: plugins.Function = DEFAULT_METHOD,
    *,
    seed: int = 0,
    threshold: int | None = None,
    frequencies: "PathLike | pd.DataFrame | None" = None,
    isa: "PathLike | pd.DataFrame | None" = AUTO,
    domains: "PathLike | pd.DataFrame" = EMBEDDED,
    hypernyms: str = "isa",
    labels: dict[str, str] | None = None,
    threads: int | None = None,
    **settings: Any,
) -> Model:
    """Find, label and measure the topics among a thesaurus's nouns. Nothing is written.

    `method`, `seed`, `threads` and the method's `settings` are as for `cluster`. Given a `threshold` or
    `frequencies`, only words with a higher count are kept. The counts and the `isa` table are by default
    those that the thesaurus brings; if it has no IS-A pairs, the embedded ones serve.
    """
    from structured_topics.thesaurus.filter import keep_frequent, keep_nouns

    method_settings(method, **settings)
    if whole_number(None, least=0).checked("threshold", threshold) is not None and frequencies is None:
        frequencies = thesaurus.companions.get("frequencies")
    if threshold and frequencies is None:
        raise InputError("a threshold needs word counts; name them with --frequencies or `frequencies=`")
    if isinstance(isa, str) and isa == AUTO:
        isa = thesaurus.companions.get("isa", EMBEDDED)
    lexicons = _lexicons(isa, domains, hypernyms, labels)
    counts = None if frequencies is None else read_lexicon("frequencies", frequencies)
    filtered = keep_frequent(keep_nouns(thesaurus), counts, int(threshold or 0))
    return described(clustered(filtered, method, seed, threads, **settings), lexicons)


def import_topics(
    path: PathLike,
    *,
    seed: int = 0,
    isa: "PathLike | pd.DataFrame | None" = EMBEDDED,
    domains: "PathLike | pd.DataFrame" = EMBEDDED,
    hypernyms: str = "isa",
    labels: dict[str, str] | None = None,
) -> Model:
    """Label and measure topics that were made elsewhere. The seed draws the sample that people judge."""
    return described(imported(path, seed), _lexicons(isa, domains, hypernyms, labels))


def clustered(
    thesaurus: "Thesaurus", method: plugins.Function, seed: int, threads: int | None = None, **settings: Any
) -> Model:
    """The topics of a filtered thesaurus, without labels and measures."""
    import numpy as np

    from structured_topics.evaluation.structure import centrality, clustering_coefficients, topic_scores

    labels = cluster(thesaurus, method, seed=seed, threads=threads, **settings)
    senses = thesaurus.table.select(
        pl.Series("topic", labels, pl.Int64),
        pl.all(),
        pl.Series("centrality", centrality(thesaurus.adjacency, labels)),
    )
    sizes = np.bincount(labels[labels >= 0])
    coefficients = clustering_coefficients(thesaurus.adjacency, labels)
    structure = {
        "topic": np.arange(len(sizes)),
        "size": sizes,
        "score": topic_scores(sizes, coefficients),
        "clustering": coefficients,
    }
    parameters = {"algorithm": plugins.name_of(method), **method_settings(method, **settings)}
    manifest = {"parameters": parameters, "seed": int(seed), **thesaurus.metadata}
    return Model(manifest, senses, pl.DataFrame(structure), thesaurus.neighbours)


def imported(path: PathLike, seed: int) -> Model:
    """The topics in a file, without labels and measures. With no graph, they have no centrality and score."""
    seed, topics = SEED.checked("seed", seed), read_topics(path)
    if topics.repeats or topics.malformed:
        message = (
            f"{path}: {topics.repeats:,} items repeat a sense, which stands once in each of its topics, "
            f"and {topics.malformed:,} are malformed and left out"
        )
        warnings.warn(message, InputWarning, stacklevel=1)
    manifest = {
        "seed": seed,
        "inputs": {"topics": provenance(path)},
        "repeats": topics.repeats,
        "malformed": topics.malformed,
        "listed": size_statistics(topics.listed["listed_size"]),
    }
    undefined = pl.lit(None, pl.Float64)
    sizes = topics.senses.group_by("topic").agg(size=pl.len().cast(pl.Int64)).sort("topic")
    senses = topics.senses.with_columns(centrality=pl.lit(None, pl.Int64))
    return Model(manifest, senses, sizes.with_columns(score=undefined, clustering=undefined), None)


def _lexicons(isa: Any, domains: Any, hypernyms: str, labels: dict[str, str] | None) -> Lexicons:
    pairs = None if isa is None else read_lexicon("isa", isa)
    return Lexicons(pairs, read_lexicon("domains", domains), hypernyms, labels or {})
