# ---
# jupyter:
#   webmine:
#     seconds: 1
# ---

# %% [markdown]
# # 1. From a log to a recommendation
#
# A web server writes one line for every request, and knows nothing else about its visitors. **Can those lines alone
# tell us what kinds of visitor a site has, and which page someone will want next?** This chapter walks the whole way
# once, quickly. The later chapters come back to each step and ask how far it can be trusted.
#
# > **Objectives.** After this chapter you can name the five steps from a log to a recommendation, read a usage profile,
# > and say how a recommender is tested.
# >
# > **Prerequisites.** A little Python. **Time.** Ten minutes, and twenty for the exercises.
#
# Every chapter is a notebook that [you can run](../book/running.md), and starts with its parameters.
# [Change any of them](../book/rerunning.md) and the figures, the numbers in the text and the verdicts all follow.

# %% tags=["parameters"]
data = "simulated"  # a log, a folder of logs or a data set's name
timeout = "45min"  # the pause that ends a session
min_pages = 3  # sessions with fewer distinct pages are dropped; at least 1
seed = 0  # fixes every random choice; at least 0
size = 2000  # sessions to learn from; at least 10
n_clusters = 50  # the most groups of visitors to look for; at least 2
min_cardinality = 10  # a group needs this many sessions; at least 1
min_frequency = 0.25  # the weight that a page must exceed to be in a profile; from 0 to 1
top_n = 5  # pages to recommend; at least 1

# %%
import numpy as np
import pandas as pd

import webmine as wm
from webmine.compendium import plots, show
from webmine.compendium.design import Design
from webmine.compendium.experiments import open_data

sessions = open_data(data, timeout, min_pages)

# %% [markdown]
# ## Step 1: lines become sessions
#
# Many lines of a server's log say nothing about what a person chose to read. A browser that opens one page also fetches
# its images and style sheets; robots fetch everything; some requests fail. Cleaning removes these, and the home page
# too, because visitors of every kind pass through it.
#
# What remains are *page views*. One visitor's page views form a *session* for as long as no pause exceeds the timeout.
# A session of one or two pages shows little of a visitor's interests, so it is dropped as well. Outside this book, all
# of that is one call: `wm.load_sessions("access.log")`. The *ledger* accounts for every line, which is the first thing
# to check when a result looks odd.

# %%
ledger = pd.DataFrame(sessions.ledger.rows(), columns=["item", "lines"])
show.table(ledger, "What happened to each line of the log.", name="first ledger")

# %% tags=["hide-input"]
kept = sessions.ledger.kept / sessions.ledger.lines_read
show.say(
    f"Here, {kept:.0%} of the lines end up in a session.",
    f"The median session has {np.median(sessions.lengths):.0f} distinct pages.",
)


def draw_popularity(curve):
    fig, ax = plots.panels(height=2.6)
    plots.sns.lineplot(curve, x="pages", y="share", ax=ax)
    ax.set(xscale="log", xlabel="pages, most popular first")
    ax.set(ylim=(0, 1.02), ylabel="share of all page visits")
    plots.plain_ticks(ax.xaxis)
    return fig


def read_popularity(curve):
    half, pages = curve.query("share >= 0.5")["pages"].min(), curve["pages"].max()
    return (
        f"The top {half:,} of {pages:,} pages, or {half / pages:.1%}, take half of the visits."
    )


shares = np.sort(sessions.popularity)[::-1].cumsum() / sessions.popularity.sum()
ranks = np.union1d(np.geomspace(1, len(shares), 80).round(), [np.sum(shares < 0.5) + 1]).astype(
    int
)
show.figure(
    draw_popularity,
    pd.DataFrame({"pages": ranks, "share": shares[ranks - 1]}),
    "How visits fall on pages.",
    name="visits by page",
    read=read_popularity,
    alt="A curve of cumulative visits against page rank.",
)

