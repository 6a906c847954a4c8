"""What the algorithms may ask about the dissimilarities of N objects."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, Self

import numpy as np

from ...parallel import spread
from .. import reductions
from ..index import SelfIndex, Tile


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

    @abstractmethod
    def potentials_from(self, objects: np.ndarray, alpha: float) -> np.ndarray:
        """For each of all N, the sum of exp(-alpha d²) over `objects`."""

    def most_are_one(self) -> bool:
        """Whether it is certain, without looking at them, that over half of the pairs are at exactly 1."""
        return False

    def sums(self, weights: np.ndarray, alpha: float | None = None) -> np.ndarray:
        """For each row of `weights` and each i, the sum over j of d(i, j) x weights[j].

        With `alpha`, exp(-alpha d²) takes the place of d.
        """
        return folded_sums(self, self.groups, weights, alpha)


def folded_sums(
    pairs: Relation | SelfIndex, groups: np.ndarray, weights: np.ndarray, alpha: float | None = None
) -> np.ndarray:
    """`Relation.sums` over the tiles of `pairs`, which leave out the pairs at 1."""
    folded = fold(groups, weights)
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


def fold(groups: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each row of weights, summed by group."""
    return np.array([np.bincount(groups, vector) for vector in weights])
