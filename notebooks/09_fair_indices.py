# ---
# jupyter:
#   webmine:
#     seconds: 7
# ---

# %% [markdown]
# # 9. A fair referee?
#
# {cite:t}`ketata2009` calls a validity index objective if it has no trend in the number of clusters $C$. That asks too
# much and too little. An index *should* rise towards the true $C$ and fall beyond it, and a random number has no trend
# at all. Bias is something else: it is what an index prefers when there is nothing to find. **Can we measure that bias,
# subtract it, and get a better referee?** The verdicts here are on statements of our own.
#
# > **Objectives.** After this chapter you can measure an index's bias on shuffled sessions, adjust any score for it,
# > and test on planted groups whether a correction does any good.
# >
# > **Prerequisites.** [Chapter 3](03_clustering.py), and question 3 of [the open questions](09_open_questions.py).
# > **Time.** 45 minutes.

# %% tags=["parameters"]
data = "simulated"  # a log, a folder of logs or a data set's name
timeout = "45min"  # the pause that ends a session
min_pages = 3  # sessions with fewer distinct pages are dropped; at least 1
seed = 0  # fixes every random choice; at least 0
m = 1.2  # the fuzzifier; above 1
tol = 0.1  # ARCA stops when no membership changes by this much; above 0
sweep_size = 300  # sessions in each sample of the sweep over C; at least 10
sweep_max = 40  # the sweep runs from 2 clusters to this many; at least 2
repeats = 16  # most samples of the log; at least 1
n_shuffles = 4  # shuffles of each sample of the log; at least 2
n_planted = 36  # samples with planted groups; at least 1
planted_shuffles = 10  # shuffles of each of those; at least 2
methods = ""  # a Python file whose clusterers join every comparison
recompute = False  # on the simulation, run the study of planted groups anew

# %%
from functools import partial
from itertools import combinations, product

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

import webmine as wm
from webmine.compendium import claims, plots, show
from webmine.compendium import experiments as lab
from webmine.compendium.design import Design

sessions = lab.open_data(data, timeout, min_pages)
design = Design.disjoint(sessions, sweep_size, seed, most=repeats)
own = lab.own_methods(methods)

# %% [markdown]
# ## What an index makes of nothing
#
# "Nothing" needs care. Sessions of pages drawn uniformly would differ from real ones in every way, and we would not
# know which difference the index had seen. `sessions.shuffled()` changes one thing. It keeps the length of every
# session and the popularity of every page, and only forgets which pages go together.
#
# The contestants are chapter 3's: relational fuzzy subtractive clustering (RFSC), linearized and robust fuzzy c-medoids
# (LFCMdd and RFCMdd), and the any relation clustering algorithm (ARCA). ARCA has the thesis's loose tolerance, as
# there, so its memberships can collapse and take Xie-Y to nearly 0. The open questions used a strict one, and their
# figures for the same index can differ.


# %%
def algorithms(c):
    return {
        "RFSC": wm.RFSC(c),
        "LFCMdd": wm.LFCMdd(c, m=m),
        "RFCMdd": wm.RFCMdd(c, m=m),
        "ARCA": wm.ARCA(c, m=m, tol=tol, random_state=seed),
        **own.new_clusterers(c),
    }


def lineup(counts):
    """A table of each algorithm at each C, and the list of those models."""
    rows = [(name, c, model) for c in counts for name, model in algorithms(c).items()]
    table = pd.DataFrame(rows, columns=["algorithm", "C", "model"])
    return table, table.pop("model").tolist()


# %% [markdown]
# `wm.adjusted_validity` fits each model to a sample and to several shuffles of it. We give it every sample twice: as it
# is, and shuffled. The second is a **placebo**, which shows what our tests say when they should say nothing.


# %%
def adjusted(counts, train, names, **options):
    """A row for each model and index, and the fitted models."""
    table, models = lineup(counts)
    result = wm.adjusted_validity(models, train, names, random_state=seed, **options)
    parts = []
    for name in result.gap:
        columns = ["observed", "expected", "gap", "error"]
        values = {key: getattr(result, key)[name].to_numpy() for key in columns}
        parts.append(table.assign(index=name, **values))
    return pd.concat(parts), result.models


# %%
def on_the_log(sample, train):
    most = design.clusters(sweep_max, train)
    counts = np.unique(np.linspace(min(2, most), most, 5, dtype=int))
    rows, _ = adjusted(counts, train, ["xie_y"], n_shuffles=n_shuffles)
    return rows.assign(sample=sample).to_dict("records")


