# ---
# jupyter:
#   webmine:
#     roles: [claims]
#     seconds: 35
# ---

# %% [markdown]
# # 3. Which clustering algorithm?
#
# Four algorithms cluster the same sessions and give four answers. **Which is best, and how could we know?** Chapter 3
# of {cite:t}`ketata2009` argues that a dependable comparison needs three things: an index that is not biased, a task on
# which the clusters must prove useful, and a test that rules out luck. We repeat all three. Where we get another result
# than the thesis, we then ask whether the fault could lie in how we read it.
#
# > **Objectives.** After this chapter you can measure whether an index is biased by the number of clusters, compare
# > algorithms by validity, prediction and cost, read a table of tests, and tell a robust verdict from a fragile one.
# >
# > **Prerequisites.** The lessons of [chapter 2](02_background.py), above all [2e](02_validity.py).
# > **Time.** Two hours.

# %% tags=["parameters"]
data = "simulated"  # a log, a folder of logs or a data set's name
timeout = "45min"  # the pause that ends a session
min_pages = 3  # sessions with fewer distinct pages are dropped; at least 1
seed = 0  # fixes every random choice; at least 0
sizes = [100, 160, 200, 240, 300, 360, 400, 440, 500]  # training sessions; at least 10
n_clusters = 50  # C before pruning; at least 2
min_cardinality = 2  # smaller clusters are pruned; at least 1
m = 1.2  # the fuzzifier; above 1
tol = 0.1  # ARCA stops when no membership changes by this much; above 0
sweep_size = 300  # sessions in each sample of the sweep over C; at least 10
sweep_max = 40  # the sweep runs from 2 clusters to this many; at least 2
repeats = 12  # most samples behind a verdict on the sweep or on time; at least 1
n_trials = 45  # most samples behind a verdict on validity or prediction; at least 1
n_candidates = 50  # sessions that Fuzzy Hybrid examines for a prediction; at least 1
top_n = 5  # pages to recommend; at least 1
hide = 0.2  # share of a test session that is hidden; between 0 and 1
methods = ""  # a Python file whose clusterers join every comparison
recompute = False  # run the long studies, and not only show their recordings

# %%
from functools import partial
from itertools import combinations, pairwise, product

import numpy as np
import pandas as pd

import webmine as wm
from webmine.compendium import claims, plots, published, show
from webmine.compendium import experiments as lab
from webmine.compendium.design import Design

sessions = lab.open_data(data, timeout, min_pages)
own = lab.own_methods(methods)

# %% [markdown]
# ## The contestants
#
# They are relational fuzzy subtractive clustering ([RFSC](02_rfsc.py)), the linearized and the robust form of fuzzy
# c-medoids ([LFCMdd and RFCMdd](02_fcmdd.py)), and the any relation clustering algorithm ([ARCA](02_arca.py)). They
# differ in what they believe a cluster is.
#
# | Algorithm | A cluster is | It starts from | Its weak spot |
# |---|---|---|---|
# | RFSC | A crowd around one session | The densest spot | It never revises a centre |
# | LFCMdd | The sessions nearest to a medoid | Sessions far apart | Oddities lie far apart too |
# | RFCMdd | The same, ignoring the worst-fitting half | Sessions far apart | Small real groups may be ignored |
# | ARCA | Sessions with similar distances to everyone | Random memberships | It needs all distances at once |
#
# Nobody knows the right number of clusters $C$ in advance. The first three, whose prototypes are sessions, ask for too
# many and prune those that stay nearly empty. ARCA tries every $C$ from 2 to $N/3$ for its $N$ sessions, and keeps the
# one with the least Xie-Beni index. If the parameter `methods` names [a file of your own](../book/rerunning.md), its
# clusterers join every figure and table of the comparison, and are tested against each rival.

# %%
THREE = ["RFSC", "LFCMdd", "RFCMdd"]
FOUR = [*THREE, "ARCA"]


def algorithms(c, cardinality=1, search=False):
    return {
        "RFSC": wm.RFSC(c, min_cardinality=cardinality),
        "LFCMdd": wm.LFCMdd(c, min_cardinality=cardinality, m=m),
        "RFCMdd": wm.RFCMdd(c, min_cardinality=cardinality, m=m),
        "ARCA": wm.ARCA(None if search else c, m=m, tol=tol, random_state=seed),
        **own.new_clusterers(c, cardinality),
    }


# %% [markdown]
# ## The rules of evidence
#
# We regenerate each of the thesis's figures and tables on the thesis's own design, where a sample is a run of sessions
# from a random place in the log. In a short log such samples share sessions, and a test would count the same evidence
# twice. So **verdicts come from separate samples**, which share no session.
#
# A claim *holds* if the evidence is significantly on its side, *does not hold* if the evidence is significantly against
# it, and is *inconclusive* otherwise. Each side is tested at 2.5%, so a p of 0.04 decides nothing.
# [Appendix C](c_hypothesis_testing.py) explains the T and p in the verdicts, and measures how often these rules err.
#
# We also need to know what *nothing* looks like. `sessions.shuffled()` deals the same pages out to the sessions at
# random. Each session keeps its length and each page its popularity, but no pages belong together any more. A claim
# that one algorithm finds better clusters cannot hold if the same test passes there, with no clusters to find.

# %%
design = Design(sessions, sizes, seed)  # the thesis's
sweeps = Design.disjoint(sessions, sweep_size, seed, most=repeats)
trials = Design.disjoint(sessions, round(np.mean(sizes)), seed, most=n_trials, quiet=True)
show.say(
    f"The indices are judged on {len(sweeps.sizes)} samples of {sweeps.sizes[0]} sessions,",
    f"and the algorithms on {len(trials.sizes)} samples of {trials.sizes[0]}.",
)

# %% [markdown]
# ## Is the referee fair?
#
# The algorithms end with different numbers of clusters, and that is a problem for whoever judges them. Imagine an index
# that measures only how tight the clusters are. Split any cluster in two and it improves; give every session a cluster
# of its own and it is perfect. Comparing algorithms by such an index compares their $C$ and little else.
#
# The thesis calls an index *objective* when it has no such trend, and looks for one among three candidates: the
# partition coefficient (PC, eq. T14), Xie-Beni (XB, eq. T15) and Xie-Y (eq. T16 to T18). It forces each algorithm to
# every $C$ in turn on one sample, plots the index, and judges by eye. We begin the same way.
#
# An experiment in this book is a function that yields rows of measurements. `lab.grid` calls it once for each case and
# collects the rows in a table.

# %%
INDICES = {"xie_beni": "XB", "partition_coefficient": "PC", "xie_y": "Xie-Y"}


def sweep_over_c(sample, train, steps):
    R = wm.dissimilarity(train)
    for c in spaced(sweeps.clusters(sweep_max, R), steps):
        for name, model in algorithms(c).items():
            values = wm.validity_indices(model.fit(R), R, INDICES)
            row = {"sample": sample, "algorithm": name, "C": c}
            yield row | {"collapsed": model.collapsed_, **values.rename(INDICES)}


def spaced(most, steps):
    """Up to `steps` whole numbers, evenly from 2 to `most`."""
    return np.unique(np.linspace(min(2, most), most, steps).round().astype(int))


sweep_samples = [train for train, _ in sweeps.samples()]
plotted = sweep_samples[0] if sweeps.scale == 1 else sessions[:sweep_size]  # a short log
curves = lab.grid(sweep_over_c, [(0, plotted, sweep_max)])

