"""Chinese Whispers on the edges that neighbours agree on, with the loose pieces put back together."""

import numpy as np

from structured_topics.clustering.affinity import nearest
from structured_topics.clustering.chinese_whispers import whisper
from structured_topics.clustering.merging import merge
from structured_topics.clustering.moves import MAX_PASSES
from structured_topics.graph.csr import Graph
from structured_topics.graph.partition import Labels, number_topics

SMALLEST_TOPIC = 4


def refined(graph: Graph, *, seed: int, threads: int, neighbours: int, sharpness: float) -> Labels:
    """Hubs glue unrelated topics together by edges whose ends share few neighbours, so damp those edges.

    That also breaks up some good topics. Their pieces are still tied to each other by the undamped weights.
    """
    near, overlaps = nearest(graph, neighbours, threads)
    weights = near.data * overlaps ** np.float32(sharpness)
    pieces = number_topics(whisper(near.indptr, near.indices, weights, seed, MAX_PASSES))
    return merge(near, pieces, SMALLEST_TOPIC, loose=True)
