"""Each function measures one piece of work beside its peer, and yields (work, peer, ours, theirs, target, note)."""

import shutil
import statistics
import subprocess
import sys
import time
import warnings
from functools import cache
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix, diags

import webmine as wm
from webmine.similarity.urls import UrlTree

WEBMINE = [sys.executable, "-m", "webmine"]


def seconds(function, repeats=5):
    """The median of warm runs; with repeats=0, one run."""
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:] or times)


def command(*words, repeats=0):
    return seconds(lambda: subprocess.run(words, check=True, capture_output=True), repeats)


def peak_megabytes(code, *arguments):
    """Run code in a new process; return what it prints and its peak resident memory. Linux only."""
    code += "; print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    *printed, peak = subprocess.check_output([sys.executable, "-c", code, *arguments], text=True).split()
    return *printed, int(peak) / 1024


@cache
def simulated():
    return wm.load_sessions("simulated")


def scipy_blocks(sessions, block=1000):
    """Eq. 2-5 in blocked SciPy sparse products, in single precision. The URL similarities are not timed."""
    tree = UrlTree(sessions.pages)
    SU, V = csr_matrix(tree.left(sessions.pages) @ tree.right.T, dtype=np.float32), sessions.matrix.astype(np.float32)

    def blocks():
        by_sum, by_norm = (diags(sessions.lengths.astype(np.float32) ** -power) @ V for power in (1, 0.5))
        sum_t, norm_t = by_sum.T.tocsr(), by_norm.T.tocsr()
        for start in range(0, len(sessions), block):
            rows = slice(start, start + block)
            values = (by_sum[rows] @ SU @ sum_t).toarray()
            np.maximum(values, (by_norm[rows] @ norm_t).toarray(), out=values)
            yield np.subtract(1, values, out=values)

    return blocks


def reading(folder):
    wm.simulate(log := folder / "access.log")
    lines = log.read_bytes().count(b"\n")
    if shutil.which("goaccess"):
        ours = command(*WEBMINE, "sessions", log, repeats=3)
        theirs = command("goaccess", log, "--log-format=COMBINED", "--no-progress", "-o", folder / "report.json")
        yield f"{lines:,} lines to sessions", "GoAccess", ours, theirs, 4, "both as whole commands"


def rfsc(folder):
    sessions = simulated()[:51_624]
    blocks = scipy_blocks(sessions)

    def two_passes():
        counts = sum(np.bincount((block[block < 1] * 65_535).astype(np.uint16), minlength=65_536) for block in blocks())
        gamma = min(np.searchsorted(counts.cumsum(), len(sessions) ** 2 / 2) / 65_535, 1)
        return [np.exp(np.square(block, out=block) * np.float32(-4 / gamma**2)).sum(axis=1) for block in blocks()]

    [peak] = peak_megabytes("import webmine as wm; wm.RFSC().fit(wm.load_sessions()[:51_624])")
    ours, note = seconds(lambda: wm.RFSC().fit(sessions), 3), f"peak {peak:.0f} MB, reading the log included"
    yield "RFSC, 51,624 sessions", "two SciPy passes", ours, seconds(two_passes, 0), 20, note


def matrix(folder, log=None):
    blocks = scipy_blocks(sessions := (wm.load_sessions(log) if log else simulated())[:5000])
    ours, theirs = seconds(lambda: wm.dissimilarity(sessions), 9), seconds(lambda: np.vstack(list(blocks())))
    yield (
        f"Dissimilarity matrix, {len(sessions):,} sessions",
        "SciPy products",
        ours,
        theirs,
        4,
        "ours in double precision",
    )


def arca(folder):
    import skfuzzy

    D, start = wm.dissimilarity(simulated()[:2000]), np.random.default_rng(0).dirichlet(np.ones(50), 2000)
    with warnings.catch_warnings(action="ignore"):
        ours = seconds(lambda: wm.ARCA(50, tol=0, max_iter=100, init=start).fit(D), 3)
    theirs = seconds(lambda: skfuzzy.cmeans(D.T, 50, 1.2, error=0, maxiter=100, init=start.T), 0)
    yield "ARCA iteration, N = 2,000, C = 50", "scikit-fuzzy", ours / 100, theirs / 100, 10, "set-up included"


def lfcmdd(folder):
    import kmedoids

    D = wm.dissimilarity(simulated()[:5000])
    ours, theirs = (lambda: wm.LFCMdd(50).fit(D)), (lambda: kmedoids.fasterpam(D, 50, random_state=0))
    model, losses = ours(), []
    for distances in (D[:, model.medoid_indices_], D[:, theirs().medoids]):
        losses += [distances.min(axis=1).sum(), np.sum(model.memberships(distances) ** model.m * distances)]
    note = "crisp loss {0:,.0f} against {2:,.0f}; fuzzy loss {1:,.0f} against {3:,.0f}".format(*losses)
    yield "LFCMdd, N = 5,000, C = 50", "kmedoids.fasterpam", seconds(ours, 9), seconds(theirs), 5, note


def ivat(folder):
    from pyclustertend.visual_assessment_of_tendency import compute_ivat_ordered_dissimilarity_matrix as peer

    D = wm.dissimilarity(simulated()[:1341])
    ours, note = seconds(lambda: wm.ivat(D)), "the peer takes the matrix's rows as points"
    yield "iVAT, N = 1,341", "pyclustertend", ours, seconds(lambda: peer(D), 1), 20, note


def hybrid(folder):
    train, test = simulated()[:50_000], simulated()[50_000:62_500]
    both = wm.FuzzyHybrid(wm.RFSC(2000, min_cardinality=25)).fit(train), wm.MemoryBased().fit(train)
    f1 = [wm.evaluate(recommender, test)["f1"].mean() for recommender in both]
    visible, note = wm.hide_pages(test)[0], f"keeps {f1[0] / f1[1]:.1%} of its F1"
    batch = [seconds(lambda r=r: r.recommend_batch(visible), 3) for r in both]
    yield "Fuzzy Hybrid, 12,500 queries on 50,000 sessions", "our memory-based search", *batch, 5, note
    lists = visible[:300].to_lists()
    single = [seconds(lambda r=r: [r.recommend(urls) for urls in lists], 3) / len(lists) for r in both]
    yield "Fuzzy Hybrid, one query", "our memory-based search", *single, 5, ""


def book(folder):
    build = [*WEBMINE, "build", "-o", Path(folder, "book")]
    cold = command(*build, "--fresh")
    yield "Rebuild with nothing changed", "a cold build", command(*build, repeats=3), cold, 8, "the whole default book"


ROWS = [reading, rfsc, matrix, arca, lfcmdd, ivat, hybrid, book]
