"""The settings of a build."""

import sys
from dataclasses import dataclass, fields
from typing import Any

from structured_topics.errors import InputError
from structured_topics.thesaurus.senses import NOUN_TAGS

FORMATS = ("text", "table", "conllu", "vectors", "spacy", "thesaurus")
MAX_NEIGHBOURS = 2000  # An ego network is held as a dense matrix.


@dataclass(frozen=True)
class Settings:
    """docs/building.md describes each. `None` leaves the choice to the input."""

    format: str | None = None
    column: str | None = None
    id: str | None = None
    encoding: str = "utf-8"
    tags: tuple[str, ...] = NOUN_TAGS
    min_count: int = 25
    max_words: int = 110_000
    features: int = 1000
    words_per_feature: int = 1000
    neighbours: int | None = None
    ego_edges: int | None = None
    min_sense_size: int = 5
    max_sense_size: int | None = None
    seed: int = 0
    threads: int | None = None


_OF_INVENTORY = {"format", "encoding", "max_sense_size", "threads"}
_OF_LISTS = _OF_INVENTORY | {"neighbours", "ego_edges", "min_sense_size", "seed"}
_ALL = {field.name for field in fields(Settings)}
_USED_BY = {
    "text": ("text", _ALL),
    "conllu": ("CoNLL-U", _ALL - {"column", "id"}),
    "vectors": ("word vectors", _OF_LISTS | {"max_words"}),
    "spacy": ("a spaCy pipeline", _OF_LISTS | {"max_words"}),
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
    return Settings(**chosen)


def refuse_idle(given: dict[str, Any], kind: str) -> None:
    """A setting that this kind of input leaves without effect would only seem to work."""
    title, used = _USED_BY[kind]
    if idle := [name for name, value in given.items() if value is not None and name not in used]:
        raise InputError(f"{idle[0]} (--{idle[0].replace('_', '-')}) has no effect on {title}; leave it out")


def _wanted(name: str, value: Any) -> str | None:
    """What the setting takes, if this value is something else."""
    if name == "format":
        return None if value in FORMATS else f"one of {', '.join(FORMATS)}"
    if name in ("column", "id", "encoding"):
        return None if isinstance(value, str) else "a name"
    if name == "tags":
        fits = isinstance(value, list | tuple) and value and all(isinstance(tag, str) for tag in value)
        return None if fits else "a list of tags"
    least, most = int(name != "seed"), MAX_NEIGHBOURS if name == "neighbours" else 2**31 - 1
    fits = isinstance(value, int) and not isinstance(value, bool) and least <= value <= most
    return None if fits else f"a whole number from {least} to {most:,}"
