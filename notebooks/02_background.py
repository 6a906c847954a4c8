# ---
# jupyter:
#   webmine:
#     seconds: 1
# ---

# %% [markdown]
# # 2. The methods, by hand
#
# Chapter 1 went from a log to a recommendation in five calls. **What happens inside them?** Six lessons answer that,
# and together cover chapter 2 of {cite:t}`ketata2009`, "the thesis". You need not have it at hand. This page shows how
# the lessons fit together.
#
# > **Objectives.** After this page you can name the stages of web usage mining, say which of them run while a visitor
# > waits, and find the lesson for each.
# >
# > **Prerequisites.** [Chapter 1](01_introduction.py). **Time.** Ten minutes, and about five hours for the lessons.

# %% tags=["parameters"]
data = "simulated"  # a log, a folder of logs or a data set's name
timeout = "45min"  # the pause that ends a session
min_pages = 3  # sessions with fewer distinct pages are dropped; at least 1
seed = 0  # fixes every random choice; at least 0
m = 1.2  # the fuzzifier of FCMdd and ARCA; above 1
toy_clusters = 3  # clusters to find among the eight sessions; from 2 to 8
min_frequency = 0.25  # the weight that a page must exceed to be in a profile; from 0 to 1

# %%
import pandas as pd

import webmine as wm
from webmine.compendium import examples, plots, show
from webmine.compendium.experiments import open_data

sessions = open_data(data, timeout, min_pages)

# %% [markdown]
# ## The life cycle
#
# *Web usage mining* learns from what a site's visitors do, as opposed to what its pages say or how they are linked. Its
# best-known use is *collaborative filtering*, which helps one visitor with what others did. Done directly, that means
# searching every past visit while the visitor waits. Done through a model, the heavy work happens *offline*, say once a
# night, and only a small summary is consulted *online*.


# %% tags=["hide-input"]
def draw_cycle(arrows):
    offline = ["access log", "page views", "sessions", "dissimilarities"]
    steps = {name: (0.1 + 0.26 * i, 0.88) for i, name in enumerate(offline)}
    steps |= {"fuzzy clusters": (0.88, 0.5), "usage profiles": (0.5, 0.5)}
    steps |= {"active session": (0.1, 0.12), "recommended pages": (0.5, 0.12)}
    steps |= {"validity indices": (0.88, 0.12)}
    return plots.flow(steps, arrows.to_numpy().tolist(), height=2.6)


chain = ["access log", "page views", "sessions", "dissimilarities", "fuzzy clusters"]
chain += ["usage profiles", "recommended pages"]
arrows = list(zip(chain, chain[1:], strict=False))
arrows += [("fuzzy clusters", "validity indices")]
arrows += [("active session", "recommended pages")]
show.figure(
    draw_cycle,
    pd.DataFrame(arrows, columns=["from", "to"]),
    "The life cycle of collaborative filtering. Only the two arrows into the"
    " recommended pages run online.",
    source="thesis Fig. 1",
    origin="Drawn from the thesis's description.",
    alt="A flow from the log through sessions, clusters and profiles to recommended pages.",
)

# %% [markdown]
# ## The lessons
#
# | Lesson | Question | Equations |
# |---|---|---|
# | [2a. Sessions and similarity](02_sessions.py) | What is a visit, and when are two alike? | eq. T1 to T5 |
# | [2b. Fuzzy c-means and fuzzy c-medoids](02_fcmdd.py) | How can a visit belong to several groups? | eq. T6, eq. T10 |
# | [2c. RFSC](02_rfsc.py) | Can we find the centres without a guess? | eq. T11 to T13 |
# | [2d. ARCA](02_arca.py) | Can distances serve as coordinates? | eq. T7 to T9 |
# | [2e. Validity](02_validity.py) | Is a clustering good, and is a difference real? | eq. T14 to T18 |
# | [2f. Recommending](02_recommending.py) | Which pages should a visitor be offered? | eq. T19 to T26 |
#
# Read 2a and 2b first; the others build on them. Each method comes with its idea, a picture, its formulas and their
# reasons, a few lines of code, a step that you can check with a pencil, and a case in which it fails. "Eq. T10" is
# equation 10 of the thesis, and "eq. P6" is equation 6 of {cite:t}`sisodia2016`, "the paper". The
# [notation](../book/notation.md) and the [glossary](../book/glossary.md) are there to look things up.
#
# ## One example throughout
#
# The lessons share eight made-up sessions. A, B and C follow a database course, and D, E and F a systems course. G
# follows both, F also looks at the jobs page, and H came for the jobs alone. Here is what the thesis's four algorithms
# make of them: relational fuzzy subtractive clustering (RFSC), the linearized and the robust form of fuzzy c-medoids
# (LFCMdd and RFCMdd), and the Any Relational Clustering Algorithm (ARCA).

