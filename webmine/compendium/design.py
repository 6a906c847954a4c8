"""Fitting an experiment to the log at hand."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..sessions import Sessions
from ..similarity.relation import as_relation, dissimilarity
from . import claims, show

_SMALLEST_SAMPLE = 10
_GLANCE = 1000  # sessions that show how varied a log is
_LEAST_SCALE = 0.25  # a design that is shrunk further gives no verdicts
_MOST_SHARED = 2 / 3  # nor does one whose every sample takes more of the log


class Design:
    """Training sizes that fit the log. If it is too short, sizes, cluster counts and cardinalities shrink together."""

    def __init__(self, sessions: Sessions, sizes: Sequence[int], seed: int, *, quiet: bool = False) -> None:
        if min(sizes) < _SMALLEST_SAMPLE:
            raise ValueError(f"A sample needs at least {_SMALLEST_SAMPLE} sessions; got {min(sizes)}.")
        self.sessions, self.seed, largest = sessions, seed, max(sizes)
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
