"""Topics as a partition of the graph of senses (thesis chapter 7)."""

from structured_topics.clustering.methods import BACKENDS, DEFAULT_METHOD, METHODS, cluster

__all__ = ["BACKENDS", "DEFAULT_METHOD", "METHODS", "cluster"]
