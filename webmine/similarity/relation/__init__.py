"""All pairwise dissimilarities of N objects, behind one interface: from a matrix, or computed from sessions."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...sessions import Sessions
from ..measures import Measure
from .base import Relation
from .matrix import MatrixRelation
from .sessions import SessionRelation

__all__ = ["MatrixRelation", "Relation", "SessionRelation", "as_objects", "as_relation", "dissimilarity"]


def dissimilarity(sessions: Sessions, measure: str | Measure = "cbss") -> np.ndarray:
    r"""The dissimilarity of every two sessions (eq. T2 to T5, P10 to P14).

    For sessions :math:`a` and :math:`b`, with the similarity :math:`SU` of `url_similarity`, the thesis's measure is

    .. math:: R_{ab} = 1 - \max\left(\frac{\sum_{i \in a} \sum_{j \in b} SU_{ij}}{|a| |b|},
        \frac{|a \cap b|}{\sqrt{|a| |b|}}\right)

    It is no metric: different sessions can be at 0. The matrix takes 8 N² bytes, and over 30,000 sessions are refused.

    Parameters
    ----------
    sessions : Sessions
        N sessions, none of them empty.
    measure : str or Measure, default "cbss"
        One of `MEASURES`; see `Measure`.

    Returns
    -------
    ndarray of shape (N, N)
        Symmetric, from 0 to 1, with a zero diagonal.

    Examples
    --------
    >>> import webmine as wm
    >>> sessions = wm.Sessions.from_lists([["/a/x", "/b/x"], ["/a/y"], ["/c"]])
    >>> wm.dissimilarity(sessions)[0].tolist()
    [0.0, 0.5, 1.0]
    """
    if not isinstance(sessions, Sessions):
        raise TypeError("dissimilarity takes Sessions; make them from lists of URLs with Sessions.from_lists.")
    return SessionRelation(sessions, measure).dense()


def as_objects(X: Any) -> Any:
    """`Sessions` in place of lists of URLs; anything else as it is."""
    if isinstance(X, list | tuple) and any(isinstance(next(iter(row), 0), str) for row in X if np.iterable(row)):
        return Sessions.from_lists(X)
    return X


def as_relation(X: Sessions | ArrayLike | Relation, measure: str | Measure = "cbss") -> Relation:
    """Check the input once. A `Relation` can be passed wherever sessions or a matrix can."""
    if measure != "precomputed":
        measure = Measure.of(measure)
    if isinstance(X, Relation):
        return X
    objects = as_objects(X)
    if not isinstance(objects, Sessions):
        return MatrixRelation(objects)
    if measure == "precomputed":
        raise ValueError("measure='precomputed' needs a matrix, and these are sessions.")
    return SessionRelation(objects, measure)
