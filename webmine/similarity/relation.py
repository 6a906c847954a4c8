"""All pairwise dissimilarities of N objects, behind one interface: from a matrix, or computed from sessions."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ..memory import blocks, refuse_dense
from ..parallel import spread
from ..sessions import Sessions
from . import kernel, reductions
from .checks import check_matrix
from .folding import first_copies
from .hashes import prefix_hashes
from .index import HEIGHT, WIDTH, SelfIndex, SessionIndex, Tile, locality_order
from .measures import Measure


def dissimilarity(sessions: Sessions, measure: str | Measure = "cbss") -> np.ndarray:
    r"""The dissimilarity of every two sessions (eq. T2 to T5, P10 to P14).

    For sessions :math:`a` and :math:`b`, with the similarity :math:`SU` of `url_similarity`, the thesis's measure is

    .. math:: R_{ab} = 1 - \max\left(\frac{\sum_{i \in a} \sum_{j \in b} SU_{ij}}{|a| |b|},
        \frac{|a \cap b|}{\sqrt{|a| |b|}}\right)

    It is no metric: different sessions can be at 0. The matrix takes 8 N² bytes, and over 30,000 sessions are refused.

    Parameters
    ----------
    sessions : Sessions
        N sessions, none of them empty.
    measure : str or Measure, default "cbss"
        One of `MEASURES`; see `Measure`.

    Returns
    -------
    ndarray of shape (N, N)
        Symmetric, from 0 to 1, with a zero diagonal.

    Examples
    --------
    >>> import webmine as wm
    >>> sessions = wm.Sessions.from_lists([["/a/x", "/b/x"], ["/a/y"], ["/c"]])
    >>> wm.dissimilarity(sessions)[0].tolist()
    [0.0, 0.5, 1.0]
    """
    if not isinstance(sessions, Sessions):
        raise TypeError("dissimilarity takes Sessions; make them from lists of URLs with Sessions.from_lists.")
    return SessionRelation(sessions, measure).dense()


def as_objects(X: Any) -> Any:
    """`Sessions` in place of lists of URLs; anything else as it is."""
    if isinstance(X, list | tuple) and any(isinstance(next(iter(row), 0), str) for row in X if np.iterable(row)):
        return Sessions.from_lists(X)
    return X


def as_relation(X: "Sessions | ArrayLike | Relation", measure: str | Measure = "cbss") -> "Relation":
    """Check the input once. A `Relation` can be passed wherever sessions or a matrix can."""
    if measure != "precomputed":
        measure = Measure.of(measure)
    if isinstance(X, Relation):
        return X
    objects = as_objects(X)
    if not isinstance(objects, Sessions):
        return MatrixRelation(objects)
    if measure == "precomputed":
        raise ValueError("measure='precomputed' needs a matrix, and these are sessions.")
    return SessionRelation(objects, measure)


class Relation(ABC):
    """Identical objects may be folded into one *group*, which tiles then index."""

    n: int

    @property
    @abstractmethod
    def groups(self) -> np.ndarray:
        """Each object's group."""

    @abstractmethod
    def count_distinct(self) -> int: ...

    @abstractmethod
    def rows(self, objects: Any) -> np.ndarray:
        """The dissimilarities from each of `objects` to all N."""

    @abstractmethod
    def columns(self, objects: Any) -> Iterator[tuple[slice, np.ndarray]]:
        """Runs of all N, each with its dissimilarities to `objects`. It prepares no more than a run at a time."""

    @abstractmethod
    def subset(self, objects: np.ndarray) -> Self: ...

    @abstractmethod
    def sums_among(self, objects: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """`sums` as if there were only `objects`. `weights` and the result have a column for each of them."""

    @abstractmethod
    def dense(self) -> np.ndarray: ...

    @abstractmethod
    def triangle(self, part: int, parts: int) -> Iterator[Tile]:
        """One part of the tiles that cover each pair of groups, a tile's own square in full."""

    @abstractmethod
    def paired_sums(self, objects: np.ndarray, weights: np.ndarray, which: np.ndarray) -> np.ndarray:
        """For each k, the sum over j of d(objects[k], j) x weights[which[k], j]."""

    def most_are_one(self) -> bool:
        """Whether it is certain, without looking at them, that over half of the pairs are at exactly 1."""
        return False

    def sums(self, weights: np.ndarray, alpha: float | None = None) -> np.ndarray:
        """For each row of `weights` and each i, the sum over j of d(i, j) x weights[j].

        With `alpha`, exp(-alpha d²) takes the place of d.
        """
        return _folded_sums(self, self.groups, weights, alpha)


def _folded_sums(
    pairs: Relation | SelfIndex, groups: np.ndarray, weights: np.ndarray, alpha: float | None = None
) -> np.ndarray:
    """`Relation.sums` over the tiles of `pairs`, which leave out the pairs at 1."""
    folded = _fold(groups, weights)
    at_one = 1.0 if alpha is None else float(np.exp(-alpha))
    total = np.sum(spread(_sum_part, pairs, folded, alpha, at_one, work=folded.shape[1] ** 2), axis=0)
    return (total + at_one * folded.sum(axis=1, keepdims=True))[:, groups]


def _sum_part(
    pairs: Relation | SelfIndex, folded: np.ndarray, alpha: float | None, at_one: float, part: int, parts: int
) -> np.ndarray:
    out = np.zeros_like(folded)
    for tile in pairs.triangle(part, parts):
        if alpha is not None:
            reductions.gaussian(tile.values, alpha)
        reductions.add_products(out, folded, *tile, at_one)
    return out


def _fold(groups: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each row of weights, summed by group."""
    return np.array([np.bincount(groups, vector) for vector in weights])


class MatrixRelation(Relation):
    def __init__(self, matrix: ArrayLike) -> None:
        self.matrix, self.totals, self._hashes = check_matrix(matrix)
        self.n = len(self.matrix)

    @cached_property
    def groups(self) -> np.ndarray:
        return np.arange(self.n)

    def count_distinct(self) -> int:
        return len(self.distinct[0])

    @cached_property
    def distinct(self) -> tuple[np.ndarray, np.ndarray]:
        """The first object with each distinct row, and for every object which of those it equals."""
        _, first, which = np.unique(self._hashes, return_index=True, return_inverse=True)
        order = np.argsort(first)
        return first[order], np.argsort(order)[which]

    def rows(self, objects: Any) -> np.ndarray:
        return self.matrix[objects]

    def columns(self, objects: Any) -> Iterator[tuple[slice, np.ndarray]]:
        for run in blocks(self.n, len(objects)):
            yield run, self.matrix[run].take(objects, axis=1)

    def subset(self, objects: np.ndarray) -> Self:
        return type(self)(reductions.submatrix(self.matrix, objects, objects))

    def sums_among(self, objects: np.ndarray, weights: np.ndarray) -> np.ndarray:
        runs = blocks(len(objects), len(objects), values=2**17)  # each stays in a core's cache
        return np.hstack([weights @ reductions.submatrix(self.matrix, objects[run], objects).T for run in runs])

    def dense(self) -> np.ndarray:
        return self.matrix

    def triangle(self, part: int, parts: int) -> Iterator[Tile]:
        for start in range(part * WIDTH, self.n, parts * WIDTH):
            for top in range(start, self.n, HEIGHT):
                columns, rows = slice(start, start + WIDTH), slice(top, top + HEIGHT)
                yield Tile(self.groups[columns], self.groups[rows], self.matrix[rows, columns].copy())

    def sums(self, weights: np.ndarray, alpha: float | None = None) -> np.ndarray:
        if alpha is not None:
            return super().sums(weights, alpha)
        return self.totals[None] if (weights == 1).all() else weights @ self.matrix

    def paired_sums(self, objects: np.ndarray, weights: np.ndarray, which: np.ndarray) -> np.ndarray:
        def task(part: int, parts: int) -> np.ndarray:
            mine = slice(len(objects) * part // parts, len(objects) * (part + 1) // parts)
            return reductions.paired_rows(self.matrix, objects[mine], weights, which[mine])

        return np.concatenate(spread(task, work=len(objects) * self.n, shared=True))


class SessionRelation(Relation):
    """Holds no N x N values unless `dense` is called."""

    def __init__(self, sessions: Sessions, measure: str | Measure) -> None:
        if not len(sessions):
            raise ValueError("There are no sessions.")
        if not sessions.lengths.all():
            raise ValueError(f"Session {sessions.lengths.argmin()} has no pages, so it cannot be compared with others.")
        self.sessions, self.measure, self.n = sessions, Measure.of(measure), len(sessions)

    @cached_property
    def _folding(self) -> tuple[np.ndarray, np.ndarray]:
        """The first session of each group, in an order that suits the tiles, and each session's group."""
        first = np.arange(self.n)
        # Without the cosine a session is not at 0 from its copy, and augmented sessions are seldom identical.
        if self.measure.uses_cosine and not self.measure.augmented:
            first = first_copies(self.sessions, self.measure)
        distinct = np.flatnonzero(first == np.arange(self.n))
        distinct = distinct[locality_order(self.sessions.indptr, self.sessions.indices, distinct)]
        number = np.empty(self.n, dtype=np.int64)
        number[distinct] = np.arange(len(distinct))
        return distinct, number[first]

    @property
    def groups(self) -> np.ndarray:
        return self._folding[1]

    def count_distinct(self) -> int:
        return len(np.unique(first_copies(self.sessions, self.measure)))

    @cached_property
    def _index(self) -> SelfIndex:
        return SelfIndex(self.sessions[self._folding[0]], self.measure)

    def subset(self, objects: np.ndarray) -> Self:
        return type(self)(self.sessions[objects], self.measure)

    def columns(self, objects: Any) -> Iterator[tuple[slice, np.ndarray]]:
        for run, values in SessionIndex(self.sessions[objects], self.measure).blocks(self.sessions):
            itself = np.flatnonzero((run.start <= objects) & (objects < run.stop))
            values[objects[itself] - run.start, itself] = 0
            yield run, values

    def sums_among(self, objects: np.ndarray, weights: np.ndarray) -> np.ndarray:
        members, groups = np.unique(self.groups[objects], return_inverse=True)
        return _folded_sums(self._index.select(members), groups, weights)

    def rows(self, objects: Any) -> np.ndarray:
        objects = np.asarray(objects, dtype=np.int64)
        rows = self._index.dissimilarities(self._index.queries, self.groups[objects]).take(self.groups, axis=1)
        rows[np.arange(len(objects)), objects] = 0
        return rows

    def dense(self) -> np.ndarray:
        refuse_dense(self.n, self.n, "Take a sample, or pass the Sessions to RFSC or LFCMdd, which need none.")
        matrix = np.empty((self.n, self.n))
        spread(_fill_with_ones, matrix, work=matrix.size, shared=True)
        spread(_fill_square, matrix, SelfIndex(self.sessions, self.measure), work=matrix.size, shared=True)
        return matrix

    def most_are_one(self) -> bool:
        """Under eq. T1, sessions that share no top folder are at exactly 1."""
        if self.measure.page_similarity:
            return False
        starts, prefixes = prefix_hashes(self.sessions.pages)
        folder = np.unique(prefixes[starts[:-1]], return_inverse=True)[1]
        visits = np.unique(folder[self.sessions.indices] * self.n + self.sessions.owners)
        sizes = np.bincount(visits // self.n)
        return bool(sizes @ (sizes - 1) + 2 < self.n * (self.n - 1) / 2)

    def triangle(self, part: int, parts: int) -> Iterator[Tile]:
        return self._index.triangle(part, parts)

    def paired_sums(self, objects: np.ndarray, weights: np.ndarray, which: np.ndarray) -> np.ndarray:
        folded = _fold(self.groups, weights)
        order = np.argsort(self.groups[objects], kind="stable")
        parts = spread(self._paired_part, self.groups[objects[order]], folded, which[order], work=len(objects) * self.n)
        return np.sum(parts, axis=0)[np.argsort(order)] + folded.sum(axis=1)[which]

    def _paired_part(
        self, members: np.ndarray, folded: np.ndarray, which: np.ndarray, part: int, parts: int
    ) -> np.ndarray:
        out = np.zeros(len(members))
        for columns, rows, values in self._index.tiles(self._index.queries, members, part, parts):
            at = np.searchsorted(rows, members[columns])
            itself = np.append(rows, -1)[at] == members[columns]
            values[at[itself], itself] = 0
            reductions.add_paired(out[columns[0] :], folded, which[columns], rows, values)
        return out


def _fill_with_ones(matrix: np.ndarray, part: int, parts: int) -> None:
    np.array_split(matrix, parts)[part].fill(1)


def _fill_square(matrix: np.ndarray, index: SelfIndex, part: int, parts: int) -> None:
    """Each pair is computed once and written twice, which makes the matrix exactly symmetric."""
    for columns, rows, values in index.triangle(part, parts):
        if len(rows) and rows[0] == columns[0]:
            square = values[: len(columns)]
            np.minimum(square, square.T.copy(), out=square)
        kernel.scatter(matrix, columns, rows, values)
        kernel.scatter_below(matrix, columns[0], rows, values)
