"""How every kernel is compiled and cached.

A kernel's machine code holds the kernels that it calls and the constants that it reads, but Numba's cache
watches only the kernel's own file. The cache's files are named after the function, so we add to that name a
digest of what the kernel's module imports.
"""

import hashlib
import inspect
from collections.abc import Callable, Iterator
from enum import Enum
from functools import cache
from numbers import Number
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

import numpy as np
from numba import njit

F = TypeVar("F", bound=Callable[..., Any])


def kernel(**options: Any) -> Callable[[F], F]:
    """Compile a function with Numba. It releases the GIL, and its machine code is cached."""
    options = {"cache": True, "nogil": True, **options}

    def compiled(function: F) -> F:
        function.__qualname__ += "_" + _digest(repr([options, *_ingredients(function.__globals__)]).encode())
        return njit(**options)(function)

    return compiled


def _ingredients(namespace: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """The constants of a module, and the kernels and modules that it imports from its own project."""
    home = namespace["__name__"]
    for name, value in namespace.items():
        if name.startswith("__"):
            continue
        if _is_constant(value):
            yield name, repr(value)
        elif isinstance(value, np.ndarray):
            yield name, f"{value.dtype}{value.shape}{_digest(value.tobytes())}"
        elif (module := _source_of(value, home.partition(".")[0])) and module.__name__ != home:
            yield name, _module_digest(module)


def _is_constant(value: Any) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_constant, value))
    return value is None or isinstance(value, Number | np.generic | str | bytes | Enum)


def _source_of(value: Any, project: str) -> ModuleType | None:
    """The module that defines a kernel or an intrinsic, or the value itself if it is one of our modules."""
    if isinstance(value, ModuleType):
        # A package's attributes depend on what has been imported so far.
        return value if value.__name__.startswith(f"{project}.") and not hasattr(value, "__path__") else None
    if type(value).__module__.startswith("numba.") and hasattr(value, "__wrapped__"):
        return inspect.getmodule(value.__wrapped__)
    return None


@cache
def _module_digest(module: ModuleType) -> str:
    return _digest(Path(inspect.getfile(module)).read_bytes() + repr([*_ingredients(vars(module))]).encode())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:10]
