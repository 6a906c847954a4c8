"""Relational fuzzy subtractive clustering (Suryavanshi, Shiri and Mudur 2005; thesis 2.2.3)."""

import numpy as np

from ..similarity.measures import Measure
from ..similarity.median import median
from ..similarity.relation import Relation
from .assignments import TIE, first_least
from .base import LinearClusterer

# When most pairs are at distance 0, so is the median. In that limit only identical objects attract each other.
_LEAST_GAMMA = 1e-9


class RFSC(LinearClusterer):
    r"""Relational fuzzy subtractive clustering: take the object with the most neighbours as a centre, and repeat.

    Each object starts with a potential (eq. T11). The highest becomes a centre :math:`p_i`, which gives memberships
    (eq. T12) and lowers the potentials around it (eq. T13). :math:`\gamma` is the median dissimilarity.

    .. math::

        P_j = \sum_k e^{-\alpha R_{jk}^2}, \quad u_{ij} = e^{-\alpha R_{p_i j}^2}, \quad
        P_j \leftarrow P_j - P_{p_i} u_{ij}, \quad \alpha = 4 / \gamma^2

    On `Sessions`, time is quadratic in N and memory is N x C. `fit` and the other methods are `Clusterer`'s.

    Parameters
    ----------
    n_clusters : int, default 50
        A ceiling: the search ends early when no potential is left.
    min_cardinality : float, default 1
        Clusters with fewer members are pruned, and their members go to the nearest survivor.
    measure : str or Measure, default "cbss"
        How `Sessions` are compared.
    accept : float or None, default None
        With `reject`, the original's rule for the number of centres (thesis 5.3.1, in our reading). A centre is
        accepted if its potential is above this share of the first, :math:`P_1`.
    reject : float or None, default None
        The search stops below this share. Between the two, a centre at :math:`d` from the nearest one needs
        :math:`d / \gamma + P / P_1 \ge 1`.
    max_samples : int or None, default None
        Take the median and the sum of eq. T11 over a random sample of this size, in linear time. Any object can still
        become a centre. None is exact.
    random_state : int or None, default 0
        The seed of that sample.

    Attributes
    ----------
    labels_ : ndarray of shape (N,)
        Each object's nearest centre, the first on a tie.
    memberships_ : ndarray of shape (N, C)
        By eq. T12. A row need not sum to 1.
    n_clusters_ : int
        How many clusters are left after pruning.
    medoid_indices_ : ndarray of shape (C,)
        The positions of the centres, in the order in which they were found.
    gamma_ : float
        The median dissimilarity.
    n_iter_ : int
        The centres found before pruning.
    n_operations_ : int
        The dissimilarities that the algorithm reads as printed, whatever this code skips: N² each for the median and
        the potentials, and N for each centre. A sample of S makes those S² and S N.

    Examples
    --------
    >>> import webmine as wm
    >>> sessions = wm.Sessions.from_lists([["/a/1", "/a/2"], ["/a/2", "/a/3"], ["/b/1", "/b/2"], ["/b/1"]])
    >>> model = wm.RFSC(n_clusters=3).fit(sessions)
    >>> model.labels_, model.medoid_indices_
    (array([0, 0, 1, 1]), array([0, 2]))
    """

    def __init__(
        self,
        n_clusters: int = 50,
        *,
        min_cardinality: float = 1,
        measure: str | Measure = "cbss",
        accept: float | None = None,
        reject: float | None = None,
        max_samples: int | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.min_cardinality = min_cardinality
        self.measure = measure
        self.accept = accept
        self.reject = reject
        self.max_samples = max_samples
        self.random_state = random_state

    def memberships(self, distances: np.ndarray) -> np.ndarray:
        exponent = np.square(distances, dtype=float)
        exponent *= -4 / self.gamma_**2
        return np.exp(exponent, out=exponent)  # eq. T12

    def _find_prototypes(self, sample: Relation, everyone: Relation) -> None:
        self.gamma_ = max(median(sample), _LEAST_GAMMA)
        alpha = 4 / self.gamma_**2
        if sample.n == everyone.n:
            potentials = everyone.sums(np.ones((1, everyone.n)), alpha)[0]  # eq. T11
        else:  # a crowd's best centre is seldom in the sample, so everyone stays a candidate
            potentials = everyone.potentials_from(self.sample_indices_, alpha)
        first = potentials.max()

        centres: list[int] = []
        nearest, labels = np.full(everyone.n, np.inf), np.zeros(everyone.n, dtype=np.int64)
        while len(centres) != self.n_clusters:
            centre = int(first_least(-potentials, first))
            share = potentials[centre] / first
            if share <= 10 * TIE or share < (self.reject or 0):
                break
            too_close = share <= (self.accept or 0) and nearest[centre] / self.gamma_ + share < 1
            if too_close or nearest[centre] == 0:
                potentials[centre] = 0
                continue
            distances = everyone.rows([centre])[0]
            potentials -= potentials[centre] * self.memberships(distances)  # eq. T13
            labels[distances < nearest] = len(centres)
            nearest = np.minimum(nearest, distances)
            centres.append(centre)
        self.medoid_indices_, self.n_iter_ = np.array(centres), len(centres)
        self.n_operations_ = sample.n**2 + (sample.n + len(centres)) * everyone.n
        self._keep_prototypes(self._survivors(labels, len(centres)))  # at once: most of a few thousand centres may go

    def _check_settings(self) -> None:
        super()._check_settings()
        if self.accept is None and self.reject is None:
            return
        if self.accept is None or self.reject is None or not 0 <= self.reject <= self.accept < 1:
            raise ValueError(
                f"Give both ratios, with 0 <= reject <= accept < 1; got reject={self.reject}, accept={self.accept}."
            )
