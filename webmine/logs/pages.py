"""Telling the pages that people open from what those pages fetch."""

from collections.abc import Collection

import numpy as np
import polars as pl

from . import urls
from .columns import matches, renumber
from .traffic import VISIT_GAP, Traffic

QUICK = 2_000  # milliseconds
QUICK_SHARE = 0.85
MIN_VISITORS = 3

_PAGE_EXTENSIONS = {"htm", "html", "shtml", "xhtml"}
_PAGE_VIEW = r"(?i)^\$?(?:page[ _-]?view(?:ed)?|page)$"
# What WordPress, Next.js and Cloudflare call by themselves, and what browsers ask for unbidden.
_MACHINERY = (
    r"(?i)/(?:wp-json|_next|cdn-cgi|\.well-known)/|/(?:admin-ajax|wp-cron|xmlrpc)\.php(?:\?|$)|[?&](?:_rsc|wc-ajax)="
    r"|^/(?:robots\.txt|favicon\.ico)(?:\?|$)"
)


def matching(traffic: Traffic, patterns: Collection[str]) -> np.ndarray:
    """Which requests match one of the user's patterns."""
    regex = urls.path_regex(patterns, verbatim=traffic.has_ids)
    return _where_url(traffic, regex) if regex else np.zeros(len(traffic), dtype=bool)


def _where_url(traffic: Traffic, pattern: str) -> np.ndarray:
    parts = pl.DataFrame({"query": traffic.queries}, {"query": pl.String})
    parts = parts.with_columns(path=pl.Series(traffic.paths, dtype=pl.String).gather(traffic.path_of_url[:-1]))
    found = parts.select((pl.col("path") + "?" + pl.col("query")).str.strip_suffix("?").str.contains(pattern))
    return np.append(found.to_series().to_numpy(), False)[traffic.url]


def other_events(traffic: Traffic) -> np.ndarray | None:
    """Which rows of an analytics export are not page views; None if no row is called a page view."""
    is_view = matches(traffic.requests, "event", _PAGE_VIEW)
    return matches(traffic.requests, "event", "") & ~is_view if is_view.any() else None


def content_kinds(traffic: Traffic) -> tuple[np.ndarray, np.ndarray]:
    """Which requests were answered with HTML, and which with something else, as far as the log says."""
    # A 304 has no content, so it takes after the other answers for its path.
    if "content_type" not in traffic.requests.columns:
        return np.zeros(len(traffic), dtype=bool), np.zeros(len(traffic), dtype=bool)
    typed = matches(traffic.requests, "content_type", "/") & (traffic.status // 100 == 2)
    html = typed & matches(traffic.requests, "content_type", "(?i)html")
    path_has_html, path_has_type = (_counts(traffic, rows) > 0 for rows in (html, typed))
    is_html = np.where(typed, html, traffic.where_path(path_has_html))
    return is_html, traffic.where_path(path_has_type) & ~is_html


def _counts(traffic: Traffic, rows: np.ndarray) -> np.ndarray:
    return np.bincount(traffic.path[rows] + 1, minlength=len(traffic.paths) + 1)[1:]


def not_pages(traffic: Traffic, is_html: np.ndarray, is_other: np.ndarray) -> np.ndarray:
    """A logged content type decides, and otherwise the extension. A prefetch is no view, whatever it fetches."""
    by_extension = traffic.where_path([extension in urls.NOT_PAGES for extension in traffic.extensions])
    prefetched = matches(traffic.requests, "purpose", "(?i)prefetch|preview")
    return is_other | (by_extension & ~is_html) | prefetched | _where_url(traffic, _MACHINERY)


def times_can_tell(traffic: Traffic, rows: np.ndarray) -> bool:
    """Whether the times of `rows`, which are in order, are exact to the second and show people pausing."""
    gaps, visitor = traffic.gaps(rows), traffic.visitor[rows]
    clicking, pausing = (pl.Series(visitor[(gaps > least) & (gaps <= VISIT_GAP)]).n_unique() for least in (-1, QUICK))
    is_rounded = np.mean(traffic.time[rows] % 10_000 == 0) > 0.98
    return not is_rounded and pausing > clicking / 5


def embedded(traffic: Traffic, rows: np.ndarray, is_html: np.ndarray) -> np.ndarray:
    """Those of `rows`, which are in order, whose path nearly always follows the visitor's previous page at once."""
    quick = (traffic.gaps(rows) <= QUICK) & (np.diff(traffic.path[rows], prepend=-1) != 0)
    # Frames stay pages, and so does a folder that holds pages.
    has_extension = np.array([extension in _PAGE_EXTENSIONS for extension in traffic.extensions])
    in_doubt = ~has_extension[traffic.path[rows]]
    rows, quick = rows[in_doubt], quick[in_doubt]
    path, visitor = traffic.path[rows], traffic.visitor[rows]
    visitors, share = _quick_share(path, visitor, quick, len(traffic.paths))
    fetched = (visitors >= MIN_VISITORS) & (share >= QUICK_SHARE)

    folder, folders = renumber([name.rstrip("/").rpartition("/")[0] + "/" for name in traffic.paths])
    with_pages = {folders[i] for i in np.unique(folder[:-1][has_extension])} | {"/"}
    may_be_fetched = ~has_extension & np.array([name.rstrip("/") + "/" not in with_pages for name in traffic.paths])

    # Paths that too few requested, such as /thumbnail/7, are judged together with the others of their folder.
    rare = may_be_fetched & (visitors < MIN_VISITORS) & np.array([name != "/" for name in folders])[folder[:-1]]
    pooled = rare[path]
    pool_visitors, pool_share = _quick_share(folder[path[pooled]], visitor[pooled], quick[pooled], len(folders))
    fetched |= rare & ((pool_visitors >= MIN_VISITORS) & (pool_share >= QUICK_SHARE))[folder[:-1]]

    # Some servers answer every path with HTML, a missing image's too.
    is_file = np.array([extension in urls.NOT_PAGES for extension in traffic.extensions])
    return rows[np.where(is_html[rows], (is_file & (share >= 0.5))[path], (fetched & may_be_fetched)[path])]


def _quick_share(group: np.ndarray, visitor: np.ndarray, quick: np.ndarray, count: int) -> tuple[np.ndarray, ...]:
    """For each of `count` groups: its visitors, and the share of quick requests, with every visitor counting once."""
    frame = pl.DataFrame({"group": group, "visitor": visitor, "quick": quick})
    pairs = frame.group_by("group", "visitor").agg(pl.col("quick").mean())
    visitors = np.bincount(pairs["group"].to_numpy(), minlength=count)
    sums = np.bincount(pairs["group"].to_numpy(), pairs["quick"].to_numpy(), minlength=count)
    return visitors, np.round(sums / np.maximum(visitors, 1), 9)
