"""Memory-based collaborative filtering (thesis 2.5): search all training sessions for the nearest."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix

from ..estimator import require_count
from ..parallel import spread
from ..sessions import Sessions
from ..similarity.index import WIDTH, SessionIndex, locality_order
from ..similarity.kernel import Queries, compiled
from ..similarity.measures import Measure
from . import ranking
from .base import Recommender

NEIGHBOURS = 50


@dataclass(eq=False, kw_only=True)
class MemoryBased(Recommender):
    """Score a page by the summed similarity of those nearest neighbours that hold it. A query takes N steps.

    >>> MemoryBased().fit([["/a/1", "/a/2"], ["/a/1", "/a/2", "/c"], ["/b/1", "/b/2"]]).recommend(["/a/1"])
    ['/a/2', '/c']
    """

    n_neighbors: int = NEIGHBOURS
    measure: str | Measure = "cbss"

    def learn(self, sessions: Sessions) -> None:
        require_count("n_neighbors", self.n_neighbors)
        self._index = SessionIndex(sessions, self.measure)

    def score(self, active: Sessions, n: int) -> csr_matrix:
        heaps = ranking.empty_heaps(len(active), min(self.n_neighbors, len(self.sessions_)), 1)
        order = locality_order(active.indptr, active.indices, np.arange(len(active)))
        work = len(active) * len(self.sessions_)
        spread(self._search, *heaps, self._index.encode(active), order, work=work, shared=True)
        return votes(*heaps, self.sessions_)

    def _search(
        self, keys: np.ndarray, ids: np.ndarray, queries: Queries, order: np.ndarray, part: int, parts: int
    ) -> None:
        everyone = np.arange(len(self.sessions_))
        low, high = np.zeros(WIDTH, dtype=np.int64), np.full(WIDTH, len(everyone))
        for columns, rows, values in self._index.tiles(queries, order, part, parts):
            offer_tile(keys, ids, order[columns], rows, values, everyone, low, high)


def votes(distances: np.ndarray, neighbours: np.ndarray, sessions: Sessions) -> csr_matrix:
    """Active sessions x pages: the summed similarity of each one's neighbours that hold the page."""
    found = distances < 1
    bounds = np.append(0, np.cumsum(found.sum(axis=1)))
    similarity = csr_matrix((1 - distances[found], neighbours[found], bounds), shape=(len(found), len(sessions)))
    return similarity @ sessions.matrix


@compiled
def offer_tile(
    keys: np.ndarray,
    ids: np.ndarray,
    queries: np.ndarray,
    rows: np.ndarray,
    values: np.ndarray,
    original: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
) -> None:
    """Offer each query the tile's rows from its `low` to its `high`, under their `original` session numbers."""
    worst, better = np.empty(len(queries)), np.empty(len(queries) + 1, dtype=np.uint64)
    for column, query in enumerate(queries):
        worst[column] = min(keys[query, 0], 1 - 1e-13)  # a session at 1 is no neighbour
    for r, row in enumerate(rows):
        found = 0
        for column in range(len(queries)):
            found += (values[r, column] <= worst[column]) & (low[column] <= row) & (row < high[column])
        if found:
            found = 0
            for column in range(len(queries)):
                better[np.uint64(found)] = column
                found += values[r, column] <= worst[column]
            for k in range(found):
                column = better[k]
                if low[column] <= row < high[column]:
                    ranking.offer(keys, ids, queries[column], values[r, column], original[row])
                    worst[column] = min(worst[column], keys[queries[column], 0])
