"""Fuzzy Hybrid filtering (Suryavanshi, Shiri and Mudur 2005; thesis 2.5.1.2), in our reading."""

from dataclasses import KW_ONLY, dataclass

import numpy as np
from scipy.sparse import csr_matrix

from ..estimator import require_count
from ..parallel import spread
from ..sessions import Sessions
from ..similarity import kernel
from ..similarity.index import SessionIndex
from . import ranking
from .memory_based import NEIGHBOURS, votes
from .model_based import ClusterRecommender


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
    n_candidates: int | None = 300
    n_neighbors: int = NEIGHBOURS

    def learn(self, sessions: Sessions) -> None:
        for name in ("n_prototypes", "n_candidates", "n_neighbors"):
            if getattr(self, name) is not None or name == "n_neighbors":
                require_count(name, getattr(self, name))
        model = self._cluster(sessions)
        own = model.memberships_[np.arange(len(sessions)), model.labels_]
        # Stored by cluster and by membership, so that a cluster's candidates lie side by side in memory.
        order = np.lexsort((own, model.labels_))
        self._index = SessionIndex(sessions[order], model.measure)
        self._members = (np.searchsorted(model.labels_[order], np.arange(model.n_clusters_ + 1)), own[order], order)

    def score(self, active: Sessions, n: int) -> csr_matrix:
        model, total = self.clusterer_, len(self.sessions_)
        distances = model.transform(active)
        nearest = ranking.empty_heaps(len(active), min(self.n_prototypes or total, model.n_clusters_), np.inf)
        _offer_rows(*nearest, distances)
        clusters = ranking.in_order(*nearest)
        memberships = np.take_along_axis(model.memberships(distances), clusters, axis=1)
        budget, heaps = (
            min(self.n_candidates or total, total),
            ranking.empty_heaps(len(active), min(self.n_neighbors, total), 1),
        )
        arguments = (self._index.encode(active), self._index.targets, self._members, clusters, memberships, budget)
        spread(_search, *heaps, *arguments, work=len(active) * budget * 16, shared=True)
        return votes(*heaps, self.sessions_)


@kernel.compiled
def _offer_rows(keys: np.ndarray, ids: np.ndarray, values: np.ndarray) -> None:
    for row in range(len(values)):
        for column in range(values.shape[1]):
            if values[row, column] < keys[row, 0]:
                ranking.offer(keys, ids, row, values[row, column], column)


@kernel.compiled
def _search(
    keys: np.ndarray,
    ids: np.ndarray,
    queries: kernel.Queries,
    targets: kernel.Targets,
    members: tuple[np.ndarray, np.ndarray, np.ndarray],
    clusters: np.ndarray,
    memberships: np.ndarray,
    budget: int,
    part: int,
    parts: int,
) -> None:
    """For each active session, compute its candidates' true dissimilarities and offer them to its heap."""
    bounds, own, original = members
    slot, used = np.full(targets.n_features, -1, dtype=np.int32), np.empty(targets.n_features, dtype=np.int32)
    rows, values = np.empty(budget, dtype=np.int64), np.empty((budget, 1))
    for query in range(part, len(keys), parts):
        table = kernel.load(queries, np.full(1, query), targets.split, slot, used)
        among = _candidates(bounds, own, clusters[query], memberships[query], budget)
        for k in range(kernel.scan(table, slot, targets, among, rows, values)[0]):
            if values[k, 0] <= keys[query, 0]:
                ranking.offer(keys, ids, query, values[k, 0], original[rows[k]])
        for k in range(len(table)):
            slot[used[k]] = -1


@kernel.compiled
def _candidates(
    bounds: np.ndarray, own: np.ndarray, clusters: np.ndarray, memberships: np.ndarray, budget: int
) -> np.ndarray:
    sizes = bounds[clusters + 1] - bounds[clusters]
    quotas = np.minimum(sizes, (budget * memberships / max(memberships.sum(), 1e-300)).astype(np.int64))
    spare, chosen, count = budget - quotas.sum(), np.empty(budget, dtype=np.int64), 0
    for i, cluster in enumerate(clusters):
        take = min(sizes[i], quotas[i] + spare)  # what small clusters cannot use goes to the nearest that can
        spare -= take - quotas[i]
        low, high = bounds[cluster], bounds[cluster + 1] - take
        while take and low < high:  # the run of `take` members whose memberships are closest
            middle = (low + high) // 2
            if memberships[i] - own[middle] > own[middle + take] - memberships[i]:
                low = middle + 1
            else:
                high = middle
        for k in range(take):
            chosen[count + k] = low + k
        count += take
    return chosen[:count]
