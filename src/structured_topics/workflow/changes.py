"""How the workflow notices that a user's file has changed.

Snakemake compares dates, and so misses a file that is replaced by an older one. It also reads `{…}` and
`<…>` in an input's name as its own syntax. So a rule has the `fingerprint` of such files as a parameter.
"""

import contextlib
import hashlib
import json
import time
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from structured_topics.files.folders import ARCHIVES, files_below
from structured_topics.files.streams import COMPRESSED, checksum, stamp, write_text

CHECKSUMS = Path(".snakemake/checksums.json")
SETTLED_SECONDS = 2  # A file that was written more recently may be written again under the same stamp.


def files_in(paths: Iterable[Path | str]) -> list[Path]:
    """A folder stands for its files, so that a change to any of them counts."""
    found: list[Path] = []
    for path in map(Path, paths):
        found += files_below(path) if path.is_dir() else [path]
    return found


def declarable(files: Iterable[Path | str]) -> list[str]:
    """Those files that Snakemake can take as inputs."""
    return [str(file) for file in files if not set(str(file)) & set("{}<>")]


def megabytes(files: str | Iterable[Path | str] | None) -> float:
    """The size of some files once unpacked; text packs to a sixth at best."""
    paths = [Path(files)] if isinstance(files, str) else map(Path, files or ())
    packed = (*COMPRESSED, *set(ARCHIVES) - {".tar"})
    return (
        sum(path.stat().st_size * (6 if path.suffix in packed else 1) for path in paths if path.exists())
        / 1e6
    )


def fingerprint(files: Iterable[Path]) -> str:
    """It changes when a file is added, removed, renamed or given other content."""
    known = _known_checksums()
    before = dict(known)
    contents = [(str(file), _checksum(file, known)) for file in files if file.is_file()]
    if known != before:  # At once, so that the jobs on a cluster need not read a corpus again.
        with contextlib.suppress(OSError):
            write_text(CHECKSUMS, json.dumps(known))
    return hashlib.sha256(json.dumps(contents).encode()).hexdigest()[:16]


def _checksum(file: Path, known: dict[str, list[str]]) -> str:
    """A file is read again only when its stamp changes."""
    present, is_settled = stamp(file), time.time() - file.stat().st_ctime > SETTLED_SECONDS
    known_stamp, digest = known.get(str(file), ("", ""))
    if present != known_stamp:
        digest = checksum(file)
        if is_settled:
            known[str(file)] = [present, digest]
    return digest


@cache
def _known_checksums() -> dict[str, list[str]]:
    with contextlib.suppress(OSError, ValueError):
        return json.loads(CHECKSUMS.read_bytes())
    return {}
