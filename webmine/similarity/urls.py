"""The similarity of two URLs (eq. T1; eq. P11)."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix

from ..compilation import compiled
from ..memory import refuse_dense
from ..sessions import offsets
from .hashes import prefix_hashes


def segments(url: str) -> list[str]:
    """The non-empty parts of a path. The root page gets one empty part, so that it resembles itself alone."""
    return [part for part in url.split("/") if part] or [""]


def url_similarity(urls: Sequence[str], others: Sequence[str] | None = None) -> np.ndarray:
    r"""How much of two paths is a common beginning (eq. T1, P11).

    .. math:: SU_{ab} = \min\left(1, \frac{|a \cap b|}{\max(1, \max(|a|, |b|) - 1)}\right)

    :math:`|a|` counts a path's segments, and :math:`|a \cap b|` the leading ones that both have.

    Parameters
    ----------
    urls : list of str
        The rows.
    others : list of str, optional
        The columns; by default `urls` again.

    Returns
    -------
    ndarray of shape (len(urls), len(others))
        From 0 to 1. Pages of one folder have similarity 1.

    Examples
    --------
    >>> import webmine as wm
    >>> wm.url_similarity(["/a/b/x.html"], ["/a/b/y.html", "/a/c/y.html", "/d"]).tolist()
    [[1.0, 0.5, 0.0]]
    """
    if isinstance(urls, str) or isinstance(others, str):
        raise TypeError("url_similarity takes lists of URLs, not a single URL.")
    others = urls if others is None else others
    refuse_dense(len(urls), len(others), "Pass fewer URLs.")
    tree = UrlTree(others)
    similarity = (tree.left(urls) @ tree.right.T).toarray()
    return np.round(similarity, 14, out=similarity)  # thirds add up to 1


class UrlTree:
    """Eq. T1 as a product of two sparse matrices, `left(urls) @ right.T`, in place of a pages x pages table.

    Call max(1, segments - 1) a page's *span*, and let M be the larger span of two pages. Eq. T1 then gives 1 / M for
    each of the first M segments that they share. So there is one feature for each pair of a path prefix and a span:
    `right` marks the prefixes of a page under its own span, and `left` holds what that pair is worth to a URL.
    """

    def __init__(self, pages: Sequence[str]) -> None:
        indptr, hashes = prefix_hashes(pages)
        self._prefixes, prefix = np.unique(hashes, return_inverse=True)
        spans = np.repeat(_spans(indptr), np.diff(indptr))
        base = spans.max(initial=0) + 1
        pairs, features = np.unique(prefix * base + spans, return_inverse=True)
        self._spans = pairs % base  # of each feature
        self._first = offsets(np.bincount(pairs // base))  # where each prefix's features start
        self._pages, self._own = pages, (indptr, self._first[prefix], self._first[prefix + 1])
        self.right = csr_matrix((np.ones(len(features)), features, indptr), shape=(len(pages), len(pairs)))

    def left(self, urls: Sequence[str]) -> csr_matrix:
        """A row for each URL, which need not be one of the tree's pages."""
        return csr_matrix(self.left_arrays(urls)[::-1], shape=(len(urls), self.right.shape[1]))

    def left_arrays(self, urls: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The offsets, columns and values of `left`."""
        indptr, starts, stops = self._own if urls is self._pages else self._locate(urls)
        room = (stops - starts).sum()
        bounds, features, values = np.zeros_like(indptr), np.empty(room, dtype=np.int32), np.empty(room)
        _worth(indptr, _spans(indptr), starts, stops, self._spans, bounds, features, values)
        return bounds, features[: bounds[-1]], values[: bounds[-1]]

    def _locate(self, urls: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Where each URL's prefixes start, and where each prefix's features start and stop. An unknown one has none."""
        indptr, hashes = prefix_hashes(urls)
        at = np.searchsorted(self._prefixes, hashes)
        known = self._prefixes.take(at, mode="clip") == hashes if len(self._prefixes) else False
        return indptr, self._first[at], self._first[at + known]


def _spans(indptr: np.ndarray) -> np.ndarray:
    return np.maximum(np.diff(indptr) - 1, 1)


@compiled
def _worth(
    indptr: np.ndarray,
    spans: np.ndarray,
    starts: np.ndarray,
    stops: np.ndarray,
    feature_spans: np.ndarray,
    bounds: np.ndarray,
    features: np.ndarray,
    values: np.ndarray,
) -> None:
    """Fill the last three. Each feature of a URL's prefix is worth 1 / M, if the prefix has at most M segments."""
    count = 0
    for url in range(len(spans)):
        for prefix in range(indptr[url], indptr[url + 1]):
            depth = prefix - indptr[url] + 1
            for feature in range(starts[prefix], stops[prefix]):
                larger = max(spans[url], feature_spans[feature])
                if depth <= larger:
                    features[count], values[count] = feature, 1 / larger
                    count += 1
        bounds[url + 1] = count
