"""What users are told when their files or settings are at fault."""

import contextlib
import sys
import warnings
from collections.abc import Iterator
from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl


class InputError(ValueError):
    """A fault in a user's file or setting, told in one line."""


class InputWarning(UserWarning):
    """Something about a user's data that they would want to know, though the work goes on."""


def line_error(path: str | PathLike[str], line: int, cause: str) -> InputError:
    return InputError(f"{path}, line {line}: {cause}")


def excerpt(text: str, length: int = 60) -> str:
    """Quote a user's text in a message, cut short and with control characters escaped."""
    return repr(text if len(text) <= length else text[:length] + "…")


def printable(text: "pl.Expr") -> "pl.Expr":
    """Users' words must not steer the terminal."""
    return text.str.replace_all(r"\p{Cc}", "�")


@contextlib.contextmanager
def one_line_errors() -> Iterator[None]:
    """Around a whole program: a fault of the input or the disk is one line, not a traceback."""
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_: print(f"warning: {message}", file=sys.stderr)
        try:
            yield
        except (InputError, OSError) as error:
            sys.exit(f"error: {error}")
