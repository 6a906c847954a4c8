"""From a source, be it a path or a name, to sessions."""

from collections.abc import Collection
from datetime import timedelta
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from ..logs.files import Source, as_list
from ..logs.ledger import LogError
from ..logs.privacy import mask_pages
from ..logs.views import PageViews
from ..sessions import Sessions, sessionize, timeout_seconds
from .named import DOWNLOADS, SIMULATED, download
from .session_files import exclude_pages, read_session_files
from .simulation import simulated_log


def locate(source: Source) -> list[Path]:
    """The paths of a source, after simulating or downloading the data sets that it names."""
    paths = []
    for name in as_list(source):
        if name == SIMULATED:
            paths.append(simulated_log())
        elif name in DOWNLOADS:
            paths.append(download(name))
        elif name and Path(name).expanduser().exists():
            paths.append(Path(name))
        else:
            names = [SIMULATED, *DOWNLOADS]
            close = get_close_matches(name, names, n=1)
            hint = f"Did you mean {close[0]!r}?" if close else f"The data sets are {', '.join(names)}."
            raise LogError(f"{name!r}: there is no such file, folder or data set. {hint}")
    return paths


def read_views(source: Source, **options: Any) -> PageViews:
    """The page views of a log, a session file or a named data set. `load_sessions` describes the options."""
    paths = locate(source)
    views = None if options.get("pattern") else read_session_files(paths, day_first=options.get("day_first"))
    if views is None:
        from ..logs.cleaning import read_page_views

        return read_page_views(paths, **options)
    if options.get("exclude"):
        views = exclude_pages(views, options["exclude"], options.get("include") or ())
    return mask_pages(views, show_rare_pages=bool(options.get("show_rare_pages"))) if options.get("mask") else views


def load_sessions(
    source: Source = SIMULATED,
    *,
    timeout: str | timedelta = "45min",
    min_pages: int | None = None,
    max_pages: int | None = None,
    keep_root: bool = False,
    keep_query: Collection[str] | None = None,
    pattern: str | None = None,
    day_first: bool | None = None,
    allow_proxy: bool = False,
    site: str | None = None,
    exclude: Collection[str] = (),
    include: Collection[str] = (),
    mask: bool = False,
    show_rare_pages: bool = False,
) -> Sessions:
    r"""Read access logs, clean them and cut them into sessions (thesis 2.1), or read ready-made sessions.

    In a log, a visitor's page view at time :math:`t_i` starts a new session if

    .. math:: t_i - t_{i-1} > \text{timeout}

    Ready-made sessions (one a line, a table with a session id, MSWeb, webmine's exports) are never cut, and
    none is dropped unless `min_pages` or `max_pages` is given.

    Parameters
    ----------
    source : str, path or list of those
        Files, folders or names of data sets, such as ``"simulated"`` and ``"msweb"``.
    timeout : str or timedelta
        A longer pause between a visitor's page views starts a new session.
    min_pages : int, optional
        Sessions with fewer distinct pages are dropped. For a log the default is 3.
    max_pages : int, optional
        Sessions with more are a robot's, and are dropped. For a log the default is 2,000.
    keep_root : bool
        Keep a log's home page, which nearly every session holds.
    keep_query : list of str, optional
        The query keys that are part of a page's name; the rest of a query is dropped.
    pattern : str, optional
        A regular expression for an unknown format; see `read_log`.
    day_first : bool, optional
        Settles dates such as 03/04/2024.
    allow_proxy : bool
        Accept a log in which visitors share a few addresses.
    site : str, optional
        The site to read, where the log holds several.
    exclude : list of str
        Paths that are no pages, such as ``"/api/*"``.
    include : list of str
        Paths that are pages, whatever the rules say.
    mask : bool
        Hide the parts of paths that may be private, as a book does: tokens, addresses, and what fewer than three
        visitors requested.
    show_rare_pages : bool
        With `mask`, show what fewer than three visitors requested all the same.

    Returns
    -------
    Sessions
        Oldest first. Their `ledger` accounts for every line.

    Raises
    ------
    LogError
        If the source gives no sessions. The message says why, and what to change.

    Examples
    --------
    >>> import webmine as wm
    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     _ = Path(folder, "sessions.txt").write_text("/a /b /a\n/b /c\n")
    ...     sessions = wm.load_sessions(folder)
    >>> sessions.to_clicks()
    [['/a', '/b', '/a'], ['/b', '/c']]
    """
    timeout_seconds(timeout)  # refuse a bad one before reading
    views = read_views(
        source,
        pattern=pattern,
        day_first=day_first,
        keep_query=keep_query,
        allow_proxy=allow_proxy,
        site=site,
        exclude=exclude,
        include=include,
        mask=mask,
        show_rare_pages=show_rare_pages,
        hashed=False,
    )
    return sessionize(views, timeout=timeout, min_pages=min_pages, max_pages=max_pages, keep_root=keep_root)
