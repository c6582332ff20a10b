"""The models in the served folder as they are now, and the few that are held in memory."""

import contextlib
import os
import threading
import time
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import polars as pl

from structured_topics.errors import InputError
from structured_topics.evaluation.measures import Figure, figures_of
from structured_topics.explorer.model_index import ModelIndex
from structured_topics.explorer.search import search_key
from structured_topics.model.folder import MANIFEST, open_folder
from structured_topics.model.model import load
from structured_topics.model.staleness import changed_inputs
from structured_topics.thesaurus.store import SENSES

PLACES = ("models/*/*/*", "imported/*", "published/models/*", "*")
SUMMARIES_HELD = 1000
REPORT = "report.html"
SECONDS_BETWEEN_CHECKS = 5

Stamp = tuple[tuple[Path, int, int, int], ...]


@dataclass(frozen=True)
class Summary:
    """What the list of models needs to know of one."""

    name: str  # The name that annotations give it
    measures: dict[str, Any]
    headlines: dict[str, Figure]  # The figures by which models are compared
    manifest: dict[str, Any]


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

    def has_word(self, path: Path, keys: list[str]) -> bool:
        return _vocabulary(path, self._stamp(path)).is_in(pl.Series(keys).hash().implode()).any()

    def recently_changed_inputs(self, path: Path) -> list[str]:
        """For a model's own pages, whose cost must not grow with the model."""
        return _changed_inputs(path, self._stamp(path), time.monotonic() // SECONDS_BETWEEN_CHECKS)

    def report(self) -> Path | None:
        file = self.folder / REPORT
        return file if file.is_file() and file.resolve().is_relative_to(self.folder) else None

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
    model = load(path, graph=False)
    headlines = {name: figure for name, figure in figures_of(model.measure_entries).items() if figure.note}
    return Summary(model.name, model.measures, headlines, model.manifest)


@lru_cache(SUMMARIES_HELD)
def _vocabulary(path: Path, _: Stamp) -> pl.Series:
    """Hashes, since the words of all the models need not fit in memory."""
    words = open_folder(path).read(SENSES).select(pl.col("word").unique())
    return words.select(search_key(pl.col("word")).hash()).to_series()


@lru_cache(SUMMARIES_HELD)
def _changed_inputs(path: Path, *_: object) -> list[str]:
    return changed_inputs(path)


def _natural_order(path: Path) -> list[tuple[str, int, str]]:
    """Threshold 500 comes before 1200."""
    return [(part.rstrip("0123456789"), len(part), part) for part in path.parts]
