# ---
# jupyter:
#   webmine:
#     seconds: 1
# ---

# %% [markdown]
# # 2e. Validity: is a clustering any good?
#
# Every algorithm of the last three lessons returns clusters, whether or not the data has any. Nobody has labelled a
# site's visits, so there is no right answer to compare with. **How can a clustering be judged by its own shape, and
# when is one method's lead over another more than luck?** The first question needs an index, and the second a test.
#
# > **Objectives.** After this lesson you can compute the partition coefficient, the Xie-Beni index and the Xie-Y index
# > by hand, say how each can be fooled, and choose between a parametric test and a rank test.
# >
# > **Prerequisites.** [Lesson 2b](02_fcmdd.py); means and standard deviations. **Time.** An hour.

# %% tags=["parameters"]
data = "simulated"  # a log, a folder of logs or a data set's name
timeout = "45min"  # the pause that ends a session
min_pages = 3  # sessions with fewer distinct pages are dropped; at least 1
seed = 0  # fixes every random choice; at least 0
experiments = 4000  # simulated experiments behind each rate of rejection; at least 100

# %%
import numpy as np
import pandas as pd
from scipy import stats
from scipy.spatial.distance import cdist

import webmine as wm
from webmine import equations as eq
from webmine.compendium import examples, plots, show
from webmine.compendium.experiments import open_data

sessions = open_data(data, timeout, min_pages)

# %% [markdown]
# ## The idea
#
# A clustering can be judged from outside: against an expert's groups, by people who read it, or by how well it serves a
# task such as [recommending](02_recommending.py). A *validity index* judges from inside, with nothing but the distances
# and the memberships. Nearly every index asks two things. Are the clusters *compact*, with members close to their
# prototype? And are they *separated*, with prototypes far from each other?
#
# The two pull against each other, and that is what makes them useful. With too few clusters, one must stretch over two
# crowds, and is not compact. With too many, two must share a crowd, and are not separated. Move the slider and judge
# for yourself.

# %%
points = examples.crowds()
D = cdist(points, points)
fits = {C: wm.FCMdd(C, m=2).fit(D) for C in (2, 3, 5)}

# %% tags=["hide-input"]
frames = [
    examples.plane_table(points, fit.memberships_, points[fit.medoid_indices_]).assign(C=C)
    for C, fit in fits.items()
]


def draw_spokes(frame):
    fig = examples.plane(frame)
    at = {kind: rows[["x", "y"]].to_numpy() for kind, rows in frame.groupby("kind")}
    ends = at["centre"][cdist(at["point"], at["centre"]).argmin(axis=1)]
    fig.axes[0].plot(
        *np.stack([at["point"], ends]).transpose(2, 0, 1), color="0.7", lw=0.8, zorder=1
    )
    between = cdist(at["centre"], at["centre"]) + np.diag([np.inf] * len(at["centre"]))
    closest = np.unravel_index(between.argmin(), between.shape)
    fig.axes[0].plot(*at["centre"][list(closest)].T, "--", color="black")
    return fig


examples.slider(
    draw_spokes,
    pd.concat(frames),
    "C",
    "Short grey spokes mean compact clusters. The dashed line joins the two closest"
    " medoids, and should be long.",
    alt="Three crowds in C clusters, with a line from each point to its medoid.",
)

