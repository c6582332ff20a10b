"""Steps that make a model and add its parts. `model` is the `model.json` of its folder."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from structured_topics.evaluation.measures import MEASURES, USERS_OWN, WITH_LABELS, part_name
from structured_topics.files.provenance import Sourced
from structured_topics.files.tables import read_parquet
from structured_topics.model import describe
from structured_topics.model.folder import TOPICS, FolderWriter, open_folder, replace_lists
from structured_topics.model.model import Model, load, read_model
from structured_topics.model.sheet import blank_sheet_path, write_sheet
from structured_topics.thesaurus.store import open_thesaurus


def cluster(senses: Path, name: str, settings: dict[str, Any], seed: int, model: Path) -> None:
    """Find the topics of a filtered thesaurus. The settings are an `algorithm` and its parameters."""
    from structured_topics.model.fit import clustered

    parameters = {key: value for key, value in settings.items() if key != "algorithm"}
    _write_core(
        clustered(open_thesaurus(senses.parent), settings["algorithm"], seed, **parameters), name, model
    )


def import_topics(source: Path, name: str, seed: int, model: Path) -> None:
    from structured_topics.model.fit import imported

    _write_core(imported(source, seed), name, model)


def measure(
    model: Path, name: str, isa: Path | None = None, domains: Path | None = None, hypernyms: str = "isa"
) -> None:
    """Add one of `MEASURES`."""
    needs, part = MEASURES[name].needs, part_name(name, MEASURES[name])
    if "model" in needs:
        opened = load(model.parent)
    else:
        opened = read_model(open_folder(model.parent), [], graph="adjacency" in needs)
    lexicons = describe.Lexicons(_parsed(isa), _parsed(domains), hypernyms)
    _writer(model).part(part, describe.measured(opened, name, lexicons).parts[part])


def measure_by_user(model: Path, name: str, entry: dict[str, Any]) -> None:
    """Add one of the config's `measures`."""
    part = USERS_OWN + name
    _writer(model).part(part, describe.measured_by_user(load(model.parent), name, **entry).parts[part])


def label(model: Path, parts: list[Path], isa: Path | None, strategies: dict[str, str]) -> None:
    """Label the topics, and write the lists that people read. `parts` are the measures shown in them."""
    opened = read_model(open_folder(model.parent), [part.name for part in parts], graph=False)
    labelled = describe.labelled(opened, describe.Lexicons(_parsed(isa), labels=strategies))
    labelled = labelled.rename(_users_names(model.with_name(TOPICS), labelled.topic_table))
    replace_lists(labelled, model.parent)
    _writer(model).part(WITH_LABELS, labelled.parts[WITH_LABELS])


def sample(model: Path, topics: Path) -> None:
    """Write the sheet on which people judge a sample of the topics."""
    opened = read_model(open_folder(model.parent), [topics.name], graph=False)
    write_sheet(opened, opened.name, blank_sheet_path(model.parent))


def _users_names(earlier: Path, topics: pl.DataFrame) -> dict[int, str]:
    """The names that someone gave to those topics of the earlier run that still exist."""
    try:
        given = read_parquet(earlier).filter(named_by=describe.BY_USER).select("fingerprint", "name")
    except (OSError, pl.exceptions.PolarsError):  # There is none, or it is from before topics had names.
        return {}
    return dict(
        topics.select("topic", "fingerprint").join(given, on="fingerprint").drop("fingerprint").rows()
    )


def _write_core(made: Model, name: str, model: Path) -> None:
    _writer(model).core(replace(made, manifest=made.manifest | {"name": name}))


def _writer(model: Path) -> FolderWriter:
    return FolderWriter(model.parent, model.parent)


def _parsed(path: Path | None) -> Sourced | None:
    return Sourced.load(path) if path else None
