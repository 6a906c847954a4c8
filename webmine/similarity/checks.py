"""Checking that an array is a dissimilarity matrix."""

import numpy as np
from numpy.typing import ArrayLike

from ..parallel import spread
from .kernel import compiled

_TOLERANCE = 1e-6  # relative; enough for a matrix that was computed in single precision


def check_matrix(X: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The matrix in double precision and its row sums, or an error that names what is wrong with it."""
    try:
        matrix = np.asarray(X, dtype=np.float64)
    except (TypeError, ValueError):
        raise TypeError("Pass Sessions (see Sessions.from_lists) or a dense, square dissimilarity matrix.") from None
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or not matrix.size:
        raise ValueError(f"A dissimilarity matrix must be square and not empty; got shape {matrix.shape}.")
    matrix = np.ascontiguousarray(matrix.T if matrix.flags.f_contiguous else matrix)
    parts = spread(_survey, matrix, work=matrix.size, shared=True)
    totals, asymmetry, negative = (np.sum(column, axis=0) for column in zip(*parts, strict=True))
    if not np.isfinite(totals).all() or not np.isfinite(asymmetry):
        raise ValueError("The dissimilarity matrix holds NaN or infinite values.")
    diagonal = matrix.diagonal()
    if not (asymmetry or negative or diagonal.any()):
        return matrix, totals

    slack = _TOLERANCE * np.abs(matrix).max()
    if diagonal.min() > slack and (diagonal >= matrix.mean(axis=1)).all():
        raise ValueError("This looks like a similarity matrix, since its diagonal is high. Pass 1 - similarity.")
    if np.abs(matrix - matrix.T).max() > slack:
        raise ValueError("The dissimilarity matrix is not symmetric.")
    if matrix.min() < -slack:
        raise ValueError("The dissimilarity matrix holds negative values.")
    if np.abs(diagonal).max() > slack:
        raise ValueError(
            "The diagonal of a dissimilarity matrix must be 0. If this is a similarity, pass 1 - similarity."
        )
    matrix = np.maximum((matrix + matrix.T) / 2, 0)
    np.fill_diagonal(matrix, 0)
    return matrix, matrix.sum(axis=1)


@compiled
def _survey(matrix: np.ndarray, part: int, parts: int) -> tuple[np.ndarray, float, float]:
    """One pass over a part of the matrix: row sums, total asymmetry and total of negative values."""
    n, side = len(matrix), 128
    totals, twin, asymmetry, negative = np.zeros(n), np.empty((side, side + 8)), 0.0, 0.0
    for top in range(part * side, n, parts * side):
        for left in range(top, n, side):
            height, width = min(side, n - top), min(side, n - left)
            for j in range(width):
                below, total = matrix[left + j, top : top + height], 0.0
                for i in range(height):
                    twin[i, j] = below[i]
                    total += below[i]
                totals[left + j] += total if left > top else 0.0
            for i in range(height):
                row, total = matrix[top + i, left : left + width], 0.0
                for j in range(width):
                    total += row[j]
                    asymmetry += abs(row[j] - twin[i, j])
                    negative += abs(row[j]) - row[j]
                totals[top + i] += total
    return totals, asymmetry, negative
