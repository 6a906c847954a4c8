"""Sparse matrices as three plain arrays, which is how compiled loops take them."""

import numpy as np
from scipy.sparse import csr_matrix

from .compilation import compiled

Sparse = tuple[np.ndarray, np.ndarray, np.ndarray]  # the row offsets, columns and values of a CSR matrix


def arrays(matrix: csr_matrix) -> Sparse:
    """Always the same types, so that a loop is compiled once."""
    return np.asarray(matrix.indptr, np.int64), np.asarray(matrix.indices, np.int32), np.asarray(matrix.data, float)


def product(left: Sparse, right: Sparse, width: int, *, highest: bool = False) -> Sparse:
    """`left @ right`, of `width` columns. With `highest`, each value is the highest of its terms and not their sum.

    SciPy goes through both matrices twice, and its checks take longer than one visitor's product.
    """
    (indptr, inner, _), right_indptr = left, right[0]
    room = min((right_indptr[inner + 1] - right_indptr[inner]).sum(), (len(indptr) - 1) * width) + 1
    bounds, columns, values = np.zeros_like(indptr), np.empty(room, dtype=np.int32), np.empty(room)
    _multiply(left, right, highest, (bounds, columns, values), np.zeros(width), np.full(width, -1))
    return bounds, columns[: bounds[-1]], values[: bounds[-1]]


@compiled
def _multiply(
    left: Sparse, right: Sparse, highest: bool, out: Sparse, totals: np.ndarray, last_row: np.ndarray
) -> None:
    """Fill `out`. For each column, `totals` starts as 0, and `last_row`, the last row that had it, as -1."""
    (indptr, inner, factors), (right_indptr, right_columns, right_values) = left, right
    bounds, columns, values = out
    count = 0
    for row in range(len(indptr) - 1):
        for i in range(indptr[row], indptr[row + 1]):
            for k in range(np.uint64(right_indptr[inner[i]]), np.uint64(right_indptr[inner[i] + 1])):
                column, term = np.uint32(right_columns[k]), factors[i] * right_values[k]
                totals[column] = max(totals[column], term) if highest else totals[column] + term
                columns[np.uint64(count)] = column
                count += last_row[column] != row
                last_row[column] = row
        for k in range(np.uint64(bounds[row]), np.uint64(count)):
            column = np.uint32(columns[k])
            values[k], totals[column] = totals[column], 0
        bounds[row + 1] = count
