"""The format of a model folder.

Its core is the senses with their topics, the graph, and `model.json` with their checksums. Labels and each
measure are a part, which records the core that it was computed from, so that jobs can add parts side by side.
"""

import hashlib
import json
import os
import re
import warnings
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl
import polars.selectors as cs

from structured_topics import __version__
from structured_topics.errors import InputError, InputWarning
from structured_topics.evaluation.measures import MEASURES, USERS_OWN, WITH_LABELS, part_name
from structured_topics.files.outputs import COPYING_SECONDS, OutputFolder
from structured_topics.files.provenance import Sourced
from structured_topics.files.streams import checksum, write_bytes, write_text
from structured_topics.files.tables import (
    parquet_bytes,
    parquet_metadata,
    read_parquet,
    write_parquet,
    write_table,
)
from structured_topics.model.sheet import SHEET, blank_sheet_path, write_sheet
from structured_topics.model.topic_table import SHOWN_COLUMNS, by_centrality
from structured_topics.thesaurus.store import GRAPH, SENSES, save_graph

if TYPE_CHECKING:
    from structured_topics.model.model import Model

FORMAT = 1

MANIFEST = "model.json"
STRUCTURE = "structure.parquet"
TOPICS = f"{WITH_LABELS}.parquet"
DOMAINS = "domains.parquet"
TOPIC_LIST = "topics.tsv"
SENSE_LIST = "senses.tsv"
LISTS = TOPIC_LIST, SENSE_LIST
DOCUMENT_LIST = "documents.tsv"

# The parts that only some models have. No user would give a file of their own such a name.
TREE = "hierarchy-merges"
COLLECTION = DOCUMENTS, SHARES, TYPICAL, VOCABULARY, BOILERPLATE = (
    "collection-documents",
    "collection-shares",
    "collection-typical",
    "collection-vocabulary",
    "collection-boilerplate",
)

_CHECKSUM = re.compile(rb'"checksum": "([0-9a-f]{64})"')
_BLANK = b"checksum".center(64, b"_")


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    manifest: dict[str, Any]

    @property
    def has_graph(self) -> bool:
        return GRAPH in self.manifest["files"]

    def verified(self, name: str) -> Path:
        """The path of a file of the core, once it is known to be the one that was written."""
        file = self.path / name
        if not file.is_file():
            raise _damaged(self.path, f"{name} is missing")
        if checksum(file) != self.manifest["files"].get(name):
            raise _damaged(self.path, f"{name} does not have the checksum in {MANIFEST}")
        return file

    def read(self, name: str) -> pl.DataFrame:
        return read_parquet(self.verified(name))

    def members(self) -> pl.DataFrame:
        """The senses that are in a topic."""
        return self.read(SENSES).filter(pl.col("topic") >= 0)

    def part_files(self) -> list[str]:
        known = [*_measure_files(), *(f"{part}.parquet" for part in (TREE, *COLLECTION))]
        names = sorted(file.name for file in self.path.glob("*.parquet"))
        own = [name for name in names if name.startswith(USERS_OWN) and _is_part(self.path / name)]
        return [name for name in names if name in known] + own

    def part(self, name: str) -> Sourced | None:
        """A part, or None if it has not been computed for the present core."""
        file = self.path / name
        if not file.exists():
            return None
        content = file.read_bytes()
        stated = _CHECKSUM.search(content)
        if not stated or hashlib.sha256(content.replace(stated[1], _BLANK)).hexdigest() != stated[1].decode():
            raise _damaged(self.path, f"{name} does not have its checksum")
        metadata = parquet_metadata(file)
        del metadata["checksum"]
        if metadata.pop("core") != self.manifest["files"]:
            return None
        return Sourced(pl.read_parquet(content), _paths_from(self.path, metadata))


def open_folder(path: Path) -> ModelFolder:
    if not (path / MANIFEST).is_file():
        raise InputError(f"{path} is not a model folder: it has no {MANIFEST}")
    try:
        manifest = json.loads((path / MANIFEST).read_bytes())
        newer = manifest["format"] > FORMAT
    except (ValueError, KeyError, TypeError) as error:
        raise _damaged(path, f"{MANIFEST} cannot be read") from error
    if newer:
        raise InputError(
            f"{path} has model format {manifest['format']}, and structured-topics {__version__} reads "
            f"formats up to {FORMAT}; upgrade structured-topics"
        )
    for key, kind in {"name": str, "seed": int, "files": dict}.items():
        if not isinstance(manifest.get(key), kind):
            raise _damaged(path, f"{MANIFEST} has no {key}")
    return ModelFolder(path, _paths_from(path, manifest))


