"""How visits are stored, selected and sampled."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise, repeat
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import ArrayLike

from ..logs.ledger import Ledger

if TYPE_CHECKING:
    import pandas as pd
    from scipy.sparse import csr_matrix


@dataclass(frozen=True, eq=False, repr=False)
class Sessions:
    r"""Visits to a site, oldest first. Get them from `load_sessions` or `Sessions.from_lists`.

    A *click* is one page view. An *entry* is one distinct page of one session. Session k has the clicks
    ``click_indptr[k]:click_indptr[k + 1]``, in the order in which they were made, and the entries
    ``indptr[k]:indptr[k + 1]``, in order of first visit. The thesis's methods see only `matrix`:

    .. math:: V_{kj} = \begin{cases} 1 & \text{if session } k \text{ holds page } j \\ 0 & \text{otherwise} \end{cases}

    Indexing by a slice, positions or a mask gives `Sessions` that know only their own pages.

    Attributes
    ----------
    pages : list of str, of length n_pages
        The distinct URLs, sorted.
    indptr : ndarray of shape (n_sessions + 1,)
        Where each session's entries start.
    indices : ndarray of shape (n_entries,)
        Each entry's position in `pages`.
    visits : ndarray of shape (n_entries,)
        How often the entry's page was viewed.
    dwell : ndarray of shape (n_entries,), or None
        The seconds spent on the entry's page. None for data without times.
    sizes : ndarray of shape (n_pages,), or None
        Each page's bytes; NaN where the log has none.
    times : ndarray of shape (n_sessions, 2), or None
        Each session's first and last click (datetime64, UTC). None for data without times.
    ledger : Ledger or None
        What happened to each line of the source. A selection has none.
    clicks : ndarray of shape (n_clicks,)
        Each click's position in `pages`.
    ordered : bool
        False if the source does not record the order of a session's clicks, as MSWeb does not.

    Examples
    --------
    >>> import webmine as wm
    >>> sessions = wm.Sessions.from_lists([["/b", "/a", "/b"], ["/c"]])
    >>> sessions.to_lists()
    [['/b', '/a'], ['/c']]
    >>> sessions.to_clicks()
    [['/b', '/a', '/b'], ['/c']]
    >>> sessions[1:].pages
    ['/c']
    """

    pages: list[str]
    indptr: np.ndarray
    indices: np.ndarray
    visits: np.ndarray
    dwell: np.ndarray | None = None
    sizes: np.ndarray | None = None
    times: np.ndarray | None = None
    ledger: Ledger | None = None
    clicks: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=np.int32))
    ordered: bool = True

    def __post_init__(self) -> None:
        if not len(self.clicks):  # without an order, a page's views follow each other
            object.__setattr__(self, "clicks", np.repeat(self.indices, self.visits))

    @classmethod
    def from_lists(cls, lists: Iterable[Iterable[str | int]]) -> Self:
        """Sessions from lists of clicks.

        Parameters
        ----------
        lists : iterable of lists of str or int
            Each session's clicks in order, as URLs or item ids. The id 7 becomes the page ``"7"``.
        """
        urls: list[str] = []
        lengths = []
        for session in lists:
            if isinstance(session, str):
                raise TypeError(f"A session is a list of URLs, not the text {session!r}.")
            names = [_page_name(item) for item in session]
            urls += names
            lengths.append(len(names))
        position = {url: i for i, url in enumerate(sorted(set(urls)))}
        clicks = np.array([position[url] for url in urls], dtype=np.int32)
        return cls.from_clicks(list(position), clicks, offsets(lengths))

    @classmethod
    def from_clicks(
        cls, pages: list[str], clicks: np.ndarray, click_indptr: np.ndarray, seconds: np.ndarray | None = None
    ) -> Self:
        """Sessions from arrays, with all of `pages` kept whether clicked or not.

        Parameters
        ----------
        pages : list of str
            The distinct URLs, sorted.
        clicks : ndarray of shape (n_clicks,)
            Positions in `pages`, session after session.
        click_indptr : ndarray of shape (n_sessions + 1,)
            Where each session's clicks start.
        seconds : ndarray of shape (n_clicks,), optional
            The time spent after each click.
        """
        clicks = clicks.astype(np.int32, copy=False)
        pair = _owners(click_indptr) * len(pages) + clicks
        _, first_click, entry, visits = np.unique(pair, return_index=True, return_inverse=True, return_counts=True)
        order = np.argsort(first_click)
        first_click = first_click[order]
        dwell = None if seconds is None else np.bincount(entry, seconds)[order]
        indptr = np.searchsorted(first_click, click_indptr)
        return cls(pages, indptr, clicks[first_click], visits[order].astype(np.int32), dwell, clicks=clicks)

    def __len__(self) -> int:
        return len(self.indptr) - 1

    def __repr__(self) -> str:
        return f"<Sessions: {len(self):,} sessions over {len(self.pages):,} pages>"

    def __iter__(self) -> Iterator[list[str]]:
        return iter(self.to_lists())

    @property
    def shape(self) -> tuple[int, int]:
        """The shape of `matrix`. With it, scikit-learn splits sessions as it does the rows of an array."""
        return len(self), len(self.pages)

    def __getitem__(self, which: int | slice | Sequence[int] | np.ndarray) -> Self:
        rows = np.atleast_1d(np.arange(len(self))[which])
        entries = ranges(self.indptr[rows], self.lengths[rows])
        clicks = ranges(self.click_indptr[rows], self.click_lengths[rows])
        return self._select(rows, self.lengths[rows], entries, clicks)

    def keep_entries(self, keep: np.ndarray) -> Self:
        """The same sessions with only the entries where `keep`, of shape (n_entries,), is true, and their clicks."""
        lengths = np.bincount(self.owners[keep], minlength=len(self))
        return self._select(slice(None), lengths, keep, keep[self.click_entries])

    def _select(self, rows: np.ndarray | slice, lengths: np.ndarray, entries: np.ndarray, clicks: np.ndarray) -> Self:
        indices = self.indices[entries]
        used = np.bincount(indices, minlength=len(self.pages)) > 0
        new_position = np.cumsum(used, dtype=np.int32) - 1
        return type(self)(
            pages=[self.pages[i] for i in np.flatnonzero(used).tolist()],
            indptr=offsets(lengths),
            indices=new_position[indices],
            visits=self.visits[entries],
            dwell=None if self.dwell is None else self.dwell[entries],
            sizes=None if self.sizes is None else self.sizes[used],
            times=None if self.times is None else self.times[rows],
            clicks=new_position[self.clicks[clicks]],
            ordered=self.ordered,
        )

    @cached_property
    def lengths(self) -> np.ndarray:
        """The number of distinct pages in each session."""
        return np.diff(self.indptr)

    @cached_property
    def owners(self) -> np.ndarray:
        """The session that each entry belongs to."""
        return _owners(self.indptr)

    @cached_property
    def click_indptr(self) -> np.ndarray:
        """Where each session's clicks start in `clicks`, and where the last one's end."""
        return offsets(self.visits)[self.indptr]

    @cached_property
    def click_lengths(self) -> np.ndarray:
        """The number of clicks in each session."""
        return np.diff(self.click_indptr)

    @cached_property
    def click_owners(self) -> np.ndarray:
        """The session that each click belongs to."""
        return _owners(self.click_indptr)

    @cached_property
    def click_entries(self) -> np.ndarray:
        """The entry that each click belongs to."""
        pairs = self.owners * len(self.pages) + self.indices
        order = np.argsort(pairs)
        return order[np.searchsorted(pairs[order], self.click_owners * len(self.pages) + self.clicks)]

    @cached_property
    def popularity(self) -> np.ndarray:
        """The number of sessions that hold each page."""
        return np.bincount(self.indices, minlength=len(self.pages))

    @cached_property
    def positions(self) -> dict[str, int]:
        """Each URL's position in `pages`."""
        return dict(zip(self.pages, range(len(self.pages)), strict=True))

    @cached_property
    def matrix(self) -> "csr_matrix":
        """Sessions x pages, 1 where the session holds the page: the thesis's V."""
        return self.weighted(np.ones(len(self.indices)))

    def weighted(self, values: np.ndarray) -> "csr_matrix":
        """Sessions x pages, from one value per entry."""
        from scipy.sparse import csr_matrix  # here, so that `webmine sessions` starts without SciPy

        return csr_matrix((values, self.indices, self.indptr), shape=(len(self), len(self.pages))).sorted_indices()

    def locate(self, urls: Iterable[str]) -> np.ndarray:
        """Each URL's position in `pages`, or -1."""
        return np.fromiter(map(self.positions.get, urls, repeat(-1)), dtype=np.int64)

    def to_lists(self) -> list[list[str]]:
        """Each session's distinct pages, in order of first visit."""
        return self._urls(self.indices, self.indptr)

    def to_clicks(self) -> list[list[str]]:
        """Each session's page views in order, repeats included."""
        return self._urls(self.clicks, self.click_indptr)

    def _urls(self, positions: np.ndarray, indptr: np.ndarray) -> list[list[str]]:
        urls = [self.pages[i] for i in positions.tolist()]
        return [urls[start:stop] for start, stop in pairwise(indptr.tolist())]

    def to_frame(self) -> "pd.DataFrame":
        """A row per entry: session, page, visits, then seconds, start and end if there are times, then steps.

        `steps` says which clicks of its session went to the page: for a, b, a the rows have "1 3" and "2".
        It is left out where the order is unknown.
        """
        import pandas as pd

        page = np.array(self.pages, dtype=object)[self.indices]
        frame = pd.DataFrame({"session": self.owners, "page": page, "visits": self.visits})
        if self.times is not None:
            start, end = (pd.to_datetime(column, utc=True) for column in self.times[self.owners].T)
            frame = frame.assign(seconds=self.dwell, start=start, end=end)
        if self.ordered:
            step = np.arange(len(self.clicks)) - self.click_indptr[self.click_owners] + 1
            steps = list(map(str, step[np.argsort(self.click_entries, kind="stable")].tolist()))
            frame["steps"] = [" ".join(steps[start:stop]) for start, stop in pairwise(offsets(self.visits).tolist())]
        return frame

    def sample(self, size: int, *, random_state: int | Sequence[int] = 0) -> tuple[Self, Self]:
        """`size` consecutive sessions from a random start, and the next quarter as many to test on (thesis 3.1.1)."""
        span = size + max(1, size // 4)
        if size < 1 or span > len(self):
            raise ValueError(f"A sample of {size:,} and its test set need {span:,} sessions; there are {len(self):,}.")
        start = np.random.default_rng(random_state).integers(len(self) - span + 1)
        return self[start : start + size], self[start + size : start + span]

    def shuffled(self, *, random_state: int | Sequence[int] = 0) -> Self:
        """The same pages dealt out to the sessions at random: a control in which there is nothing to find.

        Each session keeps its number of pages, its times and its pattern of returns (a, b, a may become x, y, x).
        Each page keeps the number of sessions that hold it. What is lost is which pages go together, and their order.
        """
        from .shuffling import shuffle_entries

        indices = shuffle_entries(self.indices, self.indptr, self.owners, np.random.default_rng(random_state))
        return replace(self, indices=indices, clicks=indices[self.click_entries], ledger=None)


def _page_name(item: str | int) -> str:
    if isinstance(item, bool) or not isinstance(item, str | int | np.integer):
        raise TypeError(f"A page is a URL or an integer id, not {item!r}.")
    return str(item)


def _owners(indptr: np.ndarray) -> np.ndarray:
    return np.repeat(np.arange(len(indptr) - 1), np.diff(indptr))


def offsets(lengths: ArrayLike) -> np.ndarray:
    """Where each run starts when runs of these lengths follow each other, and where the last one ends.

    >>> offsets([2, 3])
    array([0, 2, 5])
    """
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The ranges from each start, one after another.

    >>> ranges(np.array([5, 0]), np.array([2, 3]))
    array([5, 6, 0, 1, 2])
    """
    return np.arange(lengths.sum()) + np.repeat(starts - np.cumsum(lengths) + lengths, lengths)
