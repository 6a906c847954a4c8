# ---
# jupyter:
#   webmine:
#     seconds: 1
# ---

# %% [markdown]
# # 2f. Recommending
#
# A visitor has opened two pages, and the site has a moment to suggest a few more. The log holds thousands of earlier
# visits. **How do we turn what others did into a list for this visitor, and how do we score the list?** We meet three
# answers to the first question, which trade accuracy against time.
#
# > **Objectives.** After this lesson you can build a usage profile, score pages by hand as the model-based and the
# > memory-based recommender do, explain how Fuzzy Hybrid combines the two, and compute and criticise the scores of a
# > list.
# >
# > **Prerequisites.** Lessons [2a](02_sessions.py) and [2c](02_rfsc.py). **Time.** An hour.

# %% tags=["parameters"]
data = "simulated"  # a log, a folder of logs or a data set's name
timeout = "45min"  # the pause that ends a session
min_pages = 3  # sessions with fewer distinct pages are dropped; at least 1
seed = 0  # fixes every random choice; at least 0
size = 2000  # sessions to learn from; at least 10
n_clusters = 50  # clusters to find in that sample; at least 2
min_frequency = 0.25  # the weight that a page must exceed to be in a profile; from 0 to 1
top_n = 5  # pages to recommend; at least 1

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
# A site could recommend by rules that someone wrote, or by comparing the texts of its pages. *Collaborative filtering*
# needs neither. It assumes that people who agreed so far will go on agreeing: find earlier visitors like this one, and
# offer what they read.
#
# The pages that the visitor has seen so far are the *active session*, $S$. Every recommender gives each page a score,
# and lists the best few that the visitor has not seen, the *top N*. Our visitor, on the site of the eight sessions, has
# seen `/db/` and `/db/notes/1`.

# %%
eight = wm.Sessions.from_lists(examples.EIGHT_SESSIONS.values())
pages, V = pd.Index(eight.pages, name="page"), eight.matrix.toarray()
seen = ["/db/", "/db/notes/1"]
active = pages.isin(seen).astype(float)

# %% [markdown]
# ## Memory-based filtering: ask the neighbours
#
# The direct way keeps every past session in memory. It compares the active session with each, by eq. T2, and takes the
# most similar as its *neighbours*. Each neighbour votes for all its pages, and a vote weighs as much as the neighbour's
# similarity $S_k$:
#
# $$
# \text{score}(p) = \sum_{k \in \text{neighbours}} S_k\, V_{kp}.
# $$
#
# Divide that by the sum of the similarities, which changes no ranking, and it is a weighted share: how many of the
# visitors like this one opened page $p$? So the score estimates the chance that our visitor wants the page. With few
# neighbours the estimate is noisy, and with very many it drifts towards what everyone reads.
#
# Two details decide whether this works on a busy site, where many sessions are exact copies of each other. The most
# similar sessions are then copies of the visitor's own, which have nothing new to offer. If they took all the places,
# the list would be empty. So a session that holds no page beyond the visitor's is never a neighbour. And the copies of
# any other session share one place, though all of them vote.

# %%
show.source(eq.memory_based_scores)

# %% [markdown]
# By hand, with three neighbours: A holds both of the visitor's pages among its three, so its cosine is
# $2 / \sqrt{6} = 0.816$. B and C each get a folder score of 0.667, and G comes fourth. All three neighbours hold
# `/db/notes/2`, which scores $0.816 + 0.667 + 0.667 = 2.15$. Only B and C hold `/db/exams/1`, which scores 1.33.

# %%
similarities = np.array([eq.session_similarity(seen, urls) for urls in eight])
votes = eq.memory_based_scores(active, V, similarities, k=3)
best = eq.top_pages(votes, active, n=5)
table = pd.DataFrame({"score": votes}, pages).iloc[best]
show.table(table, "The memory-based list.", origin=show.EXAMPLE)

