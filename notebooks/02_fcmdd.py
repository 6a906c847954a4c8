# ---
# jupyter:
#   webmine:
#     seconds: 3
# ---

# %% [markdown]
# # 2b. Fuzzy c-means and fuzzy c-medoids
#
# Session G of the last lesson follows two courses. Put it in either group and you have thrown away half of what is
# known about it. **How can an algorithm find groups, and let an object belong to several?** We answer first for points
# in the plane, where everything can be seen, and then for sessions, which have distances but no coordinates.
#
# > **Objectives.** After this lesson you can derive both steps of fuzzy c-means from its objective, say what the
# > fuzzifier does, carry out an iteration of fuzzy c-medoids by hand, and explain what its two variants change.
# >
# > **Prerequisites.** [Lesson 2a](02_sessions.py); setting a derivative to zero. **Time.** An hour.

# %% tags=["parameters"]
data = "simulated"  # a log, a folder of logs or a data set's name
timeout = "45min"  # the pause that ends a session
min_pages = 3  # sessions with fewer distinct pages are dropped; at least 1
seed = 0  # fixes every random choice; at least 0
m = 1.2  # the fuzzifier of FCMdd and ARCA; above 1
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
# Describe each of $C$ clusters by one typical object, its *prototype*. If we knew the prototypes, we could give every
# point to the nearest. If we knew which points belong together, we could put a prototype in the middle of each group.
# We know neither, so we guess one, compute the other, and go back and forth until nothing changes. That is the
# well-known k-means algorithm. Its clusters are *crisp*: each point is in exactly one.
#
# *Fuzzy c-means* (FCM) {cite:p}`bezdek1981` softens the first step. Every point $j$ has one unit of *membership* to
# share out, and gives the part $u_{ij}$ to cluster $i$:
#
# $$
# u_{ij} \ge 0, \qquad \sum_{i=1}^{C} u_{ij} = 1.
# $$
#
# A point in the heart of a cluster gives it nearly everything, and a point between two clusters splits its unit.
# Memberships look like probabilities, but they do not express doubt. G is not *probably* a database student; G is
# *partly* one.

# %% tags=["hide-input"]
points = examples.crowds()
prototypes = np.array([crowd[:2] for crowd in examples.THREE_CROWDS])
more = np.vstack([points, [[4.3, 1.9], [3.6, 3.6], [4.7, 2.9], [6.1, 3.5]]])
u = eq.cmeans_memberships(cdist(more, prototypes), m=2)
show.figure(
    examples.plane,
    examples.plane_table(more, u, prototypes),
    "Three crowds and four stragglers. A cross is a prototype. A point has the shape"
    " of its strongest cluster, and is paler the more it is shared.",
    origin=show.EXAMPLE,
    alt="Three crowds of strongly coloured points, with four pale points between them.",
)