# %% [markdown]
# To put a number on a trend we use Spearman's rank correlation $\rho$ between the index and $C$. It is 1 if the index
# always rises, −1 if it always falls, and near 0 without a trend. Because it uses ranks, the shape of the curve does
# not matter, and neither does one wild value.


# %% tags=["hide-input"]
def listed(values, form):
    """A series as "0.31 for RFSC, 0.28 for LFCMdd"."""
    texts = [
        f"{'undefined' if pd.isna(value) else format(value, form)} for {name}"
        for name, value in values.items()
    ]
    return ", ".join(texts)


def trend(rows, column):
    return claims.rank_correlation(rows["C"], rows[column])


def draw_index(rows):
    index = rows.columns[-1]
    if index == "PC":
        fig = plots.lines(rows, "C", index, "algorithm")
        fig.gca().set_ylim(0, 1)
        return fig
    if index == "XB":
        return plots.lines(rows, "C", index, "algorithm", log=True)
    # Collapsed fits can be a thousand times lower, and would flatten the other lines.
    fig, (whole, near) = plots.panels(2)
    plots.lines(rows, "C", index, "algorithm", ax=whole, log=True)
    plots.lines(rows[~rows["collapsed"]], "C", index, "algorithm", ax=near)
    whole.set_title("all fits")
    near.set_title("without those that collapsed")
    return fig


def read_index(rows):
    rho = {
        name: trend(run, rows.columns[-1])
        for name, run in rows.groupby("algorithm", sort=False)
    }
    sentences = [f"On this one sample, ρ is {listed(rho, '.2f')}."]
    for name, counts in rows[rows["collapsed"]].groupby("algorithm")["C"]:
        sentences.append(
            f"{name}'s memberships collapse to about 1/C in {len(counts)} of its fits, first at C = {counts.min()}."
        )
    return " ".join(sentences)


def index_figure(index, rows, source, better):
    caption = f"{index} against the number of clusters, on one sample of {len(plotted)}; {better} is better."
    alt = f"A line of {index} against C for each algorithm."
    rows = rows[["algorithm", "C", "collapsed", index]]
    show.figure(draw_index, rows, caption, alt=alt, source=source, read=read_index)


index_figure("XB", curves[curves["algorithm"] != "ARCA"], "thesis Fig. 3a", "lower")
index_figure("XB", curves[curves["algorithm"] == "ARCA"], "thesis Fig. 3b", "lower")

# %% [markdown]
# XB is a spread divided by the squared gap between the two closest prototypes. More clusters tend to shrink the spread,
# so whether XB rises or falls hangs on the gap. On a site with many unrelated subjects each new medoid can lie far from
# all the others, the gap stays wide, and XB falls. Once two medoids have to share a subject, the gap closes and XB
# jumps. ARCA's prototypes are averages, which can lie almost on top of each other, so it gets a figure of its own.
#
# PC looks only at memberships. Its floor is $1/C$, which sinks as $C$ grows, and a session that resembles no centre
# sits right on that floor. More centres pull the other way, by giving more sessions a clear home. Xie-Y was built to
# balance compactness against separation, which is why the thesis has hopes for it.
#
# Where memberships *collapse*, every session belongs to every cluster alike, and the index has nothing to rate. A fit
# that only comes close is not counted as collapsed, but its indices drop too. The end of this chapter shows one way in
# which that happens to ARCA.

# %% tags=["hide-input"]
index_figure("PC", curves, "thesis Fig. 4", "higher")
index_figure("Xie-Y", curves, "thesis Fig. 5", "higher")

# %% [markdown]
# ### From one sample to a verdict
#
# One sample can mislead, so we repeat the sweep on each of the separate samples, at ten values of $C$. Our rule is that
# an index *depends on* $C$ if $|\rho| > 0.5$.
#
# A trend need not be the index's fault. If the sample really holds forty subjects, a good index *should* improve all
# the way to $C = 40$. Shuffled sessions tell the two apart: a trend that remains there is bias.

# %%
STEPS = 10
shuffled = [train.shuffled(random_state=seed) for train in sweep_samples]
sweep, null_sweep = (
    lab.grid(sweep_over_c, [(i, train, STEPS) for i, train in enumerate(samples)])
    for samples in (sweep_samples, shuffled)
)


# %% tags=["hide-input"]
def trends(rows, index):
    """Samples x algorithms: the index's rank correlation with C."""
    rho = {key: trend(run, index) for key, run in rows.groupby(["sample", "algorithm"])}
    return pd.Series(rho).unstack()[rows["algorithm"].unique()]


def read_trends(table):
    biased = (
        table[table["ρ, shuffled"].abs() > 0.5]
        .groupby("index", sort=False)["algorithm"]
        .agg(", ".join)
    )
    parts = "; ".join(f"{index} with {names}" for index, names in biased.items())
    return f"On shuffled sessions the mean ρ is beyond ±0.5 for {parts or 'no index'}."


rows = []
for index in INDICES.values():
    null = trends(null_sweep, index).mean()
    for name, values in trends(sweep, index).items():
        estimate = claims.between(values, -1, 1, "ρ")  # the interval that the verdicts use
        rows.append((index, name, values.mean(), estimate.low, estimate.high, null[name]))
table = pd.DataFrame(
    rows, columns=["index", "algorithm", "ρ", "low", "high", "ρ, shuffled"]
).round(2)
caption = f"Rank correlation with C: the mean of {len(sweep_samples)} separate samples, and its 95% interval."
show.table(table, caption, name="index-trends", read=read_trends)

# %% [markdown]
# Each claim of the thesis now gets its verdict. One about several algorithms holds if it holds for each. The claim on
# PC starts at $C = 10$, past the steep fall of the floor, so its $\rho$ can differ from the table's. Like the thesis,
# these claims look at the real sessions, and take any trend there for bias. We keep each test as a function, because
# the last section will call it again.

# %%
XB_RISES = "XB rises with C for RFSC, LFCMdd and RFCMdd."
PC_FOLLOWS = "From C = 10, PC depends on C for RFSC, LFCMdd and RFCMdd."
XIE_Y_FREE = "Xie-Y does not depend on C."


def each_between(rho, names, low, high, what="ρ"):
    parts = [claims.between(rho[name], low, high, f"{name}: {what}") for name in names]
    return claims.all_of(*parts)


# %%
def xb_rises(rows):
    return each_between(trends(rows, "XB"), THREE, 0.5, np.inf)


