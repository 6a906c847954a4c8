# ---
# jupyter:
#   webmine:
#     roles: [claims]
#     seconds: 16
# ---

# %% [markdown]
# # 8. Six ways to compare sessions
#
# So far a page was either in a session or not. But a page that someone studies for ten minutes, and returns to, says
# more than one that was passed through. **Do sessions cluster better when their pages are weighted by interest?**
# {cite:t}`sisodia2016`, "the paper", compare six measures and conclude that they do. We repeat their experiment, ask
# whether it was a fair one, and then find out what would have to be true of visitors for the weights to help.
#
# > **Objectives.** After this chapter you can compute a page's relevance, read a picture of a dissimilarity matrix,
# > explain why scores measured with different rulers cannot be compared, and say when weights by time are worth having.
# >
# > **Prerequisites.** Lessons [2a](02_sessions.py) and [2b](02_fcmdd.py). **Time.** An hour.

# %% tags=["parameters"]
data = "simulated"  # a log, a folder of logs or a data set's name
timeout = "30min"  # the pause that ends a session
min_pages = 2  # sessions with fewer distinct pages are dropped; at least 1
seed = 0  # fixes every random choice; at least 0
initial = 2000  # the paper takes this many sessions from the start of the log; at least 10
cluster_counts = [6, 8, 10]  # values of c; at least 2
m = 1.5  # the fuzzifier, for which the paper says 1.5 to 2; above 1
starts = 10  # random starts on the paper's sessions; at least 1
size = 400  # training sessions in each sample behind the verdicts; at least 10
repeats = 45  # the most such samples; at least 1
recompute = False  # run the three long studies, instead of showing the recorded ones

# %%
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

import webmine as wm
from webmine import equations
from webmine.compendium import claims, plots, published, show
from webmine.compendium import experiments as lab
from webmine.compendium.design import Design
from webmine.sessions import sessionize
from webmine.similarity.relation import as_relation

sessions = lab.open_data(data, timeout, min_pages)
trial = Design.disjoint(sessions, size, seed, most=repeats)
has_times = sessions.dwell is not None

# %% tags=["hide-input"]
if not has_times:
    show.say(
        "This data has no times, so pages can be weighted only by repeat visits.",
        "That is not the paper's method: its Table 1 is skipped, and its claims get no verdict.",
    )

# %% [markdown]
# ## How much does a page matter?
#
# The paper starts from the binary session of lesson 2a. It is a vector with a place for each of the site's pages:
#
# $$
# S_{ki} = 1 \text{ if session } k \text{ holds page } i, \text{ and } 0 \text{ otherwise} \tag{P1}
# $$
#
# A log offers two hints of what the visitor cared about. The **duration of a page** (DoP) is the time spent on it,
# divided by its size because a long page takes longer to read. The **frequency of a page** (FoP) is the number of
# visits to it. People differ in how fast they read and click, so each is taken relative to the session's own largest
# value:
#
# $$
# DoP_i = \frac{\text{time}_i / \text{size}_i}{\max_j (\text{time}_j / \text{size}_j)} \tag{P6}
# $$
#
# $$
# FoP_i = \frac{\text{visits}_i}{\max_j \text{visits}_j} \tag{P7}
# $$
#
# The **relevance of a page** (RoP) is their harmonic mean, which is high only if both are:
#
# $$
# RoP_i = \frac{2 \cdot DoP_i \cdot FoP_i}{DoP_i + FoP_i} \tag{P8}
# $$
#
# Suppose that a visitor spends 60 seconds on a page of 10 kB, and 30 seconds in two visits on a page of 20 kB. That is
# 6 and 1.5 seconds a kilobyte, so the durations are 1 and 0.25. The frequencies are 0.5 and 1, and the relevances 0.67
# and 0.4. The short page that was studied outweighs the long one that was passed through twice.
#
# A log shows when a page was requested, never when it was left. The time on a page is therefore the gap to the next
# request, and a session's last page has none. The paper is silent on that; we give it the mean of the session's other
# views. A page's size is its largest response with status 200, or else the mean size of the session's other pages.

# %%
one = sessions[int(np.abs(sessions.lengths - 5).argmin())]
weights = one.to_frame().filter(["page", "visits", "seconds"])
weights["bytes"] = one.sizes[one.indices]
weights["DoP"] = wm.page_duration(one)
weights["FoP"] = wm.page_frequency(one)
weights["RoP"] = wm.page_relevance(one)
show.table(weights, "The weights of one session's pages.", name="page-weights")