# %% [markdown]
# ## The objective
#
# To derive the two steps, we first say what a good clustering is. Let $\delta_{ij}$ be the distance from prototype
# $p_i$ to point $x_j$. A clustering of $N$ points is good if large memberships go with small distances, that is, if
# this sum is small:
#
# $$
# J_m = \sum_{i=1}^{C} \sum_{j=1}^{N} u_{ij}^m\, \delta_{ij}^2. \tag{T6}
# $$
#
# Think of it as a bill. Each point pays each cluster its squared distance, weighted by how much it belongs there. The
# exponent $m > 1$ is the *fuzzifier*. With $m = 1$, the cheapest plan would be to put the whole unit on the nearest
# prototype, and we would be back at k-means. With $m = 2$, two halves weigh only $\frac14 + \frac14$, so sharing earns
# a discount.
#
# No formula gives the best memberships and prototypes together. But each is easy to find while the other is held still.
#
# ### The best memberships for given prototypes
#
# Each point's part of the bill depends only on its own memberships, so take one point and drop the index $j$. We want
# the least $\sum_i u_i^m \delta_i^2$ with $\sum_i u_i = 1$. A little more membership in cluster $i$ costs the
# derivative $m\, u_i^{m-1} \delta_i^2$. If that price were higher in one cluster than in another, we could save by
# moving membership from the first to the second. So at the minimum all prices equal one number $\lambda$, which
# calculus knows as a Lagrange multiplier:
#
# $$
# m\, u_i^{m-1} \delta_i^2 = \lambda
# \quad\Longrightarrow\quad
# u_i = \left(\frac{\lambda}{m}\right)^{\frac{1}{m-1}} \left(\frac{1}{\delta_i^2}\right)^{\frac{1}{m-1}}.
# $$
#
# The first factor is the same for all clusters, and only has to make the memberships sum to 1. Therefore
#
# $$
# u_i = \frac{(1 / \delta_i^2)^{1/(m-1)}}{\sum_k (1 / \delta_k^2)^{1/(m-1)}}.
# $$
#
# In words: take the inverse of each cost, raise it to the power $1/(m-1)$, and scale the results to sum to 1. Since
# $u^m$ curves upwards, this is a minimum and not a maximum. A point that lies exactly on a prototype pays nothing
# there, and gives it everything.
#
# ### The best prototypes for given memberships
#
# Prototype $p_i$ appears only in $\sum_j u_{ij}^m \lVert x_j - p_i \rVert^2$. Setting the gradient to zero gives a
# weighted mean:
#
# $$
# -2 \sum_j u_{ij}^m (x_j - p_i) = 0
# \quad\Longrightarrow\quad
# p_i = \frac{\sum_j u_{ij}^m x_j}{\sum_j u_{ij}^m}.
# $$
#
# Every point pulls on every prototype, but the power $m$ makes the pull of weak members weaker still.
#
# ### Back and forth
#
# ```text
# choose C prototypes
# repeat:
#     give each point the best memberships for these prototypes
#     move each prototype to the weighted mean of the points
# until the memberships hardly change
# ```
#
# Neither step can raise $J_m$, and $J_m$ cannot fall below 0, so it must settle. Where it settles depends on the start:
# the result is one that neither step can improve, which need not be the best of all. Let us start badly on purpose,
# with all three prototypes in one crowd.

# %%
prototypes, frames = points[:3], []
for iteration in range(8):
    distances = eq.cmeans_distances(points, prototypes)
    u = eq.cmeans_memberships(distances, m=2)
    J = eq.cmeans_objective(u, distances, m=2)
    frame = examples.plane_table(points, u, prototypes)
    frames.append(frame.assign(iteration=iteration, objective=J))
    prototypes = eq.cmeans_prototypes(points, u, m=2)


# %% tags=["hide-input"]
def draw_iteration(frame):
    fig = examples.plane(frame)
    fig.axes[0].set_title(f"objective: {frame['objective'].iloc[0]:.1f}")
    return fig


examples.slider(
    draw_iteration,
    pd.concat(frames),
    "iteration",
    "Fuzzy c-means with m = 2, from a bad start.",
    alt="Three prototypes leave one crowd, and each settles in a crowd of its own.",
)

# %% [markdown]
# At first the far crowds are about equally far from all three prototypes. They share themselves evenly, look pale, and
# pull all three towards them. Small differences then grow, until each prototype has a crowd of its own. The objective
# falls at every step.
#
# ## What the fuzzifier does
#
# Put two prototypes at 0 and 1 on a line, and walk a point along it.

# %% tags=["hide-input"]
x = np.linspace(-1, 2, 301)
to_both = np.abs(x[:, None] - [0, 1])
walk = pd.concat(
    pd.DataFrame(
        {"position": x, "membership": eq.cmeans_memberships(to_both, value)[:, 0]}
    ).assign(m=f"m = {value}")
    for value in (1.2, 2, 5)
)


def draw_walk(walk):
    fig, ax = plots.panels(height=2.8)
    plots.sns.lineplot(walk, x="position", y="membership", hue="m", style="m", ax=ax)
    plots.move_legend(ax)
    return fig


show.figure(
    draw_walk,
    walk,
    "Membership in the cluster at 0, when the other is at 1.",
    origin=show.EXAMPLE,
    alt="Three curves that are 1 at position 0 and 0 at position 1, a step for small m.",
)

