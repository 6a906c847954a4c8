"""Page views: what is left of a log after cleaning, with visitors reduced to numbers."""

from dataclasses import dataclass

import numpy as np

from .ledger import Ledger

ROOT = "/"


@dataclass(frozen=True)
class PageViews:
    """One entry of `visitor`, `time` and `page` per view, sorted by visitor and then by time."""

    visitor: np.ndarray
    time: np.ndarray  #: milliseconds since 1970, UTC
    page: np.ndarray  #: positions in `pages`
    pages: list[str]  #: sorted; every spelling of the root page is `ROOT`
    sizes: np.ndarray  #: bytes per page, NaN where the log has none
    ledger: Ledger
    advice: str = ""  #: an option that may help if these views give no sessions
