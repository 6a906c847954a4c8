# ---
# jupyter:
#   webmine:
#     seconds: 2
# ---

# %% [markdown]
# # 2a. Sessions and similarity
#
# A clustering algorithm needs objects, and a number that says how unlike two of them are. A web server's log offers
# neither: it is a list of requests, most of which no person chose to make. **How do requests become visits, and when
# are two visits alike?** Every later result rests on the answers, so it pays to know where they are guesses.
#
# > **Objectives.** After this lesson you can read a line of a log, say why cleaning keeps or drops it, cut page views
# > into sessions, compute the dissimilarity of two sessions by hand, and name a kind of site on which that measure
# > fails.
# >
# > **Prerequisites.** [Chapter 1](01_introduction.py); sums and square roots. **Time.** Forty minutes.

# %% tags=["parameters"]
data = "simulated"  # a log, a folder of logs or a data set's name
timeout = "45min"  # the pause that ends a session
min_pages = 3  # sessions with fewer distinct pages are dropped; at least 1
seed = 0  # fixes every random choice; at least 0

# %%
import numpy as np
import pandas as pd

import webmine as wm
from webmine import equations as eq
from webmine.compendium import examples, plots, published, show
from webmine.compendium.experiments import open_data, page_views
from webmine.sessions import sessionize

sessions = open_data(data, timeout, min_pages)

# %% [markdown]
# ## What a log records
#
# Each time a browser asks for a file, the server appends a line such as this one:
#
# ```text
# 192.0.2.7 - - [16/Jun/2004:20:06:11 -0400] "GET /db/ HTTP/1.1" 200 6837
# ```
#
# From the left, it holds the *host* that asked, two fields for a login name that are nearly always empty, the time with
# its zone, the request, a *status* and the number of bytes sent. The request names a method and a URL (uniform resource
# locator), here just the path of a file on the site. The method `GET` means "send me this". Status 200 is a success,
# 304 says that the browser's own copy is still good, 301 sends the browser elsewhere, and 404 means that there is no
# such file. Most servers today add the page that linked here and the *user agent*, the name that the browser gives
# itself.
#
# Notice what is missing. The log does not say who the person was, what they wanted, whether they found it, or when they
# left. {cite:t}`ketata2009`, "the thesis" from here on, prints three seconds of a university department's log. We have
# replaced its hosts, and added what becomes of each line.

# %% tags=["hide-input"]
lines = published.table("thesis-figure-2")
image, redirect = lines["url"].str.endswith(".gif"), lines["status"] == 301
lines["fate"] = np.select([redirect, image], ["redirected", "not a page"], "page view")
lines["time"] = lines["time"].str.extract(r":(\S+)")
caption = "A few lines of an access log, from 16 June 2004."
show.table(lines, caption, source="thesis Fig. 2", name="thesis Fig. 2", origin=show.PUBLISHED)
show.say(f"Of {len(lines)} requests, {(lines['fate'] == 'page view').sum()} are page views.")

# %% [markdown]
# ## Cleaning: what did a person choose?
#
# One click opened the course page, and the browser then fetched a dozen images on its own. If we kept those, any two
# readers of that page would seem to share a dozen interests. *Cleaning* keeps only *page views*: the successful
# requests for a page that a person chose to open. It asks four questions of each line.
#
# 1. **Did it succeed?** Only a `GET` that was answered with a status from 200 to 299, or with 304, showed anything. A
#    redirect is followed by a second request, which is the one that counts.
# 2. **Is it a page?** Images, styles, scripts and downloads are known by their extension, or by their content type
#    where that is logged. Some hide behind an ordinary name, and give themselves away by timing: they nearly always
#    arrive within two seconds of a page.
# 3. **Was it a person?** A robot may name itself in the user agent, ask for `/robots.txt`, or read faster than anyone
#    can. It follows every link, so it has no interests to discover.
# 4. **Does it tell visitors apart?** Visitors of every kind open the home page, so it is dropped.
#
# The thesis names these four kinds; the tests for them are ours. Cleaning also gives each page one name. The query
# after a `?` is cut off, and `/db`, `/db/` and `/db/index.html` count as one page. [Your own log](../book/your_log.md)
# has the rules in full, with the options that overrule them.
#
# ## Sessions: where does a visit end?
#
# A *visitor* is a host, together with its user agent where that is logged. This is a guess: a whole office may share
# one address, and a phone changes its address on the way to work. Where a visit ends is a second guess. We sort a
# visitor's page views by time, and start a new *session* after every pause that is longer than the *timeout*:
#
# ```text
# for each visitor:
#     for each of their page views, oldest first:
#         if it is the first, or the pause before it exceeds the timeout:
#             start a new session
#         add the page to the current session
# drop every session with fewer than min_pages distinct pages
# ```
#
# The timeout limits a pause, not the length of the visit: someone who clicks every ten minutes all day has one session.
# The thesis waits 45 minutes, and drops sessions of one or two pages, which show too little of anyone's interests. Move
# the slider to cut one made-up student's morning in different ways.

