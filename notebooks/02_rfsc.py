# ---
# jupyter:
#   webmine:
#     seconds: 2
# ---

# %% [markdown]
# # 2c. RFSC: find the crowds
#
# Fuzzy c-medoids starts from a guess and improves it, and a bad guess can stay bad. **Can we find the centres directly,
# with no guess and no iteration?** Relational fuzzy subtractive clustering (RFSC) {cite:p}`suryavanshi2005a` does what
# you would do by eye: it looks for the thickest crowd, marks it as found, and looks for the next.
#
# > **Objectives.** After this lesson you can compute potentials, carry out a round of RFSC by hand, explain where its
# > subtraction comes from, say how it decides on the number of clusters, and recognise data on which it fails.
# >
# > **Prerequisites.** Lessons [2a](02_sessions.py) and [2b](02_fcmdd.py); the exponential function. **Time.**
# > Forty-five minutes.

# %% tags=["parameters"]
data = "simulated"  # a log, a folder of logs or a data set's name
timeout = "45min"  # the pause that ends a session
min_pages = 3  # sessions with fewer distinct pages are dropped; at least 1
seed = 0  # fixes every random choice; at least 0
size = 500  # sessions in the sample from the book's data; at least 10
n_clusters = 20  # clusters to find in that sample; at least 2

# %%
import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

import webmine as wm
from webmine import equations as eq
from webmine.compendium import examples, plots, show
from webmine.compendium.design import Design
from webmine.compendium.experiments import open_data

sessions = open_data(data, timeout, min_pages)

# %% [markdown]
# ## The idea
#
# A good centre is an object with many others close by. We could count the neighbours within some radius, but then an
# object just inside the circle would count fully and one just outside not at all. RFSC counts softly. A neighbour at
# distance $r$ counts as $e^{-\alpha r^2}$, which is 1 at distance 0 and fades like a bell curve. The soft count of
# object $i$ is its *potential*:
#
# $$
# P_i = \sum_{j=1}^{N} e^{-\alpha R_{ij}^2}. \tag{T11}
# $$
#
# Imagine that every object pours a small heap of sand around itself. Where objects crowd together, their heaps add up
# to a hill, and an object's potential is the height of the ground where it stands. Each object counts itself, so a
# loner's potential is about 1. An object with $n$ exact copies has at least $n + 1$.
#
# The constant $\alpha$ sets how wide a heap is, and so what "close" means. RFSC takes it from the data:
#
# $$
# \alpha = \frac{4}{\gamma^2}, \qquad \gamma = \text{the median dissimilarity of all pairs}.
# $$
#
# If there are several clusters of similar size, most pairs lie in different ones, so $\gamma$ is a typical distance
# between strangers. A neighbour that far away counts $e^{-4} = 0.018$, next to nothing. One at $\gamma / 2$ counts
# $e^{-1} = 0.37$, and one at $\gamma / 4$ counts 0.78. The 4 is a convention and not a theorem. Dividing by $\gamma^2$
# does have a reason: multiply all distances by ten, and $\alpha R^2$ stays as it was.

# %%
show.source(eq.rfsc_alpha, eq.rfsc_potentials)

# %% [markdown]
# Here is that landscape for the three crowds of lesson 2b. We draw it everywhere, but RFSC computes it only at the
# objects, which is why it needs no coordinates.

# %%
points = examples.crowds()
D = cdist(points, points)
alpha = eq.rfsc_alpha(D)


# %% tags=["hide-input"]
def draw_landscape(table):
    at = table[["x", "y"]].to_numpy()
    x, y = np.meshgrid(*np.linspace(at.min(axis=0) - 1, at.max(axis=0) + 1, 80).T)
    to_points = cdist(np.column_stack([x.ravel(), y.ravel()]), at)
    height = eq.rfsc_potentials(to_points, eq.rfsc_alpha(cdist(at, at)))
    fig, ax = plots.panels(height=3.6, layout="compressed")
    hills = ax.contourf(x, y, height.reshape(x.shape), levels=10, cmap="Oranges")
    fig.colorbar(hills, label="potential")
    ax.scatter(*at.T, s=12, color="black")
    ax.set(xlabel="x", ylabel="y", aspect="equal")
    return fig


