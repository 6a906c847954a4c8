"""Page similarities other than eq. T1, for the open questions of thesis 5.3.5 and chapter 7.

Each is a function of two lists of URLs that gives a matrix, dense or sparse, with values in [0, 1].
"""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix, diags

from ..sessions import Sessions
from .urls import segments

PageSimilarity = Callable[[Sequence[str], Sequence[str]], Any]


def folder_similarity(urls: Sequence[str], others: Sequence[str]) -> csr_matrix:
    r"""A page similarity in which higher folders weigh more. For :math:`k` shared leading segments it is

    .. math:: 1/2 + 1/4 + \dots + 1/2^k

    Parameters
    ----------
    urls, others : list of str
        The rows and the columns.

    Returns
    -------
    sparse matrix of shape (len(urls), len(others))
        From 0 to 1. A URL's similarity to itself is 1.

    Examples
    --------
    >>> import webmine as wm
    >>> wm.folder_similarity(["/a/b/x"], ["/a/b/y", "/a/c", "/d"]).toarray().round(2).tolist()
    [[0.75, 0.5, 0.0]]
    """

    def prefixes(url: str) -> dict[str, float]:
        parts = segments(url)
        return {"/".join(parts[:depth]): 0.5 ** (depth / 2) for depth in range(1, len(parts) + 1)}

    left, right = _vectors(urls, others, prefixes)
    return _with_identity(left @ right.T, urls, others)


def word_similarity(urls: Sequence[str], others: Sequence[str]) -> csr_matrix:
    r"""The cosine between the sets of words and numbers in two paths, wherever they stand. Extensions do not count.

    .. math:: |W_a \cap W_b| / \sqrt{|W_a| |W_b|}

    Parameters
    ----------
    urls, others : list of str
        The rows and the columns.

    Returns
    -------
    sparse matrix of shape (len(urls), len(others))
        From 0 to 1. A URL's similarity to itself is 1.

    Examples
    --------
    >>> import webmine as wm
    >>> wm.word_similarity(["/db/exam.html"], ["/os/exam.html", "/news"]).toarray().round(2).tolist()
    [[0.5, 0.0]]
    """

    def words(url: str) -> dict[str, float]:
        found = re.findall(r"[^\W\d_]+|\d+", re.sub(r"\.\w+$", "", url.lower()))
        return dict.fromkeys(found, max(1, len(set(found))) ** -0.5)

    left, right = _vectors(urls, others, words)
    return _with_identity(left @ right.T, urls, others)


def usage_similarity(sessions: Sessions) -> PageSimilarity:
    r"""Learn a page similarity: the cosine between the sets :math:`S` of sessions that hold two pages.

    .. math:: |S_a \cap S_b| / \sqrt{|S_a| |S_b|}

    Parameters
    ----------
    sessions : Sessions
        The sessions to learn from.

    Returns
    -------
    callable
        Like `folder_similarity`, to pass as `page_similarity`. An unknown page resembles itself alone.

    Examples
    --------
    >>> import webmine as wm
    >>> similarity = wm.usage_similarity(wm.Sessions.from_lists([["/a", "/b"], ["/a", "/c"]]))
    >>> similarity(["/b"], ["/a", "/c"]).toarray().round(2).tolist()
    [[0.71, 0.0]]
    """
    unit = (sessions.matrix @ diags(sessions.popularity**-0.5)).T.tocsr()
    unit.resize(len(sessions.pages) + 1, len(sessions))  # an unknown page takes the empty last row

    def similarity(urls: Sequence[str], others: Sequence[str]) -> csr_matrix:
        return _with_identity(unit[sessions.locate(urls)] @ unit[sessions.locate(others)].T, urls, others)

    return similarity


def _vectors(urls: Sequence[str], others: Sequence[str], terms: Callable[[str], dict[str, float]]) -> list[csr_matrix]:
    columns: dict[str, int] = {}
    parts = []
    terms = cache(terms)  # the two lists are often the same
    for group in (urls, others):
        rows = [terms(url) for url in group]
        indices = [columns.setdefault(term, len(columns)) for row in rows for term in row]
        parts.append(([v for row in rows for v in row.values()], indices, np.cumsum([0, *map(len, rows)])))
    return [csr_matrix(part, shape=(len(part[2]) - 1, len(columns)), dtype=float) for part in parts]


def _with_identity(similarity: csr_matrix, urls: Sequence[str], others: Sequence[str]) -> csr_matrix:
    left, right = _vectors(urls, others, lambda url: {url: 1.0})
    similarity = csr_matrix(similarity + left @ right.T)
    similarity.data.clip(max=1, out=similarity.data)
    return similarity
