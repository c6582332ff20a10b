"""Moved to the package."""

from structured_topics.experiments.published import CATALOGUE, published_models

__all__ = ["CATALOGUE", "published_models"]