# %% [markdown]
# The thesis tries three indices. [Appendix A](a_validity_indices.py) computes all the others that it lists.
#
# ## The partition coefficient
#
# The simplest index {cite:p}`bezdek1981` does not look at distances at all. It reasons that if the clusters are real,
# the algorithm will have had little trouble deciding. The *partition coefficient* (PC) is the mean sum of an object's
# squared memberships:
#
# $$
# PC = \frac{1}{N} \sum_{i=1}^{C} \sum_{j=1}^{N} u_{ij}^2. \tag{T14}
# $$
#
# Why squares? Because they reward putting the unit of membership in one place. Since an object's memberships sum to 1,
#
# $$
# \sum_i u_{ij}^2 = \frac{1}{C} + \sum_i \left(u_{ij} - \frac{1}{C}\right)^2,
# $$
#
# as you can check by multiplying out the bracket. So PC is $1/C$ plus a measure of how unequal the memberships are. It
# is $1/C$ if they have collapsed, and 1 if they are crisp. Higher is better. Notice that the floor moves: with two
# clusters, the worst possible result still scores 0.5.
#
# ## The Xie-Beni index
#
# {cite:t}`xie1991` put the picture above into one fraction. On top is the mean squared length of the spokes, weighted
# by membership. Below is the squared length of the dashed line:
#
# $$
# XB = \frac{\frac{1}{N} \sum_{i=1}^{C} \sum_{j=1}^{N} u_{ij}^2\, R_{p_i j}^2}{\min_{i \ne k} R_{p_i p_k}^2}. \tag{T15}
# $$
#
# Lower is better. The numerator is the objective of fuzzy c-means, eq. T6, for $m = 2$ and per object. That alone would
# always favour more clusters. The denominator is the counterweight: split a crowd, and two prototypes come so close
# that XB leaps. Both parts are squared distances, so the unit of measurement cancels. But the minimum is a harsh judge.
# One close pair among fifty good clusters decides the whole score.

# %%
show.source(eq.partition_coefficient, eq.xie_beni)

# %% [markdown]
# ## The Xie-Y index
#
# The third index {cite:p}`xie2002` has Y. Xie as its first author, and the thesis calls it Xie-Y. It was made for large
# numbers of clusters, where XB can be cheated: give every object its own cluster, and all spokes have length 0. Xie-Y
# is a product of three factors, and higher is better:
#
# $$
# \text{Xie-Y} = \frac{C_{ns}}{C} \times \text{compactness} \times \text{separation}. \tag{T16}
# $$
#
# $C_{ns}$ is the number of *non-singleton* clusters, those with more than one member. So the first factor is a fine for
# splitting off single objects. The second looks only at those $C_{ns}$ clusters. Let $M_i$ be the objects whose nearest
# prototype is $p_i$, without the prototype itself, whose distance of 0 would flatter a small cluster. A cluster's
# *spread* is the weighted mean of their squared distances, and compactness is one over the mean spread:
#
# $$
# \text{compactness} = C_{ns} \Big/ \sum_{i=1}^{C_{ns}}
# \frac{\sum_{j \in M_i} u_{ij}^2\, R_{p_i j}^2}{\sum_{j \in M_i} u_{ij}^2}. \tag{T17}
# $$
#
# Each cluster counts once, whatever its size. The third factor softens XB's minimum. Every prototype reports the
# distance to its own nearest neighbour, and the reports are averaged:
#
# $$
# \text{separation} = \left(\frac{1}{C} \sum_{i=1}^{C} \min_{k \ne i} R_{p_i p_k}\right)^2. \tag{T18}
# $$
#
# So Xie-Y is roughly XB upside down, with means in place of the extreme, and a fine for singletons.

# %%
show.source(eq.xie_y)

# %% [markdown]
# All three indices assume that memberships sum to 1, so RFSC's are first divided by their sum. ARCA has no medoids, so
# its distances are those of eq. T9, between rows.
#
# ## All three by hand
#
# Four points lie on a line at 0, 2, 8 and 11, and the middle two are the medoids. Take $m = 2$. The point at 0 is 2 and
# 8 away from them, so eq. T10 gives it the memberships 0.8 and 0.2. The point at 11 is 9 and 3 away, and gets 0.25 and
# 0.75.
#
# - **PC.** The squared memberships of the four points sum to 0.68, 1, 1 and 0.625. Their mean is 0.826.
# - **XB.** The point at 0 adds $0.64 \cdot 4 + 0.04 \cdot 64 = 5.12$, the point at 11 adds
#   $0.0625 \cdot 81 + 0.5625 \cdot 9 = 10.125$, and the medoids add nothing. The mean over four points is 3.81. The
#   medoids are 6 apart, so XB is $3.81 / 36 = 0.106$.
# - **Xie-Y.** No cluster is a singleton, so the first factor is 1. Each $M_i$ holds one point, so the spreads are $2^2$
#   and $3^2$, and the compactness is $2/13$. The separation is 36, and the product is 5.54.

