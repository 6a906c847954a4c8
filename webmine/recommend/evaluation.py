"""Hiding pages of test sessions, and scoring a recommender on finding them (thesis 2.5.2)."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

import numpy as np

from ..estimator import require_count
from ..sessions import Sessions
from .base import Recommender, as_sessions

if TYPE_CHECKING:
    import pandas as pd

Protocol = Literal["random", "last"]


def hide_pages(
    sessions: Sessions, *, hide: float = 0.2, protocol: Protocol = "random", random_state: int | None = 0
) -> tuple[Sessions, Sessions]:
    """Split each session into its visible and its hidden pages: max(1, round(hide x pages)) of them.

    "random" hides any pages, as the thesis does. "last" hides the final ones, which is what a live site faces.

    >>> [part.to_lists() for part in hide_pages(Sessions.from_lists([["/a", "/b", "/c"]]), protocol="last")]
    [[['/a', '/b']], [['/c']]]
    """
    if not 0 < hide < 1:
        raise ValueError(f"hide is a share between 0 and 1; got {hide!r}.")
    if protocol not in ("random", "last"):
        raise ValueError(f"protocol must be 'random' or 'last'; got {protocol!r}.")
    owners = sessions.owners
    counts = np.maximum(1, np.rint(hide * sessions.lengths))
    hidden = np.arange(len(owners)) >= (sessions.indptr[1:] - counts)[owners]
    if protocol == "random":
        hidden = hidden[np.lexsort((np.random.default_rng(random_state).random(len(owners)), owners))]
    return sessions.keep_entries(~hidden), sessions.keep_entries(hidden)


def evaluate(
    recommender: Recommender,
    test: Sessions | Iterable[Iterable[str]],
    *,
    hide: float = 0.2,
    top_n: int = 5,
    protocol: Protocol = "random",
    random_state: int | None = 0,
) -> "pd.DataFrame":
    """A row per test session: precision, recall, f1, mae and r (eq. 21-24) of a fitted recommender.

    One `random_state` hides the same pages from every recommender. A hidden page that training never saw is a miss,
    and an empty list has precision 0. Lower is better for mae, and higher for the others.
    """
    import pandas as pd

    require_count("top_n", top_n)
    visible, hidden = hide_pages(as_sessions(test), hide=hide, protocol=protocol, random_state=random_state)
    lists = recommender.recommend_batch(visible, top_n)
    hits = np.array([len(set(urls).intersection(wanted)) for urls, wanted in zip(lists, hidden, strict=True)])
    given, wanted = np.array([len(urls) for urls in lists]), np.maximum(hidden.lengths, 1)
    recall = hits / wanted  # eq. 22
    return pd.DataFrame(
        {
            "precision": hits / np.maximum(given, 1),  # eq. 23
            "recall": recall,
            "f1": 2 * hits / (given + wanted),  # eq. 21
            "mae": 1 - hits / (given + wanted - hits),  # eq. 24
            "r": recall / np.maximum(given, 1),
        }
    )
