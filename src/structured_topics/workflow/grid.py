"""The cells of the grid, and what each one is made of."""

import re
import warnings
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import polars as pl

from structured_topics.bundle import SAMPLES
from structured_topics.clustering.methods import METHODS, method_settings
from structured_topics.errors import InputError, InputWarning
from structured_topics.evaluation.measures import MEASURES, SOURCE_COLUMNS, figures_of, size_statistics
from structured_topics.plugins import file_of
from structured_topics.settings import unknown
from structured_topics.workflow.builds import Build, shard_folder
from structured_topics.workflow.schema import checked, config_error
from structured_topics.workflow.sources import (
    BUILT,
    Source,
    existing,
    file_source,
    is_in_a_model,
    table_key,
    table_path,
    thesaurus_source,
)

# Columns of the table of models that are neither measures nor sizes
_COLUMNS = (
    *("model", "thesaurus", "threshold", "method", "seed", "algorithm", "data", "cells"),
    *("interpretable_ratio", "judged", "annotators", "agreement"),
)


@dataclass(frozen=True)
class Cell:
    thesaurus: str
    threshold: int
    method: str
    seed: int
    is_first_seed: bool

    @property
    def name(self) -> str:
        """The model's folder below `results/models`."""
        suffix = "" if self.is_first_seed else f".seed{self.seed}"
        return f"{self.thesaurus}/f{self.threshold}/{self.method}{suffix}"


