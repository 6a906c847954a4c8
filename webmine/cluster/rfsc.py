"""Relational fuzzy subtractive clustering (Suryavanshi, Shiri and Mudur 2005; thesis 2.2.3)."""

from dataclasses import KW_ONLY, dataclass

import numpy as np

from ..similarity.median import median
from ..similarity.relation import Relation
from .base import TIE, MedoidClusterer, first_least

# When most pairs are at distance 0, so is the median. In that limit only identical objects attract each other.
_LEAST_GAMMA = 1e-9


@dataclass(eq=False)
class RFSC(MedoidClusterer):
    """Take the object with the most neighbours as a centre, discount its neighbourhood, and repeat.

    `n_clusters` is a ceiling: the search ends early when no potential is left. With `accept` and `reject`, it also
    ends by the original's rule (thesis 5.3.1, in our reading). Memberships do not sum to 1. `gamma_` is the median
    dissimilarity. On `Sessions`, time is quadratic in N and memory is N x C.

    >>> from webmine import Sessions
    >>> sessions = Sessions.from_lists([["/a/1", "/a/2"], ["/a/2", "/a/3"], ["/b/1", "/b/2"], ["/b/1"]])
    >>> RFSC(n_clusters=3).fit(sessions).labels_
    array([0, 0, 1, 1])
    """

    _: KW_ONLY
    accept: float | None = None  #: accept a centre above this share of the first potential
    reject: float | None = None  #: stop below this share of the first potential

    def memberships(self, distances: np.ndarray) -> np.ndarray:
        exponent = np.square(distances)
        exponent *= -self._alpha
        return np.exp(exponent, out=exponent)  # eq. 12

    def _find_prototypes(self, relation: Relation) -> np.ndarray:
        self.gamma_ = max(median(relation), _LEAST_GAMMA)
        self._alpha = 4 / self.gamma_**2
        potentials = relation.sums(np.ones((1, relation.n)), self._alpha)[0]  # eq. 11
        first = potentials.max()

        centres: list[int] = []
        nearest, labels = np.full(relation.n, np.inf), np.zeros(relation.n, dtype=np.int64)
        while len(centres) != self.n_clusters:
            centre = first_least(-potentials, first)
            share = potentials[centre] / first
            if share <= 10 * TIE or share < (self.reject or 0):
                break
            if share <= (self.accept or 0) and nearest[centre] / self.gamma_ + share < 1 or nearest[centre] == 0:
                potentials[centre] = 0
                continue
            distances = relation.rows([centre])[0]
            potentials -= potentials[centre] * self.memberships(distances)  # eq. 13
            labels[distances < nearest] = len(centres)
            nearest = np.minimum(nearest, distances)
            centres.append(centre)
        self.medoid_indices_, self.n_iter_ = np.array(centres), len(centres)
        return labels

    def _check_settings(self) -> None:
        super()._check_settings()
        ratios = (self.reject, self.accept)
        if ratios != (None, None) and (None in ratios or not 0 <= self.reject <= self.accept < 1):  # type: ignore[operator]
            raise ValueError(f"Give both ratios, with 0 <= reject <= accept < 1; got reject, accept = {ratios}.")