# %% [markdown]
# ## Step 2: sessions get distances
#
# To group sessions we must say when two are alike. Counting shared pages is a start, but on a large site most pairs of
# sessions share none. Two students who read different slides of one course have everything in common except their URLs,
# the pages' addresses.
#
# The site's folders help: pages that lie close together in the tree are usually about the same thing. So two sessions
# get the better of two scores, one for shared pages and one for shared folders, and their *dissimilarity* is one minus
# that. It runs from 0, the same interests, to 1, nothing in common. [Lesson 2a](02_sessions.py) has the formulas. Here
# are three made-up sessions.

# %%
example = {
    "week 1": ["/db/week1/slide1.html", "/db/week1/slide2.html"],
    "week 2": ["/db/week2/slide1.html", "/db/week2/slide2.html"],
    "job seeker": ["/jobs/", "/jobs/apply.html"],
}
R = wm.dissimilarity(wm.Sessions.from_lists(example.values()))
table = pd.DataFrame(R, index=pd.Index(example, name="session"), columns=list(example))
show.table(table, "Dissimilarities of three sessions.", origin=show.EXAMPLE)

# %% [markdown]
# The two students share no page, yet they are only half as far from each other as from the job seeker.
#
# ## Step 3: distances reveal groups
#
# We take a run of consecutive sessions to learn from, and hold back those that came next for a test. An algorithm
# called [relational fuzzy subtractive clustering](02_rfsc.py), or RFSC {cite:p}`suryavanshi2005a`, then looks for the
# session with the most near neighbours, makes it the centre of a cluster, discounts its neighbourhood, and repeats.
#
# The clusters are *fuzzy*: a session has a degree of membership in each, because a person can come for a course and
# stay for a professor's holiday photographs. When one label is needed, a session gets its nearest centre.
#
# You will meet `Design` in most chapters. It draws the samples and, if a log is too short for them, scales the settings
# down and says so.

# %%
design = Design(sessions, [size], seed)
[(train, test)] = design.samples()
c, least = design.clusters(n_clusters, train), design.cardinality(min_cardinality)
model = wm.RFSC(c, min_cardinality=least).fit(train)
show.number("Clusters found", model.n_clusters_)


# %% tags=["hide-input"]
def draw_distances(table):
    fig, ax = plots.panels(height=4.6, layout="compressed")
    plots.matrix(table.filter(like="to ").to_numpy(), ax, bar="dissimilarity")
    for _, rows in table.groupby("cluster"):
        corner, side = (rows.index[0] - 0.5,) * 2, len(rows)
        ax.add_patch(plots.plt.Rectangle(corner, side, side, fill=False, color=plots.ORANGE))
    ax.set(xlabel="sessions, sorted by cluster", ylabel="the same sessions")
    return fig


def read_distances(table):
    values, labels = table.filter(like="to ").to_numpy(), table["cluster"].to_numpy()
    pairs, together = ~np.eye(len(table), dtype=bool), labels[:, None] == labels
    if together.all() or not (pairs & together).any():
        return "These sessions allow no comparison of one cluster with another."
    alone = float(table["resembles no centre"].mean())
    return (
        f"The mean dissimilarity is {values[pairs & together].mean():.2f} inside the frames"
        f" and {values[~together].mean():.2f} outside."
    ) + (alone >= 0.01) * (
        f" Of these sessions, {alone:.0%} resemble no centre at all. A tie goes to"
        " the first cluster, where they are the pale part of its frame."
    )


