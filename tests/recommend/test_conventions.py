"""Recommenders as scikit-learn estimators, and over any clusterer."""

import joblib
import numpy as np
import pytest
from sklearn.base import clone
from sklearn.cluster import AgglomerativeClustering
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, TimeSeriesSplit
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks
from sklearn.utils.validation import check_is_fitted

import webmine as wm

pytestmark = pytest.mark.filterwarnings("ignore::webmine.ClusteringWarning")


class Together(wm.Recommender):
    def __init__(self, power=1):
        self.power = power

    def learn(self, sessions):
        self.counts = (sessions.matrix.T @ sessions.matrix).power(self.power)

    def score(self, active, n):
        return self.seen(active) @ self.counts


KINDS = [wm.Popularity, wm.EASE, wm.SequentialRules, wm.STAN, wm.MemoryBased, wm.ModelBased, wm.FuzzyHybrid, wm.Blend]


@pytest.mark.parametrize("kind", [*KINDS, Together])
def test_the_checks_that_need_no_numeric_input(kind):
    checks = ["no_attributes_set_in_init", "parameters_default_constructible", "get_params_invariance", "set_params"]
    for check in checks:
        getattr(estimator_checks, f"check_{check}")(kind.__name__, kind())
    with pytest.raises(NotFittedError):
        check_is_fitted(kind())
    check_is_fitted(kind().fit([["/a", "/b"], ["/c"]], None))


@pytest.mark.parametrize(
    "recommender",
    [
        wm.EASE(regularization=0),
        wm.EASE(max_pages=0),
        wm.EASE(n_related=0),
        wm.STAN(age_decay=0),
        wm.STAN(n_recent=0),
        wm.SequentialRules(max_steps=1.5),
        wm.MemoryBased(n_neighbors=0),
        wm.FuzzyHybrid(n_candidates="many"),
        wm.FuzzyHybrid(n_prototypes=0),
        wm.Blend("first"),
        wm.Blend(max_cases=0),
    ],
    ids=repr,
)
def test_a_bad_setting_is_named_and_leaves_no_model(recommender):
    with pytest.raises(ValueError, match=repr(recommender).split("(")[1].split("=")[0]):
        recommender.fit([["/a", "/b"]])
    with pytest.raises(NotFittedError):
        recommender.recommend(["/a"])


@pytest.mark.parametrize("recommender", [wm.FuzzyHybrid(), wm.ModelBased(wm.LFCMdd(9))])
def test_nested_parameters_reach_the_clusterer(sessions, recommender):
    assert clone(recommender).set_params(clusterer__n_clusters=3).fit(sessions[:100]).clusterer_.n_clusters_ == 3


@pytest.mark.parametrize("as_lists", [False, True])
def test_a_grid_search_maximises_f1(sessions, as_lists):
    X = sessions[:600].to_clicks() if as_lists else sessions[:600]
    search = GridSearchCV(Together(), {"power": [-2, 1]}, cv=TimeSeriesSplit(2), error_score="raise").fit(X)
    assert search.best_params_ == {"power": 1}
    f1 = wm.evaluate(Together().fit(X[:400]), X[400:])["f1"].mean()
    assert search.cv_results_["split1_test_score"][1] == f1 == make_pipeline(Together()).fit(X[:400]).score(X[400:])


class NearestOfTheFirst(wm.Clusterer):
    def cluster(self, dissimilarities):
        return dissimilarities[: self.n_clusters].argmin(axis=0)


@pytest.mark.parametrize("kind", [wm.ModelBased, wm.FuzzyHybrid])
@pytest.mark.parametrize(
    "clusterer",
    [
        NearestOfTheFirst(60),
        NearestOfTheFirst(60, max_samples=200),
        wm.RFSC(60, max_samples=200),
        wm.as_clusterer(AgglomerativeClustering(60, metric="precomputed", linkage="average"), n_clusters=60),
    ],
    ids=repr,
)
def test_any_clusterer_serves(sessions, kind, clusterer):
    train, test = sessions[:500], sessions[500:800]
    ours, popular = (wm.evaluate(r.fit(train), test)["f1"].mean() for r in (kind(clusterer), wm.Popularity()))
    assert ours > 1.5 * popular


def test_scores_of_the_wrong_shape_are_refused():
    class Short(wm.Popularity):
        def score(self, active, n):
            return np.ones((len(active), 7))

    with pytest.raises(ValueError, match="training pages"):
        Short().fit([["/a", "/b"]]).recommend(["/a"])


@pytest.mark.parametrize("recommender", [wm.MemoryBased(), wm.FuzzyHybrid(), wm.STAN()], ids=repr)
def test_threads_give_the_lists_of_one_thread_in_the_same_order(sessions, recommender):
    recommender = clone(recommender).fit(sessions[:500])
    with joblib.parallel_config(backend="threading", n_jobs=1):
        alone = recommender.recommend_batch(sessions)
    with joblib.parallel_config(backend="threading", n_jobs=3):
        assert recommender.recommend_batch(sessions) == alone


def test_stan_ranks_similarities_that_have_almost_decayed_to_nothing():
    """The only known page was seen a click ago, so that every similarity is about e ** -714."""
    stan = wm.STAN(click_decay=1 / 714, n_neighbors=1).fit([["/a", "/old"], ["/a", "/new"]])
    scores = stan.score(wm.Sessions.from_lists([["/a", "/unknown"]]), 5)
    assert {stan.sessions_.pages[page] for page in scores.indices} == {"/a", "/new"}
