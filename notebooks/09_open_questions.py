# ---
# jupyter:
#   webmine:
#     seconds: 13
# ---

# %% [markdown]
# # 9. The open questions
#
# {cite:t}`ketata2009` ends with a list of things that it could not try, mostly for lack of computing time. **What
# happens when we try them?** This chapter takes four. The next two try to build [a fairer index](09_fair_indices.py)
# and [a better recommender](09_blend.py). The verdicts here are on statements of our own, and the scorecard does not
# count them.
#
# > **Objectives.** After this chapter you can choose a validity index on evidence, say how the two recommenders scale,
# > put a quality score to the test, and plug in another page similarity.
# >
# > **Prerequisites.** Chapters [3](03_clustering.py) to [6](06_profile_comparison.py), and
# > [Appendix A](a_validity_indices.py). **Time.** An hour.

# %% tags=["parameters"]
data = "simulated"  # a log, a folder of logs or a data set's name
timeout = "45min"  # the pause that ends a session
min_pages = 3  # sessions with fewer distinct pages are dropped; at least 1
seed = 0  # fixes every random choice; at least 0
m = 1.2  # the fuzzifier, where it is not the thing that varies; above 1
sweep_size = 300  # sessions in each sample of questions 1 and 3; at least 10
sizes = [500, 2000, 5000, 15000, 50000]  # training sessions in question 2; at least 10
similarity_size = 1000  # training sessions in question 4; at least 10
repeats = 8  # most samples in questions 1, 3 and 4; at least 1
n_planted = 36  # samples with planted groups in question 1; at least 1
methods = ""  # a Python file whose clusterers join questions 1 and 3
recompute = False  # run question 1's long studies, and not only show their recordings

# %%
import numpy as np
import pandas as pd

import webmine as wm
from webmine.compendium import claims, plots, show
from webmine.compendium import experiments as lab
from webmine.compendium.design import Design

sessions = lab.open_data(data, timeout, min_pages)
design = Design.disjoint(sessions, sweep_size, seed, most=repeats)
own = lab.own_methods(methods)

# %% [markdown]
# ## 1. Which index can be trusted?
#
# The thesis tested three indices for bias, and proposed to do the same for all, including those that need coordinates.
# A useful index should pass three tests. It should not simply follow the number of clusters $C$ or the fuzzifier $m$.
# It should point to the true number of groups where there is one. And it should prefer the clusterings that predict
# better.
#
# The algorithms are those of [chapter 3](03_clustering.py): relational fuzzy subtractive clustering (RFSC), linearized
# and robust fuzzy c-medoids (LFCMdd and RFCMdd), and the any relation clustering algorithm (ARCA), here with its
# authors' strict tolerance.


# %%
def algorithms(c, m):
    return {
        "RFSC": wm.RFSC(c),
        "LFCMdd": wm.LFCMdd(c, m=m),
        "RFCMdd": wm.RFCMdd(c, m=m),
        "ARCA": wm.ARCA(c, m=m, random_state=seed),
        **own.new_clusterers(c),
    }


def counts(train):
    """Some values of C, evenly from 2 to 30."""
    most = design.clusters(30, train)
    return np.unique(np.linspace(min(2, most), most, 6).round().astype(int)).tolist()


# %% [markdown]
# One experiment serves all three tests: fit a series of models to a sample, and record every index and the F1 (eq. T21)
# of the model-based recommender.


# %%
def series(sample, name, settings, train, test=None):
    models = [algorithms(c, fuzzifier)[name].fit(train) for c, fuzzifier in settings]
    indices = wm.validity_sweep(models, wm.dissimilarity(train)).to_dict("records")
    for model, (_, fuzzifier), row in zip(models, settings, indices, strict=True):
        if test is not None:
            recommender = wm.ModelBased(model, prefit=True).fit(train)
            row["F1"] = lab.mean_f1(recommender, test, seed)
        yield row | {
            "sample": sample,
            "algorithm": name,
            "C": model.n_clusters_,
            "m": fuzzifier,
        }