# %%
line = np.array([[0], [2], [8], [11]])
R, medoids = cdist(line, line), [1, 2]
u = eq.fcmdd_memberships(R[:, medoids], m=2)
show.say(
    f"PC is {eq.partition_coefficient(u):.3f},",
    f"XB is {eq.xie_beni(u, R[:, medoids], R[medoids][:, medoids]):.3f},",
    f"and Xie-Y is {eq.xie_y(u, R, medoids):.2f}.",
)

# %% [markdown]
# ## Choosing the number of clusters, and where that fails
#
# An index is mostly used like this:
#
# ```text
# for each number of clusters C in a range:
#     cluster the data, and compute the index
# keep the C with the best index
# ```
#
# We try it on the three crowds. As a control we also try it on fifty points that are scattered evenly, and have no
# groups at all.

# %%
scattered = np.random.default_rng(0).uniform((0, 0), (8, 6), (50, 2))
spaces = {"three crowds": D, "no groups": cdist(scattered, scattered)}
three = {"partition_coefficient": "PC", "xie_beni": "XB", "xie_y": "Xie-Y"}
rows = []
for name, matrix in spaces.items():
    for C in (2, 3, 4, 6, 8, 12, 20, 30, 48):
        values = wm.validity_indices(wm.FCMdd(C, m=2).fit(matrix), matrix, three)
        rows.append({"points": name, "C": C, **values.rename(three)})
sweep = pd.DataFrame(rows)


# %% tags=["hide-input"]
def draw_sweep(sweep):
    fig, axes = plots.panels(3, height=2.8)
    for ax, index, better in zip(
        axes, ["PC", "XB", "Xie-Y"], ["higher", "lower", "higher"], strict=True
    ):
        plots.lines(sweep, "C", index, "points", ax=ax)
        ax.set(xscale="log", ylim=(0, None), title=f"{better} is better")
        plots.plain_ticks(ax.xaxis)
    return fig


show.figure(
    draw_sweep,
    sweep,
    "Three indices against the number of clusters, for FCMdd with m = 2.",
    origin=show.EXAMPLE,
    alt="For three crowds, XB dips and Xie-Y peaks at three clusters. PC is U-shaped.",
)
real, control = (sweep[sweep["points"] == name].set_index("C") for name in spaces)
show.say(
    f"On the crowds, XB chooses C = {real['XB'].idxmin()}, Xie-Y chooses",
    f"{real['Xie-Y'].idxmax()} and PC {real['PC'].idxmax()}. Without any groups they",
    f"choose {control['XB'].idxmin()}, {control['Xie-Y'].idxmax()}",
    f"and {control['PC'].idxmax()}.",
)

