"""Functions that are named in a table or a config, and imported only when they are called."""

import contextlib
import sys
import traceback
from collections.abc import Callable, Iterator
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

from structured_topics.errors import InputError

# A function, or its name as `package.module:function` or `path/to/file.py:function`
Function = Callable[..., Any] | str


def name_of(function: Function) -> str:
    return function if isinstance(function, str) else getattr(function, "__name__", type(function).__name__)


def file_of(function: str) -> Path | None:
    """The user's file that holds a function, unless it is named by its module."""
    place = function.rpartition(":")[0]
    return Path(place).expanduser() if place.endswith(".py") else None


def call(function: Function, /, *arguments: Any, **keywords: Any) -> Any:
    """Call one of our functions or one of the user's, whose failure is told in a line that names it."""
    if name_of(function).startswith(f"{__package__}."):
        return _imported(name_of(function))(*arguments, **keywords)
    if not isinstance(function, str):  # In Python, the caller is best served by the traceback.
        return function(*arguments, **keywords)
    with _failure_named(function):
        return _imported(function)(*arguments, **keywords)


def _imported(function: str) -> Callable[..., Any]:
    place, _, name = function.rpartition(":")
    file = file_of(function)
    module = _run_file(file) if file else import_module(place)
    if not callable(found := getattr(module, name, None)):
        raise InputError(f"{place} has no function {name!r}")
    return found


def _run_file(file: Path) -> Any:
    """Import a file as Python would run it, so that it finds the modules beside it."""
    spec = spec_from_file_location(f"user_{file.stem}", file)
    assert spec
    if (folder := str(file.resolve().parent)) not in sys.path:
        sys.path.append(folder)
    module = sys.modules[spec.name] = module_from_spec(spec)
    # Python's cache of bytecode would miss an edit that keeps the file's size and second.
    exec(compile(file.read_bytes(), str(file), "exec"), vars(module))
    return module


@contextlib.contextmanager
def _failure_named(function: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        own = str(file_of(function))
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == own]
        place = f" at line {lines[-1]}" if lines else ""
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        raise InputError(f"{function} failed{place}: {kind}{' '.join(str(error).split())}") from error
