"""Fuzzy Hybrid filtering (Suryavanshi, Shiri and Mudur 2005; thesis 2.5.1.2), in our reading."""

from dataclasses import KW_ONLY, dataclass
from typing import ClassVar, Literal

import numpy as np
from scipy.sparse import csr_matrix

from ..estimator import require_count
from ..parallel import spread
from ..sessions import Sessions
from ..similarity import kernel
from ..similarity.index import WIDTH, SessionIndex
from . import ranking
from .memory_based import NEIGHBOURS, offer_tile, votes
from .model_based import ClusterRecommender

_SLIVER = 20  # a cluster whose share is under a twentieth of the candidates is not worth a visit


@dataclass(eq=False)
class FuzzyHybrid(ClusterRecommender):
    """Memory-based filtering among a few candidates that the clusters pick.

    The `n_prototypes` nearest clusters share `n_candidates` in proportion to the active session's membership in them.
    Each gives the members whose membership is closest to the active session's. With None for both limits, this is
    `MemoryBased`. Sessions are compared by the clusterer's measure.

    >>> FuzzyHybrid().fit([["/a/1", "/a/2"], ["/a/1", "/a/2", "/c"], ["/b/1", "/b/2"]]).recommend(["/a/1"])
    ['/a/2', '/c']
    """

    _: KW_ONLY
    n_prototypes: int | None = 20  #: the thesis's K
    n_candidates: int | Literal["auto"] | None = "auto"  #: "auto" is 5 x the square root of N
    n_neighbors: int = NEIGHBOURS
    _BLOCK: ClassVar[int] = 16_384  # queries that share a cluster share its tiles

    def learn(self, sessions: Sessions) -> None:
        wanted = round(5 * len(sessions) ** 0.5) if self.n_candidates == "auto" else self.n_candidates
        limits = {"n_prototypes": self.n_prototypes, "n_candidates": wanted, "n_neighbors": self.n_neighbors}
        for name, limit in limits.items():
            require_count(name, 1 if limit is None and name != "n_neighbors" else limit)
        self._budget = min(wanted or len(sessions), len(sessions))
        model = self._cluster(sessions)
        own = model.memberships_[np.arange(len(sessions)), model.labels_]
        # Stored by cluster and by membership, so that a cluster's candidates lie side by side in memory.
        order = np.lexsort((own, model.labels_))
        self._index = SessionIndex(sessions[order], model.measure)
        self._bounds = np.searchsorted(model.labels_[order], np.arange(model.n_clusters_ + 1))
        self._own, self._order = own[order], order

    def score(self, active: Sessions, n: int) -> csr_matrix:
        model, total = self.clusterer_, len(self.sessions_)
        distances = model.transform(active)
        nearest = ranking.empty_heaps(len(active), min(self.n_prototypes or total, model.n_clusters_), np.inf)
        _offer_rows(*nearest, distances)
        clusters = ranking.in_order(*nearest)
        memberships = np.take_along_axis(model.memberships(distances), clusters, axis=1)
        windows = _windows(self._bounds, self._own, clusters, memberships, self._budget)
        heaps = ranking.empty_heaps(len(active), min(self.n_neighbors, total), 1)
        arguments = heaps, self._index.encode(active), windows, clusters[:, 0].argsort()
        spread(self._search, *arguments, work=len(active) * self._budget * 4, shared=True)
        return votes(*heaps, self.sessions_)

    def _search(
        self,
        heaps: tuple[np.ndarray, np.ndarray],
        queries: kernel.Queries,
        windows: np.ndarray,
        order: np.ndarray,
        part: int,
        parts: int,
    ) -> None:
        mine = np.array_split(order, parts)[part]
        row, rank = np.nonzero(windows[mine, :, 1] > windows[mine, :, 0])
        low, high = windows[mine[row], rank].T
        by_place = np.lexsort((low, rank > 0))  # nearest clusters first: their neighbours keep most others out
        tasks = mine[row[by_place]], low[by_place], high[by_place]
        _scan_windows(*heaps, queries, self._index.targets, self._order, *tasks)


@kernel.compiled
def _offer_rows(keys: np.ndarray, ids: np.ndarray, values: np.ndarray) -> None:
    for row in range(len(values)):
        for column in range(values.shape[1]):
            if values[row, column] < keys[row, 0]:
                ranking.offer(keys, ids, row, values[row, column], column)


@kernel.compiled
def _windows(
    bounds: np.ndarray, own: np.ndarray, clusters: np.ndarray, memberships: np.ndarray, budget: int
) -> np.ndarray:
    """Queries x clusters x 2: the start and end of each run of members whose memberships are closest to the query's."""
    windows = np.empty((*clusters.shape, 2), dtype=np.int64)
    for query, u in enumerate(memberships):
        spare, scale = budget, budget / max(u.sum(), 1e-300)
        for i, cluster in enumerate(clusters[query]):
            quota = min(bounds[cluster + 1] - bounds[cluster], int(u[i] * scale))
            windows[query, i, 1] = quota if quota * _SLIVER >= budget else 0
            spare -= windows[query, i, 1]
        for i, cluster in enumerate(clusters[query]):
            take = min(bounds[cluster + 1] - bounds[cluster], windows[query, i, 1] + spare)
            spare -= take - windows[query, i, 1]  # what is not used goes to the nearest cluster that has members left
            low, high = bounds[cluster], bounds[cluster + 1] - take
            while take and low < high:
                middle = (low + high) // 2
                if u[i] - own[middle] > own[middle + take] - u[i]:
                    low = middle + 1
                else:
                    high = middle
            windows[query, i, 0], windows[query, i, 1] = low, low + take
    return windows


@kernel.compiled
def _scan_windows(
    keys: np.ndarray,
    ids: np.ndarray,
    queries: kernel.Queries,
    targets: kernel.Targets,
    original: np.ndarray,
    who: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
) -> None:
    """Offer the targets low[k] to high[k] to the query who[k]. Queries whose windows overlap share a tile."""
    slot, used = np.full(targets.n_features, -1, dtype=np.int32), np.empty(targets.n_features, dtype=np.int32)
    rows, buffer, start = np.empty(128, dtype=np.int64), np.empty(128 * WIDTH), 0
    while start < len(who):
        stop = start + 1
        while stop < min(start + WIDTH, len(who)) and low[start] <= low[stop] < high[start]:
            stop += 1
        table, values = (
            kernel.load(queries, who[start:stop], slot, used),
            buffer[: 128 * (stop - start)].reshape(128, -1),
        )
        among = np.arange(low[start], high[start:stop].max())
        while len(among):
            count, passed = kernel.scan(table, slot, targets, among, rows, values)
            offer_tile(keys, ids, who[start:stop], rows[:count], values, original, low[start:stop], high[start:stop])
            among = among[passed:]
        for k in range(len(table)):
            slot[used[k]] = -1
        start = stop
