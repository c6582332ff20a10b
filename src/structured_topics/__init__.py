"""Topics as clusters of word senses, after Simon Dif's thesis (2016)."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"
__all__ = [
    "InputError",
    "InputWarning",
    "Model",
    "SenseModel",
    "Thesaurus",
    "TopicTransformer",
    "build",
    "cluster",
    "contexts_of",
    "davies_bouldin",
    "find_contexts",
    "fit",
    "import_topics",
    "induce",
    "load",
    "read_contexts",
    "read_thesaurus",
]

if TYPE_CHECKING:
    from structured_topics.clustering import cluster
    from structured_topics.errors import InputError, InputWarning
    from structured_topics.evaluation.davies_bouldin import davies_bouldin
    from structured_topics.model.estimator import TopicTransformer
    from structured_topics.model.fit import fit, import_topics
    from structured_topics.model.model import Model, load
    from structured_topics.thesaurus.build.pipeline import build
    from structured_topics.thesaurus.read import read_thesaurus
    from structured_topics.thesaurus.thesaurus import Thesaurus
    from structured_topics.wsi.contexts import contexts_of, find_contexts, read_contexts
    from structured_topics.wsi.model import SenseModel, induce
else:
    # A name is imported when first used, as each of the workflow's short jobs pays for all that it imports.
    _MODULES = {
        "InputError": "errors",
        "InputWarning": "errors",
        "Model": "model.model",
        "SenseModel": "wsi.model",
        "Thesaurus": "thesaurus.thesaurus",
        "TopicTransformer": "model.estimator",
        "build": "thesaurus.build.pipeline",
        "cluster": "clustering",
        "contexts_of": "wsi.contexts",
        "davies_bouldin": "evaluation.davies_bouldin",
        "find_contexts": "wsi.contexts",
        "fit": "model.fit",
        "import_topics": "model.fit",
        "induce": "wsi.model",
        "load": "model.model",
        "read_contexts": "wsi.contexts",
        "read_thesaurus": "thesaurus.read",
    }

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
