"""How every kernel is compiled and cached."""

from collections.abc import Callable
from typing import Any, TypeVar

from numba import njit

F = TypeVar("F", bound=Callable[..., Any])


def kernel(**options: Any) -> Callable[[F], F]:
    """Compile a function with Numba. It releases the GIL, and its machine code is cached."""
    return njit(cache=True, nogil=True, **options)
