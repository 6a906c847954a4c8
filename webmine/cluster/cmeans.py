"""Fuzzy c-means on the rows of a dissimilarity matrix: the fast form of `equations.arca_step`.

A prototype is a weighted mean of the rows, so all distances follow from the rows' inner products. Those are computed
once, however many iterations and values of C follow.
"""

from typing import NamedTuple

import numpy as np

from ..compilation import compiled
from ..equations import nearest_other, xie_beni
from ..similarity.relation import MatrixRelation
from .memberships import memberships_and_weights

_SINGLE_FROM = 1_000  # distinct objects; with fewer, the products are not what takes the time
_SINGLE_TOL = 1e-4  # the finest tolerance that products in single precision can meet


class Run(NamedTuple):
    """The outcome for one C. `mixture` is clusters x objects: each prototype as a weighted mean of the rows."""

    mixture: np.ndarray
    xie_beni: float
    n_iter: int
    converged: bool


class RowCMeans:
    """Identical rows are folded into one, which counts as often as it occurs."""

    def __init__(self, relation: MatrixRelation, m: float, tol: float, max_iter: int) -> None:
        self.m, self.tol, self.max_iter = m, tol, max_iter
        distinct, self.groups = relation.distinct
        self.copies = np.bincount(self.groups).astype(float)
        single = len(distinct) >= _SINGLE_FROM and tol >= _SINGLE_TOL
        points = np.empty((len(distinct), len(distinct)), dtype=np.float32 if single else np.float64)
        # Distances do not depend on the origin, and lose fewest digits about the mean.
        means = relation.totals[distinct] / relation.n
        unit = means.max() or 1.0  # so that no scale of dissimilarities overflows
        _centre(relation.matrix, distinct, means, np.sqrt(self.copies) / unit, points)
        self.inner = points @ points.T
        self.lengths = self.inner.diagonal().astype(float)
        self.noise = (1e-6 if single else 1e-13) * self.lengths.max()  # a squared distance below this is 0

    def run(self, start: np.ndarray) -> Run:
        """Iterate from the memberships `start`, which are objects x clusters."""
        c, k = start.shape[1], len(self.copies)
        cells = (np.arange(c) * k + self.groups[:, None]).ravel()
        weights = np.bincount(cells, (start**self.m).ravel()).reshape(c, k)
        mixture = np.tile(self.copies / len(start), (c, 1))
        u, n_iter, change = start, 0, np.inf
        while change >= self.tol and n_iter < self.max_iter:
            _mix(weights, mixture)  # eq. T7
            # `inner` is symmetric, and this way round the product is quicker.
            products = (self.inner @ mixture.T.astype(self.inner.dtype, copy=False)).T.copy()
            squared = _squared_distances(self.lengths, products, mixture, self.noise)  # eq. T9
            previous, (u, weights) = u, memberships_and_weights(squared, self.m)  # eq. T8
            weights *= self.copies
            change = _largest_change(u, previous) if n_iter else np.abs(u.T[self.groups] - start).max()
            n_iter += 1

        inner = mixture @ products.T
        between = inner.diagonal()[:, None] - 2 * inner + inner.diagonal()
        index = np.inf
        if c > 1 and nearest_other(between).min() > self.noise:
            distances = np.sqrt(squared.T[self.groups])
            index = xie_beni(u.T[self.groups], distances, np.sqrt(np.abs(between)))
        return Run((mixture / self.copies)[:, self.groups], float(index), n_iter, bool(change < self.tol))


@compiled
def _centre(matrix: np.ndarray, distinct: np.ndarray, means: np.ndarray, scales: np.ndarray, out: np.ndarray) -> None:
    for i in range(len(distinct)):
        row = matrix[distinct[i]]
        for j in range(len(distinct)):
            out[i, j] = (row[np.uint64(distinct[j])] - means[j]) * scales[j]


@compiled
def _mix(weights: np.ndarray, mixture: np.ndarray) -> None:
    """Scale each cluster's weights to sum to 1. An empty cluster stays where it is."""
    for i in range(len(weights)):
        total = 0.0
        for j in range(weights.shape[1]):
            total += weights[i, j]
        if total > 1e-300:
            scale = 1 / total
            for j in range(weights.shape[1]):
                share = weights[i, j] * scale
                mixture[i, j] = share if share > 1e-25 else 0.0  # processors are slow on numbers near underflow


@compiled
def _squared_distances(lengths: np.ndarray, products: np.ndarray, mixture: np.ndarray, noise: float) -> np.ndarray:
    """Clusters x objects: |x|² - 2 x·p + |p|²."""
    squared = np.empty(products.shape)
    for i in range(len(products)):
        own_length = 0.0
        for j in range(len(lengths)):
            own_length += mixture[i, j] * products[i, j]
        for j in range(len(lengths)):
            value = lengths[j] - 2 * products[i, j] + own_length
            squared[i, j] = value if value >= noise else 0.0
    return squared


def _largest_change(u: np.ndarray, previous: np.ndarray) -> float:
    previous -= u
    return max(previous.max(), -previous.min())