# %% [markdown]
# A session with relevances in place of its ones is called *augmented*. Lesson 2a had three similarities, and each now
# gets an augmented twin:
#
# | | Binary | Augmented |
# |---|---|---|
# | Cosine over pages | BSS, binary session similarity | ASS, augmented session similarity |
# | Mean similarity of URLs | BUSS, binary URL syntactic similarity | AUSS, augmented URL syntactic similarity |
# | The larger of the two | CBSS, combined BSS: the thesis's | IASS, intuitive ASS |
#
# Write $w_{ki}$ for the relevance of page $i$ in session $k$. The cosine counts a shared page by how much it mattered
# to both visitors:
#
# $$
# ASS_{kl} = \frac{\sum_i w_{ki} w_{li}}{\sqrt{\sum_i w_{ki}^2 \sum_i w_{li}^2}} \tag{P10}
# $$
#
# The second measure also gives credit for pages that lie in the same folders. The similarity $SU$ of two URLs is the
# thesis's eq. T1 under another number. With $|i|$ the number of segments in a path, and $|i \cap j|$ the number with
# which two paths both begin,
#
# $$
# SU_{ij} = \min\left(1, \frac{|i \cap j|}{\max(1, \max(|i|, |j|) - 1)}\right) \tag{P11}
# $$
#
# $$
# AUSS_{kl} = \frac{\sum_i \sum_j w_{ki} w_{lj} SU_{ij}}{\sum_i w_{ki} \sum_j w_{lj}} \tag{P12}
# $$
#
# The third takes whichever of the two is more generous. The paper's dissimilarity is the *square* of one minus a
# similarity, and so is ours throughout this chapter.
#
# $$
# IASS_{kl} = \max(ASS_{kl}, AUSS_{kl}) \tag{P13}
# $$
#
# $$
# d_{kl} = (1 - S_{kl})^2 \tag{P14}
# $$

# %% tags=["hide-input"]
show.source(
    equations.augmented_cosine,
    equations.augmented_url_similarity,
    equations.augmented_similarity,
)

# %% [markdown]
# Set every weight to 1 and these are the thesis's eq. T4, T3 and T2. Weighting can cut both ways. It brings together
# two visitors who studied the same page amid different clutter. It also parts two who opened the same pages and were
# interrupted on different ones. Which of the two happens more often is a question about people, and no formula settles
# it.
#
# ## The paper's sessions
#
# The paper takes 2,000 sessions from a public log of NASA's Kennedy Space Center, and removes the root page and the
# sessions of size one. It does not say what counts as a page, what the timeout is, or whether "size" counts views or
# distinct pages. We fix our reading first: this book's cleaning, the first sessions by starting time, and at least two
# distinct pages once the root is gone. Two looser readings show how much the choice matters.


# %%
def paper_readings():
    views = lab.page_views(data)[0]
    raw = sessionize(views, timeout=timeout, min_pages=1, keep_root=True)
    raw = raw[np.sort(np.argsort(raw.times[:, 0], kind="stable")[:initial])]
    rootless = raw.keep_entries(np.array(raw.pages)[raw.indices] != "/")
    return len(raw), {
        "ours: distinct pages, without the root": rootless[rootless.lengths >= min_pages],
        "page views, without the root": rootless[rootless.click_lengths >= min_pages],
        "distinct pages, with the root": raw[raw.lengths >= min_pages],
    }


# %% tags=["hide-input"]
def read_table_1(table):
    ours, printed = table.iloc[0], table.iloc[-1]
    return (
        f"Our reading gives {ours['valid sessions']:,} sessions over {ours['distinct URLs']:,} URLs, which is "
        f"{ours['valid sessions'] / printed['valid sessions']:.0%} and "
        f"{ours['distinct URLs'] / printed['distinct URLs']:.0%} of the paper's."
    )


sample = sessions[:initial]
if has_times:
    taken, kept = paper_readings()
    printed = published.table("paper-table-1").set_index("quantity")["value"]
    rows = {name: [taken, len(some), len(some.pages)] for name, some in kept.items()}
    rows["published, on NASA's log"] = printed.to_numpy()
    table = pd.DataFrame(rows, printed.index).T.rename_axis("size counts")
    show.table(
        table,
        "Sessions and URLs under three readings.",
        source="paper Table 1",
        read=read_table_1,
    )
    ours = next(iter(kept.values()))
    sample = ours if len(ours) >= 40 else sample  # a log of bounces needs a longer stretch

