"""Group contexts into senses. A sense is a centroid, and a context belongs to the nearest."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from structured_topics.text.vectors import unit

RESTARTS = 10
MOST_LINKED = 2000  # Linkage is quadratic, so it sees a sample of a frequent word's contexts.
# These were chosen on the tuning half of SemEval-2010's words.
NEIGHBOURS = 4
CUT = 0.95
LEAST_CONTEXTS = 3
LEAST_SHARE = 0.01
ENCODER_CUT = 1.05
ENCODER_LEAST_SHARE = 0.02


def nearest(points: NDArray, centroids: NDArray) -> NDArray[np.intp]:
    """Each point's closest centroid. A point of zeros has no known word, and gets the commonest sense."""
    closeness = points @ centroids.T - np.square(centroids).sum(axis=1) / 2
    return np.where(points.any(axis=1), closeness.argmax(axis=1), 0)


def by_k_means(points: NDArray, k: int, seed: int) -> NDArray:
    """k centroids, or one for each distinct point if those are fewer."""
    from sklearn.cluster import KMeans
    from threadpoolctl import threadpool_limits

    known = points[points.any(axis=1)]
    if not len(known):
        return points[:1]
    with threadpool_limits(1):  # Threads would add up in another order, which can tip a tie.
        means = KMeans(min(k, len(np.unique(known, axis=0))), n_init=RESTARTS, random_state=seed).fit(known)
    return _by_size(known, means.cluster_centers_, least=1)


def as_one(points: NDArray) -> NDArray:
    return unit(points.mean(axis=0, keepdims=True))


def by_linkage(points: NDArray, seed: int) -> NDArray:
    """Centroids of as many senses as the unit vectors of `auto` call for."""
    return _linked(points, seed, _smoothed, lambda distance: 1 - CUT * (1 - distance), LEAST_SHARE)


def by_linkage_of_encodings(points: NDArray, seed: int) -> NDArray:
    """The same for an encoder's. The cut goes by distance, as all of them may point much the same way."""
    return _linked(points, seed, unit, lambda distance: ENCODER_CUT * distance, ENCODER_LEAST_SHARE)


def _linked(
    points: NDArray,
    seed: int,
    prepare: Callable[[NDArray], NDArray],
    cut: Callable[[float], float],
    least_share: float,
) -> NDArray:
    """Groups merge up to the `cut` of the mean distance: while they are about as close as any two contexts.

    Unlike k-means, that leaves a dominant sense in one piece. A group that is too small to be a sense gets
    no centroid.
    """
    from scipy.cluster.hierarchy import fcluster, linkage

    known = points[points.any(axis=1)]
    if len(known) < 2 * LEAST_CONTEXTS:
        return as_one(points)
    sample = known[np.sort(np.random.default_rng(seed).permutation(len(known))[:MOST_LINKED])]
    prepared = prepare(sample)
    distances = (1 - (prepared @ prepared.T)[np.triu_indices(len(sample), 1)]).clip(min=0)
    labels = fcluster(linkage(distances, "average"), cut(distances.mean()), "distance")

    sizes = np.bincount(labels)
    kept = np.flatnonzero(sizes >= min(_least_size(len(sample), least_share), sizes.max()))
    centroids = unit(np.array([sample[labels == label].mean(axis=0) for label in kept]))
    return _by_size(known, centroids, _least_size(len(known), least_share))


def _least_size(contexts: int, share: float) -> int:
    return max(LEAST_CONTEXTS, int(share * contexts))


def _smoothed(points: NDArray) -> NDArray:
    """Blend each point with its nearest neighbours, since one short context says little."""
    similarity = points @ points.T
    bound = np.sort(similarity, axis=1)[:, [-1 - NEIGHBOURS]]
    return unit(np.where(similarity >= bound, similarity, 0) @ points)


def _by_size(points: NDArray, centroids: NDArray, least: int) -> NDArray:
    """Order centroids by how many points they draw, dropping the weakest until each draws enough."""
    while True:
        sizes = np.bincount(nearest(points, centroids), minlength=len(centroids))
        centroids = centroids[np.argsort(-sizes, kind="stable")]
        if sizes.min() >= least or len(centroids) == 1:
            return centroids
        centroids = centroids[:-1]