# %% [markdown]
# Near $m = 1$ the curve is a step, and the nearest prototype takes all. As $m$ grows, the curve flattens towards $1/C$
# everywhere except at the prototypes themselves. Look also at the two ends, where the two softer curves turn back
# towards one half; farther out, the third does too. Memberships depend only on the *ratios* of the distances. So a
# point far from both prototypes looks just like a point between them: the unit has to go somewhere.
#
# ## From means to medoids
#
# A weighted mean needs coordinates, and for sessions we have only the matrix $R$. *Fuzzy c-medoids* (FCMdd)
# {cite:p}`krishnapuram1999` gets round that with one restriction: a prototype must be one of the objects. It is then
# called a *medoid*, and its distance to object $j$ is simply the entry $R_{p_i j}$. As a bonus, a medoid is a real
# visit that you can look at.
#
# FCMdd minimises $\sum_i \sum_j u_{ij}^m R_{p_i j}$, which is eq. T6 with the dissimilarity in place of the squared
# distance. Our derivation of the memberships never used what the costs were, so it carries over:
#
# $$
# u_{ij} = \frac{(1 / R_{p_i j})^{1/(m-1)}}{\sum_{k=1}^{C} (1 / R_{p_k j})^{1/(m-1)}}. \tag{T10}
# $$

# %%
show.source(eq.fcmdd_memberships)

# %% [markdown]
# The second step needs no calculus. There are only $N$ possible medoids, so each cluster tries them all, and takes the
# one that makes its own part of the bill least:
#
# $$
# p_i = \arg\min_k \sum_{j=1}^{N} u_{ij}^m R_{kj}.
# $$
#
# ```text
# take the object with the least total dissimilarity as the first medoid
# until there are C medoids:
#     add the object that is farthest from its nearest medoid
# repeat:
#     compute all memberships by eq. T10
#     give each cluster the medoid of least weighted dissimilarity
# until no medoid changes
# give each object the label of its nearest medoid
# drop the clusters with fewer than min_cardinality members
# ```
#
# The last line is how the thesis chooses the number of clusters: ask for too many, and *prune* those that attract few
# members. Their members go to the nearest medoid that is left. In the code, `R @ weights` is the cost of every
# candidate for every cluster at once.

# %%
show.source(eq.fcmdd_step, eq.new_medoids)

# %% [markdown]
# ### One iteration by hand
#
# Five objects lie on a line, at 0, 2, 3, 8 and 10. Take $m = 2$, so that the exponent $1/(m-1)$ is 1, and start with
# the medoids at the two ends. The object at 2 is 2 away from the left medoid and 8 from the right. The inverses are 1/2
# and 1/8, so its memberships are 0.8 and 0.2. The object at 3 gets 0.7 and 0.3, and a medoid belongs wholly to its own
# cluster.
#
# Square the left cluster's memberships to get its weights: 1, 0.64, 0.49, 0.04 and 0. To price a candidate, multiply
# each weight by that object's distance to the candidate, and add up:
#
# $$
# \begin{aligned}
# \text{at } 0: &\quad 0.64 \cdot 2 + 0.49 \cdot 3 + 0.04 \cdot 8 = 3.07, \\
# \text{at } 2: &\quad 1 \cdot 2 + 0.49 \cdot 1 + 0.04 \cdot 6 = 2.73.
# \end{aligned}
# $$

# %%
line = np.array([[0], [2], [3], [8], [10]])
R = cdist(line, line)
u = eq.fcmdd_memberships(R[:, [0, 4]], m=2)
costs = R @ u**2
columns = ["u left", "u right", "cost as left medoid", "cost as right medoid"]
step = pd.DataFrame(np.hstack([u, costs]), pd.Index(line[:, 0], name="object"), columns)
show.table(step, "Memberships in the two clusters, and costs.", origin=show.EXAMPLE)

# %% [markdown]
# The object at 2 is the cheapest, so the left medoid moves there. The right one stays. Notice that a medoid always has
# the weight 1, so its vote for itself is the loudest of all. Medoids are reluctant to move.
#
# ### Watching it run
#
# Here is the same algorithm on the three crowds, of which it now sees only the distances. The crosses hop from point to
# point, where those of fuzzy c-means glided.

