"""Sessions prepared for the kernel, so that any others can be compared with them tile by tile."""

from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_matrix, identity

from ..memory import blocks
from ..parallel import spread
from ..sessions import Sessions, offsets, ranges
from ..sparse import Sparse, arrays
from . import kernel
from .measures import Measure
from .urls import UrlTree

WIDTH, HEIGHT = 64, 1024  # a tile of this size stays in a core's cache
_STRIP = 256  # rows of a dense matrix that a thread takes at a time


class Tile(NamedTuple):
    """Dissimilarities between a few queries (columns) and some targets (rows). Rows that are left out are all 1.

    The arrays are reused for the next tile.
    """

    columns: np.ndarray
    rows: np.ndarray
    values: np.ndarray


class SessionIndex:
    """Memory is linear in the sessions and their pages."""

    def __init__(self, sessions: Sessions, measure: str | Measure = "cbss") -> None:
        self.sessions, self.measure = sessions, Measure.of(measure)
        n_pages = len(sessions.pages)
        self._tree = UrlTree(sessions.pages) if self.measure.uses_urls and not self.measure.page_similarity else None
        if self._tree:
            right = self._tree.right
        else:  # another page similarity has a feature for each page
            right = identity(n_pages, format="csr") if self.measure.uses_urls else csr_matrix((n_pages, n_pages))
        self._split = right.shape[1]
        self.targets = self._add_up(self._as_targets(right))

    def _as_targets(self, right: csr_matrix) -> kernel.Queries:
        """The index's own sessions, whose pages have the features `right`."""
        return self._encode(self.sessions, arrays(right))

    def _add_up(self, encoded: kernel.Queries) -> kernel.Targets:
        n_features = self._split + len(self.sessions.pages)
        room = (np.diff(encoded.page_indptr) + 1) @ self.sessions.popularity
        indptr, features, values = np.zeros_like(encoded.indptr), np.empty(room, dtype=np.int32), np.empty(room)
        kernel.add_up(encoded, indptr, features, values, np.full(n_features, -1))
        features, values = features[: indptr[-1]].copy(), values[: indptr[-1]].copy()
        return kernel.Targets(indptr, features, values, self._split, n_features, self.measure.squared)

    @property
    def size(self) -> int:
        """The number of targets."""
        return len(self.targets.indptr) - 1

    def encode(self, sessions: Sessions) -> kernel.Queries:
        """Sessions as queries. Their pages need not be known here."""
        return self._encode(sessions, self._left(sessions.pages))

    def _encode(self, sessions: Sessions, page_features: Sparse) -> kernel.Queries:
        weights, owners = self.measure.weights(sessions), sessions.owners
        scaled = np.empty((len(weights), 2))
        scaled[:, 0] = weights / np.bincount(owners, weights)[owners]  # eq. T3
        scaled[:, 1] = weights / np.sqrt(np.bincount(owners, weights**2))[owners]  # eq. T4
        known = np.arange(len(sessions.pages)) if sessions is self.sessions else self.sessions.locate(sessions.pages)
        itself = np.where((known >= 0) & self.measure.uses_cosine, known + self._split, -1).astype(np.int32)
        return kernel.Queries(sessions.indptr, sessions.indices, scaled, itself, *page_features)

    def _left(self, urls: Sequence[str]) -> Sparse:
        if self._tree:
            return self._tree.left_arrays(urls)
        if self.measure.uses_urls and self.measure.page_similarity and urls:
            return arrays(csr_matrix(self.measure.page_similarity(urls, self.sessions.pages)))
        return arrays(csr_matrix((len(urls), 1)))

    @cached_property
    def _holders(self) -> Sparse:
        """Features x targets."""
        indptr, features, values, _, n_features, _ = self.targets
        return arrays(csr_matrix((values, features, indptr), shape=(self.size, n_features)).tocsc())

    def dissimilarities(self, queries: kernel.Queries, members: np.ndarray, *, triangle: bool = False) -> np.ndarray:
        """The dense matrix of the queries `members` x targets. With `triangle`, only what is below the diagonal."""
        out, holders = np.empty((len(members), self.size)), self._holders
        stops = members if triangle else np.full(len(members), self.size)

        def task(part: int, parts: int) -> None:
            for start in range(part * _STRIP, len(members), parts * _STRIP):
                strip = slice(start, start + _STRIP)
                kernel.fill_rows(queries, members[strip], stops[strip], self.targets, holders, out[strip])

        spread(task, work=out.size * (len(members) > _STRIP), shared=True)
        return out

    def blocks(self, sessions: Sessions) -> Iterator[tuple[slice, np.ndarray]]:
        """Runs of `sessions`, each with its dense matrix x targets, so that memory stays linear."""
        runs = blocks(len(sessions), max(self.size, 256), values=2**24)
        for run in runs:
            some = sessions[run] if len(runs) > 1 else sessions
            yield run, self.dissimilarities(self.encode(some), np.arange(len(some)))