gaps = model.transform(train).min(axis=1)
order = []
for label in np.argsort(-np.bincount(model.labels_), kind="stable")[:6]:
    members = np.flatnonzero(model.labels_ == label)
    order += list(members[gaps[members].argsort(kind="stable")][:: len(members) // 20 + 1])
distances = pd.DataFrame(wm.dissimilarity(train[order]).round(2), columns=order).add_prefix(
    "to "
)
about = {
    "session": order,
    "cluster": model.labels_[order],
    "resembles no centre": gaps[order] == 1,
}
show.figure(
    draw_distances,
    pd.DataFrame(about).join(distances),
    "Dissimilarities among up to twenty sessions from each of the largest clusters."
    " Dark means alike, and a frame is a cluster.",
    name="sorted distances",
    read=read_distances,
    alt="A square matrix, sorted by cluster, with a frame around each cluster.",
)

# %% [markdown]
# ## Step 4: groups become profiles
#
# A cluster of hundreds of sessions is too much to read. Its *usage profile* keeps only the pages that many of its
# sessions hold, each with a weight: the share of those sessions that opened it. A profile reads like the reading list
# of one typical visitor, and a site's owner can usually name it at a glance.

# %%
profiles = wm.usage_profiles(train, model.labels_, min_frequency=min_frequency)
largest = sorted(filter(None, profiles), key=lambda profile: -profile.size)[:6]
cards = {f"{i}. {p.topic} ({p.size:,} sessions)": p for i, p in enumerate(largest, 1)}
show.cards(cards, "The largest profiles that are not empty.", name="first profiles")

# %% [markdown]
# ## Step 5: profiles recommend
#
# Now a new visitor arrives. We match the pages seen so far against each profile, and offer the heavy pages of the
# profiles that match. This is *model-based* recommendation {cite:p}`mobasher2002`: the profiles are the model, and the
# log itself is no longer needed.
#
# How would we know that it works? Take a session that the model has never seen, hide a fifth of its pages, and ask for
# them back. We show the first test session that gets any recommendation, whether or not that is a good one.

# %%
recommender = wm.ModelBased(model, prefit=True, min_frequency=min_frequency).fit(train)
visible, hidden = wm.hide_pages(test, random_state=seed)
lists = recommender.recommend_batch(visible, n=top_n)
k = next((k for k, urls in enumerate(lists) if urls), 0)
case = {"seen": visible[k].pages, "hidden": hidden[k].pages, "recommended": lists[k]}
rows = [(role, "\n".join(urls[:10])) for role, urls in case.items()]
pages = pd.DataFrame(rows, columns=["role", "pages"])
show.table(pages, "One test session and what it was offered.")

# %% [markdown]
# One case proves nothing, so we score every test session. Its *precision* is the share of the recommended pages that
# were hidden ones, its *recall* is the share of the hidden pages that were recommended, and its *F1* is the harmonic
# mean of the two. Each column below averages one of these over the sessions, so the mean F1 need not be the harmonic
# mean of the other two columns. A score means little alone, so we add the simplest rival there is: offer everyone the
# most popular pages.

# %%
rivals = {"Model-based": recommender, "Popularity": wm.Popularity().fit(train)}
scores = {
    name: wm.evaluate(rival, test, top_n=top_n, random_state=seed)
    for name, rival in rivals.items()
}
means = pd.DataFrame({name: rows.mean() for name, rows in scores.items()}).T
means = means[["precision", "recall", "f1"]].rename_axis("recommender")
show.table(means, f"Mean scores over {len(test):,} test sessions.", name="first scores")

# %% tags=["hide-input"]
ceiling = np.mean(2 * np.minimum(hidden.lengths, top_n) / (hidden.lengths + top_n))
gain = scores["Model-based"]["f1"] - scores["Popularity"]["f1"]
show.say(
    f"Here the profiles reach an F1 of {means['f1']['Model-based']:.3f},",
    f"and popularity {means['f1']['Popularity']:.3f}. The profiles do better on",
    f"{np.sum(gain > 0):,} of the sessions and worse on {np.sum(gain < 0):,}.",
    f"For scale: a session hides {hidden.lengths.mean():.1f} pages on average,",
    f"so even perfect lists of {top_n} would reach only {ceiling:.2f}." if ceiling < 1 else "",
)

# %% [markdown]
# ## Where the book goes from here
#
# The [six lessons](02_background.py) of chapter 2 teach each step until you can do it with a pencil. Each step also hid
# a choice. {cite:t}`ketata2009` asked how to make those choices dependably: which
# [clustering algorithm](03_clustering.py), which [recommender](04_prediction.py), which
# [profiles to keep](05_profile_criteria.py). {cite:t}`sisodia2016` asked [which dissimilarity](08_session_measures.py).
# We call these two sources *the thesis* and *the paper*, repeat their experiments, and [keep score](07_conclusions.py)
# of what holds.
#
# ## Take-aways
#
# - The chain is log, sessions, dissimilarities, clusters, profiles, recommendations. Each link discards detail to gain
#   a pattern.
# - Folders make sessions comparable even when they share no page.
# - A recommender is tested on later sessions, against a simple rival, and never on one example.

# %% [markdown]
# ## Quiz
#
# **1.** Why is the home page dropped?
#
# <details><summary>Answer</summary>
#
# Visitors of every kind open it, so it would make sessions look alike without saying anything about interests.
#
# </details>
#
# **2.** A page has weight 0.4 in a profile. What does that mean?
#
# <details><summary>Answer</summary>
#
# Four in ten of the cluster's sessions opened the page.
#
# </details>
#
# **3.** Why do the test sessions come *after* the training sessions?
#
# <details><summary>Answer</summary>
#
# A live recommender knows only the past. Interests drift, so testing on sessions from the training period would flatter
# it.
#
# </details>

# %% [markdown]
# ## Exercises
#
# **1.** Give the two students of step 2 a shared page, `/db/`. Predict whether their dissimilarity rises or falls. Then
# put its new value in `answer`, to three decimals.
#
# <details><summary>Hint</summary>
#
# Make two lists of three URLs each, and pass them to `wm.Sessions.from_lists`.
#
# </details>

# %% tags=["solution", "hide-cell"]
with_course = [["/db/", *example[name]] for name in ("week 1", "week 2")]
answer = round(wm.dissimilarity(wm.Sessions.from_lists(with_course))[0, 1], 3)
show.say(
    f"It falls from {R[0, 1]:.3f} to {answer}, which is not far. The shared page makes one",
    "of nine pairs of pages identical, and the other eight are still only half alike.",
)

# %% [markdown]
# **2.** Recommend 1, 3, 5 and 10 pages. Put the list of the four mean recalls in `answer`, to three decimals. What
# happens to precision meanwhile?
#
# <details><summary>Hint</summary>
#
# Call `wm.evaluate` as above, with `random_state=seed` and each `top_n` in turn.
#
# </details>

# %% tags=["solution", "hide-cell"]
by_length = [
    wm.evaluate(recommender, test, top_n=n, random_state=seed).mean() for n in (1, 3, 5, 10)
]
answer = [round(float(mean["recall"]), 3) for mean in by_length]
first, last = by_length[0]["precision"], by_length[-1]["precision"]
show.say(
    f"Recall goes {answer}. It cannot fall, since a longer list keeps every hit of a shorter",
    "one. But the added pages are the least likely: precision goes",
    f"from {first:.3f} to {last:.3f}.",
)

# %% [markdown]
# **3.** A live site cannot see the end of a visit. Hide the last pages instead of random ones, and put the
# recommender's mean F1 in `answer`, to three decimals. Is that task harder?
#
# <details><summary>Hint</summary>
#
# `wm.evaluate` takes `protocol="last"`. Keep `top_n=top_n`.
#
# </details>

# %% tags=["solution", "hide-cell"]
answer = round(wm.evaluate(recommender, test, top_n=top_n, protocol="last")["f1"].mean(), 3)
before = round(means["f1"]["Model-based"], 3)
show.say(
    f"F1 is {answer:.3f}, against {before:.3f} with random pages, so in this sample the task",
    "is harder." if answer < before else "is no harder.",
    "It gets hard where visits begin with popular pages and end on rare ones, which",
    "profiles lack.",
    "This data has no order, so the two differ only by chance." * (not sessions.ordered),
)