show.figure(
    draw_landscape,
    examples.plane_table(points).assign(potential=eq.rfsc_potentials(D, alpha)),
    "The potential as a landscape. The largest crowd makes the highest hill.",
    origin=show.EXAMPLE,
    alt="A contour map with three hills, one under each crowd of points.",
)

# %% [markdown]
# ## Memberships
#
# The object with the highest potential becomes the first centre, $p_1$. Every object belongs to its cluster to the
# degree that it counted as the centre's neighbour:
#
# $$
# u_{ij} = e^{-\alpha R_{p_i j}^2}. \tag{T12}
# $$
#
# Compare that with eq. T10. There a membership was a *share*, and depended on all the medoids. Here it depends on one
# centre alone, so an object's memberships need not sum to 1. An object near two centres can be a strong member of both,
# and one that is far from all is a member of none. RFSC can therefore tell a visitor with two interests from a visitor
# who fits nowhere, which fuzzy c-medoids cannot. It also has no fuzzifier to choose. The price is that anything which
# expects shares, such as the indices of [lesson 2e](02_validity.py), must first divide the memberships by their sum.
#
# ## Why subtract?
#
# The second centre cannot simply be the object with the second highest potential. That one stands right beside the
# first, on the same hill. We must first remove the hill.
#
# RFSC has no objective that it minimises over all centres together, as fuzzy c-means has. But its update can be derived
# from a modest aim: to explain the landscape, one hill at a time. Suppose that the first cluster were $h$ objects, all
# exactly at the centre $p$. By eq. T11 they would add $h\, e^{-\alpha R_{pj}^2}$ to the potential of each object $j$.
# What they leave unexplained is
#
# $$
# P_j - h\, e^{-\alpha R_{pj}^2}.
# $$
#
# How large should $h$ be? We want the hill to be gone at its summit. There $R_{pp} = 0$, the exponential is 1, and the
# remainder is $P_p - h$. So $h = P_p$, and the update for every object is
#
# $$
# P_j \leftarrow P_j - P_{p_i}\, e^{-\alpha R_{p_i j}^2}. \tag{T13}
# $$
#
# Each object loses the centre's potential times its own membership. The centre drops to exactly 0, and so do its
# copies, so none of them is chosen again. Far objects keep nearly all that they had. The highest potential that remains
# marks the next centre.
#
# A real crowd is spread out, so its hill is not quite the shape that we subtract. Objects on its flanks may keep a
# remainder. And where the skirts of two subtractions overlap, a potential may fall below zero. That does no harm: it
# marks a place that is more than explained.
#
# ```text
# gamma = the median of all dissimilarities; alpha = 4 / gamma^2
# compute every object's potential by eq. T11
# repeat C times, or until no potential is positive:
#     the object with the highest potential becomes a centre
#     compute everyone's membership in its cluster by eq. T12
#     lower everyone's potential by eq. T13
# give each object the label of its nearest centre
# drop the clusters with fewer than min_cardinality members
# ```

# %%
show.source(eq.rfsc_memberships, eq.rfsc_step)

# %% [markdown]
# Run it for five rounds, two more than there are crowds, and watch the potentials.

# %%
potentials, centres, frames = eq.rfsc_potentials(D, alpha), [], []
for turn in range(1, 6):
    centre, remaining = eq.rfsc_step(D, potentials, alpha)
    centres.append(centre)
    u = eq.rfsc_memberships(D[:, centres], alpha)
    frame = examples.plane_table(points, u, points[centres])
    frames.append(frame.assign(step=turn, potential=pd.Series(potentials)))
    potentials = remaining


