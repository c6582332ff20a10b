"""The files that a config names: thesauri, imported topics, and the tables that go with them."""

import hashlib
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from structured_topics.bundle import (
    BUILT_FILES,
    SAMPLES,
    bundled,
    companion_tables,
    embedded_table,
    sample_thesaurus,
)
from structured_topics.errors import InputError
from structured_topics.files.provenance import EMBEDDED
from structured_topics.settings import unknown
from structured_topics.workflow.schema import config_error

BUILT = Path("results/built")

_DEFAULT_TABLES = {"frequencies": None, "isa": EMBEDDED}
_OF_THE_WORKFLOW = {
    "temp_dir": "set it at the top level of the config",
    "memory": "a job's memory follows its threads, so use --set-threads or --resources mem_mb=N",
}
_NEEDED = {
    ("categorization", "topics"): "a model folder or a file of topics",
    ("categorization", "classes"): "a table of `class` and `topic`",
    ("categorization", "texts"): "a table of `class` and `text`",
    ("documents", "path"): "a table, folder or archive of documents",
    ("wsi", "folder"): "the folder of SemEval-2010 task 14",
}


@dataclass(frozen=True)
class Source:
    """A thesaurus, or a file of topics. If there is a `corpus`, the workflow builds `path` from it."""

    name: str
    path: Path
    frequencies: Path | None
    isa: Path | None
    corpus: tuple[Path, ...] = ()
    build_settings: dict[str, Any] = field(default_factory=dict)


def thesaurus_source(entry: str | dict[str, Any], config: dict[str, Any]) -> Source:
    """An entry of `thesauri`: a sample's name, a path, or a mapping."""
    if isinstance(entry, str):
        entry = (
            {"name": entry}
            if re.fullmatch(r"[\w-]+", entry) and not Path(entry).is_file()
            else {"path": entry}
        )
    if "build" in entry:
        return _to_build(entry)
    if "build_settings" in entry:
        raise config_error("thesauri", "build_settings needs `build`, the corpus to build from")
    if "path" in entry:
        path = existing("thesauri", entry["path"])
        own = companion_tables(path / BUILT_FILES["thesaurus"] if path.is_dir() else path)
        unset = {kind: str(table) for kind, table in own.items() if config[kind] == _DEFAULT_TABLES[kind]}
        return file_source("thesauri", entry, config | unset)
    name = entry.get("name", "")
    if name not in SAMPLES:
        raise config_error(
            "thesauri", unknown("sample", name, SAMPLES) + " (your own needs a `path` or `build`)"
        )
    common = config | {"frequencies": config["frequencies"] or EMBEDDED}
    return Source(name, sample_thesaurus(name), *_tables(entry, common))


def file_source(setting: str, entry: str | dict[str, Any], config: dict[str, Any]) -> Source:
    entry = {"path": entry} if isinstance(entry, str) else entry
    path = existing(setting, entry["path"])
    return Source(entry.get("name") or name_of(path), path, *_tables(entry, config))


def _tables(entry: dict[str, Any], common: dict[str, Any]) -> tuple[Path | None, Path | None]:
    frequencies, isa = (table_path(kind, entry.get(kind, common[kind])) for kind in ("frequencies", "isa"))
    return frequencies, isa


def _to_build(entry: dict[str, Any]) -> Source:
    from structured_topics.thesaurus.build.build_settings import parse_settings

    if "path" in entry:
        raise config_error("thesauri", "give a thesaurus either `path` or `build`, not both")
    inputs = [entry["build"]] if isinstance(entry["build"], str) else entry["build"]
    corpus = tuple(existing("thesauri", path) for path in inputs)
    name = entry.get("name") or name_of(corpus[0])
    for setting, instead in _OF_THE_WORKFLOW.items():
        if setting in entry.get("build_settings", {}):
            raise config_error(
                "thesauri", f"{setting} is not among the build_settings of a workflow; {instead}"
            )
    try:
        parse_settings(entry.get("build_settings", {}))
    except InputError as error:
        raise config_error("thesauri", str(error)) from error
    frequencies, isa = (
        table_path(kind, entry[kind]) if kind in entry else BUILT / name / BUILT_FILES[kind]
        for kind in ("frequencies", "isa")
    )
    return Source(
        name,
        BUILT / name / BUILT_FILES["thesaurus"],
        frequencies,
        isa,
        corpus,
        entry.get("build_settings", {}),
    )


def table_path(kind: str, value: str | None) -> Path | None:
    """The file of `frequencies`, `isa` or `domains`."""
    if value is None:
        return None
    return embedded_table(kind) if value == EMBEDDED else existing(kind, value)


def table_key(path: Path) -> str:
    """A name for a table, under which it is parsed once however many thesauri use it."""
    if path.is_relative_to(bundled("resources")):
        return EMBEDDED
    return f"{name_of(path)}-{hashlib.sha256(str(path).encode()).hexdigest()[:8]}"


def required_path(config: dict[str, Any], target: str, key: str) -> Path:
    """A setting without which a target cannot run. It may name a model that the workflow has yet to make."""
    value = config[target][key]
    if not value:
        raise config_error(f"{target}.{key}", f"name {_NEEDED[target, key]} to run the target {target}")
    return Path(value) if is_in_a_model(Path(value)) else existing(f"{target}.{key}", value)


def is_in_a_model(path: Path) -> bool:
    return path.parts[:2] in [("results", "models"), ("results", "imported")]


def existing(setting: str, value: str | Path) -> Path:
    path = Path(value).expanduser()
    if not path.exists():
        raise config_error(setting, f"{path} does not exist")
    return path


def name_of(path: Path) -> str:
    stem = re.sub(r"(\.[A-Za-z]\w{1,5}){1,2}$", "", path.resolve().name)
    return re.sub(r"[^A-Za-z0-9_]+", "-", stem).strip("-_") or "unnamed"