trains = [train for train, _ in design.samples()]
real = lab.grid(on_the_log, enumerate(trains))
placebo = lab.grid(on_the_log, enumerate(t.shuffled(random_state=seed) for t in trains))


# %% tags=["hide-input"]
def side_by_side(column, label):
    parts = {"the sessions": real, "the placebo": placebo}
    rows = pd.concat(parts, names=["on"]).reset_index("on")
    return rows[["on", "sample", "algorithm", "C", column]].rename(columns={column: label})


def draw_both(rows):
    """ARCA's range would flatten the other lines, so it gets a row of its own."""
    fig, axes = plots.panels(2, 2, height=2.5, sharey="row")
    value = rows.columns[-1]
    for ax, (arca, title) in zip(
        axes, product([False, True], rows["on"].unique()), strict=True
    ):
        part = rows[((rows["algorithm"] == "ARCA") == arca) & (rows["on"] == title)]
        plots.lines(part, "C", value, "algorithm", ax=ax, log=value == "Xie-Y")
        ax.set_title(f"ARCA on {title}" if arca else title)
    return fig


def read_both(rows):
    """By the average that the figure draws."""
    column, sentences = rows.columns[-1], []
    average, form = ("median", ".2g") if column == "Xie-Y" else ("mean", "z.2f")
    for title, part in rows.groupby("on", sort=False):
        values = part.groupby("algorithm")[column].agg(average).dropna()
        ranked = values.sort_values(ascending=False).items()
        order = ", ".join(f"{value:{form}} for {name}" for name, value in ranked)
        sentences.append(f"On {title}, the {average}s over all C are {order or 'undefined'}.")
    return " ".join(sentences)


show.figure(
    draw_both,
    side_by_side("observed", "Xie-Y"),
    f"Xie-Y as it is: the median and range of {len(trains)} separate samples of {design.sizes[0]}.",
    alt="Four panels with a line of Xie-Y against C for each algorithm: on the sessions, and on their shuffles.",
    name="xie-y-and-placebo",
    read=read_both,
)

# %% [markdown]
# On the placebo no $C$ is better than another, and no algorithm has found anything. So a fair index would be flat
# there, with all lines on top of each other. We test both: that the rank correlation $\rho$ with $C$ is within ±0.5 for
# each algorithm, and that any two algorithms are within 10% of each other, on average over $C$.

# %%
FOUR = ["RFSC", "LFCMdd", "RFCMdd", "ARCA"]


def is_flat(rows, column):
    runs = rows.groupby(["algorithm", "sample"])[["C", column]]
    rho = runs.apply(lambda run: claims.rank_correlation(run["C"], run[column]))
    return claims.all_of(*(claims.between(rho[a], -0.5, 0.5, f"{a}: ρ") for a in FOUR))


def is_even(rows, logs):
    """The values are logarithms, so a difference of 0.1 is about 10%."""
    mean = logs.groupby([rows["algorithm"], rows["sample"]]).mean()
    test = partial(claims.between, low=-0.1, high=0.1, ends=(-np.inf, np.inf))
    pairs = combinations(FOUR, 2)
    return claims.all_of(*(test(mean[a] - mean[b], what=f"{a} less {b}:") for a, b in pairs))


# %% tags=["hide-input"]
show.answer(
    "Without structure, Xie-Y does not depend on C.", design.judge(is_flat(placebo, "observed"))
)
logs = np.log(placebo["observed"].where(placebo["observed"] > 0))
show.answer(
    "Without structure, Xie-Y favours no algorithm.", design.judge(is_even(placebo, logs))
)

# %% [markdown]
# ## Subtracting the bias
#
# The *gap statistic* of {cite:t}`tibshirani2001` chooses $C$ by how far the spread within clusters falls below that of
# reference data without clusters. The same works for any index $I$. With $I^*_b$ its value when the same algorithm,
# with the same $C$, clusters shuffle $b$ of $B$,
#
# $$
# \mathrm{gap} = \ln I - \frac{1}{B} \sum_b \ln I^*_b
# $$
#
# A gap of 0.7 says that the index is $e^{0.7} \approx 2$ times what it would be by chance. Where lower is better the
# sign is turned, and an index with a bounded range, such as the partition coefficient (PC), needs no logarithm. The
# *error* of the gap is the standard deviation of the $\ln I^*_b$, times $\sqrt{1 + 1/B}$ because their mean is
# uncertain too.

