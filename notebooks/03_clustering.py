# %% [markdown]
# # 3. Which clustering algorithm?
#
# Four algorithms cluster the same sessions and give four answers. **Which is best, and how could we know?** Chapter 3
# of {cite:t}`ketata2009` argues that a dependable comparison needs three things: an index that is not biased, a task on
# which the clusters must prove useful, and a test that rules out luck. We repeat all three.
#
# > **Objectives.** After this chapter you can measure whether an index is biased by the number of clusters, compare
# > algorithms by validity, time and prediction, and read a table of tests.
# >
# > **Prerequisites.** [Chapter 2](02_background.py). **Time.** 45 minutes.

# %% tags=["parameters"]
data = "simulated"  # a log, a folder of logs or a data set's name
timeout = "45min"  # the pause that ends a session
min_pages = 3  # sessions with fewer distinct pages are dropped
seed = 0  # fixes every random choice
sizes = [100, 160, 200, 240, 300, 360, 400, 440, 500]  # training sessions in each sample
n_clusters = 50  # C before pruning
min_cardinality = 2  # smaller clusters are pruned
m = 1.2  # the fuzzifier
tol = 0.1  # ARCA stops when no membership changes by this much
sweep_size = 300  # sessions in each sample of the sweep over C
sweep_max = 40  # the sweep runs from 2 clusters to this many
repeats = 5  # samples in the sweep
n_candidates = 50  # sessions that Fuzzy Hybrid examines for a prediction
top_n = 5  # pages to recommend
hide = 0.2  # share of a test session that is hidden

# %%
from copy import copy

import numpy as np
import pandas as pd

import webmine as wm
from webmine.compendium import claims, plots, published, show
from webmine.compendium.experiments import Design, grid, hypothesis_table, open_data, timed

sessions = open_data(data, timeout, min_pages)
design = Design(sessions, sizes, seed)

# %% [markdown]
# ## The contestants
#
# Nobody knows the right number of clusters $C$ in advance. RFSC and the two forms of FCMdd ask for too many and prune
# those that stay nearly empty. ARCA tries every $C$ from 2 to $N/3$ and keeps the one with the least Xie-Beni index.
# Add a line to this function, and your own algorithm joins every comparison below.


# %%
def algorithms(c, cardinality=1, search=False):
    return {
        "RFSC": wm.RFSC(c, min_cardinality=cardinality),
        "LFCMdd": wm.LFCMdd(c, min_cardinality=cardinality, m=m),
        "RFCMdd": wm.RFCMdd(c, min_cardinality=cardinality, m=m),
        "ARCA": wm.ARCA(None if search else c, m=m, tol=tol, random_state=seed),
    }


# %% [markdown]
# ## Is the referee fair?
#
# The algorithms end with different numbers of clusters. If an index simply grows or shrinks with $C$, then comparing
# them by that index compares their $C$ and little else. The thesis calls an index *objective* when it has no such
# trend, and judges this by eye on one sample.
#
# We draw several samples and measure the trend as Spearman's rank correlation $\rho$ between the index and $C$. It is 1
# if the index always rises, −1 if it always falls, and near 0 without a trend. Our rule is that an index *depends on*
# $C$ if $|\rho| > 0.5$.

# %%
INDICES = {"xie_beni": "XB", "partition_coefficient": "PC", "xie_y": "Xie-Y"}
sweep_design = Design(sessions, [sweep_size] * repeats, seed, quiet=True)


def sweep_over_c(sample, train):
    R = wm.dissimilarity(train)
    for c in range(2, sweep_design.clusters(sweep_max, train) + 1):
        for name, model in algorithms(c).items():
            values = wm.validity_indices(model.fit(R), R, INDICES).rename(INDICES)
            yield {
                "sample": sample,
                "algorithm": name,
                "C": model.n_clusters_,
                "collapsed": model.collapsed_,
                **values,
            }


sweep = grid(sweep_over_c, enumerate(train for train, _ in sweep_design.samples()))
sweep = sweep.drop_duplicates(["sample", "algorithm", "C"])  # RFSC may run out of centres


# %% tags=["hide-input"]
def trends(rows, index):
    """Samples x algorithms: the index's rank correlation with C."""
    by_run = {
        key: claims.rank_correlation(run["C"], run[index])
        for key, run in rows.groupby(["sample", "algorithm"])
    }
    return pd.Series(by_run).unstack().reindex(columns=sweep["algorithm"].unique())


