"""Step 2.2 of fuzzy c-medoids: weighing up the candidates, and moving the medoids."""

from typing import NamedTuple

import numpy as np

from ...similarity.relation import Relation
from ..assignments import TIE, first_least


class State(NamedTuple):
    """The clusters before a step. Each array has a row for each."""

    medoids: np.ndarray
    rows: np.ndarray  # the medoids' dissimilarities to all objects
    weights: np.ndarray  # membership ** m of all objects

    def costs_to_beat(self) -> np.ndarray:
        """A column of each medoid's own cost, with a little more for the ties."""
        return np.sum(self.weights * (self.rows + 2 * TIE), axis=1, keepdims=True)


class Step(NamedTuple):
    """What step 2.2 weighs up. Each array has a row for each cluster."""

    candidates: np.ndarray  # the objects that may become the medoid, in rising order
    costs: np.ndarray  # of each candidate
    weights: np.ndarray  # membership ** m of the objects that a cost sums over
    bounds: np.ndarray | None = None  # for every object, a value that its cost is not below


def lower_bounds(weights: np.ndarray, previous: Step | None) -> np.ndarray:
    """Clusters x sessions. Sessions are at most 1 apart, so a cost falls by at most the weight that its cluster loses.

    A candidate that cannot beat the medoid even so needs no cost, and keeps its bound in place of one.
    """
    if previous is None or previous.bounds is None:
        return np.zeros_like(weights)
    return previous.bounds - np.maximum(previous.weights - weights, 0).sum(axis=1, keepdims=True)


def move_medoids(relation: Relation, medoids: np.ndarray, rows: np.ndarray, step: Step) -> bool:
    """Put each cluster's cheapest candidate into `medoids`, and its row into `rows`. Returns whether any has moved."""
    scales = step.weights.sum(axis=1, keepdims=True) * rows.max()
    cheapest = step.candidates[np.arange(len(medoids)), first_least(step.costs, scales)]
    moving, before = np.flatnonzero(cheapest != medoids), medoids.copy()
    for i, row in zip(moving, relation.rows(cheapest[moving]), strict=True):
        others = np.arange(len(medoids)) != i
        if rows[others, cheapest[i]].all():
            medoids[i], rows[i] = cheapest[i], row
            continue
        allowed = rows[:, step.candidates[i]][others].all(axis=0)  # not at distance 0 from another medoid
        if allowed.any():
            medoids[i] = step.candidates[i, allowed][first_least(step.costs[i, allowed], scales[i])]
            rows[i] = relation.rows(medoids[i : i + 1])[0]
    return bool((medoids != before).any())
