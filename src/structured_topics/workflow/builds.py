"""How the workflow divides the build of a thesaurus into jobs, and which of them thesauri share."""

import hashlib
import json
import math
import warnings
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from structured_topics.errors import InputError
from structured_topics.files.streams import stamp, write_text
from structured_topics.thesaurus.build.build_settings import (
    OF_COUNTS,
    OF_PROFILES,
    Settings,
    parse_settings,
)
from structured_topics.workflow.changes import files_in, megabytes
from structured_topics.workflow.sources import name_of

KINDS = Path(".snakemake/structured-topics/kinds")
MOST_BLOCKS = 8  # Each block's job makes the whole index anew, so more would save little.


@dataclass(frozen=True)
class Build:
    """A thesaurus to build, or a stage that several may share. It is named after all that it depends on."""

    name: str
    corpus: tuple[Path, ...]
    settings: dict[str, Any]
    shard_mb: float

    @cached_property
    def counts(self) -> "Build":
        return self._stage(OF_COUNTS)

    @cached_property
    def profiles(self) -> "Build":
        return self._stage(OF_PROFILES)

    @cached_property
    def megabytes(self) -> float:
        return megabytes(files_in(self.corpus))

    @property
    def shards(self) -> int:
        return max(1, math.ceil(self.megabytes / self.shard_mb))

    @property
    def blocks(self) -> int:
        return min(self.shards, MOST_BLOCKS)

    def is_from_corpus(self, temporary: Path) -> bool:
        """Every job on a cluster asks, and telling may mean unpacking an archive, so the answer is kept."""
        known = KINDS / _digest([self.counts.name, *map(stamp, filter(Path.exists, files_in(self.corpus)))])
        if not known.exists():
            from structured_topics.thesaurus.build.inputs import open_inputs

            temporary.mkdir(parents=True, exist_ok=True)
            settings = replace(parse_settings(self.settings), temp_dir=temporary)
            try:
                with warnings.catch_warnings(action="ignore"), open_inputs(self.corpus, settings) as inputs:
                    write_text(known, json.dumps(inputs.is_corpus))
            except InputError:
                return False  # The one job of such a build will tell the fault, and other targets still run.
        return json.loads(known.read_text())

    def _stage(self, fields: tuple[str, ...]) -> "Build":
        parsed, default = vars(parse_settings(self.settings)), vars(Settings())
        settings = {field: parsed[field] for field in fields if parsed[field] != default[field]}
        name = f"{name_of(self.corpus[0])}-{_digest([*self.corpus, settings])}"
        return Build(name, self.corpus, settings, self.shard_mb)


def shard_folder(config: dict[str, Any]) -> Path:
    """Several jobs' folders may name the same `temp_dir`."""
    if not config["temp_dir"]:
        return Path("results/temp")
    return Path(config["temp_dir"]).expanduser() / f"structured-topics-{_digest([Path.cwd()])}"


def _digest(items: list[Any]) -> str:
    return hashlib.sha256(json.dumps(items, default=str).encode()).hexdigest()[:12]
