"""A quicker start for the steps that run kernels."""

from typing import Any

# The shortcut uses Numba's internals, so it is taken only with the version that it was checked against.
CHECKED_NUMBA = (0, 68)


def load_kernels_quickly() -> None:
    """Before it reads its cache Numba imports its whole compiler, which is a quarter of a short job's time.

    Cached machine code needs only the runtime, and compiling imports the rest by itself.
    """
    import numba.core.caching
    import numba.core.runtime

    def load_overload(cache: Any, signature: Any, context: Any) -> Any:
        numba.core.runtime.rtsys.initialize(context)
        with cache._guard_against_spurious_io_errors():
            return cache._load_overload(signature, context)

    if numba.version_info.short == CHECKED_NUMBA:
        numba.core.caching.Cache.load_overload = load_overload  # type: ignore[method-assign]