# %% tags=["hide-input"]
show.figure(
    draw_both,
    side_by_side("gap", "gap of Xie-Y"),
    f"Xie-Y adjusted with {n_shuffles} shuffles: the mean and its 95% interval over the same samples.",
    alt="Four panels with a line of the gap against C for each algorithm: on the sessions, and on their shuffles.",
    name="gap-and-placebo",
    read=read_both,
)
show.answer(
    "Without structure, the gap of Xie-Y does not depend on C.",
    design.judge(is_flat(placebo, "gap")),
)
finding = design.judge(is_even(placebo, placebo["gap"]))
show.answer("Without structure, the gap of Xie-Y favours no algorithm.", finding)

# %% [markdown]
# Those two are checks of the construction, and no discovery: on a placebo the gap is 0 on average whatever the index.
# They can stay inconclusive, because the gap is noisy wherever the index is. What the gap adds is a zero. An index
# alone cannot say whether a log has any structure, since it always has a best $C$. The gap can.


# %%
def mean_gaps(rows):
    """Samples x algorithms: the gap, averaged over C."""
    return rows.groupby(["sample", "algorithm"], sort=False)["gap"].mean().unstack()


def has_structure(rows):
    gaps, endless = mean_gaps(rows), (-np.inf, np.inf)
    parts = [claims.between(gaps[a], 0, np.inf, f"{a}: gap", ends=endless) for a in FOUR]
    return claims.all_of(*parts)


finding = claims.controlled(has_structure(real), has_structure(placebo), "the placebo")
show.answer("By Xie-Y, each algorithm finds more than chance.", design.judge(finding))
lab.standing(mean_gaps(real), own.clusterers, "the gap of Xie-Y")

# %% [markdown]
# ## Does it find C?
#
# An unbiased referee is not yet a good one. To know whether the gap judges *better*, we need sessions whose groups we
# know, so the rest of this chapter uses the simulated department, whatever the book's data. A sample holds 25 sessions
# from each of 4, 6 or 8 topics, and no two samples share a session. Every second sample also gets half as many shuffled
# sessions as noise, since real logs are not tidy.


# %%
def planted_cases():
    groups = [(4, 6, 8)[i % 3] for i in range(n_planted)]
    for i, (train, truth) in enumerate(lab.planted_mixes(groups, 25, seed)):
        noise = train.shuffled(random_state=i).to_lists()[::2] if i % 2 else []
        yield i, wm.Sessions.from_lists(train.to_lists() + noise), truth


# %% [markdown]
# Each algorithm clusters it with every $C$ from 2 to 12. We rate the results by the thesis's three indices, PC,
# Xie-Beni (XB) and Xie-Y, by two crisp ones from [Appendix A](a_validity_indices.py), Davies-Bouldin (DB) and the
# distance ratio (FD), and by $Q$, our single number for profile quality. The truth is the adjusted Rand index (ARI): 1
# if the clusters are the planted groups, and 0 if they agree no more than by chance.

# %%
NAMES = ["partition_coefficient", "xie_beni", "xie_y", "davies_bouldin", "distance_ratio"]


def profile_quality(model, train):
    return wm.aggregate_quality(wm.usage_profiles(train, model.labels_))


def on_planted(sample, train, truth):
    options = {"scores": {"Q": profile_quality}, "n_shuffles": planted_shuffles}
    rows, models = adjusted(range(2, 13), train, NAMES, **options)
    ari = [adjusted_rand_score(truth, model.labels_[: len(truth)]) for model in models]
    rows["ARI"] = pd.Series(ari)  # rows are labelled by their model's position
    return rows.assign(sample=sample, groups=len(set(truth))).to_dict("records")


# %%
planted = None
if recompute and data == "simulated":
    planted = lab.grid(on_planted, planted_cases())
    lower = [name for name in NAMES if wm.INDICES[name].better == "lower"]
    planted["raw"] = planted["observed"].where(
        ~planted["index"].isin(lower), -planted["observed"]
    )
    planted["index"] = planted["index"].replace({n: wm.INDICES[n].symbol for n in NAMES})

# %% [markdown]
# There are three ways to choose $C$ from a curve: where the **raw** index is best, where the **gap** is largest, and
# the gap statistic's own **rule**, which takes the first $C$ whose gap is within one error of the next one's, or above
# it.


# %%
def finds_c(run):
    """For one index and algorithm on one sample: whether each way gives the planted C."""
    run = run.set_index("C")
    enough = run["gap"] >= (run["gap"] - run["error"]).shift(-1).fillna(-np.inf)
    choices = {way: run[way].fillna(-np.inf).idxmax() for way in ("raw", "gap")}
    choices["rule"] = enough.idxmax()
    return pd.Series(choices) == run["groups"].iloc[0]