# %% tags=["hide-input"]
minutes = np.array([0, 3, 7, 10, 24, 28, 32, 68, 72, 75, 80, 160, 164, 167, 171, 175])
pauses = np.diff(minutes, prepend=0)
morning = pd.concat(
    pd.DataFrame({"timeout": limit, "minute": minutes, "session": np.cumsum(pauses > limit)})
    for limit in (2, 10, 30, 45, 120)
)


def draw_morning(views):
    fig, ax = plots.panels(height=1.7)
    for _, times in views.groupby("session")["minute"]:
        ax.axvspan(times.min() - 1, times.max() + 1, color=plots.SKY, alpha=0.4, lw=0)
    ax.plot(views["minute"], np.zeros(len(views)), "o", color="black", markersize=4)
    ax.set(xlabel="minutes since the first click", yticks=[])
    ax.set_title(f"sessions: {views['session'].nunique()}")
    return fig


examples.slider(
    draw_morning,
    morning,
    "timeout",
    "A dot is a page view and a band is a session. The timeout is in minutes.",
    alt="Sixteen page views on a time line, in four bursts.",
)

# %% [markdown]
# Too short a timeout cuts a slow reader's visit into scraps, which are then dropped for being short. Too long a one
# glues unrelated errands together. No value is right for everyone, so the useful question is how much the choice
# matters on the log at hand.


# %% tags=["hide-input"]
def draw_counts(counts):
    fig, ax = plots.panels(height=2.8)
    plots.lines(counts, "timeout in minutes", "sessions", "which", ax=ax)
    ax.set(xscale="log", ylim=(0, None))
    plots.plain_ticks(ax.xaxis)
    return fig


def read_counts(counts):
    kept = counts.query("which == 'kept'").set_index("timeout in minutes")["sessions"]
    return (
        f"A timeout of 1 minute keeps {kept[1]:,} sessions, one of 45 minutes keeps"
        f" {kept[45]:,}, and one of two hours {kept[120]:,}."
    )


views, counts = page_views(data)[0], None
if views.given or not views.timed:
    show.say("This data came as ready-made sessions, so no timeout applies to it.")
else:
    rows = []
    for limit in (1, 3, 10, 20, 45, 120, 480):
        lengths = sessionize(views, timeout=f"{limit}min", min_pages=1).lengths
        rows += [(limit, "all, however short", len(lengths))]
        rows += [(limit, "kept", int(np.sum(lengths >= min_pages)))]
    counts = pd.DataFrame(rows, columns=["timeout in minutes", "which", "sessions"])
show.figure(
    draw_counts,
    counts,
    "Sessions by timeout, before and after the short ones are dropped.",
    name="timeouts",
    read=read_counts,
    alt="Two curves of the number of sessions against the timeout.",
)

# %% [markdown]
# Where the upper curve is flat, few pauses have that length, and the exact timeout hardly matters. The lower one can go
# either way: cutting a long visit may give two that are kept, and cutting a short one gives none.
#
# The thesis now forgets the order of the clicks, and how long each page was read. A session is just a set of pages. All
# sessions together form a matrix $V$ with a row for each session and a column for each page, where $V_{ki} = 1$ if
# session $k$ holds page $i$, and 0 otherwise. The lessons share eight made-up sessions, few enough to check with a
# pencil. Their site has a database course, a systems course and a jobs section. G is a student of both courses, and F
# looks for a job after the lab.

# %%
eight = examples.EIGHT_SESSIONS
names = pd.Index(eight, name="session")
pages = pd.DataFrame({"pages": ["  ".join(urls) for urls in eight.values()]}, names)
show.table(pages, "The eight sessions.", origin=show.EXAMPLE)

