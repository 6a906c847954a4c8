# ---
# jupyter:
#   webmine:
#     seconds: 2
# ---

# %% [markdown]
# # 2d. ARCA: distances as coordinates
#
# Fuzzy c-means needs coordinates, and sessions have only distances. Lesson 2b changed the algorithm to suit the data.
# **Can we change the data instead, and keep fuzzy c-means as it is?** The Any Relational Clustering Algorithm (ARCA)
# {cite:p}`corsini2005` does so with one idea, which works for any table of pairwise numbers, metric or not.
#
# > **Objectives.** After this lesson you can explain how a row of distances serves as a point, derive ARCA's updates,
# > carry out an iteration by hand, read one of its prototypes, and name two ways in which it goes wrong.
# >
# > **Prerequisites.** [Lesson 2b](02_fcmdd.py). **Time.** Forty-five minutes.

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
# A road atlas has a table of the distances between towns. Cover the names, and you can still tell which towns are
# neighbours without looking at their own entry: their *rows* are nearly the same. Whatever is far from one is far from
# the other.
#
# So a list of distances to some landmarks can stand in for a position. Let us try that on the three crowds of lesson
# 2b, with two of the points as landmarks. The second picture draws each point at its distance to the first landmark and
# its distance to the second.

# %% tags=["hide-input"]
points = examples.crowds()
D = cdist(points, points)
crowd = np.repeat([0, 1, 2], [count for *_, count in examples.THREE_CROWDS])
landmarks, truth = [16, 32], np.eye(3)[crowd]
on_map = examples.plane_table(points, truth, points[landmarks])
by_distance = examples.plane_table(D[:, landmarks], truth, D[landmarks][:, landmarks])


def draw_landmarks(table):
    fig, (left, right) = plots.panels(2)
    examples.plane(table[table["view"] == "map"], left)
    examples.plane(table[table["view"] == "distances"], right)
    right.set(xlabel="distance to the left landmark", ylabel="distance to the right one")
    return fig


show.figure(
    draw_landmarks,
    pd.concat([on_map.assign(view="map"), by_distance.assign(view="distances")]),
    "The same points by their position, and by their distances to two landmarks (crosses).",
    origin=show.EXAMPLE,
    alt="Two scatter plots, in each of which three crowds lie apart.",
)

# %% [markdown]
# The picture is bent, but the crowds are still three crowds, and the new coordinates came from distances alone. Two
# landmarks can be unlucky: a point and its mirror image across the line between them get the same pair of numbers. ARCA
# avoids the choice by making *every* object a landmark. Object $k$ becomes the point
#
# $$
# x_k = (R_{k1},\ R_{k2},\ \dots,\ R_{kN}),
# $$
#
# its whole row of the matrix, in a space with $N$ dimensions. We cannot draw that space, but fuzzy c-means does not
# mind. Rows are ordinary vectors, which can be averaged and which have a Euclidean distance, however oddly $R$ itself
# behaves. That is the "any" in the name.
#
# ## The objective and its updates
#
# A prototype $p_i = (p_{i1}, \dots, p_{iN})$ is a point in the same space. Read it as the row of an imaginary object:
# $p_{ij}$ says how far the typical member of cluster $i$ is from object $j$. An object fits a prototype if the two
# agree about everyone:
#
# $$
# \delta_{ik} = \sqrt{\sum_{j=1}^{N} (R_{kj} - p_{ij})^2}. \tag{T9}
# $$
#
# Keep the two kinds of distance apart. $R_{kj}$ compares two sessions by their pages, and is at most 1. $\delta_{ik}$
# compares two rows of such numbers, and can be as large as $\sqrt{N}$.
#
# ARCA minimises the objective of fuzzy c-means, eq. T6, with this distance. Written out, that is
#
# $$
# J_m = \sum_{i=1}^{C} \sum_{j=1}^{N} u_{ij}^m \sum_{k=1}^{N} (R_{jk} - p_{ik})^2.
# $$
#
# As before, we hold one half of the unknowns still and solve for the other. With the memberships fixed, the number
# $p_{ik}$ appears in just one term for each object $j$. Its derivative is $-2 \sum_j u_{ij}^m (R_{jk} - p_{ik})$. Set
# that to zero, and use that $R$ is symmetric:
#
# $$
# p_{ik} = \frac{\sum_{j=1}^{N} u_{ij}^m R_{kj}}{\sum_{j=1}^{N} u_{ij}^m}. \tag{T7}
# $$
#
# So entry $k$ of a prototype is the weighted mean distance from the cluster's members to object $k$. You have met the
# numerator before: it is what object $k$ would cost as the medoid in FCMdd. That algorithm keeps only the place of the
# least cost, and ARCA keeps the whole list.
#
# With the prototypes fixed, lesson 2b showed that the best memberships are in proportion to
# $(1 / \delta_{ik}^2)^{1/(m-1)}$. Divide the numerator and the denominator of that share by the numerator, and you have
# the form that the thesis prints:
#
# $$
# u_{ik} = 1 \Big/ \sum_{j=1}^{C} \left(\frac{\delta_{ik}}{\delta_{jk}}\right)^{2/(m-1)}. \tag{T8}
# $$
#
# ```text
# give every object random memberships that sum to 1
# repeat:
#     make each prototype a weighted mean of the rows of R, by eq. T7
#     measure each row's distance to each prototype, by eq. T9
#     compute new memberships, by eq. T8
# until no membership has changed by as much as the tolerance
# give each object the label of its nearest prototype
# ```
#
# The code is that of fuzzy c-means. The only line that is ARCA's own passes `R` where the points belong.

