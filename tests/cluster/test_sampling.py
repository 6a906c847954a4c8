"""`max_samples`: prototypes from a sample, memberships for everyone."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.cluster import AgglomerativeClustering

import webmine as wm
from webmine import equations as eq

pytestmark = pytest.mark.filterwarnings("ignore::webmine.ClusteringWarning")
LINKAGE = wm.as_clusterer(AgglomerativeClustering(8, linkage="average"))
MODELS = [wm.RFSC(8), wm.FCMdd(8), wm.LFCMdd(8), wm.RFCMdd(8), wm.ARCA(8), LINKAGE]


@pytest.mark.parametrize("model", MODELS, ids=lambda model: type(model).__name__)
@pytest.mark.parametrize("measure", ["cbss", "buss"])
def test_everyone_is_placed_in_blocks_as_from_the_matrix(sessions, model, measure, monkeypatch):
    part, R = sessions[:300], wm.dissimilarity(sessions[:300], measure)
    model = clone(model).set_params(max_samples=100, measure=measure, min_cardinality=12)
    expected = clone(model).fit(R)
    for module in ("similarity.index", "cluster.memberships"):
        monkeypatch.setattr(f"webmine.{module}.blocks", lambda *_, **__: [slice(0, 170), slice(170, 340)])
    model.fit(part)
    np.testing.assert_allclose(model.memberships_, expected.memberships_, atol=1e-9)
    assert len(set(model.sample_indices_)) == 100 and np.bincount(model.labels_).min() >= 12
    others = np.setdiff1d(np.arange(300), model.sample_indices_)
    if isinstance(model, wm.ARCA):
        distances = cdist(R[:, model.sample_indices_], model.prototypes_)
        np.testing.assert_allclose(model.memberships_, eq.cmeans_memberships(distances, 1.2), atol=1e-9)
    else:
        distances = R[:, model.medoid_indices_]
        assert isinstance(model, wm.RFSC) or np.isin(model.medoid_indices_, model.sample_indices_).all()
    assert (model.labels_[others] == distances[others].argmin(axis=1)).all()
    assert np.isfinite(wm.validity_indices(model, part, ["xie_beni", "kwon"])).all()


@pytest.mark.parametrize("kind", [wm.FCMdd, wm.LFCMdd, wm.RFCMdd, wm.ARCA])
def test_the_objective_is_at_most_two_percent_worse(sessions, kind):
    exact, sampled = (kind(5, max_samples=size).fit(sessions[:2000]) for size in (None, 1000))
    assert 0.9 * exact.objective_ < sampled.objective_ < 1.02 * exact.objective_


def test_sampled_arca_is_as_good_by_eq_t6_on_the_whole_matrix(sessions):
    """Six sessions to a cluster: without more rows and a second start, the objective is over 10% worse."""
    R = wm.dissimilarity(sessions[:1000])

    def objective(model):
        weights = model.fit(R).memberships_ ** 1.2
        prototypes = weights.T @ R / weights.sum(axis=0)[:, None]
        return np.sum(weights * cdist(R, prototypes, "sqeuclidean"))

    sampled = [objective(wm.ARCA(40, max_samples=240, random_state=seed)) for seed in range(3)]
    assert max(sampled) < 1.02 * objective(wm.ARCA(40))


@pytest.mark.parametrize("measure", ["cbss", "buss"])
def test_sampled_rfsc_sums_over_the_sample_and_picks_among_everyone(sessions, measure):
    part = sessions[np.arange(1500) % 1100]  # too many for a matrix, and some are copies
    model, R = wm.RFSC(6, measure=measure, max_samples=150).fit(part), wm.dissimilarity(part, measure)
    sample = model.sample_indices_
    alpha = 4 / np.median(R[np.ix_(sample, sample)][np.triu_indices(150, 1)]) ** 2
    potentials, centres = np.exp(-alpha * R[:, sample] ** 2).sum(axis=1), []
    for _ in range(6):
        centres.append(potentials.round(8).argmax())
        potentials -= potentials[centres[-1]] * np.exp(-alpha * R[centres[-1]] ** 2)
    assert model.medoid_indices_.tolist() == centres
    assert not np.isin(centres, sample).all()


def test_the_seed_decides_the_sample_and_a_large_one_is_exact(sessions):
    first, again, other = (
        wm.FCMdd(5, init="greedy", max_samples=50, random_state=seed).fit(sessions[:200]) for seed in (1, 1, 2)
    )
    assert first.sample_indices_.tolist() == again.sample_indices_.tolist() != other.sample_indices_.tolist()
    alone = clone(first).fit(sessions[first.sample_indices_])
    assert first.medoid_indices_.tolist() == first.sample_indices_[alone.medoid_indices_].tolist()
    assert (wm.FCMdd(5, max_samples=200).fit(sessions[:200]).labels_ == wm.FCMdd(5).fit(sessions[:200]).labels_).all()


@pytest.mark.parametrize("model", [wm.ARCA(8), LINKAGE])
def test_it_lifts_the_limit_of_algorithms_that_need_the_matrix(sessions, model):
    many = sessions[np.arange(15_001) % 500]
    with pytest.raises(ValueError, match="set max_samples"):
        clone(model).fit(many)
    assert clone(model).set_params(max_samples=100).fit(many).memberships_.shape == (15_001, 8)
