"""Each recommender against its definition, and the evaluation against eq. 21-24."""

import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from sklearn.linear_model import Ridge

import webmine as wm

from .. import literal

pytestmark = pytest.mark.filterwarnings("ignore::webmine.ClusteringWarning")


def ranked(scores, active, train):
    popularity = Counter(url for session in train for url in set(session))
    good = [url for url in scores if scores[url] > 1e-9 and url not in active]
    return sorted(good, key=lambda url: (-round(scores[url], 8), -popularity[url], url))[:5]


@given(literal.session_lists(), literal.session_lists(max_size=1))
def test_memory_based_sums_the_nearest_similarities(train, active):
    distances, scores = literal.dissimilarity(active + train)[0][1:], Counter()
    for j in sorted(range(len(train)), key=distances.__getitem__)[:3]:
        scores.update(dict.fromkeys(train[j], 1 - distances[j]))
    assert wm.MemoryBased(n_neighbors=3).fit(train).recommend(active[0]) == ranked(scores, active[0], train)


@given(literal.session_lists(), literal.session_lists(max_size=1))
def test_model_based_is_eq_19_and_20(train, active):
    model, seen, scores = wm.ModelBased(wm.RFSC(3)).fit(train), set(active[0]), {}
    for profile in filter(None, model.profiles_):
        match = sum(profile.get(url, 0) for url in seen) / math.sqrt(len(seen) * sum(f * f for f in profile.values()))
        scores |= {url: max(scores.get(url, 0), math.sqrt(f * match)) for url, f in profile.items()}
    assert model.recommend(active[0]) == ranked(scores, seen, train)


@given(literal.session_lists(), literal.session_lists(max_size=1))
def test_sequential_rules_weigh_by_distance(train, active):
    known = [url for url in dict.fromkeys(active[0]) if any(url in session for session in train)]
    scores = Counter()
    for session in ([*dict.fromkeys(session)] for session in train if known and known[-1] in session):
        scores.update({url: 1 / k for k, url in enumerate(session[session.index(known[-1]) + 1 :], 1)})
    assert wm.SequentialRules().fit(train).recommend(active[0]) == ranked(scores, active[0], train)


def test_ease_is_a_ridge_regression_per_page(sessions):
    train = sessions[:25]
    X, scores = train.matrix.toarray(), wm.EASE(regularization=3).fit(train).score(train, 5).toarray()
    for page in range(0, X.shape[1], 9):
        others = np.delete(X, page, axis=1)
        np.testing.assert_allclose(
            scores[:, page], Ridge(3, fit_intercept=False).fit(others, X[:, page]).predict(others), atol=1e-9
        )


@pytest.mark.parametrize("clusterer", [wm.RFSC(30, min_cardinality=5), wm.LFCMdd(9, measure="iass"), wm.ARCA(4)])
def test_fuzzy_hybrid_without_limits_is_memory_based(sessions, clusterer):
    hybrid = wm.FuzzyHybrid(clusterer, n_prototypes=None, n_candidates=None).fit(sessions[:1200])
    memory = wm.MemoryBased(measure=clusterer.measure).fit(sessions[:1200])
    assert hybrid.recommend_batch(sessions[1200:]) == memory.recommend_batch(sessions[1200:])
    assert not hasattr(clusterer, "labels_")


def test_fuzzy_hybrid_searches_the_members_closest_in_membership():
    train = [["/a/1", "/a/2"]] * 2 + [["/a/1", "/a/2", "/x"], ["/a/1", "/y", "/z"], ["/b/1", "/b/2"]]
    hybrid = wm.FuzzyHybrid(wm.RFSC(2), n_prototypes=1, n_candidates=1).fit(train)
    assert hybrid.recommend(["/a/1", "/a/2", "/new"]) == ["/x"]


def test_a_prefit_clusterer_must_match(sessions):
    train = sessions[:200]
    model = wm.RFSC(9).fit(train)
    assert wm.ModelBased(model, prefit=True).fit(train).profiles_ == wm.usage_profiles(train, model.labels_)
    with pytest.raises(ValueError, match="these very Sessions"):
        wm.ModelBased(model, prefit=True).fit(sessions[200:400])


@pytest.mark.parametrize("protocol", ["random", "last"])
def test_blend_learns_something(sessions, protocol):
    blend = wm.Blend(protocol).fit(sessions[:2000])
    nothing = blend.without("ease", "neighbours", "order", "urls", "profiles")
    f1 = [wm.evaluate(r, sessions[2000:], protocol=protocol)["f1"].mean() for r in (blend, nothing)]
    assert f1[0] > 1.2 * f1[1]


@pytest.mark.parametrize("protocol", ["random", "last"])
def test_hiding_splits_each_session(sessions, protocol):
    visible, hidden = wm.hide_pages(sessions, protocol=protocol, random_state=4)
    for pages, shown, kept_back in zip(sessions, visible, hidden, strict=True):
        assert len(kept_back) == max(1, round(0.2 * len(pages)))
        assert shown == [url for url in pages if url not in kept_back]
    assert (protocol == "last") == all(a == b + c for a, b, c in zip(sessions, visible, hidden, strict=True))
    assert hidden.to_lists() == wm.hide_pages(sessions, protocol=protocol, random_state=4)[1].to_lists()


def test_the_five_scores_by_hand():
    rules = wm.SequentialRules().fit([["/2", "/3", "/x", "/y"]])
    scores = wm.evaluate(rules, [["/1", "/2", "/3", "/4"], ["/p", "/q"]], hide=0.5, protocol="last")
    assert scores.loc[0].to_dict() == pytest.approx(
        {"precision": 1 / 3, "recall": 1 / 2, "f1": 0.4, "mae": 3 / 4, "r": 1 / 6}
    )
    assert scores.loc[1].tolist() == [0, 0, 0, 1, 0]
