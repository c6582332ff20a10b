"""Positions that people have stored (thesis 14.2.2), filed by a topic's senses and not by its number."""

import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import Field, TypeAdapter, ValidationError

from structured_topics.errors import InputError
from structured_topics.explorer.drawing import Drawing, arranged
from structured_topics.files.streams import write_text

Coordinate = Annotated[float, Field(ge=-1e9, le=1e9)]
Points = dict[str, tuple[Coordinate, Coordinate]]

_POINTS = TypeAdapter(Points)
_WRITING = threading.Lock()


@dataclass(frozen=True)
class Positions:
    """Those of one topic, in a file for each number of nodes at which they were stored."""

    folder: Path
    fingerprint: str

    @classmethod
    def of(cls, annotations: Path, fingerprint: str) -> "Positions":
        if not fingerprint.isalnum():  # It comes from a model's file, which may be anyone's.
            raise InputError("the model is damaged: a topic's fingerprint has been altered")
        return cls(annotations / "positions", fingerprint)

    @property
    def discarded(self) -> "Positions":
        """What the last reset removed."""
        return Positions(self.folder / "reset", self.fingerprint)

    def files(self) -> dict[int, Path]:
        counts = {
            file.stem.partition("-")[2]: file for file in self.folder.glob(f"{self.fingerprint}-*.json")
        }
        return {int(count): file for count, file in counts.items() if count.isdecimal()}

    def applied(self, computed: Drawing) -> Drawing:
        """A drawing as it was stored: cut from a larger one, or else grown around the largest."""
        files = self.files()
        if not files:
            return computed
        enough = [count for count in files if count >= len(computed.nodes)]
        return arranged(computed, _read(files[min(enough, default=max(files))]))

    def store(self, computed: Drawing, moved: Points) -> None:
        """Store every node's position. Only the moved ones change, so two tabs keep each other's work."""
        with _WRITING:
            shown = self.applied(computed).points
            own = self.folder / f"{self.fingerprint}-{len(shown)}.json"
            layouts = {file: _read(file) for file in self.files().values()}
            layouts[own] = layouts.get(own, {}) | shown
            for file, points in layouts.items():
                updated = {name: moved.get(name, point) for name, point in points.items()}
                write_text(file, _POINTS.dump_json(updated).decode() + "\n")

    def reset(self) -> None:
        with _WRITING:
            if self.files():
                for file in self.discarded.files().values():
                    file.unlink()
                self._move_to(self.discarded)

    def restore(self) -> None:
        with _WRITING:
            if self.files() or not self.discarded.files():
                raise InputError(
                    "there is no reset to undo, or positions have been stored since; reload the page"
                )
            self.discarded._move_to(self)

    def _move_to(self, other: "Positions") -> None:
        other.folder.mkdir(exist_ok=True)
        for file in self.files().values():
            file.replace(other.folder / file.name)


def _read(file: Path) -> Points:
    try:
        return _POINTS.validate_json(file.read_bytes())
    except ValidationError as error:
        raise InputError(f"{file} holds no positions that can be read; reset them") from error
