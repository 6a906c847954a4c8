import tracemalloc

import numpy as np
import pytest
import skfuzzy
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import cdist, squareform
from sklearn.base import clone

import webmine as wm
from webmine import equations as eq

from .. import strategies

pytestmark = pytest.mark.filterwarnings("ignore::webmine.ClusteringWarning")
FUZZY = [wm.FCMdd, wm.LFCMdd, wm.RFCMdd, wm.ARCA]
ALL = [wm.RFSC, *FUZZY]


@pytest.fixture(autouse=True)
def no_matrix_for_few_sessions(monkeypatch):
    """So that small cases take the path of large ones. Their matrices test the other path."""
    monkeypatch.setattr("webmine.cluster.base._SMALL", 0)


def both(lists):
    return wm.Sessions.from_lists(lists), eq.dissimilarity([set(urls) for urls in lists])


def rfsc_by_steps(R, n_clusters, accept, reject):
    alpha = eq.rfsc_alpha(R)
    potentials, centres = eq.rfsc_potentials(R, alpha), []
    first = potentials.max()
    while len(centres) < n_clusters and (share := potentials.max() / first) > (reject or 1e-9):
        centre, left = eq.rfsc_step(R, potentials, alpha)
        if accept and share <= accept and R[centre, centres].min() * alpha**0.5 / 2 + share < 1:
            potentials[centre] = 0
        else:
            centres, potentials = [*centres, centre], left
    return np.array(centres), alpha


@given(
    strategies.session_lists(min_size=2),
    st.integers(1, 8),
    st.integers(1, 4),
    st.sampled_from([(None, None), (0.51, 0.13)]),
)
def test_rfsc_equals_its_equations(lists, c, cardinality, ratios):
    sessions, R = both(lists)
    centres, alpha = rfsc_by_steps(R, c, *ratios)
    centres = centres[eq.prune(R[:, centres], cardinality)]
    for X in (sessions, R):
        model = wm.RFSC(c, min_cardinality=cardinality, accept=ratios[0], reject=ratios[1]).fit(X)
        np.testing.assert_array_equal(model.medoid_indices_, centres)
        np.testing.assert_array_equal(model.labels_, R[:, centres].argmin(axis=1))
        assert 4 / model.gamma_**2 == pytest.approx(alpha)
        np.testing.assert_allclose(model.memberships_, eq.rfsc_memberships(R[:, centres], alpha), atol=1e-9)


@pytest.mark.parametrize(
    ("kind", "step", "options"),
    [(wm.FCMdd, eq.fcmdd_step, {}), (wm.LFCMdd, eq.lfcmdd_step, {"p": 3}), (wm.RFCMdd, eq.rfcmdd_step, {"s": 5})],
)
@given(strategies.session_lists(min_size=4), st.integers(1, 4), st.sampled_from([1.2, 1.7, 2.0]))
def test_fcmdd_equals_its_equations(kind, step, options, lists, c, m):
    sessions, R = both(lists)
    c = min(c, len(np.unique(R, axis=0)))
    medoids, n_iter = eq.fcmdd_start(R, c), 1
    while n_iter <= 100 and (moved := step(R, medoids, m, **options)) != medoids:
        medoids, n_iter = moved, n_iter + 1
    objective = eq.fcmdd_objective(eq.fcmdd_memberships(R[:, medoids], m), R[:, medoids], m)
    medoids = np.array(medoids)[eq.prune(R[:, medoids], 2)]
    for X in (sessions, R):
        model = kind(c, m=m, min_cardinality=2, **options).fit(X)
        np.testing.assert_array_equal(model.medoid_indices_, medoids)
        np.testing.assert_array_equal(model.labels_, R[:, medoids].argmin(axis=1))
        np.testing.assert_allclose(model.memberships_, eq.fcmdd_memberships(R[:, medoids], m), atol=1e-9)
        assert (model.n_iter_, model.objective_) == pytest.approx((min(n_iter, 100), objective))


@pytest.mark.parametrize("measure", wm.MEASURES)
@pytest.mark.parametrize("model", [wm.FCMdd(6, m=1.5), wm.LFCMdd(6, m=1.5), wm.LFCMdd(6, m=1.05, p=3)], ids=repr)
def test_bounds_on_costs_never_change_a_medoid(sessions, model, measure):
    """Sessions use the bounds, and a matrix does not. With p = 3, ties leave some medoids out of the candidates."""
    part, D = sessions[:700], wm.dissimilarity(sessions[:700], measure)
    for seed in range(4):
        model = clone(model).set_params(init="random", random_state=seed, measure=measure)
        assert model.fit(part).medoid_indices_.tolist() == clone(model).fit(D).medoid_indices_.tolist()


def test_the_variants_without_limits_are_fcmdd(sessions):
    models = wm.FCMdd(12), wm.LFCMdd(12, p=300), wm.RFCMdd(12, s=300)
    assert len({tuple(model.fit(sessions[:300]).medoid_indices_) for model in models}) == 1


