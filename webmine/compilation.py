"""Compiling inner loops with numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from scipy.sparse import csr_matrix

Function = TypeVar("Function", bound=Callable[..., Any])
Sparse = tuple[np.ndarray, np.ndarray, np.ndarray]  # the row offsets, columns and values of a CSR matrix

# Sums may be reordered, so that they run on vector units. NaN and infinity keep their meaning.
_OPTIONS: dict[str, Any] = {"nogil": True, "fastmath": {"contract", "reassoc", "nsz"}, "error_model": "numpy"}


def compiled(function: Function) -> Function:
    """Compile `function` at its first call. The machine code is kept on disk, if there is a folder to write to."""
    try:
        return cast(Function, njit(function, cache=True, **_OPTIONS))
    except RuntimeError:  # the install and the home folder are read-only, as in many containers
        return cast(Function, njit(function, **_OPTIONS))


def arrays(matrix: csr_matrix) -> Sparse:
    """A sparse matrix for a compiled loop: always the same types, so that the loop is compiled once."""
    return np.asarray(matrix.indptr, np.int64), np.asarray(matrix.indices, np.int32), np.asarray(matrix.data, float)
