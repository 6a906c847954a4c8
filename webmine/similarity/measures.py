"""The six session measures, and the page weights that the paper's three augmented ones use (paper eq. 6-13)."""

from dataclasses import KW_ONLY, dataclass
from typing import Self

import numpy as np

from ..sessions import Sessions
from .pages import PageSimilarity

MEASURES = ("bss", "buss", "cbss", "ass", "auss", "iass")


@dataclass(frozen=True)
class Measure:
    """A session measure with options. Wherever a measure is asked for, its name alone will do.

    ============  ==============  ======================  =================
    Page weights  Cosine (eq. 4)  Mean over URLs (eq. 3)  The larger of two
    ============  ==============  ======================  =================
    all 1         bss             buss                    cbss (the thesis)
    relevance     ass             auss                    iass
    ============  ==============  ======================  =================
    """

    name: str = "cbss"
    _: KW_ONLY
    page_similarity: PageSimilarity | None = None  #: replaces eq. 1
    squared: bool = False  #: use (1 - S) squared, as the paper's eq. 14 does

    def __post_init__(self) -> None:
        if self.name not in MEASURES:
            raise ValueError(f"Unknown measure {self.name!r}; the measures are {', '.join(MEASURES)}.")

    @classmethod
    def of(cls, measure: str | Self) -> Self:
        return measure if isinstance(measure, cls) else cls(str(measure).lower())

    @property
    def uses_cosine(self) -> bool:
        return self.name not in ("buss", "auss")

    @property
    def uses_urls(self) -> bool:
        return self.name not in ("bss", "ass")

    @property
    def augmented(self) -> bool:
        return self.name in ("ass", "auss", "iass")

    def weights(self, sessions: Sessions) -> np.ndarray:
        """One weight per entry."""
        return page_relevance(sessions) if self.augmented else np.ones(len(sessions.indices))


def page_duration(sessions: Sessions) -> np.ndarray:
    """Paper eq. 6, per entry: time on the page over its size, relative to the session's largest such value.

    Without times, every view lasts equally long. A page without a size gets the mean size of the session's other
    pages, and where none has a size, sizes play no part. `sessions.weighted` turns the result into a matrix.
    """
    seconds = sessions.visits if sessions.dwell is None else sessions.dwell
    size = np.full(len(seconds), np.nan) if sessions.sizes is None else sessions.sizes[sessions.indices]
    known, owners = ~np.isnan(size), sessions.owners
    mean = np.bincount(owners, np.where(known, size, 0)) / np.maximum(np.bincount(owners, known), 1)
    return _relative(sessions, seconds / np.where(known, size, np.maximum(mean, 1)[owners]))


def page_frequency(sessions: Sessions) -> np.ndarray:
    """Paper eq. 7, per entry: visits to the page, relative to the session's most visited page."""
    return _relative(sessions, sessions.visits.astype(float))


def page_relevance(sessions: Sessions) -> np.ndarray:
    """Paper eq. 8, per entry: the harmonic mean of duration and frequency."""
    duration, frequency = page_duration(sessions), page_frequency(sessions)
    return 2 * duration * frequency / (duration + frequency)


def _relative(sessions: Sessions, values: np.ndarray) -> np.ndarray:
    largest = np.zeros(len(sessions))
    np.maximum.at(largest, sessions.owners, values)
    return values / largest[sessions.owners]
