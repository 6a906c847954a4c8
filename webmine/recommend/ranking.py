"""Compiled loops that keep the best few of many, with ties going to the lowest id."""

import numpy as np
from scipy.sparse import csr_matrix, vstack

from ..compilation import compiled
from ..memory import blocks
from ..sessions import offsets
from ..sparse import Sparse, arrays

EMPTY = np.iinfo(np.int64).max  # the id of a place that is not taken


@compiled
def offer(keys: np.ndarray, ids: np.ndarray, row: int | np.int64, key: float, id_: int | np.int64) -> None:
    """Keep (key, id) if it is among the least pairs of the row, which is a heap with its greatest pair first."""
    if key > keys[row, 0] or (key == keys[row, 0] and id_ > ids[row, 0]):
        return
    at, size = 0, keys.shape[1]
    while 2 * at + 1 < size:
        child = 2 * at + 1
        right = min(child + 1, size - 1)
        child += (keys[row, right] > keys[row, child]) | (
            (keys[row, right] == keys[row, child]) & (ids[row, right] > ids[row, child])
        )
        if key > keys[row, child] or (key == keys[row, child] and id_ > ids[row, child]):
            break
        keys[row, at], ids[row, at], at = keys[row, child], ids[row, child], child
    keys[row, at], ids[row, at] = key, id_


def empty_heaps(rows: int, size: int, bound: float) -> tuple[np.ndarray, np.ndarray]:
    """Heaps that take keys up to `bound`."""
    return np.full((rows, size), float(bound)), np.full((rows, size), EMPTY)


def in_order(keys: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """The heaps' ids, least pair first."""
    return np.take_along_axis(ids, np.lexsort((ids, keys), axis=1), axis=1)


def best_columns(scores: csr_matrix, n: int, excluded: Sparse, rank: np.ndarray, by_rank: np.ndarray) -> np.ndarray:
    """Rows x n: the columns of the highest positive scores, padded with -1. Ties go to the column of lowest rank."""
    heaps = empty_heaps(scores.shape[0], min(n, len(rank)), 0)
    _offer_scores(*heaps, arrays(scores), excluded[:2], rank)
    ranks = in_order(*heaps)
    return np.where(ranks == EMPTY, -1, by_rank.take(ranks, mode="clip"))


@compiled
def _offer_scores(
    keys: np.ndarray,
    ids: np.ndarray,
    scores: Sparse,
    seen: tuple[np.ndarray, np.ndarray],
    rank: np.ndarray,
) -> None:
    """Offer each row's positive scores, as (-score, the page's rank), except those of the pages that it has seen."""
    (indptr, pages, values), (seen_indptr, seen_pages) = scores, seen
    seen_by = np.full(len(rank), -1)
    for row in range(len(keys)):
        for k in range(seen_indptr[row], seen_indptr[row + 1]):
            seen_by[seen_pages[k]] = row
        for k in range(indptr[row], indptr[row + 1]):
            key = -np.rint(values[k] * 2.0**32)  # sums that differ by rounding alone are ties
            if key < 0 and key <= keys[row, 0] and seen_by[pages[k]] != row:
                offer(keys, ids, row, key, rank[pages[k]])


def keep_largest(matrix: csr_matrix, count: int) -> csr_matrix:
    """The same matrix with only the `count` largest values of each row. Ties go to the first column."""
    matrix = csr_matrix(matrix)
    return vstack([_largest(matrix[run], count) for run in blocks(matrix.shape[0], count)], format="csr")


def _largest(matrix: csr_matrix, count: int) -> csr_matrix:
    keys, columns = empty_heaps(matrix.shape[0], min(count, matrix.shape[1]), np.inf)
    _offer_entries(keys, columns, arrays(matrix))
    kept = columns != EMPTY
    return csr_matrix((-keys[kept], columns[kept], offsets(kept.sum(axis=1))), shape=matrix.shape)


@compiled
def _offer_entries(keys: np.ndarray, ids: np.ndarray, matrix: Sparse) -> None:
    indptr, columns, values = matrix
    for row in range(len(keys)):
        for k in range(indptr[row], indptr[row + 1]):
            offer(keys, ids, row, -values[k], np.int64(columns[k]))


def least_columns(values: np.ndarray, count: int) -> np.ndarray:
    """Rows x count: the columns of each row's least values, least first. Ties go to the first column."""
    heaps = empty_heaps(len(values), min(count, values.shape[1]), np.inf)
    _offer_rows(*heaps, values)
    return in_order(*heaps)


@compiled
def _offer_rows(keys: np.ndarray, ids: np.ndarray, values: np.ndarray) -> None:
    for row in range(len(values)):
        for column in range(values.shape[1]):
            if values[row, column] < keys[row, 0]:
                offer(keys, ids, row, values[row, column], column)


@compiled
def highest(values: np.ndarray, count: int) -> np.ndarray:
    """The places of up to `count` highest positive values, in no order. Ties go to the first places.

    For hundreds of winners this is faster than a heap: a histogram leaves only a few values to the heap.
    """
    top = 0.0
    for value in values:
        top = max(top, value)
    places, found = np.empty(len(values) + 1, dtype=np.int64), 0
    if top == 0:
        return places[:0]
    bins, sizes = np.empty(len(values), dtype=np.uint8), np.zeros(256, dtype=np.int64)
    for i in range(len(values)):
        bins[i] = values[i] / top * 255
    for one in bins:
        sizes[one] += 1
    cut, above = 255, 0
    while cut > 0 and above + sizes[cut] < count:
        above += sizes[cut]
        cut -= 1
    keys, border = np.zeros((1, count - above)), np.zeros((1, count - above), dtype=np.int64)
    for i, value in enumerate(values):
        places[found] = i
        found += bins[i] > cut
        if bins[i] == cut and value > 0:
            offer(keys, border, np.int64(0), -value, i)
    for k in range(count - above):
        places[found] = border[0, k]
        found += keys[0, k] < 0
    return places[:found]