# %% tags=["hide-input"]
def draw_round(frame):
    fig, (above, below) = plots.panels(1, 2, height=2.5, height_ratios=[2, 1])
    examples.plane(frame, above)
    heights = frame["potential"].dropna()
    colours = np.where(heights == heights.max(), "black", "0.7")
    below.bar(heights.index, heights, color=colours, linewidth=0)
    below.set(xticks=[11.5, 31.5, 44.5], xticklabels=["left crowd", "right", "top"])
    below.set(ylabel="potential", ylim=(-4, 22))
    return fig


rounds = pd.concat(frames)
examples.slider(
    draw_round,
    rounds,
    "step",
    "RFSC's rounds. Above: the centres so far, and the memberships. Below: each point's"
    " potential at the start of the round, with the winner in black.",
    alt="A centre is added in each round, and the potentials of its crowd collapse.",
)
winners = rounds.groupby("step")["potential"].max()
show.say(f"The winning potentials are {', '.join(f'{p:.1f}' for p in winners)}.")

# %% [markdown]
# The crowds are found in order of size. In the fourth round only remainders are left, and the new centre is a point on
# the edge of a crowd that has a centre already. Notice that no centre ever moves. The first three centres of a run with
# five are the centres of a run with three, so a single run holds the answer for every smaller number of clusters.
#
# ## One round by hand
#
# Of the 28 pairs of our eight sessions, fifteen are at distance 1. So the median is $\gamma = 1$, and $\alpha = 4$.
#
# Session B is at 1/3 from A and from C, each of which counts $e^{-4/9} = 0.641$. It is at 0.423 from G, which counts
# 0.489. The four strangers count 0.018 each, and B itself counts 1:
#
# $$
# P_B = 1 + 2 \cdot 0.641 + 0.489 + 4 \cdot 0.018 \approx 2.85.
# $$
#
# That is the highest potential, so B is the first centre. A had 2.58, loses $2.85 \cdot 0.641 = 1.82$, and keeps 0.76.
# D is a stranger to B, and loses only 0.05.

# %%
R = eq.dissimilarity(list(examples.EIGHT_SESSIONS.values()))
names = pd.Index(examples.EIGHT_SESSIONS, name="session")
alpha_eight = eq.rfsc_alpha(R)
potentials, columns = eq.rfsc_potentials(R, alpha_eight), {}
for turn in (1, 2, 3):
    centre, remaining = eq.rfsc_step(R, potentials, alpha_eight)
    columns[f"round {turn}: {names[centre]} wins"] = potentials
    potentials = remaining
table = pd.DataFrame(columns, names).round(2)
show.table(table, "Potentials at the start of each round.", origin=show.EXAMPLE)

# %% [markdown]
# Read the table from left to right. A winner falls to 0, but its neighbours lose only a part. In round 2, E beats D
# only in the third decimal. After round 2, F still has more left than H, the only visitor who came for jobs alone, so F
# becomes the third centre. RFSC favours the edge of a crowd over a small group that is really different.
#
# ## When to stop
#
# Left alone, RFSC goes on until no potential is positive, and its late centres explain crumbs. There are two ways to
# end sooner.
#
# **Ask for too many, and prune.** This is the thesis's way in most of its experiments, as for FCMdd. Run $C$ rounds,
# give each object to its nearest centre, and drop the clusters whose *cardinality*, their number of members, is below
# `min_cardinality`. It turns the hard question "how many groups are there?" into an easier one: "how small a group do I
# still care about?"
#
# **Compare with the first potential.** The original algorithm has an *accept ratio* and a *reject ratio*. A candidate
# whose potential $P$ is above `accept` times the first centre's $P_1$ is taken. One below `reject` times $P_1$ ends the
# search. In between, a candidate must make up for its weakness by lying far from all earlier centres. With $d_{min}$
# the distance to the nearest of them, it is taken if
#
# $$
# \frac{d_{min}}{\gamma} + \frac{P}{P_1} \ge 1.
# $$
#
# Otherwise its potential is set to 0, and the next best is tried. The thesis names the ratios but does not print this
# rule, so it is [our reading](../book/errata.md).