class Grid:
    """A config, checked whole before any work starts."""

    def __init__(self, config: dict[str, Any]) -> None:
        self.config = config = checked(config)
        listed = _by_name("thesauri", [thesaurus_source(entry, config) for entry in config["thesauri"]])
        # A sample that is not listed can still be asked for, as a single cell.
        self.thesauri = {name: thesaurus_source(name, config) for name in SAMPLES} | listed
        self.imported = _by_name(
            "imported", [file_source("imported", entry, config) for entry in config["imported"]]
        )
        self.methods = {name: self._method(name) for name in [*METHODS, *config["method_settings"]]}
        self.measures = {name: _measure(name, entry) for name, entry in config["measures"].items()}
        self.to_build = [name for name, source in listed.items() if source.corpus]
        self._refuse_to_overwrite_inputs()
        # Each by its name: the thesauri to build, and their stages
        self.builds = {
            name: Build(name, listed[name].corpus, listed[name].build_settings, config["shard_mb"])
            for name in self.to_build
        }
        self.scattered = [
            name for name, build in self.builds.items() if build.is_from_corpus(shard_folder(config))
        ]
        for build in map(self.builds.__getitem__, self.scattered):
            for stage in (build.counts, build.profiles):
                self.builds.setdefault(stage.name, stage)
        self.isa = table_path("isa", config["isa"])
        self.domains = table_path("domains", config["domains"])
        self.cells = [
            Cell(*place, seed, seed == config["seeds"][0])
            for place in self._places(listed)
            for seed in config["seeds"]
        ]
        if not self.cells and not self.imported:
            raise config_error("", "the grid is empty; list a thesaurus and a method, or topics to import")

    def cell(self, name: str) -> Cell:
        """The cell of a folder below `results/models`, whether or not the grid lists it."""
        parts = re.fullmatch(r"([^/]+)/f(\d+)/([^/.]+)(?:\.seed(\d+))?", name)
        if not parts:
            raise InputError(
                f"{name} is not THESAURUS/fTHRESHOLD/METHOD or THESAURUS/fTHRESHOLD/METHOD.seedN"
            )
        thesaurus, threshold, method, seed = parts.groups()
        self._check_names("", thesaurus, method)
        if int(threshold) and not self.thesauri[thesaurus].frequencies:
            raise InputError(f"{thesaurus} has no frequency list, so its only threshold is 0")
        return Cell(thesaurus, int(threshold), method, int(seed or self.config["seeds"][0]), seed is None)

    def table(self, kind: str, key: str) -> Path:
        """The file of `frequencies`, `isa` or `domains` that has this `table_key`."""
        sources = [*self.thesauri.values(), *self.imported.values(), self]
        paths = (getattr(source, kind, None) for source in sources)
        return next(path for path in paths if path and table_key(path) == key)

    def makes(self, path: Path) -> bool:
        """Whether a file that the config names is one that the workflow itself writes."""
        return is_in_a_model(path) or any(path.parent == BUILT / name for name in self.to_build)

    def _method(self, name: str) -> dict[str, Any]:
        """Its `algorithm`, which is a key of `METHODS` or the user's function, and its settings."""
        place, given = f"method_settings.{name}", self.config["method_settings"]
        settings = dict(given.get(name, {}))
        if "function" in settings and ("algorithm" in settings or name in METHODS):
            raise config_error(place, "a method with a `function` takes a new name, and no `algorithm`")
        algorithm = settings.pop("algorithm", name)
        if "function" in given.get(algorithm, {}):
            settings = given[algorithm] | settings
            algorithm = _existing_function(place, settings.pop("function"))
        elif algorithm not in METHODS:
            raise config_error(
                place, unknown("algorithm", algorithm, METHODS) + " (your own needs a `function`)"
            )
        elif METHODS[algorithm].reference is not None:
            settings.setdefault("backend", self.config["backend"])
        try:
            return {"algorithm": algorithm, **method_settings(algorithm, **settings)}
        except InputError as error:
            raise config_error(place, str(error)) from error

    def _refuse_to_overwrite_inputs(self) -> None:
        """Snakemake deletes a job's outputs before it starts."""
        stages = [Path("results/counts"), Path("results/profiles"), shard_folder(self.config)]
        made = [
            (self.thesauri[name].corpus, folder)
            for name in self.to_build
            for folder in (BUILT / name, *stages)
        ]
        made += [((source.path,), Path("results/imported", name)) for name, source in self.imported.items()]
        for inputs, folder in made:
            for path in inputs:
                if path.resolve().is_relative_to(folder.resolve()) or folder.resolve().is_relative_to(
                    path.resolve()
                ):
                    raise config_error(
                        "", f"{path} is an input, and its output {folder} overlaps it; move or rename one"
                    )

    def _places(self, thesauri: dict[str, Source]) -> list[tuple[str, int, str]]:
        wanted = [{"method": method} for method in self.config["methods"]] + self.config["extra_cells"]
        for index, entry in enumerate(wanted):
            setting = "methods" if index < len(self.config["methods"]) else "extra_cells"
            self._check_names(setting, entry.get("thesaurus"), entry["method"])
        places = (
            (name, threshold, entry["method"])
            for name, source in thesauri.items()
            for threshold, entry in product(self._thresholds(source), wanted)
            if entry.get("thesaurus", name) == name and entry.get("threshold", threshold) == threshold
        )
        return list(dict.fromkeys(places))

    def _thresholds(self, source: Source) -> list[int]:
        if source.frequencies or self.config["thresholds"] == [0]:
            return self.config["thresholds"]
        message = f"{source.name} has no frequency list, so it runs unfiltered, as threshold 0 only"
        warnings.warn(message, InputWarning, stacklevel=1)
        return [0]

    def _check_names(self, setting: str, thesaurus: str | None, method: str) -> None:
        if thesaurus is not None and thesaurus not in self.thesauri:
            raise config_error(setting, unknown("thesaurus", thesaurus, self.thesauri))
        if method not in self.methods:
            raise config_error(setting, unknown("method", method, self.methods))


def _measure(name: str, entry: dict[str, Any]) -> dict[str, Any]:
    taken = {
        *MEASURES,
        *figures_of(MEASURES),
        *SOURCE_COLUMNS.values(),
        *size_statistics(pl.Series([1])),
        *_COLUMNS,
    }
    if name in taken:
        raise config_error(f"measures.{name}", "the tables have a column of this name; choose another")
    _existing_function(f"measures.{name}", entry["function"])
    return entry


def _existing_function(setting: str, function: str) -> str:
    if file := file_of(function):
        existing(setting, file)
    return function


def _by_name(setting: str, sources: list[Source]) -> dict[str, Source]:
    names = [source.name for source in sources]
    for name in names:
        if names.count(name) > 1:
            raise config_error(setting, f"two entries are named {name}; give each its own `name`")
    return dict(zip(names, sources, strict=True))