@dataclass(frozen=True)
class FolderWriter:
    """Writes a model's files in `path`, for a folder that will stand at `home`."""

    path: Path
    home: Path

    def core(self, model: "Model") -> None:
        write_parquet(model.sense_table, self.path / SENSES)
        write_parquet(model.structure, self.path / STRUCTURE)
        names = [SENSES, STRUCTURE]
        if model.graph is not None:
            save_graph(model.graph, self.path)
            names.append(GRAPH)
        manifest = {"format": FORMAT, "package_version": __version__, "name": self.home.resolve().name}
        manifest |= _paths_to(self.home, model.manifest)
        manifest["files"] = {name: checksum(self.path / name) for name in names}
        write_text(self.path / MANIFEST, json.dumps(manifest, indent=2, default=repr) + "\n")

    def part(self, name: str, part: Sourced) -> None:
        """Parquet has no checksum, so a part holds its own: that of its bytes with a blank in its place."""
        core = open_folder(self.path).manifest["files"]
        metadata = _paths_to(self.home, part.metadata)
        content = parquet_bytes(part.table, core=core, checksum=_BLANK.decode(), **metadata)
        digest = hashlib.sha256(content).hexdigest().encode()
        write_bytes(self.path / f"{name}.parquet", content.replace(_BLANK, digest))

    def lists(self, model: "Model") -> None:
        """The topics and senses, for people to read."""
        write_table(by_centrality(model.sense_table), self.path / SENSE_LIST)
        amounts = ["documents", "share"] if model.has_documents else []
        write_table(model.topic_table.select(*SHOWN_COLUMNS, *amounts), self.path / TOPIC_LIST)
        if model.has_documents:
            write_table(document_list(model), self.path / DOCUMENT_LIST)


def document_list(model: "Model") -> pl.DataFrame:
    """The documents with their topics' names, and without columns that no cell of a table can hold."""
    documents = model.parts[DOCUMENTS].table.select(~(cs.nested() | cs.binary()) | cs.list(cs.string()))
    documents = documents.with_columns(cs.duration().dt.to_string("iso"))
    if "topic_name" in documents.columns:
        return documents
    names = pl.col("topic").replace_strict(*model.topic_table.select("topic", "name"), default=None)
    return documents.insert_column(3, names.alias("topic_name"))


def model_output(path: Path, inputs: Collection[Path | str] = ()) -> OutputFolder:
    """The folder as an output, once it is known that no user's file is in the way."""
    output = OutputFolder(path, "model", inputs, _files_of_model(path))
    output.check([MANIFEST, SENSES, STRUCTURE, TOPIC_LIST, SENSE_LIST, *_measure_files()])
    return output


def save_model(model: "Model", output: OutputFolder) -> None:
    """The folder changes only if all of it can be written. A sheet with marks on it stays."""
    sheet = blank_sheet_path(output.path)
    output = OutputFolder(output.path, output.kind, output.inputs, [*output.recognised, sheet.name])
    with output.replacing(output.earlier_outputs()) as temporary:
        writer = FolderWriter(temporary, output.path)
        writer.core(model)
        for name, part in model.parts.items():
            writer.part(name, part)
        writer.lists(model)
        write_sheet(model, open_folder(temporary).manifest["name"], temporary / sheet.name)
    if sheet.name != SHEET:
        message = f"{sheet.with_name(SHEET)} has been filled in and is kept; the blank sheet is {sheet.name}"
        warnings.warn(message, InputWarning, stacklevel=2)


def replace_lists(model: "Model", path: Path) -> None:
    """For the workflow, which has replaced the core already. A list that has been edited is set aside."""
    output = OutputFolder(path, "model", recognised=_unrecorded_lists(path))
    for file in (path / name for name in set(LISTS) - set(output.earlier_outputs())):
        if file.is_file():
            kept = file.replace(file.with_stem(f"{file.stem}-edited-{checksum(file)[:8]}"))
            warnings.warn(f"{file} had been edited, and is kept as {kept.name}", InputWarning, stacklevel=1)
    with output.replacing() as temporary:
        FolderWriter(temporary, path).lists(model)


def _measure_files() -> list[str]:
    return [f"{part_name(name, measure)}.parquet" for name, measure in MEASURES.items()]


def _files_of_model(path: Path) -> list[str]:
    """The files that a model in this folder has, even if the workflow or an earlier release wrote it."""
    try:
        folder = open_folder(path)
    except InputError:
        return []
    core = [name for name in (SENSES, STRUCTURE, GRAPH) if name in folder.manifest["files"]]
    if SENSES not in core:
        return []
    return [MANIFEST, *core, *folder.part_files(), *_unrecorded_lists(path)]


def _unrecorded_lists(path: Path) -> list[str]:
    """Release 0.1 kept no record of its outputs. A list that is newer than its labels has been edited."""
    if OutputFolder(path, "model").has_record or not (path / TOPICS).is_file():
        return []
    latest = (path / TOPICS).stat().st_mtime + COPYING_SECONDS
    return [name for name in LISTS if (path / name).is_file() and (path / name).stat().st_mtime <= latest]


def _is_part(file: Path) -> bool:
    return _CHECKSUM.search(file.read_bytes()) is not None


def _paths_to(home: Path, metadata: dict[str, Any]) -> dict[str, Any]:
    """Inputs are stored relative to the model, so that a job's folder can move."""
    return _with_paths(metadata, lambda path: os.path.relpath(path, home))


def _paths_from(home: Path, metadata: dict[str, Any]) -> dict[str, Any]:
    return _with_paths(metadata, lambda path: os.path.normpath(home.absolute() / path))


def _with_paths(metadata: Any, convert: Callable[[str], str]) -> Any:
    if not isinstance(metadata, dict):
        return metadata
    if "sha256" in metadata and isinstance(metadata.get("file"), str):
        return metadata | {"file": convert(metadata["file"])}
    return {key: _with_paths(value, convert) for key, value in metadata.items()}


def _damaged(path: Path, cause: str) -> InputError:
    return InputError(f"the model in {path} is damaged: {cause}; copy or build it again")
