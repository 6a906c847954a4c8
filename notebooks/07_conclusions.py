# ---
# jupyter:
#   webmine:
#     roles: [scorecard]
#     seconds: 1
# ---

# %% [markdown]
# # 7. What replicated?
#
# {cite:t}`ketata2009` and {cite:t}`sisodia2016` make several dozen statements about how their methods behave. **Which
# of them hold when the experiments are run again, with new code and other data?** No result on this page is typed in.
# Each chapter declares its claims with their tests, and this one collects them.
#
# > **Objectives.** After this chapter you can say which findings carried over, tell a failed replication from an
# > inconclusive one, and tell whether a failure is the source's or ours.
# >
# > **Prerequisites.** None for the scorecard; chapters 3 to 6 and 8 for the details. **Time.** 30 minutes.

# %% tags=["parameters"]
data = "simulated"  # a log, a folder of logs or a data set's name
timeout = "45min"  # the pause that ends a session
min_pages = 3  # sessions with fewer distinct pages are dropped; at least 1
seed = 0  # fixes every random choice; at least 0

# %%
import pandas as pd

from webmine.compendium import claims, plots, published, recorded, scorecard, show
from webmine.compendium import experiments as lab

sessions = lab.open_data(data, timeout, min_pages)
card = scorecard.beside_recorded(scorecard.gather_claims(data, seed, timeout, min_pages))
here = card["data"].iloc[0]

# %% [markdown]
# ## How to read a verdict
#
# - **Holds:** the evidence is significantly on the claim's side: its one-sided p-value is at most 0.025.
# - **Does not hold:** the evidence is as significantly against it.
# - **Inconclusive:** neither. The measurements then say how large an effect they exclude, so you can tell "there is
#   next to nothing" from "we could not see". A log may also be [too short](../book/your_log.md#limits) for a test.
#
# Four safeguards stand behind each verdict, and [Appendix C](c_hypothesis_testing.py) explains and checks them.
#
# 1. When nothing is there, a rule gives a verdict at most one time in twenty. A claim with several parts is corrected
#    for their number. The page as a whole is not, so one or two of its verdicts may be luck.
# 2. The samples behind a verdict share no session.
# 3. A claim about structure is also tested on shuffled data, and cannot hold if it passes there too.
# 4. A claim that two things are alike needs evidence as well: the difference must be shown to be small.
#
# This is a *replication*, not a rerun. The thesis's log is private and its programs are not available. A claim that
# fails here may well have been true of its own data. What fails is the hope that it is true in general.
#
# Beside this build's verdicts stand those that we recorded on two [public data sets](../book/data.md). *NASA* is the
# first week of August 1995 at the Kennedy Space Center's web server. *MSWeb* is a week of visits to Microsoft's site in
# 1998. It has no times and no folders, so some claims cannot be tested on it.
#
# ## The count
#
# Three kinds of claim are counted apart. Most are about what the methods do with sessions. Those about running time
# belong to an implementation and a machine as much as to an algorithm. And a few rest on the sources' printed numbers
# or on planted groups, which no log can change.


# %% tags=["hide-input"]
def draw_count(tally):
    kinds = [kind for kind in ("data", "timing") if kind in set(tally["kind"])]
    fig, axes = plots.panels(2, height=2.5, sharey=True)
    for ax, kind in zip(axes, kinds, strict=False):
        part = tally[tally["kind"] == kind]
        colours = plots.VERDICT_COLOURS
        plots.sns.barplot(
            part, x="claims", y="data", hue="verdict", palette=colours, saturation=1, ax=ax
        )
        for bars in ax.containers:
            ax.bar_label(bars, padding=3)
        ax.set(ylabel="", title=f"Claims {scorecard.KINDS[kind]}")
        ax.margins(x=0.1)
        plots.whole_ticks(ax.xaxis)
        plots.move_legend(ax)
    return fig