# %% [markdown]
# The catch is time. Each request compares the visitor with all $N$ sessions, while the visitor waits, and $N$ grows
# every day.
#
# ## Usage profiles: summarise first
#
# The opposite way does the heavy work beforehand. Cluster the sessions, give each to its nearest prototype, and sum up
# every cluster $C_a$ by how often its sessions hold each page:
#
# $$
# f_j^a = \frac{|\{k \in C_a : V_{kj} = 1\}|}{|C_a|}. \tag{T25}
# $$
#
# This *frequency*, or weight, is the chance that a session drawn from the cluster holds page $j$. Most frequencies are
# tiny, and reflect one member's detour. The *usage profile* (UP) keeps the pages above a threshold:
#
# $$
# UP_a = \{\, (url_j,\ f_j^a) : f_j^a > \mathrm{MIN\_F} \,\}. \tag{T26}
# $$
#
# Take the clusters ABC, DEFG and H, and the thesis's threshold of 0.25. Two of A, B and C hold `/db/`, so it weighs
# 2/3. In DEFG only G holds it. One in four does not *exceed* the threshold, so it is left out.

# %%
clusters = {"ABC": [0, 1, 2], "DEFG": [3, 4, 5, 6], "H": [7]}
profiles = np.array([eq.usage_profile(V[rows], 0.25) for rows in clusters.values()])
cards = {
    name: {url: weight for url, weight in zip(pages, row, strict=True) if weight}
    for name, row in zip(clusters, profiles, strict=True)
}
show.cards(cards, "Three usage profiles.", origin=show.EXAMPLE)

# %% [markdown]
# ## Model-based filtering: ask the profiles
#
# The profiles are the *model*, and the sessions can now be thrown away {cite:p}`mobasher2002`. To see how well the
# active session fits a profile $C$, take the cosine between them. It is eq. T4 with weights on one side, where $S_k$ is
# now 1 if the visitor has seen page $k$:
#
# $$
# \mathrm{match}(S, C) = \frac{\sum_k f_k^C S_k}{\sqrt{\sum_k S_k^2\ \sum_k (f_k^C)^2}}. \tag{T20}
# $$
#
# A page deserves a place if it is heavy in a profile *and* that profile matches. A product says "and", since it is 0 if
# either part is. The square root makes it a geometric mean, on the same scale as its parts:
#
# $$
# \mathrm{Rec}(S, p) = \sqrt{f_p^C \times \mathrm{match}(S, C)}. \tag{T19}
# $$
#
# A page in several profiles takes its highest score. A request now costs one cosine for each profile, however long the
# log is.

# %%
show.source(eq.usage_profile, eq.match, eq.model_based_scores)

# %% [markdown]
# By hand: the visitor's two pages weigh 2/3 each in the profile ABC, so the numerator is 4/3. The squares of the
# profile's weights sum to 7/3, so the match is $(4/3) / \sqrt{2 \cdot 7/3} = 0.617$. The other profiles do not match at
# all. `/db/notes/2` has weight 1 and scores $\sqrt{0.617} = 0.786$, and `/db/exams/1` scores
# $\sqrt{0.617 \cdot 2/3} = 0.641$.

# %%
scores = eq.model_based_scores(active, profiles)
table = pd.DataFrame({"score": scores}, pages).iloc[eq.top_pages(scores, active, n=5)]
show.table(table, "The model-based list.", origin=show.EXAMPLE)

# %% [markdown]
# **Where it fails.** The summary has lost whatever is rare. A page below the threshold in every cluster can never be
# recommended, and a visitor who has seen only such pages matches nothing and gets no list. It has also lost which pages
# go together *within* a cluster. Everyone who matches only one profile is offered its pages in the same order.
#
# ## Fuzzy Hybrid: let the clusters find the neighbours
#
# Fuzzy Hybrid {cite:p}`suryavanshi2005b` keeps the sessions and their votes, and uses the clusters only as an index, to
# avoid comparing the visitor with everyone. It rests on one observation: two similar sessions are at similar distances
# from a prototype, so they have similar memberships. The memberships of all past sessions are known in advance, and the
# visitor's cost only $C$ comparisons.
#
# ```text
# beforehand:
#     cluster the sessions, and sort each cluster's members by membership
# for an active session:
#     compute its memberships, and take the K nearest clusters
#     share a budget of candidates among them, in proportion to those memberships
#     from each, take the members whose membership is closest to the visitor's
#     compute the true similarity of these candidates only
#     let the most similar ones vote, as in memory-based filtering
# ```
#
# For example, a visitor with the memberships 0.6, 0.3 and 0.1 and a budget of 50 takes 30, 15 and 5 candidates from the
# three clusters. From the first it takes the 30 members whose own membership is nearest to 0.6, not the 30 strongest.
# What a small cluster cannot supply goes to the nearest one that has members left. On a real site, up to half of the
# budget is first given to those clusters' most repeated sessions, since they carry the most votes.
#
# The thesis describes the method in one paragraph, so the budget, $3 \sqrt{N}$ by default, and its sharing are
# [our reading](../book/errata.md). With no limit on clusters or candidates, the result is exactly that of memory-based
# filtering.