# %%
eight = wm.Sessions.from_lists(examples.EIGHT_SESSIONS.values())
models = {
    "RFSC": wm.RFSC(toy_clusters),
    "LFCMdd": wm.LFCMdd(toy_clusters, m=m),
    "RFCMdd": wm.RFCMdd(toy_clusters, m=m),
    "ARCA": wm.ARCA(toy_clusters, m=m, random_state=seed),
}
groups = {name: examples.groups(model.fit_predict(eight)) for name, model in models.items()}
table = pd.DataFrame(groups.items(), columns=["algorithm", "clusters"])
show.table(table, "Four clusterings of eight sessions.", origin=show.EXAMPLE)
different = len(set(groups.values()))
show.say(f"The four give {different} different answers." if different > 1 else "All agree.")

# %% [markdown]
# Where they disagree, none of them has made a mistake. Each has its own idea of what a cluster is, and the lessons show
# which. The choice matters because everything after it, such as these profiles, inherits it.

# %%
profiles = wm.usage_profiles(eight, models["RFSC"].labels_, min_frequency=min_frequency)
cards = {f"{i}. {profile.topic}": profile for i, profile in enumerate(profiles, 1)}
show.cards(cards, "The usage profiles of RFSC's clusters.", origin=show.EXAMPLE)

# %% [markdown]
# ## Related work
#
# We know these works through the thesis. {cite:t}`eirinaki2003` and {cite:t}`mobasher2007` survey web mining for
# personalization. Clustering is only one way to find patterns in sessions. Others are association rules, which say that
# visitors of some pages also open another, sequential patterns, which respect order, and models with hidden factors
# {cite:p}`jin2004`. Besides recommending, the patterns serve to fetch pages in advance and to redesign a site
# {cite:p}`perkowitz1998`.
#
# ## Take-aways
#
# - Everything up to the profiles runs offline. Online, an active session meets a small model.
# - Algorithms can disagree even on eight sessions, so we need ways to judge them.

# %% [markdown]
# ## Quiz
#
# **1.** A new course opens this morning. When can the profiles first recommend its pages?
#
# <details><summary>Answer</summary>
#
# After the next offline run, and only once enough visitors have found the pages by themselves.
#
# </details>
#
# **2.** Do the validity indices affect what a visitor is offered?
#
# <details><summary>Answer</summary>
#
# Not directly, since no arrow leaves them. They help us to choose the algorithm and its parameters.
#
# </details>

# %% [markdown]
# ## Exercises
#
# **1.** How many of the four `models` put the sessions F and H into one cluster? Put the number in `answer`.
#
# <details><summary>Hint</summary>
#
# F is session 5 and H is session 7 in each model's `labels_`.
#
# </details>

# %% tags=["solution", "hide-cell"]
joined = [name for name, model in models.items() if model.labels_[5] == model.labels_[7]]
answer = len(joined)
show.say(
    f"{answer} of them: {', '.join(joined) or 'none'}. F is the only session that shares a",
    "page with H, but it is closer still to the systems course, so it can go either way.",
)

# %% [markdown]
# **2.** Each profile's weights are shares of its sessions. How many pages do RFSC's profiles hold in all if
# `min_frequency` is 0.5? Put the number in `answer`.
#
# <details><summary>Hint</summary>
#
# Call `wm.usage_profiles` again. `len(profile)` counts a profile's pages.
#
# </details>

# %% tags=["solution", "hide-cell"]
strict = wm.usage_profiles(eight, models["RFSC"].labels_, min_frequency=0.5)
answer = sum(len(profile) for profile in strict)
show.say(
    f"They hold {answer} pages, against {sum(map(len, profiles))} above. A page must now",
    "be in more than half of a cluster's sessions, so exactly half is not enough.",
)