# %% tags=["hide-input"]
def per_sample(measure, keys, without=""):
    """A row for each index and sample: the measure of each way, averaged over the other keys."""
    if planted is None:
        return None
    rows = planted[planted["algorithm"] != without]
    values = rows.groupby(["index", "sample", *keys], sort=False).apply(
        measure, include_groups=False
    )
    return values.groupby(["index", "sample"], sort=False).mean().reset_index()


def way_figure(shares, name, label, chance, caption):
    def draw(table):
        rows = table.melt(["index", "sample"], var_name="way", value_name=label)
        fig, axes = plots.panels(rows["way"].nunique(), height=2.5, sharey=True)
        for ax, (way, part) in zip(axes, rows.groupby("way", sort=False), strict=True):
            plots.dots(part, label, "index", ax=ax)
            ax.axvline(chance, color=plots.GREY, linestyle="--")
            ax.set(title=way, xlim=(-0.05, 1.05), xticks=[0, 0.5, 1])
        return fig

    def read(table):
        means = table.drop(columns="sample").groupby("index", sort=False).mean()
        best, way = means.stack().idxmax()
        helped = ", ".join(means.index[means["gap"] > means["raw"]]) or "no index"
        return (
            f"Xie-Y scores {means['raw']['Xie-Y']:.2f} raw and {means['gap']['Xie-Y']:.2f} by its gap. The gap has the "
            f"higher mean for {helped}. The best of all is {best} ({way}), with {means[way][best]:.2f}; "
            "a winner picked from so many is partly lucky."
        )

    caption += f" Each of {n_planted} simulated samples, the mean and its 95% interval; the dashed line is guessing."
    alt = "A panel of dots with intervals for each way of using an index, with a row for each index."
    show.figure(draw, shares, caption, alt=alt, name=name, read=read)


def beats(statement, shares, first, second):
    """Is the share of `first` above that of `second`? Each is an index and a way."""
    finding = None
    if shares is not None:
        a, b = (
            shares[shares["index"] == index][way].rename(f"{index} ({way})")
            for index, way in (first, second)
        )
        finding = claims.greater(a, b)
    show.answer(statement, finding, uses_log=False)


found = per_sample(finds_c, ["algorithm"])
way_figure(
    found,
    "finding-planted-c",
    "share found",
    1 / 11,
    "How often the planted C is found, over the algorithms.",
)
beats(
    "The gap of Xie-Y finds the planted C more often than Xie-Y.",
    found,
    ("Xie-Y", "gap"),
    ("Xie-Y", "raw"),
)

# %% [markdown]
# ## Does it compare algorithms more fairly?
#
# Chapter 3 uses the index to compare two algorithms that have chosen different $C$. We can now score exactly that. Take
# every pair of clusterings of a sample that come from different algorithms, at any $C$. One of the two is closer to the
# planted groups. How often does the index prefer that one?


# %%
def prefers_the_better(run):
    """For one index on one sample. A tie or an undefined value counts as a coin toss."""
    names, ari = run["algorithm"].to_numpy(), run["ARI"].to_numpy()
    first_is_better = (ari[:, None] > ari + 1e-9) & (names[:, None] != names)
    shares = {}
    for way in ("raw", "gap"):
        lead = np.subtract.outer(run[way].to_numpy(), run[way].to_numpy())
        shares[way] = (1 + np.sign(np.nan_to_num(lead[first_is_better])).mean()) / 2
    return pd.Series(shares)


# %% tags=["hide-input"]
right = per_sample(prefers_the_better, [])
way_figure(
    right,
    "preferring-the-better",
    "share right",
    0.5,
    "How often the better of two clusterings is preferred.",
)
statement = "The gap of Xie-Y prefers the better of two algorithms more often than Xie-Y."
beats(statement, right, ("Xie-Y", "gap"), ("Xie-Y", "raw"))

# %% [markdown]
# How could removing a bias do harm? The gap has two terms, and an algorithm raises it just as well by doing *badly* on
# the shuffles as by doing well on the sessions. One that finds no foothold in noise, as ARCA when its memberships
# collapse, gets a large gap for free. The second term is also an estimate, and adds noise of its own. And subtracting
# assumes that the bias is the same with structure as without it, which nothing guarantees. A sceptic will suspect ARCA
# first, so we ask both questions again without it.

# %% tags=["hide-input"]
statement = "Without ARCA, the gap of Xie-Y finds the planted C more often than Xie-Y."
beats(statement, per_sample(finds_c, ["algorithm"], "ARCA"), ("Xie-Y", "gap"), ("Xie-Y", "raw"))
statement = "Without ARCA, the gap of Xie-Y prefers the better algorithm more often than Xie-Y."
beats(statement, per_sample(prefers_the_better, [], "ARCA"), ("Xie-Y", "gap"), ("Xie-Y", "raw"))