@pytest.mark.parametrize("m", [1.2, 2.0])
def test_arca_equals_scikit_fuzzy_from_the_same_start(sessions, m):
    D, start = wm.dissimilarity(sessions[:200]), np.random.default_rng(0).dirichlet(np.ones(6), 200)
    centres, u, *_ = skfuzzy.cmeans(D.T, 6, m, error=0, maxiter=25, init=start.T)
    model = wm.ARCA(6, m=m, tol=0, max_iter=25, init=start).fit(D)
    np.testing.assert_allclose(model.memberships_, u.T, atol=1e-8)
    np.testing.assert_allclose(model.prototypes_, centres, atol=1e-8)


def test_arca_searches_for_the_least_xie_beni():
    points = np.random.default_rng(0).normal(size=(30, 2)) + 30 * np.repeat([[0, 0], [1, 0], [0, 1]], 10, axis=0)
    D = cdist(points, points)
    model = wm.ARCA().fit(D)
    assert (list(model.search_), model.n_clusters_) == (list(range(2, 11)), 3)
    assert model.search_[3] == pytest.approx(wm.validity_indices(model, D)["xie_beni"])
    assert wm.ARCA().fit(np.zeros((9, 9))).n_clusters_ == 1


@pytest.mark.parametrize("kind", ALL)
@pytest.mark.parametrize("measure", wm.MEASURES)
def test_sessions_and_their_matrix_give_one_result(sessions, kind, measure):
    part = sessions[:150]
    model = kind(8, measure=measure).fit(part)
    np.testing.assert_allclose(
        clone(model).fit(wm.dissimilarity(part, measure)).memberships_, model.memberships_, atol=1e-8
    )
    if measure not in ("buss", "auss"):  # under these, a session is not at 0 from its own copy
        np.testing.assert_allclose(model.memberships(model.transform(part)), model.memberships_, atol=1e-6)


@pytest.mark.parametrize("kind", FUZZY)
@pytest.mark.parametrize("m", [1.0001, 30])
def test_extreme_fuzzifiers_and_duplicates_stay_finite(sessions, kind, m):
    model = kind(5, m=m).fit(wm.Sessions.from_lists(sessions[:8].to_lists() * 20))
    np.testing.assert_allclose(model.memberships_.sum(axis=1), 1)


@pytest.mark.parametrize("kind", ALL)
@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([[0, np.nan], [np.nan, 0]], "NaN"),
        ([[0, 1, 1], [1, 0, 1]], "square"),
        ([[0, 1], [0.5, 0]], "symmetric"),
        ([[1, 0.2], [0.2, 1]], "similarity matrix"),
        ([[0, -1], [-1, 0]], "negative"),
    ],
)
def test_a_bad_matrix_is_named(kind, X, message):
    with pytest.raises((ValueError, TypeError), match=message):
        kind(2).fit(X)


@pytest.mark.parametrize("kind", FUZZY)
def test_bad_settings_are_named(kind):
    X = wm.Sessions.from_lists([["/a"], ["/b"]] * 5)
    for model, message in [
        (kind(2, m=1), "m must be greater than 1"),
        (kind(3), r"distinct objects \(2\)"),
        (kind(2.5), "whole"),
    ]:
        with pytest.raises(ValueError, match=message):
            model.fit(X)


def test_trouble_is_reported_on_the_model(sessions):
    with pytest.warns(wm.ClusteringWarning, match="converge"):
        assert not wm.FCMdd(9, max_iter=1).fit(sessions[:200]).converged_
    for model in (wm.ARCA(4, m=8), wm.ARCA(40, tol=0.1), wm.FCMdd(2, m=50)):
        with pytest.warns(wm.ClusteringWarning, match="collapsed"):
            assert model.fit(sessions[:200]).collapsed_
    healthy = wm.ARCA(4).fit(sessions[:200])
    assert healthy.converged_ and not healthy.collapsed_


@pytest.mark.parametrize("kind", [wm.RFSC, wm.LFCMdd])
def test_no_square_matrix_is_held(sessions, kind):
    kind(5).fit(sessions)
    tracemalloc.start()
    kind(5).fit(sessions)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(sessions) ** 2 / 3


@given(strategies.session_lists(min_size=2))
def test_ivat_is_single_linkage_in_prims_order(lists):
    D = both(lists)[1]
    (plain, order), (improved, same_order) = wm.vat(D), wm.ivat(D)
    assert order.tolist() == same_order.tolist() and sorted(order) == list(range(len(D)))
    assert (plain == D[np.ix_(order, order)]).all() and plain[0].max() == D.max()
    assert all(eq.vat_step(D, order[:k].tolist()) == order[k] for k in range(len(D)))
    assert (improved == eq.ivat(plain)).all()
    assert (improved == squareform(cophenet(linkage(squareform(D), "single")))[np.ix_(order, order)]).all()


@pytest.mark.filterwarnings("ignore::webmine.ClusteringWarning")
@pytest.mark.parametrize("max_samples", [None, 30])
@pytest.mark.parametrize("kind", FUZZY)
def test_different_sessions_at_distance_zero_are_not_refused(kind, max_samples):
    blog = wm.Sessions.from_lists([f"/posts/{v % 3}-{(v + k) % 7}" for k in range(4)] for v in range(90))
    assert set(kind(6, max_samples=max_samples).fit(blog).labels_) == {0}
