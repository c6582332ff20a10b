"""The one place that decides whether a path may be written.

An output is never an input, and it replaces only a file that the same kind of command wrote and that
nobody has changed since. A hidden record beside the outputs lists their checksums.
"""

import contextlib
import json
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from structured_topics.errors import InputError
from structured_topics.files.streams import PathLike, checksum

RECORD = ".structured-topics"
COPYING_SECONDS = 2  # A folder that is copied whole gets new dates, in any order.


@dataclass(frozen=True)
class OutputFolder:
    """Where a command writes. Call `check` before long work, and write the files inside `replacing`."""

    path: Path
    kind: str  # What the command makes, such as "model" or "key"
    inputs: Collection[PathLike] = ()
    recognised: Collection[str] = ()  # Files that are known to be of this kind by their content

    @property
    def has_record(self) -> bool:
        return bool(self._record())

    def check(self, names: Iterable[str]) -> None:
        """Refuse to go on if writing one of these files would lose anything."""
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.path} is a file, and the output needs a folder; choose another")
        record = self._record()
        for name in names:
            file = self.path / name
            if self._is_input(file):
                raise InputError(f"{file} is both an input and an output; choose another output")
            if (file.exists() or file.is_symlink()) and not self._is_own(name, record):
                cause = (
                    "has changed since it was written"
                    if name in record
                    else "was not written by this command"
                )
                raise InputError(f"{file} {cause}, and is left as it is; choose another output, or remove it")

    @contextlib.contextmanager
    def replacing(self, outdated: Iterable[str] = ()) -> Iterator[Path]:
        """Give an empty folder to write in. Its files move here only if the block succeeds and all may.

        `outdated` names files of an earlier run, which are removed unless they are written again.
        """
        self.check(outdated := list(outdated))
        existed = self.path.exists()
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            with TemporaryDirectory(prefix=".partial-", dir=self.path) as temporary:
                yield Path(temporary)
                self._take(Path(temporary), outdated)
        finally:
            if not existed and not any(self.path.iterdir()):
                self.path.rmdir()

    def earlier_outputs(self) -> list[str]:
        """The files that earlier runs left here, and that are still as they were written."""
        record = self._record()
        return [name for name in sorted({*record, *self.recognised}) if self._is_own(name, record)]

    def _take(self, source: Path, outdated: list[str]) -> None:
        files = {file.relative_to(source).as_posix(): file for file in source.rglob("*") if file.is_file()}
        self.check(dict.fromkeys([*files, *outdated]))  # Each check reads the whole file.
        record = self._record()
        entries = [[self.kind, name, checksum(file)] for name, file in sorted(files.items())]
        # Appending is safe while other commands write here, and a kill leaves old and new files known.
        with (self.path / RECORD).open("a", encoding="utf-8") as stream:
            stream.write(
                "".join(f"{json.dumps(new)}\n" for new in entries if new[2] not in record.get(new[1], ()))
            )
        for name in set(outdated) - set(files):
            (self.path / name).unlink(missing_ok=True)
        for name, file in files.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            file.replace(self.path / name)

    def _record(self) -> dict[str, set[str]]:
        """The checksums with which each file has been written."""
        record: dict[str, set[str]] = {}
        file = self.path / RECORD
        for line in file.read_bytes().splitlines() if file.is_file() else ():
            with contextlib.suppress(ValueError, TypeError):  # A damaged line vouches for nothing.
                kind, name, digest = json.loads(line)
                if kind == self.kind and not Path(name).is_absolute() and ".." not in Path(name).parts:
                    record.setdefault(name, set()).add(digest)
        return record

    def _is_own(self, name: str, record: dict[str, set[str]]) -> bool:
        file = self.path / name
        return file.is_file() and (
            name in self.recognised or (name in record and checksum(file) in record[name])
        )

    def _is_input(self, file: Path) -> bool:
        return file.exists() and any(Path(path).exists() and file.samefile(path) for path in self.inputs)


@contextlib.contextmanager
def output_file(path: PathLike, kind: str, inputs: Collection[PathLike] = ()) -> Iterator[Path]:
    """Give a temporary path with the same name, which becomes `path` if the block succeeds."""
    target = Path(path)
    with OutputFolder(target.parent, kind, inputs).replacing([target.name]) as folder:
        yield folder / target.name
