"""The table of clustering methods, and the way in to all of them. Only the one that is run gets imported."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from structured_topics import plugins
from structured_topics.errors import InputError
from structured_topics.parallel import thread_count
from structured_topics.settings import SEED, Setting, is_whole, number_above, one_of, whole_number

if TYPE_CHECKING:
    from scipy.sparse import sparray

    from structured_topics.graph.csr import Graph
    from structured_topics.graph.partition import Labels
    from structured_topics.thesaurus.thesaurus import Thesaurus


@dataclass(frozen=True)
class Method:
    """A function `(graph, *, seed, threads, **settings)` that gives each node's label."""

    function: str  # `module:function` in this package
    settings: dict[str, Setting] = field(default_factory=dict)
    reference: dict[str, Any] | None = None  # If reference.py has it too: the defaults that differ there
    threaded: bool = False
    extra_megabytes: int = 0  # The most memory that it needs beyond a few copies of the graph
    is_default: bool = False

    @property
    def defaults(self) -> dict[str, Any]:
        return {name: setting.default for name, setting in self.settings.items()}


_LEVEL = Setting(
    "first",
    "first, top or a whole number of 1 or more",
    lambda level: level in ("first", "top") or is_whole(level, 1),
)

METHODS = {
    "chinese-whispers": Method(
        "chinese_whispers:chinese_whispers",
        {"weighting": one_of("top", "lin", "log"), "max_passes": whole_number(1000)},
        reference={"max_passes": 20},  # The package's own cap: it redraws ties, and so may never settle.
    ),
    "louvain": Method("louvain:louvain", {"level": _LEVEL, "resolution": number_above(1.0, 0)}, reference={}),
    "mcl": Method(
        "mcl:mcl",
        {"inflation": number_above(2.0, 1), "max_passes": whole_number(100)},
        reference={},
        threaded=True,
        extra_megabytes=3200,
    ),
    "refined": Method(
        "refined:refined",
        {
            "neighbours": whole_number(20, most=200),
            "sharpness": number_above(0.5, 0),
            "resolution": number_above(1.0, 0),
        },
        threaded=True,
        is_default=True,
    ),
}
DEFAULT_METHOD = next(name for name, method in METHODS.items() if method.is_default)
BACKENDS = ("compiled", "reference")

_SIZES = {"min_size": whole_number(None), "max_size": whole_number(None)}


def cluster(
    graph: Thesaurus | sparray,
    method: plugins.Function = DEFAULT_METHOD,
    *,
    seed: int = 0,
    threads: int | None = None,
    **settings: Any,
) -> Labels:
    """The topic of each sense of a thesaurus, or of each row of a symmetric sparse matrix.

    `method` is one of `METHODS`, or a function `(adjacency, seed, **settings)` that gives each row's label.
    Topics are numbered from 0 by falling size. A sense gets -1 if the method leaves it out, or if it fits in
    no topic of `min_size` to `max_size` senses. The result depends on `seed`, and never on `threads` (by
    default, all cores).
    """
    import numpy as np

    from structured_topics.graph.partition import number_topics

    chosen = method_settings(method, **settings)
    min_size, max_size = (chosen.pop(name) for name in _SIZES)
    seed, threads = SEED.checked("seed", seed), thread_count(threads)
    adjacency = _adjacency(graph)
    if not adjacency.nnz:
        labels = np.arange(adjacency.shape[0], dtype=np.int32)
    elif is_users_own(method):
        labels = _run_users_own(method, adjacency, seed, chosen)
    else:
        labels = _run(METHODS[str(method)], adjacency, seed=seed, threads=threads, **chosen)
    if (min_size or max_size) and (assigned := labels >= 0).any():
        from structured_topics.clustering.sizes import limit_sizes
        from structured_topics.graph.csr import subgraph

        among = adjacency if assigned.all() else subgraph(adjacency, assigned)
        labels[assigned] = limit_sizes(among, number_topics(labels[assigned]), min_size, max_size, seed)
    return number_topics(labels)


def is_users_own(method: plugins.Function) -> bool:
    return not isinstance(method, str) or ":" in method


def method_settings(method: plugins.Function, /, **settings: Any) -> dict[str, Any]:
    """Check a method's settings, and add the defaults of those that are not given."""
    sizes = {name: size.checked(name, settings.pop(name, None)) for name, size in _SIZES.items()}
    least, most = sizes.values()
    if least and most and least > most:
        raise InputError(f"min_size ({least}) is above max_size ({most}), so no topic could be kept")
    return (settings if is_users_own(method) else _checked(str(method), settings)) | sizes


def _checked(name: str, settings: dict[str, Any]) -> dict[str, Any]:
    if name not in METHODS:
        raise InputError(f"unknown method {name!r}; choose from {', '.join(METHODS)}")
    method, backend = METHODS[name], settings.pop("backend", BACKENDS[0])
    if backend not in BACKENDS:
        raise InputError(f"unknown backend {backend!r}; choose from {', '.join(BACKENDS)}")
    chosen = method.defaults
    if backend == "reference":
        if method.reference is None:
            raise InputError(f"{name} has no reference backend; only the thesis's three methods have one")
        chosen |= method.reference
    for key, value in settings.items():
        if key not in chosen:
            raise InputError(
                f"{name} has no setting {key!r}; choose from {', '.join([*chosen, 'backend', *_SIZES])}"
            )
        chosen[key] = method.settings[key].checked(key, value)
    return chosen | {"backend": backend}


def _run(method: Method, adjacency: Graph, backend: str, **settings: Any) -> Labels:
    module, function = method.function.split(":")
    module = "reference" if backend == "reference" else module
    return plugins.call(f"{__package__}.{module}:{function}", adjacency, **settings)


def _run_users_own(method: plugins.Function, adjacency: Graph, seed: int, settings: dict[str, Any]) -> Labels:
    """Its labels are any whole numbers or texts. A negative number leaves a sense unassigned."""
    import numpy as np

    returned = plugins.call(method, adjacency.copy(), seed, **settings)
    rows = adjacency.shape[0]
    try:
        labels = np.asarray(returned)
    except ValueError:  # A list of clusters of unequal sizes
        labels = np.empty(len(returned), object)
    if labels.dtype.kind == "f" and np.isfinite(labels).all() and (labels == labels.round()).all():
        labels = labels.astype(np.int64)
    if labels.shape != (rows,) or labels.dtype.kind not in "iubU":
        shape = f" of shape {labels.shape} and type {labels.dtype}" if labels.ndim else ""
        raise InputError(
            f"{plugins.name_of(method)} must return a whole number for each of the {rows:,} rows, "
            f"not {type(returned).__name__}{shape}"
        )
    numbers = np.unique(labels, return_inverse=True)[1].astype(np.int32)
    return np.where(labels < 0, -1, numbers) if labels.dtype.kind == "i" else numbers


def _adjacency(graph: Thesaurus | sparray) -> Graph:
    from structured_topics.graph.csr import moderated
    from structured_topics.graph.symmetry import symmetric_graph

    return moderated(graph.adjacency) if hasattr(graph, "neighbours") else symmetric_graph(graph)