# %% [markdown]
# Only NASA's log could agree with the printed row, and we bend no rule to make it. Whatever the paper did to its log,
# we could not reconstruct it. Its numbers and ours therefore come from related sessions, not from the same ones.
#
# ## Looking for clusters
#
# Before clustering, it is wise to ask whether there are any clusters. The *visual assessment of tendency* (VAT) answers
# with a picture. It reorders the dissimilarity matrix so that similar sessions are neighbours: start at one end of the
# largest distance, and always add the session nearest to those already placed. Clusters then show as dark squares on
# the diagonal.
#
# Three things are worth looking for. The number of dark squares suggests a number of clusters, and their sides give the
# sizes. A dark patch *off* the diagonal means that two clusters are related. And a thin dark diagonal with no squares
# is a stretch of sessions that resemble nothing but themselves.

# %%
MEASURES = {name.upper(): wm.Measure(name, squared=True) for name in wm.MEASURES}
matrices = {name: wm.dissimilarity(sample, measure) for name, measure in MEASURES.items()}


# %% tags=["hide-input"]
def shrunk(method, side=120):
    """Each measure's reordered matrix, averaged over blocks down to at most `side` rows."""
    tables = {}
    for name, D in matrices.items():
        edges = np.unique(np.linspace(0, len(D), side + 1).astype(int))
        sums = np.add.reduceat(np.add.reduceat(method(D)[0], edges[:-1]), edges[:-1], axis=1)
        tables[name] = pd.DataFrame(sums / np.outer(np.diff(edges), np.diff(edges))).round(2)
    return pd.concat(tables, names=["measure", "row"])


def pixels(table):
    return {
        name: rows.iloc[:, 2:].to_numpy() for name, rows in table.groupby("measure", sort=False)
    }


def draw_images(table):
    fig, axes = plots.panels(3, 2, height=2.45)
    for ax, (name, image) in zip(axes, pixels(table).items(), strict=True):
        plots.matrix(image, ax)
        ax.set_title(name)
    return fig


def read_images(table):
    means = pd.Series({name: image.mean() for name, image in pixels(table).items()})
    return (
        f"The mean shade runs from {means.min():.2f} for {means.idxmin()}, the darkest, "
        f"to {means.max():.2f} for {means.idxmax()}."
    )


caption = (
    f"images of {len(sample):,} sessions, averaged over blocks; black is 0 and white is 1."
)
alt = "Six square grey images, in which clusters are dark squares on the diagonal."
show.figure(
    draw_images,
    shrunk(wm.vat),
    f"VAT {caption}",
    source="paper Fig. 1",
    alt=alt,
    read=read_images,
)

# %% [markdown]
# The cosines know nothing of folders, so any two sessions without a common page are pure white to them. The paper reads
# its values of $c$, the number of clusters, off such images. Try it yourself, and notice how much room there is for
# opinion.
#
# *Improved* VAT, or iVAT {cite:p}`havens2012`, sharpens the picture by replacing each distance with the longest step
# on the easiest path between the two sessions. It shows what is *connected*. One chain of in-between sessions can
# therefore melt two clusters into one, and an image that turns black means that everything is chained to everything.

# %% tags=["hide-input"]
show.figure(
    draw_images,
    shrunk(wm.ivat),
    f"iVAT {caption}",
    name="ivat-images",
    alt=alt,
    read=read_images,
)

# %% [markdown]
# ## The paper's comparison
#
# The paper clusters each matrix with fuzzy c-medoids (FCMdd), as in [lesson 2b](02_fcmdd.py) but from a random first
# medoid. With medoids $v_j$ and memberships $u_{ij}$, it lowers the objective
#
# $$
# J = \sum_{j=1}^{c} \sum_i u_{ij}^m \, d(i, v_j) \tag{P2}
# $$
#
# by choosing medoids and memberships in turn, the latter by the thesis's eq. T10:
#
# $$
# u_{ij} = \frac{d(i, v_j)^{-1/(m-1)}}{\sum_h d(i, v_h)^{-1/(m-1)}} \tag{P3}
# $$
#
# A good clustering has members that are near each other and far from everyone else. So the paper puts each session in
# its nearest cluster, and averages the distances within a cluster $C_i$, and between two clusters:
#
# $$
# D_\text{intra} = \frac{\sum_{h \in C_i} \sum_{l \in C_i,\, l \ne h} d_{hl}}{|C_i| \, (|C_i| - 1)} \tag{P15}
# $$
#
# $$
# D_\text{inter} = \frac{\sum_{h \in C_i} \sum_{l \in C_j} d_{hl}}{|C_i| \, |C_j|} \tag{P16}
# $$
#
# Averaged over the clusters, and over their pairs, these give the *cluster quality ratio*:
#
# $$
# CQR = D_\text{intra} \, / \, D_\text{inter} \tag{P17}
# $$
#
# Lower is better, and about 1 means that the clusters are no better than random labels. The paper prints one value for
# each setting. We run several starts, to see how much of a difference is luck: if two measures are closer than the
# standard deviation over starts, one run could have shown either order.