# %%
by_ratios = wm.RFSC(10, accept=0.5, reject=0.15).fit(D)
by_pruning = wm.RFSC(10, min_cardinality=5).fit(D)
show.say(
    f"Allowed ten centres for the three crowds, the ratios keep {by_ratios.n_clusters_},",
    f"and pruning clusters of under five points keeps {by_pruning.n_clusters_}.",
)

# %% [markdown]
# Neither rule is magic. A needless centre on a crowd's edge takes members from the real one, and may gather enough to
# survive pruning, while a small real crowd that has been split may not.
#
# ## What it costs
#
# The median and the potentials each look at all $N^2$ pairs, once. After that a round needs only one row of $R$, the
# new centre's, so all rounds together take $N C$ steps. Nothing has to be stored but those rows and the potentials. The
# library computes dissimilarities as it needs them and forgets them again, which lets RFSC cluster logs whose matrix
# would not fit in memory. There is no random start, so two runs give the same result.
#
# ## Where it fails
#
# The outlier that fooled fuzzy c-medoids in lesson 2b is harmless here: its potential is about 1, so it waits behind
# every crowd. RFSC's weakness is another. It has one $\gamma$ for the whole data set, and so expects all clusters to be
# about equally wide. Here are two small, tight crowds side by side, and a loose one far away.

# %%
uneven = examples.crowds([(1, 2, 0.2, 12), (2.5, 2, 0.2, 12), (9, 2, 0.9, 26)])
uneven_D = cdist(uneven, uneven)
model = wm.RFSC(3).fit(uneven_D)

# %% tags=["hide-input"]
show.figure(
    examples.plane,
    examples.plane_table(uneven, model.memberships_, uneven[model.medoid_indices_]),
    "RFSC on crowds of different widths.",
    origin=show.EXAMPLE,
    alt="Two tight crowds share one centre, and a loose crowd has two.",
)
twin = eq.rfsc_memberships(1.5, eq.rfsc_alpha(uneven_D))
show.say(
    f"The long way to the loose crowd makes γ = {model.gamma_:.1f}. The tight crowds are",
    f"1.5 apart, so each counts as {twin:.0%} of a neighbour to the other.",
)

# %% [markdown]
# The two tight crowds make a single hill, and one subtraction removes it. The third centre is spent on a remainder of
# the loose crowd. A web site can have just this shape: two courses that differ only deep in the tree, beside sections
# that have nothing in common.
#
# Sessions bring a second surprise. If more than half of all pairs share nothing, the median is exactly 1, and
# $\alpha = 4$ whatever else the log holds. Every stranger then adds 0.018 to a potential, and a thousand strangers
# add 18. That floor is nearly the same for everyone, so it hardly affects who wins the first round. But it makes
# potentials look larger than the crowds are, and each subtraction takes 0.018 of the winner's potential from sessions
# that have nothing to do with it. Here is a sample of the book's data.

# %%
design = Design(sessions, [size], seed)
[(sample, _)] = design.samples()
fitted = wm.RFSC(design.clusters(n_clusters, sample)).fit(sample)
strangers = fitted.transform(sample).min(axis=1) == 1
summary = {
    "sessions": len(sample),
    "γ": fitted.gamma_,
    "centres": fitted.n_clusters_,
    "share at 1 from all centres": strangers.mean(),
}
show.table(pd.DataFrame([summary]), "RFSC on a sample.", name="rfsc on a sample")

