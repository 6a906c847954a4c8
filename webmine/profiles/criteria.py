"""The thesis's four criteria of a profile's quality (eq. 27-39), and WAVP. Each is in [0, 1], and higher is better.

An empty profile has no coherence, distinctness, strength or WAVP: they are NaN.
"""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from scipy.sparse import issparse

from ..sessions import Sessions
from ..similarity.pages import PageSimilarity
from ..similarity.urls import url_similarity
from .profile import weight_matrix

Weights = Mapping[str, float]


def coherence(profile: Weights, *, weighted: bool = False, page_similarity: PageSimilarity = url_similarity) -> float:
    """The mean similarity of the profile's pairs of pages (eq. 27); 1 for a single page.

    With `weighted`, two pages also need similar weights to count as similar (eq. 32-35).

    >>> round(coherence({"/a/x": 1.0, "/a/y": 0.5, "/b": 0.5}), 2)
    0.33
    """
    if len(profile) < 2:
        return 1.0 if profile else np.nan
    j, k = np.triu_indices(len(profile), 1)
    weights, similarity = np.array(list(profile.values())), _dense(page_similarity, list(profile))[j, k]
    closeness = 1 - np.abs(weights[j] - weights[k]) if weighted else None
    return float(_relatedness(similarity[None], closeness, np.array([0]))[0])


def distinctness(
    p: Weights,
    q: Weights,
    *,
    crisp: bool = False,
    weighted: bool = False,
    page_similarity: PageSimilarity = url_similarity,
) -> float:
    """1 - the mean similarity of a page of `p` and a page of `q` (eq. 29).

    With `crisp`, the share of their pages that only one of them has (eq. 28). With `weighted`, eq. 36-39.

    >>> p, q = {"/a/x": 1.0, "/b": 1.0}, {"/a/y": 1.0}
    >>> distinctness(p, q), distinctness(p, q, crisp=True)
    (0.5, 1.0)
    """
    return float(distinctness_matrix([p, q], crisp=crisp, weighted=weighted, page_similarity=page_similarity)[0, 1])


def distinctness_matrix(
    profiles: Sequence[Weights],
    *,
    crisp: bool = False,
    weighted: bool = False,
    page_similarity: PageSimilarity = url_similarity,
) -> np.ndarray:
    """`distinctness` for all pairs of profiles."""
    if crisp and weighted:
        raise ValueError("Crisp distinctness has no weight-aware form; choose crisp or weighted.")
    out = np.full((len(profiles), len(profiles)), np.nan)
    filled = np.flatnonzero([len(profile) for profile in profiles])
    positions = {url: i for i, url in enumerate(dict.fromkeys(url for profile in profiles for url in profile))}
    matrix = weight_matrix([profile for profile in profiles if profile], positions)
    if crisp:
        matrix.data[:] = 1
        shared = (matrix @ matrix.T).toarray()
        out[np.ix_(filled, filled)] = 1 - shared / (shared.diagonal()[:, None] + shared.diagonal() - shared)
    elif len(filled):
        similarity = _dense(page_similarity, list(positions))
        for row, a in enumerate(filled):  # this profile's pages against those of itself and all later ones at once
            start, stop = matrix.indptr[row : row + 2]
            pairs = similarity[matrix.indices[start:stop]][:, matrix.indices[start:]]
            closeness = 1 - np.abs(matrix.data[start:stop, None] - matrix.data[start:]) if weighted else None
            out[a, filled[row:]] = out[filled[row:], a] = 1 - _relatedness(
                pairs, closeness, matrix.indptr[row:-1] - start
            )
    return out


def _relatedness(similarity: np.ndarray, closeness: np.ndarray | None, starts: np.ndarray) -> np.ndarray:
    """For each group of columns of page pairs: the mean similarity or, with `closeness`, eq. 33 and 37's product."""
    counts = np.diff(starts, append=similarity.shape[1]) * len(similarity)

    def mean(values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(np.atleast_2d(values).sum(axis=0), starts) / counts

    if closeness is None:
        return mean(similarity)
    product, both = mean(similarity * closeness), mean(similarity) * mean(closeness)  # eq. 34 and 38
    # Eq. 35 and 39 are Lin's concordance. Its denominator, two variances and a squared difference, is this.
    spread = mean(similarity**2 + closeness**2) - 2 * both
    concordance = np.divide(2 * (product - both), spread, out=np.ones_like(spread), where=spread > 1e-12)
    return product * (np.clip(concordance, -1, 1) + 1) / 2


def _dense(page_similarity: PageSimilarity, urls: list[str]) -> np.ndarray:
    similarity = page_similarity(urls, urls)
    return similarity.toarray() if issparse(similarity) else np.asarray(similarity, dtype=float)


def strength(profile: Weights) -> float:
    """The mean weight of the profile's pages (eq. 30).

    >>> strength({"/a": 1.0, "/b": 0.5})
    0.75
    """
    return sum(profile.values()) / len(profile) if profile else np.nan


def coverage(profile: Weights, others: Iterable[Weights], sessions: Sessions) -> float:
    """The profile's pages that none of the `others` has, as a share of all pages in the sample (eq. 31)."""
    return len(set(profile).difference(*others)) / len(sessions.pages)


def wavp(profile: Weights, sessions: Sessions) -> float:
    """Weighted average visit percentage (our reading): how much of the profile's weight a session holds.

    The mean is over the sessions that hold any of its pages.

    >>> wavp({"/a": 1.0, "/b": 1.0}, Sessions.from_lists([["/a", "/b"], ["/a"], ["/c"]]))
    0.75
    """
    held = sessions.matrix @ weight_matrix([profile], sessions.positions).toarray()[0]
    return float(held[held > 0].mean() / sum(profile.values())) if held.any() else np.nan