def pc_follows(rows):
    late = rows[rows["C"] >= min(10, rows["C"].max() // 2)]
    return each_between(trends(late, "PC").abs(), THREE, 0.5, np.inf, "|ρ|")


def xie_y_free(rows):
    return each_between(trends(rows, "Xie-Y"), FOUR, -0.5, 0.5)


# %% tags=["hide-input"]
printed = "A rising trend, even at low C."
sweeps.claim(XB_RISES, xb_rises(sweep), "thesis 3.2.1", printed, figure="thesis Fig. 3a")
sweeps.claim(
    PC_FOLLOWS,
    pc_follows(sweep),
    "thesis 3.2.2",
    "A monotonic relation.",
    figure="thesis Fig. 4",
)
printed = "It goes up and down, with no trend."
sweeps.claim(XIE_Y_FREE, xie_y_free(sweep), "thesis 3.2.3", printed, figure="thesis Fig. 5")

size = {
    index: trends(sweep, index)[FOUR].abs().mean(axis=1).rename(f"|ρ| of {index}")
    for index in INDICES.values()
}
finding = claims.all_of(
    claims.greater(size["XB"], size["Xie-Y"]), claims.greater(size["PC"], size["Xie-Y"])
)
sweeps.claim(
    "Xie-Y is less biased by C than XB and PC.",
    finding,
    "thesis 3.2.3",
    "Chosen as the referee for that.",
)

# %% [markdown]
# The thesis has a second reason to trust Xie-Y: at every $C$ it ranked the algorithms the same way, with the two forms
# of FCMdd on top, then RFSC, then ARCA. A referee that drifts could still be fair if it drifted for all alike. We count
# at how many values of $C$ each order occurs, with the two forms of FCMdd as one, and take nine in ten for "all".
#
# Here the control matters. An order that is just as steady on shuffled sessions comes from how the algorithms place
# their prototypes, and says nothing about which of them has found the site's groups.


# %%
def orders(rows, extra=()):
    """Samples x orders: the share of the values of C that give each order."""
    values = rows.pivot(index=["sample", "C"], columns="algorithm", values="Xie-Y")
    values["FCMdd"] = values[["LFCMdd", "RFCMdd"]].mean(axis=1)
    values = values[["FCMdd", "RFSC", "ARCA", *extra]]
    order = [
        ", ".join(row.dropna().sort_values(ascending=False, kind="stable").index) or "none"
        for _, row in values.iterrows()
    ]
    return pd.crosstab(
        values.index.get_level_values("sample"), np.array(order), normalize="index"
    )


def steady(rows):
    shares = orders(rows).max(axis=1)
    return claims.between(shares, 0.9, 1, "Share of C with the usual order", ends=(0, 1))


# %% tags=["hide-input"]
shares = {
    "sessions": orders(sweep, own.clusterers).mean(),
    "shuffled": orders(null_sweep, own.clusterers).mean(),
}
table = (
    pd.DataFrame(shares)
    .fillna(0)
    .sort_values("sessions", ascending=False)
    .rename_axis("order, best first")
)
show.table(
    table.round(2),
    "How often Xie-Y gives each order, over all samples and C.",
    name="xie-y-orders",
    rows=6,
)
finding = claims.controlled(steady(sweep), steady(null_sweep))
printed = "FCMdd, RFSC, ARCA over the whole range."
sweeps.claim(
    "Xie-Y ranks the algorithms the same way at every C.", finding, "thesis 3.2.3", printed
)

# %% [markdown]
# [A later chapter](09_fair_indices.py) subtracts the bias from any index, and tests whether that makes a better
# referee.
#
# ## Validity and prediction
#
# Whatever those verdicts say, we follow the thesis and rate each clustering by Xie-Y. But an index can only say that
# clusters look tidy, so we also put them to work. They drive [Fuzzy Hybrid](02_recommending.py) on the sessions that
# followed the sample, with some pages hidden. F1 (eq. T21) rewards the hidden pages that a list finds, and the mean
# absolute error (MAE, eq. T24) counts the misses and the wasted places.


# %%
def hybrid(model, train, design):
    budget = design.cardinality(n_candidates)
    return wm.FuzzyHybrid(model, prefit=True, n_candidates=budget).fit(train)


def accuracy(recommender, test):
    scores = wm.evaluate(recommender, test, hide=hide, top_n=top_n, random_state=seed)
    return {"F1": scores["f1"].mean(), "MAE": scores["mae"].mean()}


# %%
def contestants(design, train):
    c = design.clusters(n_clusters, train)
    return algorithms(c, design.cardinality(min_cardinality), search=True)


def compare(design, sample, train, test, models):
    R = wm.dissimilarity(train)
    for name, model in models.items():
        xie_y = wm.validity_indices(model.fit(train), R, ["xie_y"]).item()
        row = {"sample": sample, "sessions": len(train), "algorithm": name}
        row |= {"C": model.n_clusters_, "Xie-Y": xie_y, "collapsed": model.collapsed_}
        yield row | accuracy(hybrid(model, train, design), test)


# %% [markdown]
# First the thesis's design, in which each size gets a sample of its own. A bump in the lines below may therefore be an
# easy sample rather than an effect of size. What counts is the order of the algorithms *within* a sample.

# %%
samples = design.samples()
cases = [(design, i, *pair, contestants(design, pair[0])) for i, pair in enumerate(samples)]
runs = lab.grid(compare, cases)


# %% tags=["hide-input"]
def wide(rows, column):
    """Samples x algorithms."""
    return rows.pivot(index="sample", columns="algorithm", values=column)[
        rows["algorithm"].unique()
    ]


def by_size(rows, column):
    """Algorithms x training sizes, as the thesis prints them."""
    return wide(rows, column).set_axis(design.sizes).T


def read_counts(table):
    counts = table.set_index("algorithm")
    spans = ", ".join(f"{name} {row.min()} to {row.max()}" for name, row in counts.iterrows())
    return f"The numbers of clusters are: {spans}."


show.table(
    by_size(runs, "C"),
    "Clusters kept, by training sessions.",
    source="thesis Table I",
    read=read_counts,
)
printed = published.table("thesis-table-1").set_index("algorithm").loc[FOUR]
show.table(printed, "The thesis's.", source="thesis Table I", origin=show.PUBLISHED)

# %% [markdown]
# In the next figure, keep in mind that ARCA's distances are between rows (eq. T9), on another scale than the other
# three's. Xie-Y is a ratio of squared distances, which removes the scale but not the difference in geometry. A
# value near 0 points to a collapse, and flattens the other lines, so they get a second panel. The two figures after it
# should mirror each other, since a found page raises F1 and lowers MAE.


# %% tags=["hide-input"]
def run_figure(column, source, better):
    def draw(rows):
        if column != "Xie-Y":
            return plots.lines(rows, "sessions", column, "algorithm")
        fig, (whole, near) = plots.panels(2)
        plots.lines(rows, "sessions", column, "algorithm", ax=whole, log=True)
        plots.lines(rows[rows["algorithm"] != "ARCA"], "sessions", column, "algorithm", ax=near)
        whole.set_title("all algorithms")
        near.set_title("without ARCA")
        return fig

    def read(rows):
        medians = (
            rows.groupby("algorithm")[column].median().sort_values(ascending=better == "lower")
        )
        return f"The medians, best first, are {listed(medians, '.3g')}."

    alt = f"Lines of {column} against the number of training sessions, one for each algorithm."
    caption = f"{column} on each sample; {better} is better."
    show.figure(
        draw,
        runs[["sessions", "algorithm", column]],
        caption,
        alt=alt,
        source=source,
        read=read,
    )


run_figure("Xie-Y", "thesis Fig. 6", "higher")
run_figure("F1", "thesis Fig. 8", "higher")
run_figure("MAE", "thesis Fig. 9", "lower")

# %% [markdown]
# ### On separate samples
#
# For the verdicts we add two controls. One is the same comparison on shuffled sessions, where ARCA keeps the $C$ that
# it chose on the real ones. The other is a baseline that puts all sessions into **one cluster**. Fuzzy Hybrid forgives
# poor clusters, since it checks true similarities among its candidates. If it predicted just as well with no clusters
# at all, a tie between algorithms would mean nothing.


# %%
def trial(sample, train, test):
    models = contestants(trials, train) | {"one cluster": wm.RFSC(1)}
    for row in compare(trials, sample, train, test, models):
        yield row | {"shuffled": False}
    models["ARCA"].set_params(n_clusters=models["ARCA"].n_clusters_)
    train, test = train.shuffled(random_state=seed), test.shuffled(random_state=seed)
    for row in compare(trials, sample, train, test, models):
        yield row | {"shuffled": True}


trial_cases = [(i, *pair) for i, pair in enumerate(trials.samples())]
tried = lab.grid(trial, trial_cases)
real, null = tried[~tried["shuffled"]], tried[tried["shuffled"]]

# %% tags=["hide-input"]
means = [
    rows.groupby("algorithm", sort=False)[["C", "Xie-Y", "F1", "MAE"]].mean()
    for rows in (real, null)
]
table = means[0].join(means[1][["Xie-Y", "F1"]].add_suffix(", shuffled")).round(3)
show.table(
    table,
    f"Means over {len(trial_cases)} separate samples of {trials.sizes[0]}.",
    name="algorithm-means",
)

# %% [markdown]
# The thesis reads a test that finds nothing as "no difference". That is unsafe, for a few samples easily miss a real
# one. We accept that two algorithms are *alike* only if their difference is shown to be under 10% of their mean.

# %%
RFCMDD_LAST = "By Xie-Y, LFCMdd and RFSC both rank above RFCMdd."
ARCA_WORSE = "ARCA predicts worse than RFSC, LFCMdd and RFCMdd."


def rfcmdd_last(rows, rivals=("RFSC", "LFCMdd")):
    xie_y = wide(rows, "Xie-Y")
    return claims.all_of(*(claims.greater(xie_y[n], xie_y["RFCMdd"]) for n in rivals))


def arca_worse(rows):
    f1, mae = wide(rows, "F1"), wide(rows, "MAE")
    by_f1 = claims.greater(f1[THREE].mean(axis=1).rename("the three"), f1["ARCA"])
    by_mae = claims.greater(mae["ARCA"], mae[THREE].mean(axis=1).rename("the three"))
    both = claims.all_of(claims.about("F1", by_f1), claims.about("MAE", by_mae))
    return both._replace(effect=by_f1.effect, low=by_f1.low, high=by_f1.high)


# %% tags=["hide-input"]
xie_y, f1 = wide(real, "Xie-Y"), wide(real, "F1")
finding = claims.alike(xie_y["LFCMdd"], xie_y["RFSC"])
trials.claim(
    "LFCMdd and RFSC are alike in Xie-Y.",
    finding,
    "thesis Table III",
    "T = 11, not significant.",
)
finding = claims.controlled(rfcmdd_last(real, ["RFSC"]), rfcmdd_last(null, ["RFSC"]))
trials.claim("RFSC has a higher Xie-Y than RFCMdd.", finding, "thesis Table III", "T = 0.")
finding = claims.controlled(rfcmdd_last(real), rfcmdd_last(null))
trials.claim(
    RFCMDD_LAST,
    finding,
    "thesis 3.5.3",
    "LFCMdd, RFSC, ARCA, RFCMdd, with ARCA's place not significant.",
)
finding = claims.all_of(
    *(claims.alike(xie_y["ARCA"], xie_y[name]) for name in ("LFCMdd", "RFCMdd"))
)
trials.claim(
    "ARCA is like both forms of FCMdd in Xie-Y.",
    finding,
    "thesis Table III",
    "T = 15, not significant.",
)

finding = claims.all_of(*(claims.alike(f1[a], f1[b]) for a, b in combinations(THREE, 2)))
control = claims.alike(f1[THREE].mean(axis=1).rename("the three"), f1["one cluster"])
finding = claims.controlled(finding, control, "one cluster")
trials.claim(
    "RFSC, LFCMdd and RFCMdd predict alike, by F1.",
    finding,
    "thesis 3.4.3",
    "Practically identical.",
)
tests = [
    claims.all_of(*(claims.greater(f[name], f["one cluster"]) for name in THREE))
    for f in (f1, wide(null, "F1"))
]
statement = "RFSC, LFCMdd and RFCMdd each predict better than one cluster."
show.answer(statement, trials.judge(claims.controlled(*tests)))
trials.claim(
    ARCA_WORSE,
    claims.controlled(arca_worse(real), arca_worse(null)),
    "thesis 3.5.3",
    "Highly significant.",
)

agreement = [claims.rank_correlation(xie_y.loc[i, FOUR], f1.loc[i, FOUR]) for i in f1.index]
finding = claims.between(
    agreement, -0.5, 0.5, "Rank correlation of Xie-Y and F1 over a sample's four algorithms:"
)
trials.claim(
    "Validity says little about prediction quality.",
    finding,
    "thesis 3.6",
    "No direct correlation.",
)

# %% [markdown]
# A control can pass even for prediction. Popular pages stay popular in a shuffle, and some clusterings lead Fuzzy
# Hybrid to them more often than others do. A lead that shows there too may still be larger on the real sessions, and
# that surplus is what the algorithms owe to structure. So we test it as well.


# %% tags=["hide-input"]
def surplus(rival):
    leads = {}
    for name, rows in [("the sessions", real), ("their shuffles", null)]:
        scores = wide(rows, "F1")
        leads[name] = (scores[THREE].mean(axis=1) - scores[rival]).rename(name)
    return trials.judge(claims.about("The lead in F1", claims.greater(*leads.values())))


for rival in ("ARCA", "one cluster"):
    show.answer(
        f"The three lead {rival} by more on the sessions than on their shuffles.",
        surplus(rival),
    )

# %% [markdown]
# ## What it costs
#
# The thesis's seconds come from a Pentium 4 and its own programs, so at best their *order* carries over. Ours are
# milliseconds, which a careless stopwatch turns into noise. `lab.cpu_seconds` counts processor time on one thread, lets
# the algorithms take turns, repeats each call until it is long enough to measure, and keeps the quickest turn.
#
# A clock still measures the program as much as the algorithm. So we also **count** the dissimilarities that each
# algorithm reads, as it is printed. A count is the same on every machine.
#
# | Algorithm | One round reads about | Rounds |
# |---|---|---|
# | RFSC | $2 N^2$, for the median and the potentials | one |
# | LFCMdd | $0.75 N / C$ candidates × $C$ clusters × $N$ sessions | until no medoid moves |
# | RFCMdd | $N / 2$ candidates × $C$ clusters × $N / 2$ sessions | until no medoid moves |
# | ARCA | $2 C N^2$, for the prototypes and the distances to them | at least one for each $C$ up to $N/3$ |
#
# If a cost grows like $N^k$, doubling the sample multiplies it by $2^k$, and on logarithmic axes it is a line of slope
# $k$: the *growth exponent*. For one round the table promises 2, and for ARCA's whole search 4. The number of
# rounds can bend both: ARCA, for one, may spend most of its rounds at small $C$, whatever $N$ is.
#
# Clustering is timed from a finished matrix, since all need the same one. Prediction is timed on a few hundred visitors
# at once, because on a small test set we would time little but the call itself. Its count is the sessions that a
# visitor is compared with: the prototypes and the candidates. To place a visitor among ARCA's prototypes takes a whole
# row of $N$ dissimilarities. The algorithms take turns within a sample, so their order there is steadier than the
# level from one sample to the next, which a busy machine can shift.

# %%
visitors = wm.hide_pages(sessions[:: len(sessions) // 400 + 1], random_state=seed)[0]


def prediction_costs(models, train, design):
    hybrids = {name: hybrid(model.fit(train), train, design) for name, model in models.items()}
    calls = {name: partial(h.recommend_batch, visitors, top_n) for name, h in hybrids.items()}
    for name, seconds in lab.cpu_seconds(calls).items():
        has_medoids = hasattr(models[name], "medoid_indices_")
        placing = models[name].n_clusters_ if has_medoids else len(train)
        yield {
            "algorithm": name,
            "prediction seconds": seconds / len(visitors),
            "sessions compared": placing + hybrids[name].n_candidates_,
        }


# %%
def costs(design, sample, train):
    R, models = wm.dissimilarity(train), contestants(design, train)
    calls = {name: partial(model.fit, R) for name, model in models.items()}
    search = lab.cpu_seconds({"ARCA": calls.pop("ARCA")}, rounds=1)  # it is long
    seconds = pd.concat([lab.cpu_seconds(calls), search])
    read = {name: getattr(model, "n_operations_", np.nan) for name, model in models.items()}
    models["ARCA"].set_params(n_clusters=models["ARCA"].n_clusters_)
    for row in prediction_costs(models, train, design):
        row |= {"sample": sample, "sessions": len(train)}
        name = row["algorithm"]
        yield row | {"clustering seconds": seconds[name], "values read": read[name]}


# %%
def timed(design, trains):
    """One sample after the other, and not in a grid: a stopwatch wants the machine."""
    parts = [pd.DataFrame(costs(design, i, train)) for i, train in enumerate(trains)]
    return pd.concat(parts, ignore_index=True)


timed_samples = [train for _, train, _ in trial_cases[:repeats]]
spent = timed(design, [train for train, _ in samples])
spent_apart = timed(trials, timed_samples)


# %% tags=["hide-input"]
def draw_costs(rows):
    fig, axes = plots.panels(2)
    for ax, column in zip(axes, rows.columns[-2:], strict=True):
        plots.lines(rows, "sessions", column, "algorithm", ax=ax, log=True)
        ax.set_xscale("log")
        plots.plain_ticks(ax.xaxis)
    return fig


def read_costs(rows):
    by_algorithm = rows.groupby("algorithm", sort=False)
    clock, count = (
        {name: lab.growth_exponent(run["sessions"], run[column]) for name, run in by_algorithm}
        for column in rows.columns[-2:]
    )
    return f"The growth exponents are {listed(clock, '.1f')} by the clock, and {listed(count, '.1f')} by the count."


def read_search(table):
    total = table.set_index("algorithm").loc["ARCA"].sum()
    amount = f"{total / 86_400:.0f} days" if total > 86_400 else f"{total:.2f} seconds"
    return f"ARCA's searches add up to {amount}."


caption = (
    "Processor seconds to cluster, by training sessions; ARCA's include its whole search for C."
)
show.table(
    by_size(spent, "clustering seconds").round(4),
    caption,
    source="thesis Table II",
    read=read_search,
)
printed = published.table("thesis-table-2")
show.table(
    printed,
    "The thesis's seconds.",
    source="thesis Table II",
    origin=show.PUBLISHED,
    read=read_search,
)
show.figure(
    draw_costs,
    spent[["sessions", "algorithm", "clustering seconds", "values read"]],
    "The cost of clustering, by the clock and by the count. The thesis draws only RFSC's and LFCMdd's seconds.",
    alt="Two panels of lines on logarithmic axes: seconds and values read, against training sessions.",
    source="thesis Fig. 7",
    read=read_costs,
)
microseconds = spent.assign(microseconds=spent["prediction seconds"] * 1e6)
show.figure(
    draw_costs,
    microseconds[["sessions", "algorithm", "microseconds", "sessions compared"]],
    "The cost of one prediction, by the clock and by the count.",
    alt="Two panels of lines on logarithmic axes: microseconds and sessions compared, against training sessions.",
    source="thesis Fig. 10",
    read=read_costs,
)

# %% [markdown]
# Clock and count can disagree on the order, because a count leaves out two things. Values that are read in bulk, as in
# a matrix product, cost less each. And every call has fixed costs, which weigh much at these sizes and pull the clock's
# exponent below the count's. Larger samples show the growth itself. ARCA's search would take minutes on them, so here
# it is given the others' $C$.


# %%
def growth(size):
    large = Design(sessions, [size], seed, quiet=True)
    R = wm.dissimilarity(large.samples()[0][0])
    models = algorithms(large.clusters(n_clusters, R))
    calls = {name: partial(model.fit, R) for name, model in models.items()}
    for name, seconds in lab.cpu_seconds(calls).items():
        read = getattr(models[name], "n_operations_", np.nan)
        yield {"sessions": len(R), "algorithm": name, "seconds": seconds, "values read": read}


# %% tags=["hide-input"]
table = None
if recompute:
    table = pd.DataFrame([row for size in (1000, 2000, 4000) for row in growth(size)])
caption = "The cost of one fit on larger samples. This long study runs only with recompute."
show.table(table, caption, name="growth-on-larger-samples", read=read_costs)

# %% [markdown]
# The thesis expects prediction time to follow $C$, since a visitor is first compared with every prototype. It also
# reports that ARCA stayed fastest even where it had the most clusters. The samples above cannot show either, because
# $N$ and $C$ change together in them. So we hold the sample fixed and force $C$.


# %%
def forced(sample, train):
    most = trials.clusters(len(train) / 3, train)
    counts = np.geomspace(min(2, most), most, 4).round().astype(int)
    models = {(name, c): model for c in counts for name, model in algorithms(c).items()}
    for row in prediction_costs(models, train, trials):  # all take turns
        name, c = row["algorithm"]
        microseconds = row["prediction seconds"] * 1e6
        yield {"sample": sample, "algorithm": name, "C": c, "microseconds": microseconds}


by_c = pd.concat(pd.DataFrame(forced(*case)) for case in enumerate(timed_samples[:8]))


# %% tags=["hide-input"]
def time_claim(statement, finding, section, printed, figure=""):
    finding = claims.despite(finding, "another implementation and machine")
    trials.claim(statement, finding, f"thesis {section}", printed, timing=True, figure=figure)


table = by_c.pivot_table("microseconds", "algorithm", "C", aggfunc="median", sort=False).round(
    1
)
caption = "Microseconds for one prediction, by C: medians of the samples."
show.table(table, caption, name="prediction-by-c")
finding = each_between(trends(by_c, "microseconds"), FOUR, 0.5, np.inf)
statement = "Prediction takes longer with more clusters."
time_claim(statement, finding, "3.4.3.2", "Expected to depend on C.")

place = by_c.groupby("sample")["C"].rank(method="dense", ascending=False)
arca = wide(by_c[place == 1], "microseconds")["ARCA"].rename("ARCA at the largest C")
fewer = wide(by_c[place == min(2, place.max())], "microseconds").reindex(arca.index)
finding = claims.all_of(*(claims.greater(fewer[name], arca) for name in THREE))
finding = claims.about("Microseconds, with the others at the next largest C", finding)
statement = "ARCA predicts fastest even when it has the most clusters."
time_claim(statement, finding, "3.4.3.2", "So at C = 131 and 137.")

# %% [markdown]
# The thesis's other claims about time are judged on separate samples too. The scorecard counts all verdicts on time
# apart, because another program could reverse them. A steady difference can be significant and still be far too small
# to matter, so read the means as well.

# %% tags=["hide-input"]
UNITS = {
    "clustering": ("Milliseconds", 1e3, "values read", "thesis Fig. 7"),
    "prediction": ("Microseconds", 1e6, "sessions compared", "thesis Fig. 10"),
}
for task, faster, slower, section, printed in [
    ("clustering", "RFSC", "LFCMdd", "Table III", "T = 0."),
    ("clustering", "LFCMdd", "RFCMdd", "3.3.2", "RFCMdd is considerably slower."),
    ("clustering", "RFCMdd", "ARCA", "Table II", "17 to 172 s against 305 to 2,000,000 s."),
    ("prediction", "LFCMdd", "RFSC", "Table III", "T = 2."),
    ("prediction", "RFSC", "RFCMdd", "Table III", "T = 8."),
    ("prediction", "ARCA", "RFSC", "Table III", "T = 3."),
]:
    unit, factor, count, figure = UNITS[task]
    clock, counts = (
        wide(spent_apart, f"{task} seconds") * factor,
        wide(spent_apart, count).mean(),
    )
    finding = claims.about(unit, claims.greater(clock[slower], clock[faster]))
    ratio = counts[slower] / counts[faster]
    counted = f"By the count, {slower} does {ratio:,.2f} times the work of {faster}."
    finding = finding._replace(measured=f"{finding.measured} {counted}")
    statement = f"{task.capitalize()} is faster with {faster} than with {slower}."
    time_claim(statement, finding, section, printed, figure)

counts = wide(spent_apart, "values read") / 1e6
finding = claims.all_of(
    *(claims.greater(counts[more], counts[less]) for less, more in pairwise(FOUR))
)
statement = "By the count, clustering has the thesis's order: RFSC, LFCMdd, RFCMdd, ARCA."
show.answer(statement, trials.judge(claims.about("Millions of values", finding)))

# %% [markdown]
# ## Who wins?
#
# The thesis sums up in a table of eight hypotheses. Each of its samples gives a pair of values for two algorithms, and
# [Wilcoxon's test](c_hypothesis_testing.py) asks whether one side wins too consistently for luck. Read a row like this:
#
# - The differences are ranked by size, and the ranks are added up for each of the two algorithms. *T* is the **smaller
#   of the two sums**. It is 0 if one algorithm won every sample, and it does not say which.
# - The *effect* does. It runs from −1 to 1, and is positive when the first algorithm's values tend to be higher. A
#   hypothesis is supported if T is at most the *critical T* and the effect has the right sign.
# - *p* is the chance that luck alone gives such support. Eight tests give luck eight chances, so *Holm's p* corrects
#   for the size of the table.
#
# This is the thesis's design, with its level of 5% and its few samples, so it can differ from our verdicts.

# %%
results = runs.merge(spent)
printed = published.table("thesis-table-3")
signs = {"greater": ">", "less": "<", "two-sided": "≠"}
hypotheses = []
for row in printed.itertuples():
    values = wide(results, row.measure)
    statement = f"{row.measure}: {row.first} {signs[row.alternative]} {row.second}"
    hypotheses.append((statement, values[row.first], values[row.second], row.alternative))
tests = lab.hypothesis_table(hypotheses).assign(**{"printed T": printed["T"]})


# %% tags=["hide-input"]
def read_tests(table):
    supported, corrected = ((table[column] <= 0.05).sum() for column in ("p", "Holm's p"))
    return (
        f"The thesis found support for 5 of the {len(table)}. We find it for {supported}, "
        f"and for {corrected} after Holm's correction."
    )


show.table(
    tests,
    "The eight hypotheses, and the thesis's own T.",
    source="thesis Table III",
    read=read_tests,
)

# %% [markdown]
# From that table the thesis draws a ranking for each criterion, and concludes that no algorithm wins them all. Ours
# come from the separate samples. We test every pair of algorithms on every criterion, correct for all those tests at
# once, and list whom each algorithm beats. That correction is stricter than a single verdict's, and these tests have no
# control on shuffled sessions. So a win here can be missing from the verdicts above, and the other way round.

# %%
BETTER = {"Xie-Y": "higher", "F1": "higher", "MAE": "lower"}
BETTER |= {"clustering seconds": "lower", "prediction seconds": "lower"}
scores = {name: wide(real if name in real else spent_apart, name) for name in BETTER}


def duels(names):
    """A row for each criterion and each pair that differs: the winner and the loser."""
    pairs = list(product(BETTER, combinations(names, 2)))
    hypotheses = [("", scores[by][a], scores[by][b], "two-sided") for by, (a, b) in pairs]
    tests = lab.hypothesis_table(hypotheses)[["effect", "Holm's p"]].to_numpy()
    for (criterion, (a, b)), (effect, p) in zip(pairs, tests, strict=True):
        if p <= 0.05:
            a_wins = (effect > 0) == (BETTER[criterion] == "higher")
            yield (criterion, a, b) if a_wins else (criterion, b, a)


# %% tags=["hide-input"]
THESIS_RANKS = {
    "Xie-Y": "LFCMdd, RFSC, ARCA, RFCMdd",
    "F1": "the three alike, then ARCA",
    "MAE": "the three alike, then ARCA",
    "clustering seconds": "RFSC, LFCMdd, RFCMdd, ARCA",
    "prediction seconds": "ARCA, RFCMdd, LFCMdd, RFSC",
}
everyone = [*FOUR, *own.clusterers]
won, rows = set(duels(everyone)), []
for criterion, better in BETTER.items():
    ranked = scores[criterion][everyone].mean().sort_values(ascending=better == "lower").index
    beaten = {a: ", ".join(b for b in ranked if (criterion, a, b) in won) for a in ranked}
    wins = "; ".join(f"{winner} beats {losers}" for winner, losers in beaten.items() if losers)
    rows.append((criterion, THESIS_RANKS[criterion], ", ".join(ranked), wins or "none"))
table = pd.DataFrame(
    rows, columns=["criterion", "the thesis's order", "our order, by mean", "significant"]
)
show.table(
    table,
    "The ranking by each criterion, best first (thesis 3.5.3).",
    name="algorithm-rankings",
)

clock = scores["prediction seconds"] * 1e6
steps = [("ARCA", "RFCMdd"), ("ARCA", "LFCMdd"), ("RFCMdd", "RFSC"), ("LFCMdd", "RFSC")]
finding = claims.all_of(
    *(claims.greater(clock[slower], clock[faster]) for faster, slower in steps)
)
statement = "Prediction is fastest with ARCA and slowest with RFSC."
printed = "So in the summary, although hypothesis 7 has RFSC ahead of RFCMdd."
time_claim(statement, claims.about("Microseconds", finding), "3.6", printed)

won = list(duels(FOUR))
lost = {
    name: list(dict.fromkeys(criterion for criterion, _, loser in won if loser == name))
    for name in FOUR
}
champion = any(sum(winner == name for _, winner, _ in won) == 3 * len(BETTER) for name in FOUR)
measured = " ".join(
    f"{name} is beaten in {', '.join(where) or 'nothing'}." for name, where in lost.items()
)
finding = claims.decide(all(lost.values()), champion, measured)
printed = "ARCA predicts fastest, and RFSC clusters fastest."
time_claim("No algorithm is best by every criterion.", finding, "3.6", printed)

for criterion, better in BETTER.items():
    lab.standing(scores[criterion][everyone], own.clusterers, criterion, better=better)

# %% [markdown]
# ## Is a failure theirs or ours?
#
# A claim that fails here may be wrong, or true only of the thesis's private log. Or *we* may have misread the thesis.
# Where it is silent or says two things, we had to choose, and the [errata](../book/errata.md) list our choices. These
# are the ones that could sway this chapter. The book's own reading comes first.
#
# | Reading | Choices | Why it is open |
# |---|---|---|
# | RFSC's memberships | normalised, raw | Section 2.3.1 says that it scaled them; RFSC's own index takes them raw |
# | FCMdd's distances | plain, squared | Eq. T10 and step 2.2 do not square them; eq. T6 does |
# | RFCMdd's costs | the kept half, all | The text limits only the candidates; the name "trimmed" suggests more |
# | ARCA's start | memberships, sessions | It only says "initialize"; random sessions could be the first prototypes |
# | ARCA's prototypes | rows, medoids | The indices ask for a dissimilarity to a prototype, which only a session has |
# | Singletons | kept, pruned | The comparison prunes clusters of one; whether the sweep did is not said |
# | Largest C | 40, 150 | The thesis stops at 40, but then uses Xie-Y on up to 137 clusters |
# | Recommender | hybrid, model-based | Section 3.4 says "model-based", and cites the paper on Fuzzy Hybrid |
#
# To try readings until a claim holds, and report that one, would prove nothing. So we judge each central claim under
# **every combination** of the readings that touch it, by the same test and on the same samples.

# %%
READINGS = {
    "RFSC's memberships": ["normalised", "raw"],
    "FCMdd's distances": ["plain", "squared"],
    "RFCMdd's costs": ["kept half", "all"],
    "ARCA's start": ["memberships", "sessions"],
    "ARCA's prototypes": ["rows", "medoids"],
    "singletons": ["kept", "pruned"],
    "largest C": [sweep_max, max(sweep_max + 1, sweep_size // 2)],
    "recommender": ["hybrid", "model-based"],
}
TOUCH_THE_FIT = {
    "RFSC": [],
    "LFCMdd": ["FCMdd's distances"],
    "RFCMdd": ["FCMdd's distances", "RFCMdd's costs"],
    "ARCA": ["ARCA's start"],
}


# %%
def every(*names):
    """Each combination of the named readings, the book's first."""
    choices = product(*(READINGS[name] for name in names))
    return [dict(zip(names, chosen, strict=True)) for chosen in choices]


def read_as(model, reading):
    if reading.get("FCMdd's distances") == "squared":
        model.set_params(measure=wm.Measure(squared=True))
    if reading.get("RFCMdd's costs") == "all":
        model.set_params(trim_costs=False)
    if reading.get("ARCA's start") == "sessions":
        model.set_params(init="objects")
    if reading.get("singletons") == "pruned":
        model.set_params(min_cardinality=2)
    return model


# %% [markdown]
# Two of the readings change only how a finished clustering is rated, and one only how it is used. They need no new fit.


# %%
def ratings(name, model, R):
    values = wm.validity_indices(model, R, INDICES).rename(INDICES).to_dict()
    if name == "RFSC":
        raw = wm.validity_indices(model, R, INDICES, normalise=False)
        yield {"RFSC's memberships": "normalised", **values}
        yield {"RFSC's memberships": "raw", **raw.rename(INDICES)}
    elif name == "ARCA":
        by_medoids = wm.validity_indices(model.memberships_, R, INDICES)
        yield {"ARCA's prototypes": "rows", **values}
        yield {"ARCA's prototypes": "medoids", **by_medoids.rename(INDICES)}
    else:
        yield values


# %%
def sweep_readings(sample, train):
    R = wm.dissimilarity(train)
    for name, touching in TOUCH_THE_FIT.items():
        for reading in every(*touching, "singletons", "largest C"):
            X = R**2 if reading.get("FCMdd's distances") == "squared" else R
            for c in spaced(sweeps.clusters(reading["largest C"], R), STEPS):
                model = read_as(algorithms(c)[name], reading).fit(X)
                row = {"sample": sample, "algorithm": name, "C": c} | reading
                yield from (row | values for values in ratings(name, model, R))


# %%
def trial_readings(sample, train, test):
    controls = train.shuffled(random_state=seed), test.shuffled(random_state=seed)
    for name, touching in TOUCH_THE_FIT.items():
        for reading in every(*touching):
            model = read_as(contestants(trials, train)[name], reading)
            row = {"sample": sample, "algorithm": name} | reading
            for result in rated_and_used(name, model, train, test):
                yield row | result | {"shuffled": False}
            if name == "ARCA":
                model.set_params(n_clusters=model.n_clusters_)
            for result in rated_and_used(name, model, *controls):
                yield row | result | {"shuffled": True}


# %%
def rated_and_used(name, model, train, test):
    recommenders = {
        "hybrid": hybrid(model.fit(train), train, trials),
        "model-based": wm.ModelBased(model, prefit=True).fit(train),
    }
    rated = list(ratings(name, model, wm.dissimilarity(train)))
    for kind, recommender in recommenders.items():
        used = {"recommender": kind} | accuracy(recommender, test)
        yield from (values | used for values in rated)


swept = lab.grid(sweep_readings, enumerate(sweep_samples)) if recompute else None
compared = lab.grid(trial_readings, trial_cases) if recompute else None

# %% [markdown]
# The result is a *specification curve*. Each column is one combination of readings, which the grid marks. Above it
# stands the effect with its interval, and the dashed lines are the bounds that the claim must clear. If the claim
# has several parts, the effect is that of the part with the worst verdict. That part must still fail after a correction
# for the number of parts, so an interval wholly on the wrong side can be inconclusive. A curve of one colour is a
# verdict that does not hang on our reading. Where the colours part, look for the row of the grid that parts with them.
#
# These studies take a minute, so the page shows them as recorded unless you set `recompute`.


# %% tags=["hide-input"]
def under(rows, reading):
    """The rows of one combination. A reading that is not named is the book's; one that is blank does not apply."""
    for name in rows.columns.intersection(READINGS):
        rows = rows[rows[name].isna() | (rows[name] == reading.get(name, READINGS[name][0]))]
    return rows


def curve(statement, test, rows, design, names, effect, bounds):
    findings = None
    if rows is not None:
        findings = [
            (reading, design.judge(test(under(rows, reading)))) for reading in every(*names)
        ]
    show.readings(statement, findings, effect, bounds=bounds)


def with_control(test):
    return lambda rows: claims.controlled(
        test(rows[~rows["shuffled"]]), test(rows[rows["shuffled"]])
    )


MEDOIDS = ["RFSC's memberships", "FCMdd's distances", "RFCMdd's costs"]
SWEEP = [*MEDOIDS, "singletons", "largest C"]
curve(XB_RISES, xb_rises, swept, sweeps, SWEEP, "ρ with C", [0.5])
curve(PC_FOLLOWS, pc_follows, swept, sweeps, SWEEP, "|ρ| with C", [0.5])
curve(
    XIE_Y_FREE,
    xie_y_free,
    swept,
    sweeps,
    [*SWEEP, "ARCA's start", "ARCA's prototypes"],
    "ρ with C",
    [-0.5, 0.5],
)

# %% [markdown]
# A claim about several algorithms is only as good as its worst part, so a curve can hide what a reading does to one of
# them. This table changes one reading at a time, and lists each mean ρ that moves by more than 0.4.


# %% tags=["hide-input"]
def moved():
    for index, name in product(INDICES.values(), swept.columns.intersection(READINGS)):
        other = READINGS[name][1]
        before, after = (
            trends(under(swept, reading), index).mean() for reading in ({}, {name: other})
        )
        for algorithm in before.index[(after - before).abs() > 0.4]:
            yield f"{name}: {other}", index, algorithm, before[algorithm], after[algorithm]


columns = ["reading", "index", "algorithm", "ρ, the book's", "ρ, this reading"]
table = pd.DataFrame(moved(), columns=columns).round(2) if recompute else None
show.table(table, "The readings that move a trend the most.", name="readings-that-move-a-trend")

# %% [markdown]
# The ranking of the algorithms rests on two claims: that RFCMdd is last of the three by Xie-Y, and that ARCA is last
# by prediction. Each keeps its control on shuffled sessions, so a clear effect can still be inconclusive.

# %% tags=["hide-input"]
curve(
    RFCMDD_LAST,
    with_control(rfcmdd_last),
    compared,
    trials,
    MEDOIDS,
    "relative lead in Xie-Y",
    [0],
)
names = ["FCMdd's distances", "RFCMdd's costs", "ARCA's start", "recommender"]
curve(ARCA_WORSE, with_control(arca_worse), compared, trials, names, "relative lead in F1", [0])

# %% [markdown]
# ### Was ARCA given a fair chance?
#
# Two of ARCA's settings are no readings, since the thesis states them, but they may be handicaps. The first is its
# tolerance. Its authors stop when no membership changes by 0.001; the thesis could not afford that, and used 0.1. But
# random memberships start near $1/C$, and their prototypes all lie near the overall mean. With 30 clusters a membership
# starts at about 0.03, and can double without changing by 0.1. So the first step looks like the last, and ARCA stops
# before it has begun. If the memberships are then still near $1/C$, that is the collapse.
#
# The second is that XB chooses its $C$, and XB can favour a handful of clusters, which are too coarse to recommend
# from. On the smaller samples we lift each handicap in turn, and then both. We score the model-based recommender, which
# has nothing but the clusters.


# %%
def handicaps(train, test):
    c = design.clusters(n_clusters, train)
    models = {"RFSC": contestants(design, train)["RFSC"]}
    for search, tolerance in product([True, False], [0.1, 0.001]):
        name = f"ARCA, C {'by XB' if search else 'as the others'}, tol {tolerance}"
        models[name] = wm.ARCA(None if search else c, m=m, tol=tolerance, random_state=seed)
    for name, model in models.items():
        recommender = wm.ModelBased(model.fit(train), prefit=True).fit(train)
        row = {"setting": name, "C": model.n_clusters_, "iterations": model.n_iter_}
        yield row | {"F1": accuracy(recommender, test)["F1"]}


smaller = [samples[i] for i in np.argsort(design.sizes)[:4]]
lifted = (
    lab.grid(handicaps, smaller).groupby("setting", sort=False).mean() if recompute else None
)


# %% tags=["hide-input"]
def read_handicaps(table):
    rfsc, as_printed, *_, freed = table["F1"]
    outcome = "suggest a handicap" if freed > as_printed else "show no handicap"
    return (
        f"ARCA's F1 is {as_printed:.3f} with the thesis's settings, and {freed:.3f} with both changed. "
        f"RFSC's is {rfsc:.3f}. These samples {outcome}, but are too few for a verdict."
    )


caption = f"ARCA under four settings: means over {len(smaller)} samples."
show.table(lifted, caption, name="arca-handicaps", read=read_handicaps)

# %% [markdown]
# ## Take-aways
#
# - Check the referee first, and check it on shuffled data. An index that follows $C$ there cannot compare algorithms
#   that choose different $C$.
# - Validity, usefulness and cost are separate questions, and need not have the same winner.
# - Seconds describe a program on a machine. Counts and growth exponents describe the algorithm.
# - "No significant difference" is not "no difference".
# - Before you call a claim wrong, try every plausible reading of it, and report them all.

# %% [markdown]
# ## Quiz
#
# **1.** An index has ρ = −0.9 with C on shuffled sessions, and lower is better. Which algorithm will it favour?
#
# <details><summary>Answer</summary>
#
# Whichever keeps the most clusters, almost regardless of their quality.
#
# </details>
#
# **2.** Why are the values paired by sample, and why must the samples share no session?
#
# <details><summary>Answer</summary>
#
# Some samples are easier than others, and a difference within a sample removes that. The test then treats each
# difference as new evidence. Two samples with the same sessions give the same difference twice, and a p-value that is
# too small.
#
# </details>
#
# **3.** A claim holds under 2 of 32 combinations of readings. What may you conclude?
#
# <details><summary>Answer</summary>
#
# Not that it has a chance of 2 in 32, since readings are not equally likely. You may say that it needs those particular
# readings, and ask whether the source supports them.
#
# </details>

# %% [markdown]
# ## Exercises
#
# All three use the first of the sweep's samples, `sweep_samples[0]`.
#
# **1.** The modified partition coefficient was designed to remove PC's dependence on $C$. Shuffle the sample with
# `random_state=seed`, and fit RFSC at each $C$ in `spaced(sweeps.clusters(30, train), 8)`, where `train` is the
# shuffled sample. Set `answer` to the modified coefficient's rank correlation with $C$, rounded to two decimals.
#
# <details><summary>Hint</summary>
#
# `wm.validity_sweep(models, train, ["modified_partition_coefficient"])` gives a table whose index is $C$.
#
# </details>

# %% tags=["solution", "hide-cell"]
train = sweep_samples[0].shuffled(random_state=seed)
models = [wm.RFSC(c).fit(train) for c in spaced(sweeps.clusters(30, train), 8)]
values = wm.validity_sweep(models, train, ["modified_partition_coefficient"]).iloc[:, 0]
answer = round(claims.rank_correlation(values.index, values), 2)
outcome = "still depends" if abs(answer) > 0.5 else "shows no dependence"
show.say(
    "The modification moves the floor from 1/C to 0, and does nothing else.",
    "This sample allows too few values of C to show a trend."
    if np.isnan(answer)
    else f"With ρ = {answer:.2f}, the index {outcome} on C here.",
)

# %% [markdown]
# **2.** The original RFSC needs no $C$. It accepts a centre whose potential exceeds a share `accept` of the first, and
# stops below a share `reject`. With `accept=0.5`, set `answer` to the list of the numbers of clusters for a `reject` of
# 0.3, 0.15 and 0.05.
#
# <details><summary>Hint</summary>
#
# `n_clusters` is only a ceiling, so set it to the number of sessions, and read `n_clusters_` after the fit.
#
# </details>

# %% tags=["solution", "hide-cell"]
train = sweep_samples[0]
models = [wm.RFSC(len(train), accept=0.5, reject=share) for share in (0.3, 0.15, 0.05)]
answer = [model.fit(train).n_clusters_ for model in models]
show.say(
    f"The counts are {answer}. Each centre has no more potential than the one before,",
    "so a lower threshold can only add centres.",
    "The choice of C has not gone away: it has become the choice of reject.",
)

# %% [markdown]
# **3.** How much does LFCMdd lose by trying only a few candidates? Fit it and the full FCMdd with the fuzzifier `m` and
# `sweeps.clusters(n_clusters, train)` clusters. Set `answer` to LFCMdd's objective less FCMdd's, rounded to two
# decimals.
#
# <details><summary>Hint</summary>
#
# A fitted model has `objective_`, and lower is better. `n_operations_` tells what the fit cost.
#
# </details>

# %% tags=["solution", "hide-cell"]
train = sweep_samples[0]
c = sweeps.clusters(n_clusters, train)
full, linear = wm.FCMdd(c, m=m).fit(train), wm.LFCMdd(c, m=m).fit(train)
answer = round(linear.objective_ - full.objective_, 2)
show.say(
    f"The difference is {answer:.2f}, on an objective of {full.objective_:.2f},",
    f"and LFCMdd reads {linear.n_operations_ / full.n_operations_:.0%} as many values.",
    "A good medoid is usually one of its cluster's strongest members.",
    "Both stop at a local optimum, so the difference can even be negative.",
)
