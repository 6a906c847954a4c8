"""Fuzzy c-medoids (Krishnapuram, Joshi and Yi 1999; thesis 2.2.2) and its linearized and robust forms."""

import math
from dataclasses import KW_ONLY, dataclass
from typing import Literal, cast

import numpy as np

from ..estimator import require_count
from ..similarity.relation import Relation, SessionRelation
from .base import TIE, MedoidClusterer, first_least, require_distinct, require_fuzzifier, shares

Arrays = tuple[np.ndarray, np.ndarray]


@dataclass(eq=False)
class FCMdd(MedoidClusterer):
    """Alternate between memberships (eq. 10) and the medoids that minimise each cluster's weighted dissimilarity.

    The first medoid is the most central object (the thesis) or a random one (the paper); each further one is the
    farthest from those before. Two medoids are never at distance 0, which can leave fewer than `n_clusters`.
    `objective_` is the sum of membership ** m x dissimilarity before pruning. An iteration takes up to N² C steps.

    >>> FCMdd(n_clusters=2).fit([[0, 0.1, 1], [0.1, 0, 0.9], [1, 0.9, 0]]).labels_
    array([0, 0, 1])
    """

    _: KW_ONLY
    m: float = 1.2  #: the fuzzifier: near 1 is crisp, larger is fuzzier
    max_iter: int = 100
    init: Literal["central", "random"] = "central"
    random_state: int | None = 0

    def memberships(self, distances: np.ndarray) -> np.ndarray:
        return shares(distances.T, self.m)[0].T

    def _find_prototypes(self, relation: Relation) -> np.ndarray:
        medoids, rows = self._start(relation)
        self.converged_, before = False, None
        while not self.converged_ and self.n_iter_ < self.max_iter:
            self.n_iter_ += 1
            self.converged_ = True
            weights = shares(rows, self.m)[1]
            candidates, costs = self._costs(relation, rows, weights, before)
            before = weights, costs
            for i, scale in enumerate(weights.sum(axis=1) * rows.max()):
                at_zero = rows[:, candidates[i]] == 0
                allowed = at_zero.sum(axis=0) == at_zero[i]  # not at distance 0 from another medoid
                best = candidates[i][allowed][first_least(costs[i][allowed], scale)] if allowed.any() else medoids[i]
                if best != medoids[i]:
                    medoids[i], rows[i], self.converged_ = best, relation.rows([best])[0], False
        self.medoid_indices_ = medoids
        self.objective_ = float(np.sum(shares(rows, self.m)[1] * rows))
        return rows.argmin(axis=0)

    def _start(self, relation: Relation) -> Arrays:
        """The first medoids, and their rows of dissimilarities."""
        wanted = cast(int, self.n_clusters)
        if self.init == "random":
            medoids = [int(np.random.default_rng(self.random_state).integers(relation.n))]
        else:
            totals = relation.sums(np.ones((1, relation.n)))[0]
            medoids = [first_least(totals, totals.max())]
        rows = [relation.rows(medoids)[0]]
        nearest = rows[0]
        while len(medoids) < wanted and nearest.max() > 0:
            medoids.append(int(nearest.argmax()))
            rows.append(relation.rows(medoids[-1:])[0])
            nearest = np.minimum(nearest, rows[-1])
        if len(medoids) < wanted:
            require_distinct(wanted, relation)
        return np.array(medoids), np.array(rows)

    def _costs(self, relation: Relation, rows: np.ndarray, weights: np.ndarray, before: Arrays | None) -> Arrays:
        """Step 2.2. Per cluster: its candidate medoids in rising order, and the cost of each.

        `before` has the last iteration's weights and costs. Sessions are at most 1 apart, so no cost can have fallen
        by more than the weight that its cluster lost. A session that still cannot beat the medoid keeps that bound.
        """
        everyone = np.broadcast_to(np.arange(relation.n), weights.shape)
        if before and isinstance(relation, SessionRelation):
            costs = before[1] - np.maximum(before[0] - weights, 0).sum(axis=1, keepdims=True)
            cluster, rivals = np.nonzero(costs <= np.sum(weights * (rows + 2 * TIE), axis=1, keepdims=True))
            if len(rivals) < relation.n / 2:  # otherwise one pass over all pairs is quicker
                costs[cluster, rivals] = relation.paired_sums(rivals, weights, cluster)
                return everyone, costs
        return everyone, relation.sums(weights)

    def _check_settings(self) -> None:
        super()._check_settings()
        require_fuzzifier(self.m)
        require_count("max_iter", self.max_iter)
        if self.init not in ("central", "random"):
            raise ValueError(f"init must be 'central' or 'random'; got {self.init!r}.")


@dataclass(eq=False)
class LFCMdd(FCMdd):
    """Linearized FCMdd: a cluster's next medoid is one of its `p` strongest members. An iteration takes N C p steps."""

    _: KW_ONLY
    p: int | None = None  #: by default 0.75 N / C, rounded up

    def _costs(self, relation: Relation, rows: np.ndarray, weights: np.ndarray, before: Arrays | None) -> Arrays:
        p = math.ceil(0.75 * relation.n / len(rows)) if self.p is None else self.p
        require_count("p", p)
        candidates = _least(-weights, p)
        cluster = np.repeat(np.arange(len(rows)), candidates.shape[1])
        costs = relation.paired_sums(candidates.ravel(), weights, cluster)
        return candidates, costs.reshape(candidates.shape)


@dataclass(eq=False)
class RFCMdd(FCMdd):
    """Robust FCMdd: only the `s` objects that the medoids fit best have a say in the next medoids (our reading)."""

    _: KW_ONLY
    s: int | None = None  #: by default N / 2, rounded up

    def _costs(self, relation: Relation, rows: np.ndarray, weights: np.ndarray, before: Arrays | None) -> Arrays:
        s = math.ceil(relation.n / 2) if self.s is None else self.s
        require_count("s", s)
        # An object's part of the objective equals (sum of r ** (1 / (1 - m))) ** (1 - m), and cannot overflow.
        kept = _least((weights * rows).sum(axis=0, keepdims=True), s)[0]
        trimmed = np.zeros_like(weights)
        trimmed[:, kept] = weights[:, kept]
        return np.broadcast_to(kept, (len(rows), len(kept))), relation.sums(trimmed)[:, kept]


def _least(values: np.ndarray, count: int) -> np.ndarray:
    """For each row, the indices of its `count` least values, in rising order of index. Ties go to the lowest index."""
    values = values.astype(np.float32)  # values that differ by rounding errors alone are ties
    count = min(count, values.shape[1])
    bounds = np.partition(values, count - 1)[:, count - 1 : count]
    chosen = values < bounds
    for row, ties in zip(chosen, values == bounds, strict=True):
        row[np.flatnonzero(ties)[: count - np.count_nonzero(row)]] = True
    return np.flatnonzero(chosen).reshape(-1, count) % values.shape[1]
