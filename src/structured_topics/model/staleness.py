"""Whether a stored model's inputs are still what they were."""

import contextlib
from functools import lru_cache
from pathlib import Path
from typing import Any

from structured_topics.bundle import bundled
from structured_topics.files.folders import files_below
from structured_topics.files.provenance import EMBEDDED, folder_checksum
from structured_topics.files.streams import checksum, stamp
from structured_topics.files.tables import parquet_metadata
from structured_topics.model.folder import DOMAINS, TOPICS, open_folder
from structured_topics.thesaurus.store import SENSES

CHECKSUMS_HELD = 1000


def changed_inputs(path: Path) -> list[str]:
    """The names of the inputs that are no longer those from which the model in a folder was made.

    An input that cannot be found says nothing, as a model may have been moved away from it.
    """
    folder = open_folder(path)
    inputs = dict(folder.manifest.get("inputs", {}))
    if labels := folder.part(TOPICS):
        inputs["isa"] = labels.metadata.get("isa") or {}
    if domains := folder.part(DOMAINS):
        inputs["domains"] = domains.metadata
    newest = _inputs_of_last_run(path.absolute())
    return [
        source["source"]
        for kind, source in inputs.items()
        if "sha256" in source
        and {_present_checksum(source, path), newest.get(kind)} - {None, source["sha256"]}
    ]


def _present_checksum(source: dict[str, Any], model: Path) -> str | None:
    prefix, _, name = source["source"].partition(" ")
    if "file" in source:
        places = [Path(source["file"])]
    elif prefix == EMBEDDED:
        places = [bundled(f"resources/{name}"), bundled(f"resources/thesauri/{name}")]
    else:
        places = []
    for place in places:
        with contextlib.suppress(OSError):
            if place.is_file():
                return _file_checksum(place, _stamp([place]))
            if place.is_dir():  # The model may have been saved in the folder of its documents.
                return _folder_checksum(place, model, _stamp(files_below(place, but=[model])))
    return None


def _stamp(files: list[Path]) -> int:
    """A number that changes when any of the files does, and spares reading them until then."""
    return hash(tuple((file, stamp(file)) for file in files if file.is_file()))


@lru_cache(CHECKSUMS_HELD)
def _file_checksum(file: Path, _stamp: int) -> str:
    return checksum(file)


@lru_cache(CHECKSUMS_HELD)
def _folder_checksum(folder: Path, model: Path, _stamp: int) -> str:
    return folder_checksum(folder, but=[model])


def _inputs_of_last_run(model: Path) -> dict[str, str]:
    """In a results folder, the config may since have given the thesaurus's name to another file."""
    if not model.match("models/*/f*/*"):
        return {}
    parsed = model.parents[3] / "thesauri" / model.parents[1].name
    checksums: dict[str, str] = {}
    for file in filter(Path.is_file, [parsed / model.parent.name / SENSES, parsed / SENSES]):
        checksums |= {kind: source["sha256"] for kind, source in parquet_metadata(file)["inputs"].items()}
    return checksums