# %% [markdown]
# ## When are two pages alike?
#
# A real site has thousands of pages and a session has a handful, so most pairs of sessions share no page at all. To see
# that two students follow the same course although they read different slides, we need to know which *pages* are alike.
# The log holds no page's text, but it holds its path, and whoever built the site put related pages into the same
# folder. Paths form a tree.

# %% tags=["hide-input"]
tree = {"/": (0.58, 0.93), "db": (0.36, 0.66), "os": (0.82, 0.66)}
tree |= {"db/notes": (0.2, 0.38), "db/exams": (0.55, 0.38), "os/exams": (0.82, 0.38)}
tree |= {"db/notes/1": (0.09, 0.08), "db/notes/2": (0.31, 0.08)}
tree |= {"db/exams/1": (0.55, 0.08), "os/exams/1": (0.82, 0.08)}
edges = [(path.rpartition("/")[0] or "/", path) for path in tree if path != "/"]
show.figure(
    lambda links: plots.flow(tree, links.to_numpy().tolist(), height=2.6),
    pd.DataFrame(edges, columns=["folder", "holds"]),
    "Part of the site as a tree. Pages are alike if their paths part late.",
    origin=show.EXAMPLE,
    alt="A tree whose root holds db and os, which hold notes and exams.",
)

# %% [markdown]
# Write $|url_i|$ for the number of segments in the path of page $i$, so that `/db/notes/1` has three. Write
# $|url_i \cap url_j|$ for the number of *leading* segments that two paths share, which is how far they run together
# from the root. The similarity of two pages {cite:p}`nasraoui2000` is the shared part of the longer path:
#
# $$
# SU_{ij} = \min\left(1,\ \frac{|url_i \cap url_j|}{\max(1,\ \max(|url_i|, |url_j|) - 1)}\right) \tag{T1}
# $$
#
# The tag T1 means equation 1 of the thesis. Read it from the inside out. The $-1$ forgives the last segment, the file's
# name, so that two pages in one folder are fully similar. The $\max(1, \cdot)$ avoids a division by zero at the top of
# the tree, and the $\min(1, \cdot)$ keeps the result from exceeding 1.
#
# By hand: `/db/notes/1` and `/db/exams/1` run together for one segment, and the longer path has three, so their
# similarity is $1 / (3 - 1) = 1/2$. `/db/exams/1` and `/os/exams/1` part at once and get 0. That they end alike counts
# for nothing. The module `webmine.equations` holds each formula as a few plain lines, and the library's fast code is
# tested against them.

# %%
show.source(eq.url_similarity)

# %%
urls = ["/db/", "/db/notes/1", "/db/notes/2", "/db/exams/1", "/os/exams/1"]
SU = [[eq.url_similarity(a, b) for b in urls] for a in urls]
SU = pd.DataFrame(SU, pd.Index(urls, name="page"), urls)
show.table(SU, "The similarities of five pages.", origin=show.EXAMPLE)

# %% [markdown]
# ## When are two sessions alike?
#
# There are two natural answers. The first draws one page at random from each session, and asks how similar the two are
# on average:
#
# $$
# S^\alpha_{kl} = \frac{\sum_i \sum_j V_{ki} V_{lj}\, SU_{ij}}{\sum_i V_{ki} \sum_j V_{lj}} \tag{T3}
# $$
#
# The sums run over all pages of the site, but $V_{ki} V_{lj}$ is 1 only if page $i$ is in session $k$ and page $j$ is
# in session $l$. So the numerator adds up the similarities of all such pairs, and the denominator counts them. We call
# this the *folder score*.
#
# The second answer ignores the tree, and counts the pages that both sessions hold. Long sessions share more pages by
# chance, so the count is divided by the geometric mean of the two lengths:
#
# $$
# S^\beta_{kl} = \frac{\sum_i V_{ki} V_{li}}{\sqrt{\sum_i V_{ki} \sum_j V_{lj}}} \tag{T4}
# $$
#
# This is the *cosine* of the angle between two rows of $V$. The numerator is their dot product, and since
# $V_{ki}^2 = V_{ki}$, the denominator is the product of their Euclidean lengths.

# %%
show.source(eq.mean_url_similarity, eq.cosine)

