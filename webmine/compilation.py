"""Compiling inner loops with numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered, so that they run on vector units. NaN and infinity keep their meaning.
_OPTIONS: dict[str, Any] = {"nogil": True, "fastmath": {"contract", "reassoc", "nsz"}, "error_model": "numpy"}


def compiled(function: Function) -> Function:
    """Compile `function` at its first call. The machine code is kept on disk, if there is a folder to write to."""
    try:
        return cast(Function, njit(function, cache=True, **_OPTIONS))
    except RuntimeError:  # the install and the home folder are read-only, as in many containers
        return cast(Function, njit(function, **_OPTIONS))