# %%
def fcmdd(c, X, start, fuzzifier=m, measure="cbss"):
    """X is a matrix or sessions. It may hold too few that differ for c clusters."""
    relation = as_relation(X, measure)
    c = min(c, relation.n // 2, relation.count_distinct())
    model = wm.FCMdd(c, m=fuzzifier, measure=measure, init="random", random_state=seed + start)
    return model.fit(relation)


def paper_runs(name, D):
    for c, start in product(cluster_counts, range(starts)):
        quality = wm.cluster_quality(D, fcmdd(c, D, start).labels_)
        yield {"c": c, "measure": name, "start": start} | quality._asdict()


runs = lab.grid(paper_runs, matrices.items())

# %% tags=["hide-input"]
PARTS = ["intra", "inter", "ratio"]


def read_table_2(table):
    known = table.dropna(subset="ratio")
    best = known.loc[known.groupby("c")["ratio"].idxmin()]
    lowest = ", ".join(f"{row.measure}'s at c = {row.c}" for row in best.itertuples())
    both = table.dropna(subset=["ratio", "printed ratio"])
    rho = claims.rank_correlation(both["ratio"], both["printed ratio"])
    agreement = f" The rank correlation with the printed ratios is {rho:.2f}." * bool(
        np.isfinite(rho)
    )
    return f"The lowest ratio is {lowest}.{agreement}" if lowest else "No ratio is defined."


def draw_parts(rows):
    fig, axes = plots.panels(3)
    for ax, part in zip(axes, PARTS, strict=True):
        plots.lines(rows, "c", part, "measure", ax=ax)
        ax.set_xticks(rows["c"].unique())
    return fig


def read_parts(rows):
    spread = rows.groupby(["c", "measure"])["ratio"].std().median()
    if np.isnan(spread):
        return ""
    return f"From one start to another, a ratio typically moves by {spread:.3f} (the median standard deviation)."


grouped = runs.groupby(["c", "measure"], sort=False)
table = grouped[PARTS].mean().assign(**{"s.d. of ratio": grouped["ratio"].std()})
printed = published.table("paper-table-2").set_index(["c", "measure"])
table = (
    table.sort_index(level=0, sort_remaining=False)
    .join(printed.add_prefix("printed "))
    .round(3)
)
caption = f"Means over {starts} starts. The printed columns are the paper's, on NASA's log."
show.table(table, caption, source="paper Table 2", read=read_table_2)
caption = (
    "Distance within clusters, between them, and the ratio: mean and 95% interval over starts."
)
alt = "Three panels with a line for each of six measures."
show.figure(draw_parts, runs, caption, source="paper Fig. 2", alt=alt, read=read_parts)

# %% [markdown]
# ## Would other sessions agree?
#
# Those intervals say what another *start* would give on the same sessions. A claim about the measures is a claim about
# other *sessions*, and a thousand starts on one sample are still one sample. For the verdicts we therefore cut the log
# into samples that share no session, and give each sample one value for each measure: its ratio, averaged over $c$.
#
# We also run a control. Shuffling deals the pages of a sample out again, so that every session keeps its length and
# every page its popularity, but no group of visitors is left. If a measure wins there too, it does not win by finding
# groups.


# %%
def ratios(number, train, power=2, fuzzifier=m):
    for name in MEASURES:
        D = wm.dissimilarity(train, name) ** power
        fits = [fcmdd(c, D, number, fuzzifier) for c in cluster_counts]
        ratio = np.mean([wm.cluster_quality(D, fit.labels_).ratio for fit in fits])
        yield {"sample": number, "measure": name, "ratio": ratio}


samples = trial.samples()
trains = [train for train, _ in samples]
real = lab.grid(ratios, enumerate(trains))
shuffled = lab.grid(ratios, enumerate(train.shuffled(random_state=seed) for train in trains))


# %% tags=["hide-input"]
def draw_ratios(rows):
    fig, axes = plots.panels(2, height=2.6, sharex=True, sharey=True)
    for ax, (kind, part) in zip(axes, rows.groupby("sessions", sort=False), strict=True):
        plots.dots(part, "ratio", "measure", ax=ax)
        ax.set_title(f"{kind} sessions")
    return fig


def read_ratios(rows):
    means = rows.groupby(["sessions", "measure"])["ratio"].mean().unstack(0).dropna()
    if means.empty:
        return "No ratio is defined."
    order = {kind: ", ".join(means[kind].sort_values().index) for kind in means}
    return f"From the lowest mean ratio to the highest: {order['real']}. On shuffled sessions: {order['shuffled']}."


rows = pd.concat({"real": real, "shuffled": shuffled}, names=["sessions"]).reset_index(0)
caption = f"The ratio on {len(trains)} separate samples of {trial.sizes[0]}, with the mean and its 95% interval."
alt = "Two panels of dots, for real and for shuffled sessions, with a row for each measure."
show.figure(draw_ratios, rows, caption, name="ratios-and-control", alt=alt, read=read_ratios)

# %% [markdown]
# The three verdicts below take the paper's yardstick at face value. Each pairs the measures sample by sample, and
# cannot hold if it holds on the shuffled sessions as well.

# %% tags=["hide-input"]
BINARY, AUGMENTED = ["BSS", "BUSS", "CBSS"], ["ASS", "AUSS", "IASS"]
COSINES, WITH_URLS = ["BSS", "ASS"], ["BUSS", "CBSS", "AUSS", "IASS"]
LOWEST = "IASS has the lowest cluster quality ratio."


def by_measure(rows, column="ratio"):
    return rows.pivot(index="sample", columns="measure", values=column)


def iass_lowest(rows):
    ratio = by_measure(rows)
    return claims.all_of(
        *(claims.greater(ratio[name], ratio["IASS"]) for name in MEASURES if name != "IASS")
    )


def claim(statement, finding, section, backing):
    if not has_times:
        finding = claims.Finding(claims.OPEN, "Not tested.", "the data has no times")
    trial.claim(statement, finding, f"paper {section}", backing)


def claim_lower(statement, section, groups):
    """`groups` names the measures that should have the higher ratios, and then the lower."""

    def test(rows):
        return claims.greater(
            *(
                by_measure(rows)[names].mean(axis=1).rename(label)
                for label, names in groups.items()
            )
        )

    means = [
        f"{printed['ratio'].unstack()[names].mean().mean():.3f} for {label}"
        for label, names in groups.items()
    ]
    claim(
        statement,
        claims.controlled(test(real), test(shuffled)),
        section,
        f"Means of {' and '.join(means)}.",
    )


finding = claims.controlled(iass_lowest(real), iass_lowest(shuffled))
claim(LOWEST, finding, "section 12", "Lowest at c = 6 and 8; second at 10.")
groups = {"binary": BINARY, "augmented": AUGMENTED}
claim_lower("Augmented measures have lower ratios than binary ones.", "section 11", groups)
groups = {"the cosines": COSINES, "the rest": WITH_URLS}
claim_lower("Measures that use URL structure have lower ratios.", "Table 2", groups)

# %% [markdown]
# ### Theirs or ours?
#
# When a claim does not come back, the fault may lie in our reading of the paper. It leaves four things open. Eq. P15
# is printed with $d^2$, which may be eq. P14's value or that value squared again. The fuzzifier is "1.5 to 2". The time
# on a session's last page is not defined, and nor is the timeout. Instead of arguing for one choice, we run them all.
#
# The result is a *specification curve*. Each column is one combination: the marks below say which, and the point above
# is what it gave. The effect is by how much the ratio of IASS's hardest rival exceeds its own, so IASS wins above 0.
# A column whose whole interval lies above 0 is still inconclusive if IASS wins on the shuffled sessions too.


# %%
def with_brief_last_page(train):
    """The same sessions, with one second in place of the mean for each one's last view."""
    means = np.bincount(train.owners, train.dwell) / train.click_lengths
    dwell = train.dwell.copy()
    dwell[train.click_entries[train.click_indptr[1:] - 1]] += 1 - means
    return replace(train, dwell=np.maximum(dwell, 1))


# %%
def under(power, fuzzifier, last_page, pause):
    cut = sessionize(lab.page_views(data)[0], timeout=pause, min_pages=min_pages)
    design = Design.disjoint(cut, size, seed, most=repeats, quiet=True)
    trains = [train for train, _ in design.samples()]
    trains = [with_brief_last_page(train) if last_page == "1 s" else train for train in trains]

    def test(trains):
        return iass_lowest(
            lab.grid(ratios, [(*case, power, fuzzifier) for case in enumerate(trains)])
        )

    finding = test(trains)
    if finding.verdict == claims.HOLDS:  # only then can the control matter
        finding = claims.controlled(
            finding, test([t.shuffled(random_state=seed) for t in trains])
        )
    return design.judge(finding)


# %% tags=["hide-input"]
OPEN_POINTS = {
    "power": [2, 4],
    "m": list(dict.fromkeys([m, 2.0])),
    "last page": ["mean", "1 s"],
    "timeout": list(dict.fromkeys([timeout, "45min"])),
}
curve = None
if recompute and has_times:
    curve = [
        (dict(zip(OPEN_POINTS, each, strict=True)), under(*each))
        for each in product(*OPEN_POINTS.values())
    ]
show.readings(LOWEST, curve, "lead of IASS")

# %% [markdown]
# ## Six different rulers
#
# Each ratio above is measured in its own dissimilarity. That is like holding a race in which every runner brings a
# stopwatch. To see the problem, keep one clustering fixed and merely bend the ruler, by raising the distances to a
# power. No session moves, and no pair changes its rank.

# %%
D = matrices["CBSS"]  # already squared
labels = fcmdd(8, D, 0).labels_
bent = pd.DataFrame({"power of 1 - S": [1, 2, 4, 8]})
bent["ratio"] = [wm.cluster_quality(D ** (p / 2), labels).ratio for p in bent["power of 1 - S"]]
show.table(bent, "One clustering, four rulers.", name="bent-rulers")

# %% [markdown]
# A measure can therefore "win" by shrinking small distances, without grouping anyone better. We need judges that do not
# belong to any contestant. Two need nothing but the log.
#
# 1. **Prediction.** Good groups tell us what their members will open. We score the F1 of the
#    [model-based recommender](02_recommending.py) on the sessions that follow each sample.
# 2. **Stability.** Real groups do not depend on which sessions we happened to see. We cluster each half of a sample,
#    place the test sessions with both models, and measure how well the two agree. The adjusted Rand index (ARI) is 1
#    for the same grouping and 0 for chance. A method that puts nearly everyone in one group gains nothing from it.
#
# All six measures get the same sessions and the same random start.


# %%
def judges(number, train, test, names=MEASURES):
    for name in names:
        model = fcmdd(c, train, number, measure=MEASURES[name])
        recommender = wm.ModelBased(model, prefit=True).fit(train)
        halves = [fcmdd(c, train[i::2], number, measure=MEASURES[name]) for i in (0, 1)]
        agreement = adjusted_rand_score(*(half.predict(test) for half in halves))
        f1 = lab.mean_f1(recommender, test, seed)
        yield {"sample": number, "measure": name, "F1": f1, "stability": agreement}


c = cluster_counts[len(cluster_counts) // 2]
fair = lab.grid(judges, [(number, *pair) for number, pair in enumerate(samples)])

# %% tags=["hide-input"]
JUDGES = ["F1", "stability"]


def draw_judges(rows):
    fig, axes = plots.panels(2, height=2.6, sharey=True)
    for ax, judge in zip(axes, JUDGES, strict=True):
        plots.dots(rows, judge, "measure", ax=ax)
    return fig


def read_judges(rows):
    means = rows.groupby("measure")[JUDGES].mean().round(3)
    return " ".join(
        f"The highest mean {judge} is {mean.max():.3f}, for {' and '.join(mean.index[mean == mean.max()])}; "
        f"IASS has {mean['IASS']:.3f} and CBSS {mean['CBSS']:.3f}."
        for judge, mean in means.items()
    )


caption = f"Two judges on common ground, with c = {c}; higher is better. {len(samples)} separate samples."
alt = "Two panels of dots with intervals, a row for each measure."
show.figure(draw_judges, fair, caption, name="common-ground", alt=alt, read=read_judges)

# %% [markdown]
# The paper's idea is the weighting, so the cleanest test sets each augmented measure against its binary twin. Six tests
# give luck six chances, so go by Holm's p. The verdict asks IASS, which the paper recommends, to beat its twin before
# both judges. It too allows for having two chances to fail.

# %% tags=["hide-input"]
tests = lab.hypothesis_table(
    (f"{judge}: {a} ≠ {b}", by_measure(fair, judge)[a], by_measure(fair, judge)[b], "two-sided")
    for judge in JUDGES
    for a, b in zip(AUGMENTED, BINARY, strict=True)
)
show.table(
    tests,
    "Augmented against binary. A positive effect favours the augmented measure.",
    name="twin-tests",
)


def iass_better(rows):
    scores = {judge: by_measure(rows, judge) for judge in JUDGES}
    return claims.all_of(
        *(
            claims.about(f"By {j}", claims.greater(s["IASS"], s["CBSS"]))
            for j, s in scores.items()
        )
    )


cases = [
    (i, *(part.shuffled(random_state=seed) for part in pair), ["CBSS", "IASS"])
    for i, pair in enumerate(samples)
]
finding = claims.controlled(iass_better(fair), iass_better(lab.grid(judges, cases)))
claim(
    "On common ground, IASS gives better clusters than CBSS.",
    finding,
    "abstract",
    "Argued from the ratios.",
)

# %% [markdown]
# ## When would the weights help?
#
# On a real log nobody knows the true groups. In a simulation we do, and the adjusted Rand index says how well a
# clustering recovers them. But a simulation holds only what was put into it. In the book's default one, the time on a
# page is drawn at random whatever the page, so the paper's weights are pure noise there. It would be no test of the
# paper to show that noise does not help.
#
# So we turn the paper's assumption into a setting. `interest` says how many times as long a simulated visitor stays on
# the pages that they came for as on any other. Weights can only help if there is something to play down, so we also
# vary `detours`, the share of visits that stray on to another subject. Each setting gets its own simulated term, whose
# eight largest groups are cut into separate samples.


# %%
def planted_runs(interest, detours):
    planted = lab.planted_sessions(seed, interest=interest, detours=detours)
    scores = {"IASS": [], "CBSS": []}
    for number, (some, truth) in enumerate(lab.planted_samples(planted, 8, 150)):
        for name in scores:
            labels = fcmdd(8, some, number, measure=MEASURES[name]).labels_
            scores[name].append(adjusted_rand_score(truth, labels))
    for number, gain in enumerate(np.subtract(scores["IASS"], scores["CBSS"])):
        yield {
            "interest": interest,
            "detours": f"{detours:.0%}",
            "sample": number,
            "gain": gain,
        }


settings = product([1, 2, 4, 8, 16, 64, 256], [0.15, 0.5, 1])
gains = lab.grid(planted_runs, settings) if recompute and data == "simulated" else None


# %% tags=["hide-input"]
def draw_gains(rows):
    fig, ax = plots.panels()
    plots.lines(
        rows.assign(detours=rows["detours"] + " detours"), "interest", "gain", "detours", ax=ax
    )
    ax.axhline(0, color="black", linewidth=0.8, linestyle="--")
    ax.set(
        xscale="log",
        xlabel="interest: times as long on the pages that one came for",
        ylabel="ARI, IASS - CBSS",
    )
    ax.set_xticks(rows["interest"].unique(), map(str, rows["interest"].unique()))
    ax.minorticks_off()
    return fig


def read_gains(rows):
    by_setting = rows.groupby(["detours", "interest"], sort=False)["gain"]
    p = by_setting.agg(lambda gain: wm.wilcoxon(gain, gain * 0).pvalue)
    wins = (wm.holm(p) <= 0.05) & (by_setting.median() > 0)
    sentences = []
    for detours, won in wins.groupby("detours", sort=False):
        strengths = [str(interest) for _, interest in won.index[won]]
        outcome = (
            f"wins at an interest of {', '.join(strengths)}"
            if strengths
            else "wins at no interest that we tried"
        )
        sentences.append(f"With {detours} detours, IASS {outcome}.")
    return " ".join(
        [*sentences, f"A win is significant after Holm's correction for all {len(p)} settings."]
    )


caption = "How much better IASS recovers simulated groups than CBSS: mean and 95% interval over separate samples."
alt = "Lines of the gain of IASS over CBSS against the strength of interest, for three shares of detours."
show.figure(draw_gains, gains, caption, name="interest-needed", alt=alt, read=read_gains)

# %% [markdown]
# To judge those strengths, keep two things in mind. The simulated time on a page varies by a factor of about three
# either way whatever the interest, as a ringing telephone makes it do in life. And eq. P6 divides by the page's size,
# which says nothing about the visitor and adds noise of its own. The signal has to outweigh both.
#
# ## All the sessions
#
# The paper leaves larger logs to future work. Given `Sessions`, the library never stores the matrix, so we can cluster
# a whole log. Above 10,000 sessions the medoids come from a sample of that many. It is one start for each measure, so
# read it as a check and not as a test.


# %%
def whole_log(name, measure):
    model = wm.FCMdd(
        c, m=m, init="random", measure=measure, max_samples=10_000, random_state=seed
    )
    labels = model.fit(sessions).labels_
    yield {"measure": name} | wm.cluster_quality(sessions, labels, measure=measure)._asdict()


everything = lab.grid(whole_log, MEASURES.items()) if recompute else None


# %% tags=["hide-input"]
def read_order(table):
    order = table.dropna().sort_values("ratio")["measure"]
    return f"From the lowest ratio to the highest: {', '.join(order)}."


caption = f"The six measures on all {len(sessions):,} sessions, with c = {c}."
show.table(everything, caption, name="measures-on-whole-log", read=read_order)

# %% [markdown]
# ## Related work
#
# The three binary measures come from {cite:t}`nasraoui2000`, and FCMdd from {cite:t}`krishnapuram1999`. The paper's
# section 2 lists other ways to compare sessions that this book does not try: aligning the *sequences* of pages, and
# replacing the folders of a URL by a hierarchy of concepts. [Chapter 9](09_open_questions.py) tries other similarities
# of pages, such as the words in their URLs and their use together.
#
# ## Take-aways
#
# - Time and repeat visits turn a set of pages into a weighted one, at no cost in data. Whether the weights are signal
#   or noise is an empirical question.
# - A score that is computed with the thing under test cannot rank the things under test.
# - Judge on common ground: a task, a known truth, or at least a control without structure.
# - Random starts show how unsteady an algorithm is. They are no substitute for other samples.

# %% [markdown]
# ## Quiz
#
# **1.** Why is time divided by the page's size?
#
# <details><summary>Answer</summary>
#
# A long page takes longer to read whatever the interest. The price is that a tiny page left open gets an enormous
# weight.
#
# </details>
#
# **2.** A measure has the lowest ratio on real sessions, and on shuffled ones too. What have we learnt?
#
# <details><summary>Answer</summary>
#
# That its distances have a shape which the ratio likes. Shuffled sessions have no groups, so the win cannot come from
# finding them.
#
# </details>
#
# **3.** Why are BUSS and AUSS not 0 between a session and its copy?
#
# <details><summary>Answer</summary>
#
# They average over all pairs of pages, and a session's pages are not all similar to each other. Only the diagonal is
# set to 0.
#
# </details>

# %% [markdown]
# ## Exercises
#
# **1.** Hold the ruler fixed: cluster `matrices` with each measure, by `fcmdd(c, D, 0)`, but compute every ratio in
# CBSS. Put the name of the measure with the lowest ratio in `answer`. Is this comparison fair?
#
# <details><summary>Hint</summary>
#
# `wm.cluster_quality` takes a matrix and labels, and the two need not come from the same measure.
#
# </details>

# %% tags=["solution", "hide-cell"]
found = {name: fcmdd(c, D, 0).labels_ for name, D in matrices.items()}
in_cbss = pd.Series(
    {n: wm.cluster_quality(matrices["CBSS"], y).ratio for n, y in found.items()}
)
in_cbss = in_cbss.fillna(np.inf).sort_values(kind="stable")
answer = in_cbss.index[0]
show.say(
    f"From the lowest ratio to the highest: {', '.join(in_cbss.index)}.",
    "The ruler still belongs to one contestant, so the comparison is not fair.",
    "Its owner need not win, though: FCMdd lowers eq. P2 and not the ratio,",
    "which counts a tight cluster of two sessions as much as one of hundreds.",
)

# %% [markdown]
# **2.** How concentrated is relevance? Put in `answer` the share of a session's total weight that its heaviest page
# holds, averaged over `sample`.
#
# <details><summary>Hint</summary>
#
# `sample.weighted(wm.page_relevance(sample))` is a sparse matrix with a row for each session.
#
# </details>

# %% tags=["solution", "hide-cell"]
relevance = sample.weighted(wm.page_relevance(sample))
answer = np.mean(relevance.max(axis=1).toarray() / relevance.sum(axis=1))
show.say(
    f"It is {answer:.0%}, against {np.mean(1 / sample.lengths):.0%} with equal weights.",
    "The higher this share, the more two sessions are compared by their heaviest pages alone,",
    "and the more one coffee break can change a distance.",
)

# %% [markdown]
# **3.** The paper also suggests trying other algorithms. On `samples[0]`, score each measure by the F1 of the
# model-based recommender with RFSC and `c` clusters. Put the best measure's name in `answer`.
#
# <details><summary>Hint</summary>
#
# `wm.RFSC` takes `measure=`, and `lab.mean_f1(recommender, test, seed)` does the scoring.
#
# </details>

# %% tags=["solution", "hide-cell"]
train, test = samples[0]
recommenders = {n: wm.ModelBased(wm.RFSC(c, measure=M)).fit(train) for n, M in MEASURES.items()}
f1 = pd.Series({name: lab.mean_f1(r, test, seed) for name, r in recommenders.items()})
answer = f1.idxmax()
show.say(
    f"{answer} leads with {f1.max():.3f}, and {f1.idxmin()} is last with {f1.min():.3f}.",
    "That is one sample. Before believing the order, look at how far the dots of one measure",
    "scatter in the figure of the two judges.",
)