# %%
show.source(eq.cmeans_prototypes, eq.cmeans_distances, eq.cmeans_memberships)
show.source(eq.cmeans_step, eq.arca_step)

# %% [markdown]
# ## One iteration by hand
#
# Three sessions are enough: A and B from the database course, and D from the systems course. A and B are 1/3 apart, and
# both are at 1 from D, so the rows are
#
# $$
# x_A = (0,\ \tfrac13,\ 1), \qquad x_B = (\tfrac13,\ 0,\ 1), \qquad x_D = (1,\ 1,\ 0).
# $$
#
# Take $m = 2$ and start wrongly, with A alone in the first cluster, and B and D together in the second. With crisp
# memberships, eq. T7 is a plain mean:
#
# $$
# p_1 = x_A = (0,\ \tfrac13,\ 1), \qquad p_2 = \tfrac12 (x_B + x_D) = (\tfrac23,\ \tfrac12,\ \tfrac12).
# $$
#
# Now measure B against both, by eq. T9:
#
# $$
# \delta_{1B}^2 = \tfrac19 + \tfrac19 + 0 = 0.222, \qquad \delta_{2B}^2 = \tfrac19 + \tfrac14 + \tfrac14 = 0.611.
# $$
#
# By eq. T8, B's membership in the first cluster is $1 / (1 + 0.222 / 0.611) = 0.73$. One iteration has moved B most of
# the way to A, where it belongs. The next will move $p_2$ towards D, since B now pulls on it with a weight of only
# $0.27^2$.

# %%
three = eq.dissimilarity([examples.EIGHT_SESSIONS[name] for name in "ABD"])
u = np.array([[1.0, 0], [0, 1], [0, 1]])
columns = {"start": u[:, 0]}
for iteration in (1, 2, 3):
    _, u = eq.arca_step(three, u, m=2)
    columns[f"iteration {iteration}"] = u[:, 0]
table = pd.DataFrame(columns, pd.Index(list("ABD"), name="session"))
show.table(table, "Memberships in the first cluster.", origin=show.EXAMPLE)

# %% [markdown]
# ## Watching it run
#
# On the fifty points, a prototype is a list of fifty distances. It has no place in the plane, so the upper picture has
# no crosses. The lower one draws each prototype as a curve over the points, which are sorted by crowd.

# %%
u = np.random.default_rng(0).random((len(D), 3))
u /= u.sum(axis=1, keepdims=True)
frames = []
for iteration in range(1, 7):
    prototypes, u = eq.arca_step(D, u, m=2)
    frame = examples.plane_table(points, u).assign(iteration=iteration)
    frame[["prototype 1", "prototype 2", "prototype 3"]] = prototypes.T
    frames.append(frame)


# %% tags=["hide-input"]
def draw_iteration(frame):
    fig, (above, below) = plots.panels(1, 2, height=2.6, height_ratios=[3, 2])
    examples.plane(frame, above)
    for i, marker in enumerate("osD"):
        curve = frame[f"prototype {i + 1}"].to_numpy()
        below.plot(curve, color=plots.COLOURS[i], marker=marker, markersize=3)
    below.set(xticks=[11.5, 31.5, 44.5], xticklabels=["left crowd", "right", "top"])
    below.set(ylabel="prototype's distance", ylim=(0, 7.5))
    return fig


examples.slider(
    draw_iteration,
    pd.concat(frames),
    "iteration",
    "ARCA with m = 2, from random memberships. Above: the memberships. Below: the prototypes.",
    alt="Three curves start almost equal, and each ends with a dip over one crowd.",
)