# %%
show.source(eq.hybrid_quotas, eq.hybrid_candidates)

# %% [markdown]
# In the plane we can see which candidates that picks. The star is the visitor.

# %%
points = examples.crowds([(2, 2, 0.9, 90), (7, 1.8, 0.9, 60), (5, 5.5, 0.9, 50)])
visitor = np.array([[3.2, 2.4]])
model = wm.RFSC(3).fit(cdist(points, points))
centres = points[model.medoid_indices_]
own = model.memberships(cdist(visitor, centres))[0]
nearest = cdist(visitor, points)[0].argsort()[:10]
chosen = {
    budget: eq.hybrid_candidates(own, model.memberships_, model.labels_, 3, budget)
    for budget in (15, 40, 100)
}

# %% tags=["hide-input"]
everyone = examples.plane_table(points, centres=centres)
frames = [
    everyone.assign(
        budget=budget,
        candidate=everyone.index.isin(candidates),
        near=everyone.index.isin(nearest),
    )
    for budget, candidates in chosen.items()
]


def draw_candidates(frame):
    fig, ax = plots.panels(height=5)
    looks = {
        "kind == 'point'": {"color": "0.8", "s": 16, "label": "others"},
        "candidate": {"color": plots.BLUE, "s": 26, "label": "candidates"},
        "near": {"color": "none", "edgecolor": plots.RED, "s": 80, "label": "ten nearest"},
        "kind == 'centre'": {"color": "black", "s": 170, "marker": "+"},
    }
    for rows, look in looks.items():
        ax.scatter("x", "y", data=frame.query(rows), **{"label": "_"} | look)
    ax.scatter(*visitor.T, marker="*", s=200, color=plots.ORANGE, edgecolor="black")
    found = len(frame.query("candidate and near"))
    ax.set(
        xlabel="x", ylabel="y", aspect="equal", title=f"{found} of the ten nearest are found"
    )
    plots.move_legend(ax)
    return fig


examples.slider(
    draw_candidates,
    pd.concat(frames),
    "budget",
    "Fuzzy Hybrid's candidates among 200 points. A cross is a centre.",
    alt="The candidates form a ring around the nearest centre, through the visitor.",
)

