"""Model-based collaborative filtering (Mobasher and others 2002; thesis 2.5.1.1)."""

import math
from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.base import clone

from ..cluster.base import Clusterer
from ..cluster.rfsc import RFSC
from ..profiles.profile import Profile, usage_profiles, weight_matrix
from ..sessions import Sessions
from ..sparse import arrays, product
from .base import Recommender


def default_clusterer() -> Clusterer:
    """Clustering takes quadratic time, so a longer log gives its prototypes from a sample."""
    return RFSC(max_samples=50_000)


class ClusterRecommender(Recommender):
    """A recommender over a clustering. It fits a copy of `clusterer`, and keeps that as `clusterer_`."""

    clusterer: Clusterer | None
    prefit: bool

    def set_params(self, **params: Any) -> Self:
        """As in scikit-learn. ``clusterer__n_clusters`` and the like also reach the default clusterer."""
        if self.clusterer is None and any(name.startswith("clusterer__") for name in params):
            self.clusterer = default_clusterer()
        return super().set_params(**params)

    def _cluster(self, sessions: Sessions) -> Clusterer:
        clusterer = default_clusterer() if self.clusterer is None else self.clusterer
        if not isinstance(clusterer, Clusterer):
            raise TypeError(f"clusterer must be a wm.Clusterer, such as wm.as_clusterer makes; got {clusterer!r}.")
        if self.prefit and not clusterer.fitted_on(sessions):
            raise ValueError("With prefit=True, the clusterer must be fitted on these very Sessions.")
        self.clusterer_ = copy(clusterer) if self.prefit else clone(clusterer).fit(sessions)
        return self.clusterer_


class ModelBased(ClusterRecommender):
    r"""Match the visitor with each usage profile, and recommend the heavy pages of those that match.

    With :math:`w_{Cp}` the weight of page :math:`p` in profile :math:`C` (eq. T19 and T20),

    .. math:: \operatorname{score}(p) = \max_C \sqrt{w_{Cp} \operatorname{match}(s, C)}, \qquad
              \operatorname{match}(s, C) = \frac{\sum_{q \in s} w_{Cq}}{\sqrt{|s| \sum_q w_{Cq}^2}} .

    Parameters
    ----------
    clusterer : Clusterer, optional
        The default is ``RFSC(max_samples=50_000)``.
    prefit : bool, default=False
        Whether `clusterer` is already fitted on the training sessions, and is used as it is.
    min_frequency : float, default=0.25
        A profile keeps the pages that more than this share of its cluster's sessions hold.
    profiles : list of mappings from URL to weight, optional
        Profiles to use, such as those that `select_profiles` accepted. No clusterer is then fitted.

    Attributes
    ----------
    clusterer_ : Clusterer
        The fitted copy of `clusterer`.
    profiles_ : list of Profile
        One for each cluster.

    Examples
    --------
    >>> import webmine as wm
    >>> train = [["/a/1", "/a/2"], ["/a/1", "/a/2", "/a/3"], ["/b/1", "/b/2"]]
    >>> wm.ModelBased(wm.RFSC(n_clusters=2)).fit(train).recommend(["/a/1"])
    ['/a/2', '/a/3']
    """

    def __init__(
        self,
        clusterer: Clusterer | None = None,
        *,
        prefit: bool = False,
        min_frequency: float = 0.25,
        profiles: Sequence[Mapping[str, float]] | None = None,
    ) -> None:
        self.clusterer = clusterer
        self.prefit = prefit
        self.min_frequency = min_frequency
        self.profiles = profiles

    def learn(self, sessions: Sessions) -> None:
        if self.profiles is None:
            labels = self._cluster(sessions).labels_
            self.profiles_ = usage_profiles(sessions, labels, min_frequency=self.min_frequency)
        else:
            self.profiles_ = [Profile(weights) for weights in self.profiles]
        self._weights = weight_matrix(self.profiles_, sessions.positions)
        self._transposed = self._weights.T.tocsr()
        self._norms = np.array([math.hypot(*profile.values()) for profile in self.profiles_])

    def score(self, active: Sessions, n: int) -> csr_matrix:
        match = self.seen(active) @ self._transposed
        match.data /= self._norms[match.indices] * np.repeat(np.sqrt(active.lengths), np.diff(match.indptr))  # eq. T20
        n_pages = self._weights.shape[1]
        indptr, pages, highest = product(arrays(match), arrays(self._weights), n_pages, highest=True)
        return csr_matrix((np.sqrt(highest), pages, indptr), shape=(len(active), n_pages))  # eq. T19
