"""The Any Relation Clustering Algorithm (Corsini, Lazzerini and Marcelloni 2005; thesis 2.2.1)."""

from operator import itemgetter
from typing import Literal, cast

import numpy as np
from numpy.typing import ArrayLike

from ..estimator import require_count
from ..similarity.euclidean import squared_distances
from ..similarity.measures import Measure
from ..similarity.relation import MatrixRelation, Relation
from .base import Clusterer, require_small
from .cmeans import RowCMeans
from .fcmdd.starts import first_medoids
from .memberships import fuzzy_memberships, fuzzy_objective
from .settling import more_rows, settle


class ARCA(Clusterer):
    r"""The Any Relation Clustering Algorithm: fuzzy c-means on the rows of the dissimilarity matrix.

    An object is described by its distances to all others. Eq. T7, T9 and T8 take turns:

    .. math::

        p_i = \frac{\sum_j u_{ij}^m R_j}{\sum_j u_{ij}^m}, \qquad \delta_{ik} = \|R_k - p_i\|, \qquad
        u_{ik} = 1 \Big/ \sum_j (\delta_{ik} / \delta_{jk})^{2/(m-1)}

    Memory is quadratic in N, so over 15,000 objects need `max_samples`. An iteration takes N² C steps. `fit` and the
    other methods are `Clusterer`'s.

    Parameters
    ----------
    n_clusters : int or None, default None
        None tries every C from 2 to N / 3, and keeps the least Xie-Beni index.
    min_cardinality : float, default 0
        Clusters with fewer members are pruned, and their members go to the nearest survivor.
    measure : str or Measure, default "cbss"
        How `Sessions` are compared.
    m : float, default 1.2
        The fuzzifier, above 1: near 1 is crisp, and larger is fuzzier.
    tol : float, default 0.001
        Stop when no membership changes by this much. The thesis used 0.1 to save time. From 1,000 distinct objects,
        the iterations multiply in single precision unless `tol` is below 0.0001.
    max_iter : int, default 300
        The limit on iterations.
    init : None, "objects" or array-like of shape (N, C), default None
        The first memberships. None draws them at random, which starts every prototype near the mean. "objects" takes
        those that C random, distinct objects give as prototypes.
    max_samples : int or None, default None
        Cluster a random sample of this size, and describe everyone by the distances to it, in linear time. The sample
        is also clustered from `FCMdd`'s greedy start. Both results take 15 more steps on five times as many rows, and
        the lower objective wins.
    random_state : int or None, default 0
        The seed of that sample and of the start.

    Attributes
    ----------
    labels_ : ndarray of shape (N,)
        Each object's nearest prototype.
    memberships_ : ndarray of shape (N, C)
        By eq. T8. Each row sums to 1.
    prototypes_ : ndarray of shape (C, min(N, max_samples))
        By eq. T7. There are no medoids.
    search_ : dict
        With ``n_clusters=None``, the Xie-Beni index of each C.
    objective_ : float
        Eq. T6 over all N objects, before pruning. With `max_samples`, it is scaled from the sample's columns to N.
    n_iter_ : int
        The iterations made. `n_clusters_`, `converged_` and `collapsed_` are as in `Clusterer`.
    n_operations_ : int
        The dissimilarities that eq. T7 and T9 read as printed: 2 C N² in each iteration, over the whole search. With
        `max_samples`, it counts the sample's run from `init` alone.

    Examples
    --------
    >>> import webmine as wm
    >>> model = wm.ARCA(n_clusters=2).fit([[0, 0.1, 1], [0.1, 0, 0.9], [1, 0.9, 0]])
    >>> model.prototypes_.round(2).tolist()
    [[0.05, 0.05, 0.95], [1.0, 0.9, 0.0]]
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        min_cardinality: float = 0,
        measure: str | Measure = "cbss",
        m: float = 1.2,
        tol: float = 1e-3,
        max_iter: int = 300,
        init: Literal["objects"] | ArrayLike | None = None,
        max_samples: int | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.min_cardinality = min_cardinality
        self.measure = measure
        self.m = m
        self.tol = tol
        self.max_iter = max_iter
        self.init = init
        self.max_samples = max_samples
        self.random_state = random_state

    def memberships(self, distances: np.ndarray) -> np.ndarray:
        return fuzzy_memberships(distances, self.m, power=2)  # eq. T8

    def _find_prototypes(self, sample: Relation, everyone: Relation) -> None:
        sample = cast(MatrixRelation, sample)
        require_small(sample, "ARCA")
        if self.n_clusters is None:
            most = min(max(2, sample.n // 3), sample.count_distinct())
            counts = range(min(2, most), most + 1)
        else:
            self._require_distinct(self.n_clusters, sample)
            counts = range(self.n_clusters, self.n_clusters + 1)

        cmeans = RowCMeans(sample, self.m, self.tol, self.max_iter)
        best, indices, self.n_operations_ = None, {}, 0
        for c in counts:
            run = cmeans.run(self._start(sample, c))
            indices[c] = run.xie_beni
            self.n_operations_ += 2 * c * sample.n**2 * run.n_iter
            if best is None or run.xie_beni < best.xie_beni:
                best = run
        assert best is not None
        self.prototypes_ = best.mixture @ sample.matrix
        self.n_iter_, self.converged_ = best.n_iter, best.converged
        if self.n_clusters is None:
            self.search_ = indices
        if sample.n < everyone.n:
            self._settle(sample, everyone, cmeans)

    def _settle(self, sample: MatrixRelation, everyone: Relation, cmeans: RowCMeans) -> None:
        """Which local minimum a start leads to is partly luck, and a sample draws that anew. So try a second start."""
        rng, rivals = np.random.default_rng(self.random_state), [self.prototypes_]
        spread_out = first_medoids(sample, len(self.prototypes_), "greedy", rng)[1]
        if len(spread_out) == len(self.prototypes_):
            start = fuzzy_memberships(squared_distances(sample.matrix, spread_out), self.m)
            rivals.append(cmeans.run(start).mixture @ sample.matrix)
        rows = more_rows(everyone, self.sample_indices_, rng)
        self.prototypes_ = min((settle(rows, rival, self.m) for rival in rivals), key=itemgetter(0))[1]

    def _start(self, sample: MatrixRelation, c: int) -> np.ndarray:
        rng = np.random.default_rng(self.random_state)
        if self.init is None:
            u = rng.random((sample.n, c))
        elif isinstance(self.init, str):
            prototypes = sample.matrix[rng.choice(sample.distinct[0], c, replace=False)]
            u = fuzzy_memberships(squared_distances(sample.matrix, prototypes), self.m)
        else:
            u, n = np.asarray(self.init, dtype=float), self.n_features_in_
            if u.shape != (n, c) or not (np.isfinite(u) & (u >= 0)).all() or not u.any(axis=1).all():
                raise ValueError(f"init must hold memberships for {n} objects in {c} clusters; got shape {u.shape}.")
            u = u[self.sample_indices_]
        return u / u.sum(axis=1, keepdims=True)

    def _reference(self) -> np.ndarray | slice:
        return self.sample_indices_ if len(self.sample_indices_) < self.n_features_in_ else slice(None)

    def _distances(self, to_reference: np.ndarray) -> np.ndarray:
        return np.sqrt(squared_distances(to_reference, self.prototypes_))  # eq. T9

    def _record_objective(self, distances: np.ndarray) -> None:
        self.objective_ = fuzzy_objective(distances, self.m, power=2) * len(distances) / len(self.sample_indices_)

    def _keep_prototypes(self, keep: np.ndarray) -> None:
        self.prototypes_ = self.prototypes_[keep]

    def _check_settings(self) -> None:
        super()._check_settings()
        require_count("max_iter", self.max_iter)
        if not 0 <= self.tol < np.inf:
            raise ValueError(f"tol must be at least 0; got {self.tol!r}.")
        if isinstance(self.init, str) and self.init != "objects":
            raise ValueError(f"init must be None, 'objects' or memberships; got {self.init!r}.")
