"""What all recommenders share. A new one only says how it learns and how it scores pages."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from scipy.sparse import csr_matrix

from ..estimator import Estimator, require_count
from ..sessions import Sessions
from . import ranking


def as_sessions(sessions: Sessions | Iterable[Iterable[str]]) -> Sessions:
    return sessions if isinstance(sessions, Sessions) else Sessions.from_lists(sessions)


@dataclass(eq=False)
class Recommender(Estimator, ABC):
    """Recommends pages with a positive score that the active session has not seen, so a list can be short or empty.

    Equal scores go to the page that was more popular in training, and then to the URL that sorts first.
    """

    _BLOCK: ClassVar[int] = 4096  # active sessions scored at a time

    def fit(self, sessions: Sessions | Iterable[Iterable[str]]) -> Self:
        """Learn from training sessions, and from nothing else."""
        sessions = as_sessions(sessions)
        if not sessions.lengths.any():
            raise ValueError("There are no training sessions with pages.")
        self.sessions_ = sessions if sessions.lengths.all() else sessions[sessions.lengths > 0]
        self._by_rank = np.argsort(-self.sessions_.popularity, kind="stable")
        self._rank = np.argsort(self._by_rank)
        self.learn(self.sessions_)
        return self

    @abstractmethod
    def learn(self, sessions: Sessions) -> None:
        """Build the model."""

    @abstractmethod
    def score(self, active: Sessions, n: int) -> Any:
        """Active sessions x training pages, dense or sparse. Only the best `n` unseen pages matter."""

    def recommend(self, session: Iterable[str], n: int = 5) -> list[str]:
        """Up to `n` URLs for a visitor who has seen the URLs `session` in that order, best first."""
        return self.recommend_batch([session], n)[0]

    def recommend_batch(self, sessions: Sessions | Iterable[Iterable[str]], n: int = 5) -> list[list[str]]:
        """`recommend` for many sessions: the same lists, much faster."""
        require_count("n", n, least=0)
        if not hasattr(self, "sessions_"):
            raise ValueError(f"This {type(self).__name__} is not fitted; call fit first.")
        active, urls = as_sessions(sessions), self.sessions_.pages
        if not n:
            return [[] for _ in range(len(active))]
        lists = []
        for start in range(0, len(active), self._BLOCK):
            block = active if len(active) <= self._BLOCK else active[start : start + self._BLOCK]
            best = self.best_pages(block, self.score(block, n), n)
            found, ends = [urls[page] for page in best[best >= 0].tolist()], (best >= 0).sum(axis=1).cumsum().tolist()
            lists += [found[a:b] for a, b in zip([0, *ends], ends, strict=False)]
        return lists

    def best_pages(self, active: Sessions, scores: Any, n: int) -> np.ndarray:
        """Active sessions x n: positions of training pages, best first and padded with -1."""
        indptr, pages, _ = self.known_entries(active)
        if isinstance(scores, np.ndarray):
            rows, width = scores.shape
            parts = np.arange(rows + 1) * width, np.tile(np.arange(width, dtype=np.int32), rows), scores.ravel()
        else:
            scores = scores.tocsr()
            parts = scores.indptr, scores.indices, scores.data
        typed = tuple(np.asarray(part, dtype) for part, dtype in zip(parts, (np.int64, np.int32, float), strict=True))
        heaps = ranking.empty_heaps(len(active), min(n, len(self._rank)), 0)
        ranking.offer_scores(*heaps, typed, (indptr, pages), self._rank)  # type: ignore[arg-type]
        ranks = ranking.in_order(*heaps)
        return np.where(ranks == ranking.EMPTY, -1, self._by_rank.take(ranks, mode="clip"))

    def known_entries(self, active: Sessions) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The active sessions' pages that training saw, in order: row offsets, positions, and each one's session."""
        pages = self.sessions_.locate(active.pages)[active.indices]
        owners = active.owners[pages >= 0]
        return np.searchsorted(owners, np.arange(len(active) + 1)), pages[pages >= 0], owners

    def seen(self, active: Sessions) -> csr_matrix:
        """Active sessions x training pages, 1 where the session holds the page."""
        indptr, pages, _ = self.known_entries(active)
        return csr_matrix((np.ones(len(pages)), pages, indptr), shape=(len(active), len(self.sessions_.pages)))