# %% [markdown]
# ## Is Q worth having?
#
# $Q$ stands in both figures as one more index. It costs more than an index, since it needs the profiles, so it earns a
# place only if it judges better than the thesis's referee.

# %% tags=["hide-input"]
beats("Q finds the planted C more often than Xie-Y.", found, ("Q", "raw"), ("Xie-Y", "raw"))
beats(
    "Q prefers the better of two algorithms more often than Xie-Y.",
    right,
    ("Q", "raw"),
    ("Xie-Y", "raw"),
)
beats("The gap of Q finds the planted C more often than Q.", found, ("Q", "gap"), ("Q", "raw"))
beats(
    "The gap of Q prefers the better of two algorithms more often than Q.",
    right,
    ("Q", "gap"),
    ("Q", "raw"),
)

# %% [markdown]
# Whatever these say, they say it of topics that our simulator planted in folders, which is just what $Q$'s coherence
# looks for. No test here shows that $Q$ agrees with people on a real site, so the book does not advise choosing by it.
#
# ## Take-aways
#
# - Bias is what a score does without structure. Measure it on data that differ from yours in that alone.
# - The gap gives any index a zero, so it can tell whether there is something to find.
# - Unbiased does not mean accurate. Test a correction against a known answer before you trust it over the original.
# - Run every test on a placebo too.

# %% [markdown]
# ## Quiz
#
# **1.** Why is each shuffle clustered anew, and not rated with the labels of the real sample?
#
# <details><summary>Answer</summary>
#
# An algorithm finds the best clusters that it can even in noise, and that is the chance level that it must beat. Labels
# that were not fitted to the shuffle would score far lower, and everything would look like structure.
#
# </details>
#
# **2.** Two algorithms have the same Xie-Y on a sample, and the first has the larger gap. Did it cluster better?
#
# <details><summary>Answer</summary>
#
# Not necessarily. It scored lower on the shuffles, and that is all that the gap adds here.
#
# </details>
#
# **3.** Every page of a site has a frame that always loads with it. What does the gap report?
#
# <details><summary>Answer</summary>
#
# Structure, for the shuffle tears those pairs apart. The gap shows that pages go together, and not that visitors form
# groups that anyone cares about.
#
# </details>

# %% [markdown]
# ## Exercises
#
# Both use the first sample, `trains[0]`, and RFSC with `design.clusters(10, trains[0])` clusters.
#
# **1.** Adjust PC, with 10 shuffles and `random_state=seed`. Set `answer` to its gap, rounded to two decimals. How many
# errors is that from 0?
#
# <details><summary>Hint</summary>
#
# `wm.adjusted_validity(model, trains[0], ["partition_coefficient"], ...)` has the tables `gap` and `error`.
#
# </details>

# %% tags=["solution", "hide-cell"]
model = wm.RFSC(design.clusters(10, trains[0]))
result = wm.adjusted_validity(model, trains[0], ["partition_coefficient"], random_state=seed)
gap, error, observed, expected = (table.iloc[0, 0] for table in result[:4])
answer = round(float(gap), 2)
if np.isnan(gap):
    show.say("These sessions give only one cluster, so PC is undefined, and so is its gap.")
else:
    show.say(
        f"PC is {observed:.2f}, and chance alone gives {expected:.2f}.",
        f"The gap is {answer:.2f}, with an error of {error:.3f},",
        f"so it is {'more' if gap > 2 * error else 'no more'} than two errors above 0.",
    )

# %% [markdown]
# **2.** Adjust a score of your own: the share of the sessions that lie in the largest cluster. Use 10 shuffles and
# `random_state=seed`, and set `answer` to whether its gap is positive. Does a gap make it a measure of quality?
#
# <details><summary>Hint</summary>
#
# Pass `names=[]` and `scores={"largest": function}`. The function gets a fitted model and its sessions.
#
# </details>


# %% tags=["solution", "hide-cell"]
def largest(model, train):
    return np.bincount(model.labels_).max() / len(train)


model, scores = wm.RFSC(design.clusters(10, trains[0])), {"largest": largest}
result = wm.adjusted_validity(model, trains[0], [], scores=scores, random_state=seed)
answer = bool(result.gap.iloc[0, 0] > 0)
show.say(
    f"The largest cluster holds {result.observed.iloc[0, 0]:.0%} of the sessions,",
    f"and {result.expected.iloc[0, 0]:.0%} of shuffled ones.",
    "A gap of either sign says only that the sample differs from its shuffles.",
    "Whether more of a score is better is a question that no adjustment answers.",
)
