"""What the chapters' experiments share: the data, grids, stopwatches and tables of tests."""

import os
import pickle
import tempfile
import time
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

import joblib
import numpy as np
import pandas as pd

from ..cluster.base import ClusteringWarning
from ..datasets.loading import load_sessions
from ..datasets.simulation import planted_groups, simulate
from ..logs.views import PageViews
from ..parallel import on_cluster, submit
from ..recommend.base import Recommender
from ..recommend.evaluation import evaluate
from ..sessions import Sessions
from ..similarity.relation import dissimilarity
from ..stats import holm, wilcoxon
from . import plots, show
from .data import HANDOVER, SCHEDULER, Data, enough_sessions

T = TypeVar("T")

_WORTH_PROCESSES = 6  # seconds


@cache
def page_views(data: str) -> tuple[PageViews, str]:
    """The cleaned log and its label. A build has read it already, and hands both over."""
    if folder := os.environ.get(HANDOVER):
        return pickle.loads(Path(folder, "views.pickle").read_bytes())
    source = Data([data])
    return source.views, source.label


def open_data(data: str, timeout: str, min_pages: int) -> Sessions:
    """Load a chapter's sessions, say on the page which they are, and set up plots and workers."""
    plots.use_style()
    warnings.simplefilter("ignore", ClusteringWarning)  # chapters report these from the models
    warnings.filterwarnings("ignore", "A worker stopped")  # joblib replaces one that has grown, and loses nothing
    if address := os.environ.get(SCHEDULER):
        from distributed import Client

        warnings.filterwarnings("ignore", "Sending large graph")  # see `submit`
        Client(address, timeout=20)
        joblib.parallel_config(backend="dask", n_jobs=-1)
    views, label = page_views(data)
    sessions = enough_sessions(views, timeout, min_pages)
    show.banner(label, f"{len(sessions):,} sessions over {len(sessions.pages):,} pages.")
    if not folders_discriminate(sessions):
        show.say(
            "Most visits here stay among the pages of one folder, which the thesis's measure takes to be the same.",
            "Its clusters will say little; the measure BSS of chapters 8 and 10 compares the pages themselves.",
        )
    return sessions


def folders_discriminate(sessions: Sessions) -> bool:
    """False for a site such as a blog with all its posts in one folder, where eq. 1 finds most sessions alike."""
    return bool(np.median(dissimilarity(sessions[:: len(sessions) // 300 + 1])) > 0.25)


def planted_sessions(seed: int, visits: int = 12_000) -> tuple[Sessions, np.ndarray]:
    """A small simulated term with each session's true group, for questions that no real log can settle."""
    with tempfile.TemporaryDirectory() as folder:
        simulate(path := Path(folder, "access.log"), visits=visits, seed=seed)
        sessions = load_sessions(path)
    return sessions, planted_groups(sessions, visits=visits, seed=seed)


def planted_sample(
    planted: tuple[Sessions, np.ndarray], groups: int, size: int, seed: Sequence[int]
) -> tuple[Sessions, np.ndarray]:
    """`size` sessions from each of `groups` planted groups, drawn among the groups that are large enough."""
    (sessions, truth), rng = planted, np.random.default_rng(seed)
    names, counts = np.unique(truth, return_counts=True)
    drawn = [
        rng.choice(np.flatnonzero(truth == name), size, replace=False)
        for name in rng.choice(names[counts >= size], groups, replace=False)
    ]
    chosen = np.sort(np.concatenate(drawn))
    return sessions[chosen], truth[chosen]


def grid(experiment: Callable[..., Iterable[dict[str, Any]]], cases: Iterable[Sequence[Any]]) -> pd.DataFrame:
    """Run `experiment(*case)` for each case, and collect the rows that it yields.

    The cases go to the cluster if there is one. Otherwise they run here until it is clear that the rest is worth
    starting a process on each core.
    """
    calls = [partial(_rows, experiment, case) for case in cases]
    parts, start = [], time.perf_counter()
    while calls and not on_cluster():
        parts.append(calls.pop(0)())
        if (time.perf_counter() - start) / len(parts) * (len(calls) - 1) > _WORTH_PROCESSES:
            break
    parts += submit(calls) if calls else []
    return pd.DataFrame([row for rows in parts for row in rows])


def _rows(experiment: Callable[..., Iterable[dict[str, Any]]], case: Sequence[Any]) -> list[dict[str, Any]]:
    with (
        joblib.parallel_config(backend="threading", n_jobs=-1),
        warnings.catch_warnings(action="ignore", category=ClusteringWarning),
    ):
        return list(experiment(*case))


def mean_f1(recommender: Recommender, test: Sessions, seed: int, **options: Any) -> float:
    """The mean F1 of `evaluate`, which takes the `options`."""
    return float(evaluate(recommender, test, random_state=seed, **options)["f1"].mean())


def timed(function: Callable[..., T], *args: Any, repeats: int = 3) -> tuple[T, float]:
    """The result of a first, warming call, and the median seconds of `repeats` further ones on this machine."""
    with joblib.parallel_config(backend="threading", n_jobs=-1):
        result, seconds = function(*args), []
        for _ in range(repeats):
            start = time.perf_counter()
            function(*args)
            seconds.append(time.perf_counter() - start)
    return result, float(np.median(seconds))


def hypothesis_table(hypotheses: Iterable[tuple[str, pd.Series, pd.Series, Any]]) -> pd.DataFrame:
    """Wilcoxon's test for each (statement, a, b, alternative), with Holm's correction over the whole table."""
    rows = []
    for statement, a, b, alternative in hypotheses:
        known = np.isfinite(a.to_numpy(float) + b.to_numpy(float))
        test = wilcoxon(a[known], b[known], alternative=alternative) if known.any() else wilcoxon([0], [0])
        rows.append((statement, test.n, test.statistic, test.critical_value, test.effect_size, test.pvalue))
    table = pd.DataFrame(rows, columns=["alternative hypothesis", "n", "T", "critical T", "effect", "p"])
    return table.assign(**{"Holm's p": holm(table["p"])})
