"""Fuzzy Hybrid filtering (Suryavanshi, Shiri and Mudur 2005; thesis 2.5.1.2), in our reading."""

from typing import ClassVar, Literal

import numpy as np
from scipy.sparse import csr_matrix

from ..cluster.base import Clusterer
from ..compilation import compiled
from ..estimator import require_count
from ..sessions import Sessions, offsets
from . import ranking
from .model_based import ClusterRecommender
from .neighbours import NEIGHBOURS, NeighbourIndex, Windows, distinct_sessions

_MOST_VISITED = 20  # a cluster whose quota is under a twentieth of the candidates is not worth a visit


class FuzzyHybrid(ClusterRecommender):
    r"""Memory-based filtering among a few candidates that the clusters pick.

    The :math:`K` nearest clusters share the candidates in proportion to the visitor's memberships :math:`u_i`:

    .. math:: \text{quota}_i = \text{n\_candidates} \cdot u_i \Big/ \sum_{j=1}^{K} u_j .

    Copies of a session are one candidate. Up to half of the candidates are the clusters' most repeated sessions, which
    carry the most votes. The others are those unique sessions whose membership is closest to the visitor's. Each half
    is shared out by the formula. A quota below a twentieth of its half, or beyond what a cluster holds, passes to the
    nearest cluster that has members left.

    The candidates then vote as in `MemoryBased`, by the clusterer's measure. With None for both limits, the two give
    the same lists.

    Parameters
    ----------
    clusterer : Clusterer, optional
        The default is ``RFSC(max_samples=50_000)``.
    prefit : bool, default=False
        Whether `clusterer` is already fitted on the training sessions, and is used as it is.
    n_prototypes : int or None, default=20
        :math:`K`. None takes all clusters.
    n_candidates : int, "auto" or None, default="auto"
        How many distinct sessions a query is compared with. "auto" is :math:`3 \sqrt{N}` for :math:`N` training
        sessions, and None sets no limit.
    n_neighbors : int, default=30
        How many of the candidates vote.

    Attributes
    ----------
    clusterer_ : Clusterer
        The fitted copy of `clusterer`.
    n_candidates_ : int
        The most sessions that a query is compared with, besides the prototypes.

    Examples
    --------
    >>> import webmine as wm
    >>> train = [["/a/1", "/a/2"], ["/a/1", "/a/2", "/c"], ["/b/1", "/b/2"]]
    >>> wm.FuzzyHybrid(wm.RFSC(n_clusters=2)).fit(train).recommend(["/a/1"])
    ['/a/2', '/c']
    """

    _BATCH: ClassVar[int] = 16_384  # queries that share a cluster share its tiles
    _WORK_OF_A_VISIT: ClassVar[int] = 1000

    def __init__(
        self,
        clusterer: Clusterer | None = None,
        *,
        prefit: bool = False,
        n_prototypes: int | None = 20,
        n_candidates: int | Literal["auto"] | None = "auto",
        n_neighbors: int = NEIGHBOURS,
    ) -> None:
        self.clusterer = clusterer
        self.prefit = prefit
        self.n_prototypes = n_prototypes
        self.n_candidates = n_candidates
        self.n_neighbors = n_neighbors

    def learn(self, sessions: Sessions) -> None:
        wanted = round(3 * len(sessions) ** 0.5) if self.n_candidates == "auto" else self.n_candidates
        require_count("n_neighbors", self.n_neighbors)
        for name, limit in [("n_prototypes", self.n_prototypes), ("n_candidates", wanted)]:
            if limit is not None:
                require_count(name, limit)
        model = self._cluster(sessions)
        rows, copies = distinct_sessions(sessions, model.measure)
        self.n_candidates_ = min(wanted or len(rows), len(rows))
        distinct, labels = sessions[rows], model.labels_[rows]
        memberships = model.memberships_[rows, labels]
        if (memberships == 1).all():  # a crisp clustering: grade its members as a visitor will be graded
            memberships = model.memberships(model.transform(distinct))[np.arange(len(rows)), labels]
        # A cluster is stored as two lists, so that the candidates from each lie side by side: its repeated sessions,
        # most copies first, and its unique sessions by membership.
        unique = copies == 1
        lists = 2 * labels + unique
        order = np.lexsort((np.where(unique, memberships, 0), lists))
        self._index = NeighbourIndex(distinct, copies, model.measure, order)
        self._memberships = memberships[order]
        self._bounds = offsets(np.bincount(lists, minlength=2 * model.n_clusters_))

    def score(self, active: Sessions, n: int) -> csr_matrix:
        distances = self.clusterer_.transform(active)
        nearest = ranking.least_columns(distances, self.n_prototypes or distances.shape[1])
        memberships = np.take_along_axis(self.clusterer_.memberships(distances), nearest, axis=1)
        low, high = _candidates(self._bounds, self._memberships, nearest, memberships, self.n_candidates_)
        query, place = np.nonzero(high > low)
        low, high = low[query, place], high[query, place]
        order = np.lexsort((low, place > 1))  # the nearest cluster first: its neighbours keep most others out
        windows = Windows(query[order], low[order], high[order])
        return self._index.votes(self._index.neighbours(active, self._seen(active), windows, self.n_neighbors))


