"""Indices that need the dissimilarities of all pairs of objects."""

import numpy as np

from ..compilation import compiled
from .distances import cluster_quality
from .partition import Partition, Undefined, ratio

NO_WIDTH = "no cluster has two members that differ"


def _diameter(p: Partition) -> float:
    return max(p.space.matrix[np.ix_(members, members)].max() for members in p.members)


def dunn(p: Partition) -> float:
    """DI: the least distance between two crisp clusters over the largest diameter of any."""
    gap = p.space.matrix.min(where=p.labels[:, None] != p.labels, initial=np.inf)
    return ratio(gap, _diameter(p), NO_WIDTH)


def alternative_dunn(p: Partition) -> float:
    """ADI: Dunn's index with each gap bounded by the difference of two distances to a prototype."""
    diameter, order = _diameter(p), np.argsort(p.distances, axis=0)
    # The least difference between a member and a non-member is between neighbours in sorted order.
    inside, steps = np.take_along_axis(p.crisp, order, 0), np.diff(np.take_along_axis(p.distances, order, 0), axis=0)
    return ratio(steps[inside[1:] != inside[:-1]].min(), diameter, NO_WIDTH)


def distance_ratio(p: Partition) -> float:
    """FD (Nasraoui and others): mean squared distance within crisp clusters over that between them (eq. P17)."""
    quality = cluster_quality(p.space.matrix**2, p.labels)
    if np.isnan(quality.ratio):
        raise Undefined("it needs two crisp clusters that differ, one of them with two members")
    return quality.ratio


def rhee_oh(p: Partition) -> float:
    """I_G: the membership-weighted squared distance of pairs across clusters over that of pairs within one."""
    u = np.ascontiguousarray(p.u)
    within, across = _weighted_pairs(p.space.matrix, u, u.argmax(axis=1), np.sort(u, axis=1)[:, -2].copy())
    return ratio(across / p.n**2, within / (p.n * (p.n - 1)), NO_WIDTH)


@compiled
def _weighted_pairs(matrix: np.ndarray, u: np.ndarray, best: np.ndarray, second: np.ndarray) -> tuple[float, float]:
    """Both sums of I_G over ordered pairs, given each object's best cluster and its second highest membership."""
    n, c = u.shape
    within = across = 0.0
    for a in range(n):
        for b in range(a):
            shared = 0.0
            for i in range(c):
                shared += min(u[a, i], u[b, i])
            within += 2 * matrix[a, b] ** 2 * shared
            first_a, first_b = u[a, best[a]], u[b, best[b]]
            other_a, other_b = (second[a], second[b]) if best[a] == best[b] else (first_a, first_b)
            across += matrix[a, b] ** 2 * (min(first_a, other_b) + min(first_b, other_a))
    return within, across
