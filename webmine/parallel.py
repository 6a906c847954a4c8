"""Spreading work over threads or, inside `joblib.parallel_config`, over that backend's workers."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

T = TypeVar("T")

_WORTH_SPREADING = 2_000_000


def spread(task: Callable[..., T], *args: Any, work: float, shared: bool = False) -> list[T]:
    """The results of `task(*args, part, parts)` for each part.

    `work` is roughly the number of values touched. A `shared` task needs this process's memory, and gets threads.
    """
    if work < _WORTH_SPREADING:
        return [task(*args, 0, 1)]
    import joblib

    backend, n_jobs = joblib.parallel.get_active_backend(prefer="threads", require="sharedmem" if shared else None)
    parts = backend.effective_n_jobs(n_jobs or -1)
    if getattr(backend, "supports_sharedmem", False):
        # joblib polls for results every 10 ms, which is as long as many of these tasks take.
        with ThreadPoolExecutor(parts) as pool:
            return list(pool.map(lambda part: task(*args, part, parts), range(parts)))
    parts *= 4  # a worker that dies then loses little
    return joblib.Parallel(n_jobs=n_jobs or -1)(joblib.delayed(task)(*args, part, parts) for part in range(parts))