# %% [markdown]
# Each score has a blind spot. The cosine gives 0 to two readers of different pages in one folder. The folder score is
# unkind to anyone with several interests. Compare G with an exact copy of G: half of the sixteen pairs join a database
# page to a systems page and score 0, and the mean comes to only $6/16$. The cosine of the same pair is 1. Since each
# score errs by being too *low*, the thesis takes the larger,
#
# $$
# S_{kl} = \max(S^\alpha_{kl},\ S^\beta_{kl}), \tag{T2}
# $$
#
# and turns it into a *dissimilarity*, which is 0 for the same interests and 1 for nothing in common:
#
# $$
# R_{kl} = 1 - S_{kl}. \tag{T5}
# $$
#
# ### One pair by hand
#
# Take A and C. They share two of their three pages, so the cosine is $2 / \sqrt{3 \cdot 3} = 0.667$. Of their nine
# pairs of pages, four lie within `/db/notes` and score 1. The other five share only `db`, and score 1/2. The folder
# score is $(4 + 2.5) / 9 = 0.722$. That is the larger, so $R_{AC} = 0.278$.

# %%
folder_score = eq.mean_url_similarity(eight["A"], eight["C"])
cosine = eq.cosine(eight["A"], eight["C"])
R = wm.dissimilarity(wm.Sessions.from_lists(eight.values()))
show.say(
    f"The folder score is {folder_score:.3f} and the cosine {cosine:.3f}.",
    f"The library's dissimilarity is {R[0, 2]:.3f}.",
)

# %% tags=["hide-input"]
show.figure(
    lambda table: plots.heat(table.set_index("session"), "dissimilarity"),
    pd.DataFrame(R, names, list(eight)).reset_index(),
    "The matrix R of the eight sessions. Pale means alike.",
    origin=show.EXAMPLE,
    alt="An eight by eight heat map with two pale blocks on its diagonal.",
)

# %% [markdown]
# The two courses show as pale blocks. G is equally near to B and to E, and H resembles only F. This matrix is all that
# the algorithms of the next three lessons get to see. They are called *relational*, because they work from relations
# between pairs, with no coordinates.
#
# ## Where the measure fails
#
# We will often call $R$ a distance, but it is no *metric*: it breaks two rules that distances on a map obey. Different
# sessions can be at distance 0, and a detour by way of a third session can be shorter than the direct way. An algorithm
# for sessions may rely on neither rule.
#
# The deeper risk is that the measure believes the folders. Here is one pair of visitors, a cook and a cyclist, on three
# sites that differ only in how their pages are named.

# %%
sites = {
    "a folder per topic": (["/food/soup", "/food/pie"], ["/bike/tyre", "/bike/gear"]),
    "one folder": (["/posts/soup", "/posts/pie"], ["/posts/tyre", "/posts/gear"]),
    "folders by year": (["/2023/soup", "/2024/pie"], ["/2023/tyre", "/2024/gear"]),
}
apart = {site: 1 - eq.session_similarity(*pair) for site, pair in sites.items()}
table = pd.Series(apart, name="dissimilarity").rename_axis("site").reset_index()
show.table(table, "How far the cook is from the cyclist.", origin=show.EXAMPLE)

# %% [markdown]
# On a blog that keeps all posts in one folder, everyone is at distance 0 from everyone, and no algorithm can find a
# group. Folders by year are worse in a way, since the groups will look fine and mean nothing. On such sites use the
# cosine alone, which is `measure="bss"`, for binary session similarity. So before clustering any log, look at its
# dissimilarities.


# %% tags=["hide-input"]
def draw_pairs(shares):
    fig, ax = plots.panels(height=2.6)
    plots.sns.barplot(shares, x="share of pairs", y="dissimilarity", color=plots.BLUE, ax=ax)
    return fig


def read_pairs(shares):
    zero, *_, one = shares["share of pairs"]
    return f"{zero:.1%} of the pairs are at distance 0, and {one:.1%} tie at 1."


