"""Progress of long steps, on standard error."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta
from typing import TypeVar

T = TypeVar("T")

SECONDS_BETWEEN_LINES = 10


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Yield the items, with a bar on a terminal and an occasional line in a log or notebook."""
    with _display(description) as show:
        for done, item in enumerate(items, start=1):
            yield item
            show(f"{done} of {total}" if total else str(done), done / total if total else None)


def track_words(batches: Iterable[tuple[int, float | None]], description: str) -> None:
    """Run through batches of text. Each gives its words and, if known, the share of all that is done."""
    start, words = time.monotonic(), 0
    with _display(description) as show:
        for count, share in batches:
            words += count
            show(f"{words:,} words, {words / max(time.monotonic() - start, 0.001):,.0f} a second", share)


@contextlib.contextmanager
def _display(description: str) -> Iterator[Callable[[str, float | None], None]]:
    """Gives a function that takes what is done so far, in words and as a share of the whole."""
    start = last_line = time.monotonic()

    def status(done: str, share: float | None) -> str:
        if not share:
            return f"{description}: {done}"
        left = timedelta(seconds=round((time.monotonic() - start) * max(1 / share - 1, 0)))
        return f"{description}: {done}, {left} left"

    def log(done: str, share: float | None) -> None:
        nonlocal last_line
        if time.monotonic() - last_line > SECONDS_BETWEEN_LINES:
            print(status(done, share), file=sys.stderr)
            last_line = time.monotonic()

    if not sys.stderr.isatty():
        yield log
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress

    with Progress(BarColumn(20), "{task.description}", console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, share: bar.update(
            task, description=status(done, share), completed=share, total=1 if share else None
        )
