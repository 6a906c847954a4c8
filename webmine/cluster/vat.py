"""Visual assessment of cluster tendency: orders in which clusters show as dark blocks on the diagonal."""

import numpy as np
from numpy.typing import ArrayLike

from ..compilation import compiled
from ..sessions import Sessions
from ..similarity.relation import as_relation


def vat(D: ArrayLike | Sessions) -> tuple[np.ndarray, np.ndarray]:
    r"""Visual assessment of tendency: an order in which clusters show as dark blocks on the diagonal.

    It is Prim's. From an end of the largest dissimilarity, the next object is the nearest to those placed, :math:`I`:

    .. math:: \arg\min_{j \notin I} \min_{i \in I} D_{ij}

    Parameters
    ----------
    D : array-like of shape (N, N), or Sessions
        Dissimilarities. It takes N² steps.

    Returns
    -------
    matrix : ndarray of shape (N, N)
        The dissimilarities, reordered.
    order : ndarray of shape (N,)
        The object in each row.

    Examples
    --------
    >>> import webmine as wm
    >>> wm.vat([[0, 1, 0.2], [1, 0, 0.9], [0.2, 0.9, 0]])[1]
    array([0, 2, 1])
    """
    matrix = as_relation(D).dense()
    order, _ = _prim(matrix)
    return matrix[np.ix_(order, order)], order


def ivat(D: ArrayLike | Sessions) -> tuple[np.ndarray, np.ndarray]:
    r"""Improved `vat`: each dissimilarity becomes the longest step on the easiest path between the two objects.

    .. math:: D'_{ij} = \min_{\text{paths}} \max_{(k, l) \in \text{path}} D_{kl}

    Parameters
    ----------
    D : array-like of shape (N, N), or Sessions
        Dissimilarities. It takes N² steps.

    Returns
    -------
    matrix : ndarray of shape (N, N)
        The path distances, in `vat`'s order.
    order : ndarray of shape (N,)
        The object in each row.

    Examples
    --------
    >>> import webmine as wm
    >>> wm.ivat([[0, 1, 0.2], [1, 0, 0.9], [0.2, 0.9, 0]])[0][0].tolist()
    [0.0, 0.2, 0.9]
    """
    matrix = as_relation(D).dense()
    order, steps = _prim(matrix)
    out = np.empty_like(matrix)
    _longest_steps(steps, out)
    return out, order


def _prim(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The order in which objects join the minimum spanning tree, and the length of the edge that joins each."""
    n = len(matrix)
    order, steps = np.full(n, matrix.argmax() // n), np.zeros(n)
    gap, inside = np.full(n, np.inf), np.zeros(n, dtype=bool)
    for k in range(1, n):
        inside[order[k - 1]] = True
        np.minimum(gap, matrix[order[k - 1]], out=gap)
        gap[inside] = np.inf
        order[k] = gap.argmin()
        steps[k] = gap[order[k]]
    return order, steps


@compiled
def _longest_steps(steps: np.ndarray, out: np.ndarray) -> None:
    """In Prim's order, the easiest path between two positions has the longest of the steps between them."""
    for i in range(len(steps)):
        out[i, i] = 0
        for j in range(i):
            out[i, j] = max(out[i - 1, j], steps[i])
        longest = 0.0
        for j in range(i + 1, len(steps)):
            longest = max(longest, steps[j])
            out[i, j] = longest
