"""Memory-based collaborative filtering (thesis 2.5): search all training sessions for the nearest."""

from typing import ClassVar

import numpy as np
from scipy.sparse import csr_matrix

from ..estimator import require_count
from ..sessions import Sessions
from ..similarity.index import locality_order
from ..similarity.measures import Measure
from .base import Recommender
from .neighbours import NEIGHBOURS, NeighbourIndex, Windows, distinct_sessions


class MemoryBased(Recommender):
    r"""Let the training sessions that are most like the visitor's vote for their pages.

    .. math:: \operatorname{score}(p) = \sum_{k \in \text{neighbours},\; p \in s_k} c_k \, S(s, s_k)

    The :math:`c_k` copies of a session take one place among the neighbours, and all vote. A session that holds no page
    beyond the visitor's own has nothing to recommend, and takes no place. Of equally near sessions, the one with most
    copies wins, and then the earliest. A query is compared with every distinct session.

    Parameters
    ----------
    n_neighbors : int, default=30
        How many distinct sessions vote.
    measure : str or Measure, default="cbss"
        The similarity :math:`S`.

    Attributes
    ----------
    n_candidates_ : int
        The sessions that a query is compared with.

    Examples
    --------
    >>> import webmine as wm
    >>> train = [["/a/1", "/a/2"], ["/a/1", "/a/2", "/c"], ["/b/1", "/b/2"]]
    >>> wm.MemoryBased().fit(train).recommend(["/a/1"])
    ['/a/2', '/c']
    """

    _WORK_OF_A_VISIT: ClassVar[int] = 1000

    def __init__(self, *, n_neighbors: int = NEIGHBOURS, measure: str | Measure = "cbss") -> None:
        self.n_neighbors = n_neighbors
        self.measure = measure

    def learn(self, sessions: Sessions) -> None:
        require_count("n_neighbors", self.n_neighbors)
        rows, copies = distinct_sessions(sessions, self.measure)
        self._index = NeighbourIndex(sessions[rows], copies, self.measure, np.arange(len(rows)))
        self.n_candidates_ = len(rows)

    def score(self, active: Sessions, n: int) -> csr_matrix:
        return self.votes(active, 1)[0]

    def votes(self, active: Sessions, *powers: float) -> list[csr_matrix]:
        """Search once, and score with the similarities raised to each of several powers.

        Parameters
        ----------
        active : Sessions
            The visits so far.
        *powers : float
            1 gives `score`. A high power listens to the nearest neighbours alone.

        Returns
        -------
        list of sparse matrices of shape (n_active, n_training_pages)
        """
        queries = locality_order(active.indptr, active.indices, np.arange(len(active)))
        everyone = Windows(queries, np.zeros_like(queries), np.full_like(queries, self.n_candidates_))
        indptr, nearest, similarities = self._index.neighbours(active, self._seen(active), everyone, self.n_neighbors)
        return [self._index.votes((indptr, nearest, similarities**power)) for power in powers]
