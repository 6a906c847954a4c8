from dataclasses import replace

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform
from scipy.stats import hmean

import webmine as wm
from webmine import equations as eq
from webmine.similarity import median
from webmine.similarity.index import SessionIndex
from webmine.similarity.relation import as_relation

from .. import strategies

PLAIN = {
    "bss": eq.cosine,
    "buss": eq.mean_url_similarity,
    "cbss": eq.session_similarity,
    "ass": eq.augmented_cosine,
    "auss": eq.augmented_url_similarity,
    "iass": eq.augmented_similarity,
}


@given(st.lists(strategies.urls, max_size=8), st.lists(strategies.urls, min_size=1, max_size=8))
@example(["", "//", "a//b", "/ab", "/é/\0/😀", "/\udc80/x"], ["/", "/a/b/", "/a/b/c", "/é/\0", "/é//😀", "/\udc80"])
@example(["/a"], [])
def test_url_similarity_is_eq_1(urls, others):
    expected = np.array([[eq.url_similarity(a, b) for b in others] for a in urls]).reshape(len(urls), len(others))
    np.testing.assert_allclose(wm.url_similarity(urls, others), expected, atol=1e-13)


@pytest.mark.parametrize("measure", wm.MEASURES)
@given(strategies.session_lists(), st.integers(0, 9))
def test_the_six_measures_equal_their_equations(measure, lists, seed):
    rng, sessions = np.random.default_rng(seed), wm.Sessions.from_lists(lists)
    sessions = replace(
        sessions, dwell=rng.uniform(1, 99, len(sessions.indices)), sizes=rng.uniform(1, 9e3, len(sessions.pages))
    )
    weighted = []
    for k, (clicks, pages) in enumerate(zip(lists, sessions, strict=True)):
        duration = eq.page_duration(sessions.dwell[sessions.owners == k], sessions.sizes[sessions.locate(pages)])
        frequency = eq.page_frequency(np.array([clicks.count(page) for page in pages]))
        weighted.append(dict(zip(pages, hmean([duration, frequency]), strict=True)))
    expected = eq.dissimilarity(weighted, PLAIN[measure])
    D = wm.dissimilarity(sessions, measure)
    np.testing.assert_allclose(D, expected, atol=1e-11)
    assert (D == D.T).all() and ((D == 0) == (expected == 0)).all() and ((D == 1) == (expected == 1)).all()
    np.testing.assert_allclose(wm.dissimilarity(sessions, wm.Measure(measure, squared=True)), expected**2, atol=1e-11)


@given(strategies.session_lists(), strategies.session_lists())
def test_new_sessions_may_hold_unknown_pages(known, new):
    index = SessionIndex(wm.Sessions.from_lists(known))
    expected = eq.dissimilarity([set(urls) for urls in new + known])[: len(new), len(new) :]
    [(_, found)] = index.blocks(wm.Sessions.from_lists(new))
    np.testing.assert_allclose(found, expected, atol=1e-11)


@pytest.mark.parametrize("measure", ["cbss", "buss", "iass"])
def test_tiles_agree_with_the_dense_product(sessions, measure):
    V = sessions.weighted(wm.Measure(measure).weights(sessions))
    sums, norms = V.sum(axis=1).A, np.sqrt(V.power(2).sum(axis=1).A)
    alpha, beta = (
        V @ (V @ wm.url_similarity(sessions.pages)).T / (sums * sums.T),
        (V @ V.T).toarray() / (norms * norms.T),
    )
    D = 1 - (alpha if measure == "buss" else np.maximum(alpha, beta))
    np.fill_diagonal(D, 0)
    np.testing.assert_allclose(wm.dissimilarity(sessions, measure), D, atol=1e-11)

    rng = np.random.default_rng(0)
    weights, objects, which = rng.random((3, len(D))), rng.integers(len(D), size=900), rng.integers(3, size=900)
    for relation in (as_relation(sessions, measure), as_relation(D)):
        np.testing.assert_allclose(relation.rows(objects), D[objects], atol=1e-11)
        np.testing.assert_allclose(relation.sums(weights), weights @ D)
        np.testing.assert_allclose(relation.sums(weights, 30.0), weights @ np.exp(-30 * D**2), rtol=1e-9)
        np.testing.assert_allclose(
            relation.paired_sums(objects, weights, which), (D[objects] * weights[which]).sum(axis=1)
        )


@pytest.mark.parametrize("likely", [None, (0.0, 0.0), (0.99, 1.0), (-1.0, 1e9)])
@pytest.mark.parametrize("n", [2, 3, 130, 1500])
def test_the_median_is_exact_whatever_the_sample_suggests(sessions, monkeypatch, likely, n):
    if likely:
        monkeypatch.setattr(median, "_likely_range", lambda _: likely)
    distances = pdist(np.random.default_rng(n).normal(size=(n, 3)) * 50)
    assert median.median(as_relation(squareform(distances))) == np.median(distances)
    for part in (sessions[:n], wm.Sessions.from_lists([f"/site{url}" for url in urls] for urls in sessions[:n])):
        assert median.median(as_relation(part)) == pytest.approx(
            np.median(squareform(wm.dissimilarity(part))), abs=1e-11
        )


def test_missing_sizes_and_times_follow_the_stated_rules():
    sessions = wm.Sessions.from_lists([["/a", "/b", "/a", "/c"]])
    assert wm.page_relevance(sessions).tolist() == [1, 0.5, 0.5]
    timed = replace(sessions, dwell=np.array([10.0, 10, 10]), sizes=np.array([100, np.nan, 300]))
    assert wm.page_duration(timed).tolist() == pytest.approx([1, 1 / 2, 1 / 3])


def test_other_page_similarities():
    urls = ["/db/notes/a.html", "/db/exam.html", "/os/notes/a.html"]
    assert wm.folder_similarity(urls, urls).toarray()[0].tolist() == pytest.approx([1, 0.5, 0])
    assert wm.word_similarity(urls, urls).toarray()[0].tolist() == pytest.approx([1, 6**-0.5, 2 / 3])
    usage = wm.usage_similarity(wm.Sessions.from_lists([urls[::2], urls[:2], urls[::2]]))
    np.testing.assert_allclose(
        usage([urls[0], "/new"], [*urls, "/new"]).toarray(), [[1, 3**-0.5, 2 / 6**0.5, 0], [0, 0, 0, 1]]
    )
    lists = [urls[:1], urls[1:], urls]
    expected = eq.dissimilarity(lists, lambda a, b: max(wm.word_similarity(a, b).mean(), eq.cosine(a, b)))
    measure = wm.Measure(page_similarity=wm.word_similarity)
    np.testing.assert_allclose(wm.dissimilarity(wm.Sessions.from_lists(lists), measure), expected, atol=1e-11)


def test_limits_and_bad_input():
    with pytest.raises(ValueError, match="30,001 x 30,001 is past the limit"):
        wm.dissimilarity(wm.Sessions.from_lists([["/a"]] * 30_001))
    with pytest.raises(ValueError, match="Unknown measure 'cosine'"):
        wm.dissimilarity(wm.Sessions.from_lists([["/a"]]), "cosine")
    with pytest.raises(ValueError, match="Session 1 has no pages"):
        wm.dissimilarity(wm.Sessions.from_lists([["/a"], []]))