def plot(rows, x, y, log=False):
    """ARCA's Xie-Y can be a thousand times smaller than the others', so it gets a panel of its own."""
    if y != "Xie-Y":
        return plots.lines(rows, x, y, "algorithm", log=log)
    fig, (left, right) = plots.panels(2)
    plots.lines(rows[rows["algorithm"] != "ARCA"], x, y, "algorithm", ax=left, log=log)
    plots.lines(rows[rows["algorithm"] == "ARCA"], x, y, "algorithm", ax=right, log=True)
    right.set_title("ARCA")
    return fig


def sweep_figure(index, names, source, log=False):
    rows = sweep.loc[sweep["algorithm"].isin(names), ["sample", "algorithm", "C", index]]
    band = "median and range" if log else "mean and 95% interval"
    caption = f"{index} against the number of clusters: {band} over {repeats} samples of {sweep_design.sizes[0]}."
    fig = plot(rows, "C", index, log)
    if index == "PC":
        fig.gca().set_ylim(0, 1)
    show.figure(
        fig,
        rows,
        caption,
        source=source,
        alt=f"Lines of {index} against C for {', '.join(names)}.",
    )
    means = ", ".join(f"{rho[index][name].mean():.2f} for {name}" for name in names).replace(
        "nan", "undefined"
    )
    show.say(f"The mean rank correlation of {index} with C is {means}.")


everyone, medoid_based = list(algorithms(2)), ["RFSC", "LFCMdd", "RFCMdd"]
rho = {index: trends(sweep, index) for index in INDICES.values()}
sweep_figure("XB", [name for name in everyone if name != "ARCA"], "thesis Fig. 3a")
sweep_figure("XB", ["ARCA"], "thesis Fig. 3b", log=True)

# %% [markdown]
# To read these curves, recall that XB is a spread divided by the gap between the two closest prototypes. More clusters
# always shrink the spread. Whether XB rises or falls therefore hangs on the gap. On a site with many unrelated subjects
# each new medoid can lie far from all the others, the gap stays wide, and XB falls. Once two medoids have to share a
# subject, the gap closes and XB jumps. ARCA's prototypes are averages, which can lie almost on top of each other, so
# it needs a figure of its own and a logarithmic axis.

# %% tags=["hide-input"]
sweep_figure("PC", everyone, "thesis Fig. 4")
sweep_figure("Xie-Y", everyone, "thesis Fig. 5", log=True)
rows = [
    (index, name, *np.clip(wm.mean_interval(values[name]), -1, 1))
    for index, values in rho.items()
    for name in values
]
summary = pd.DataFrame(rows, columns=["index", "algorithm", "mean ρ", "low", "high"]).round(2)
show.table(summary, "Rank correlation with C, and its 95% interval over samples.", folded=True)

# %% [markdown]
# Each claim of the thesis now gets a verdict. It *holds* if the evidence is significantly on its side, *does not hold*
# if the evidence is significantly against it, and is *inconclusive* otherwise.


# %%
def claim(statement, finding, section, printed, timing=False):
    show.claim(
        statement,
        design.judge(finding),
        source=f"thesis {section}",
        published=printed,
        timing=timing,
    )


rising = [claims.between(rho["XB"][name], 0.5, np.inf, f"{name}: ρ") for name in medoid_based]
claim(
    "XB rises with C for RFSC, LFCMdd and RFCMdd.",
    claims.all_of(*rising),
    "3.2.1",
    "A rising trend, even at low C.",
)