# %% [markdown]
# We run it along $C$ and along $m$, on samples that share no session. RFSC has no fuzzifier, so it sits out the second,
# as do your own methods. With so many indices this is a long study, and the page shows it as recorded unless you set
# `recompute`.

# %%
samples, names = design.samples(), list(algorithms(2, m))
over_c, over_m = [], []
for i, (train, test) in enumerate(samples if recompute else []):
    along_c = [(c, m) for c in counts(train)]
    along_m = [(design.clusters(10, train), value) for value in (1.1, 1.2, 1.4, 1.7, 2)]
    over_c += [(i, name, along_c, train, test) for name in names]
    over_m += [(i, name, along_m, train) for name in ("LFCMdd", "RFCMdd", "ARCA")]
by_c, by_m = lab.grid(series, over_c), lab.grid(series, over_m)

# %% [markdown]
# The first test is chapter 3's, for every index at once. Read the map row by row. A row that is dark throughout belongs
# to an index that moves with the setting whatever the algorithm. A row that changes colour is worse for a comparison,
# since the same setting then helps one algorithm and hurts another. Some of a trend may be the data's; the
# [next chapter](09_fair_indices.py) tells that from bias.

# %% tags=["hide-input"]
SYMBOLS = {name: index.symbol + "*" * index.adapted for name, index in wm.INDICES.items()}
SIGN = pd.Series(
    {name: 1 if index.better == "higher" else -1 for name, index in wm.INDICES.items()}
)


def correlations(runs, columns, target, keys=("sample", "algorithm")):
    """A row for each series: the rank correlation of each column with the target."""
    return runs.groupby(list(keys), sort=False)[[*columns, target]].apply(
        lambda run: pd.Series(
            {name: claims.rank_correlation(run[name], run[target]) for name in columns}
        )
    )


def dependence(runs, setting):
    means = correlations(runs, SYMBOLS, setting).groupby("algorithm", sort=False).mean()
    return means.T.rename(SYMBOLS).rename_axis("index").reset_index().assign(setting=setting)


def draw_dependence(table):
    fig, axes = plots.panels(2, height=7.2, width_ratios=[4, 3.4])
    for ax, (setting, part) in zip(axes, table.groupby("setting", sort=False), strict=True):
        part = part.set_index("index").drop(columns="setting")
        part = part.dropna(axis=1, how="all") if part.notna().any(axis=None) else part
        plots.heat(part, "rank correlation", ax=ax, signed=True, bar=setting == "m")
        ax.set_title(f"dependence on {setting}")
    return fig


def read_dependence(table):
    worst = (
        table[table["setting"] == "C"]
        .set_index("index")
        .drop(columns="setting")
        .abs()
        .max(axis=1, skipna=False)
    )
    steady = ", ".join(worst.index[worst <= 0.5]) or "no index"
    return f"The mean correlation with C is within ±0.5 under every algorithm for {steady}."


show.figure(
    draw_dependence,
    pd.concat([dependence(by_c, "C"), dependence(by_m, "m")], ignore_index=True)
    if recompute
    else None,
    f"Mean rank correlation over {len(samples)} samples. Pale is no trend; blank has no value; * is adapted.",
    alt="Two heat maps of the indices against the algorithms.",
    name="all-indices-dependence",
    read=read_dependence,
)

# %% [markdown]
# Having no trend is not enough, since a random number has none either. For the second test we draw separate samples of
# simulated sessions from 4, 6 or 8 planted groups, try $C$ from 2 to 12, and see whether the index is best at the
# truth. An index that is equally good at $k$ values, the truth among them, gets $1/k$ of a point.

# %%
over_truth, groups = [], [(4, 6, 8)[i % 3] for i in range(n_planted)]
if recompute and data == "simulated":
    for i, (train, _) in enumerate(lab.planted_mixes(groups, 25, seed)):
        over_truth += [(i, name, [(c, m) for c in range(2, 13)], train) for name in names]
by_truth = lab.grid(series, over_truth)


