"""What `Blend` knows about a page that it might recommend: named features, grouped by the signal they come from."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix, diags
from sklearn.preprocessing import normalize

from ..cluster.rfsc import RFSC
from ..compilation import compiled
from ..sessions import Sessions
from ..similarity.measures import Measure
from ..sparse import Sparse, arrays
from . import ranking
from .base import Recommender
from .baselines import Popularity, SequentialRules
from .ease import EASE
from .features import Features, Folders, Pairs, Returns, Transitions
from .memory_based import MemoryBased
from .model_based import ModelBased
from .protocols import Protocol
from .stan import STAN, clicks_ago

SIGNALS = ("ease", "neighbours", "order", "walks", "returns", "urls", "profiles")

# Each of these reads only the latest sessions, since its time would otherwise grow faster than the log.
_CLUSTERED = 1_500
_SEARCHED = 30_000
_LINKS = 100  # a page keeps its strongest links to other pages


class Candidates(NamedTuple):
    """Pairs of an active session and a training page, sorted by session, with their features by signal and name."""

    session: np.ndarray
    page: np.ndarray
    features: dict[str, Features]

    def table(self, columns: list[tuple[str, str]], rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Candidates x features, for the given signals and names."""
        return np.array([self.features[signal][name][rows] for signal, name in columns], dtype=np.float32).T


class Opinion(NamedTuple):
    """One model's scores, active sessions x pages, and how many candidates it may propose."""

    signal: str
    name: str
    scores: csr_matrix
    proposals: int