class SelfIndex(SessionIndex):
    """An index whose only queries are its own sessions. It drops the features that none of them asks for."""

    def _as_targets(self, right: csr_matrix) -> kernel.Queries:
        self.queries = self.encode(self.sessions)
        right.data *= np.bincount(self.queries.features, minlength=self._split)[right.indices] > 0
        right.eliminate_zeros()
        page_indptr, features, values = arrays(right)
        return self.queries._replace(page_indptr=page_indptr, features=features, values=values)

    def matrix(self) -> np.ndarray:
        """Each pair is computed once and written twice, which makes the matrix exactly symmetric."""
        matrix = self.dissimilarities(self.queries, np.arange(self.size), triangle=True)
        np.fill_diagonal(matrix, 0)
        spread(kernel.mirror, matrix, work=matrix.size, shared=True)
        return matrix

    def select(self, members: np.ndarray) -> Self:
        """The index of some of the sessions, without going through their URLs again."""
        index = copy(self)
        vars(index).pop("_holders", None)
        indptr, entries = _rows_of(self.targets.indptr, members)
        features, values = self.targets.features[entries], self.targets.values[entries]
        index.targets = self.targets._replace(indptr=indptr, features=features, values=values)
        indptr, entries = _rows_of(self.queries.indptr, members)
        pages, weights = self.queries.pages[entries], self.queries.weights[entries]
        index.queries = self.queries._replace(indptr=indptr, pages=pages, weights=weights)
        return index

    def tiles(self, members: np.ndarray, part: int, parts: int, *, triangle: bool = False) -> Iterator[Tile]:
        """One part of the tiles of `members`, in rising order, x all sessions. Each is at 0 from itself.

        A tile's `columns` are positions in `members`. With `triangle`, the sessions before them are left out.
        """
        slot = np.full(self.targets.n_features, -1, dtype=np.int32)
        used, everyone = np.empty_like(slot), np.arange(self.size)
        height = min(HEIGHT, self.size)
        rows, buffer = np.empty(height, dtype=np.int64), kernel.aligned_zeros(1, height * min(WIDTH, len(members)))[0]
        for start in range(part * WIDTH, len(members), parts * WIDTH):
            columns = np.arange(start, min(start + WIDTH, len(members)))
            mine = members[columns]
            table = kernel.load(self.queries, mine, slot, used)
            out = buffer[: height * len(columns)].reshape(height, len(columns))
            among = everyone[start if triangle else 0 :]
            while len(among):
                count, passed = kernel.scan(table, slot, self.targets, among, rows, out)
                _zero_itself(mine, rows[:count], out)
                yield Tile(columns, rows[:count], out[:count])
                among = among[passed:]
            slot[used[: len(table)]] = -1

    def triangle(self, part: int, parts: int) -> Iterator[Tile]:
        """One part of the tiles that cover each pair of sessions."""
        return self.tiles(np.arange(self.size), part, parts, triangle=True)


def _zero_itself(members: np.ndarray, rows: np.ndarray, values: np.ndarray) -> None:
    """Where a member is among a tile's rows, put it at 0 from itself. Eq. T3 alone does not."""
    if len(rows) and rows[0] <= members[-1] and members[0] <= rows[-1]:
        at = np.searchsorted(rows, members)
        itself = np.append(rows, -1)[at] == members
        values[at[itself], itself] = 0


def locality_order(indptr: np.ndarray, pages: np.ndarray, members: np.ndarray) -> np.ndarray:
    """An order of `members` in which neighbours tend to share folders, so that tiles skip more targets.

    Pages are sorted by URL, so it is enough to sort sessions by their first and last page in that order.
    """
    if len(members) <= WIDTH or not len(pages):
        return np.arange(len(members))
    padded, starts = np.append(pages, pages[-1]), indptr[:-1]
    low, high = np.minimum.reduceat(padded, starts)[members], np.maximum.reduceat(padded, starts)[members]
    return np.lexsort((high, low))


def _rows_of(indptr: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The offsets and the entries of some rows of a sparse matrix."""
    lengths = indptr[rows + 1] - indptr[rows]
    return offsets(lengths), ranges(indptr[rows], lengths)
