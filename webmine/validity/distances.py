"""Mean distances within and between crisp clusters, and their ratio (paper eq. 15-17)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..sessions import Sessions
from ..similarity.measures import Measure
from ..similarity.relation import Relation, as_relation


class ClusterQuality(NamedTuple):
    intra: float  #: eq. 15, averaged over the clusters with two members or more; NaN if there is none
    inter: float  #: eq. 16, averaged over the pairs of clusters; NaN if there is none
    ratio: float  #: eq. 17; lower is better


def cluster_quality(
    X: Sessions | ArrayLike | Relation, labels: ArrayLike, *, measure: str | Measure = "cbss"
) -> ClusterQuality:
    """Dissimilarities are averaged as they are; the paper's need `Measure(name, squared=True)`, or a squared matrix.

    >>> cluster_quality([[0, 0.2, 1], [0.2, 0, 0.6], [1, 0.6, 0]], [0, 0, 1])
    ClusterQuality(intra=0.2, inter=0.8, ratio=0.25)
    """
    relation = as_relation(X, measure)
    if np.shape(labels) != (relation.n,):
        raise ValueError(f"There are {relation.n:,} objects but {np.size(labels):,} labels.")
    member = (np.unique(labels)[:, None] == np.asarray(labels)).astype(float)
    totals, sizes = relation.sums(member) @ member.T, member.sum(axis=1)
    within = totals.diagonal()[sizes > 1] / (sizes * (sizes - 1))[sizes > 1]
    across = (totals / np.outer(sizes, sizes))[np.triu_indices(len(sizes), 1)]
    intra, inter = (max(float(means.mean()), 0.0) if len(means) else np.nan for means in (within, across))
    return ClusterQuality(intra, inter, intra / inter if inter > 0 else np.nan)
