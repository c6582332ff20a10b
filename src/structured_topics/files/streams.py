"""Text files, plain or compressed, in bounded memory."""

import codecs
import contextlib
import hashlib
import io
import os
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, TypeVar

from structured_topics.errors import InputError, excerpt, line_error

PathLike = str | os.PathLike[str]
Item = TypeVar("Item")

BLOCK_BYTES = 4 << 20
MAX_LINE_BYTES = 16 << 20  # The longest line of the thesis's data has 0.5 MB.
BYTES_OF_ITEM = 64  # About what Python needs for an empty string in a list
COMPRESSED = (".gz", ".xz", ".bz2", ".zst")


@dataclass(frozen=True)
class InputFile:
    """A path that knows its encoding, and what messages call it: it may be a copy from an archive or pipe."""

    location: str
    shown: str
    encoding: str = "utf-8"
    on_progress: Callable[[float], None] | None = field(default=None, compare=False)  # Told the share read

    def __fspath__(self) -> str:
        return self.location

    def __str__(self) -> str:
        return self.shown


class EncodingError(InputError):
    """A file is not in the encoding in which it is read."""


def suffix_of(path: PathLike) -> str:
    """The suffix that tells a file's format: `.csv` for `Posts.CSV.gz`."""
    name = str(path).lower()
    return Path(name.rpartition(".")[0] if name.endswith(COMPRESSED) else name).suffix


def check_encoding(encoding: str) -> None:
    try:
        "".encode(encoding)
    except (LookupError, ValueError) as error:
        raise InputError(f"there is no encoding {excerpt(encoding)}; try cp1252 or utf-16") from error


@contextlib.contextmanager
def opened(path: PathLike) -> Iterator[BinaryIO]:
    """The bytes of a file, which may be compressed."""
    with _opened(path) as (_, stream):
        yield stream


@contextlib.contextmanager
def _opened(path: PathLike) -> Iterator[tuple[BinaryIO, BinaryIO]]:
    """The file as it lies on disk, and unpacked."""
    from xopen import xopen

    try:
        with Path(path).open("rb") as packed, xopen(packed, "rb", threads=0) as stream:
            yield packed, stream
    except (MemoryError, InputError):
        raise
    except Exception as error:  # Each of xopen's libraries has an error of its own, with no common base.
        cause = getattr(error, "strerror", None) or f"the archive is truncated or damaged ({error})"
        raise InputError(f"{path}: {cause}") from error


def read_blocks(path: PathLike) -> Iterator[tuple[int, list[str]]]:
    """Yield a file as blocks of whole lines, each with the number of its first line."""
    encoding = path.encoding if isinstance(path, InputFile) else "utf-8"
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
    number, rest, last = 1, "", False
    with _opened(path) as (packed, stream):
        while not last:
            block = stream.read(BLOCK_BYTES)
            if isinstance(path, InputFile) and path.on_progress:
                path.on_progress(packed.tell() / max(Path(path).stat().st_size, 1))
            last = len(block) < BLOCK_BYTES
            try:
                text = rest + decoder.decode(block, last)
            except UnicodeDecodeError as error:
                line = number + error.object[: error.start].decode(encoding, "replace").count("\n")
                raise _not_encoded_in(encoding, path, line) from error
            except UnicodeError as error:  # UTF-16 with no byte-order mark
                raise _not_encoded_in(encoding, path, number) from error
            if number == 1 and "\0" in text[:100]:  # UTF-16 and binary files may pass for UTF-8.
                raise _not_encoded_in(encoding, path, 1)
            lines = text.removeprefix("\ufeff").split("\n")
            if not text.isascii():  # By line, since one accent makes Python normalise all of a string.
                lines = [unicodedata.normalize("NFC", line) for line in lines]
            if len(lines[0]) > MAX_LINE_BYTES:
                raise line_error(
                    path, number, f"the line is longer than the limit of {MAX_LINE_BYTES >> 20} MB"
                )
            rest = "" if last and lines[-1] else lines.pop()
            if lines:
                yield number, lines
                number += len(lines)


def _not_encoded_in(encoding: str, path: PathLike, line: int) -> EncodingError:
    return EncodingError(f"{path}, line {line}: this is not {encoding.upper()} text; save the file as UTF-8")


def read_lines(path: PathLike) -> Iterator[str]:
    for _, lines in read_blocks(path):
        yield from lines


def batched_by_size(
    items: Iterable[Item], size: Callable[[Item], int], limit: float | None = None
) -> Iterator[list[Item]]:
    """Gather items into lists of a few megabytes, be they short or long."""
    batch, total = [], 0
    for item in items:
        batch.append(item)
        total += size(item) + BYTES_OF_ITEM
        if total >= (limit or BLOCK_BYTES):
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


@contextlib.contextmanager
def written(path: PathLike) -> Iterator[Path]:
    """Give a temporary path with the same suffixes, which becomes `path` only if the block succeeds."""
    target = Path(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".partial-{os.urandom(4).hex()}-{target.name}")
    try:
        yield partial
        partial.replace(target)
    except OSError as error:
        if error.errno and not error.filename:  # A full disk does not say whose.
            error.filename = str(target)
        raise
    finally:
        partial.unlink(missing_ok=True)


def write_bytes(path: PathLike, content: bytes) -> None:
    with written(path) as partial:
        partial.write_bytes(content)


def write_text(path: PathLike, text: str) -> None:
    write_bytes(path, text.encode())


def write_lines(path: PathLike, lines: Iterable[str]) -> None:
    """Write lines, compressed as the suffix says. The same lines give the same bytes."""
    from xopen import xopen

    with written(path) as partial, xopen(partial, "wt", encoding="utf-8", newline="\n", threads=0) as stream:
        stream.writelines(line + "\n" for line in lines)


def checksum(path: PathLike) -> str:
    with Path(path).open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def stamp(file: Path) -> str:
    """It changes whenever the file does. No program can set the `ctime` in it back."""
    status = file.stat()
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