sample = sessions[:: len(sessions) // 500 + 1]
pairs = wm.dissimilarity(sample)[np.triu_indices(len(sample), 1)]
bands = ["exactly 0", "up to 0.25", "up to 0.5", "up to 0.75", "below 1", "exactly 1"]
band = pd.cut(pairs, [-1, 0, 0.25, 0.5, 0.75, 1 - 1e-12, 1], labels=bands)
shares = band.value_counts().to_numpy() / len(pairs)
show.figure(
    draw_pairs,
    pd.DataFrame({"dissimilarity": bands, "share of pairs": shares}),
    "Dissimilarities among up to 500 sessions, evenly spaced through the log.",
    name="dissimilarities",
    read=read_pairs,
    alt="A bar chart of the share of pairs in six bands of dissimilarity.",
)

# %% [markdown]
# Ties at 1 matter later. A session that is at 1 from every cluster has no nearest one, and no formula can find it a
# home.
#
# ## Related work
#
# We know these works through the two sources. {cite:t}`cooley1999` is one of the thesis's guides to preparing a log.
# The similarity of eq. T1 to T5 comes from Nasraoui and her colleagues {cite:p}`nasraoui2000`. {cite:t}`sisodia2016`
# weight each page by the time spent on it and by repeat visits, which gives the six measures of
# [chapter 8](08_session_measures.py). The thesis lists a similarity by what pages *mean* as future work, and
# [chapter 9](09_open_questions.py) takes that up. One can also turn $V$ on its side, and cluster pages by the sessions
# that they share {cite:p}`xu2006`.
#
# ## Take-aways
#
# - Cleaning keeps what a person chose to open. Who the visitor is and where a visit ends are guesses.
# - Pages are alike if their paths begin alike. Sessions get the larger of a folder score and a cosine.
# - The dissimilarity is no metric. Zeros and ties at 1 are normal.
# - The measure is only as good as the site's folders.

# %% [markdown]
# ## Quiz
#
# **1.** Why does cleaning keep a request with status 304, although the server sent no page?
#
# <details><summary>Answer</summary>
#
# The person did see the page. The browser showed its own copy, after asking whether that was still good.
#
# </details>
#
# **2.** What is the similarity of `/a/b/c/x` and `/a/b/y`?
#
# <details><summary>Answer</summary>
#
# They share two leading segments. The longer has four, so the divisor is 3 and the similarity 2/3.
#
# </details>
#
# **3.** Can a longer timeout give *more* sessions?
#
# <details><summary>Answer</summary>
#
# Not before the short ones are dropped, since it can only join sessions. Afterwards it can: two scraps that were each
# too short may join into one that is kept.
#
# </details>

# %% [markdown]
# ## Exercises
#
# **1.** Work out the dissimilarity of B and G on paper. Put it in `answer`, to three decimals.
#
# <details><summary>Hint</summary>
#
# B has three pages and G has four, so there are twelve pairs. The six that hold a systems page score 0.
#
# </details>

# %% tags=["solution", "hide-cell"]
folders = eq.mean_url_similarity(eight["B"], eight["G"])
shared = eq.cosine(eight["B"], eight["G"])
answer = round(1 - max(folders, shared), 3)
show.say(
    f"The folder score is {folders:.3f}, dragged down by G's second course. The cosine",
    f"is 2 over the root of 12, or {shared:.3f}. It wins, so R is {answer}.",
)

# %% [markdown]
# **2.** Take the three sessions `["/a"]`, `["/a", "/b"]` and `["/b"]`. By how much is the detour from the first to the
# last, by way of the mixed one, shorter than the direct way? Put the saving in `answer`, to three decimals.
#
# <details><summary>Hint</summary>
#
# `eq.dissimilarity` takes a list of sessions, and returns their matrix.
#
# </details>

# %% tags=["solution", "hide-cell"]
D = eq.dissimilarity([["/a"], ["/a", "/b"], ["/b"]])
answer = round(D[0, 2] - D[0, 1] - D[1, 2], 3)
show.say(
    f"The direct way is {D[0, 2]:.3f}, and each leg of the detour is {D[0, 1]:.3f}.",
    f"The detour saves {answer}, which the triangle inequality forbids for a metric.",
)

# %% [markdown]
# **3.** The site moves: every path now begins with `/site/en`. Put the largest dissimilarity among the eight sessions
# after the move in `answer`, to three decimals. Has anyone's behaviour changed?
#
# <details><summary>Hint</summary>
#
# Build the new lists with `"/site/en" + url`. Any two pages now share two segments.
#
# </details>

# %% tags=["solution", "hide-cell"]
moved = [["/site/en" + url for url in urls] for urls in eight.values()]
answer = round(eq.dissimilarity(moved).max(), 3)
show.say(
    f"The largest dissimilarity falls from {R.max():.0f} to {answer}, though nobody",
    "behaves differently. A prefix that all pages share makes them all look related.",
)
