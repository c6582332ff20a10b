"""Why a model lacks a word, and where else to look."""

import contextlib
from collections.abc import Iterator
from itertools import islice
from typing import Any

from structured_topics.errors import InputError
from structured_topics.explorer.schemas import Missing
from structured_topics.explorer.search import both_numbers, key_of
from structured_topics.explorer.site import Visit
from structured_topics.lexicon.wordnet import sense_count
from structured_topics.model.model import Model
from structured_topics.text.lemmas import base_form

MODELS_NAMED = 3
OTHER_CLASSES = {"v": "a verb", "a": "an adjective", "r": "an adverb"}


def why_missing(visit: Visit, typed: str) -> Missing:
    word, key, words = typed.strip(), key_of(typed), visit.index.words
    if words.in_any_number(key).height:
        return Missing(reason=f"“{word}” is in this model, but in none of its topics.", near=[], models=[])
    holders = dict(islice(_holders(visit, both_numbers(key)), MODELS_NAMED))
    if not holders and len(pieces := word.replace(",", " ").split()) > 1:
        unknown = (piece for piece in pieces if visit.index.ranked(piece, "best", True).is_empty())
        if piece := next(unknown, None):
            return why_missing(visit, piece)
        return Missing(reason="No topic holds all of these words.", near=[], models=[])
    cause = _cause(key, visit.index.model, list(holders.values()))
    return Missing(reason=f"This model has no “{word}”: {cause}.", near=words.near(key), models=list(holders))


def _holders(visit: Visit, keys: list[str]) -> Iterator[tuple[str, dict[str, Any]]]:
    """The other models that have a word, with their manifests. Those of the same thesaurus come first."""
    catalogue, own = visit.site.catalogue, visit.name.split("/")
    for name in sorted(
        visit.models, key=lambda name: (name.split("/")[0] != own[0], name.split("/")[-1] != own[-1])
    ):
        with contextlib.suppress(InputError, OSError):  # The list of models says what is wrong with it.
            if name != visit.name and catalogue.has_word(visit.models[name], keys):
                yield name, catalogue.summary(visit.models[name]).manifest


def _cause(key: str, model: Model, holders: list[dict[str, Any]]) -> str:
    if model.has_documents:
        return "it is absent from the documents, too rare or too common in them, or a stop word"
    thesaurus, threshold = _thesaurus(model.manifest), model.manifest.get("threshold")
    if threshold and any(_thesaurus(other) == thesaurus for other in holders):
        return f"it was removed by threshold {threshold}, as too rare or left without neighbours"
    classes = [
        name
        for pos, name in OTHER_CLASSES.items()
        if sense_count(key, pos) or sense_count(base_form(key), pos)
    ]
    if model.language == "en" and classes and not sense_count(key, "n"):
        return f"it is {' or '.join(classes)}, not a noun, and topics are made of nouns"
    if threshold:
        return f"it was removed by threshold {threshold}, or the thesaurus lacks it"
    return "it is not among the words from which the topics were made"


def _thesaurus(manifest: dict[str, Any]) -> str | None:
    return manifest.get("inputs", {}).get("thesaurus", {}).get("sha256")
