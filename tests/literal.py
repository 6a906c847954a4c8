"""The sources' equations, loop by loop, sharing no code with the library. Exact fractions where ties matter."""

import math
import statistics
from fractions import Fraction

from hypothesis import strategies as st

# Few names and few levels, so that duplicates, zero distances, prefixes and one-page sites are common.
urls = st.builds(
    lambda parts, slash: "/" + "/".join(parts) + "/" * (slash and bool(parts)),
    st.lists(st.sampled_from("abc"), max_size=4),
    st.booleans(),
)


@st.composite
def session_lists(draw, min_size=1, max_size=14):
    site = draw(st.lists(urls, min_size=1, max_size=10))
    session = st.lists(st.sampled_from(site), min_size=1, max_size=5)
    return draw(st.lists(session, min_size=min_size, max_size=max_size))


def url_similarity(a, b):
    if a == b:
        return Fraction(1)
    x, y = [part for part in a.split("/") if part], [part for part in b.split("/") if part]
    common = 0
    while common < min(len(x), len(y)) and x[common] == y[common]:
        common += 1
    return min(Fraction(1), Fraction(common, max(1, max(len(x), len(y)) - 1)))


def similarity(v, w, measure, pages=url_similarity):
    """Sessions as {URL: weight}."""
    alpha = sum(v[i] * w[j] * pages(i, j) for i in v for j in w) / (sum(v.values()) * sum(w.values()))
    dot = sum(v[i] * w[i] for i in v if i in w)
    beta = math.sqrt(Fraction(dot) ** 2 / Fraction(sum(x * x for x in v.values()) * sum(x * x for x in w.values())))
    return {"bss": beta, "ass": beta, "buss": alpha, "auss": alpha}.get(measure, max(alpha, beta))


def relevance(visits, seconds, sizes):
    duration = {page: seconds[page] / sizes[page] for page in visits}
    dop = {page: duration[page] / max(duration.values()) for page in visits}
    fop = {page: visits[page] / max(visits.values()) for page in visits}
    return {page: 2 * dop[page] * fop[page] / (dop[page] + fop[page]) for page in visits}


def dissimilarity(vectors, measure="cbss", pages=url_similarity):
    vectors = [v if isinstance(v, dict) else dict.fromkeys(v, 1) for v in vectors]
    return [
        [0.0 if i == j else round(1 - float(similarity(v, w, measure, pages)), 13) for j, w in enumerate(vectors)]
        for i, v in enumerate(vectors)
    ]


def first_least(values, among=None):
    among = range(len(values)) if among is None else among
    return next(i for i in among if values[i] <= min(values[k] for k in among) + 1e-9)


def prune(R, centres, min_cardinality):
    labels = [first_least([R[c][j] for c in centres]) for j in range(len(R))]
    sizes = [labels.count(i) for i in range(len(centres))]
    centres = [c for i, c in enumerate(centres) if sizes[i] >= min_cardinality or i == sizes.index(max(sizes))]
    return centres, [first_least([R[c][j] for c in centres]) for j in range(len(R))]


def rfsc(R, n_clusters, min_cardinality, accept=None, reject=None):
    n = len(R)
    gamma = max(statistics.median([R[i][j] for i in range(n) for j in range(i)] or [0]), 1e-9)
    alpha = 4 / gamma**2
    P = [sum(math.exp(-alpha * R[i][j] ** 2) for j in range(n)) for i in range(n)]
    first, centres = max(P), []
    while len(centres) < n_clusters and max(P) > 1e-9 * first:
        c = first_least([-p for p in P])
        if accept is not None and P[c] < reject * first:
            break
        if accept is not None and P[c] <= accept * first and min(R[c][k] for k in centres) / gamma + P[c] / first < 1:
            P[c] = 0
            continue
        centres.append(c)
        P = [P[j] - P[c] * math.exp(-alpha * R[c][j] ** 2) for j in range(n)]
    centres, labels = prune(R, centres, min_cardinality)
    return gamma, centres, labels, [[math.exp(-alpha * R[c][j] ** 2) for c in centres] for j in range(n)]


def eq10(distances, m):
    if 0 in distances:
        return [(d == 0) / distances.count(0) for d in distances]
    return [(1 / d) ** (1 / (m - 1)) / sum((1 / e) ** (1 / (m - 1)) for e in distances) for d in distances]


def fcmdd(R, n_clusters, m, p=None, s=None):
    n = len(R)
    medoids = [first_least([sum(row) for row in R])]
    while len(medoids) < n_clusters:
        gaps = [min(R[c][j] for c in medoids) for j in range(n)]
        if max(gaps) == 0:
            break
        medoids.append(first_least([-gap for gap in gaps]))
    for _ in range(100):
        before, u = list(medoids), [eq10([R[c][j] for c in medoids], m) for j in range(n)]
        harm = [
            0 if any(R[c][j] == 0 for c in medoids) else sum(R[c][j] ** (1 / (1 - m)) for c in medoids) ** (1 - m)
            for j in range(n)
        ]
        kept = sorted(sorted(range(n), key=lambda j: round(harm[j], 9))[:s])
        for i in range(len(medoids)):
            candidates = sorted(sorted(kept, key=lambda j: -round(u[j][i], 9))[:p])
            allowed = [k for k in candidates if all(R[k][c] > 0 for at, c in enumerate(medoids) if at != i)]
            if allowed:
                medoids[i] = first_least([sum(u[j][i] ** m * R[k][j] for j in kept) for k in range(n)], allowed)
        if medoids == before:
            break
    return medoids