# %% [markdown]
# The figure holds three warnings.
#
# **An index can depend on $C$ for no good reason.** PC first sinks with its floor, and then climbs towards 1, because
# more and more points are medoids and so are crisp. It does much the same with and without groups. The thesis calls an
# index *objective* if it has no such trend, and [chapter 3](03_clustering.py) tests the three for it.
#
# **There is always a best value.** Xie-Y has a peak for the scattered points too. It is lower than the real one, but
# without the control you would not know what counts as low. So run an index on data that has no structure before you
# believe it.
#
# **An index has a taste.** PC likes crisp memberships, and you can have those for any data by lowering $m$. XB and
# Xie-Y like round clusters with a prototype in the middle. Comparing two algorithms by an index partly measures which
# of them shares its taste.
#
# ## Is a difference real?
#
# Suppose that we run two methods on the same six samples, and get a score for each. The scores vary from sample to
# sample, so one method will be ahead on average even if they are equally good. A *hypothesis test* asks whether the
# lead is too large for that.
#
# Because both methods saw the same samples, the scores come in pairs, and we look only at the six differences. That
# removes whatever makes a sample easy or hard for both. The *null hypothesis* $H_0$ says that the differences scatter
# evenly around 0. The *p-value* is the chance, if $H_0$ is true, of a lead at least as large as ours. If it is below a
# *significance level* chosen beforehand, usually 0.05, we reject $H_0$. A *one-sided* test counts only leads in a
# direction that was named beforehand, and a *two-sided* test counts both.
#
# ### Parametric tests and rank tests
#
# To compute that chance we must assume something about the differences. A **parametric test** assumes the shape of
# their distribution, and estimates its parameters. The *paired t-test* takes them to be normal. From their mean
# $\bar d$ and standard deviation $s$ it forms
#
# $$
# t = \frac{\bar d}{s / \sqrt{n}},
# $$
#
# the lead in units of its own uncertainty, and looks that up in Student's distribution.
#
# A **rank test**, also called non-parametric, assumes no particular shape. *Wilcoxon's signed-rank test* sorts the
# differences by size, ignoring their signs, and replaces them by their ranks 1 to $n$. Its statistic $T$ is the sum of
# the ranks on the side that has less. Under $H_0$ each rank's sign is a coin toss, so the p-value comes from counting.
#
# Take the differences 4, −1, 6, 5, 3 and 2. The only loss has rank 1, so $T = 1$. Of the $2^6 = 64$ ways to give signs
# to six ranks, just two lose so little: no loss at all, and a loss at rank 1. The one-sided p-value is $2/64 = 0.031$.
# Now make one win far larger, as when a method happens to suit one sample.

# %%
cases = {"steady": [4, -1, 6, 5, 3, 2], "one huge win": [4, -1, 60, 5, 3, 2]}
rows = []
for name, differences in cases.items():
    by_t = stats.ttest_1samp(differences, 0, alternative="greater")
    by_ranks = wm.wilcoxon(differences, np.zeros(6), alternative="greater")
    rows.append((name, np.mean(differences), by_t.pvalue, by_ranks.pvalue))
columns = ["differences", "mean", "p of the t-test", "p of Wilcoxon's test"]
table = pd.DataFrame(rows, columns=columns)
show.table(table, "Two one-sided tests on six pairs.", origin=show.EXAMPLE)

# %% [markdown]
# The evidence got better, and the t-test lost its confidence, because the outlier raises $s$ even more than the mean.
# The ranks did not change. Which test is better in general? We can simulate many experiments with nine pairs each, and
# count how often each test rejects $H_0$. With no true lead that is its rate of *false alarms*, which should be at most
# 5%. With a true lead it is its *power*.

# %%
rng, shape = np.random.default_rng(seed), (experiments, 9)
normal = rng.normal(size=shape)
noises = {
    "normal": normal,
    "with outliers": normal * rng.choice([1, 10], shape, p=[0.85, 0.15]),
    "shared by the samples": (normal + rng.normal(size=(experiments, 1))) / 2**0.5,
}

# %%
rows = []
for name, noise in noises.items():
    for lead in (0, 1):
        d = noise + lead
        by_t = stats.ttest_1samp(d, 0, axis=1, alternative="greater").pvalue <= 0.05
        lost_ranks = np.sum(stats.rankdata(abs(d), axis=1) * (d < 0), axis=1)
        by_ranks = lost_ranks <= wm.critical_value(9)
        rows.append((name, lead, by_t.mean(), by_ranks.mean()))
rates = pd.DataFrame(rows, columns=["noise", "true lead", "t-test", "Wilcoxon"])
show.table(rates, "The share of experiments that reject H₀.", origin=show.SIMULATED)

