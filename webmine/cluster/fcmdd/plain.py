"""Fuzzy c-medoids (Krishnapuram, Joshi and Yi 1999; thesis 2.2.2)."""

from typing import Literal, NamedTuple, cast

import numpy as np

from ...estimator import require_count
from ...similarity.measures import Measure
from ...similarity.relation import Relation, SessionRelation
from ..base import LinearClusterer
from ..memberships import fuzzy_objective, memberships_and_weights
from .starts import STARTS, first_medoids
from .steps import State, Step, lower_bounds, move_medoids

Start = Literal["central", "random", "greedy"]


class Run(NamedTuple):
    """Where one start ends."""

    medoids: np.ndarray
    rows: np.ndarray  # the medoids' dissimilarities to all objects
    n_iter: int
    converged: bool
    n_operations: int


class FCMdd(LinearClusterer):
    r"""Fuzzy c-medoids: alternate between memberships (eq. T10) and each cluster's most central object.

    .. math::

        u_{ij} = \frac{R_{p_i j}^{-1/(m-1)}}{\sum_k R_{p_k j}^{-1/(m-1)}}, \qquad
        p_i = \arg\min_k \sum_j u_{ij}^m R_{kj}

    An iteration takes up to N² C steps, and on `Sessions` memory is N x C. `fit` and the other methods are
    `Clusterer`'s.

    Parameters
    ----------
    n_clusters : int, default 50
        Two medoids are never at distance 0, which can leave fewer.
    min_cardinality : float, default 1
        Clusters with fewer members are pruned, and their members go to the nearest survivor.
    measure : str or Measure, default "cbss"
        How `Sessions` are compared. ``Measure("cbss", squared=True)`` gives eq. T6's square.
    m : float, default 1.2
        The fuzzifier, above 1: near 1 is crisp, and larger is fuzzier.
    max_iter : int, default 100
        The limit on iterations.
    init : {"central", "random", "greedy"}, default "central"
        The thesis starts at the most central object and the paper at a random one, and both keep adding the
        farthest. That picks outliers. "greedy" adds the best of 32 random objects, and ends at a lower objective.
    max_samples : int or None, default None
        Find the medoids in a random sample of this size, and place everyone, in linear time. None is exact. The
        sample is clustered from `init` and from the greedy start, and the lower objective wins.
    random_state : int or None, default 0
        The seed of that sample and of the start.

    Attributes
    ----------
    labels_ : ndarray of shape (N,)
        Each object's nearest medoid, the first on a tie.
    memberships_ : ndarray of shape (N, C)
        By eq. T10. Each row sums to 1.
    n_clusters_ : int
        How many clusters are left after pruning.
    medoid_indices_ : ndarray of shape (C,)
        The positions of the medoids.
    objective_ : float
        The sum of :math:`u_{ij}^m R_{p_i j}` over all N objects, before pruning (eq. P2).
    n_iter_ : int
        The iterations made. `converged_` and `collapsed_` are as in `Clusterer`.
    n_operations_ : int
        The dissimilarities that the algorithm reads as printed, whatever this code skips: those of the start, and in
        each iteration C x (N + candidates x objects in a cost). With `max_samples`, N is the sample's size.

    Examples
    --------
    >>> import webmine as wm
    >>> model = wm.FCMdd(n_clusters=2).fit([[0, 0.1, 1], [0.1, 0, 0.9], [1, 0.9, 0]])
    >>> model.labels_, model.medoid_indices_
    (array([0, 0, 1]), array([1, 2]))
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
        max_samples: int | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.min_cardinality = min_cardinality
        self.measure = measure
        self.m = m
        self.max_iter = max_iter
        self.init = init
        self.max_samples = max_samples
        self.random_state = random_state

    def _find_prototypes(self, sample: Relation, everyone: Relation) -> None:
        # Which local minimum a start leads to is partly luck, and a sample draws that luck anew.
        sampled = sample.n < everyone.n
        starts = [self.init, "greedy"] if sampled and self.init != "greedy" else [self.init]
        runs = [self._run(sample, init) for init in starts]
        best = min(runs, key=lambda run: fuzzy_objective(run.rows.T, self.m)) if sampled else runs[0]
        self.medoid_indices_ = self.sample_indices_[best.medoids]
        self.n_iter_, self.converged_ = best.n_iter, best.converged
        self.n_operations_ = sum(run.n_operations for run in runs)

    def _run(self, sample: Relation, init: str) -> Run:
        wanted = cast(int, self.n_clusters)
        medoids, rows, n_operations = first_medoids(sample, wanted, init, np.random.default_rng(self.random_state))
        if len(medoids) < wanted:
            self._require_distinct(wanted, sample)
        n_iter, moved, step = 0, True, None
        while moved and n_iter < self.max_iter:
            state = State(medoids, rows, weights=memberships_and_weights(rows, self.m)[1])
            step = self._step(sample, state, step)
            moved = move_medoids(sample, medoids, rows, step)
            n_iter += 1
            n_operations += rows.size + step.candidates.size * step.weights.shape[1]
        return Run(medoids, rows, n_iter, not moved, n_operations)

    def _step(self, sample: Relation, state: State, previous: Step | None) -> Step:
        """Every object is a candidate."""
        weights = state.weights
        everyone = np.broadcast_to(np.arange(sample.n), weights.shape)
        if previous and isinstance(sample, SessionRelation):
            costs = lower_bounds(weights, previous)
            cluster, rivals = np.nonzero(costs <= state.costs_to_beat())
            if len(rivals) < sample.n / 2:  # otherwise one pass over all pairs is quicker
                costs[cluster, rivals] = sample.paired_sums(rivals, weights, cluster)
                return Step(everyone, costs, weights, costs)
        costs = sample.sums(weights)
        return Step(everyone, costs, weights, costs)

    def _record_objective(self, distances: np.ndarray) -> None:
        self.objective_ = fuzzy_objective(distances, self.m)

    def _check_settings(self) -> None:
        super()._check_settings()
        require_count("max_iter", self.max_iter)
        if self.init not in STARTS:
            raise ValueError(f"init must be one of {', '.join(map(repr, STARTS))}; got {self.init!r}.")
