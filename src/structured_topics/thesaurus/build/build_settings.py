"""The settings of a build."""

import sys
from dataclasses import dataclass, fields, replace
from os import PathLike
from typing import Any

from structured_topics.errors import InputError
from structured_topics.settings import number_above
from structured_topics.thesaurus.senses import NOUN_TAGS

FORMATS = ("text", "table", "conllu", "vectors", "spacy", "thesaurus")
CHOICES = {"format": FORMATS, "similarity": ("smooth", "shared"), "senses": ("classes", "ego")}
ENTRY_BITS = 21  # Of the 64 in which an entry and a feature are counted
MAX_NEIGHBOURS = 2000  # An ego network is held as a dense matrix.
MIN_SENSE_SIZE = 5
SMALL_VOCABULARY = 500  # Fewer words form so few classes that chance explains much of what they share.
MEMORY_A_THREAD, LEAST_MEMORY = 500, 250  # In megabytes
RESOLUTION = number_above(1.0, 0)
_LEAST = {"seed": 0, "memory": LEAST_MEMORY}
_MOST = {"neighbours": MAX_NEIGHBOURS, "max_words": 2**ENTRY_BITS}


@dataclass(frozen=True)
class Settings:
    """docs/building.md describes each. `None` leaves the choice to the input."""

    format: str | None = None
    column: str | None = None
    id: str | None = None
    encoding: str = "utf-8"
    tagger: str | None = None
    tags: tuple[str, ...] = NOUN_TAGS
    min_count: int | None = None
    max_words: int = 110_000
    similarity: str = "smooth"
    features: int | None = None
    words_per_feature: int | None = None
    senses: str | None = None
    resolution: float | None = None
    neighbours: int | None = None
    ego_edges: int | None = None
    min_sense_size: int | None = None
    max_sense_size: int | None = None
    seed: int = 0
    threads: int | None = None
    memory: int | None = None
    temp_dir: str | PathLike[str] | None = None


# What the counts of a corpus depend on, and the vectors that are made of them. The rest shape the senses.
OF_COUNTS = ("format", "column", "id", "encoding", "tagger", "tags", "min_count", "max_words")
OF_PROFILES = (*OF_COUNTS, "similarity", "features", "words_per_feature", "seed")

_OF_INVENTORY = {"format", "encoding", "max_sense_size", "threads", "temp_dir"}
_OF_LISTS = _OF_INVENTORY | {"neighbours", "ego_edges", "min_sense_size", "seed"}
_OF_VECTORS = _OF_LISTS | {"max_words", "senses", "resolution"}
_ALL = {field.name for field in fields(Settings)}
_USED_BY = {
    "text": ("text", _ALL),
    "conllu": ("CoNLL-U", _ALL - {"column", "id", "tagger"}),
    "vectors": ("word vectors", _OF_VECTORS),
    "spacy": ("a spaCy pipeline", _OF_VECTORS),
    "thesaurus": ("a thesaurus", _OF_LISTS),
    "inventory": ("a sense inventory, which has its senses already", _OF_INVENTORY),
}


@dataclass(frozen=True)
class Neighbourhood:
    """The settings whose defaults depend on the input."""

    neighbours: int
    ego_edges: int
    max_sense_size: int

    def unless_set(self, settings: Settings) -> "Neighbourhood":
        return Neighbourhood(*(getattr(settings, name) or default for name, default in vars(self).items()))


OF_THESIS = Neighbourhood(neighbours=200, ego_edges=200, max_sense_size=sys.maxsize)
OF_CLASSES = Neighbourhood(neighbours=60, ego_edges=60, max_sense_size=20)


def of_corpus(words: int) -> Neighbourhood:
    """Neighbourhoods that are large beside the vocabulary merge all topics into one.

    Far neighbours reveal a word's rarer senses, but make poor edges, so a sense lists only its nearest.
    """
    neighbours = min(max(words // 150, 15), 150)
    return Neighbourhood(neighbours, ego_edges=max(neighbours // 2, 15), max_sense_size=20)


def parse_settings(given: dict[str, Any]) -> Settings:
    known = [field.name for field in fields(Settings)]
    for name, value in given.items():
        if name not in known:
            raise InputError(f"build has no setting {name!r}; it has {', '.join(known)}")
        if value is not None and (wanted := _wanted(name, value)):
            raise InputError(f"{name} must be {wanted}, not {value!r}")
    chosen = {name: value for name, value in given.items() if value is not None}
    chosen["tags"] = tuple(chosen.get("tags", NOUN_TAGS))
    settings = Settings(**chosen)
    of_ego: list[str] = [name for name in ("ego_edges", "min_sense_size") if name in chosen]
    of_ego += ["similarity=shared"] if settings.similarity == "shared" else []
    if of_ego and (settings.senses == "classes" or settings.resolution):
        raise InputError(f"{of_ego[0]} goes with senses=ego, and resolution with senses=classes; choose one")
    if settings.senses == "ego" and settings.resolution:
        raise InputError("resolution has no effect with senses=ego; set ego_edges")
    implied = "ego" if of_ego else "classes" if settings.resolution else None
    return replace(settings, senses=settings.senses or implied)


def refuse_idle(given: dict[str, Any], kind: str) -> None:
    """A setting that this kind of input leaves without effect would only seem to work."""
    title, used = _USED_BY[kind]
    if idle := [name for name, value in given.items() if value is not None and name not in used]:
        raise InputError(f"{idle[0]} (--{idle[0].replace('_', '-')}) has no effect on {title}; leave it out")


def _wanted(name: str, value: Any) -> str | None:
    """What the setting takes, if this value is something else."""
    if name in CHOICES:
        return None if value in CHOICES[name] else f"one of {', '.join(CHOICES[name])}"
    if name in ("column", "id", "encoding"):
        return None if isinstance(value, str) else "a name"
    if name in ("tagger", "temp_dir"):
        return None if isinstance(value, str | PathLike) else "a name"
    if name == "resolution":
        return None if RESOLUTION.accepts(value) else RESOLUTION.wanted
    if name == "tags":
        fits = isinstance(value, list | tuple) and value and all(isinstance(tag, str) for tag in value)
        return None if fits else "a list of tags"
    least, most = _LEAST.get(name, 1), _MOST.get(name, 2**31 - 1)
    fits = isinstance(value, int) and not isinstance(value, bool) and least <= value <= most
    return None if fits else f"a whole number from {least} to {most:,}"
