"""Telling robots from people: by what they call themselves, and by what they do."""

import re

import numpy as np
import polars as pl

from .columns import is_among
from .traffic import VISIT_GAP, Traffic

#: Nobody reads this many different pages in this many seconds. Two clicks on frame sets may well load ten.
TOO_FAST = [(12, 12), (20, 40), (100, 300)]

# Assistants that fetch a page for their user, and that CrawlerDetect does not all know.
_ASSISTANTS = r"\w+-User\b|(?i:Gemini-Deep-Research|Google-NotebookLM|Google-?Agent|meta-external\w+|meta-webindexer)"


def robot_names(agents: list[str]) -> list[str | None]:
    """The robot that each user agent names, if any."""
    if not agents:
        return []
    from crawlerdetect import CrawlerDetect
    from crawlerdetect.providers import crawlers, exclusions

    names = pl.Series(agents).str.extract(_ASSISTANTS, 0).to_list()
    # CrawlerDetect takes half a millisecond an agent, so it is asked only where polars finds one of its patterns.
    without_look_arounds = re.sub(r"\(\?<?[!=][^()]*\)", "", "|".join(crawlers.data))
    rest = pl.Series(agents).str.replace_all("(?i)" + "|".join(exclusions.data), "")
    suspects = rest.str.contains("(?i)" + without_look_arounds).arg_true()
    if len(suspects):
        detector = CrawlerDetect()
        for i in suspects:
            if detector.isCrawler(agents[i][:500]):
                names[i] = names[i] or detector.getMatches() or "a robot"
    return names


def asked_for_rules(traffic: Traffic) -> np.ndarray:
    """Which requests are from a visitor that asked for /robots.txt."""
    asked = traffic.where_path([path.lower() == "/robots.txt" for path in traffic.paths])
    return is_among(traffic.visitor, traffic.visitor[asked])


def too_fast(traffic: Traffic, rows: np.ndarray) -> np.ndarray:
    """Those of the page views `rows`, which are in order, that belong to a visit that is faster than a person's."""
    visit = np.cumsum(traffic.gaps(rows) > VISIT_GAP)
    long = np.flatnonzero((np.bincount(visit) >= min(pages for pages, _ in TOO_FAST))[visit])
    new = long[pl.Series(visit[long] << 32 | traffic.path[rows[long]]).is_first_distinct().to_numpy()]
    owner, time = visit[new], traffic.time[rows[new]]
    fast = np.zeros(len(rows) + 1, dtype=bool)
    for pages, seconds in TOO_FAST:
        first, last = slice(None, 1 - pages), slice(pages - 1, None)
        fast[owner[last][(owner[last] == owner[first]) & (time[last] - time[first] <= seconds * 1000)]] = True
    visitor = traffic.visitor[rows]
    # If most visitors do it, it is the site's pages that fetch each other.
    if len(np.unique(visitor[fast[visit]])) > max(3, np.count_nonzero(np.diff(visitor, prepend=-1)) / 2):
        return rows[:0]
    return rows[fast[visit]]
