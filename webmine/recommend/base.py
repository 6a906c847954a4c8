"""What all recommenders share. A new one only says how it learns and how it scores pages."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from functools import wraps
from itertools import chain, pairwise
from typing import Any, ClassVar, Self

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.utils.validation import check_is_fitted

from ..estimator import Estimator, require_count
from ..logs.urls import Speller
from ..parallel import spread
from ..sessions import Sessions, offsets
from ..sparse import Sparse, arrays
from . import ranking

SessionsLike = Sessions | Iterable[Iterable[str]]


def as_sessions(sessions: SessionsLike) -> Sessions:
    return sessions if isinstance(sessions, Sessions) else Sessions.from_lists(sessions)


class Recommender(Estimator, ABC):
    """The base of all recommenders. A subclass writes `learn` and `score`, and inherits ranking, ties and batches.

    Only pages with a positive score are recommended, so a list can be short or empty. Equal scores go to the page
    that was more popular in training, and then to the URL that sorts first.

    Attributes
    ----------
    sessions_ : Sessions
        The training sessions that hold a page. `sessions_.pages` names the columns of every score matrix.

    Examples
    --------
    >>> import webmine as wm
    >>> class Together(wm.Recommender):
    ...     def learn(self, sessions):
    ...         self.counts_ = sessions.matrix.T @ sessions.matrix
    ...     def score(self, active, n):
    ...         return self.seen(active) @ self.counts_
    >>> Together().fit([["/a", "/b"], ["/a", "/b"], ["/a", "/c"]]).recommend(["/a"])
    ['/b', '/c']
    """

    _BATCH: ClassVar[int] = 4096  # active sessions scored at a time
    _WORK_OF_A_VISIT: ClassVar[int] = 0  # for `spread`; above 0 only where threads may call `score` side by side

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "score" in vars(cls):
            cls.score = _or_mean_f1(cls.score)  # type: ignore[method-assign]

    def fit(self, sessions: SessionsLike, y: None = None) -> Self:
        """Learn from training sessions, and from nothing else.

        Parameters
        ----------
        sessions : Sessions or list of lists of str
            Oldest first. A list holds a visitor's clicks in order.
        y : None
            Ignored.

        Returns
        -------
        self
        """
        sessions = as_sessions(sessions)
        if not sessions.lengths.any():
            raise ValueError("There are no training sessions with pages.")
        if not (sessions.lengths.all() and sessions.popularity.all()):
            sessions = sessions[sessions.lengths > 0]
        self.sessions_ = sessions
        self._by_rank = np.argsort(-sessions.popularity, kind="stable")
        self._spell = Speller(sessions.pages)
        self._rank = np.argsort(self._by_rank)
        try:
            self.learn(sessions)
        except Exception:
            del self.sessions_  # half a model must not count as fitted
            raise
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "sessions_")

    @abstractmethod
    def learn(self, sessions: Sessions) -> None:
        """Build the model. `fit` calls this.

        Parameters
        ----------
        sessions : Sessions
            The training sessions.
        """

    @abstractmethod
    def score(self, active: Sessions, n: int) -> Any:
        """Score the training pages for each active session.

        Called without `n`, as scikit-learn's `GridSearchCV` and `cross_val_score` do, it returns the mean F1 of
        `evaluate` on `active` instead.

        Parameters
        ----------
        active : Sessions
            The visits so far. They may hold pages that training never saw.
        n : int
            The length of the lists. Besides the seen pages, only the best `n` need a score.

        Returns
        -------
        ndarray or sparse matrix of shape (n_active, n_training_pages)
        """

    @property
    def recommends_seen(self) -> bool:
        """Whether lists hold pages that the visitor has seen, unless told otherwise. Only `Blend("next")`'s do."""
        return False

    def recommend(self, session: Iterable[str], n: int = 5, *, allow_seen: bool | None = None) -> list[str]:
        """Recommend pages to one visitor.

        Parameters
        ----------
        session : list of str
            The visitor's clicks in order. A URL is read as the log's were: ``/a.html?utm=1#top`` is ``/a.html``.
        n : int, default=5
            The most pages to recommend.
        allow_seen : bool, optional
            Whether the list may hold pages of `session`. The default is `recommends_seen`.

        Returns
        -------
        list of str
            Up to `n` URLs, best first.
        """
        return self.recommend_batch([session], n, allow_seen=allow_seen)[0]

    def recommend_batch(self, sessions: SessionsLike, n: int = 5, *, allow_seen: bool | None = None) -> list[list[str]]:
        """`recommend` for many visitors: the same lists, much faster.

        Parameters
        ----------
        sessions : Sessions or list of lists of str
            The visits so far.
        n, allow_seen
            As in `recommend`.

        Returns
        -------
        list of lists of str
        """
        require_count("n", n, least=0)
        active = self.spelled(sessions)
        if not n:
            return [[] for _ in range(len(active))]
        allow_seen = self.recommends_seen if allow_seen is None else allow_seen
        work = len(active) * self._WORK_OF_A_VISIT
        return list(chain.from_iterable(spread(self._lists, active, n, allow_seen, work=work, shared=True)))

    def _lists(self, active: Sessions, n: int, allow_seen: bool, part: int, parts: int) -> list[list[str]]:
        """The lists for one part of the visitors."""
        first, last = len(active) * part // parts, len(active) * (part + 1) // parts
        urls, lists = self.sessions_.pages, []
        for start in range(first, last, self._BATCH):
            stop = min(start + self._BATCH, last)
            batch = active if stop - start == len(active) else active[start:stop]
            best = self.best_pages(batch, self.score(batch, n), n, allow_seen=allow_seen)
            found = [urls[page] for page in best[best >= 0].tolist()]
            lists += [found[a:b] for a, b in pairwise(offsets((best >= 0).sum(axis=1)).tolist())]
        return lists

    def spelled(self, sessions: SessionsLike) -> Sessions:
        """Live visits with their URLs spelled as the training pages are.

        Parameters
        ----------
        sessions : Sessions or list of lists of str
            Lists are respelled. `Sessions` already name their pages, and are taken as they are.

        Returns
        -------
        Sessions
        """
        check_is_fitted(self)
        if isinstance(sessions, Sessions):
            return sessions
        live = Sessions.from_lists(sessions)
        names = {url: self._spell(url) for url in live.pages}
        if all(url == name for url, name in names.items()):
            return live
        return Sessions.from_lists([names[url] for url in clicks] for clicks in live.to_clicks())

    def best_pages(self, active: Sessions, scores: Any, n: int, *, allow_seen: bool = False) -> np.ndarray:
        """Rank the pages by their scores.

        Parameters
        ----------
        active : Sessions
            The visits so far.
        scores : ndarray or sparse matrix of shape (n_active, n_training_pages)
            What `score` returned.
        n : int
            The length of the lists.
        allow_seen : bool, default=False
            Whether a session's own pages count.

        Returns
        -------
        ndarray of shape (n_active, min(n, n_training_pages))
            Positions in `sessions_.pages`, best first and padded with -1.
        """
        scores, shape = csr_matrix(scores), (len(active), len(self._rank))
        if scores.shape != shape:
            raise ValueError(f"score must return active sessions x training pages, {shape}; got {scores.shape}.")
        excluded = arrays(csr_matrix(shape)) if allow_seen else self._seen(active)
        return ranking.best_columns(scores, n, excluded, self._rank, self._by_rank)

    def known_entries(self, active: Sessions) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The pages of the active sessions that training saw, in order of first visit.

        Parameters
        ----------
        active : Sessions
            The visits so far.

        Returns
        -------
        indptr : ndarray of shape (n_active + 1,)
            Where each session's pages start.
        pages, owners : ndarray of shape (n_known,)
            Each page's position in `sessions_.pages`, and its session.
        """
        return self._known(active, active.indices, active.owners)

    def known_clicks(self, active: Sessions) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """`known_entries` for every click, returns to a page included.

        Parameters
        ----------
        active : Sessions
            The visits so far.

        Returns
        -------
        indptr, pages, owners : ndarray
        """
        return self._known(active, active.clicks, active.click_owners)

    def _known(
        self, active: Sessions, pages: np.ndarray, owners: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        if active.pages is not self.sessions_.pages:
            pages = self.sessions_.locate(active.pages)[pages]
        known = pages >= 0
        return offsets(np.bincount(owners[known], minlength=len(active))), pages[known].astype(np.int64), owners[known]

    def seen(self, active: Sessions) -> csr_matrix:
        """Which training pages each active session holds.

        Parameters
        ----------
        active : Sessions
            The visits so far.

        Returns
        -------
        sparse matrix of shape (n_active, n_training_pages)
            1 where the session holds the page.
        """
        return csr_matrix(self._seen(active)[::-1], shape=(len(active), len(self.sessions_.pages)))

    def _seen(self, active: Sessions) -> Sparse:
        indptr, pages, _ = self.known_entries(active)
        return indptr, pages.astype(np.int32), np.ones(len(pages))


def _or_mean_f1(score_pages: Callable[..., Any]) -> Callable[..., Any]:
    """scikit-learn has its own use for the name `score`: `score(X)` is one number, and higher is better."""

    @wraps(score_pages)
    def score(self: Recommender, active: Sessions, n: int | None = None) -> Any:
        from .evaluation import evaluate

        if n is not None:
            return score_pages(self, active, n)
        return evaluate(self, active, protocol=getattr(self, "protocol", "random"))["f1"].mean()

    return score
