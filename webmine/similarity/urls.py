"""The similarity of two URLs (thesis eq. 1; paper eq. 11)."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix

from ..sessions import ranges

MAX_DENSE = 900_000_000  # values in one array: 30,000 x 30,000, which is 7.2 GB


def refuse_dense(rows: int, columns: int, advice: str, limit: int = MAX_DENSE) -> None:
    if rows * columns > limit:
        raise ValueError(f"A dense matrix of {rows:,} x {columns:,} is past the limit of {limit:,} values. {advice}")


def segments(url: str) -> list[str]:
    """The non-empty parts of a path. The root page gets one empty part, so that it resembles itself alone."""
    return [part for part in url.split("/") if part] or [""]


def url_similarity(urls: Sequence[str], others: Sequence[str] | None = None) -> np.ndarray:
    """Eq. 1 for each of `urls` (rows) and each of `others` (columns; by default `urls` again).

    It is the number of leading segments that two paths share, over the longer one's segments less one, at most 1.

    >>> url_similarity(["/a/b/x.html"], ["/a/b/y.html", "/a/c/y.html", "/d"]).tolist()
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
    """Eq. 1 as a product of two sparse matrices, `left(urls) @ right.T`, in place of a pages x pages table.

    Call max(1, segments - 1) a page's *span*, and let M be the larger span of two pages. Eq. 1 then gives 1 / M for
    each of the first M segments that they share. So there is one feature for each pair of a path prefix and a span:
    `right` marks the prefixes of a page under its own span, and `left` holds what that pair is worth to a URL.
    """

    def __init__(self, pages: Sequence[str]) -> None:
        self._nodes: dict[tuple[int, str], int] = {}
        page, node, _, span = self._walk(pages, grow=True)
        self._base = span.max(initial=0) + 1
        self._keys, feature = np.unique(node * self._base + span, return_inverse=True)
        self.right = csr_matrix((np.ones(len(page)), (page, feature)), shape=(len(pages), len(self._keys)))

    def left(self, urls: Sequence[str]) -> csr_matrix:
        """A row for each URL, which need not be one of the tree's pages."""
        url, node, depth, span = self._walk(urls, grow=False)
        first = np.searchsorted(self._keys, node * self._base)
        count = np.searchsorted(self._keys, (node + 1) * self._base) - first
        feature = ranges(first, count)
        larger = np.maximum(np.repeat(span, count), self._keys[feature] % self._base)
        counts = np.repeat(depth, count) <= larger
        indptr = np.searchsorted(np.repeat(url, count)[counts], np.arange(len(urls) + 1))
        return csr_matrix((1 / larger[counts], feature[counts], indptr), shape=(len(urls), len(self._keys)))

    def _walk(self, urls: Sequence[str], grow: bool) -> np.ndarray:
        """For each known prefix of each URL: the URL's position, the prefix's node, its depth and the URL's span."""
        nodes, steps = self._nodes, []
        for i, url in enumerate(urls):
            parts, node = segments(url), -1
            span = max(1, len(parts) - 1)
            for depth, part in enumerate(parts, 1):
                node = nodes.setdefault((node, part), len(nodes)) if grow else nodes.get((node, part), -1)
                if node < 0:
                    break
                steps += [i, node, depth, span]
        return np.array(steps, dtype=np.int64).reshape(-1, 4).T
