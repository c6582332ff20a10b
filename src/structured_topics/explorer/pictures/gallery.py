"""The user's own pictures, and the chain of sources: a word gets the picture of the first that has one."""

import contextlib
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol

import polars as pl

from structured_topics.errors import InputError, excerpt, line_error
from structured_topics.files.folders import files_below
from structured_topics.files.tables import Column, read_table

# No SVG: it can hold scripts.
SUFFIXES = {"image/jpeg": ".jpg", "image/png": ".png", "image/gif": ".gif", "image/webp": ".webp"}
KINDS = (*SUFFIXES.values(), ".jpeg")

_WORD, _FILE = Column("word"), Column("file", ("picture", "image", "path", "filename"))
_CREDITS = (
    Column("credit", ("credits", "attribution", "copyright"), required=False),
    Column("author", ("artist", "photographer", "creator"), required=False),
    Column("licence", ("license",), required=False),
)


@dataclass(frozen=True)
class Picture:
    file: Path
    credit: str = ""
    link: str | None = None


@dataclass(frozen=True)
class Reply:
    """What a source can say of some words without waiting."""

    found: dict[str, Picture]
    awaited: list[str] = field(default_factory=list)
    failing: bool = False  # If so, later sources need not wait for it.
    notes: list[str] = field(default_factory=list)


class Source(Protocol):
    def picture(self, word: str) -> Picture | None: ...

    def ask(self, words: list[str]) -> Reply: ...


@dataclass(frozen=True)
class LocalPictures:
    """They stand where the thesis had Serelex's. Case counts, as `Turkey` is not `turkey`."""

    by_word: dict[str, Picture]
    unread: tuple[str, ...] = ()  # The other files in their folder

    def picture(self, word: str) -> Picture | None:
        return self.by_word.get(_plain(word))

    def ask(self, words: list[str]) -> Reply:
        return Reply({word: picture for word in words if (picture := self.picture(word))})

    def unused(self, words: pl.Series) -> list[str]:
        """The names of the files that none of these words takes."""
        known = set(words.str.replace_all("_", " ").str.normalize("NFC"))
        used = {picture.file for word, picture in self.by_word.items() if word in known}
        files = dict.fromkeys(picture.file for picture in self.by_word.values())
        return [*(file.name for file in files if file not in used), *self.unread]


@dataclass(frozen=True)
class Offer:
    pictures: dict[str, tuple[int, Picture]]  # By word, with the number of the source
    pending: bool
    notes: list[str]


@dataclass(frozen=True)
class Gallery:
    """Browsers get every picture from the explorer itself, and so tell no other site what is being read."""

    sources: Sequence[Source] = ()

    def offer(self, words: list[str]) -> Offer:
        pictures: dict[str, tuple[int, Picture]] = {}
        pending, notes = False, []
        for number, source in enumerate(self.sources):
            reply = source.ask(words)
            pictures |= {word: (number, picture) for word, picture in reply.found.items()}
            pending |= bool(reply.awaited)
            notes += reply.notes
            settled = {*reply.found, *(() if reply.failing else reply.awaited)}
            words = [word for word in words if word not in settled]
        return Offer(pictures, pending, notes)

    def unused(self, words: pl.Series) -> list[str]:
        own = (source for source in self.sources if isinstance(source, LocalPictures))
        return [name for source in own for name in source.unused(words)]

    def picture(self, source: int, word: str) -> Picture | None:
        return self.sources[source].picture(word) if source < len(self.sources) else None


def read_pictures(path: Path) -> LocalPictures:
    """A folder of pictures that are named for their words, or an index of `word, file`."""
    pictures = _in_folder(path) if path.is_dir() else LocalPictures(_in_index(path))
    if not pictures.by_word:
        raise InputError(f"{path} holds no picture ({', '.join(KINDS)})")
    return pictures


def _in_folder(folder: Path) -> LocalPictures:
    """A table among the pictures gives their credits, by file or by word, and may give them other words."""
    files = files_below(folder)
    pictures = {_plain(file.stem): Picture(file) for file in files if file.suffix.lower() in KINDS}
    unread = []
    for file in files:
        if file.suffix.lower() not in KINDS:
            credited = _in_table(file, pictures)
            renamed = {picture.file for picture in credited.values()}
            pictures = {word: old for word, old in pictures.items() if old.file not in renamed} | credited
            if not credited:
                unread.append(file.name)
    return LocalPictures(pictures, tuple(unread))


def _in_table(table: Path, pictures: dict[str, Picture]) -> dict[str, Picture]:
    with contextlib.suppress(InputError):
        return _in_index(table)
    named = pictures | {_plain(picture.file.name): picture for picture in pictures.values()}
    for column in (_FILE, _WORD):
        with contextlib.suppress(InputError):
            rows = _credited(table, column)
            if found := [
                replace(named[_plain(n)], credit=credit) for _, n, credit in rows if _plain(n) in named
            ]:
                return {_plain(picture.file.stem): picture for picture in found}
    return {}


def _in_index(index: Path) -> dict[str, Picture]:
    pictures: dict[str, Picture] = {}
    for line, word, name, credit in _credited(index, _WORD, _FILE):
        # The reader composes accents, which some systems keep apart in the names of files.
        forms = (index.parent / unicodedata.normalize(form, name) for form in ("NFC", "NFD"))
        file = next(filter(Path.is_file, forms), None)
        if file is None or file.suffix.lower() not in KINDS:
            cause = f"{excerpt(name)} is not a picture file ({', '.join(KINDS)}), seen from {index.parent}"
            raise line_error(index, line, cause)
        pictures.setdefault(_plain(word), Picture(file, credit))
    return pictures


def _credited(table: Path, *columns: Column) -> Iterator[tuple]:
    """Each row's line, its cells in these columns, and its credit."""
    names = [column.name for column in _CREDITS]
    credit = pl.concat_str(names, separator=", ", ignore_nulls=True)
    return read_table(table, (*columns, *_CREDITS)).select(pl.exclude(names), credit).iter_rows()


def _plain(word: str) -> str:
    return unicodedata.normalize("NFC", word).replace("_", " ")
