"""Moved to `table`."""

from structured_topics.reporting.table import STYLES, Style

__all__ = ["STYLES", "Style"]