# %% [markdown]
# In the first iteration the three curves nearly coincide. Each is the mean of a random mixture of all rows, and so is
# close to the mean of all rows. Every point is then about equally far from the three, and pale. But a prototype that
# happens to lean towards one crowd gains membership there, which makes it lean further. In the end each curve dips over
# its own crowd, and says: my members are near these objects, and far from those.
#
# The dip does not reach 0, because even the members of one crowd are some way apart. For the same reason no object lies
# exactly on a prototype, as a medoid does. If you want a real session to show for a cluster, take the one at the lowest
# point of its curve.
#
# ## What it costs
#
# Each of $C$ prototypes has $N$ entries, and each entry is a sum over $N$ objects. An iteration therefore takes $N^2 C$
# steps, and the whole matrix must stay in memory. At eight bytes a number, 10,000 sessions take 800 MB, and 100,000
# would take 80 GB. Placing a *new* session is costly too. FCMdd and RFSC compare it with $C$ centres. ARCA must first
# build its row, by comparing it with all $N$ training sessions.
#
# To choose the number of clusters, the thesis runs ARCA for every $C$ from 2 to $N/3$, and keeps the result with the
# best Xie-Beni index ([lesson 2e](02_validity.py)). That multiplies the cost by $N/3$, which is why its experiments
# with ARCA use small samples. `wm.ARCA()` without a number of clusters does this search.
#
# ## Where it fails
#
# ### Strangers look alike
#
# ARCA calls two objects alike if they have the same distances to everyone else. Now take two sessions that have nothing
# in common with anyone, nor with each other. Both rows are all ones, but for a single 0 on the diagonal. They differ in
# just two places, so the distance between the rows is $\sqrt{2}$, however many sessions there are. Two members of a
# real group differ a little in *many* places, and those differences add up as the group grows.
#
# Here are twenty students in each of two courses, who each read three of their course's six pages, and ten visitors who
# each read a page of their own. We let `measure="bss"` compare the pages alone.

# %%
rng = np.random.default_rng(0)
visits = [
    [f"/{course}/{page}" for page in rng.choice(6, 3, replace=False)]
    for course in ["db"] * 20 + ["os"] * 20
]
visits += [[f"/elsewhere{i}"] for i in range(10)]
kinds = np.repeat(["db students", "os students", "strangers"], [20, 20, 10])
mixed = wm.dissimilarity(wm.Sessions.from_lists(visits), measure="bss")
model = wm.ARCA(3, m=1.5).fit(mixed)

# %% tags=["hide-input"]
rows = []
for kind in dict.fromkeys(kinds):
    mine = kinds == kind
    pairs = np.triu_indices(mine.sum(), 1)
    by_pages = mixed[mine][:, mine][pairs].mean()
    by_rows = cdist(mixed[mine], mixed[mine])[pairs].mean()
    clusters = ", ".join(str(label + 1) for label in np.unique(model.labels_[mine]))
    rows.append((kind, by_pages, by_rows, clusters))
columns = ["visitors", "mean R among them", "mean distance of rows", "ARCA's cluster"]
table = pd.DataFrame(rows, columns=columns)
show.table(table, "ARCA makes a cluster of strangers.", origin=show.EXAMPLE)

# %% [markdown]
# The strangers are as far from each other as sessions can be. Yet their rows are as close together as those of two
# classmates, and they get a cluster of their own. Such a cluster of leftovers can be useful, if you know what it is.
# But it has no typical page, and it can recommend nothing. Check a cluster in $R$ itself before you give it a name.
#
# ### It can stop before it has begun
#
# The slider's first iteration shows a second danger. After a random start all prototypes are nearly equal, so all
# memberships are near $1/C$, and for a while they change only slowly. The stopping rule cannot tell a slow beginning
# from the end. With many clusters it is worse: if all memberships are about $1/50$, none of them can change by much.
# The thesis uses a tolerance of 0.1 to save time. Here is what the tolerance does on a sample of the book's data.

# %%
design = Design(sessions, [size], seed)
[(sample, _)] = design.samples()
C, sample_R = design.clusters(n_clusters, sample), wm.dissimilarity(sample)
rows = []
for tolerance in (0.3, 0.1, 0.01, 0.001):
    fitted = wm.ARCA(C, m=m, tol=tolerance, random_state=seed).fit(sample_R)
    highest = np.median(fitted.memberships_.max(axis=1))
    rows.append((str(tolerance), fitted.n_iter_, highest, 1 / C))
columns = ["tolerance", "iterations", "highest membership", "1 / C"]
caption = "When ARCA stops, and the median session's highest membership by then."
show.table(pd.DataFrame(rows, columns=columns), caption, name="arca tolerance")
_, iterations, highest, _ = rows[-1]
show.say(
    f"The strictest tolerance ends the run at iteration {iterations}, when the median",
    f"session's highest membership is {highest:.2f}.",
    "So even a patient run leaves most sessions undecided here." * bool(highest < 0.5),
)

