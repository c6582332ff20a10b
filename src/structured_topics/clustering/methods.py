"""The way in to every clustering method. Only the method that is asked for gets imported."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

import numpy as np

from structured_topics.clustering.settings import check_settings
from structured_topics.errors import InputError
from structured_topics.graph.partition import Labels, number_topics
from structured_topics.parallel import thread_count

if TYPE_CHECKING:
    from scipy.sparse import sparray

    from structured_topics.graph.csr import Graph
    from structured_topics.thesaurus.thesaurus import Thesaurus

# Each method's settings, with their defaults. Its module and its function bear its name, with `_` for `-`.
METHODS: dict[str, dict[str, Any]] = {
    "chinese-whispers": {"weighting": "top", "max_passes": 1000},
    "louvain": {"level": "first", "resolution": 1.0},
    "mcl": {"inflation": 2.0, "max_passes": 100},
    "refined": {"neighbours": 15, "sharpness": 3.0},
}
BACKENDS = ("compiled", "reference")
COMMON = {"backend": "compiled", "min_size": None, "max_size": None}


def cluster(
    graph: Thesaurus | sparray,
    method: str,
    *,
    seed: int = 0,
    threads: int | None = None,
    backend: str = "compiled",
    min_size: int | None = None,
    max_size: int | None = None,
    **settings: Any,
) -> Labels:
    """The topic of each sense of a thesaurus, or of each row of a symmetric sparse matrix.

    Topics are numbered from 0 by falling size. A sense that fits in no topic of `min_size` to `max_size`
    senses gets -1. The result depends on `seed`, and never on `threads` (by default, all cores).
    """
    chosen = method_settings(method, backend=backend, min_size=min_size, max_size=max_size, **settings)
    check_settings(seed=seed)
    seed, threads = int(seed), thread_count(threads)
    adjacency = _adjacency(graph)
    labels = np.arange(adjacency.shape[0], dtype=np.int32)
    if adjacency.nnz:
        name = method.replace("-", "_")
        run = getattr(import_module(f"{__package__}.{name if backend == 'compiled' else backend}"), name)
        labels = run(adjacency, seed=seed, threads=threads, **{key: chosen[key] for key in METHODS[method]})
    if len(labels) and (min_size or max_size):
        from structured_topics.clustering.sizes import limit_sizes

        labels = limit_sizes(adjacency, number_topics(labels), min_size, max_size, seed)
    return number_topics(labels)


def method_settings(method: str, /, **settings: Any) -> dict[str, Any]:
    """Check a method's settings, and add the defaults of those that are not given."""
    if method not in METHODS:
        raise InputError(f"unknown method {method!r}; choose from {', '.join(METHODS)}")
    defaults = METHODS[method] | COMMON
    for name in settings:
        if name not in defaults:
            raise InputError(f"{method} has no setting {name!r}; choose from {', '.join(defaults)}")
    backend = settings.get("backend", defaults["backend"])
    if backend not in BACKENDS:
        raise InputError(f"unknown backend {backend!r}; choose from {', '.join(BACKENDS)}")
    if (method, backend) == ("refined", "reference"):
        raise InputError("refined has no reference backend; only the thesis's three methods have one")
    if (method, backend) == ("chinese-whispers", "reference"):
        # The package's own cap: it redraws ties in every pass, and so may never settle.
        defaults["max_passes"] = 20
    check_settings(**settings)
    return defaults | settings


def _adjacency(graph: Thesaurus | sparray) -> Graph:
    if hasattr(graph, "neighbours"):
        return graph.adjacency
    from structured_topics.graph.symmetry import symmetric_graph

    return symmetric_graph(graph)
