"""What the command and the workflow's jobs share as whole processes. The library leaves these alone."""

import contextlib
import gc
import signal
import sys
from collections.abc import Iterator

from structured_topics.errors import one_line_errors

OBJECTS_BETWEEN_COLLECTIONS = 100_000


@contextlib.contextmanager
def whole_program() -> Iterator[None]:
    """Imports make a million objects and no garbage. Searching them for some takes a fifth of a short run."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    # A scheduler ends a job with this signal. As an exception, it lets temporary files be removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        with one_line_errors():
            yield
    finally:
        gc.freeze()  # Python would search them all again as it ends.
