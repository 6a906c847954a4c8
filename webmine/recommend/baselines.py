"""Recommenders without clusters, against which the thesis's must earn their keep."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.sparse import csr_matrix

from ..estimator import require_count
from ..sessions import Sessions, ranges
from .base import Recommender


@dataclass(eq=False)
class Popularity(Recommender):
    """Everyone gets the pages that the most training sessions hold.

    >>> Popularity().fit([["/a", "/b"], ["/b", "/c"]]).recommend(["/c"])
    ['/b', '/a']
    """

    def learn(self, sessions: Sessions) -> None:
        """The ranking that breaks every recommender's ties is the whole model."""

    def score(self, active: Sessions, n: int) -> csr_matrix:
        counts = self.sessions_.popularity
        lengths = np.minimum(active.lengths + min(n, len(counts)), len(counts))
        pages = self._by_rank[ranges(np.zeros_like(lengths), lengths)]
        return csr_matrix((counts[pages], pages, np.append(0, lengths.cumsum())), shape=(len(active), len(counts)))


@dataclass(eq=False, kw_only=True)
class EASE(Recommender):
    """Steck's (2019) linear model: a ridge regression of each page on all the others, in closed form.

    Its weights are a dense square, so it models only the `max_pages` most popular pages: 8 x max_pages² bytes.

    >>> EASE().fit([["/a", "/b"], ["/a", "/b"], ["/c", "/d"]]).recommend(["/a"])
    ['/b']
    """

    regularization: float = 30.0
    max_pages: int = 3_000
    _BLOCK: ClassVar[int] = 1024

    def learn(self, sessions: Sessions) -> None:
        from scipy.linalg import lapack

        require_count("max_pages", self.max_pages)
        if not 0 < self.regularization < np.inf:
            raise ValueError(f"regularization must be positive; got {self.regularization!r}.")
        self._pages = self._by_rank[: self.max_pages].astype(np.int32)
        matrix = sessions.matrix[:, self._pages]
        gram = (matrix.T @ matrix).toarray(order="F")
        gram[np.diag_indices_from(gram)] += self.regularization
        upper = lapack.dpotri(lapack.dpotrf(gram, overwrite_a=True)[0], overwrite_c=True)[0]
        self._weights = np.add(upper, upper.T, order="C")
        self._weights /= -upper.diagonal()
        np.fill_diagonal(self._weights, 0)

    def score(self, active: Sessions, n: int) -> csr_matrix:
        scores = self.seen(active)[:, self._pages] @ self._weights
        columns, offsets = np.tile(self._pages, len(active)), np.arange(len(active) + 1) * len(self._pages)
        return csr_matrix((scores.ravel(), columns, offsets), shape=(len(active), len(self.sessions_.pages)))


@dataclass(eq=False, kw_only=True)
class SequentialRules(Recommender):
    """Recommend what followed the active session's last known page; a page k steps later counts 1 / k.

    >>> SequentialRules().fit([["/a", "/b", "/c"]]).recommend(["/a"])
    ['/b', '/c']
    """

    max_steps: int = 10

    def learn(self, sessions: Sessions) -> None:
        require_count("max_steps", self.max_steps)
        pages, owners, n = sessions.indices, sessions.owners, len(sessions.pages)
        self.rules_ = csr_matrix((n + 1, n))  # the empty last row serves sessions without a known page
        for steps in range(1, min(self.max_steps + 1, sessions.lengths.max())):
            first = np.flatnonzero(owners[:-steps] == owners[steps:])
            self.rules_ += csr_matrix(
                (np.full(len(first), 1 / steps), (pages[first], pages[first + steps])), (n + 1, n)
            )

    def score(self, active: Sessions, n: int) -> csr_matrix:
        indptr, pages, _ = self.known_entries(active)
        return self.rules_[np.append(pages, -1)[np.where(np.diff(indptr) > 0, indptr[1:] - 1, -1)]]
