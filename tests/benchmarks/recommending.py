"""Rows for the recommenders, in the form of rows.py."""

from functools import partial

import webmine as wm

from .rows import in_turns, seconds, simulated


def hybrid(folder):
    """The clusters save more the more sessions there are, so a busier term follows the usual one."""
    wm.simulate(folder / "busy.log", visits=400_000, seed=2)
    busy = wm.load_sessions(folder / "busy.log")
    for sessions, n in [(simulated(), 50_000), (busy, 100_000), (busy, 250_000)]:
        train, test = sessions[:n], sessions[n : n + 12_500]
        both = wm.FuzzyHybrid(wm.RFSC(2000, min_cardinality=25)).fit(train), wm.MemoryBased().fit(train)
        f1 = [wm.evaluate(recommender, test)["f1"].mean() for recommender in both]
        visible, note = wm.hide_pages(test)[0], f"keeps {f1[0] / f1[1]:.1%} of its F1"
        batch = in_turns(*(partial(recommender.recommend_batch, visible) for recommender in both))
        yield f"Fuzzy Hybrid, 12,500 queries on {n:,} sessions", "our memory-based search", *batch, 5, note
        lists = visible[:200].to_lists()
        single = in_turns(*(partial(one_by_one, recommender, lists) for recommender in both), repeats=5)
        yield "The same, one query", "our memory-based search", *(taken / len(lists) for taken in single), 5, ""


def one_by_one(recommender, lists):
    return [recommender.recommend(urls) for urls in lists]


def next_click(folder):
    """Blend is there for quality, so this row shows its price beside the best simple method, and has no target."""
    train, test = simulated()[:50_000], simulated()[50_000:52_000]
    scores = []

    def run(recommender):
        scores.append(wm.evaluate(recommender.fit(train), test, protocol="next", top_n=20).mean())

    wm.Blend("next").fit(train[:200])  # compiles
    times = [seconds(lambda r=r: run(r), 0) for r in (wm.Blend("next"), wm.STAN())]
    note = "; ".join(
        f"{name} {scores[0][column]:.1%} against {scores[1][column]:.1%}"
        for name, column in [("HR@20", "hit"), ("MRR@20", "reciprocal_rank")]
    )
    yield 'Blend("next"): fit on 50,000 sessions, predict every click of 2,000', "our STAN", *times, None, note


ROWS = [hybrid, next_click]
