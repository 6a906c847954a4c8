"""The matrix and the clusterers beside their peers, in the style of rows.py."""

import pickle
import warnings

import numpy as np
from scipy.sparse import csr_matrix, diags
from sklearn.metrics import euclidean_distances

import webmine as wm
from webmine.similarity.urls import UrlTree

from .rows import in_turns, peak_megabytes, seconds, simulated


def sessions_of(log):
    return wm.load_sessions(log) if log else simulated()


def scipy_blocks(sessions, block=1000):
    """Eq. T2 to T5 in blocked SciPy sparse products, in single precision. The URL similarities are not timed."""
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


def ivat(folder):
    from pyclustertend.visual_assessment_of_tendency import compute_ivat_ordered_dissimilarity_matrix as peer

    D = wm.dissimilarity(simulated()[:1341])
    ours, note = seconds(lambda: wm.ivat(D)), "the peer takes the matrix's rows as points"
    yield "iVAT, N = 1,341", "pyclustertend", ours, seconds(lambda: peer(D), 1), 20, note


def matrix(folder, log=None):
    sessions = sessions_of(log)[:5000]
    blocks = scipy_blocks(sessions)
    ours, theirs = in_turns(lambda: wm.dissimilarity(sessions), lambda: np.vstack(list(blocks())), repeats=25)
    work = f"Dissimilarity matrix, {len(sessions):,} sessions"
    yield work, "SciPy products", ours, theirs, 4, "ours in double precision"


def arca(folder, log=None):
    import skfuzzy

    D = wm.dissimilarity(sessions_of(log)[:2000])
    start = np.random.default_rng(0).dirichlet(np.ones(50), len(D))
    model = wm.ARCA(50, max_iter=20, init=start)

    def peer():
        return skfuzzy.cmeans(D.T, 50, 1.2, error=0, maxiter=model.n_iter_, init=start.T)

    with warnings.catch_warnings(action="ignore"):
        times = in_turns(lambda: model.fit(D), peer)
    note = f"memberships differ by at most {np.abs(model.memberships_ - peer()[1].T).max():.0e}"
    work = f"ARCA, a whole fit of {model.n_iter_} iterations, N = {len(D):,}, C = 50"
    yield work, "scikit-fuzzy", *times, 10, note


def lfcmdd(folder, log=None):
    """A ratio only for the start that matches FasterPAM's medoids by LFCMdd's objective."""
    import kmedoids

    D = wm.dissimilarity(sessions_of(log)[:5000])
    # The peer reads columns, so it gets the same symmetric matrix in the layout that suits it.
    ours, theirs = (lambda: wm.LFCMdd(50, init="greedy").fit(D)), (lambda: kmedoids.fasterpam(D.T, 50, random_state=0))

    def losses(medoids):
        u = wm.equations.fcmdd_memberships(D[:, medoids], 1.2)
        return np.array([wm.equations.fcmdd_objective(u, D[:, medoids], 1.2), D[medoids].min(axis=0).sum()])

    best = losses(theirs().medoids)
    greedy, thesis = (losses(model.medoid_indices_) / best - 1 for model in (ours(), wm.LFCMdd(50).fit(D)))
    note = "our fuzzy loss {:+.1%}, crisp {:+.1%}; from the thesis's start {:+.1%} and {:+.1%}".format(*greedy, *thesis)
    work = f"LFCMdd from the greedy start, N = {len(D):,}, C = 50"
    yield work, "kmedoids.fasterpam", *in_turns(ours, theirs), 2, note


def one_folder(sessions, n):
    """n sessions under one top folder, so that no pair can be skipped. Each repetition has a subfolder of its own."""
    lists, repeats = sessions.to_lists(), range(n // len(sessions) + 1)
    return wm.Sessions.from_lists([f"/site/{k}{url}" for url in urls] for k in repeats for urls in lists)[:n]


def loss(model, sessions):
    """The model's objective. RFSC has none; ARCA's is taken anew over the whole matrix, by eq. T7 and T6."""
    if isinstance(model, wm.RFSC):
        return -model.score(sessions)
    if not isinstance(model, wm.ARCA):
        return model.objective_
    R, weights = wm.dissimilarity(sessions), model.memberships_**model.m
    prototypes = weights.T @ R / weights.sum(axis=0)[:, None]
    return np.sum(weights * euclidean_distances(R, prototypes, squared=True))


def sampling(folder, log=None):
    sessions = one_folder(sessions_of(log), 50_000)
    for kind, n, size in [(wm.RFSC, 50_000, 10_000), (wm.LFCMdd, 50_000, 10_000), (wm.ARCA, 8_000, 2_000)]:
        part, models = sessions[:n], [kind(50), *(kind(50, max_samples=size, random_state=k) for k in range(10, 15))]
        with warnings.catch_warnings(action="ignore"):
            kind(2, max_samples=1300).fit(sessions[:1500])  # loads the compiled code
            exact, *times = (seconds(lambda model=model, part=part: model.fit(part), 0) for model in models)
        excess = np.array([loss(model, part) for model in models[1:]]) / loss(models[0], part) - 1
        note = f"loss {excess.min():+.1%} to {excess.max():+.1%} over five samples"
        work = f"{kind.__name__} on {size:,} of {n:,} one-folder sessions"
        yield work, "our exact fit", np.median(times), exact, None, note


def million(folder, log=None):
    """Beside the limit of 30 seconds, each in a new process."""
    (stored := folder / "million.pickle").write_bytes(pickle.dumps(one_folder(sessions_of(log), 1_000_000)))
    start = "import pickle, sys, time, webmine as wm; s = pickle.load(open(sys.argv[1], 'rb')); t = time.time()"
    for name, size in [("RFSC", 10_000), ("LFCMdd", 10_000), ("ARCA", 2_000)]:
        code = f"{start}; wm.{name}(50, max_samples={size}).fit(s); print(time.time() - t)"
        taken, peak = peak_megabytes(code, stored)
        yield (
            f"{name} on {size:,} of a million one-folder sessions",
            "the limit",
            float(taken),
            30,
            1,
            f"peak {peak:,.0f} MB",
        )


ROWS = [rfsc, matrix, arca, lfcmdd, ivat, sampling, million]
