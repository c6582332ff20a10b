"""The format of a model folder.

Clustering or importing writes the core: the senses with their topics, the graph, and `model.json` with
their checksums. Each later step adds a part, which records the core that it was computed from.
"""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from structured_topics import __version__
from structured_topics.errors import InputError
from structured_topics.files.streams import checksum, write_bytes, write_text
from structured_topics.files.tables import parquet_bytes, parquet_metadata, read_parquet
from structured_topics.thesaurus.store import GRAPH, SENSES

FORMAT = 1

MANIFEST = "model.json"
STRUCTURE = "structure.parquet"

TOPICS = "topics.parquet"
DOMAINS = "domains.parquet"
DAVIES_BOULDIN = "davies-bouldin.parquet"
HYPERNYM_GRAPH = "hypernym-graph.parquet"

TOPIC_LIST = "topics.tsv"
SENSE_LIST = "senses.tsv"
SHEET = "sample.tsv"

_BLANK = b"checksum".center(64, b"_")


@dataclass(frozen=True)
class Part:
    table: pl.DataFrame
    facts: dict[str, Any]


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

    def measures(self) -> dict[str, Any]:
        from structured_topics.model.measures import measures

        return measures(self)

    def members(self) -> pl.DataFrame:
        """The senses that are in a topic."""
        return self.read(SENSES).filter(pl.col("topic") >= 0)

    def write_part(self, name: str, table: pl.DataFrame, **facts: Any) -> None:
        """Parquet has no checksum, so a part holds its own: that of its bytes with a blank in its place."""
        content = parquet_bytes(table, core=self.manifest["files"], checksum=_BLANK.decode(), **facts)
        write_bytes(self.path / name, content.replace(_BLANK, hashlib.sha256(content).hexdigest().encode()))

    def part(self, name: str) -> Part | None:
        """A part, or None if it has not been computed for the present core."""
        file = self.path / name
        if not file.exists():
            return None
        content = file.read_bytes()
        stated = re.search(rb'"checksum": "([0-9a-f]{64})"', content)
        if not stated or hashlib.sha256(content.replace(stated[1], _BLANK)).hexdigest() != stated[1].decode():
            raise _damaged(self.path, f"{name} does not have its checksum")
        facts = parquet_metadata(file)
        return Part(pl.read_parquet(content), facts) if facts["core"] == self.manifest["files"] else None


def seal(path: Path, with_graph: bool, **facts: Any) -> None:
    """Finish the core that has been written to a folder."""
    files = {name: checksum(path / name) for name in (SENSES, STRUCTURE, *[GRAPH] * with_graph)}
    manifest = {"format": FORMAT, "package_version": __version__, **facts, "files": files}
    write_text(path / MANIFEST, json.dumps(manifest, indent=2, ensure_ascii=False) + "\n")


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
    return ModelFolder(path, manifest)


def _damaged(path: Path, cause: str) -> InputError:
    return InputError(f"the model in {path} is damaged: {cause}; copy or build it again")
