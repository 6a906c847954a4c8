from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import webmine as wm
from webmine.compendium import published

from .. import literal

profiles = st.dictionaries(literal.urls, st.sampled_from([0.3, 0.5, 0.8, 1.0]), min_size=1, max_size=5)


def weight_aware(pairs):
    """Eq. 33-35 and 37-39, with Lin's concordance written out."""
    sim = np.array([float(literal.url_similarity(a, b)) for (a, _), (b, _) in pairs])
    sf = np.array([1 - abs(f - g) for (_, f), (_, g) in pairs])
    divisor = sim.var() + sf.var() + (sim.mean() - sf.mean()) ** 2
    concordance = 2 * np.mean((sim - sim.mean()) * (sf - sf.mean())) / divisor if divisor > 1e-12 else 1
    return np.mean(sim * sf) * (concordance + 1) / 2


def test_table_vi_follows_from_appendix_b():
    printed = published.table("thesis-table-6").drop_duplicates("profile").set_index("profile")
    up = {name: p for group in published.categories().values() for name, p in group.items()}
    assert len(up) == 23
    assert [wm.strength(up[name]) for name in printed.index] == pytest.approx(printed["strength"].tolist(), abs=0.01)
    assert [name for name in up if abs(wm.coherence(up[name]) - printed["coherence"][name]) > 0.01] == ["UP_30"]
    known = printed[printed["closest"].isin(up)]
    assert len(known) == 7
    ours = [wm.distinctness(up[name], up[other]) for name, other in known["closest"].items()]
    assert ours == pytest.approx(known["distinctness"].tolist(), abs=0.01)


@given(st.lists(profiles, min_size=2, max_size=4))
def test_criteria_equal_their_equations(group):
    coherences = [weight_aware(list(combinations(p.items(), 2))) if len(p) > 1 else 1 for p in group]
    weighted = [[1 - weight_aware(list(product(p.items(), q.items()))) for q in group] for p in group]
    fuzzy = [[1 - np.mean([float(literal.url_similarity(a, b)) for a in p for b in q]) for q in group] for p in group]
    crisp = [[len(p.keys() ^ q.keys()) / len(p | q) for q in group] for p in group]
    for options, expected in [({"weighted": True}, weighted), ({}, fuzzy), ({"crisp": True}, crisp)]:
        np.testing.assert_allclose(wm.distinctness_matrix(group, **options), expected, atol=1e-9)
    sample = wm.Sessions.from_lists([*group, ["/elsewhere"]])
    assert wm.overall_quality([*group, {}], sample) == pytest.approx(
        {
            "coherence": np.mean(coherences),
            "distinctness": np.mean([weighted[a][b] for a, b in combinations(range(len(group)), 2)]),
            "strength": np.mean([np.mean(list(p.values())) for p in group]),
            "coverage": (len(sample.pages) - 1) / len(sample.pages) / (len(group) + 1),
        },
        abs=1e-9,
    )


def test_a_page_needs_more_than_the_threshold():
    sessions = wm.Sessions.from_lists([["/a", "/b", "/b"], ["/a", "/c"], ["/a", "/c"], ["/a"], ["/d"]])
    first, gap, last = wm.usage_profiles(sessions, [0, 0, 0, 0, 2])
    assert (first, first.size, gap, last) == ({"/a": 1, "/c": 0.5}, 4, {}, {"/d": 1})
    assert wm.coverage(first, [{"/c": 1}], sessions) == 1 / 4
    assert wm.wavp(first, sessions) == pytest.approx((1 + 1.5 + 1.5 + 1) / 4 / 1.5)
    assert np.isnan([wm.coherence(gap), wm.strength(gap), wm.distinctness(gap, first), wm.wavp(gap, sessions)]).all()


def test_page_similarity_is_a_parameter():
    assert wm.coherence({"/a/x": 1, "/a/y": 1}, page_similarity=wm.folder_similarity) == pytest.approx(0.5)


def test_aggregate_quality_by_hand():
    p, q = wm.Profile({"/a/x": 1, "/a/y": 0.5}, size=3), wm.Profile({"/a/x": 1, "/b": 1}, size=1)
    assert wm.aggregate_quality([p, q]) == pytest.approx(3 / 4 * (1 * 0.75 * 0.5 * 0.75) ** 0.25 + 1 / 4 * 0)


def test_selection_gives_each_profile_its_categories():
    def pages(folder, count, weight):
        return {f"/{folder}/{i}": weight for i in range(count)}

    group = [
        pages("a", 9, 0.9),
        pages("a", 3, 1),
        {"/x": 1, "/y": 1, "/z": 1},
        pages("b", 3, 0.5),
        pages("c", 2, 0.8),
        {},
    ]
    table = wm.select_profiles(group)
    assert table["categories"].to_dict() == {1: "A", 0: "B", 4: "E", 3: "D", 2: "C", 5: "CDE"}
    assert table.index.tolist() == [1, 0, 4, 3, 2, 5]
    assert table["closest"].dropna().to_dict() == {0: 1} and table["new_pages"][0] == 6
    assert {letter: list(found) for letter, found in wm.categories(group, table).items()} == {
        "A": ["UP_1"], "B": ["UP_0"], "C": ["UP_2"], "D": ["UP_3"], "E": ["UP_4"],
    }  # fmt: skip