# %% [markdown]
# **Where it fails.** The candidates form a *ring* around the centre, and not a ball around the visitor. A membership
# says how far a session is from the prototype, but not in which direction. Similar sessions have similar memberships,
# but the converse is false, so much of a small budget is spent on the far side of the ring, or on the far edge of
# another cluster. The true similarities then weed those out, but cannot bring back a neighbour that was never a
# candidate.
#
# ## Scoring a list
#
# We cannot ask past visitors what they would have liked. So we take later sessions, which the recommender has never
# seen, *hide* a fifth of the pages of each, and show it the rest. A recommended page that was hidden is a *hit*. Two
# shares follow:
#
# $$
# \text{recall} = \frac{|\text{recommended} \cap \text{hidden}|}{|\text{hidden}|}, \tag{T22}
# $$
#
# $$
# \text{precision} = \frac{|\text{recommended} \cap \text{hidden}|}{|\text{recommended}|}. \tag{T23}
# $$
#
# Either alone is easy to cheat. Recommend the whole site, and recall is 1. Recommend only your one safest page, and
# precision is at its best. Their harmonic mean stays near the smaller of the two, so it is high only if both are:
#
# $$
# F1 = \frac{2 \times \text{recall} \times \text{precision}}{\text{recall} + \text{precision}}. \tag{T21}
# $$
#
# The thesis uses two more scores. The *mean absolute error* (MAE) runs over the $n$ pages that are recommended or
# hidden, with $f_i = 1$ for a recommended page and $y_i = 1$ for a hidden one:
#
# $$
# MAE = \frac{1}{n} \sum_{i=1}^{n} |f_i - y_i|. \tag{T24}
# $$
#
# Every page but a hit is an error, and lower is better. The *R measure* is recall divided by the length of the list.
# Neither adds much. For one session, $MAE = 1 - F1 / (2 - F1)$, and when all lists are full, R is recall over a
# constant.
#
# These scores ignore the order of the list, though visitors read from the top. Today's literature therefore reports
# three others. The *hit rate* is the share of lists with any hit. The *reciprocal rank* is 1 over the place of the
# first hit, and its mean is called MRR. *Normalised discounted cumulative gain* (NDCG) gives a hit at place $r$ the
# worth $1 / \log_2(r + 1)$, and divides the sum by that of a perfect list.
#
# By hand: two pages are hidden, and a list of five finds one of them, in second place. Recall is 1/2, precision is 1/5,
# and F1 is 2/7. Six pages are in either set and five are errors, so MAE is 5/6. R is 1/10, the reciprocal rank is 1/2,
# and NDCG is $0.631 / (1 + 0.631) = 0.39$.

# %%
show.source(eq.recall, eq.precision, eq.f1, eq.mae)

# %% [markdown]
# Each score is computed for each test session, and then averaged. It matters which pages are hidden, which we call the
# *protocol*. The thesis hides them at random, so the recommender may see a visit's end and guess its middle. A live
# site faces the harder task of guessing the *last* pages, or the very *next* click. And under any protocol, a good page
# that the visitor never found counts as a miss.
#
# ## On the book's data
#
# A score means nothing without a *baseline*, a method so simple that any other must beat it. The simplest offers
# everyone the most popular pages. A stronger one is the *sequence and time aware neighbourhood* (STAN). It is
# memory-based filtering with the cosine, but three things fade: the visitor's earlier clicks, older sessions, and those
# pages of a neighbour that lie many clicks from the last page that the two share. It is made for the next click, so we
# try two protocols.

# %%
design = Design(sessions, [size], seed)
[(train, test)] = design.samples()
clusterer = wm.RFSC(design.clusters(n_clusters, train)).fit(train)
recommenders = {
    "Popularity": wm.Popularity(),
    "Model-based": wm.ModelBased(clusterer, prefit=True, min_frequency=min_frequency),
    "Fuzzy Hybrid": wm.FuzzyHybrid(clusterer, prefit=True),
    "Memory-based": wm.MemoryBased(),
    "STAN": wm.STAN(),
}

# %%
rows = []
for name, method in recommenders.items():
    method.fit(train)
    hidden = wm.evaluate(method, test, top_n=top_n, random_state=seed).mean()
    rows.append({"recommender": name, "F1": hidden["f1"], "NDCG": hidden["ndcg"]})
    if sessions.ordered:
        clicks = wm.evaluate(method, test, top_n=top_n, protocol="next").mean()
        rows[-1] |= {"next: hit rate": clicks["hit"], "next: MRR": clicks["reciprocal_rank"]}


# %% tags=["hide-input"]
def read_scores(table):
    best = table.set_index("recommender").idxmax()
    hidden = f"With pages hidden at random, {best['F1']} has the highest F1."
    if "next: MRR" not in best:
        return f"{hidden} This data has no order, and so no next click."
    return f"{hidden} For the next click, {best['next: MRR']} has the highest MRR."


caption = f"Mean scores of lists of {top_n}, over {len(test):,} test sessions."
show.table(pd.DataFrame(rows), caption, name="five recommenders", read=read_scores)

