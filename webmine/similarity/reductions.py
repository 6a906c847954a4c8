"""Compiled loops that fold one tile of dissimilarities into a running result.

In the tiles of a triangle, a row beyond the last column stands for two ordered pairs, and any other row for one.
"""

import numpy as np

from ..compilation import compiled


@compiled
def gaussian(values: np.ndarray, alpha: float) -> None:
    """Replace each d by exp(-alpha d²), to 12 digits. Unlike a call to exp, this series runs on vector units."""
    flat = values.reshape(-1)
    for i in range(len(flat)):
        x = max(-alpha * flat[i] * flat[i], -40.0) / 128
        x2 = x * x
        x4 = x2 * x2
        low = 1 + x + x2 * (1 / 2 + x * (1 / 6)) + x4 * (1 / 24 + x * (1 / 120) + x2 * (1 / 720 + x * (1 / 5040)))
        flat[i] = (low + x4 * x4 * (1 / 40_320 + x * (1 / 362_880) + x2 * (1 / 3_628_800))) ** 128


@compiled
def add_products(
    out: np.ndarray, weights: np.ndarray, columns: np.ndarray, rows: np.ndarray, values: np.ndarray, offset: float
) -> None:
    """Add (value - offset) x weight to both objects of each pair. `out` and `weights` are vectors x objects."""
    first, width = columns[0], len(columns)
    for k in range(len(weights)):
        own, total = weights[k, first : first + width], np.zeros(width)
        for r, row in enumerate(rows):
            across, weight = 0.0, weights[k, row] * (row >= first + width)
            for column in range(width):
                value = values[r, column] - offset
                across += value * own[column]
                total[column] += value * weight
            out[k, row] += across
        for column in range(width):
            out[k, first + column] += total[column]


@compiled
def add_counts(
    bins: np.ndarray,
    copies: np.ndarray,
    columns: np.ndarray,
    rows: np.ndarray,
    values: np.ndarray,
    low: float,
    high: float,
) -> tuple[float, float]:
    """Count the ordered pairs within [low, high] into `bins`, whose columns are count, least and greatest value.

    Returns the number of pairs below `low`, and of all pairs in the tile.
    """
    own, below, seen = copies[columns[0] : columns[-1] + 1], 0.0, 0.0
    scale, all_own = (len(bins) - 1) / (high - low) if high > low else 0.0, own.sum()
    inside = np.empty(len(own) + 1, dtype=np.int64)
    for r, row in enumerate(rows):
        weight = copies[row] * (2 if row > columns[-1] else 1)
        under, at_top, reached = 0.0, 0.0, 0.0
        for column in range(len(own)):
            under += own[column] if values[r, column] < low else 0.0
            at_top += own[column] if values[r, column] == high else 0.0
            reached += own[column] if values[r, column] <= high else 0.0
        below, seen = below + weight * under, seen + weight * all_own
        if at_top:  # often a huge tie at 1
            count_value(bins[-1], high, weight * at_top)
        if reached > under + at_top:
            found = 0
            for column in range(len(own)):
                inside[found] = column
                found += (values[r, column] >= low) & (values[r, column] < high)
            for k in range(found):
                value = values[r, inside[k]]
                b = int((value - low) * scale)
                bins[b, 0] += weight * own[inside[k]]
                bins[b, 1], bins[b, 2] = min(bins[b, 1], value), max(bins[b, 2], value)
    return below, seen


@compiled
def count_value(one_bin: np.ndarray, value: float, count: float) -> None:
    one_bin[0] += count
    one_bin[1], one_bin[2] = min(one_bin[1], value), max(one_bin[2], value)


@compiled
def add_paired(out: np.ndarray, weights: np.ndarray, which: np.ndarray, rows: np.ndarray, values: np.ndarray) -> None:
    """Add (value - 1) x weight to each column's total, where column c uses the vector `weights[which[c]]`."""
    for r, row in enumerate(rows):
        for column in range(len(which)):
            out[column] += (values[r, column] - 1) * weights[which[column], row]


@compiled
def add_to_rows(out: np.ndarray, weights: np.ndarray, rows: np.ndarray, values: np.ndarray, offset: float) -> None:
    """Add (value - offset) x its column's weight to each row's total."""
    for r, row in enumerate(rows):
        total = 0.0
        for column in range(len(weights)):
            total += (values[r, column] - offset) * weights[column]
        out[row] += total


@compiled
def paired_rows(matrix: np.ndarray, objects: np.ndarray, weights: np.ndarray, which: np.ndarray) -> np.ndarray:
    out = np.empty(len(objects))
    for k in range(len(objects)):
        total, row, vector = 0.0, matrix[objects[k]], weights[which[k]]
        for j in range(len(row)):
            total += row[j] * vector[j]
        out[k] = total
    return out


@compiled
def submatrix(matrix: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """`matrix[np.ix_(rows, columns)]`, several times faster."""
    out = np.empty((len(rows), len(columns)))
    for i in range(len(rows)):
        row = matrix[rows[i]]
        for j in range(len(columns)):
            out[i, j] = row[np.uint64(columns[j])]
    return out
