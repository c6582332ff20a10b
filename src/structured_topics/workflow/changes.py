"""How the workflow notices that a user's file has changed.

Snakemake compares dates, and so misses a file that is replaced by an older one. It also reads `{…}` and
`<…>` in an input's name as its own syntax. So a rule has the `fingerprint` of such files as a parameter.
"""

import atexit
import contextlib
import hashlib
import json
import time
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from structured_topics.files.folders import files_below
from structured_topics.files.streams import checksum, write_text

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


def fingerprint(files: Iterable[Path]) -> str:
    """It changes when a file is added, removed, renamed or given other content."""
    contents = [(str(file), _checksum(file)) for file in files if file.is_file()]
    return hashlib.sha256(json.dumps(contents).encode()).hexdigest()[:16]


def _checksum(file: Path) -> str:
    """A file is read again only when its stamp changes. No program can set the `ctime` in that back."""
    status = file.stat()
    stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
    known = _known_checksums()
    known_stamp, digest = known.get(str(file), ("", ""))
    if stamp != known_stamp:
        digest = checksum(file)
        if time.time() - status.st_ctime > SETTLED_SECONDS:
            known[str(file)] = [stamp, digest]
    return digest


@cache
def _known_checksums() -> dict[str, list[str]]:
    store, known = CHECKSUMS.absolute(), {}
    with contextlib.suppress(OSError, ValueError):
        known = json.loads(store.read_bytes())
    atexit.register(_keep, store, known, dict(known))
    return known


def _keep(store: Path, known: dict[str, list[str]], before: dict[str, list[str]]) -> None:
    if known != before:
        with contextlib.suppress(OSError):
            write_text(store, json.dumps(known))
