"""The cells of the grid, and what each one is made of."""

import re
import warnings
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from structured_topics.bundle import SAMPLES
from structured_topics.clustering.methods import METHODS, method_settings
from structured_topics.errors import InputError, InputWarning
from structured_topics.workflow.schema import checked, config_error, unknown
from structured_topics.workflow.sources import Source, file_source, table_key, table_path, thesaurus_source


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

    def _method(self, name: str) -> dict[str, Any]:
        settings = {"algorithm": name, **self.config["method_settings"].get(name, {})}
        algorithm = settings.pop("algorithm")
        if algorithm not in METHODS:
            raise config_error(f"method_settings.{name}", unknown("algorithm", algorithm, METHODS))
        if algorithm != "refined":  # No other package has it.
            settings.setdefault("backend", self.config["backend"])
        try:
            return {"algorithm": algorithm, **method_settings(algorithm, **settings)}
        except InputError as error:
            raise config_error(f"method_settings.{name}", str(error)) from error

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


def _by_name(setting: str, sources: list[Source]) -> dict[str, Source]:
    names = [source.name for source in sources]
    for name in names:
        if names.count(name) > 1:
            raise config_error(setting, f"two entries are named {name}; give each its own `name`")
    return dict(zip(names, sources, strict=True))
