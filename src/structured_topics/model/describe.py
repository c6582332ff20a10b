"""Labels and measures for a model's topics (thesis chapters 8 to 12)."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, is_dataclass, replace
from functools import cache
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from structured_topics import plugins
from structured_topics.bundle import embedded_table
from structured_topics.errors import InputError, InputWarning
from structured_topics.evaluation.measures import (
    MEASURES,
    USERS_OWN,
    WITH_LABELS,
    Measure,
    part_name,
    users_measure,
)
from structured_topics.files.provenance import EMBEDDED, Sourced, provenance
from structured_topics.files.streams import checksum
from structured_topics.labeling import ISA_STRATEGIES, WORDNET_STRATEGIES
from structured_topics.lexicon.domains import read_domains
from structured_topics.lexicon.embedded import SCHEMAS, read_embedded
from structured_topics.lexicon.isa import isa_hypernyms, read_isa
from structured_topics.lexicon.wordnet import direct_hypernyms
from structured_topics.model.folder import DOCUMENTS
from structured_topics.model.model import Model
from structured_topics.model.topic_table import (
    SHOWN_COLUMNS,
    by_centrality,
    describe_topics,
    joined,
    names_by_words,
)
from structured_topics.progress import track
from structured_topics.settings import one_of
from structured_topics.thesaurus.frequencies import read_frequencies

STRATEGIES = {"wordnet": "direct", "isa": "counts-tfidf"}  # The thesis's choice
LEADING_SENSES = 20
BY_USER = "user"  # In `named_by`

_READERS = {"frequencies": read_frequencies, "isa": read_isa, "domains": read_domains}


@dataclass(frozen=True)
class Lexicons:
    """What a model is labelled and measured with."""

    isa: Sourced | None = None
    domains: Sourced | None = None
    hypernyms: str = "isa"  # The source of the hypernym graph
    labels: dict[str, str] = field(default_factory=dict)  # The strategies that differ from `STRATEGIES`

    def __post_init__(self) -> None:
        one_of("isa", "wordnet").checked("hypernyms", self.hypernyms)
        choices = {"wordnet": WORDNET_STRATEGIES, "isa": ISA_STRATEGIES}
        for source, strategy in self.labels.items():
            one_of(*choices).checked("a key of labels", source)
            one_of(*choices[source]).checked(f"labels.{source}", strategy)


def read_lexicon(kind: str, source: Any) -> Sourced:
    """The table of `frequencies`, `isa` or `domains` in a file or a frame, or the "embedded" one."""
    columns = SCHEMAS[kind].names()
    if isinstance(source, str | PathLike):
        is_embedded = source == EMBEDDED or Path(source) == embedded_table(kind)
        found = _embedded(kind) if is_embedded else Sourced.read(source, _READERS[kind])
    elif set(columns) <= set(getattr(source, "columns", ())):
        found = Sourced(pl.DataFrame(source[columns]), {"source": "a table in memory"})
    else:
        raise InputError(f"{kind} must be a path, or a frame with the columns {', '.join(columns)}")
    if kind == "isa" and found.table.is_empty():
        cause = f"{found.metadata['source']} holds no IS-A pairs"
        warnings.warn(
            f"{cause}, so there are no IS-A labels and no measure of them", InputWarning, stacklevel=1
        )
    return found


@cache
def _embedded(kind: str) -> Sourced:
    return Sourced(read_embedded(kind), provenance(embedded_table(kind)))


def lexicons_of(model: Model) -> Lexicons:
    """What a model was labelled with."""
    labels, domains = model.parts[WITH_LABELS].metadata, model.parts.get("domains")
    return Lexicons(
        _read_again("isa", labels.get("isa")),
        _read_again("domains", domains.metadata if domains else {}),
        labels=labels.get("strategies", {}),
    )


def _read_again(kind: str, metadata: dict[str, Any] | None) -> Sourced | None:
    """The lexicon that a part records. The embedded one stands in for a file that is gone or has changed."""
    if metadata is None:
        return None
    file = Path(metadata.get("file", ""))
    return read_lexicon(kind, file if file.is_file() and checksum(file) == metadata["sha256"] else EMBEDDED)


def described(model: Model, lexicons: Lexicons, *, only_shown: bool = False) -> Model:
    """The model with its labels and every one of `MEASURES`, or only those that `topics` shows."""
    wanted = {name: measure for name, measure in MEASURES.items() if measure.shown or not only_shown}
    names = [name for name, measure in wanted.items() if measure.part != WITH_LABELS]
    late = [name for name in names if "model" in MEASURES[name].needs]
    for name in track([name for name in names if name not in late], "Measuring"):
        model = measured(model, name, lexicons)
    model = labelled(model, lexicons)
    for name in late:
        model = measured(model, name, lexicons)
    return model


def measured(model: Model, name: str, lexicons: Lexicons) -> Model:
    """The model with one of `MEASURES`."""
    return model.with_part(part_name(name, MEASURES[name]), _measure(model, MEASURES[name], lexicons))


def measured_by_user(model: Model, name: str, **entry: Any) -> Model:
    """The model with a user's own measure. Its part keeps the entry, from which tables describe it."""
    part = _measure(model, users_measure(name, **entry), Lexicons())
    return model.with_part(USERS_OWN + name, Sourced(part.table, {"name": name, **entry}))