late = trends(sweep[sweep["C"] >= min(10, sweep["C"].max() // 2)], "PC").abs()
steady = [claims.between(late[name], 0.5, np.inf, f"{name}: |ρ|") for name in medoid_based]
claim(
    "From C = 10, PC depends on C for RFSC, LFCMdd and RFCMdd.",
    claims.all_of(*steady),
    "3.2.2",
    "A monotonic relation.",
)

free = [
    claims.between(rho["Xie-Y"][name], -0.5, 0.5, f"{name}: ρ")
    for name in [*medoid_based, "ARCA"]
]
claim(
    "Xie-Y does not depend on C.",
    claims.all_of(*free),
    "3.2.3",
    "It goes up and down, with no trend.",
)

bias = {
    index: values.abs().mean(axis=1).rename(f"|ρ| of {index}") for index, values in rho.items()
}
least = claims.all_of(
    claims.greater(bias["XB"], bias["Xie-Y"]), claims.greater(bias["PC"], bias["Xie-Y"])
)
claim(
    "Xie-Y is less biased by C than XB and PC.",
    least,
    "3.2.3",
    "Chosen as the referee for that reason.",
)

# %% [markdown]
# ## The comparison
#
# Whatever those verdicts say, we follow the thesis and use Xie-Y. Each algorithm clusters each sample and is measured
# three ways.
#
# 1. **Validity:** the Xie-Y index of the result.
# 2. **Time:** from a finished dissimilarity matrix. A first run warms up, and we take the median of three more, with no
#    other chapter running.
# 3. **Prediction:** the clusters drive Fuzzy Hybrid on the sessions that followed the sample. Fuzzy Hybrid forgives
#    poor clusters, since it checks true similarities among its candidates. So we also score the model-based
#    recommender, which has nothing but the clusters.


# %%
def measure(model, train, test):
    R = wm.dissimilarity(train)
    fitted, seconds = timed(copy(model).fit, R)
    hybrid = wm.FuzzyHybrid(model, n_candidates=design.cardinality(n_candidates)).fit(train)
    plain = wm.ModelBased(hybrid.clusterer_, prefit=True).fit(train)
    scores = [
        wm.evaluate(r, test, hide=hide, top_n=top_n, random_state=seed).mean()
        for r in (hybrid, plain)
    ]
    visible = wm.hide_pages(test, hide=hide, random_state=seed)[0]
    return {
        "C": fitted.n_clusters_,
        "Xie-Y": wm.validity_indices(fitted, R, ["xie_y"]).item(),
        "clustering seconds": seconds,
        "prediction seconds": timed(hybrid.recommend_batch, visible, top_n, repeats=15)[1],
        "F1": scores[0]["f1"],
        "MAE": scores[0]["mae"],
        "F1, model-based": scores[1]["f1"],
        "iterations": fitted.n_iter_,
        "converged": fitted.converged_,
        "collapsed": fitted.collapsed_,
    }


# %%
samples, rows = design.samples(), []
for sample, (train, test) in enumerate(samples):
    contestants = algorithms(
        design.clusters(n_clusters, train), design.cardinality(min_cardinality), search=True
    )
    for name, model in contestants.items():
        rows.append(
            {
                "sample": sample,
                "sessions": len(train),
                "algorithm": name,
                **measure(model, train, test),
            }
        )
runs = pd.DataFrame(rows)


# %% tags=["hide-input"]
def wide(column):
    """Samples x algorithms."""
    return runs.pivot(index="sample", columns="algorithm", values=column)[everyone]


def by_size(column, names):
    return wide(column)[names].set_axis(design.sizes).T


def run_figure(column, source, best, names=everyone):
    rows = runs.loc[runs["algorithm"].isin(names), ["sessions", "algorithm", column]]
    fig = plot(rows, "sessions", column)
    alt = f"Lines of {column} against the number of training sessions, one for each algorithm."
    caption = f"{column[0].upper()}{column[1:]} on each sample; {best} is better."
    show.figure(fig, rows, caption, source=source, alt=alt)
    medians = wide(column)[names].median().dropna().sort_values(ascending=best == "lower")
    show.say(
        "Medians, best first:",
        ", ".join(f"{name} {value:.3g}" for name, value in medians.items()) + ".",
    )


show.table(
    by_size("C", everyone), "Clusters kept, by training sessions.", source="thesis Table I"
)
show.table(
    published.table("thesis-table-1"),
    "The thesis's.",
    source="thesis Table I",
    origin=show.PUBLISHED,
)
show.say(
    f"Of these {len(runs)} fits, {(~runs['converged']).sum()} did not converge and {runs['collapsed'].sum()} collapsed",
    f"to memberships of 1/C. In the sweep, {sweep['collapsed'].sum()} of {len(sweep)} collapsed.",
)

# %% [markdown]
# ### Validity
#
# Keep in mind that ARCA's distances are between rows (eq. 9), on another scale than the other three's. Xie-Y is a ratio
# of squared distances, which removes the scale but not the difference in geometry.

# %% tags=["hide-input"]
run_figure("Xie-Y", "thesis Fig. 6", "higher")

# %% [markdown]
# ### Time
#
# The thesis's times come from a Pentium 4 and its own programs, so only the *order* of the algorithms can carry over.
# Even that depends on the implementation: at these sizes a fit takes milliseconds, and fixed costs weigh as much as
# arithmetic.

# %% tags=["hide-input"]
slow = by_size("clustering seconds", ["RFCMdd", "ARCA"])
show.table(
    slow.round(4),
    "Seconds to cluster; ARCA's include its whole search for C.",
    source="thesis Table II",
)
printed = published.table("thesis-table-2")
show.table(printed, "The thesis's seconds.", source="thesis Table II", origin=show.PUBLISHED)
days = printed.set_index("algorithm").loc["ARCA"].sum() / 86_400
show.say(
    f"ARCA's searches add up to {slow.loc['ARCA'].sum():.1f} seconds here, and to {days:.0f} days as printed."
)
run_figure("clustering seconds", "thesis Fig. 7", "lower", ["RFSC", "LFCMdd"])

# %% [markdown]
# ### Prediction
#
# An index can only say that clusters look tidy. Prediction says whether they are of any use.

# %% tags=["hide-input"]
run_figure("F1", "thesis Fig. 8", "higher")
run_figure("MAE", "thesis Fig. 9", "lower")
run_figure("F1, model-based", "", "higher")
run_figure("prediction seconds", "thesis Fig. 10", "lower")

# %% [markdown]
# ## Are the differences real?
#
# Each sample gives a pair of values for two algorithms, and [Wilcoxon's test](c_hypothesis_testing.py) asks whether one
# side wins too consistently for luck. The *effect* runs from −1 to 1, and is positive when the first algorithm's values
# are higher. Eight tests give luck eight chances, so Holm's p-value corrects for the size of the table.

# %%
printed = published.table("thesis-table-3")
signs = {"greater": ">", "less": "<", "two-sided": "≠"}
tests = hypothesis_table(
    (f"{name}: {a} {signs[side]} {b}", wide(name)[a], wide(name)[b], side)
    for name, a, b, side in printed[["measure", "first", "second", "alternative"]].to_numpy()
)
tests["printed T"] = printed["T"]
show.table(
    tests,
    "The thesis's eight hypotheses, with its T in the last column.",
    source="thesis Table III",
)

# %% [markdown]
# The thesis reads a test that finds nothing as "no difference". With nine samples that is unsafe, for a real difference
# is easily missed. We accept that two algorithms are *alike* only if the difference is shown to be under 10% of their
# mean.

# %%
xie, f1, mae = wide("Xie-Y"), wide("F1"), wide("MAE")
claim(
    "LFCMdd and RFSC are alike in Xie-Y.",
    claims.alike(xie["LFCMdd"], xie["RFSC"]),
    "Table III",
    "T = 11, n.s.",
)
claim(
    "RFSC has a higher Xie-Y than RFCMdd.",
    claims.greater(xie["RFSC"], xie["RFCMdd"]),
    "Table III",
    "T = 0.",
)
like_arca = claims.all_of(
    *(claims.alike(xie["ARCA"], xie[name]) for name in ("LFCMdd", "RFCMdd"))
)
claim(
    "ARCA is like both forms of FCMdd in Xie-Y.",
    like_arca,
    "Table III",
    "T = 15 for each, n.s.",
)

pairs = [("RFSC", "LFCMdd"), ("RFSC", "RFCMdd"), ("LFCMdd", "RFCMdd")]
same = claims.all_of(*(claims.alike(f1[a], f1[b]) for a, b in pairs))
claim("RFSC, LFCMdd and RFCMdd predict alike, by F1.", same, "3.4.3", "Practically identical.")
others = {
    name: wide(name)[medoid_based].mean(axis=1).rename("the three") for name in ("F1", "MAE")
}
worse_f1 = claims.about("F1", claims.greater(others["F1"], f1["ARCA"]))
worse_mae = claims.about("MAE", claims.greater(mae["ARCA"], others["MAE"]))
claim(
    "ARCA predicts worse than RFSC, LFCMdd and RFCMdd.",
    claims.all_of(worse_f1, worse_mae),
    "3.5.3",
    "Highly significant.",
)

within = runs.groupby("sample")[
    ["Xie-Y", "F1"]
].rank()  # so that easy samples do not count as agreement
unrelated = claims.correlated(
    within["Xie-Y"], within["F1"], -0.5, 0.5, "Ranks by Xie-Y and by F1"
)
claim(
    "Validity says little about prediction quality.", unrelated, "3.6", "No direct correlation."
)

# %%
for task, faster, slower, section, printed in [
    ("clustering", "RFSC", "LFCMdd", "Table III", "T = 0."),
    ("clustering", "LFCMdd", "RFCMdd", "3.3.2", "RFCMdd is considerably slower."),
    ("clustering", "RFCMdd", "ARCA", "Table II", "17 to 172 s against 305 to 2,000,000 s."),
    ("prediction", "LFCMdd", "RFSC", "Table III", "T = 2."),
    ("prediction", "RFSC", "RFCMdd", "Table III", "T = 8."),
    ("prediction", "ARCA", "RFSC", "Table III", "T = 3."),
]:
    seconds = wide(f"{task} seconds")
    finding = claims.despite(
        claims.greater(seconds[slower], seconds[faster]), "another implementation and machine"
    )
    claim(
        f"{task.capitalize()} is faster with {faster} than with {slower}.",
        finding,
        section,
        printed,
        timing=True,
    )

# %% [markdown]
# ## Was ARCA given a fair chance?
#
# ARCA ran under two handicaps that the others did not have. The first is its tolerance. Its authors stop when no
# membership changes by 0.001; the thesis could not afford that, and used 0.1. But ARCA starts from random memberships,
# whose prototypes all lie near the overall mean. The first steps away from there are small, so a loose tolerance can
# mistake the start for the end.
#
# The second is that XB chooses its $C$, and we have seen how XB can favour a handful of clusters. On the smaller
# samples we lift each handicap in turn, and then both.


# %%
def with_handicaps(train, test, tolerance, search):
    c = None if search else design.clusters(n_clusters, train)
    model = wm.ARCA(c, m=m, tol=tolerance, random_state=seed).fit(train)
    recommender = wm.ModelBased(model, prefit=True).fit(train)
    yield {
        "C is": "chosen by XB" if search else "that of the others",
        "tol": tolerance,
        "C": model.n_clusters_,
        "iterations": model.n_iter_,
        "collapsed": model.collapsed_,
        "F1": wm.evaluate(recommender, test, hide=hide, top_n=top_n, random_state=seed)[
            "f1"
        ].mean(),
    }


smaller = np.argsort(design.sizes)[:4]
cases = [
    (*samples[i], t, search) for search in (True, False) for t in (0.1, 0.001) for i in smaller
]
careful = grid(with_handicaps, cases).groupby(["C is", "tol"], sort=False).mean()
show.table(
    careful, f"ARCA's model-based F1 under four settings: means over {len(smaller)} samples."
)

# %% tags=["hide-input"]
rival = wide("F1, model-based")["RFSC"][smaller].mean()
show.say(
    f"With the thesis's settings ARCA scores {careful['F1'].iloc[0]:.3f}, and with both handicaps lifted",
    f"{careful['F1'].iloc[-1]:.3f}. On the same samples RFSC scores {rival:.3f}.",
)

# %% [markdown]
# ## Take-aways
#
# - Check the referee first. An index that follows $C$ cannot compare algorithms that choose different $C$.
# - Validity, time and usefulness are separate questions, and need not have the same winner.
# - A comparison of algorithms is also one of their settings: a tolerance, or the way to choose $C$, can decide it.
# - "No significant difference" is not "no difference".

# %% [markdown]
# ## Quiz
#
# **1.** An index has ρ = −0.9 with C, and lower is better. Which algorithm will it favour?
#
# <details><summary>Answer</summary>
#
# Whichever keeps the most clusters, almost regardless of their quality.
#
# </details>
#
# **2.** Why are the values paired by sample?
#
# <details><summary>Answer</summary>
#
# Some samples are easier than others. Taking differences within a sample removes that, and leaves the effect of the
# algorithm.
#
# </details>
#
# **3.** Why is a first run discarded when timing?
#
# <details><summary>Answer</summary>
#
# It pays for loading compiled code and filling caches, which later runs do not.
#
# </details>

# %% [markdown]
# ## Exercises
#
# **1.** The modified partition coefficient was designed to remove PC's dependence on $C$. Does it, for RFSC?

# %% tags=["solution", "hide-cell"]
train = samples[-1][0]
models = [wm.RFSC(c).fit(train) for c in range(2, design.clusters(30, train) + 1)]
table = wm.validity_sweep(
    models, train, ["partition_coefficient", "modified_partition_coefficient"]
)
for name in table:
    print(f"{name}: ρ = {claims.rank_correlation(table.index, table[name]):.2f}")

# %% [markdown]
# **2.** The original RFSC needs no $C$. It accepts a centre whose potential exceeds a share `accept` of the first, and
# stops below a share `reject`. How many clusters do several values of `reject` give?

# %% tags=["solution", "hide-cell"]
for reject in (0.3, 0.15, 0.05):
    print(
        f"reject = {reject}: {wm.RFSC(len(train), accept=0.5, reject=reject).fit(train).n_clusters_} clusters"
    )

# %% [markdown]
# **3.** How much does LFCMdd lose by trying only a few candidates? Compare its objective with full FCMdd's.

# %% tags=["solution", "hide-cell"]
c = design.clusters(n_clusters, train)
for model in (wm.FCMdd(c, m=m), wm.LFCMdd(c, m=m)):
    print(
        f"{type(model).__name__}: {model.fit(train).objective_:.2f} after {model.n_iter_} iterations"
    )
