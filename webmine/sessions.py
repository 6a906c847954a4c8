"""Sessions: how page views are cut into visits, and how visits are stored and sampled."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_matrix

from .logs.ledger import Ledger, LogError
from .logs.views import ROOT, PageViews

if TYPE_CHECKING:
    import pandas as pd

MAX_PAGES = 2_000  # nobody reads more distinct pages without a pause; a mirroring tool does


@dataclass(frozen=True, eq=False, repr=False)
class Sessions:
    """Visits to a site, oldest first. Session k has the entries `indptr[k]:indptr[k + 1]`.

    An entry is one distinct page of one session, and a session's entries are in order of first visit.
    Indexing by a slice, positions or a mask gives `Sessions` that know only their own pages.

    >>> sessions = Sessions.from_lists([["/b", "/a", "/b"], ["/c"]])
    >>> sessions.to_lists(), sessions.visits.tolist(), sessions[1:].pages
    ([['/b', '/a'], ['/c']], [2, 1, 1], ['/c'])
    """

    pages: list[str]  #: the distinct URLs, sorted
    indptr: np.ndarray
    indices: np.ndarray  #: per entry, the position in `pages`
    visits: np.ndarray  #: per entry, how often the page was viewed
    dwell: np.ndarray | None = None  #: per entry, the seconds spent on the page
    sizes: np.ndarray | None = None  #: per page, its bytes; NaN where the log has none
    times: np.ndarray | None = None  #: per session, its first and last page view (datetime64, UTC)
    ledger: Ledger | None = None  #: what happened to each line of the log; a selection has none

    @classmethod
    def from_lists(cls, lists: Iterable[Iterable[str]]) -> Self:
        """Sessions from lists of URLs. A repeated URL counts as another visit to the page."""
        counted = []
        for urls in lists:
            if isinstance(urls, str):
                raise TypeError(f"A session is a list of URLs, not the text {urls!r}.")
            visits: dict[str, int] = {}
            for url in urls:
                visits[url] = visits.get(url, 0) + 1
            counted.append(visits)
        distinct = {url for visits in counted for url in visits}
        if odd := [url for url in distinct if not isinstance(url, str)]:
            raise TypeError(f"A URL is a string, not {odd[0]!r}.")
        position = {url: i for i, url in enumerate(sorted(distinct))}
        return cls(
            list(position),
            _offsets([len(visits) for visits in counted]),
            np.array([position[url] for visits in counted for url in visits], dtype=np.int32),
            np.array([n for visits in counted for n in visits.values()], dtype=np.int32),
        )

    def __len__(self) -> int:
        return len(self.indptr) - 1

    def __repr__(self) -> str:
        return f"<Sessions: {len(self):,} sessions over {len(self.pages):,} pages>"

    def __iter__(self) -> Iterator[list[str]]:
        return iter(self.to_lists())

    def __getitem__(self, which: int | slice | Sequence[int] | np.ndarray) -> Self:
        rows = np.atleast_1d(np.arange(len(self))[which])
        return self._select(ranges(self.indptr[rows], self.lengths[rows]), self.lengths[rows], rows)

    def keep_entries(self, keep: np.ndarray) -> Self:
        """The same sessions with only the entries where `keep` is true."""
        return self._select(np.flatnonzero(keep), np.bincount(self.owners[keep], minlength=len(self)), slice(None))

    def _select(self, entries: np.ndarray, lengths: np.ndarray, rows: np.ndarray | slice) -> Self:
        used, indices = np.unique(self.indices[entries], return_inverse=True)
        return type(self)(
            [self.pages[i] for i in used.tolist()],
            _offsets(lengths),
            indices.astype(np.int32),
            self.visits[entries],
            None if self.dwell is None else self.dwell[entries],
            None if self.sizes is None else self.sizes[used],
            None if self.times is None else self.times[rows],
        )

    @cached_property
    def lengths(self) -> np.ndarray:
        """The number of distinct pages in each session."""
        return np.diff(self.indptr)

    @cached_property
    def owners(self) -> np.ndarray:
        """The session that each entry belongs to."""
        return np.repeat(np.arange(len(self)), self.lengths)

    @cached_property
    def popularity(self) -> np.ndarray:
        """The number of sessions that hold each page."""
        return np.bincount(self.indices, minlength=len(self.pages))

    @cached_property
    def positions(self) -> dict[str, int]:
        """Each URL's position in `pages`."""
        return {url: i for i, url in enumerate(self.pages)}

    @cached_property
    def matrix(self) -> csr_matrix:
        """Sessions x pages, 1 where the session holds the page: the thesis's V."""
        return self.weighted(np.ones(len(self.indices)))

    def weighted(self, values: np.ndarray) -> csr_matrix:
        """Sessions x pages, from one value per entry."""
        return csr_matrix((values, self.indices, self.indptr), shape=(len(self), len(self.pages))).sorted_indices()

    def locate(self, urls: Iterable[str]) -> np.ndarray:
        """Each URL's position in `pages`, or -1."""
        return np.array([self.positions.get(url, -1) for url in urls], dtype=np.int64)

    def to_lists(self) -> list[list[str]]:
        """Each session's distinct pages, in order of first visit."""
        urls, bounds = [self.pages[i] for i in self.indices.tolist()], self.indptr.tolist()
        return [urls[start:stop] for start, stop in zip(bounds, bounds[1:], strict=False)]

    def to_frame(self) -> "pd.DataFrame":
        """A row per entry: session, page, visits and, for sessions from a log, seconds, start and end."""
        import pandas as pd

        page = np.array(self.pages, dtype=object)[self.indices]
        frame = pd.DataFrame({"session": self.owners, "page": page, "visits": self.visits})
        if self.times is not None:
            start, end = (pd.to_datetime(column, utc=True) for column in self.times[self.owners].T)
            frame = frame.assign(seconds=self.dwell, start=start, end=end)
        return frame

    def sample(self, size: int, *, random_state: int | Sequence[int] = 0) -> tuple[Self, Self]:
        """`size` consecutive sessions from a random start, and the next quarter as many to test on (thesis 3.1.1)."""
        span = size + max(1, size // 4)
        if size < 1 or span > len(self):
            raise ValueError(f"A sample of {size:,} and its test set need {span:,} sessions; there are {len(self):,}.")
        start = np.random.default_rng(random_state).integers(len(self) - span + 1)
        return self[start : start + size], self[start + size : start + span]


def _offsets(lengths: ArrayLike) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The ranges from each start, one after another.

    >>> ranges(np.array([5, 0]), np.array([2, 3]))
    array([5, 6, 0, 1, 2])
    """
    return np.arange(lengths.sum()) + np.repeat(starts - np.cumsum(lengths) + lengths, lengths)


def timeout_seconds(timeout: str | timedelta) -> float:
    """Read a duration such as "45min", "1.5 h" or "90s". A bare number is refused, since its unit is unknown."""
    units = {"s": 1, "m": 60, "h": 3600, "d": 86_400}
    form = r"\s*(\d+\.?\d*)\s*(s|sec|second|m|min|minute|h|hr|hour|d|day)s?\s*"
    match = re.fullmatch(form, str(timeout).lower())
    seconds = float(match[1]) * units[match[2][0]] if match and "ms" not in match[0] else 0
    seconds = timeout.total_seconds() if isinstance(timeout, timedelta) else seconds
    if seconds <= 0:
        raise ValueError(f"timeout must be a positive duration with a unit, such as '45min'; got {timeout!r}.")
    return seconds


def sessionize(
    views: PageViews,
    *,
    timeout: str | timedelta = "45min",
    min_pages: int = 3,
    max_pages: int = MAX_PAGES,
    keep_root: bool = False,
) -> Sessions:
    """Cut page views into sessions (thesis 2.1.4). `load_sessions` describes the options."""
    limit = timeout_seconds(timeout)
    if min_pages < 1:
        raise ValueError(f"min_pages must be at least 1; got {min_pages}.")
    keep = views.page != (0 if views.pages[0] == ROOT and not keep_root else -1)
    visitor, time, page = views.visitor[keep], views.time[keep], views.page[keep]

    gaps = np.diff(time, prepend=0) / 1000
    opens = (np.diff(visitor, prepend=-1) != 0) | (gaps > limit)
    session, first, last = np.cumsum(opens) - 1, np.flatnonzero(opens), np.flatnonzero(np.roll(opens, -1))
    # Nothing follows a session's last view, so it gets the mean of the others.
    seconds = np.maximum(np.roll(gaps, -1), 1)
    seconds[last] = 0
    seconds[last] = np.maximum(np.bincount(session, seconds) / np.maximum(last - first, 1), 1)

    key = session * len(views.pages) + page
    _, seen_at, entry, visits = np.unique(key, return_index=True, return_inverse=True, return_counts=True)
    order = np.argsort(seen_at)
    lengths = np.bincount(session[seen_at], minlength=len(first))
    times = np.column_stack([time[first], time[last]]).astype("datetime64[ms]")
    dwell = np.bincount(entry, seconds)[order]
    every = Sessions(views.pages, _offsets(lengths), page[seen_at[order]], visits[order], dwell, views.sizes, times)

    by_end = np.lexsort((page[first], time[first], time[last]))
    short, long = lengths < min_pages, lengths > max(min_pages, max_pages)
    kept = every[by_end[~(short | long)[by_end]]]
    dropped = {
        "root page": len(keep) - len(page),
        f"in a session of under {min_pages} pages": short[session].sum(),
        f"in a session of over {max_pages:,} pages": long[session].sum(),
    }
    ledger = views.ledger.drop(dropped)
    if not len(kept):
        advice = views.advice or "Lower min_pages, or give a longer log."
        raise LogError(
            f"Nothing survives cleaning: no session has {min_pages} to {max_pages:,} pages. {advice}\n{ledger}"
        )
    return Sessions(kept.pages, kept.indptr, kept.indices, kept.visits, kept.dwell, kept.sizes, kept.times, ledger)
