"""EASE: a linear model that predicts each page from the others."""

from typing import ClassVar

import numpy as np
from scipy.linalg import lapack
from scipy.sparse import csr_matrix, diags

from ..compilation import compiled
from ..estimator import require_count
from ..memory import blocks
from ..parallel import spread
from ..sessions import Sessions
from ..sparse import Sparse, arrays
from . import ranking
from .base import Recommender


class EASE(Recommender):
    r"""Steck's (2019) "embarrassingly shallow autoencoder": a ridge regression of each page on all the others.

    With the training sessions as the rows of :math:`V`, the weights have a closed form:

    .. math:: P = (V^\top V + \lambda I)^{-1}, \qquad B_{qp} = -P_{qp} / P_{pp}, \quad B_{pp} = 0, \qquad
              \operatorname{score}(p) = \sum_{q \in s} B_{qp} .

    That inverse takes cubic time. For a larger catalogue, each page's row of :math:`P` comes from inverting only the
    block of the pages that are most often visited with it. Every page is still modelled, in linear time and memory.

    Parameters
    ----------
    regularization : float, default=30
        :math:`\lambda`.
    max_pages : int, default=1000
        The largest catalogue that is solved exactly, in about 24 x max_pages² bytes.
    n_related : int, default=50
        Above that, the pages in each page's block.

    Attributes
    ----------
    weights_ : ndarray or sparse matrix of shape (n_pages, n_pages)
        :math:`B`; sparse above `max_pages`.

    Examples
    --------
    >>> import webmine as wm
    >>> wm.EASE().fit([["/a", "/b"], ["/a", "/b"], ["/c", "/d"]]).recommend(["/a"])
    ['/b']
    """

    _BATCH: ClassVar[int] = 1024

    def __init__(self, *, regularization: float = 30.0, max_pages: int = 1_000, n_related: int = 50) -> None:
        self.regularization = regularization
        self.max_pages = max_pages
        self.n_related = n_related

    def learn(self, sessions: Sessions) -> None:
        require_count("max_pages", self.max_pages)
        require_count("n_related", self.n_related)
        if not 0 < self.regularization < np.inf:
            raise ValueError(f"regularization must be positive; got {self.regularization!r}.")
        gram = (sessions.matrix.T @ sessions.matrix).tocsr()
        gram.setdiag(gram.diagonal() + self.regularization)
        exact = len(sessions.pages) <= self.max_pages
        self.weights_ = _exact_weights(gram) if exact else _blockwise_weights(gram, self.n_related)

    def score(self, active: Sessions, n: int) -> np.ndarray | csr_matrix:
        return self.seen(active) @ self.weights_


def _exact_weights(gram: csr_matrix) -> np.ndarray:
    cholesky = lapack.dpotrf(gram.toarray(order="F"), overwrite_a=True)[0]
    upper = lapack.dpotri(cholesky, overwrite_c=True)[0]  # the upper triangle of the inverse
    weights = np.add(upper, upper.T, order="C")
    weights /= -upper.diagonal()
    np.fill_diagonal(weights, 0)
    return weights


def _blockwise_weights(gram: csr_matrix, n_related: int) -> csr_matrix:
    # Counts are divided by the root of the other page's own, so that popular pages do not fill every block.
    inverse = ranking.keep_largest(gram @ diags(gram.diagonal() ** -0.5), n_related + 1)
    gram.sort_indices()
    spread(_invert_blocks, arrays(gram), inverse, work=inverse.nnz * n_related, shared=True)
    weights = inverse @ diags(-1 / inverse.diagonal())
    weights.setdiag(0)
    return weights


def _invert_blocks(gram: Sparse, inverse: csr_matrix, part: int, parts: int) -> None:
    """Overwrite each row of `inverse` with that row of the inverse of a block of `gram`: the block of its columns."""
    sizes, place = np.diff(inverse.indptr), np.full(inverse.shape[0], -1)
    for size in np.unique(sizes):  # blocks of one size are solved together
        alike = np.flatnonzero(sizes == size)[part::parts]
        for run in blocks(len(alike), size**2, values=2**17):
            entries = inverse.indptr[alike[run], None] + np.arange(size)
            members = inverse.indices[entries].astype(np.int64)
            squares = np.zeros((len(members), size, size))
            _gather_blocks(gram, members, place, squares)
            itself = members == alike[run, None]
            inverse.data[entries] = np.linalg.solve(squares, itself[:, :, None])[:, :, 0]


@compiled
def _gather_blocks(gram: Sparse, members: np.ndarray, place: np.ndarray, out: np.ndarray) -> None:
    """For each row of `members`, those rows and columns of `gram`. `place` is -1 for each page, before and after."""
    indptr, pages, counts = gram
    for block, chosen in enumerate(members):
        for i, member in enumerate(chosen):
            place[member] = i
        for i, member in enumerate(chosen):
            start, stop = indptr[member], indptr[member + 1]
            if stop - start < 20 * len(chosen):
                for k in range(start, stop):
                    if place[pages[k]] >= 0:
                        out[block, i, place[pages[k]]] = counts[k]
            else:  # a hub's row is too long to read through
                for j, other in enumerate(chosen):
                    k = start + np.searchsorted(pages[start:stop], other)
                    if k < stop and pages[k] == other:
                        out[block, i, j] = counts[k]
        for member in chosen:
            place[member] = -1
