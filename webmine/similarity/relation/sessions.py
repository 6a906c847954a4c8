"""Dissimilarities that are computed from sessions as they are needed."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, Self

import numpy as np

from ...memory import refuse_dense
from ...parallel import spread
from ...sessions import Sessions
from .. import reductions
from ..folding import first_copies
from ..hashes import prefix_hashes
from ..index import SelfIndex, SessionIndex, Tile, locality_order
from ..measures import Measure
from .base import Relation, fold, folded_sums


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
        return folded_sums(self._index.select(members), groups, weights)

    def rows(self, objects: Any) -> np.ndarray:
        objects = np.asarray(objects, dtype=np.int64)
        rows = self._index.dissimilarities(self._index.queries, self.groups[objects]).take(self.groups, axis=1)
        rows[np.arange(len(objects)), objects] = 0
        return rows

    def dense(self) -> np.ndarray:
        refuse_dense(self.n, self.n, "Take a sample, or pass the Sessions to RFSC or LFCMdd, which need none.")
        return SelfIndex(self.sessions, self.measure).matrix()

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
        folded = fold(self.groups, weights)
        order = np.argsort(self.groups[objects], kind="stable")
        parts = spread(self._paired_part, self.groups[objects[order]], folded, which[order], work=len(objects) * self.n)
        return np.sum(parts, axis=0)[np.argsort(order)] + folded.sum(axis=1)[which]

    def _paired_part(
        self, members: np.ndarray, folded: np.ndarray, which: np.ndarray, part: int, parts: int
    ) -> np.ndarray:
        out = np.zeros(len(members))
        for columns, rows, values in self._index.tiles(members, part, parts):
            reductions.add_paired(out[columns[0] :], folded, which[columns], rows, values)
        return out

    def potentials_from(self, objects: np.ndarray, alpha: float) -> np.ndarray:
        members, copies = np.unique(self.groups[objects], return_counts=True)
        parts = spread(_potentials_part, self._index, members, copies * 1.0, alpha, work=len(members) * self.n)
        return (np.sum(parts, axis=0) + len(objects) * np.exp(-alpha))[self.groups]


def _potentials_part(
    index: SelfIndex, members: np.ndarray, copies: np.ndarray, alpha: float, part: int, parts: int
) -> np.ndarray:
    """What the members give each session beyond what they would give it from a distance of 1."""
    out, at_one = np.zeros(index.size), np.exp(-alpha)
    for columns, rows, values in index.tiles(members, part, parts):
        reductions.gaussian(values, alpha)
        reductions.add_to_rows(out, copies[columns], rows, values, at_one)
    return out
