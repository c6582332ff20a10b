"""The models in the served folder as they are now, and the few that are held in memory."""

import contextlib
import os
import threading
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from structured_topics.errors import InputError
from structured_topics.explorer.index import ModelIndex
from structured_topics.model.folder import MANIFEST, TOPICS, open_folder
from structured_topics.model.model import load

PLACES = ("models/*/*/*", "imported/*", "published/models/*", "*")
SUMMARIES_HELD = 1000

Stamp = tuple[tuple[Path, int, int, int], ...]


@dataclass(frozen=True)
class Summary:
    """What the list of models needs to know of one."""

    name: str  # The name that annotations give it
    measures: dict[str, Any]


class Catalogue:
    """A request names a model, and the name is only ever looked up: it never becomes part of a path."""

    def __init__(self, folder: Path, held: int) -> None:
        if not folder.is_dir():
            raise InputError(f"there is no folder {folder}; name a results folder or a model folder")
        self.folder = folder.resolve()
        self._opening = threading.Lock()  # A page and its graph must not each load the model.
        self._opened = lru_cache(held)(lambda path, _: ModelIndex(load(path)))

    def models(self) -> dict[str, Path]:
        """Each model's folder, by the name that it has in addresses."""
        if (self.folder / MANIFEST).exists():
            return {self.folder.name: self.folder}
        found = {}
        for place in PLACES:
            for manifest in sorted(self.folder.glob(f"{place}/{MANIFEST}"), key=_natural_order):
                parts = manifest.parent.relative_to(self.folder).parts
                own = [part for part, step in zip(parts, place.split("/"), strict=True) if step != "models"]
                if not any(part.startswith(".") for part in own):
                    found["/".join(own)] = manifest.parent
        return found

    def open(self, path: Path) -> ModelIndex:
        stamp = self._stamp(path)
        with self._opening:
            return self._opened(path, stamp)

    def summary(self, path: Path) -> Summary:
        return _summary(path, self._stamp(path))

    def _stamp(self, path: Path) -> Stamp:
        files = sorted(path.iterdir())
        for link in (path, *filter(Path.is_symlink, files)):
            if not link.resolve().is_relative_to(self.folder):
                raise InputError(
                    f"{link} is a link that leads out of {self.folder}; serve its target instead"
                )
        return stamp_of(files)


def stamp_of(files: Iterable[Path]) -> Stamp:
    """A value that changes when any of some files is written, added or removed."""
    stamp = []
    for file in files:
        with contextlib.suppress(FileNotFoundError):  # A running job renames its temporary files.
            status = file.stat()
            stamp.append((file, status.st_ino, status.st_size, status.st_mtime_ns))
    return tuple(stamp)


def default_annotations(folder: Path) -> Path:
    """`annotations` beside the results folder, even if only one of its models is served."""
    served = Path(os.path.normpath(folder.absolute()))
    inside = (
        results
        for results in served.parents
        if results.name == "results" and any(served.match(f"results/{place}") for place in PLACES)
    )
    return next(inside, served).parent / "annotations"


@lru_cache(SUMMARIES_HELD)
def _summary(path: Path, _: Stamp) -> Summary:
    folder = open_folder(path)
    if folder.part(TOPICS) is None:
        raise InputError(f"the model in {path} is not finished: it has no labels yet")
    return Summary(folder.manifest["name"], folder.measures())


def _natural_order(path: Path) -> list[tuple[str, int, str]]:
    """Threshold 500 comes before 1200."""
    return [(part.rstrip("0123456789"), len(part), part) for part in path.parts]
