"""Find the topics that fit a text (thesis chapter 16), and the senses of its words."""

from structured_topics.categorization.categorizer import MAX_CHARACTERS, METHODS, Categorizer, Match, Matches
from structured_topics.categorization.disambiguation import Disambiguator

__all__ = ["MAX_CHARACTERS", "METHODS", "Categorizer", "Disambiguator", "Match", "Matches"]
