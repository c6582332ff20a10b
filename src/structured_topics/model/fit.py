"""From a thesaurus, or from topics made elsewhere, to a model."""

import warnings
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from structured_topics import plugins
from structured_topics.clustering.methods import DEFAULT_METHOD, cluster, method_settings
from structured_topics.errors import InputError, InputWarning
from structured_topics.evaluation.measures import size_statistics
from structured_topics.files.provenance import EMBEDDED, provenance
from structured_topics.files.streams import PathLike
from structured_topics.model.describe import BY_USER, Lexicons, described, lexicons_of, read_lexicon
from structured_topics.model.folder import TREE
from structured_topics.model.imported import read_topics
from structured_topics.model.model import Model
from structured_topics.settings import AUTO, SEED, whole_number

if TYPE_CHECKING:
    import pandas as pd

    from structured_topics.graph.partition import Labels
    from structured_topics.thesaurus.thesaurus import Thesaurus

TEXT_METHOD = "louvain"


def fit(
    source: "Thesaurus | Iterable[str] | pd.DataFrame | PathLike",
    method: plugins.Function | None = None,
    *,
    topics: int | None = None,
    seed: int = 0,
    language: str | None = AUTO,
    stop_words: Iterable[str] = (),
    column: str | None = None,
    id: str | None = None,
    encoding: str = "utf-8",
    threshold: int | None = None,
    frequencies: "PathLike | pd.DataFrame | None" = None,
    isa: "PathLike | pd.DataFrame | None" = AUTO,
    domains: "PathLike | pd.DataFrame" = EMBEDDED,
    hypernyms: str = "isa",
    labels: dict[str, str] | None = None,
    threads: int | None = None,
    **settings: Any,
) -> Model:
    """Find, label and measure the topics of texts, or among a thesaurus's nouns. Nothing is written.

    Texts are strings, or a frame or files with a `column` and perhaps an `id`. Without a number of `topics`,
    one is chosen for them. Their `language` is a code such as "de", or None for no lemmas and no stop words.

    `method`, `seed`, `threads` and the method's `settings` are as for `cluster`. Given a `threshold` or
    `frequencies`, only words with a higher count are kept. The counts and the `isa` table are by default
    those that the thesaurus brings; if it has no IS-A pairs, the embedded ones serve.
    """
    from structured_topics.thesaurus.filter import keep_frequent, keep_nouns
    from structured_topics.thesaurus.thesaurus import Thesaurus

    topics = whole_number(None).checked("topics", topics)
    if not isinstance(source, Thesaurus):
        from structured_topics.model.collection import documents_in, inputs_among

        if threshold is not None or frequencies is not None:
            raise InputError("threshold and frequencies apply to a thesaurus; for texts, give stop_words")
        method_settings(method := method or TEXT_METHOD, **settings)
        lexicons = _lexicons(
            EMBEDDED if isinstance(isa, str) and isa == AUTO else isa, domains, hypernyms, labels
        )
        frames = documents_in(source, column, id, encoding)
        model = from_documents(
            frames, topics, seed, language, stop_words, lexicons, method, threads, settings
        )
        return replace(model, manifest=model.manifest | {"inputs": inputs_among(source)})

    if language != AUTO or list(stop_words) or column or id or encoding != "utf-8":
        raise InputError("language, stop_words, column, id and encoding apply to texts, not to a thesaurus")
    thesaurus = source
    method_settings(method := method or DEFAULT_METHOD, **settings)
    if whole_number(None, least=0).checked("threshold", threshold) is not None and frequencies is None:
        frequencies = thesaurus.companions.get("frequencies")
    if threshold and frequencies is None:
        raise InputError("a threshold needs word counts; name them with --frequencies or `frequencies=`")
    if isinstance(isa, str) and isa == AUTO:
        isa = thesaurus.companions.get("isa", EMBEDDED)
    lexicons = _lexicons(isa, domains, hypernyms, labels)
    counts = None if frequencies is None else read_lexicon("frequencies", frequencies)
    filtered = keep_frequent(keep_nouns(thesaurus), counts, int(threshold or 0))
    model = described(clustered(filtered, method, seed, threads, **settings), lexicons)
    return reduced(model, topics, lexicons) if topics else model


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
    labels = cluster(thesaurus, method, seed=seed, threads=threads, **settings)
    return _partitioned(thesaurus, labels, _manifest(method, settings, seed) | thesaurus.metadata)