# %%
D = cdist(points, points)
medoids, frames = [0, 1, 24], []  # two in the left crowd, one in the right
for iteration in range(5):
    u = eq.fcmdd_memberships(D[:, medoids], m=1.2)
    J = eq.fcmdd_objective(u, D[:, medoids], m=1.2)
    frame = examples.plane_table(points, u, points[medoids])
    frames.append(frame.assign(iteration=iteration, objective=J))
    medoids = eq.fcmdd_step(D, medoids, m=1.2)

# %% tags=["hide-input"]
examples.slider(
    draw_iteration,
    pd.concat(frames),
    "iteration",
    "Fuzzy c-medoids with m = 1.2, from a bad start.",
    alt="Three medoids hop from point to point until each crowd has one.",
)

# %% [markdown]
# ## Two variants
#
# Trying $N$ candidates, each with a sum over $N$ objects, for $C$ clusters takes $N^2 C$ steps in every iteration. The
# thesis therefore runs two variants, each of which changes only who takes part in the second step.
#
# **Linearized FCMdd (LFCMdd)** notes that a good medoid is surely a strong member already. It tries only the $p$
# objects with the highest membership in the cluster, which takes $N C p$ steps. That is linear in $N$ if $p$ is fixed.
# The thesis lets it grow, as $p = 0.75\, N / C$, and so saves a factor of about $C$.
#
# **Robust FCMdd (RFCMdd)** guards against objects that belong nowhere, which still have a unit of membership to pull
# with. It ranks the objects by their own part of the bill, $\sum_i u_{ij}^m R_{p_i j}$, and keeps the $s$ cheapest; the
# thesis keeps half. Only those may become medoids, and only they count in the costs. Everyone gets memberships at the
# end. The thesis gives this variant three sentences, so the details are [our reading](../book/errata.md).

# %%
show.source(eq.lfcmdd_step, eq.rfcmdd_step)

# %% [markdown]
# ## Where it fails
#
# The start picks objects that lie far apart, so that every crowd gets one. But nothing lies farther than an outlier.
# Add a single stray point to the three crowds, and ask for three clusters.

# %%
strayed = np.vstack([points, [14, 5]])
with_stray = cdist(strayed, strayed)
model = wm.FCMdd(3, m=1.2).fit(with_stray)

# %% tags=["hide-input"]
show.figure(
    examples.plane,
    examples.plane_table(strayed, model.memberships_, strayed[model.medoid_indices_]),
    "FCMdd with one outlier.",
    origin=show.EXAMPLE,
    alt="The outlier is a cluster of its own, and three crowds share two medoids.",
)

# %% [markdown]
# The outlier has a cluster to itself, and three crowds must make do with two medoids. The iteration cannot repair that:
# the outlier is its cluster's only strong member, so it is always the cheapest medoid. RFCMdd is no help either,
# because a medoid pays nothing and is never among those left out. This is why one asks for too many clusters and
# prunes.
#
# A second failure belongs to sessions. Their dissimilarities stop at 1, so the ratio of a far medoid to a near one is
# small, and many far medoids together outweigh the near one. With $m = 2$, a session at 0.5 from one medoid and at 1
# from nineteen others gives its own cluster just $2 / (2 + 19)$, under a tenth. When all memberships are close to
# $1/C$, the clustering has *collapsed*. Here is what $m$ does on a sample of the book's data.

# %%
design = Design(sessions, [size], seed)
[(sample, _)] = design.samples()
C, sample_R = design.clusters(n_clusters, sample), wm.dissimilarity(sample)
rows = []
for value in sorted({1.05, 1.2, 1.5, 2, 3, m}):
    u = wm.LFCMdd(C, m=value).fit(sample_R).memberships_
    rows.append((value, np.median(u.max(axis=1)), 1 / u.shape[1]))
table = pd.DataFrame(rows, columns=["m", "highest membership", "1 / C"])
show.table(table, "The median session's highest membership.", name="fuzzifier")

