"""Model-based collaborative filtering (Mobasher and others 2002; thesis 2.5.1.1)."""

from copy import copy
from dataclasses import KW_ONLY, dataclass, field

import numpy as np
from scipy.sparse import csr_matrix

from ..cluster.base import Clusterer
from ..cluster.rfsc import RFSC
from ..profiles.profile import usage_profiles, weight_matrix
from ..sessions import Sessions
from ..similarity.kernel import compiled
from .base import Recommender


@dataclass(eq=False)
class ClusterRecommender(Recommender):
    """A recommender over a clustering. It fits a copy of `clusterer`, and keeps that as `clusterer_`."""

    clusterer: Clusterer = field(default_factory=RFSC)
    _: KW_ONLY
    prefit: bool = False  #: `clusterer` is already fitted on the training sessions, and is used as it is

    def _cluster(self, sessions: Sessions) -> Clusterer:
        if self.prefit and not self.clusterer.fitted_on(sessions):
            raise ValueError("With prefit=True, the clusterer must be fitted on these very Sessions.")
        self.clusterer_ = copy(self.clusterer) if self.prefit else copy(self.clusterer).fit(sessions)
        return self.clusterer_


@dataclass(eq=False)
class ModelBased(ClusterRecommender):
    """Match the active session with each usage profile, and recommend the heavy pages of those that match.

    A page in several profiles takes its highest score. `profiles_` holds the profiles.

    >>> train = [["/a/1", "/a/2"], ["/a/1", "/a/2", "/a/3"], ["/b/1", "/b/2"]]
    >>> ModelBased(RFSC(n_clusters=2)).fit(train).recommend(["/a/1"])
    ['/a/2', '/a/3']
    """

    _: KW_ONLY
    min_frequency: float = 0.25

    def learn(self, sessions: Sessions) -> None:
        self.profiles_ = usage_profiles(sessions, self._cluster(sessions).labels_, min_frequency=self.min_frequency)
        self._weights = weight_matrix(self.profiles_, sessions.positions)
        self._transposed = self._weights.T.tocsr()
        self._norms = np.sqrt(self._weights.power(2).sum(axis=1).A1)

    def score(self, active: Sessions, n: int) -> csr_matrix:
        match = self.seen(active) @ self._transposed
        match.data /= self._norms[match.indices] * np.repeat(np.sqrt(active.lengths), np.diff(match.indptr))  # eq. 20
        weights = self._weights
        best = _highest(
            match.indptr, match.indices, match.data, weights.indptr, weights.indices, weights.data, weights.shape[1]
        )
        return csr_matrix(best, shape=(len(active), weights.shape[1]))


@compiled
def _highest(
    indptr: np.ndarray,
    profiles: np.ndarray,
    match: np.ndarray,
    page_indptr: np.ndarray,
    pages: np.ndarray,
    weights: np.ndarray,
    n_pages: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Eq. 19 as a sparse matrix: for each session and page, the highest score that a profile gives."""
    most = min(np.diff(page_indptr)[profiles].sum(), (len(indptr) - 1) * n_pages)
    scores, columns, bounds = np.zeros(most), np.empty(most, dtype=np.int32), np.zeros(len(indptr), dtype=np.int64)
    place, count = np.full(n_pages, -1), 0
    for row in range(len(indptr) - 1):
        for i in range(indptr[row], indptr[row + 1]):
            for k in range(page_indptr[profiles[i]], page_indptr[profiles[i] + 1]):
                if place[pages[k]] < bounds[row]:
                    place[pages[k]], columns[count] = count, pages[k]
                    count += 1
                scores[place[pages[k]]] = max(scores[place[pages[k]]], np.sqrt(weights[k] * match[i]))
        bounds[row + 1] = count
    return scores[:count], columns[:count], bounds
