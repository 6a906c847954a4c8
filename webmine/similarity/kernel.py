"""The one compiled kernel behind every session dissimilarity.

Eq. 3 and eq. 4 are both dot products of sparse feature vectors, once the weights are scaled. Features below `split`
belong to eq. 3 (see `UrlTree`); the others are the pages themselves, for eq. 4. `load` lays a few *query* sessions
out feature by feature, so that in `scan` each *target* session costs a few additions of contiguous vectors. A target
that shares no feature with any query is at exactly 1 from all, and is skipped.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

compiled = njit(cache=True, nogil=True, fastmath={"contract", "reassoc", "nsz"}, error_model="numpy")

# Similarities are rounded to 12 digits, so that ties are exact ties and zeros exact zeros in any order of summation.
_GRID = 2.0**40


class Queries(NamedTuple):
    indptr: np.ndarray  # sessions x pages
    pages: np.ndarray
    weights: np.ndarray  # entries x 2: scaled for eq. 3, and for eq. 4
    page_indptr: np.ndarray  # pages x features
    features: np.ndarray
    values: np.ndarray


class Targets(NamedTuple):
    indptr: np.ndarray  # sessions x features
    features: np.ndarray
    values: np.ndarray
    split: int
    n_features: int
    squared: bool


@compiled
def load(queries: Queries, members: np.ndarray, split: int, slot: np.ndarray, used: np.ndarray) -> np.ndarray:
    """The table of used features x members. Sets `slot[feature]` to its row, and `used[row]` to its feature."""
    indptr, pages, weights, page_indptr, features, values = queries
    rows = 0
    for member in members:
        for entry in range(indptr[member], indptr[member + 1]):
            for k in range(page_indptr[pages[entry]], page_indptr[pages[entry] + 1]):
                if slot[features[k]] < 0:
                    slot[features[k]], used[rows] = rows, features[k]
                    rows += 1
    table = np.zeros((rows, len(members)))
    for column, member in enumerate(members):
        for entry in range(indptr[member], indptr[member + 1]):
            for k in range(page_indptr[pages[entry]], page_indptr[pages[entry] + 1]):
                table[slot[features[k]], column] += weights[entry, int(features[k] >= split)] * values[k]
    return table


@compiled
def scan(
    table: np.ndarray, slot: np.ndarray, targets: Targets, among: np.ndarray, rows: np.ndarray, out: np.ndarray
) -> tuple[int, int]:
    """Go through the targets `among` until `out` is full, with a row for each that is not skipped.

    Returns the number of rows written and the number of targets passed.
    """
    indptr, features, values, split, _, squared = targets
    width, count = table.shape[1], 0
    sums = np.zeros((2, width))
    for passed, target in enumerate(among):
        if count == len(rows):
            return count, passed
        touched = False
        for k in range(np.uint64(indptr[target]), np.uint64(indptr[target + 1])):
            row = slot[np.uint32(features[k])]
            if row >= 0:
                touched, part, value = True, np.uint32(features[k] >= split), values[k]
                for column in range(width):
                    sums[part, column] += value * table[np.uint32(row), column]
        if touched:
            for column in range(width):
                similarity = min(max(sums[0, column], sums[1, column]), 1.0)  # eq. 2
                d = 1 - np.rint(similarity * _GRID) / _GRID  # eq. 5
                out[np.uint64(count), column] = d * d if squared else d
            sums[:] = 0
            rows[count] = target
            count += 1
    return count, len(among)


@compiled
def scatter(out: np.ndarray, queries: np.ndarray, rows: np.ndarray, values: np.ndarray) -> None:
    """Copy a tile into a queries x targets matrix."""
    for start in range(0, len(rows), 64):
        for column, query in enumerate(queries):
            for r in range(start, min(start + 64, len(rows))):
                out[query, np.uint64(rows[r])] = values[r, column]
