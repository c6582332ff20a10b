"""Whether a stored model's inputs are still what they were."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from structured_topics.bundle import bundled
from structured_topics.files.provenance import EMBEDDED
from structured_topics.files.streams import checksum
from structured_topics.files.tables import parquet_metadata
from structured_topics.model.folder import DOMAINS, TOPICS, open_folder
from structured_topics.thesaurus.store import SENSES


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
        if "sha256" in source and {_present_checksum(source), newest.get(kind)} - {None, source["sha256"]}
    ]


def _present_checksum(source: dict[str, Any]) -> str | None:
    prefix, _, name = source["source"].partition(" ")
    if "file" in source:
        files = [Path(source["file"])]
    else:
        files = (
            [bundled(f"resources/{name}"), bundled(f"resources/thesauri/{name}")]
            if prefix == EMBEDDED
            else []
        )
    for file in filter(Path.is_file, files):
        status = file.stat()
        return _checksum(file, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return None


@lru_cache(1000)
def _checksum(file: Path, *_stamp: int) -> str:
    return checksum(file)


def _inputs_of_last_run(model: Path) -> dict[str, str]:
    """In a results folder, the config may since have given the thesaurus's name to another file."""
    if not model.match("models/*/f*/*"):
        return {}
    parsed = model.parents[3] / "thesauri" / model.parents[1].name
    checksums: dict[str, str] = {}
    for file in filter(Path.is_file, [parsed / model.parent.name / SENSES, parsed / SENSES]):
        checksums |= {kind: source["sha256"] for kind, source in parquet_metadata(file)["inputs"].items()}
    return checksums