# %% [markdown]
# The last column counts the sessions that resemble no centre at all. RFSC's memberships say so honestly, but a *label*
# must name some cluster, and the tie goes to the first. Remember that when the first cluster of a result looks like a
# mixed bag.
#
# ## Related work
#
# We know these works through the thesis. RFSC was made for web logs by {cite:t}`suryavanshi2005a`, with the aim of
# scaling to large ones; {cite:t}`suryavanshi2006` is the long account. The same authors built the Fuzzy Hybrid
# recommender of [lesson 2f](02_recommending.py) on its clusters. Pruning by cardinality is the thesis's own change.
# [Chapter 3](03_clustering.py) sets RFSC against the other algorithms, and [chapter 5](05_profile_criteria.py) tries a
# third way to choose its clusters, by the quality of their profiles.
#
# ## Take-aways
#
# - A potential is a soft count of neighbours, on a scale that the median dissimilarity sets.
# - Each round takes the highest potential as a centre, and subtracts the hill that this centre explains. Centres never
#   move.
# - Memberships do not sum to 1, so an object may belong to several clusters or to none.
# - RFSC is fast, repeatable and unmoved by outliers, but it has one scale for all clusters.

# %% [markdown]
# ## Quiz
#
# **1.** Why does RFSC not take the $C$ highest potentials as its centres?
#
# <details><summary>Answer</summary>
#
# They would all lie on the highest hill, since the neighbours of a good centre have nearly the same neighbours as it
# has.
#
# </details>
#
# **2.** A session has the memberships 0.02, 0.02 and 0.02. What would fuzzy c-medoids report for the same three
# centres, and what would be lost?
#
# <details><summary>Answer</summary>
#
# One third each, as for a session that is close to all three. We would no longer see that it fits nowhere.
#
# </details>
#
# **3.** You have run RFSC with 50 centres, without pruning, and now want the result for 20. What must be computed
# again?
#
# <details><summary>Answer</summary>
#
# No potential and no centre: they are the first 20 of the 50. Their memberships stay too. Only the labels change, since
# some sessions lose their nearest centre.
#
# </details>

# %% [markdown]
# ## Exercises
#
# **1.** Work out on paper the potential of session H before the first round. It is at 0.667 from F and at 1 from the
# six others, and $\alpha = 4$. Put it in `answer`, to two decimals.
#
# <details><summary>Hint</summary>
#
# Do not forget that H counts itself.
#
# </details>

# %% tags=["solution", "hide-cell"]
counts = eq.rfsc_memberships(R[7], alpha_eight)
answer = round(counts.sum(), 2)
show.say(
    f"H counts 1, F counts {counts[5]:.3f}, and the six strangers {counts[0]:.4f} each.",
    f"The sum is {answer}, little more than the 1 that any loner has.",
)

# %% [markdown]
# **2.** Fit `wm.RFSC(3)` to the eight sessions' matrix `R`. Which session has the least *sum* of memberships? Put its
# letter in `answer`.
#
# <details><summary>Hint</summary>
#
# `memberships_` has a row for each session, and `names` holds the letters.
#
# </details>

# %% tags=["solution", "hide-cell"]
totals = wm.RFSC(3).fit(R).memberships_.sum(axis=1)
answer = names[totals.argmin()]
show.say(
    f"It is {answer}, with {totals.min():.2f}; the next has {np.sort(totals)[1]:.2f}.",
    "No centre is near it, and RFSC does not force it to belong anywhere.",
)

# %% [markdown]
# **3.** Repair the failure. Run three rounds on `uneven_D` with `eq.rfsc_step`, but with heaps a third as wide, so that
# $\alpha$ is nine times as large. Points 0 to 11 are the first crowd, 12 to 23 the second, and the rest the third. Put
# the number of crowds that get a centre in `answer`.
#
# <details><summary>Hint</summary>
#
# Use the new $\alpha$ both for the potentials and for the rounds.
#
# </details>

# %% tags=["solution", "hide-cell"]
narrow = 9 * eq.rfsc_alpha(uneven_D)
left, found = eq.rfsc_potentials(uneven_D, narrow), []
for _ in range(3):
    winner, left = eq.rfsc_step(uneven_D, left, narrow)
    found.append(winner)
answer = len(set(np.digitize(found, [12, 24])))
show.say(
    f"The centres are the points {found}, in {answer} crowds. Across the gap, a neighbour",
    f"now counts only {eq.rfsc_memberships(1.5, narrow):.2f}, so there are two hills.",
    "But we chose this width by looking at the picture, which sessions do not allow.",
)
