"""Dissimilarities that stand in a matrix."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ...memory import blocks
from ...parallel import spread
from .. import reductions
from ..checks import check_matrix
from ..index import HEIGHT, WIDTH, Tile
from .base import Relation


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

    def potentials_from(self, objects: np.ndarray, alpha: float) -> np.ndarray:
        return np.concatenate([np.exp(-alpha * values**2).sum(axis=1) for _, values in self.columns(objects)])
