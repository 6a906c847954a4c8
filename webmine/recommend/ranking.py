"""Compiled loops that keep the best few of many, with ties going to the lowest id."""

import numpy as np

from ..similarity.kernel import compiled

EMPTY = np.iinfo(np.int64).max  # the id of a place that is not taken


@compiled
def offer(keys: np.ndarray, ids: np.ndarray, row: int, key: float, id_: int) -> None:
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


@compiled
def offer_scores(
    keys: np.ndarray,
    ids: np.ndarray,
    scores: tuple[np.ndarray, np.ndarray, np.ndarray],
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