# %% tags=["hide-input"]
def points(run):
    """For each index, the share of its best values that lie at the true number of groups."""
    scores = (run[list(SYMBOLS)] * SIGN).round(9)
    best = scores == scores.max()
    return (best[run["C"] == groups[run.name[0]]].sum() / best.sum()).fillna(0)


def ranked(values, label):
    """Samples x indices, as rows with the best index first."""
    order = values.mean().sort_values(ascending=False, kind="stable").index
    rows = values[order].rename(columns=SYMBOLS).rename_axis("sample").reset_index()
    return rows.melt("sample", var_name="index", value_name=label)


def leaders(rows, count=3):
    means = rows.groupby(rows.columns[-2], sort=False)[rows.columns[-1]].mean().dropna()
    return means, ", ".join(
        f"{name} ({value:.2f})" for name, value in means.nlargest(count).items()
    ) or "none"


def draw_ranked(rows):
    fig, ax = plots.panels(height=6)
    plots.dots(rows, rows.columns[-1], "index", ax=ax)
    ax.set_xlim(-1.05 if rows.iloc[:, -1].min() < 0 else -0.05, 1.05)
    return fig


def read_found(rows):
    means, best = leaders(rows)
    return (
        f"The planted number is found most often by {best}; leaders picked from so many are partly lucky. "
        f"The thesis's Xie-Y scores {means['Xie-Y']:.2f}, and guessing would score {1 / 11:.2f}."
    )


found = None
if over_truth:
    by_run = by_truth.groupby(["sample", "algorithm"])[[*SYMBOLS, "C"]].apply(points)
    found = ranked(by_run.groupby("sample").mean(), "share found")
caption = f"Finding the planted C in {n_planted} simulated samples, over the algorithms: the mean and its 95% interval."
alt = "Dots with intervals, a row for each index."
show.figure(draw_ranked, found, caption, alt=alt, name="all-indices-planted", read=read_found)

# %% [markdown]
# For the third test we correlate each index with F1 along the sweeps of $C$, with the sign turned so that positive is
# good. There is a trap: if more clusters simply predict better, any index that follows $C$ will look good. So $C$
# itself joins as the baseline, and an index is worth computing only if it does better than counting the clusters.
# An index that is undefined for some algorithms, as Windham's is for FCMdd, is averaged over the others.


# %% tags=["hide-input"]
def read_tracking(rows):
    means, _ = leaders(rows)
    indices = rows[rows["index"] != "C itself"]
    if "C itself" not in means:
        return "F1 does not vary along these sweeps."
    baseline = abs(means["C itself"])  # preferring fewer clusters is as simple a rule
    return (
        f"F1 is tracked best by {leaders(indices)[1]}. Counting the clusters scores {baseline:.2f}, "
        f"which is below the mean of {(means > baseline).sum()} of the {len(means) - 1} indices. "
        "Where the intervals overlap widely, such a lead may be luck."
    )


tracking = None
if recompute:
    rho = correlations(by_c, [*SYMBOLS, "C"], "F1").groupby("sample").mean()
    tracking = ranked(
        (rho[list(SYMBOLS)] * SIGN).assign(**{"C itself": rho["C"]}), "rank correlation with F1"
    )
caption = f"Agreement with prediction in {len(samples)} samples, over the algorithms: the mean and its 95% interval."
show.figure(
    draw_ranked, tracking, caption, alt=alt, name="all-indices-prediction", read=read_tracking
)

# %% [markdown]
# ## 2. Does the gap close?
#
# The thesis saw Fuzzy Hybrid's lead over model-based filtering shrink towards 5,000 training sessions, and wondered
# what happens beyond. We keep its settings, one cluster for every 25 sessions and at least 25 in a cluster, and go as
# far as the log allows.
#
# There is a case for either answer. With enough sessions, every small interest gets a cluster and a profile of its own,
# and a profile is a less noisy guide than a few dozen neighbours. But a profile still drops each page that under a
# quarter of its sessions hold, and no amount of data brings those back. At the other end, a small sample can leave
# clusters so broad that hardly a page reaches that quarter, and then the profiles have almost nothing to recommend.

