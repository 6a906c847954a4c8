"""The two forms of fuzzy c-medoids that the thesis compares (2.2.2). Each limits the candidates of step 2.2."""

import math

import numpy as np

from ...compilation import compiled
from ...estimator import require_count
from ...similarity.measures import Measure
from ...similarity.relation import Relation, SessionRelation
from .plain import FCMdd, Start
from .steps import State, Step, lower_bounds


class LFCMdd(FCMdd):
    r"""Linearized fuzzy c-medoids: a cluster's next medoid is one of its `p` strongest members.

    .. math:: p_i = \arg\min_{k \in \text{the } p \text{ highest } u_{ik}} \sum_{j=1}^N u_{ij}^m R_{kj}

    An iteration takes N C p steps. With the default `p` that is still quadratic in N; `max_samples` makes it linear.

    Parameters
    ----------
    n_clusters, min_cardinality, measure, m, max_iter, init, max_samples, random_state
        As in `FCMdd`.
    p : int or None, default None
        The candidates for each medoid. None is 0.75 N / C, rounded up.

    Attributes
    ----------
    medoid_indices_ : ndarray of shape (C,)
        The positions of the medoids. The other attributes are `FCMdd`'s too.

    Examples
    --------
    >>> import webmine as wm
    >>> sessions = wm.Sessions.from_lists([["/a/1", "/a/2"], ["/a/2", "/c"], ["/b/1", "/b/2"], ["/b/1"]] * 250)
    >>> model = wm.LFCMdd(n_clusters=2, max_samples=100).fit(sessions)
    >>> model.memberships_.shape, len(model.sample_indices_)
    ((1000, 2), 100)
    """

    def __init__(
        self,
        n_clusters: int = 50,
        *,
        min_cardinality: float = 1,
        measure: str | Measure = "cbss",
        m: float = 1.2,
        max_iter: int = 100,
        init: Start = "central",
        p: int | None = None,
        max_samples: int | None = None,
        random_state: int | None = 0,
    ) -> None:
        super().__init__(
            n_clusters,
            min_cardinality=min_cardinality,
            measure=measure,
            m=m,
            max_iter=max_iter,
            init=init,
            max_samples=max_samples,
            random_state=random_state,
        )
        self.p = p

    def _step(self, sample: Relation, state: State, previous: Step | None) -> Step:
        medoids, _, weights = state
        candidates = _least(-weights, self.p or math.ceil(0.75 * sample.n / len(medoids)))
        if not isinstance(sample, SessionRelation):
            cluster = np.repeat(np.arange(len(medoids)), candidates.shape[1])
            costs = sample.paired_sums(candidates.ravel(), weights, cluster)
            return Step(candidates, costs.reshape(candidates.shape), weights)
        bounds, to_beat = lower_bounds(weights, previous), state.costs_to_beat()
        to_beat[(candidates != medoids[:, None]).all(axis=1)] = np.inf  # ties can crowd a medoid out
        cluster, place = np.nonzero(np.take_along_axis(bounds, candidates, axis=1) <= to_beat)
        rivals = candidates[cluster, place]
        bounds[cluster, rivals] = sample.paired_sums(rivals, weights, cluster)
        return Step(candidates, np.take_along_axis(bounds, candidates, axis=1), weights, bounds)

    def _check_settings(self) -> None:
        super()._check_settings()
        if self.p is not None:
            require_count("p", self.p)


class RFCMdd(FCMdd):
    r"""Robust fuzzy c-medoids: only the `s` objects that the medoids fit best have a say in the next medoids.

    In our reading, the set :math:`S` holds the objects with the least :math:`\sum_i u_{ij}^m R_{p_i j}`, and

    .. math:: p_i = \arg\min_{k \in S} \sum_{j \in S} u_{ij}^m R_{kj}

    An iteration takes s² C steps. Every object gets memberships in the end.

    Parameters
    ----------
    n_clusters, min_cardinality, measure, m, max_iter, init, max_samples, random_state
        As in `FCMdd`.
    s : int, float or None, default None
        The objects that are kept: a number or, as a float up to 1, a share of N, rounded up. None is a half.
    trim_costs : bool, default True
        False is the other reading of the thesis: the candidates are in :math:`S`, but their costs sum over all N.

    Attributes
    ----------
    medoid_indices_ : ndarray of shape (C,)
        The positions of the medoids. The other attributes are `FCMdd`'s too.

    Examples
    --------
    >>> import webmine as wm
    >>> sessions = wm.Sessions.from_lists([["/a/1", "/a/2"], ["/a/2"], ["/b/1", "/b/2"], ["/b/1"], ["/b/1", "/c"]])
    >>> wm.RFCMdd(n_clusters=2, s=0.8).fit(sessions).labels_
    array([1, 1, 0, 0, 0])
    """

    def __init__(
        self,
        n_clusters: int = 50,
        *,
        min_cardinality: float = 1,
        measure: str | Measure = "cbss",
        m: float = 1.2,
        max_iter: int = 100,
        init: Start = "central",
        s: float | None = None,
        trim_costs: bool = True,
        max_samples: int | None = None,
        random_state: int | None = 0,
    ) -> None:
        super().__init__(
            n_clusters,
            min_cardinality=min_cardinality,
            measure=measure,
            m=m,
            max_iter=max_iter,
            init=init,
            max_samples=max_samples,
            random_state=random_state,
        )
        self.s = s
        self.trim_costs = trim_costs

    def _step(self, sample: Relation, state: State, previous: Step | None) -> Step:
        _, rows, weights = state
        s = 0.5 if self.s is None else self.s
        count = math.ceil(s * sample.n * (1 - 1e-12)) if isinstance(s, float) else s  # 0.07 x 100 is over 7
        # An object's part of the objective equals (sum of r ** (1 / (1 - m))) ** (1 - m), and cannot overflow.
        kept = _least((weights * rows).sum(axis=0, keepdims=True), count)[0]
        candidates = np.broadcast_to(kept, (len(rows), len(kept)))
        if not self.trim_costs:
            return Step(candidates, sample.sums(weights)[:, kept], weights)
        weights = weights[:, kept]
        return Step(candidates, sample.sums_among(kept, weights), weights)

    def _check_settings(self) -> None:
        super()._check_settings()
        if self.s is not None and not (isinstance(self.s, float) and 0 < self.s <= 1):
            require_count("s, unless it is a share up to 1,", self.s)


def _least(values: np.ndarray, count: int) -> np.ndarray:
    """For each row, the indices of its `count` least values, in rising order of index. Ties go to the lowest index."""
    values = values.astype(np.float32)  # values that differ by rounding errors alone are ties
    count = min(count, values.shape[1])
    return _up_to(values, np.partition(values, count - 1)[:, count - 1].copy(), count)


@compiled
def _up_to(values: np.ndarray, bounds: np.ndarray, count: int) -> np.ndarray:
    """For each row, `count` indices: those of the values below its bound, and the first of those that equal it."""
    chosen = np.empty((len(values), count), dtype=np.int64)
    for i, row in enumerate(values):
        ties, found = count, 0
        for j in range(len(row)):
            ties -= row[j] < bounds[i]
        for j in range(len(row)):
            if row[j] < bounds[i] or (row[j] == bounds[i] and ties > 0):
                ties -= row[j] == bounds[i]
                chosen[i, found] = j
                found += 1
    return chosen
