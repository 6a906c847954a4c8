"""Spreading work over all cores or, inside `joblib.parallel_config`, over `n_jobs` threads or a cluster."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

T = TypeVar("T")

_WORTH_SPREADING = 2_000_000
_LOCAL_BACKENDS = ("LokyBackend", "ThreadingBackend", "MultiprocessingBackend", "SequentialBackend")


def spread(task: Callable[..., T], *args: Any, work: float, shared: bool = False) -> list[T]:
    """The results of `task(*args, part, parts)` for each part.

    `work` is roughly the number of values touched. A `shared` task needs this process's memory, and gets threads.
    """
    if work < _WORTH_SPREADING:
        return [task(*args, 0, 1)]
    import joblib

    backend, n_jobs = joblib.parallel.get_active_backend()
    local = type(backend).__name__ in _LOCAL_BACKENDS
    if local or shared:
        # The kernels release the GIL, so threads do; and joblib polls every 10 ms, as long as many tasks take.
        parts = joblib.parallel.ThreadingBackend().effective_n_jobs(n_jobs if local and n_jobs else -1)
        with ThreadPoolExecutor(parts) as pool:
            return list(pool.map(lambda part: task(*args, part, parts), range(parts)))
    parts = 4 * backend.effective_n_jobs(n_jobs or -1)  # a worker that dies then loses little
    return submit((partial(task, *args, part, parts) for part in range(parts)), n_jobs or -1)


def submit(calls: Iterable[Callable[[], T]], n_jobs: int | None = None) -> list[T]:
    """Make the calls on joblib's backend.

    They come with their arguments bound: joblib would park a large argument on one worker, and lose it with that.
    """
    import joblib

    return joblib.Parallel(n_jobs=n_jobs)(joblib.delayed(call)() for call in calls)