# %%
possible = sorted({Design(sessions, [n], seed, quiet=True).sizes[0] for n in sizes})
if len(possible) == 1:
    possible = sorted({max(10, possible[0] // part) for part in (4, 2, 1)})


def at_scale(train, test):
    n = len(train)
    model = wm.RFSC(max(2, n // 25), min_cardinality=min(25, n // 20)).fit(train)
    for name, kind in [("Fuzzy Hybrid", wm.FuzzyHybrid), ("Model-based", wm.ModelBased)]:
        f1 = wm.evaluate(kind(model, prefit=True).fit(train), test, random_state=seed)["f1"]
        for tenth, scores in f1.groupby(f1.index * 10 // len(f1)):
            yield {"sessions": n, "tenth": tenth, "recommender": name, "F1": scores.mean()}


tenths = lab.grid(at_scale, Design(sessions, possible, seed, quiet=True).samples())

# %% [markdown]
# The largest sample can be most of the log, and a second one would be nearly a copy, not evidence. We take one sample
# of each size, and cut its test set into ten separate parts. The bands and the verdict therefore allow for the luck of
# the test sessions, and not for that of the training sessions.


# %% tags=["hide-input"]
def draw_scale(rows):
    fig, ax = plots.panels()
    plots.lines(rows, "sessions", "F1", "recommender", ax=ax)
    ax.set_xscale("log")
    plots.plain_ticks(ax.xaxis)
    return fig


def read_scale(rows):
    f1 = rows.groupby(["sessions", "recommender"])["F1"].mean().unstack()
    leads = ", ".join(
        f"{lead:+z.3f} at {n:,}" for n, lead in (f1["Fuzzy Hybrid"] - f1["Model-based"]).items()
    )
    return f"Fuzzy Hybrid's F1 less the model-based one is {leads} sessions."


caption = (
    "F1 against training size: the mean and its 95% interval over ten parts of each test set."
)
alt = "Two lines of F1 against a logarithmic axis of sessions."
show.figure(draw_scale, tenths, caption, alt=alt, name="lead-by-training-size", read=read_scale)
largest = tenths[tenths["sessions"] == possible[-1]].pivot(
    index="tenth", columns="recommender", values="F1"
)
finding = claims.alike(largest["Fuzzy Hybrid"], largest["Model-based"])
finding = Design(sessions, [5000], seed, quiet=True).judge(
    finding
)  # the question starts where the thesis stopped
finding = claims.despite(
    finding,
    f"the log allows only {possible[-1]:,} training sessions" * (possible[-1] < max(sizes)),
)
show.answer("At the largest size the gap has closed, to under 10%.", finding)

# %% [markdown]
# ## 3. One number for profile quality
#
# The four criteria of [chapter 5](05_profile_criteria.py) give four rankings. To get one we need to decide two things:
# how the criteria trade off, and how profiles add up.
#
# A profile that fails one criterion is useless however well it does on the rest, so we take a *geometric* mean, which a
# single zero pulls to zero. And a profile matters as much as the visits that it describes, so we weigh it by the size
# $n_a$ of its cluster, among $N$ sessions. Tiny clusters, which score well with ease, then count for little.
#
# $$
# Q = \sum_a \frac{n_a}{N} \left(\mathrm{Coh}_a \cdot \mathrm{Str}_a \cdot \min_{b \ne a} \mathrm{Dist}_{ab}
# \cdot \mathrm{Own}_a\right)^{1/4}
# $$
#
# Coh is coherence (eq. T27) and Str is strength (eq. T30). Distinctness (eq. T29) is from the *nearest* profile,
# because one duplicate is enough to make a profile redundant. *Ownership* stands in for coverage: each page counts one
# over the number of profiles that hold it, and $\mathrm{Own}_a$ is the mean. $Q$ has no constant to tune, and an empty
# profile scores 0.
#
# It sounds reasonable, and that proves nothing. So we fixed the definition first, and test it now. We cluster each
# sample in many ways, and do the same with its pages shuffled among the sessions, where no profile can mean anything.


# %%
def qualities(sample, train, test):
    for c in counts(train):
        for name, model in algorithms(c, m).items():
            recommender = wm.ModelBased(model).fit(train)
            profiles = recommender.profiles_
            row = {"sample": sample, "algorithm": name, "C": c}
            row["Q"] = wm.aggregate_quality(profiles)
            yield row | {"F1": lab.mean_f1(recommender, test, seed)}


def shuffle(*parts):
    return [part.shuffled(random_state=seed) for part in parts]


rated = lab.grid(qualities, [(i, *pair) for i, pair in enumerate(samples)])
null = lab.grid(qualities, [(i, *shuffle(*pair)) for i, pair in enumerate(samples)])


# %% tags=["hide-input"]
def draw_quality(rows):
    fig, axes = plots.panels(2, sharey=True)
    for ax, (title, part) in zip(axes, rows.groupby("on", sort=False), strict=True):
        plots.lines(part, "C", "Q", "algorithm", ax=ax)
        ax.set_title(title)
    return fig


def read_quality(rows):
    real, shuffled = (
        part.groupby(["algorithm", "C"])["Q"].mean()
        for _, part in rows.groupby("on", sort=False)
    )
    (name, c), beaten = shuffled.idxmax(), (real < shuffled.max()).sum()
    return (
        f"Q averages {real.mean():.2f} on the sessions and {shuffled.mean():.2f} on their shuffles. The best point "
        f"of the shuffles, by {name} at C = {c}, scores {shuffled.max():.2f}, which is above {beaten} of the "
        f"{len(real)} points of the sessions."
    )


both = (
    pd.concat({"the sessions": rated, "shuffled": null}, names=["on"])
    .reset_index("on")
    .drop(columns="F1")
)
caption = f"Q against the number of clusters: the mean and its 95% interval over {len(samples)} separate samples."
alt = "Two panels with a line of Q against C for each algorithm: on the sessions, and on their shuffles."
show.figure(draw_quality, both, caption, alt=alt, name="q-and-shuffles", read=read_quality)

means = [rows.groupby("sample")["Q"].mean() for rows in (rated, null)]
finding = claims.greater(means[0].rename("the sessions"), means[1].rename("their shuffles"))
show.answer("Q is higher on the sessions than on their shuffles.", design.judge(finding))
tests = [
    claims.between(
        correlations(rows, ["Q"], "F1", ["sample"])["Q"], 0, np.inf, "Rank correlation"
    )
    for rows in (rated, null)
]
show.answer("Q rises with prediction quality.", design.judge(claims.controlled(*tests)))
lab.standing(
    rated.groupby(["sample", "algorithm"], sort=False)["Q"].mean().unstack(),
    own.clusterers,
    "Q",
)

# %% [markdown]
# $Q$ has a blind spot, which exercise 1 probes. Sessions that fit nowhere swell one cluster. If a single popular page
# survives in its profile, that profile is perfectly coherent, and it counts for all of them. $Q$ and F1 also want
# different things: splitting a course into five overlapping profiles can help prediction, and is exactly what $Q$
# punishes. The [next chapter](09_fair_indices.py) tests $Q$ on planted groups. **We do not advise choosing $C$ or an
# algorithm by it**; the thesis's question stays open.
#
# ## 4. Page similarity beyond syntax
#
# Eq. T1 knows only folders, so a course's pages on the department's site and on its professor's look unrelated. The
# thesis asks for a similarity of meaning. A log holds no text of its pages, so we try three things that it does allow.
#
# - **Co-usage:** two pages are similar if the same training sessions hold them.
# - **Words:** two pages are similar if their URLs share words, wherever those stand.
# - **Higher folders:** a shared first segment gives 1/2, a second adds 1/4, and so on. Depth then no longer dilutes a
#   shared subject.
#
# Co-usage is the only one that can link pages with nothing in common by name, and the only one that needs data: it
# knows nothing of a page until someone has opened it. Words are cheap and easily fooled, since every `index` and
# `slide01` resembles every other.


# %%
def similarities(train):
    return {
        "eq. T1": None,
        "co-usage": wm.usage_similarity(train),
        "words": wm.word_similarity,
        "higher folders": wm.folder_similarity,
    }


# %% [markdown]
# Each takes the place of eq. T1 in the session similarity. Coherence cannot be the judge, since it would be measured
# with a contestant's ruler. We use F1, and for the profiles their *match* (eq. T20): the cosine between a later session
# and the profile that fits it best. A profile loses by pages that the session lacks and by pages that it misses, so
# neither a very short nor a very long one wins by default. Neither judge involves any page similarity.


# %%
def best_match(profiles, test):
    """The mean, over the test sessions, of the cosine with the best profile."""
    weights = pd.DataFrame([dict(profile) for profile in profiles]).fillna(0)
    lengths = np.linalg.norm(weights, axis=1)
    shared = test.matrix @ weights.reindex(columns=test.pages, fill_value=0).to_numpy().T
    cosines = shared / np.maximum(np.outer(np.sqrt(test.lengths), lengths), 1e-12)
    return cosines.max(axis=1).mean()


# %%
def with_similarities(sample, train, test):
    c = wider.clusters(40, train)
    for name, similarity in similarities(train).items():
        model = wm.RFSC(c, measure=wm.Measure(page_similarity=similarity)).fit(train)
        plain = wm.ModelBased(model, prefit=True).fit(train)
        hybrid = wm.FuzzyHybrid(model, prefit=True).fit(train)
        row = {"sample": sample, "similarity": name}
        row["match"] = best_match(plain.profiles_, test)
        row["F1, model-based"] = lab.mean_f1(plain, test, seed)
        yield row | {"F1, Fuzzy Hybrid": lab.mean_f1(hybrid, test, seed)}


# %% [markdown]
# A similarity could also win for a dull reason, say because it splits the sessions more evenly. So each claim must fail
# to show on shuffled sessions.

# %%
wider = Design.disjoint(sessions, similarity_size, seed, most=repeats)
pairs = list(enumerate(wider.samples()))
tried = lab.grid(with_similarities, [(i, *pair) for i, pair in pairs])
control = lab.grid(with_similarities, [(i, *shuffle(*pair)) for i, pair in pairs])

# %% tags=["hide-input"]
JUDGES = ["match", "F1, model-based", "F1, Fuzzy Hybrid"]


def gains(rows):
    rows = rows.set_index(["sample", "similarity"])
    return (
        (rows - rows.xs("eq. T1", level="similarity"))
        .drop("eq. T1", level="similarity")
        .reset_index()
    )


def draw_gains(rows):
    fig, axes = plots.panels(3, height=2.1, sharey=True)
    for ax, judge in zip(axes, JUDGES, strict=True):
        plots.dots(gains(rows), judge, "similarity", ax=ax)
        ax.axvline(0, color=plots.GREY, linestyle="--")
        ax.locator_params(axis="x", nbins=3)
    fig.get_layout_engine().set(wspace=0.1)  # or the ticks of neighbours run together
    return fig


def read_gains(rows):
    means = gains(rows).groupby("similarity", sort=False)[JUDGES].mean()
    best = "; ".join(
        f"{means[judge].max():+z.3f} for {means[judge].idxmax()} ({judge})" for judge in JUDGES
    )
    return f"The highest mean gain in each panel is {best}."


def improves(rows, name, judges):
    tables = {
        judge: rows.pivot(index="sample", columns="similarity", values=judge)
        for judge in judges
    }
    return claims.all_of(
        *(claims.about(j, claims.greater(t[name], t["eq. T1"])) for j, t in tables.items())
    )


caption = f"The gain over eq. T1 on each of {len(pairs)} separate samples, with the mean and its 95% interval."
alt = "Three panels of dots with intervals around a line at zero."
show.figure(draw_gains, tried, caption, alt=alt, name="page-similarities", read=read_gains)
for name in ("co-usage", "words", "higher folders"):
    for words, judges in [
        ("gives better profiles", JUDGES[:1]),
        ("predicts better", JUDGES[1:]),
    ]:
        finding = claims.controlled(
            improves(tried, name, judges), improves(control, name, judges)
        )
        show.answer(f"Similarity by {name} {words} than eq. T1.", wider.judge(finding))

# %% [markdown]
# ## Take-aways
#
# - Test an index on data whose answer you know before you let it choose $C$, and set it beside the simplest baseline.
# - A trend that was seen over a narrow range may or may not go on. Measure beyond it, and on more than one log.
# - An aggregate criterion is a statement of what you value. Define it before you look, and then see what it makes of
#   noise.
# - When the thing under test is a similarity, the judge must not use one.

# %% [markdown]
# ## Quiz
#
# **1.** An index is uncorrelated with C. Is it a good index?
#
# <details><summary>Answer</summary>
#
# Not necessarily. It must also be best near the right answer; noise is uncorrelated too.
#
# </details>
#
# **2.** Why does Q use a geometric mean?
#
# <details><summary>Answer</summary>
#
# So that a failure on one criterion cannot be bought back with the others.
#
# </details>
#
# **3.** Why must co-usage be learnt from the training sessions only?
#
# <details><summary>Answer</summary>
#
# Otherwise the hidden pages of the test sessions would shape the similarity, which is a leak.
#
# </details>

# %% [markdown]
# ## Exercises
#
# **1.** Make 20 sessions that each hold `/home/` and one page of their own, `/0/` to `/19/`, and put them all into one
# cluster. Set `answer` to the $Q$ of that clustering. Is it deserved?
#
# <details><summary>Hint</summary>
#
# `wm.usage_profiles(sessions, [0] * 20)` gives the profiles, and `wm.aggregate_quality` rates them.
#
# </details>

# %% tags=["solution", "hide-cell"]
strangers = wm.Sessions.from_lists([["/home/", f"/{i}/"] for i in range(20)])
(profile,) = wm.usage_profiles(strangers, [0] * 20)
answer = wm.aggregate_quality([profile])
show.say(
    f"Q is {answer:g}, the highest possible, for a profile of {len(profile)} page.",
    "One page is coherent with itself, everyone holds it, and there is no rival profile.",
    "Yet it says nothing about what these visitors want.",
)

# %% [markdown]
# **2.** In the table `rated` of question 3, which algorithm has the highest mean $Q$, and which the highest mean F1?
# Set `answer` to the list of the two names.
#
# <details><summary>Hint</summary>
#
# Group by `"algorithm"`, take the means, and use `idxmax`.
#
# </details>

# %% tags=["solution", "hide-cell"]
means = rated.groupby("algorithm")[["Q", "F1"]].mean()
answer = means.idxmax().tolist()
loss = means["F1"].max() - means["F1"][answer[0]]
show.say(
    f"Q prefers {answer[0]}, and F1 prefers {answer[1]}.",
    f"Choosing by Q would cost {loss:.3f} of F1 here.",
    "Q rewards profiles that do not overlap, and a recommender does not mind overlap.",
)

# %% [markdown]
# **3.** Write a page similarity of your own, the mean of eq. T1 and the word similarity. Fit `wm.MemoryBased` with it
# on `samples[0]`, and set `answer` to its `lab.mean_f1(recommender, test, seed)`, rounded to three decimals.
#
# <details><summary>Hint</summary>
#
# A page similarity takes two lists of URLs and returns a matrix. `wm.word_similarity` returns a sparse one. Pass yours
# as `measure=wm.Measure(page_similarity=...)`.
#
# </details>


# %% tags=["solution", "hide-cell"]
def mixed(urls, others):
    return (wm.url_similarity(urls, others) + wm.word_similarity(urls, others).toarray()) / 2


train, test = samples[0]
recommender = wm.MemoryBased(measure=wm.Measure(page_similarity=mixed)).fit(train)
answer = round(lab.mean_f1(recommender, test, seed), 3)
usual = lab.mean_f1(wm.MemoryBased().fit(train), test, seed)
show.say(
    f"F1 is {answer:.3f} with the mixture and {usual:.3f} with eq. T1.",
    f"That is one sample with {len(test)} test sessions, so a difference may be luck.",
    "A verdict needs separate samples.",
)
