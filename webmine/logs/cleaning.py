"""From requests to page views (thesis 2.1.2)."""

from collections.abc import Collection
from dataclasses import replace
from datetime import timedelta

import numpy as np

from . import ledger as reasons
from . import naming, pages, report, robots, sites, visitors
from .dead_links import find_dead_links
from .files import Source
from .ledger import Ledger, LogError
from .reading import read_requests
from .traffic import Traffic
from .views import PageViews


def read_page_views(
    source: Source,
    *,
    pattern: str | None = None,
    day_first: bool | None = None,
    keep_query: Collection[str] | None = None,
    allow_proxy: bool = False,
    mask: bool = False,
    site: str | None = None,
    exclude: Collection[str] = (),
    include: Collection[str] = (),
    show_rare_pages: bool = False,
    hashed: bool = True,
) -> PageViews:
    """Read logs and keep people's successful requests for pages. `load_sessions` describes the options.

    Only a book needs the checksum, and with `hashed=False` it is left out.
    """
    traffic = Traffic(read_requests(source, pattern=pattern, day_first=day_first, hashed=hashed))
    sieve = _Sieve(traffic)
    if traffic.is_forwarded:
        sieve.note("The forwarded address is the visitor's, where one is logged.")
    included = pages.matching(traffic, include or ())
    excluded = pages.matching(traffic, exclude or ()) & ~included
    is_html, is_other = pages.content_kinds(traffic)
    other_events = pages.other_events(traffic)

    # What was asked for
    if other_events is not None:
        sieve.drop(reasons.OTHER_EVENT, other_events)
    sieve.drop(reasons.NOT_GET, np.array([name != "GET" for name in traffic.methods] + [False])[traffic.method])
    sieve.drop(reasons.NO_URL, traffic.url < 0)
    missing = sieve.keep & ((traffic.status == 404) | (traffic.status == 410)) & ~excluded
    sieve.drop(reasons.FAILED, (traffic.status // 100 != 2) & (traffic.status != 304))
    sieve.drop(reasons.EXCLUDED, excluded)
    sieve.drop(reasons.NOT_PAGE, pages.not_pages(traffic, is_html, is_other) & ~included)

    # Who asked, and of which site
    names = robots.robot_names(traffic.agents)
    is_robot = np.array([name is not None for name in names] + [False])[traffic.agent] | robots.asked_for_rules(traffic)
    sieve.drop(reasons.ROBOT, is_robot, report.robot_examples(traffic.agent[sieve.keep & is_robot], names))
    site_of, site_names = sites.find_sites(traffic)
    chosen = sites.choose_site(site_of, site_names, sieve.keep, site)
    elsewhere = np.append(~chosen, False)[site_of]
    sieve.drop(reasons.OTHER_SITE, elsewhere, report.commonest(site_of[sieve.keep & elsewhere], site_names))
    if traffic.has_addresses and not traffic.given and not allow_proxy:
        visitors.refuse_proxy(traffic.address[sieve.keep], traffic.agent[sieve.keep], traffic.time[sieve.keep])

    # How soon after the previous page. Ready-made sessions and analytics events hold only what people opened.
    rows = _in_order(traffic, sieve.keep)
    is_server_log = not traffic.given and not traffic.has_ids and other_events is None
    if is_server_log and pages.times_can_tell(traffic, rows):
        fetched = pages.embedded(traffic, rows, is_html)
        sieve.drop(reasons.EMBEDDED, fetched[~included[fetched]])
        if not allow_proxy:
            sieve.drop(reasons.TOO_FAST, robots.too_fast(traffic, rows[sieve.keep[rows]]))
        rows = rows[sieve.keep[rows]]
    elif is_server_log:
        sieve.note("The times are too coarse to tell what pages fetch by themselves, or who reads too fast.")

    keys = [keep_query] if isinstance(keep_query, str) else keep_query or []
    advice = naming.query_advice(traffic, rows) if keep_query is None else ""
    views = _page_views(traffic, rows, keys, sieve.ledger)
    own_sites = {name for name, is_own in zip(site_names, chosen, strict=True) if is_own}
    links = find_dead_links(traffic, missing & ~elsewhere, rows, views, own_sites, keys)
    views = replace(views, advice=advice, dead_links=tuple(links))
    return report.masked(views, traffic, rows, ~is_robot & ~elsewhere, show_rare_pages) if mask else views


class _Sieve:
    """Which requests are left, and the ledger of the others."""

    def __init__(self, traffic: Traffic) -> None:
        self.traffic, self.ledger = traffic, traffic.log.ledger
        self.keep = np.ones(len(traffic), dtype=bool)

    def note(self, sentence: str) -> None:
        self.ledger = replace(self.ledger, understood=(*self.ledger.understood, sentence))

    def drop(self, reason: str, which: np.ndarray, examples: report.Commonest = ()) -> None:
        """Drop the requests that a mask or positions select, unless they are gone already."""
        rows = np.flatnonzero(self.keep & which) if which.dtype == bool else which
        self.keep[rows] = False
        if len(rows):
            commonest = {reason: examples or report.examples(self.traffic, reason, rows)}
            self.ledger = replace(self.ledger.drop({reason: len(rows)}), commonest=self.ledger.commonest | commonest)
        if not self.keep.any():
            raise LogError(
                f"Nothing survives cleaning: no line is a person's successful request for a page.\n{self.ledger}"
            )


def _in_order(traffic: Traffic, keep: np.ndarray) -> np.ndarray:
    """The positions of the kept requests, by visitor or ready-made session, and then by time."""
    rows = np.flatnonzero(keep)
    order = [traffic.numbers("order", 0)[rows]] if traffic.given and "order" in traffic.requests.columns else []
    return rows[np.lexsort((*order, traffic.time[rows], traffic.owner[rows]))]


def _page_views(traffic: Traffic, rows: np.ndarray, keep_query: Collection[str], ledger: Ledger) -> PageViews:
    page, names = naming.name_pages(traffic, rows, keep_query)
    # A page's size is its largest 200 response, because a 304 logs none and a 206 only a part.
    sizes = np.zeros(len(names))
    np.maximum.at(sizes, page, traffic.numbers("size", 0)[rows] * (traffic.status[rows] == 200) * 1.0)
    zones = traffic.requests["zone"].drop_nulls().mode().to_list() if "zone" in traffic.requests.columns else []
    return PageViews(
        visitor=np.cumsum(np.diff(traffic.owner[rows], prepend=-1) != 0),
        time=traffic.time[rows] if traffic.timed else np.arange(len(rows)),
        page=page,
        pages=names,
        sizes=np.where(sizes > 0, sizes, np.nan),
        ledger=ledger,
        checksum=traffic.log.checksum,
        zone=timedelta(minutes=min(zones)) if len(zones) else None,
        given=traffic.given,
        timed=traffic.timed,
    )
