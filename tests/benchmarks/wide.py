"""Timings without a peer: every public function at two sizes, and the library at ten times the usual scale."""

import pickle
import sys

import webmine as wm

from .rows import WEBMINE, command, departments, peak_megabytes, seconds


def calls(sessions):
    D, model = wm.dissimilarity(sessions), wm.RFSC(min(200, len(sessions) // 5)).fit(sessions)
    profiles, first = wm.usage_profiles(sessions, model.labels_), sessions[0].pages
    yield "url_similarity", lambda: wm.url_similarity(sessions.pages)
    for measure in ("cbss", "iass"):
        yield f"dissimilarity, {measure}", lambda measure=measure: wm.dissimilarity(sessions, measure)
    for kind in (wm.RFSC, wm.FCMdd, wm.LFCMdd, wm.RFCMdd, wm.ARCA):
        yield f"{kind.__name__}, C = 10", lambda kind=kind: kind(10).fit(sessions)
    yield "vat", lambda: wm.vat(D)
    yield "validity_indices", lambda: wm.validity_indices(model, D)
    yield "cluster_quality", lambda: wm.cluster_quality(D, model.labels_)
    yield "usage_profiles", lambda: wm.usage_profiles(sessions, model.labels_)
    yield "overall_quality", lambda: wm.overall_quality(profiles, sessions)
    yield "select_profiles", lambda: wm.select_profiles(profiles)
    yield "wilcoxon", lambda: wm.wilcoxon(sessions.lengths, sessions.lengths[::-1] + 0.5)
    for kind in (wm.Popularity, wm.ModelBased, wm.FuzzyHybrid, wm.MemoryBased, wm.EASE, wm.SequentialRules, wm.Blend):
        recommender = kind()
        yield f"{kind.__name__}.fit", lambda r=recommender: r.fit(sessions)
        yield f"{kind.__name__}, one query", lambda r=recommender: r.recommend(first)
        yield f"{kind.__name__}, evaluate", lambda r=recommender: wm.evaluate(r, sessions)


def wide(folder, source="simulated"):
    print(f"webmine --help: {command(*WEBMINE, '--help', repeats=3):.2f} s")
    fit = "import webmine as wm; wm.RFSC().fit(wm.Sessions.from_lists([[f'/a/{i % 7}', f'/{i}'] for i in range(100)]))"
    print(f"A new process that fits 100 sessions: {command(sys.executable, '-c', fit, repeats=3):.2f} s\n")
    sessions = wm.load_sessions(source)
    print("| Call | 100 sessions, ms | 5,000 sessions, ms |\n|---|--:|--:|")
    for (name, small), (_, large) in zip(calls(sessions[:100]), calls(sessions[:5000]), strict=True):
        print(f"| {name} | {1000 * seconds(small, 3):,.1f} | {1000 * seconds(large, 1):,.1f} |", flush=True)


def scale(folder):
    logs = departments(folder, 10)
    sessions = wm.load_sessions(logs)
    (stored := folder / "sessions.pickle").write_bytes(pickle.dumps(sessions))
    print(f"{sessions.ledger.lines_read:,} lines give {sessions}\n\n| Work | Seconds | Peak MB |\n|---|--:|--:|")
    work = {"Lines to sessions": "wm.load_sessions(sys.argv[2])"}
    work |= {f"{name}, 500,000 sessions, C = 50": f"wm.{name}().fit(s[:500_000])" for name in ("RFSC", "LFCMdd")}
    for name in ("FuzzyHybrid", "MemoryBased", "EASE", "SequentialRules", "Blend"):
        work[f"{name}: fit 500,000, answer 10,000"] = f"wm.evaluate(wm.{name}().fit(s[:500_000]), s[500_000:510_000])"
    start = "import pickle, sys, time, webmine as wm; s = pickle.load(open(sys.argv[1], 'rb')); t = time.time()"
    for name, code in work.items():
        taken, peak = peak_megabytes(f"{start}; {code}; print(time.time() - t)", stored, logs)
        print(f"| {name} | {float(taken):.0f} | {peak:,.0f} |", flush=True)
