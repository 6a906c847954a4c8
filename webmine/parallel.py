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
    if shared or not on_cluster():
        # The kernels release the GIL, so threads do; and joblib polls every 10 ms, as long as many tasks take.
        parts = joblib.parallel.ThreadingBackend().effective_n_jobs(-1 if on_cluster() else n_jobs or -1)
        if parts == 1:
            return [task(*args, 0, 1)]
        with ThreadPoolExecutor(parts) as pool:
            return list(pool.map(lambda part: _on_this_thread(task, *args, part, parts), range(parts)))
    parts = 4 * backend.effective_n_jobs(n_jobs or -1)  # a worker that dies then loses little
    return submit(partial(task, *args, part, parts) for part in range(parts))


def _on_this_thread(task: Callable[..., T], *args: Any) -> T:
    """The cores are all at work, so the task spreads nothing further."""
    import joblib

    with joblib.parallel_config(backend="threading", n_jobs=1):
        return task(*args)


def on_cluster() -> bool:
    import joblib

    return type(joblib.parallel.get_active_backend()[0]).__name__ not in _LOCAL_BACKENDS


def submit(calls: Iterable[Callable[[], T]]) -> list[T]:
    """Make the calls on joblib's backend: by default, in a process on each core.

    They come with their arguments bound: joblib would park a large argument on one worker, and lose it with that.
    """
    import joblib

    return joblib.Parallel(joblib.parallel.get_active_backend()[1] or -1)(joblib.delayed(call)() for call in calls)
