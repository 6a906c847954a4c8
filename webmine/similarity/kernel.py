"""The one compiled kernel behind every session dissimilarity.

Eq. T3 and eq. T4 are both dot products of sparse feature vectors, once the weights are scaled. Features below `split`
belong to eq. T3 (see `UrlTree`); the others are the pages themselves, for eq. T4. `load` lays a few *query* sessions
out feature by feature, so that in `scan` each *target* session costs a few additions of contiguous vectors. A target
that shares no feature with any query is at exactly 1 from all, and is skipped.
"""

from typing import NamedTuple

import numpy as np

from ..compilation import compiled

# Similarities are rounded to 12 digits, so that ties are exact ties and zeros exact zeros in any order of summation.
GRID = 2.0**40


class Queries(NamedTuple):
    """Sessions as their pages, and the pages as features. `add_up` turns this form into `Targets`."""

    indptr: np.ndarray  # sessions x pages
    pages: np.ndarray
    weights: np.ndarray  # entries x 2: scaled for eq. T3, and for eq. T4
    itself: np.ndarray  # per page, its feature for eq. T4, or -1
    page_indptr: np.ndarray  # pages x features, for eq. T3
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
def add_up(sessions: Queries, bounds: np.ndarray, features: np.ndarray, values: np.ndarray, place: np.ndarray) -> None:
    """Fill a sparse matrix with each session's features, summed over its pages. `place` starts as -1 for each."""
    indptr, pages, weights, itself, page_indptr, page_features, page_values = sessions
    count = 0
    for session in range(len(indptr) - 1):
        for entry in range(indptr[session], indptr[session + 1]):
            for k in range(page_indptr[pages[entry]], page_indptr[pages[entry] + 1]):
                feature = page_features[k]
                if place[feature] < bounds[session]:
                    place[feature], features[count], values[count] = count, feature, 0
                    count += 1
                values[place[feature]] += weights[entry, 0] * page_values[k]
        for entry in range(indptr[session], indptr[session + 1]):
            if itself[pages[entry]] >= 0:
                features[count], values[count] = itself[pages[entry]], weights[entry, 1]
                count += 1
        bounds[session + 1] = count


@compiled
def aligned_zeros(rows: int, columns: int) -> np.ndarray:
    """Zeros that start on a cache line. Vector units read and write those half as fast again."""
    room = np.zeros(rows * columns + 8)
    skip = -np.int64(room.ctypes.data) % 64 // 8
    return room[skip : skip + rows * columns].reshape(rows, columns)


@compiled
def load(queries: Queries, members: np.ndarray, slot: np.ndarray, used: np.ndarray) -> np.ndarray:
    """The table of used features x members. Sets `slot[feature]` to its row, and `used[row]` to its feature."""
    indptr, pages, weights, itself, page_indptr, features, values = queries
    rows = 0
    for member in members:
        for entry in range(indptr[member], indptr[member + 1]):
            page = pages[entry]
            last = page_indptr[page + 1]
            for k in range(page_indptr[page], last + (itself[page] >= 0)):
                feature = features[k] if k < last else itself[page]
                if slot[feature] < 0:
                    slot[feature], used[rows] = rows, feature
                    rows += 1
    table = aligned_zeros(rows, len(members))
    for column, member in enumerate(members):
        for entry in range(indptr[member], indptr[member + 1]):
            page = pages[entry]
            for k in range(page_indptr[page], page_indptr[page + 1]):
                table[slot[features[k]], column] += weights[entry, 0] * values[k]
            if itself[page] >= 0:
                table[slot[itself[page]], column] = weights[entry, 1]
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
    by_urls, by_cosine = aligned_zeros(1, width)[0], aligned_zeros(1, width)[0]
    hits = np.empty(len(table) + 1, dtype=np.uint64)
    for passed, target in enumerate(among):
        if count == len(rows):
            return count, passed
        found = 0  # unsigned indices spare numba's check for negative ones
        for k in range(np.uint64(indptr[target]), np.uint64(indptr[target + 1])):
            hits[np.uint64(found)] = k
            found += slot[np.uint32(features[k])] >= 0
        for hit in range(found):
            feature, value = np.uint32(features[hits[hit]]), values[hits[hit]]
            row = np.uint32(slot[feature])
            if feature < split:
                for column in range(width):
                    by_urls[column] += value * table[row, column]  # eq. T3
            else:
                for column in range(width):
                    by_cosine[column] += value * table[row, column]  # eq. T4
        if found:
            for column in range(width):
                similarity = min(max(by_urls[column], by_cosine[column]), 1.0)  # eq. T2
                by_urls[column], by_cosine[column] = 0, 0
                d = 1 - np.rint(similarity * GRID) / GRID  # eq. T5
                out[np.uint64(count), column] = d * d if squared else d
            rows[count] = target
            count += 1
    return count, len(among)


@compiled
def scatter(out: np.ndarray, queries: np.ndarray, rows: np.ndarray, values: np.ndarray) -> None:
    """Copy a tile into a queries x targets matrix."""
    for start in range(0, len(rows), 16):
        for column, query in enumerate(queries):
            for r in range(np.uint64(start), np.uint64(min(start + 16, len(rows)))):
                out[np.uint64(query), np.uint64(rows[r])] = values[r, np.uint64(column)]


@compiled
def scatter_below(out: np.ndarray, first: int, rows: np.ndarray, values: np.ndarray) -> None:
    """Copy a tile of the triangle, whose columns start at `first`, into the lower half of a square matrix."""
    for r, row in enumerate(rows):
        for column in range(np.uint64(values.shape[1])):
            out[np.uint64(row), np.uint64(first) + column] = values[np.uint64(r), column]