@compiled
def _candidates(
    bounds: np.ndarray, stored_memberships: np.ndarray, nearest: np.ndarray, memberships: np.ndarray, budget: int
) -> tuple[np.ndarray, np.ndarray]:
    """Queries x 2K, twice: where the candidates start and end in the two lists of each of the nearest clusters."""
    n_queries, k = nearest.shape
    low, high = np.empty((n_queries, 2 * k), dtype=np.int64), np.empty((n_queries, 2 * k), dtype=np.int64)
    repeated, unique = np.empty(k, dtype=np.int64), np.empty(k, dtype=np.int64)
    for query in range(n_queries):
        for i, cluster in enumerate(nearest[query]):
            repeated[i] = bounds[2 * cluster + 1] - bounds[2 * cluster]
            unique[i] = bounds[2 * cluster + 2] - bounds[2 * cluster + 1]
        from_repeated = _quotas(repeated, memberships[query], max(budget // 2, budget - unique.sum()))
        from_unique = _quotas(unique, memberships[query], budget - from_repeated.sum())
        for i, cluster in enumerate(nearest[query]):
            first, middle, last = bounds[2 * cluster], bounds[2 * cluster + 1], bounds[2 * cluster + 2]
            start = _closest_run(stored_memberships, middle, last, memberships[query, i], from_unique[i])
            low[query, 2 * i], high[query, 2 * i] = first, first + from_repeated[i]
            low[query, 2 * i + 1], high[query, 2 * i + 1] = start, start + from_unique[i]
    return low, high


@compiled
def _quotas(sizes: np.ndarray, memberships: np.ndarray, budget: int) -> np.ndarray:
    """How many candidates each of the clusters gives. They are listed nearest first."""
    quotas, total = np.zeros_like(sizes), max(memberships.sum(), 1e-300)
    for i in range(len(sizes)):
        quota = min(sizes[i], int(budget * memberships[i] / total))
        if quota >= budget / _MOST_VISITED:
            quotas[i] = quota
    spare = budget - quotas.sum()
    for i in range(len(sizes)):
        extra = min(sizes[i] - quotas[i], spare)
        quotas[i] += extra
        spare -= extra
    return quotas


@compiled
def _closest_run(values: np.ndarray, start: int, stop: int, target: float, count: int) -> int:
    """Where the `count` values closest to `target` begin in values[start:stop], which is sorted. By bisection."""
    low, high = start, stop - count
    while count and low < high:
        middle = (low + high) // 2
        if target - values[middle] > values[middle + count] - target:
            low = middle + 1
        else:
            high = middle
    return low
