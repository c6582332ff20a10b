"""Moved to `text.conllu`."""

from structured_topics.text.conllu import parsed_batches

__all__ = ["parsed_batches"]
