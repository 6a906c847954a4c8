"""What the chapters' experiments share: the data, designs that fit the log, grids and stopwatches."""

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
from ..similarity.relation import as_relation, dissimilarity
from ..stats import holm, wilcoxon
from . import claims, plots, show
from .data import HANDOVER, SCHEDULER, Data, enough_sessions

T = TypeVar("T")

_SMALLEST_SAMPLE = 10
_GLANCE = 1000  # sessions that show how varied a log is
_WORTH_PROCESSES = 6  # seconds
_LEAST_SCALE = 0.25  # a design that is shrunk further gives no verdicts
_MOST_SHARED = 2 / 3  # nor does one whose every sample takes more of the log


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


class Design:
    """Training sizes that fit the log. If it is too short, sizes, cluster counts and cardinalities shrink together."""

    def __init__(self, sessions: Sessions, sizes: Sequence[int], seed: int, *, quiet: bool = False) -> None:
        if min(sizes) < _SMALLEST_SAMPLE:
            raise ValueError(f"A sample needs at least {_SMALLEST_SAMPLE} sessions; got {min(sizes)}.")
        self.sessions, self.seed, self.planned, largest = sessions, seed, list(sizes), max(sizes)
        # A sample needs a quarter as many again to test on, and some room for its random start.
        self.scale = 1.0 if largest + largest // 4 <= len(sessions) else 0.72 * len(sessions) / largest
        ends = [max(_SMALLEST_SAMPLE, min(sizes) * self.scale), largest * self.scale]
        self.sizes: list[int] = np.interp(sizes, [min(sizes), largest], ends).round().astype(int).tolist()
        if self.scale < 1 and not quiet:
            show.say(
                f"This log has {len(sessions):,} sessions, too few for samples of {largest:,}. Sample sizes shrink to "
                f"{self.scale:.1%} (at most {max(self.sizes):,}), and cluster counts and minimum cardinalities "
                f"each to {self.scale**0.5:.0%}, so that their product keeps pace.",
                "That is too little evidence for a verdict, so claims stay inconclusive." * self.too_small,
            )

    @property
    def too_small(self) -> bool:
        """Whether the design has shrunk too far, or its samples are nearly the same sessions over again."""
        repetitive = len(self.sizes) > 1 and min(self.sizes) * 1.25 > _MOST_SHARED * len(self.sessions)
        return self.scale < _LEAST_SCALE or repetitive

    def samples(self, repeat: int = 0) -> list[tuple[Sessions, Sessions]]:
        """A training and a test set for each size. Each `repeat` has other random starts."""
        return [self.sessions.sample(size, random_state=[self.seed, repeat, i]) for i, size in enumerate(self.sizes)]

    def clusters(self, planned: float, X: Sessions | np.ndarray) -> int:
        """The planned number of clusters, shrunk, and no more than half the objects or those that can be told apart."""
        distinct = as_relation(dissimilarity(X[:_GLANCE]) if isinstance(X, Sessions) else X).count_distinct()
        return min(max(2, round(planned * self.scale**0.5)), len(X) // 2, distinct)

    def cardinality(self, planned: float) -> int:
        return max(1, round(planned * self.scale**0.5))

    def judge(self, finding: claims.Finding) -> claims.Finding:
        """Add what the size of the log means for a finding."""
        if self.scale < 1:
            finding = claims.despite(finding, f"the log is short, so the design shrank to {self.scale:.1%}")
        if sum(self.sizes) * 1.25 > len(self.sessions):
            finding = claims.despite(finding, "samples overlap, which flatters p-values")
        return finding._replace(verdict=claims.OPEN) if self.too_small else finding

    def claim(self, statement: str, finding: claims.Finding, source: str, printed: str, timing: bool = False) -> None:
        """Judge and show a claim that `source` makes, where it is backed by what is `printed`."""
        show.claim(statement, self.judge(finding), source=source, published=printed, timing=timing)

    def __getstate__(self) -> dict[str, Any]:
        """A worker gets its sample as an argument, and needs only the scale."""
        return vars(self) | {"sessions": None}


def grid(experiment: Callable[..., Iterable[dict[str, Any]]], cases: Iterable[Sequence[Any]]) -> pd.DataFrame:
    """Run `experiment(*case)` for each case, and collect the rows that it yields.

    The cases go to the cluster if there is one. Otherwise they run here until it is clear that the rest is worth
    starting a process on each core.
    """
    calls = [partial(_rows, experiment, case) for case in cases]
    parts, start = [], time.perf_counter()
    while calls and not on_cluster():
        parts.append(calls.pop(0)())
        if (time.perf_counter() - start) / len(parts) * len(calls) > _WORTH_PROCESSES:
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