# %% [markdown]
# The nearer the second column is to the third, the less the memberships say. The value $m = 2$ that served for points
# is a poor default for sessions, and the thesis uses $m = 1.2$, for which the exponent is 5.
#
# ## Related work
#
# We know these works through the two sources. Fuzzy c-means is the subject of {cite:t}`bezdek1981`.
# {cite:t}`krishnapuram1999` introduced FCMdd, with a robust form under the name fuzzy c-trimmed medoids, and
# {cite:t}`nasraoui2002` used such algorithms to profile a site's visitors. {cite:t}`pal1995` study how $m$ affects the
# indices of [lesson 2e](02_validity.py). FCMdd is also the algorithm of {cite:t}`sisodia2016`, who start it from a
# random medoid. Medoids are only one way to do without coordinates; [lesson 2d](02_arca.py) shows another.
#
# ## Take-aways
#
# - Fuzzy c-means alternates two steps, each of which is the exact minimum of one objective while the other is held
#   still.
# - Memberships follow from ratios of distances. The fuzzifier says how sharply, and sessions need a small one.
# - FCMdd restricts prototypes to real objects, so it needs only $R$. LFCMdd tries fewer candidates, and RFCMdd ignores
#   the objects that fit worst.
# - The result depends on the start, and the usual start is drawn to outliers.

# %% [markdown]
# ## Quiz
#
# **1.** You multiply all dissimilarities by ten. What happens to FCMdd's memberships and medoids?
#
# <details><summary>Answer</summary>
#
# Nothing. The factor cancels in eq. T10, and it multiplies every candidate's cost alike.
#
# </details>
#
# **2.** A session has the memberships 0.5 and 0.5. Does it resemble both medoids?
#
# <details><summary>Answer</summary>
#
# Perhaps, but it may as well resemble neither. Equal memberships say only that the two distances are equal.
#
# </details>
#
# **3.** Why can the objective not be used to choose the number of clusters?
#
# <details><summary>Answer</summary>
#
# The best objective keeps falling as clusters are added, and is 0 when every object is its own medoid.
#
# </details>

# %% [markdown]
# ## Exercises
#
# **1.** A session is at 0.2, 0.4 and 1 from three medoids, and $m = 1.5$. Work out its membership in the first cluster
# on paper. Put it in `answer`, to three decimals.
#
# <details><summary>Hint</summary>
#
# The exponent is $1 / (1.5 - 1) = 2$.
#
# </details>

# %% tags=["solution", "hide-cell"]
answer = round(eq.fcmdd_memberships(np.array([[0.2, 0.4, 1]]), m=1.5)[0, 0], 3)
show.say(
    "The inverse distances are 5, 2.5 and 1, and their squares 25, 6.25 and 1.",
    f"The first cluster gets 25 of 32.25, which is {answer}.",
)

# %% [markdown]
# **2.** Rescue the clustering of `with_stray`: ask `wm.FCMdd` for four clusters, and prune those with fewer than three
# members. Put the sorted list of the clusters' sizes in `answer`.
#
# <details><summary>Hint</summary>
#
# The option is `min_cardinality`, and `np.bincount(model.labels_)` counts the members.
#
# </details>

# %% tags=["solution", "hide-cell"]
pruned = wm.FCMdd(4, min_cardinality=3).fit(with_stray)
answer = sorted(np.bincount(pruned.labels_).tolist())
show.say(
    f"The sizes are {answer}, and the crowds hold 10, 16 and 24 points. The spare medoid",
    "went to the outlier and was pruned, and the outlier joined the nearest crowd.",
)

# %% [markdown]
# **3.** How reluctant are medoids among sessions? Two of the eight sessions of lesson 2a can be chosen as a start in 28
# ways. Count the starts from which one `eq.fcmdd_step` moves any medoid, for $m = 2$ and for $m = 1.2$. Put the list of
# the two counts in `answer`.
#
# <details><summary>Hint</summary>
#
# The matrix is `eq.dissimilarity(list(examples.EIGHT_SESSIONS.values()))`. A step takes a list of two positions, and
# returns one.
#
# </details>

# %% tags=["solution", "hide-cell"]
eight_R = eq.dissimilarity(list(examples.EIGHT_SESSIONS.values()))
starts = [[a, b] for a in range(8) for b in range(a + 1, 8)]
answer = [
    sum(eq.fcmdd_step(eight_R, start, value) != start for start in starts) for value in (2, 1.2)
]
show.say(
    f"With m = 2, a medoid moves from {answer[0]} starts, and with m = 1.2 from {answer[1]}.",
    "At m = 2 the members' weights are small beside the medoid's own 1, so FCMdd hands",
    "back its start. Quick convergence is no sign of a good result.",
)