def from_documents(
    frames: Iterable[pl.DataFrame],
    topics: int | None,
    seed: int,
    language: str | None,
    stop_words: Iterable[str],
    lexicons: Lexicons | None = None,
    method: plugins.Function = TEXT_METHOD,
    threads: int | None = None,
    settings: dict[str, Any] | None = None,
) -> Model:
    """The labelled topics of the frames that the reader of documents gives."""
    from structured_topics.documents.learn import learn
    from structured_topics.documents.topic_merging import merge_order
    from structured_topics.model.collection import collection_parts, gathered
    from structured_topics.model.hierarchy import tree_part

    documents, settings = gathered(frames), settings or {}

    def clustering(thesaurus: "Thesaurus", largest: int | None) -> "Labels":
        limited = settings | {"min_size": None, "max_size": largest} if largest else settings
        return cluster(thesaurus, method, seed=seed, threads=threads, **limited)

    seed = SEED.checked("seed", seed)
    with threadpool_limits(1, "blas"):  # BLAS rounds differently as it splits a product among threads.
        learned = learn(documents["text"], topics, clustering, language, stop_words, seed, threads)
    manifest = _manifest(method, settings, seed)
    manifest |= {"documents": documents.height, "language": learned.scorer.language}
    model = _partitioned(learned.thesaurus, learned.sense_topics, manifest, learned.relevance)
    parts = collection_parts(documents, learned) | {TREE: tree_part(merge_order(learned.links))}
    lexicons = lexicons or _lexicons(EMBEDDED, EMBEDDED, "isa", None)
    return described(replace(model, parts=parts), lexicons, only_shown=True)


def reduced(model: Model, count: int, lexicons: Lexicons | None = None) -> Model:
    """The model whose topics are the themes at one cut of the hierarchy. It keeps the tree above the cut."""
    from structured_topics.model.collection import reduced_parts
    from structured_topics.model.hierarchy import require_graph, rows_of_senses, themes, tree_part

    require_graph(model)
    theme, rows = themes(model, count), rows_of_senses(model)
    labels = np.where(rows < 0, rows, theme[rows])
    manifest = model.manifest | {"reduced_from": model.structure.height}
    for key in ("name", "listed"):  # It is another model, to which marks on this one do not apply.
        manifest.pop(key, None)
    parts = {TREE: tree_part(theme[model.tree[len(theme) - count :]])}
    if model.has_documents:
        parts |= reduced_parts(model, theme)
    if model.has_graph:
        relevance = _weighed_by_topic(model, theme) if model.has_documents else None
        joined = _partitioned(model.thesaurus, labels, manifest, relevance)
    else:
        # Nothing ranks imported senses, so the topics take turns, each as often as it is large.
        senses = model.sense_table.with_columns(theme=labels).sort(
            "theme", (pl.int_range(1, pl.len() + 1) / pl.len()).over("topic"), maintain_order=True
        )
        senses = senses.with_columns(topic=pl.col("theme").cast(pl.Int64)).drop("theme")
        joined = _without_graph(senses.unique(maintain_order=True), manifest)
    joined = described(replace(joined, parts=parts), lexicons or lexicons_of(model), only_shown=True)
    alone = model.topic_table.with_columns(theme=theme).filter(pl.col("theme").is_unique(), named_by=BY_USER)
    return joined.rename(dict(alone.select("theme", "name").rows()))


def _weighed_by_topic(model: Model, theme: "Labels") -> np.ndarray:
    """Each sense's centrality in its theme, to which a small topic lends fewer leading words."""
    weights = np.sqrt(model.topic_table["documents"].to_numpy() + 1)
    largest = np.zeros(theme.max() + 1)
    np.maximum.at(largest, theme, weights)
    factors = (weights / largest[theme])[model.sense_table["topic"].to_numpy()]
    return np.rint(model.sense_table["centrality"].to_numpy() * factors).astype(np.int64)


def _manifest(method: plugins.Function, settings: dict[str, Any], seed: int) -> dict[str, Any]:
    parameters = {"algorithm": plugins.name_of(method), **method_settings(method, **settings)}
    return {"parameters": parameters, "seed": int(seed)}


def _partitioned(
    thesaurus: "Thesaurus", labels: "Labels", manifest: dict[str, Any], ranking: np.ndarray | None = None
) -> Model:
    """A model of these topics. Senses are ranked by their centrality, unless a `ranking` replaces it."""
    from structured_topics.evaluation.structure import centrality, clustering_coefficients, topic_scores

    senses = thesaurus.table.select(
        pl.Series("topic", labels, pl.Int64),
        pl.all(),
        pl.Series("centrality", centrality(thesaurus.adjacency, labels) if ranking is None else ranking),
    )
    sizes = np.bincount(labels[labels >= 0])
    coefficients = clustering_coefficients(thesaurus.adjacency, labels)
    structure = {
        "topic": np.arange(len(sizes)),
        "size": sizes,
        "score": topic_scores(sizes, coefficients),
        "clustering": coefficients,
    }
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
    return _without_graph(topics.senses.with_columns(centrality=pl.lit(None, pl.Int64)), manifest)


def _without_graph(senses: pl.DataFrame, manifest: dict[str, Any]) -> Model:
    undefined = pl.lit(None, pl.Float64)
    sizes = senses.group_by("topic").agg(size=pl.len().cast(pl.Int64)).sort("topic")
    return Model(manifest, senses, sizes.with_columns(score=undefined, clustering=undefined), None)


def _lexicons(isa: Any, domains: Any, hypernyms: str, labels: dict[str, str] | None) -> Lexicons:
    pairs = None if isa is None else read_lexicon("isa", isa)
    return Lexicons(pairs, read_lexicon("domains", domains), hypernyms, labels or {})
