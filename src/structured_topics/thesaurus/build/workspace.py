"""What a build may use while it counts: a folder on disk, and a budget of memory."""

import contextlib
import errno
import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from structured_topics.errors import InputError
from structured_topics.parallel import thread_count
from structured_topics.thesaurus.build.build_settings import LEAST_MEMORY, MEMORY_A_THREAD, Settings

# What fits in a megabyte, with all the copies that are made of it
TOKENS_IN_MEGABYTE = 8_000
ROWS_IN_MEGABYTE = 8_000


@dataclass(frozen=True)
class Budget:
    threads: int
    tokens: int  # That a thread counts before it writes
    rows: int  # Of counts, that a thread merges at a time


def budget_of(settings: Settings) -> Budget:
    threads = thread_count(settings.threads)
    memory = settings.memory or threads * MEMORY_A_THREAD
    threads = min(threads, memory // LEAST_MEMORY)
    return Budget(threads, memory // threads * TOKENS_IN_MEGABYTE, memory // threads * ROWS_IN_MEGABYTE)


@contextlib.contextmanager
def temporary_folder(settings: Settings) -> Iterator[Path]:
    parent = Path(settings.temp_dir or tempfile.gettempdir())
    if not parent.is_dir():
        raise InputError(f"temp_dir {parent} is not a folder")
    with (
        filling(parent, "name another folder with --temp-dir"),
        tempfile.TemporaryDirectory(prefix="structured-topics-", dir=parent) as folder,
    ):
        yield Path(folder)


@contextlib.contextmanager
def filling(folder: Path, advice: str) -> Iterator[None]:
    """Tell a full disk, or a used-up quota, in one line."""
    try:
        yield
    except (OSError, pl.exceptions.PolarsError) as error:
        # Polars keeps only the message of the system's error.
        if not any(os.strerror(code) in str(error) for code in (errno.ENOSPC, errno.EDQUOT)):
            raise
        raise InputError(f"the disk of {folder} is too full for the counts; {advice}") from error
