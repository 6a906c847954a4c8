"""The compiled loops behind every session dissimilarity.

Eq. T3 and eq. T4 are both dot products of sparse feature vectors, once the weights are scaled. Features below `split`
belong to eq. T3 (see `UrlTree`); the others are the pages themselves, for eq. T4. `load` lays a few *query* sessions
out feature by feature. There are then two ways to go through the *target* sessions:

- `scan` takes one target at a time, which costs a few additions of contiguous vectors. A target that shares no feature
  with any query is at exactly 1 from all, and is skipped. This suits sums and searches over many queries.
- `fill_rows` takes one query at a time, and visits the targets that hold its features. This suits a dense matrix.
"""

from typing import NamedTuple

import numpy as np

from ..compilation import compiled
from ..sparse import Sparse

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
    """Zeros that start on a cache line. Vector units read and write those faster."""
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
def _dissimilarity(by_urls: float, by_cosine: float, squared: bool) -> float:
    similarity = min(max(by_urls, by_cosine), 1.0)  # eq. T2
    d = 1 - np.rint(similarity * GRID) / GRID  # eq. T5
    return d * d if squared else d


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
                out[np.uint64(count), column] = _dissimilarity(by_urls[column], by_cosine[column], squared)
                by_urls[column], by_cosine[column] = 0, 0
            rows[count] = target
            count += 1
    return count, len(among)


@compiled
def fill_rows(
    queries: Queries, members: np.ndarray, stops: np.ndarray, targets: Targets, holders: Sparse, out: np.ndarray
) -> None:
    """Write each member's dissimilarities to the targets before its stop. `holders` is features x targets."""
    indptr, holder, values = holders
    slot, used = np.full(targets.n_features, -1, dtype=np.int32), np.empty(targets.n_features, dtype=np.int32)
    sums = aligned_zeros(2, out.shape[1])
    by_urls, by_cosine = sums[0], sums[1]
    for i, stop in enumerate(stops):
        table = load(queries, members[i : i + 1], slot, used)
        for row in range(len(table)):
            feature, weight = used[row], table[row, 0]
            slot[feature], equation = -1, np.uint64(feature >= targets.split)
            for k in range(np.uint64(indptr[feature]), np.uint64(indptr[feature + 1])):
                if holder[k] >= stop:
                    break
                sums[equation, np.uint32(holder[k])] += weight * values[k]
        for j in range(stop):
            out[i, j] = _dissimilarity(by_urls[j], by_cosine[j], targets.squared)
            by_urls[j], by_cosine[j] = 0, 0


@compiled
def mirror(matrix: np.ndarray, part: int, parts: int) -> None:
    """Copy a part of the lower half to the upper one, in squares that stay in a core's cache."""
    n, side = len(matrix), 128
    for top in range(part * side, n, parts * side):
        for left in range(top, n, side):
            for i in range(top, min(top + side, n)):
                for j in range(np.uint64(max(left, i)), np.uint64(min(left + side, n))):
                    matrix[np.uint64(i), j] = matrix[j, np.uint64(i)]
