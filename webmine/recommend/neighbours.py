"""The search for nearest sessions and their vote, which memory-based filtering and Fuzzy Hybrid share."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix, diags

from ..compilation import compiled
from ..parallel import spread
from ..sessions import Sessions, offsets
from ..similarity import kernel
from ..similarity.folding import first_copies
from ..similarity.index import WIDTH, SessionIndex
from ..similarity.measures import Measure
from ..sparse import Sparse, arrays, product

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
    """The state of a search: each query's nearest so far, and the pages on both sides.

    A neighbour is one integer *key*, with its distance in the high bits and its number in the low ones. So the lesser
    key is the nearer session or, of two equally near ones, the earlier.
    """

    keys: np.ndarray  # queries x (neighbours + 1): the greatest key first, and a 0 at the end
    steps: float  # the whole number that stands for a distance of 1
    shift: int  # the number of low bits
    seen: Sparse  # queries x pages
    held: Sparse  # distinct sessions x pages


class NeighbourIndex:
    """Distinct sessions, stored in the given `order`. Of two equally near ones, the earlier in `distinct` wins."""

    def __init__(self, distinct: Sessions, copies: np.ndarray, measure: str | Measure, order: np.ndarray) -> None:
        self._votes = arrays(diags(copies.astype(float)) @ distinct.matrix)
        self._index = SessionIndex(distinct[order], measure)
        self._order = order

    def neighbours(self, active: Sessions, seen: Sparse, windows: Windows, n_neighbors: int) -> Sparse:
        """Active sessions x distinct sessions: the similarities of the nearest in each one's windows."""
        shift = len(self._order).bit_length()
        steps = min(kernel.GRID, 2.0 ** (62 - shift))
        nobody = int(steps) << shift  # a session at 1 is no neighbour
        keys = np.full((len(active), min(n_neighbors, len(self._order)) + 1), nobody)
        keys[:, -1] = 0
        search, queries = Search(keys, steps, shift, seen, self._votes), self._index.encode(active)

        def task(part: int, parts: int) -> None:
            mine = windows.query * parts // len(active) == part  # no two threads share a query
            _scan(search, queries, self._index.targets, self._order, Windows(*(column[mine] for column in windows)))

        spread(task, work=2 * (windows.high - windows.low).sum(), shared=True)
        found = keys[:, :-1] < nobody
        keys = keys[:, :-1][found]
        return offsets(found.sum(axis=1)), (keys & (2**shift - 1)).astype(np.int32), 1 - (keys >> shift) / steps

    def votes(self, neighbours: Sparse) -> csr_matrix:
        """Active sessions x pages: the summed weight of the neighbours that hold the page, copies included."""
        n_pages = len(self._index.sessions.pages)
        return csr_matrix(product(neighbours, self._votes, n_pages)[::-1], shape=(len(neighbours[0]) - 1, n_pages))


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
    keys, steps, shift, seen, held = search
    offered, worst = np.empty(len(queries), dtype=np.int64), np.empty(len(queries), dtype=np.int64)
    takers = np.empty(len(queries) + 1, dtype=np.uint64)
    for column, query in enumerate(queries):
        worst[column] = keys[query, 0]
    for r, row in enumerate(rows):
        session, count = session_of_row[row], 0
        for column in range(len(queries)):  # most rows interest nobody, and this loop runs on vector units
            key = np.int64(values[r, column] * steps) << shift | session
            offered[column] = key if (low[column] <= row) & (row < high[column]) else worst[column]
            count += offered[column] < worst[column]
        if not count:
            continue
        count = 0
        for column in range(len(queries)):
            takers[np.uint64(count)] = column
            count += offered[column] < worst[column]
        for k in range(count):
            column = takers[k]
            query = queries[column]
            if _has_news(held, session, seen, query):
                _insert(keys, np.uint64(query), offered[column])
                worst[column] = keys[query, 0]


@compiled
def _has_news(held: Sparse, session: int, seen: Sparse, query: int) -> bool:
    """Whether the session holds a page that the query has not seen."""
    (indptr, pages, _), (seen_indptr, seen_pages, _) = held, seen
    for entry in range(np.uint64(indptr[session]), np.uint64(indptr[session + 1])):
        known = False
        for other in range(np.uint64(seen_indptr[query]), np.uint64(seen_indptr[query + 1])):
            known |= seen_pages[other] == pages[entry]
        if not known:
            return True
    return False


@compiled
def _insert(keys: np.ndarray, query: np.uint64, key: int) -> None:
    """Put `key` in its place and drop the greatest. For a few dozen keys this beats a heap, since it never branches."""
    for place in range(keys.shape[1] - 1):
        keys[query, place] = max(min(keys[query, place], key), keys[query, place + 1])
