"""The exact median of all pairwise dissimilarities, by counting and without storing them."""

import numpy as np

from ..parallel import spread
from . import reductions
from .relation import Relation

_BINS = 2**15


def median(relation: Relation) -> float:
    """The median over all pairs i < j; 0 for a single object.

    A sample gives a narrow range that should hold the median. One pass counts the pairs below the range and bins
    those inside it. If the median's bin holds several values, that bin is the next pass's range.
    """
    n = relation.n
    if n < 2:
        return 0.0
    if relation.most_are_one():
        return 1.0
    # Among all n² ordered pairs, the diagonal's zeros come first and every other value comes twice.
    pairs = n * (n - 1) // 2
    ranks = [n + 2 * ((pairs - 1) // 2), n + 2 * (pairs // 2)]
    low, high = _likely_range(relation)
    first = _count(relation, low, high)
    return float(np.mean([_select(relation, rank, *first) for rank in set(ranks)]))


def _likely_range(relation: Relation) -> tuple[float, float]:
    rng = np.random.default_rng(0)  # decides only how many passes are needed
    objects = rng.permutation(relation.n)[: min(max(32, relation.n // 32), 1024)]
    sample = [
        relation.rows(some)[:, :: relation.n // 512 + 1] for some in np.array_split(objects, len(objects) // 33 + 1)
    ]
    margin = min(0.5, 0.9 / np.sqrt(len(objects)))
    low, high = np.quantile(np.concatenate(sample), [0.5 - margin, 0.5 + margin], method="nearest")
    return float(low), float(high)


def _select(relation: Relation, rank: int, below: float, bins: np.ndarray) -> float:
    while True:
        b = np.searchsorted(below + np.cumsum(bins[:, 0]), rank, side="right")
        if rank < below or b == len(bins):  # the sample misled
            low, high = 0.0, 2 * relation.rows([0]).max() + 1
            while (found := _count(relation, low, high))[1][:, 0].sum() <= rank:
                high *= 1024
            below, bins = found
        elif bins[b, 1] == bins[b, 2]:
            return bins[b, 1]
        else:
            below, bins = _count(relation, bins[b, 1], bins[b, 2])


def _count(relation: Relation, low: float, high: float) -> tuple[float, np.ndarray]:
    """The number of ordered pairs below `low`, and bins of (count, least, greatest) for those up to `high`."""
    copies = np.bincount(relation.groups).astype(float)
    below, seen, parts = zip(*spread(_count_part, relation, copies, low, high, work=len(copies) ** 2), strict=True)
    stacked = np.array(parts)
    bins = np.column_stack([stacked[..., 0].sum(axis=0), stacked[..., 1].min(axis=0), stacked[..., 2].max(axis=0)])
    skipped = relation.n**2 - sum(seen)  # all at exactly 1, which no session dissimilarity exceeds
    if skipped and low <= 1 <= high:
        bins = np.vstack([bins, [skipped, 1, 1]])
    return sum(below), bins


def _count_part(
    relation: Relation, copies: np.ndarray, low: float, high: float, part: int, parts: int
) -> tuple[float, float, np.ndarray]:
    bins = np.tile([0, np.inf, -np.inf], (min(_BINS, 8 * relation.n), 1))
    counts = [reductions.add_counts(bins, copies, *tile, low, high) for tile in relation.triangle(part, parts)]
    return sum(below for below, _ in counts), sum(seen for _, seen in counts), bins