def in_words(rows):
    hold, unclear, fail = rows["verdict"].value_counts().reindex(claims.VERDICTS, fill_value=0)
    return f"{hold} holding, {fail} failing and {unclear} inconclusive"


tally = (
    card.groupby(["kind", "data"], sort=False)["verdict"].value_counts().unstack(fill_value=0)
)
tally = (
    tally.reindex(columns=claims.VERDICTS, fill_value=0).stack().rename("claims").reset_index()
)
alt = "Bars of the three verdicts for each data set, in one panel for sessions and one for running time."
show.figure(
    draw_count,
    tally,
    "Verdicts on the claims of both sources.",
    alt=alt,
    origin=scorecard.origin(),
)
for kind, label in scorecard.KINDS.items():
    by_data = card[card["kind"] == kind].groupby("data", sort=False)
    counts = [f"{name}: {in_words(rows)}." for name, rows in by_data]
    if counts:
        show.say(f"Claims {label}.", *counts)

# %% [markdown]
# ## The scorecard
#
# Each claim links to the figure or table that shows its evidence. Unfold it for what was published, what we measured on
# each data set, and what stood in the way.

# %% tags=["hide-input"]
SUBJECTS = {
    "03": "Clustering algorithms and validity indices (chapter 3).",
    "04": "Recommenders (chapter 4).",
    "05": "Profile criteria (chapter 5).",
    "06": "Algorithms judged by their profiles (chapter 6).",
    "08": "Session measures (chapter 8).",
}
chapter_of = card[card["data"] == here].drop_duplicates("claim").set_index("claim")["chapter"]
for chapter, part in card.groupby(card["claim"].map(chapter_of)):
    scorecard.show_claims(part, SUBJECTS.get(chapter[:2], chapter), f"scorecard {chapter}")

# %% [markdown]
# ## Theirs or ours?
#
# In places the sources are silent, and we had to [choose a reading](../book/errata.md): whether memberships are scaled
# to add up to 1, say, or how far a sweep goes. A verdict that hangs on such a choice says more about us than about the
# source. For the central claims the chapters therefore run every combination of the plausible readings.
#
# Read the table like this. If a claim holds under none, no reading that we could think of rescues it. If it holds
# under some, the source may simply have meant one of those, and the last column names the nearest.

# %% tags=["hide-input"]
names = {"verdict": "our reading", "holds_under": "holds under", "flipped_by": "changed by"}
curves = card.loc[card["holds_under"] != "", ["claim", "data", *names]].rename(columns=names)
curves = curves.sort_values(
    "claim", key=lambda claim: claim.map(list(card["claim"]).index), kind="stable"
)
show.table(
    curves, "The central claims under every combination of readings.", origin=scorecard.origin()
)

# %% [markdown]
# ## What carries over
#
# A finding is worth more if it survives a change of site. The table lists the claims about sessions that are decided on
# at least two data sets, and the same way wherever they are decided. Claims that use no log are left out, since they
# agree with themselves on any data. If this book was built on the NASA week, that agreement is no news either.

# %% tags=["hide-input"]
about_sessions = card[card["kind"] == "data"]
decided = about_sessions[about_sessions["verdict"] != claims.OPEN].groupby("claim", sort=False)
summary = decided.agg(
    verdicts=("verdict", "nunique"), verdict=("verdict", "first"), on=("data", ", ".join)
)
agreed = summary[(summary["verdicts"] == 1) & (decided.size() > 1)]
agreed = agreed[["verdict", "on"]].sort_values("verdict", ascending=False, kind="stable")
show.table(agreed, "The same verdict on several data sets.", origin=scorecard.origin())
show.say(
    f"Of {about_sessions['claim'].nunique()} claims about sessions, {(agreed['verdict'] == claims.HOLDS).sum()}",
    f"carry over as true and {(agreed['verdict'] == claims.FAILS).sum()} as false.",
    f"Another {(summary['verdicts'] > 1).sum()} hold on one data set and fail on another.",
)