# %% [markdown]
# A run that ends after an iteration or two, with memberships near $1/C$, has returned little more than its random
# start. Too large a fuzzifier gives the same picture for another reason: sharing is then so cheap that the prototypes
# drift together, and stay there however long you wait. The library warns when memberships have collapsed, and sets
# `collapsed_`. Its default tolerance is 0.001.
#
# ## Three algorithms side by side
#
# | | FCMdd | RFSC | ARCA |
# |---|---|---|---|
# | A prototype is | a session | a session | a mean of rows |
# | It is found by | iteration | one pass | iteration |
# | The start is | far-apart sessions | not needed | random |
# | Memberships sum to 1 | yes | no | yes |
# | Steps | $N^2 C$ per iteration | $N^2$ in all | $N^2 C$ per iteration |
# | Beware of | outliers | unequal widths | strangers, early stops |
#
# ## Related work
#
# We know these works through the thesis. Fuzzy clustering from dissimilarities goes back to the non-metric model of
# {cite:t}`roubens1978` and the assignment-prototype algorithm of {cite:t}`windham1985`. {cite:t}`hathaway1994` gave a
# relational form of fuzzy c-means for dissimilarities that are not Euclidean. {cite:t}`corsini2005` report that ARCA
# compares well with all three on benchmark data. The thesis wanted to see how it does on web sessions, and
# [chapter 3](03_clustering.py) repeats that trial.
#
# ## Take-aways
#
# - ARCA is fuzzy c-means on the rows of $R$. An object's coordinates are its distances to all objects.
# - A prototype is a list of mean distances, not a session. Its $\delta$ is on another scale than $R$.
# - It needs the whole matrix, and a new session must be compared with every old one.
# - Sessions that resemble nobody have similar rows, and a loose tolerance can end a run at its random start.

# %% [markdown]
# ## Quiz
#
# **1.** You cluster 300 sessions over 2,000 pages. How many numbers does one prototype hold?
#
# <details><summary>Answer</summary>
#
# 300, one for each session. ARCA never sees the pages.
#
# </details>
#
# **2.** You add a hundred sessions to a sample. Can the distance between the rows of two old sessions change? Can their
# entry in $R$?
#
# <details><summary>Answer</summary>
#
# The distance between the rows can grow, since each row has a hundred new entries in which to differ. The entry in $R$
# depends on the two sessions alone, and stays.
#
# </details>
#
# **3.** What happens if you start ARCA with all memberships exactly $1/C$?
#
# <details><summary>Answer</summary>
#
# All prototypes are the mean row, so all distances tie and the memberships are $1/C$ again. It never leaves that state.
# The random start is there to break the tie.
#
# </details>

# %% [markdown]
# ## Exercises
#
# **1.** Finish the iteration by hand: work out D's membership in the *second* cluster after the first iteration. Put it
# in `answer`, to two decimals.
#
# <details><summary>Hint</summary>
#
# Measure $x_D = (1, 1, 0)$ against the same $p_1$ and $p_2$ as B.
#
# </details>

# %% tags=["solution", "hide-cell"]
means, shares = eq.arca_step(three, np.array([[1.0, 0], [0, 1], [0, 1]]), m=2)
first, second = eq.cmeans_distances(three, means)[2] ** 2
answer = round(shares[2, 1], 2)
show.say(
    f"The squared distances are {first:.3f} and {second:.3f}, so the membership is {answer}.",
    "It is not 1, because B has dragged the second prototype halfway from D.",
)

# %% [markdown]
# **2.** Fit `wm.ARCA(3, m=2)` to the points' matrix `D`. For each prototype, find the point at the lowest place of its
# curve. Put the sorted list of these three points' positions in `answer`, and compare it with the medoids of
# `wm.FCMdd(3, m=2)`.
#
# <details><summary>Hint</summary>
#
# `prototypes_` has a row for each cluster, so take `argmin(axis=1)`.
#
# </details>

# %% tags=["solution", "hide-cell"]
answer = sorted(wm.ARCA(3, m=2).fit(D).prototypes_.argmin(axis=1).tolist())
medoids = sorted(wm.FCMdd(3, m=2).fit(D).medoid_indices_.tolist())
show.say(
    f"ARCA's curves are lowest at {answer}, and FCMdd's medoids are {medoids}. Both",
    "minimise the same weighted sum, so they can differ only through their memberships.",
)

# %% [markdown]
# **3.** Fit ARCA with three clusters to the matrix `mixed`, for $m$ = 1.2, 1.5, 2, 3 and 5. Put the least of these
# values at which the memberships collapse in `answer`.
#
# <details><summary>Hint</summary>
#
# The fitted model has the attribute `collapsed_`.
#
# </details>

# %% tags=["solution", "hide-cell"]
fits = {value: wm.ARCA(3, m=value).fit(mixed) for value in (1.2, 1.5, 2, 3, 5)}
answer = min(value for value, fit in fits.items() if fit.collapsed_)
show.say(
    f"At m = {answer} the highest membership of all is {fits[answer].memberships_.max():.2f},",
    "beside 1 / C = 0.33. The groups are still in the data, but the memberships hide them.",
)
