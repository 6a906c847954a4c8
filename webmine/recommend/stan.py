"""STAN: nearest sessions, with attention to the order of clicks and to time."""

from typing import ClassVar

import numpy as np
from scipy.sparse import csr_matrix

from ..compilation import compiled
from ..estimator import require_count
from ..sessions import Sessions
from ..sparse import Sparse, arrays
from . import ranking
from .base import Recommender


class STAN(Recommender):
    r"""The sequence and time aware neighbourhood of Garg and others (2019), a strong baseline for the next click.

    It is cosine nearest neighbours with three exponential decays. The visitor's latest clicks count most, so do recent
    training sessions, and so do the pages of a neighbour that lie near the latest page that it shares with the visitor:

    .. math:: \operatorname{sim}(s, k) = \frac{e^{-\operatorname{age}(k) / \lambda_2}}{\sqrt{|s| |s_k|}}
              \sum_{q \in s \cap s_k} e^{-\operatorname{ago}(q) / \lambda_1}, \qquad
              \operatorname{score}(p) = \sum_{k \in \text{neighbours},\; p \in s_k}
              \operatorname{sim}(s, k) \, e^{-\operatorname{apart}_k(p) / \lambda_3} .

    "ago" and "apart" count clicks, from a page's last view. Age is the share of the training sessions that came later,
    so it needs no clock. A session that holds no page beyond the visitor's own is no neighbour.

    Parameters
    ----------
    n_neighbors : int, default=200
        How many sessions vote.
    n_recent : int, default=1000
        A shared page counts only in the latest sessions that hold it, which bounds a query's time.
    click_decay : float, default=1.2
        :math:`\lambda_1`, in clicks. Infinity turns any of the three decays off.
    age_decay : float, default=1
        :math:`\lambda_2`, as a share of the training sessions.
    distance_decay : float, default=2
        :math:`\lambda_3`, in clicks.

    Attributes
    ----------
    sessions_ : Sessions
        The training sessions are the model.

    Examples
    --------
    >>> import webmine as wm
    >>> wm.STAN().fit([["/a", "/b", "/c", "/d"]]).recommend(["/a", "/d"])
    ['/c', '/b']
    """

    _BATCH: ClassVar[int] = 1024
    _WORK_OF_A_VISIT: ClassVar[int] = 4000

    def __init__(
        self,
        *,
        n_neighbors: int = 200,
        n_recent: int = 1000,
        click_decay: float = 1.2,
        age_decay: float = 1.0,
        distance_decay: float = 2.0,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.n_recent = n_recent
        self.click_decay = click_decay
        self.age_decay = age_decay
        self.distance_decay = distance_decay

    def learn(self, sessions: Sessions) -> None:
        require_count("n_neighbors", self.n_neighbors)
        require_count("n_recent", self.n_recent)
        for name in ("click_decay", "age_decay", "distance_decay"):
            if not getattr(self, name) > 0:
                raise ValueError(f"{name} must be positive; got {getattr(self, name)!r}.")
        self._positions = clicks_ago(sessions)
        self._holders = self._positions.T.tocsr()  # pages x sessions, oldest first
        age = np.arange(len(sessions))[::-1] / len(sessions)
        self._session_weights = np.exp(-age / self.age_decay) / np.sqrt(sessions.lengths)

    def score(self, active: Sessions, n: int) -> csr_matrix:
        ago = clicks_ago(active)
        known = self.sessions_.locate(active.pages)[ago.indices]
        latest_first = np.lexsort((ago.data, active.owners))
        query = ago.indptr.astype(np.int64), known[latest_first], np.exp(-ago.data[latest_first] / self.click_decay)
        holders, positions = arrays(self._holders), arrays(self._positions)
        size = min(self.n_neighbors, len(self.sessions_))
        neighbours = _nearest(query, holders, self._session_weights, self.sessions_.lengths, size, self.n_recent)
        decay = np.exp(-np.arange(self.sessions_.click_lengths.max()) / self.distance_decay)
        indptr, pages, votes = _votes(*neighbours, positions, decay, len(self.sessions_.pages))
        votes /= np.repeat(np.sqrt(active.lengths), np.diff(indptr))
        return csr_matrix((votes, pages, indptr), shape=(len(active), len(self.sessions_.pages)))


def clicks_ago(sessions: Sessions) -> csr_matrix:
    """Sessions x pages: how many clicks followed the page's last view. The last click is a stored 0."""
    following = sessions.click_indptr[1:][sessions.click_owners] - 1 - np.arange(len(sessions.clicks))
    ago = np.full(len(sessions.indices), np.inf)
    np.minimum.at(ago, sessions.click_entries, following.astype(float))
    return sessions.weighted(ago)


@compiled
def _nearest(
    query: Sparse,
    holders: Sparse,
    session_weights: np.ndarray,
    lengths: np.ndarray,
    size: int,
    n_recent: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Queries x size, thrice: each neighbour (or -1), its similarity, and where it holds the latest shared page."""
    (indptr, pages, weights), (holder_indptr, sessions, positions) = query, holders
    shape = (len(indptr) - 1, size)
    neighbours, similarities, anchors = np.full(shape, -1), np.zeros(shape), np.zeros(shape)
    overlap, shared, anchor = np.zeros(len(lengths)), np.zeros(len(lengths), dtype=np.int32), np.empty(len(lengths))
    touched, values = np.empty(len(lengths), dtype=np.int64), np.empty(len(lengths))
    for row in range(shape[0]):
        count = 0
        for entry in range(indptr[row], indptr[row + 1]):
            if pages[entry] < 0:
                continue
            start, stop = holder_indptr[pages[entry]], holder_indptr[pages[entry] + 1]
            for k in range(stop - 1, max(start, stop - n_recent) - 1, -1):
                session = sessions[k]
                if not shared[session]:
                    touched[count], anchor[session] = session, positions[k]
                    count += 1
                overlap[session] += weights[entry]
                shared[session] += 1
        for i, session in enumerate(touched[:count]):
            values[i] = overlap[session] * session_weights[session] if shared[session] < lengths[session] else 0
            overlap[session], shared[session] = 0, 0
        for place, i in enumerate(ranking.highest(values[:count], size)):
            neighbours[row, place], similarities[row, place] = touched[i], values[i]
            anchors[row, place] = anchor[touched[i]]
    return neighbours, similarities, anchors


@compiled
def _votes(
    neighbours: np.ndarray,
    similarities: np.ndarray,
    anchors: np.ndarray,
    positions: Sparse,
    decay: np.ndarray,
    n_pages: int,
) -> Sparse:
    """Queries x pages: the neighbours' similarities, decayed by each page's distance from the shared one."""
    indptr, pages, ago = positions
    most = 0
    for row in neighbours:
        most += min(sum([indptr[session + 1] - indptr[session] for session in row if session >= 0]), n_pages)
    bounds, columns, votes = np.zeros(len(neighbours) + 1, dtype=np.int64), np.empty(most, np.int32), np.zeros(most)
    place, count = np.full(n_pages, -1), 0
    for row in range(len(neighbours)):
        for i, session in enumerate(neighbours[row]):
            if session < 0:
                break
            for k in range(indptr[session], indptr[session + 1]):
                if place[pages[k]] < bounds[row]:
                    place[pages[k]], columns[count] = count, pages[k]
                    count += 1
                votes[place[pages[k]]] += similarities[row, i] * decay[int(abs(ago[k] - anchors[row, i]))]
        bounds[row + 1] = count
    return bounds, columns[:count], votes[:count]
