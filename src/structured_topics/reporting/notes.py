"""Moved to `evaluation.measures`."""

from structured_topics.reporting.table import STYLES

_NAMES = ("interpretable_ratio", "coherent_topics", "hypernym_clustering", "domain_cosine", "davies_bouldin")
MEASURES = {name: style.note for name in _NAMES if (style := STYLES[name])}