# %% [markdown]
# This is one sample, so it shows how to measure and settles nothing. [Chapter 4](04_prediction.py) repeats the
# comparison with tests and with stronger rivals.
#
# ## Related work
#
# We know these works through the thesis. Collaborative filtering began with Tapestry {cite:p}`goldberg1992`, and
# GroupLens {cite:p}`resnick1994` made it automatic. {cite:t}`breese1998` compared memory-based and model-based
# algorithms, and {cite:t}`sarwar2002` used clusters to make the search for neighbours scale. Profiles as a model, and
# the R measure, come from {cite:t}`mobasher2002`. {cite:t}`herlocker2004` review how to evaluate a recommender, and
# what accuracy leaves out, such as novelty. Profiles were long judged only by reading them;
# [chapter 5](05_profile_criteria.py) gives that judgement formulas.
#
# ## Take-aways
#
# - Memory-based filtering lets the most similar sessions vote. It is accurate, and its cost grows with the log.
# - A usage profile is a cluster's frequent pages. Model-based filtering consults only profiles, so it is fast and
#   misses what is rare.
# - Fuzzy Hybrid uses memberships to pick a few candidates, and lets the best of those vote.
# - Test on later sessions with hidden pages, name the protocol, and always show a baseline.

# %% [markdown]
# ## Quiz
#
# **1.** A list of five pages finds the only hidden page. What is F1?
#
# <details><summary>Answer</summary>
#
# Recall is 1 and precision 1/5, so F1 is 1/3. No list of five can do better, which is why F1 scores look low.
#
# </details>
#
# **2.** Would the model-based lists change without the square root in eq. T19?
#
# <details><summary>Answer</summary>
#
# No. The root keeps the order of the scores. It would matter only if scores were compared with a threshold.
#
# </details>
#
# **3.** Which of the three recommenders can offer a page that only one past session holds?
#
# <details><summary>Answer</summary>
#
# Memory-based filtering can, and so can Fuzzy Hybrid if that session is a candidate. The model-based one cannot, unless
# the session's cluster is so small that one member exceeds the threshold.
#
# </details>

# %% [markdown]
# ## Exercises
#
# **1.** Another visitor has seen only `/os/labs/1`. Work out on paper the model-based score of `/os/`, from the three
# profiles. Put it in `answer`, to three decimals.
#
# <details><summary>Hint</summary>
#
# Only DEFG matches. Its weights are 0.75, 0.75, 0.5 and 0.5.
#
# </details>

# %% tags=["solution", "hide-cell"]
lab = pages.isin(["/os/labs/1"]).astype(float)
answer = round(eq.model_based_scores(lab, profiles)[pages.get_loc("/os/")], 3)
show.say(
    f"The match is 0.75 over the root of 1.625, or {eq.match(lab, profiles[1]):.3f}.",
    f"The page weighs 0.75, and the root of their product is {answer}.",
)

# %% [markdown]
# **2.** One test session has recall 1 and precision 0.2. Another has recall 0.2 and precision 1. Take the F1 of their
# mean recall and mean precision, and subtract the mean of their two F1 scores. Put the difference in `answer`, to three
# decimals.
#
# <details><summary>Hint</summary>
#
# Use eq. T21 three times.
#
# </details>

# %% tags=["solution", "hide-cell"]
each = 2 * 1 * 0.2 / (1 + 0.2)
of_means = 2 * 0.6 * 0.6 / (0.6 + 0.6)
answer = round(of_means - each, 3)
show.say(
    f"Each session has F1 = {each:.3f}, but the means give {of_means:.3f}, which is {answer}",
    "more. So a table's mean F1 cannot be computed from its other two columns.",
)

# %% [markdown]
# **3.** What share of the pages in `train` can the fitted model-based recommender ever offer? Put it in `answer`, to
# three decimals.
#
# <details><summary>Hint</summary>
#
# `recommenders["Model-based"].profiles_` is a list of profiles, and a profile maps URLs to weights.
#
# </details>

# %% tags=["solution", "hide-cell"]
offered = {url for profile in recommenders["Model-based"].profiles_ for url in profile}
answer = round(len(offered) / len(train.pages), 3)
show.say(
    f"The profiles hold {len(offered):,} of {len(train.pages):,} pages, a share of {answer}.",
    "A hidden page outside them is a certain miss, however long the list.",
)
