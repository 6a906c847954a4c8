"""What every clusterer inherits: input, sampling, pruning, and placing new sessions among the clusters."""

import warnings
from collections.abc import Iterable
from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClusterMixin, TransformerMixin
from sklearn.exceptions import NotFittedError

from ..estimator import Estimator, require_count
from ..memory import MAX_MATRIX, refuse_dense
from ..sessions import Sessions
from ..similarity.checks import check_rows
from ..similarity.index import SessionIndex
from ..similarity.measures import Measure
from ..similarity.relation import MatrixRelation, Relation, SessionRelation, as_objects, as_relation
from .assignments import as_memberships, drop_clusters, find_medoids
from .memberships import fuzzy_memberships

_SMALL = 1_200  # sessions; up to here, making the whole matrix is quicker than computing its rows as they are needed
_COLLAPSED = 0.25**2  # memberships have collapsed if they typically stray from 1 / C by under a quarter of it


class ClusteringWarning(UserWarning):
    """A fit did not converge, or its memberships collapsed to 1 / C."""


class Clusterer(ClusterMixin, TransformerMixin, Estimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """The base of all clusterers. To add an algorithm, subclass it and define `cluster`.

    Each cluster's medoid then becomes its prototype, and the subclass inherits sampling, pruning, placing new
    sessions, the validity indices, `ModelBased` and `FuzzyHybrid`. A subclass with options of its own stores them in
    its own ``__init__``, as in scikit-learn; the parameters below that it leaves out keep their defaults. If it has
    an attribute `m`, that is its fuzzifier, and otherwise 2 is.

    Parameters
    ----------
    n_clusters : int or None, default 50
        How many clusters to look for.
    min_cardinality : float, default 1
        Clusters with fewer members are pruned, and their members go to the nearest survivor. The largest survives.
    measure : str or Measure, default "cbss"
        How `Sessions` are compared. A matrix is taken as it is; "precomputed" says that it will be one, so that
        scikit-learn's cross-validation splits its columns too.
    max_samples : int or None, default None
        Find the prototypes in a random sample of at most this many objects, and then place everyone. Time and
        memory are then linear in N. With None the fit is exact.
    random_state : int or None, default 0
        The seed of that sample.

    Attributes
    ----------
    labels_ : ndarray of shape (N,)
        Each object's cluster. One that `cluster` did not place goes to the nearest prototype, the first on a tie.
    memberships_ : ndarray of shape (N, C)
        Those that `cluster` gave; 0 or 1 if it gave labels.
    n_clusters_ : int
        How many clusters are left after pruning.
    medoid_indices_ : ndarray of shape (C,)
        The positions of the prototypes among the N objects.
    sample_indices_ : ndarray of shape (min(N, max_samples),)
        The positions of the sample's objects.
    n_iter_ : int
        The iterations made. `cluster` may set it, and `converged_`.
    converged_ : bool
        Whether they ended before their limit. If not, `fit` gives a `ClusteringWarning`.
    collapsed_ : bool
        Whether the memberships are all about 1 / C, so that the clusters say nothing. That gives a warning too.

    Examples
    --------
    >>> import webmine as wm
    >>> from scipy.cluster.hierarchy import fcluster, linkage
    >>> from scipy.spatial.distance import squareform
    >>> class AverageLinkage(wm.Clusterer):
    ...     def cluster(self, dissimilarities):
    ...         tree = linkage(squareform(dissimilarities), "average")
    ...         return fcluster(tree, self.n_clusters, "maxclust")
    >>> sessions = wm.Sessions.from_lists([["/a/1", "/a/2"], ["/a/2"], ["/b/1", "/b/2"], ["/b/1"]])
    >>> model = AverageLinkage(n_clusters=2).fit(sessions)
    >>> model.labels_, model.predict([["/b/3"]])
    (array([0, 0, 1, 1]), array([1]))
    """

    # For a subclass whose `__init__` does not take them.
    n_clusters: int | None = None
    min_cardinality: float = 1
    measure: str | Measure = "cbss"
    max_samples: int | None = None
    random_state: int | None = 0
    m: float = 2.0

    def __init__(
        self,
        n_clusters: int | None = 50,
        *,
        min_cardinality: float = 1,
        measure: str | Measure = "cbss",
        max_samples: int | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.min_cardinality = min_cardinality
        self.measure = measure
        self.max_samples = max_samples
        self.random_state = random_state

    def cluster(self, dissimilarities: np.ndarray) -> ArrayLike:
        """The one method that a new algorithm defines. To run any algorithm, call `fit`.

        Parameters
        ----------
        dissimilarities : ndarray of shape (N, N)
            Symmetric, with a zero diagonal. It is a copy, which the method may change.

        Returns
        -------
        array-like of shape (N,) or (N, C)
            Labels, where a negative one marks noise, or memberships from 0 to 1.
        """
        raise NotImplementedError(f"{type(self).__name__} does not define cluster(self, dissimilarities).")

    def fit(self, X: Sessions | ArrayLike | Relation, y: None = None) -> Self:
        """Find the clusters.

        Parameters
        ----------
        X : Sessions, lists of URLs, or array-like of shape (N, N)
            The sessions, or the dissimilarities of any N objects.
        y : None
            Ignored.

        Returns
        -------
        self
        """
        self._check_settings()
        everyone = as_relation(X, self.measure)
        self._sessions = everyone.sessions if isinstance(everyone, SessionRelation) else None
        self._index: SessionIndex | None = None
        self.n_features_in_, self.n_iter_, self.converged_ = everyone.n, 1, True

        self.sample_indices_ = np.arange(everyone.n)
        if self.max_samples and self.max_samples < everyone.n:
            rng = np.random.default_rng(self.random_state)
            self.sample_indices_ = np.sort(rng.choice(everyone.n, self.max_samples, replace=False))
            sample = self._prepare(everyone.subset(self.sample_indices_))
            given = self._find_prototypes(sample, copy(everyone))  # what the copy prepares is freed with it
            del sample
            distances = self._to_prototypes(everyone.columns(self._reference()), everyone.n)
        else:
            everyone = self._prepare(everyone)
            given = self._find_prototypes(everyone, everyone)
            distances = self._distances(everyone.rows(self._reference()).T)
        self._record_objective(distances)

        self.labels_ = self._labels(distances, given)
        keep = self._survivors(self.labels_, distances.shape[1])
        if not keep.all():
            self._keep_prototypes(keep)
            distances, given = distances[:, keep], None if given is None else drop_clusters(given, keep)
            self.labels_ = self._labels(distances, given)
        self.n_clusters_ = distances.shape[1]
        self.memberships_ = self._final_memberships(distances, given)
        self._warn_of_trouble()
        return self

    def transform(self, X: Sessions | ArrayLike) -> np.ndarray:
        """The distance from each new object to each prototype.

        Parameters
        ----------
        X : Sessions, lists of URLs, or array-like of shape (M, N)
            New sessions, if the model was fitted on sessions; or the dissimilarities to the N fitted objects.

        Returns
        -------
        ndarray of shape (M, C)
        """
        if not hasattr(self, "memberships_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted; call fit first.")
        X = as_objects(X)
        if not isinstance(X, Sessions):
            return self._distances(check_rows(X, self.n_features_in_, type(self).__name__)[:, self._reference()])
        if self._sessions is None:
            raise ValueError("Only a clusterer that was fitted on Sessions can place new sessions.")
        if self._index is None:
            self._index = SessionIndex(self._sessions[self._reference()], self.measure)
        return self._to_prototypes(self._index.blocks(X), len(X))

    def predict(self, X: Sessions | ArrayLike) -> np.ndarray:
        """The cluster of each new object's nearest prototype.

        Parameters
        ----------
        X : Sessions, lists of URLs, or array-like of shape (M, N)
            As for `transform`.

        Returns
        -------
        ndarray of shape (M,)
        """
        return self.transform(X).argmin(axis=1)

    def score(self, X: Sessions | ArrayLike, y: None = None) -> float:
        """Minus the mean distance to the nearest prototype. Like k-means' score, it tends to rise with C.

        Parameters
        ----------
        X : Sessions, lists of URLs, or array-like of shape (M, N)
            As for `transform`.
        y : None
            Ignored.

        Returns
        -------
        float
        """
        return -float(self.transform(X).min(axis=1).mean())

    def memberships(self, distances: np.ndarray) -> np.ndarray:
        """Memberships from distances to the prototypes: by eq. T10, or the algorithm's own equation.

        Parameters
        ----------
        distances : ndarray of shape (M, C)
            As `transform` gives them.

        Returns
        -------
        ndarray of shape (M, C)
        """
        return fuzzy_memberships(distances, self.m)

    def fitted_on(self, sessions: Sessions) -> bool:
        """Whether the model was fitted on this very object.

        Parameters
        ----------
        sessions : Sessions

        Returns
        -------
        bool
        """
        return getattr(self, "_sessions", None) is sessions

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.positive_only = self.measure == "precomputed"
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "memberships_")

    # The library's own algorithms replace some of the next six methods, so that they need no matrix or no medoids.

    def _require_distinct(self, n_clusters: int, sample: Relation) -> None:
        """Different sessions count as distinct, even where the measure puts them at distance 0."""
        distinct = sample.count_distinct()
        if distinct < n_clusters and self._sessions is not None:
            distinct = as_relation(self._sessions, self.measure).count_distinct()
        if distinct < n_clusters:
            raise ValueError(
                f"n_clusters={n_clusters} asks for more clusters than there are distinct objects ({distinct})."
            )

    def _prepare(self, relation: Relation) -> Relation:
        """The dissimilarities in the form that the algorithm reads."""
        if isinstance(relation, SessionRelation):
            require_small(relation, type(self).__name__)
            return MatrixRelation(relation.dense())
        return relation

    def _find_prototypes(self, sample: Relation, everyone: Relation) -> np.ndarray | None:
        """Store the prototypes. Returns the sample's memberships, unless they follow from the prototypes."""
        given = as_memberships(self.cluster(sample.dense().copy()), sample.n)
        self.medoid_indices_ = self.sample_indices_[find_medoids(sample, given, self.m)]
        return given

    def _reference(self) -> np.ndarray | slice:
        """The fitted objects that another one must be compared with."""
        return self.medoid_indices_

    def _distances(self, to_reference: np.ndarray) -> np.ndarray:
        """Objects x prototypes, from the objects' dissimilarities to those of `_reference`."""
        return to_reference

    def _record_objective(self, distances: np.ndarray) -> None:
        """Store `objective_`, if the algorithm has one."""

    def _keep_prototypes(self, keep: np.ndarray) -> None:
        self.medoid_indices_ = self.medoid_indices_[keep]

    def _to_prototypes(self, blocks: Iterable[tuple[slice, np.ndarray]], n: int) -> np.ndarray:
        """`_distances` for n objects that come in blocks."""
        out = None
        for block, to_reference in blocks:
            distances = self._distances(to_reference)
            if len(distances) == n:
                break
            out = np.empty((n, distances.shape[1])) if out is None else out
            out[block] = distances
        return distances if out is None else out

    def _labels(self, distances: np.ndarray, given: np.ndarray | None) -> np.ndarray:
        labels = distances.argmin(axis=1)
        if given is not None:
            placed = given.any(axis=1)
            labels[self.sample_indices_[placed]] = given[placed].argmax(axis=1)
        return labels

    def _survivors(self, labels: np.ndarray, n_clusters: int) -> np.ndarray:
        sizes = np.bincount(labels, minlength=n_clusters)
        keep = sizes >= self.min_cardinality
        keep[sizes.argmax()] = True
        return keep

    def _final_memberships(self, distances: np.ndarray, given: np.ndarray | None) -> np.ndarray:
        if given is None:
            return self.memberships(distances)
        if np.isin(given, (0, 1)).all() and given.sum(axis=1).max() <= 1:  # labels
            return (self.labels_[:, None] == np.arange(self.n_clusters_)).astype(float)
        u, placed = self.memberships(distances), given.any(axis=1)
        u[self.sample_indices_[placed]] = given[placed]
        return u

    def _warn_of_trouble(self) -> None:
        u, c = self.memberships_, self.n_clusters_
        spread = c**2 * np.einsum("ij,ij->", u, u) / u.size - 2 * c * u.mean() + 1  # the mean of (C u - 1)²
        self.collapsed_ = bool(c > 1 and spread < _COLLAPSED)
        if not self.converged_:
            warnings.warn(f"{type(self).__name__} did not converge; raise max_iter.", ClusteringWarning, stacklevel=3)
        if self.collapsed_:
            warnings.warn("Memberships collapsed to 1/C; lower m or tol.", ClusteringWarning, stacklevel=3)

    def _check_settings(self) -> None:
        for name in ("n_clusters", "max_samples"):
            if getattr(self, name) is not None:
                require_count(name, getattr(self, name))
        if not self.min_cardinality >= 0:
            raise ValueError(f"min_cardinality must be at least 0; got {self.min_cardinality!r}.")
        if not 1 < self.m < np.inf:
            raise ValueError(f"The fuzzifier m must be greater than 1; got {self.m!r}.")


class LinearClusterer(Clusterer):
    """An algorithm that computes dissimilarities as it needs them, so that its memory is linear in N."""

    def _prepare(self, relation: Relation) -> Relation:
        return super()._prepare(relation) if relation.n <= _SMALL else relation

    def _check_settings(self) -> None:
        super()._check_settings()
        require_count("n_clusters", self.n_clusters)


def require_small(relation: Relation, algorithm: str) -> None:
    advice = f"{algorithm} needs the whole matrix; set max_samples, such as max_samples=2000."
    refuse_dense(relation.n, relation.n, advice, MAX_MATRIX**2)
