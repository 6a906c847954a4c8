"""A recommender that learns how to combine the others."""

from copy import copy
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, Self

import numpy as np
from scipy.sparse import csr_matrix

from ..sessions import Sessions
from ..similarity.measures import Measure
from .base import Recommender
from .evaluation import Protocol, hide_pages
from .signals import SIGNALS, Candidates, Signals

_FOLDS = 4
_MOST_LESSONS = 12_000  # practice sessions; more add time and little else
_MISSES_KEPT = 0.5


@dataclass(eq=False)
class Blend(Recommender):
    """Boosted trees that rank candidate pages by five signals: EASE, neighbours, order, URL structure and profiles.

    It practises on the training sessions alone. Each quarter of them has pages hidden by `protocol`, the signals are
    learnt from the other three, and the trees learn which candidates were the hidden pages. Use "last" for a live
    site. With too few sessions to practise on, it adds up its signals' relative scores.
    """

    protocol: Protocol = "random"
    _: KW_ONLY
    measure: str | Measure = "cbss"
    random_state: int | None = 0
    _BLOCK: ClassVar[int] = 1024

    def learn(self, sessions: Sessions) -> None:
        rng = np.random.default_rng(self.random_state)
        hide_pages(sessions[:1], protocol=self.protocol)  # refuses an unknown protocol
        self._signals, self._used = Signals(sessions, self.measure), ["base", *SIGNALS]
        self._lessons, everyone = [], np.arange(len(sessions))
        for fold in np.array_split(everyone, _FOLDS) if len(sessions) >= _FOLDS else []:
            # The sessions next to the fold come last, so that they play the part of the recent ones.
            nearest_last = np.argsort(-np.abs(everyone - fold.mean()), kind="stable")[: -len(fold)]
            self._lessons += self._practise(sessions[nearest_last], sessions[fold], rng)
        self._fit_ranker()

    def _practise(
        self, known: Sessions, held: Sessions, rng: np.random.Generator
    ) -> list[tuple[dict[str, Any], np.ndarray]]:
        """Features and outcomes for the candidates of `held`, with most misses left out."""
        signals, lessons = Signals(known, self.measure), []
        held = held[-(_MOST_LESSONS // _FOLDS) :]
        for round_ in range(2 if len(held) * _FOLDS * 2 <= _MOST_LESSONS else 1):
            if round_ and self.protocol == "last":  # hiding the end again would repeat the lesson
                held = hide_pages(held, protocol="last")[0]
            visible, hidden = hide_pages(held, protocol=self.protocol, random_state=int(rng.integers(2**32)))
            session, page, features = signals.candidates(visible, 5)
            wanted = hidden.owners * (len(known.pages) + 1) + known.locate(hidden.pages)[hidden.indices] + 1
            hit = np.isin(session * (len(known.pages) + 1) + page + 1, wanted)
            keep = hit | (rng.random(len(hit)) < _MISSES_KEPT)
            lessons.append(
                ({signal: [v[keep].astype(np.float32) for v in vs] for signal, vs in features.items()}, hit[keep])
            )
        return lessons

    def without(self, *signals: str) -> Self:
        """A fitted copy whose ranker cannot see these signals, for an ablation. The candidates stay the same."""
        if unknown := set(signals) - set(SIGNALS):
            raise ValueError(f"Unknown signal {unknown.pop()!r}; the signals are {', '.join(SIGNALS)}.")
        other = copy(self)
        other._used = [signal for signal in self._used if signal not in signals]
        other._fit_ranker()
        return other

    def _table(self, features: dict[str, list[np.ndarray]]) -> np.ndarray:
        return np.column_stack([values for signal in self._used for values in features[signal]]).astype(np.float32)

    def _fit_ranker(self) -> None:
        from sklearn.ensemble import HistGradientBoostingClassifier

        self._ranker = None
        hits = np.concatenate([hit for _, hit in self._lessons] or [np.zeros(0, dtype=bool)])
        if min(hits.sum(), (~hits).sum()) >= 50:
            self._ranker = HistGradientBoostingClassifier(
                learning_rate=0.08,
                max_iter=140,
                max_leaf_nodes=16,
                max_features=0.3,
                min_samples_leaf=50,
                l2_regularization=10,
                max_bins=63,
                early_stopping=False,
                random_state=0,
            ).fit(np.vstack([self._table(features) for features, _ in self._lessons]), hits)

    def score(self, active: Sessions, n: int) -> csr_matrix:
        candidates = self._signals.candidates(active, n)
        shape = (len(active), len(self.sessions_.pages))
        return csr_matrix((self._rate(candidates), (candidates.session, candidates.page)), shape=shape)

    def _rate(self, candidates: Candidates) -> np.ndarray:
        features = candidates.features
        if self._ranker and len(candidates.page):
            return self._ranker.predict_proba(self._table(features))[:, 1]
        relative = [features[signal][1] for signal in self._used if signal not in ("base", "urls")]
        return sum(np.maximum(values, 0) for values in relative) + features["base"][0]
