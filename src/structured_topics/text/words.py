"""Names that have moved."""

from structured_topics.text.lemmas import is_listed, lemma
from structured_topics.text.tagger import NOUNS

__all__ = ["NOUNS", "is_listed", "lemma"]