def labelled(model: Model, lexicons: Lexicons) -> Model:
    """The model with its table of topics. The measures that are shown there have been computed."""
    strategies, isa = STRATEGIES | lexicons.labels, _fitting(lexicons.isa, model)
    shown = [
        _measure(model, measure, lexicons)
        if measure.part == WITH_LABELS
        else model.parts[part_name(name, measure)]
        for name, measure in MEASURES.items()
        if measure.shown
    ]
    labels = describe_topics(
        _members(model),
        _telling_members(model),
        isa.table if isa else None,
        strategies,
        model.language == "en",
    )
    topics = joined(model.structure, _names(model, isa), labels, *(part.table for part in shown))
    if "domain" not in topics.columns:
        topics = topics.with_columns(domain=pl.lit(None, pl.String), domain_cosine=pl.lit(None, pl.Float64))
    if model.language != "en":
        topics = topics.with_columns(coherence=pl.lit(None, pl.Float64), coherent=False)
    if model.has_documents:
        topics = joined(topics, _amounts(model))
    metadata = {"strategies": strategies, "isa": isa.metadata if isa else None}
    return model.with_part(
        WITH_LABELS, Sourced(topics.select(*SHOWN_COLUMNS, pl.exclude(SHOWN_COLUMNS)), metadata)
    )


def with_names(model: Model, topics: pl.DataFrame) -> pl.DataFrame:
    """Add names to the table of a model that was saved before topics had them."""
    isa = _fitting(_read_again("isa", model.parts[WITH_LABELS].metadata.get("isa")), model)
    return joined(topics, _names(model, isa)).select("topic", "name", pl.exclude("topic", "name"))


def _names(model: Model, isa: Sourced | None) -> pl.DataFrame:
    """The words of a topic of documents belong together without being of one kind, so no hypernym fits."""
    from structured_topics.labeling.names import topic_names

    if model.has_documents:
        return names_by_words(_members(model))
    return topic_names(_members(model), isa.table if isa else None, english=model.language == "en")


def renamed(model: Model, names: Mapping[int, str]) -> Model:
    if not hasattr(names, "items") or not all(
        isinstance(name, str) and name.strip() for _, name in names.items()
    ):
        raise InputError("give the new names as {topic: name}, each a text that is not empty")
    given = {model.checked_topic(topic): " ".join(name.split()) for topic, name in names.items()}
    name = pl.col("topic").replace_strict(given, default=None, return_dtype=pl.String)
    topics = model.topic_table.with_columns(
        name=name.fill_null(pl.col("name")),
        named_by=pl.when(name.is_null()).then("named_by").otherwise(pl.lit(BY_USER)),
    )
    return model.with_part(WITH_LABELS, replace(model.parts[WITH_LABELS], table=topics))


def _fitting(lexicon: Sourced | None, model: Model) -> Sourced | None:
    """The embedded lexicons are English, and would mislabel any other words."""
    is_embedded = lexicon is not None and lexicon.metadata.get("source", "").startswith(EMBEDDED + " ")
    return None if is_embedded and model.language != "en" else lexicon


def _amounts(model: Model) -> pl.DataFrame:
    """How many `documents` have each topic first, and their `share` of those that have a topic."""
    counts = model.parts[DOCUMENTS].table.group_by("topic").agg(documents=pl.len().cast(pl.Int64))
    counts = joined(model.structure.select("topic"), counts).fill_null(0)
    return counts.with_columns(share=pl.col("documents") / pl.sum("documents"))


def _measure(model: Model, measure: Measure, lexicons: Lexicons) -> Sourced:
    needs = [_NEEDS[need](model, lexicons) for need in measure.needs]
    metadata = next((need.metadata for need in needs if isinstance(need, Sourced)), {})
    arguments = [need.table if isinstance(need, Sourced) else need for need in needs]
    if any(argument is None for argument in arguments) or (
        "model" in measure.needs and model.structure.is_empty()
    ):
        source = {"source": "none: no IS-A table" if model.language == "en" else "none: not English"}
        return Sourced(model.structure.select("topic"), metadata or source if measure.source_column else {})
    return Sourced(_as_table(plugins.call(measure.function, *arguments), measure), metadata)


def _as_table(result: Any, measure: Measure) -> pl.DataFrame:
    if isinstance(result, pl.DataFrame) and "model" not in measure.needs:
        return result
    if is_dataclass(result) and not isinstance(result, type):
        return pl.DataFrame([asdict(result)])
    if result is None or isinstance(result, Real):
        number = pl.Series(
            next(iter(measure.figures)), [None if result is None else float(result)], pl.Float64
        )
        return number.set(number.is_infinite().fill_null(False), None).to_frame()
    raise InputError(f"{measure.function} must return one number, not {type(result).__name__}")


def _members(model: Model) -> pl.DataFrame:
    return model.sense_table.filter(pl.col("topic") >= 0)


def _telling_members(model: Model) -> pl.DataFrame:
    """The senses that labels go by. A topic of documents has a long tail of words that only lean its way."""
    members = _members(model)
    if not model.has_documents:
        return members
    return by_centrality(members).filter(pl.int_range(pl.len()).over("topic") < LEADING_SENSES)


def _hypernyms(model: Model, lexicons: Lexicons) -> Sourced | None:
    words, isa = _members(model)["word"], _fitting(lexicons.isa, model)
    if lexicons.hypernyms == "wordnet":
        return Sourced(direct_hypernyms(words), {"source": "WordNet 3.0"}) if model.language == "en" else None
    return Sourced(isa_hypernyms(words, isa.table), isa.metadata) if isa and isa.table.height else None


_NEEDS: dict[str, Callable[[Model, Lexicons], Any]] = {
    "model": lambda model, _: model,
    "members": lambda model, _: _telling_members(model),
    "labels": lambda model, _: model.sense_table["topic"].to_numpy(),
    "adjacency": lambda model, _: model.thesaurus.adjacency if model.has_graph else None,
    "hypernyms": _hypernyms,
    "domains": lambda model, lexicons: _fitting(lexicons.domains, model),
}
