"""Making ARCA's prototypes from a sample fit everyone.

A prototype that is the mean of a few dozen sampled rows fits those better than it fits the rest. So it takes some more
steps on several times as many rows. Their columns stay the sample's, and the cost does not depend on N.
"""

import numpy as np

from ..memory import MAX_MATRIX
from ..similarity.euclidean import squared_distances
from ..similarity.relation import Relation
from .memberships import fuzzy_objective, memberships_and_weights

_TIMES_THE_SAMPLE = 5
_STEPS = 15


def more_rows(everyone: Relation, sample: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The dissimilarities to the objects `sample`, from those and from random others."""
    wanted = min(_TIMES_THE_SAMPLE * len(sample), MAX_MATRIX**2 // len(sample))
    others = rng.permutation(np.setdiff1d(np.arange(everyone.n), sample))
    chosen = np.union1d(sample, others[: wanted - len(sample)])
    rows = np.empty((len(chosen), len(sample)))
    for run, values in everyone.subset(chosen).columns(np.searchsorted(chosen, sample)):
        rows[run] = values
    return rows


def settle(rows: np.ndarray, prototypes: np.ndarray, m: float) -> tuple[float, np.ndarray]:
    """The objective on `rows` (eq. T6) and the prototypes, after some steps of fuzzy c-means."""
    for _ in range(_STEPS):
        weights = memberships_and_weights(squared_distances(rows, prototypes).T, m)[1]  # eq. T9 and T8
        totals = weights.sum(axis=1, keepdims=True)
        prototypes = np.divide(weights @ rows, totals, out=prototypes.copy(), where=totals > 1e-300)  # eq. T7
    return fuzzy_objective(squared_distances(rows, prototypes), m), prototypes
