"""The search for nearest sessions and their vote, which memory-based filtering and Fuzzy Hybrid share."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix, diags

from ..compilation import arrays, compiled
from ..parallel import spread
from ..sessions import Sessions, offsets
from ..similarity import kernel
from ..similarity.folding import first_copies
from ..similarity.index import WIDTH, SessionIndex
from ..similarity.measures import Measure
from . import ranking

NEIGHBOURS = 30
_HEIGHT = 128  # candidates in a tile


def distinct_sessions(sessions: Sessions, measure: str | Measure) -> tuple[np.ndarray, np.ndarray]:
    """Where each distinct session first stands, and its number of copies. Those with most copies come first."""
    first, copies = np.unique(first_copies(sessions, measure), return_counts=True)
    order = np.argsort(-copies, kind="stable")
    return first[order], copies[order]


class Windows(NamedTuple):
    """The work of a search: query[k] is compared with the stored sessions from low[k] up to high[k]."""

    query: np.ndarray
    low: np.ndarray
    high: np.ndarray


class Search(NamedTuple):
    """The state of a search: a heap of neighbours for each query, and the pages on both sides."""

    distances: np.ndarray  # queries x neighbours
    neighbours: np.ndarray
    seen_indptr: np.ndarray  # queries x pages
    seen_pages: np.ndarray
    indptr: np.ndarray  # distinct sessions x pages
    pages: np.ndarray


class NeighbourIndex:
    """Distinct sessions, stored in the given `order`. Of two equally near ones, the earlier in `distinct` wins."""

    def __init__(self, distinct: Sessions, copies: np.ndarray, measure: str | Measure, order: np.ndarray) -> None:
        self._votes = diags(copies.astype(float)) @ distinct.matrix
        self._index = SessionIndex(distinct[order], measure)
        self._order = order

    def neighbours(self, active: Sessions, seen: csr_matrix, windows: Windows, n_neighbors: int) -> csr_matrix:
        """Active sessions x distinct sessions: the similarities of the nearest in each one's windows."""
        heaps = ranking.empty_heaps(len(active), min(n_neighbors, len(self._order)), 1)
        search = Search(*heaps, *arrays(seen)[:2], self._votes.indptr, self._votes.indices)
        queries = self._index.encode(active)

        def task(part: int, parts: int) -> None:
            mine = windows.query % parts == part  # no two threads share a query's heap
            _scan(search, queries, self._index.targets, self._order, Windows(*(column[mine] for column in windows)))

        spread(task, work=2 * (windows.high - windows.low).sum(), shared=True)
        found = search.distances < 1
        parts = 1 - search.distances[found], search.neighbours[found], offsets(found.sum(axis=1))
        return csr_matrix(parts, shape=(len(active), len(self._order)))

    def votes(self, neighbours: csr_matrix) -> csr_matrix:
        """Active sessions x pages: the summed weight of the neighbours that hold the page, copies included."""
        return neighbours @ self._votes


@compiled
def _scan(
    search: Search, queries: kernel.Queries, targets: kernel.Targets, order: np.ndarray, windows: Windows
) -> None:
    """Offer each query the sessions in its windows. Consecutive windows that overlap share their tiles."""
    query, low, high = windows
    slot, used = np.full(targets.n_features, -1, dtype=np.int32), np.empty(targets.n_features, dtype=np.int32)
    rows, buffer = np.empty(_HEIGHT, dtype=np.int64), kernel.aligned_zeros(1, _HEIGHT * WIDTH)[0]
    start = 0
    while start < len(query):
        stop = start + 1
        while stop < min(start + WIDTH, len(query)) and low[start] <= low[stop] < high[start]:
            stop += 1
        group = slice(start, stop)
        table = kernel.load(queries, query[group], slot, used)
        values = buffer[: _HEIGHT * (stop - start)].reshape(_HEIGHT, -1)
        among = np.arange(low[start], high[group].max())
        while len(among):
            count, passed = kernel.scan(table, slot, targets, among, rows, values)
            _offer_tile(search, query[group], rows[:count], values, order, low[group], high[group])
            among = among[passed:]
        for k in range(len(table)):
            slot[used[k]] = -1
        start = stop


@compiled
def _offer_tile(
    search: Search,
    queries: np.ndarray,
    rows: np.ndarray,
    values: np.ndarray,
    session_of_row: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
) -> None:
    """Offer each query the tile's rows from its `low` to its `high`, unless they hold no page that is new to it."""
    distances, neighbours, seen_indptr, seen_pages, indptr, pages = search
    worst, closer = np.empty(len(queries)), np.empty(len(queries) + 1, dtype=np.uint64)
    for column, query in enumerate(queries):
        worst[column] = min(distances[query, 0], 1 - 1e-13)  # a session at 1 is no neighbour
    for r, row in enumerate(rows):
        count = 0
        for column in range(len(queries)):  # most rows interest nobody, and this loop runs on vector units
            count += (values[r, column] <= worst[column]) & (low[column] <= row) & (row < high[column])
        if not count:
            continue
        count = 0
        for column in range(len(queries)):
            closer[np.uint64(count)] = column
            count += (values[r, column] <= worst[column]) & (low[column] <= row) & (row < high[column])
        session = session_of_row[row]
        for k in range(count):
            column = closer[k]
            query = queries[column]
            for entry in range(indptr[session], indptr[session + 1]):
                seen = False
                for other in range(seen_indptr[query], seen_indptr[query + 1]):
                    seen |= seen_pages[other] == pages[entry]
                if not seen:
                    ranking.offer(distances, neighbours, query, values[r, column], session)
                    worst[column] = min(worst[column], distances[query, 0])
                    break
