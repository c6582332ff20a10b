"""The files that a user's inputs stand for: themselves, or those in their folders and archives."""

import contextlib
import os
import shutil
import sys
import tarfile
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory, mkstemp
from typing import IO

from structured_topics.errors import InputError
from structured_topics.files.streams import InputFile, PathLike, check_encoding, opened, suffix_of

ARCHIVES = (".zip", ".tar", ".tgz", ".txz", ".tbz2")
_LITTER = ("__MACOSX", "Thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class Member:
    """A file, and its place in the folder or archive that the user named. One that they named has none."""

    file: InputFile
    place: str | None = None
    folder: str | None = None


def files_below(folder: Path, but: Sequence[Path] = ()) -> list[Path]:
    """The files at any depth, in order, through links too, without hidden ones and the paths in `but`."""
    root, files = folder.resolve(), []
    seen, waiting = {path.resolve() for path in but}, [folder]
    while waiting:
        for path in sorted(waiting.pop().iterdir()):
            if _is_hidden(path.name):
                continue
            if not path.is_dir():
                files.append(path)
                continue
            # A link to what is read anyway would repeat it, and one to a folder above would never end.
            target = path.resolve()
            repeats = path.is_symlink() and (target.is_relative_to(root) or root.is_relative_to(target))
            if not repeats and target not in seen:
                seen.add(target)
                waiting.append(path)
    names = {path.name for path in but}
    return sorted(file for file in files if file.name not in names or file.resolve() not in seen)


@contextlib.contextmanager
def members_of(
    inputs: Sequence[PathLike], encoding: str, but: Sequence[Path] = (), temp_dir: PathLike | None = None
) -> Iterator[list[Member]]:
    """The inputs' files in order. Tables are read twice, so pipes and packed files are copied meanwhile."""
    check_encoding(encoding)
    with TemporaryDirectory(dir=temp_dir) as copies:
        members = (member for path in inputs for member in _members(path, encoding, but, copies))
        yield list({member.file.location: member for member in members}.values())


def _members(given: PathLike, encoding: str, but: Sequence[Path], copies: str) -> list[Member]:
    path = Path(given)
    if str(given) == "-":
        return [Member(InputFile(_copy(sys.stdin.buffer, copies), "standard input", encoding))]
    if not os.path.lexists(path):
        raise InputError(f"{path}: there is no such file or folder")
    if path.is_dir():
        members = []
        for file in files_below(path, but):
            if suffix_of(file) in ARCHIVES:
                raise InputError(
                    f"{file}: an archive inside a folder is not read; unpack it or give it apart"
                )
            place = _printable(file.relative_to(path).as_posix())
            folder = place.rpartition("/")[0] or None
            members.append(Member(InputFile(str(file), _printable(str(file)), encoding), place, folder))
    elif suffix_of(path) in ARCHIVES:
        members = _unpacked(path, encoding, copies)
    elif path.is_file():
        return [Member(InputFile(str(path), _printable(str(path)), encoding))]
    else:
        with path.open("rb") as pipe:
            return [Member(InputFile(_copy(pipe, copies), str(path), encoding))]
    if not members:
        raise InputError(f"{path}: it holds no files")
    return members


def _unpacked(archive: Path, encoding: str, copies: str) -> list[Member]:
    """Copies get names of our own, so no member's name can lead outside their folder."""
    with opened(archive) as stream:
        files = sorted(
            (place, _copy(content, copies))
            for name, content in _contents(stream, suffix_of(archive) == ".zip")
            if not any(map(_is_hidden, (place := PurePosixPath(_printable(name))).parts))
        )
    # Most archives hold one folder with everything in it, which says nothing about a file.
    skipped = int(len({place.parts[0] for place, _ in files}) == 1)
    return [
        Member(
            InputFile(copy, f"{archive}/{place}", encoding),
            str(place),
            "/".join(place.parts[skipped:-1]) or None,
        )
        for place, copy in files
    ]


def _contents(stream: IO[bytes], is_zip: bool) -> Iterator[tuple[str, IO[bytes]]]:
    if is_zip:
        with zipfile.ZipFile(stream) as zipped:
            yield from ((item.filename, zipped.open(item)) for item in zipped.infolist() if not item.is_dir())
    else:
        with tarfile.open(fileobj=stream) as tar:
            yield from ((item.name, content) for item in tar if (content := tar.extractfile(item)))


def _copy(content: IO[bytes], folder: str) -> str:
    handle, path = mkstemp(dir=folder)
    with os.fdopen(handle, "wb") as copy:
        shutil.copyfileobj(content, copy)
    return path


def _printable(name: str) -> str:
    """Names become ids, and those from old systems need not be UTF-8."""
    return os.fsencode(name).decode(errors="backslashreplace")


def _is_hidden(name: str) -> bool:
    """Also what file managers leave behind, and the lock files of office programs."""
    return (name.startswith((".", "~$")) and name != "..") or name in _LITTER