# %% [markdown]
# When the noise really is normal, the t-test has a little more power. With outliers, the rank test has more. Running
# times and validity indices do have outliers, and nine values are too few to check for normality, so the thesis and
# this book use Wilcoxon's test.
#
# The last two rows show what neither test forgives. Both assume that the pairs are *independent*. If the samples
# overlap, they share their luck, nine of them are worth far fewer, and false alarms multiply. This book therefore draws
# its verdicts from samples that share no session.
#
# Finally, a small p-value does not say that a lead is large, and a large one does not say that there is none.
# [Appendix C](c_hypothesis_testing.py) takes the test apart, and explains how this book reaches a verdict.
#
# ## Related work
#
# We know these works through the thesis. {cite:t}`halkidi2001survey` survey cluster validation, and {cite:t}`wang2007`
# compare fuzzy indices by whether they find the right $C$. {cite:t}`kwon1998` reports that XB fails when $C$ is large,
# and {cite:t}`bouguessa2006` that overlapping clusters mislead PC. For crisp clusters, the classics are those of
# {cite:t}`dunn1974` and {cite:t}`davies1979`. Judging from outside is the subject of {cite:t}`crabtree2005`. The thesis
# found only a few studies in this field that back their results with a test.
#
# ## Take-aways
#
# - PC rates how decided the memberships are. XB and Xie-Y weigh compactness against separation.
# - An index always names a winner. Compare it with what it says on data without groups.
# - A rank test gives up a little power on normal data, and is much less shaken by outliers.
# - No test survives samples that are not independent.

# %% [markdown]
# ## Quiz
#
# **1.** One clustering has $C = 2$ and PC = 0.55, and another has $C = 20$ and PC = 0.45. Which has the more decided
# memberships?
#
# <details><summary>Answer</summary>
#
# The second. Its floor is 0.05, so it is far above it. The first is barely above its floor of 0.5.
#
# </details>
#
# **2.** Among fifty good clusters, two medoids nearly coincide. What happens to XB, and what to Xie-Y?
#
# <details><summary>Answer</summary>
#
# XB explodes, since it divides by the least distance. Xie-Y averages fifty nearest distances, of which two are small,
# and falls only a little.
#
# </details>
#
# **3.** A method wins on all of four samples. Can a one-sided Wilcoxon test call that significant at 0.05?
#
# <details><summary>Answer</summary>
#
# No. Four coin tosses all come up heads once in sixteen times, so the least p-value is 0.0625.
#
# </details>

# %% [markdown]
# ## Exercises
#
# **1.** In the example by hand, make the outer points, at 0 and 11, the medoids. Put the new Xie-Y index in `answer`,
# to two decimals. Does the index prefer this clustering?
#
# <details><summary>Hint</summary>
#
# The spreads stay as they were. Only the separation changes.
#
# </details>

# %% tags=["solution", "hide-cell"]
outer = eq.fcmdd_memberships(R[:, [0, 3]], m=2)
answer = round(eq.xie_y(outer, R, [0, 3]), 2)
show.say(
    f"It is 2/13 times 121, or {answer}, up from {eq.xie_y(u, R, medoids):.2f}. The groups",
    "are the very same: the index rewards medoids for standing on the far edges.",
)

# %% [markdown]
# **2.** Fool the partition coefficient. Fit `wm.FCMdd(3, m=1.05)` to `spaces["no groups"]`, and put its PC in `answer`,
# to two decimals.
#
# <details><summary>Hint</summary>
#
# Pass the model's `memberships_` to `eq.partition_coefficient`.
#
# </details>

# %% tags=["solution", "hide-cell"]
crisp = wm.FCMdd(3, m=1.05).fit(spaces["no groups"])
answer = round(eq.partition_coefficient(crisp.memberships_), 2)
show.say(
    f"Points without groups score {answer}, and the real crowds only",
    f"{eq.partition_coefficient(fits[3].memberships_):.2f} at m = 2.",
    "PC measured m, not the data.",
)

# %% [markdown]
# **3.** Six differences are 4, −3, 6, 5, 1 and 2. Count the one-sided p-value of Wilcoxon's test on paper, and put it
# in `answer`, to three decimals.
#
# <details><summary>Hint</summary>
#
# The loss has rank 3. List the sets of ranks whose sum is at most 3, the empty one included.
#
# </details>

# %% tags=["solution", "hide-cell"]
test = wm.wilcoxon([4, -3, 6, 5, 1, 2], np.zeros(6), alternative="greater")
answer = round(test.pvalue, 3)
show.say(
    f"T is {test.statistic:g}. The losing ranks could be none, 1, 2, 3, or 1 and 2 together:",
    f"5 of 64 ways, or {answer}. Five wins of six are not enough if the loss is sizeable.",
)