class Signals:
    """The single recommenders and the counts behind the features, all learnt from the same sessions."""

    def __init__(self, sessions: Sessions, protocol: Protocol, measure: str | Measure) -> None:
        self.sessions, self.protocol = sessions, protocol
        self.popular = Popularity().fit(sessions)
        self.ease = EASE(max_pages=400).fit(sessions).weights_
        self.stan = STAN().fit(sessions)
        self.cosine = STAN(click_decay=np.inf, distance_decay=np.inf).fit(sessions)
        self.memory = MemoryBased(measure=measure).fit(sessions[-_SEARCHED:])
        latest = sessions[-_CLUSTERED:]
        self.profiles = ModelBased(RFSC(max(2, len(latest) // 25), measure=measure)).fit(latest)

        rules = SequentialRules().fit(sessions).rules_[:-1]
        rules.setdiag(0)
        rate = diags(1 / (sessions.popularity + 3))
        self.later = ranking.keep_largest(rate @ rules, _LINKS)
        self.earlier = ranking.keep_largest(rate @ rules.T, _LINKS)
        step = normalize(ranking.keep_largest(rules + rules.T, _LINKS // 2), "l1")
        self.two_steps = ranking.keep_largest(step @ step, _LINKS)
        if protocol == "next":
            strong_step = normalize(ranking.keep_largest(step, _LINKS // 5), "l1")
            self.three_steps = ranking.keep_largest(strong_step @ self.two_steps, _LINKS)

        self.transitions, self.returns = Transitions(sessions), Returns(sessions)
        # Item ids have no tree, and their order may betray which session first held them.
        self.folders = Folders(sessions.pages) if any("/" in url for url in sessions.pages) else None
        self.session_lengths = np.exp(sessions.matrix.T @ np.log(sessions.lengths) / sessions.popularity)
        self.trends = {share: _trend(sessions, share) for share in (0.3, 0.1, 0.02)}

    def candidates(self, active: Sessions, n: int) -> Candidates:
        """The best pages of every model and the `n` most popular, with all their features."""
        indptr, clicks, _ = self.popular.known_clicks(active)
        visits = Sessions.from_clicks(self.sessions.pages, clicks, indptr)
        allow_seen = self.protocol == "next"
        opinions = list(self._opinions(active, visits))
        favourites = [
            self.popular.best_pages(visits, o.scores, o.proposals * (3 if allow_seen else 1)) for o in opinions
        ]
        popular = self.popular.best_pages(visits, self.popular.score(visits, n), n)
        proposed, n_pages = np.hstack([*favourites, popular]), len(self.sessions.pages)
        keys = (np.arange(len(active))[:, None] * n_pages + proposed)[proposed >= 0]
        if allow_seen:
            keys = np.append(keys, visits.owners * n_pages + visits.indices)
        keys.sort()
        session, page = np.divmod(keys[np.diff(keys, prepend=-1) > 0], n_pages)

        features = self._visit_features(Pairs(visits, session, page))
        for (signal, name, scores, _), best in zip(opinions, favourites, strict=True):
            value = _pick(scores, session, page)
            highest = _pick(scores, np.arange(len(active)), best[:, 0].clip(0)) * (best[:, 0] >= 0)
            relative = np.divide(value, highest[session], out=np.zeros(len(page)), where=highest[session] > 0)
            features[signal] |= {name: value, f"{name}, relative": relative}
        return Candidates(session, page, features)

    def _opinions(self, active: Sessions, visits: Sessions) -> Iterator[Opinion]:
        seen, recent = visits.matrix, clicks_ago(visits)
        last = recent.copy()
        last.data = (recent.data == 0) * 1.0
        last.eliminate_zeros()
        recent.data = np.exp(-recent.data / 2)
        yield Opinion("ease", "EASE", csr_matrix(seen @ self.ease), 12)
        yield Opinion("neighbours", "STAN", self.stan.score(active, 0), 12)
        yield Opinion("neighbours", "cosine neighbours", self.cosine.score(active, 0), 12)
        plain, sharp = self.memory.votes(active, 1, 10)
        yield Opinion("neighbours", "memory-based", self._on_our_pages(plain, self.memory), 6)
        yield Opinion("neighbours", "nearest sessions", self._on_our_pages(sharp, self.memory), 4)
        yield Opinion("order", "comes after the last click", last @ self.later, 10)
        yield Opinion("order", "comes after recent clicks", recent @ self.later, 10)
        yield Opinion("order", "comes before the clicks", seen @ self.earlier, 6)
        yield Opinion("walks", "two steps from the clicks", seen @ self.two_steps, 12)
        yield Opinion("profiles", "model-based", self._on_our_pages(self.profiles.score(active, 0), self.profiles), 2)
        if self.protocol == "next":
            yield Opinion("ease", "EASE on recent clicks", csr_matrix(recent @ self.ease), 8)
            yield Opinion("walks", "two steps from the last click", last @ self.two_steps, 5)
            yield Opinion("walks", "three steps from recent clicks", recent @ self.three_steps, 12)

    def _on_our_pages(self, scores: csr_matrix, model: Recommender) -> csr_matrix:
        """The scores of a model that knows only some of the training pages."""
        columns = self.sessions.locate(model.sessions_.pages)[scores.indices]
        return csr_matrix((scores.data, columns, scores.indptr), shape=(scores.shape[0], len(self.sessions.pages)))

    def _visit_features(self, pairs: Pairs) -> dict[str, Features]:
        visits, visit, page = pairs.visits, pairs.visit, pairs.page
        features: dict[str, Features] = {signal: {} for signal in SIGNALS}
        features["base"] = {
            "popularity": self.sessions.popularity[page] / len(self.sessions),
            **{f"trend in the last {share:.0%}": trend[page] for share, trend in self.trends.items()},
            "pages in its sessions": self.session_lengths[page],
            "pages in this visit": visits.lengths[visit],
        }
        features["order"] = self.transitions.at_the_end(pairs)
        if self.protocol == "random":
            features["order"] |= self.transitions.in_the_gaps(pairs)
        if self.protocol == "next":
            ago = clicks_ago(visits)
            ago.data += 1
            views = _pick(visits.weighted(visits.visits), visit, page)
            features["returns"] = self.returns(pairs, _pick(ago, visit, page), views)
        if self.folders:
            features["urls"] = self.folders(pairs)
        return features


def _trend(sessions: Sessions, share: float) -> np.ndarray:
    """Each page's popularity in the latest `share` of the sessions, over its popularity in all of them."""
    latest = sessions.indices[sessions.indptr[int(len(sessions) * (1 - share))] :]
    return (np.bincount(latest, minlength=len(sessions.pages)) + 1) / (share * sessions.popularity + 1)


def _pick(scores: csr_matrix, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """`scores[rows, columns]` for sorted `rows`. SciPy would first sort every row, which takes ten times as long."""
    return _gather(arrays(scores), rows, columns, scores.shape[1])


@compiled
def _gather(matrix: Sparse, rows: np.ndarray, columns: np.ndarray, width: int) -> np.ndarray:
    indptr, indices, data = matrix
    out, place = np.zeros(len(rows)), np.full(width, -1)
    for i, row in enumerate(rows):
        if i == 0 or row != rows[i - 1]:
            for k in range(indptr[row], indptr[row + 1]):
                place[indices[k]] = k
        if place[columns[i]] >= indptr[row]:
            out[i] = data[place[columns[i]]]
    return out