# %% [markdown]
# ## Beyond the sources
#
# The chapters also test statements of our own, which are no part of the count. They answer them for this book's data.
# Here is how they came out on the real log.

# %% tags=["hide-input"]
on_nasa, run = published.recorded()
own = on_nasa[(on_nasa["source"] == "") & on_nasa["uses_log"]].rename(
    columns={"claim": "statement"}
)
show.table(own[["statement", "verdict"]], "Our own statements.", origin=show.RECORDED)
show.table(own[["statement", "measured"]], "The evidence.", origin=show.RECORDED, folded=True)

# %% tags=["hide-input"]
provenance = {"command": run["command"]}
provenance |= {f"SHA-256 of {each.label}": each.run["data"]["sha256"] for each in recorded.REAL}
provenance["versions"] = ", ".join(
    f"{name} {version}" for name, version in run["versions"].items()
)
table = pd.DataFrame({"item": list(provenance), "value": list(provenance.values())})
show.table(table, "How the recordings were made.", origin="", folded=True)

# %% [markdown]
# ## Take-aways
#
# - A significant result on one log is a fact about that log. Only other logs can show whether it is a fact about the
#   method.
# - Before blaming a source, try the other ways to read it.
# - Claims about speed belong to an implementation as much as to an algorithm.
# - The thesis's *procedure* stands whatever the count: check the index, try the clusters on a task, and test the
#   difference. It is the procedure that produced this page.

# %% [markdown]
# ## Quiz
#
# **1.** Does "does not hold" mean that the authors made a mistake?
#
# <details><summary>Answer</summary>
#
# No. Their data, their programs or our reading of a formula may differ. It means that the claim should not be relied on
# in general.
#
# </details>
#
# **2.** Why is a verdict on simulated data weaker than one on a real log?
#
# <details><summary>Answer</summary>
#
# The simulation has only the structure that we put into it. It can show that a method is able to find such structure,
# not that real visitors have it.
#
# </details>
#
# **3.** A claim's p-value is tiny, and yet it is inconclusive. Name two possible reasons.
#
# <details><summary>Answer</summary>
#
# The same test passed on shuffled data, so it shows a property of the method and not of the visitors. Or the log was
# so short that the experiment had to shrink far from the one that was published.
#
# </details>

# %% [markdown]
# ## Exercises
#
# **1.** Which claims hold on one data set and fail on another? Put their statements in `answer`, as a sorted list.
#
# <details><summary>Hint</summary>
#
# `card` has a row for each claim and data set. Group it by claim, and look at the set of verdicts.
#
# </details>

# %% tags=["solution", "hide-cell"]
seen = card.groupby("claim")["verdict"].agg(set)
answer = sorted(claim for claim, found in seen.items() if {claims.HOLDS, claims.FAILS} <= found)
show.points(*answer)
show.say(
    f"That is {len(answer)} of {len(seen)}. When two data sets give significant and opposite",
    "verdicts, the claim describes some sites and not others. No single log could show that.",
)

# %% [markdown]
# **2.** Someone reports the share of claims that hold as "the replication rate". On NASA, what share of the claims
# about sessions is inconclusive? Put it in `answer`, and say what it does to such a rate.
#
# <details><summary>Hint</summary>
#
# Select the rows of `card` whose `data` is "NASA" and whose `kind` is "data".
#
# </details>

# %% tags=["solution", "hide-cell"]
verdicts = card.loc[(card["data"] == "NASA") & (card["kind"] == "data"), "verdict"]
answer, holding = (verdicts == claims.OPEN).mean(), (verdicts == claims.HOLDS).mean()
show.say(
    f"{answer:.0%} are inconclusive. If all of them were false the rate would be {holding:.0%},",
    f"and if all were true, {holding + answer:.0%}. One number hides that range.",
)
