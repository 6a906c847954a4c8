"""Page similarities other than eq. 1, for the open questions of thesis 5.3.5 and chapter 7.

Each is a function of two lists of URLs that gives a matrix, dense or sparse, with values in [0, 1].
"""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix, diags

from ..sessions import Sessions
from .urls import segments

PageSimilarity = Callable[[Sequence[str], Sequence[str]], Any]


def folder_similarity(urls: Sequence[str], others: Sequence[str]) -> csr_matrix:
    """Higher folders weigh more: a shared first segment gives 1/2, a second adds 1/4, and so on."""

    def prefixes(url: str) -> dict[str, float]:
        parts = segments(url)
        return {"/".join(parts[:depth]): 0.5 ** (depth / 2) for depth in range(1, len(parts) + 1)}

    left, right = _vectors(urls, others, prefixes)
    return _with_identity(left @ right.T, urls, others)


def word_similarity(urls: Sequence[str], others: Sequence[str]) -> csr_matrix:
    """The cosine between the sets of words and numbers in two paths, wherever they stand. Extensions do not count."""

    def words(url: str) -> dict[str, float]:
        found = re.findall(r"[^\W\d_]+|\d+", re.sub(r"\.\w+$", "", url.lower()))
        return dict.fromkeys(found, max(1, len(set(found))) ** -0.5)

    left, right = _vectors(urls, others, words)
    return _with_identity(left @ right.T, urls, others)


def usage_similarity(sessions: Sessions) -> PageSimilarity:
    """A page similarity learnt from `sessions`: the cosine between the sets of sessions that hold two pages."""
    unit = (sessions.matrix @ diags(sessions.popularity**-0.5)).T.tocsr()
    unit.resize(len(sessions.pages) + 1, len(sessions))  # an unknown page takes the empty last row

    def similarity(urls: Sequence[str], others: Sequence[str]) -> csr_matrix:
        return _with_identity(unit[sessions.locate(urls)] @ unit[sessions.locate(others)].T, urls, others)

    return similarity


def _vectors(urls: Sequence[str], others: Sequence[str], terms: Callable[[str], dict[str, float]]) -> list[csr_matrix]:
    columns: dict[str, int] = {}
    parts = []
    for group in (urls, others):
        rows = [terms(url) for url in group]
        indices = [columns.setdefault(term, len(columns)) for row in rows for term in row]
        parts.append(([v for row in rows for v in row.values()], indices, np.cumsum([0, *map(len, rows)])))
    return [csr_matrix(part, shape=(len(part[2]) - 1, len(columns)), dtype=float) for part in parts]


def _with_identity(similarity: csr_matrix, urls: Sequence[str], others: Sequence[str]) -> csr_matrix:
    left, right = _vectors(urls, others, lambda url: {url: 1.0})
    return similarity.maximum(left @ right.T).minimum(1).tocsr()
