# ---
# jupyter:
#   webmine:
#     seconds: 15
# ---

# %% [markdown]
# # 9, continued. A better recommender
#
# In [chapter 4](04_prediction.py) each recommender listened to one kind of evidence: which pages go together, which
# sessions are similar, what comes next. **Can a recommender learn to weigh all of them, and do the clusters add
# anything once the rest is there?** At the end we leave our own logs, and stand beside published results.
#
# > **Objectives.** After this chapter you can explain learning to rank, train a combination without leaking, read an
# > ablation, and score next-click prediction as today's literature does.
# >
# > **Prerequisites.** [Chapter 4](04_prediction.py); some idea of decision trees. **Time.** 45 minutes.

# %% tags=["parameters"]
data = "simulated"  # a log, a folder of logs or a data set's name
timeout = "45min"  # the pause that ends a session
min_pages = 3  # sessions with fewer distinct pages are dropped; at least 1
seed = 0  # fixes every random choice; at least 0
size = 700  # training sessions in each separate sample; at least 10
blocks = 8  # the most separate samples; at least 1
methods = ""  # a Python file whose recommenders join every comparison
top_n = 5  # pages to recommend; at least 1
margin = 1.05  # the target: this many times the best single recommender's F1; above 0
ablation_blocks = 8  # how many samples are repeated without each signal; at least 1
large_size = 5000  # training sessions in the one large sample; at least 10
recompute = False  # run the ablation and the large sample, in place of showing them as recorded

# %%
import pandas as pd

import webmine as wm
from webmine.compendium import claims, plots, published, recorded, show
from webmine.compendium import experiments as lab
from webmine.compendium.design import Design
from webmine.recommend.signals import SIGNALS

sessions = lab.open_data(data, timeout, min_pages)
design = Design.disjoint(sessions, size, seed, most=blocks)
own = lab.own_methods(methods)

# %% [markdown]
# ## How Blend works
#
# Adding up the recommenders' scores would be a poor way to combine them. The scores are on different scales, and how
# far each deserves trust depends on the case: a rule is reliable after a page that thousands have left, and a guess
# after a page that three have. We want something that *learns* when to listen to whom.
#
# Blend has two stages. First, each of several simple models proposes its best few pages. Then boosted decision trees
# estimate, for each candidate, the chance that it is one of the hidden pages. This is called *learning to rank*. The
# trees see a page's popularity, whether it is rising, and the length of the visit; these are the *base* features.
# The others come from seven signals:
#
# | Signal | What the trees learn from |
# |---|---|
# | ease | The score of EASE, chapter 4's ridge regression |
# | neighbours | The votes of the most similar sessions, with and without folders and order |
# | order | What follows and precedes the visitor's clicks, and how well the candidate fits between two of them |
# | walks | Where a random walk from the visitor's pages arrives, along the links that others took |
# | returns | For the next click only: how long ago the visitor saw the candidate, and how often people return to it |
# | urls | How near the candidate lies to the visitor's pages in the site's tree |
# | profiles | The model-based score, from the clusters of relational fuzzy subtractive clustering (RFSC) |
#
# A decision tree asks a few questions about a candidate, such as "is it EASE's first choice?" and "does it often follow
# the last page?", and answers with a number. *Boosting* adds up many small trees, each fitted to what the earlier ones
# still get wrong. Trees do not care about scales, and a question asked after another is exactly "it depends".
#
# Two features are worth a closer look. If a visitor goes from $a$ to $b$, although people usually pass through $x$ on
# the way, then $x$ was probably there. With transition frequencies $P$, the evidence for this *detour* is
#
# $$
# \frac{P(x \mid a)\, P(b \mid x)}{P(b \mid a)} .
# $$
#
# And in a large catalogue, most pairs of related pages have never met in a session. They may still have neighbours in
# common, which a *walk* of two steps, $\sum_y P(y \mid a)\, P(x \mid y)$, counts.
#
# The trees need examples with known answers, and here lies a trap. If the signals had been learnt from the very
# sessions that serve as examples, they would look far more reliable than they are: a session is its own best neighbour.
# So Blend splits the *training* sessions into parts, and hides pages in each part with signals learnt from the others.
# The trees get every hit among those candidates, and a random sample of the misses.

# %%
samples = [(i, *sample) for i, sample in enumerate(design.samples())]
_, train, test = samples[-1]
blend = wm.Blend("random", random_state=seed).fit(train)

# %% tags=["hide-input"]
features = pd.DataFrame(blend.features_, columns=["signal", "feature"])
names = features.groupby("signal", sort=False)["feature"].agg("; ".join)
caption = f"Blend's {len(features)} features. A relative score is divided by the visit's best."
show.table(names.to_frame("features"), caption, folded=True)

# %% [markdown]
# ## The experiment
#
# We cut the log into samples that share no session. Blend's rivals are those of chapter 4, with the same settings, and
# any that the parameter `methods` names.
#
# Blend's features and settings were chosen on the first 5,000 sessions of the NASA week and of the simulation, and on
# parts of the two benchmarks' training files. Samples from the start of those two logs are therefore not new to us.
# The test sets of the large sample below, and of the benchmarks, are.


# %%
def rivals(train, design=design):
    c = design.clusters(len(train) / design.scale / 25, train)
    model = wm.RFSC(c, min_cardinality=design.cardinality(25)).fit(train)
    found = {"EASE": wm.EASE(), "Memory-based": wm.MemoryBased()}
    if train.ordered:
        found |= {"Sequential rules": wm.SequentialRules(), "STAN": wm.STAN()}
    found["Fuzzy Hybrid"] = wm.FuzzyHybrid(model, prefit=True)
    found["Model-based"] = wm.ModelBased(model, prefit=True)
    found |= {"Popularity": wm.Popularity(), **own.new_recommenders()}
    return {name: rival.fit(train) for name, rival in found.items()}


# %%
TASKS = {"random": "hidden at random", "last": "the last hidden"}
if not sessions.ordered:
    del TASKS["last"]
    show.say("These sessions have no order, so we skip the last pages and the next click.")


def contest(block, train, test, design=design, ablate=False):
    singles = rivals(train, design)
    for protocol, task in TASKS.items():
        blend = wm.Blend(protocol, random_state=seed).fit(train)
        used = [signal for signal in SIGNALS if signal in dict(blend.features_)]
        reduced = {f"without {signal}": blend.without(signal) for signal in used if ablate}
        for name, recommender in {"Blend": blend, **singles, **reduced}.items():
            f1 = lab.mean_f1(recommender, test, seed, top_n=top_n, protocol=protocol)
            yield {"block": block, "task": task, "recommender": name, "F1": f1}


# %%
cases = [(i, *sample, design, recompute and i < ablation_blocks) for i, *sample in samples]
runs = lab.grid(contest, cases)
ablated = runs["recommender"].str.match("without (" + "|".join(SIGNALS) + ")$")


# %% tags=["hide-input"]
def draw_tasks(rows, value="F1"):
    tasks = rows.groupby("task", sort=False)
    fig, _ = plots.panels(len(tasks), sharey=True, sharex=True)
    for ax, (task, part) in zip(fig.axes, tasks, strict=True):
        plots.dots(part, value, "recommender", ax=ax)
        ax.locator_params(axis="x", nbins=4)
        ax.set_title(task)
    return fig


def read_ratios(rows):
    sentences = []
    for task, f1 in rows.pivot_table("F1", "recommender", "task", sort=False).items():
        best = f1.drop("Blend").idxmax()
        sentences.append(
            f"{task.capitalize()}: Blend has {f1['Blend']:.3f}, the best of the others ({best}) "
            f"{f1[best]:.3f}, and model-based filtering {f1['Model-based']:.3f}."
        )
    return " ".join(sentences)


show.figure(
    draw_tasks,
    runs[~ablated],
    f"F1 on {len(samples)} separate samples of {len(train):,}, with the mean and its 95% interval.",
    alt="A panel for each task, with a row of dots for each recommender.",
    name="blend-and-rivals",
    read=read_ratios,
)

# %% [markdown]
# An interval there shows how much the samples differ in difficulty. The test is sharper, since it compares within each
# sample. Blend must beat the best single recommender, chosen with hindsight, and then beat it by the `margin`.

# %% tags=["hide-input"]
for task in TASKS.values():
    rows = runs[~ablated & (runs["task"] == task)]
    f1 = rows.pivot(index="block", columns="recommender", values="F1")
    best = f1.drop(columns="Blend").mean().idxmax()
    for rival, factor, statement in [
        (best, 1, "Blend beats the best single recommender"),
        (best, margin, "Blend beats the best single recommender by the margin"),
    ]:
        finding = claims.greater(f1["Blend"], f1[rival], factor=factor)
        show.answer(f"{statement} ({task}).", design.judge(finding))
    lab.standing(f1, own.recommenders, f"F1 ({task})")

# %% [markdown]
# A more distant goal is twice the F1 of the thesis's model-based recommender. Small samples would make that too easy,
# since few of their clusters reach the minimum size. So we measure it on one sample as large as the thesis's largest,
# with the log's latest sessions as its test set. One sample gives no verdict, only a ratio.
#
# Beside it stands a control: the same sample with its pages dealt out to the sessions at random. Popularity is then all
# that there is to know, and a Blend that clearly beat it would be reading the answers somewhere.

# %%
large = None
if recompute:
    whole = Design(sessions, [large_size], seed)
    n = whole.sizes[0]
    cut = len(sessions) - max(1, n // 4)
    parts = sessions[cut - n : cut], sessions[cut:]
    large = list(contest(0, *parts, whole))
    known, unknown = (part.shuffled(random_state=seed) for part in parts)
    null = {"Blend": wm.Blend(random_state=seed).fit(known), **rivals(known, whole)}
    for name, recommender in null.items():
        f1 = lab.mean_f1(recommender, unknown, seed, top_n=top_n)
        large.append({"task": "shuffled", "recommender": name, "F1": f1})
    large = pd.DataFrame(large).pivot_table("F1", "recommender", "task", sort=False)


# %% tags=["hide-input"]
def read_large(table):
    f1 = table.set_index("recommender")
    real, null = f1.drop(columns="shuffled"), f1["shuffled"]
    ratios = real.loc["Blend"] / real.loc["Model-based"].where(real.loc["Model-based"] > 0)
    return " ".join(
        [
            read_ratios(
                real.reset_index().melt("recommender", var_name="task", value_name="F1")
            ),
            *(
                f"Blend has {ratio:.2f} times the model-based F1 ({task}), "
                f"which {'meets' if ratio >= 2 else 'misses'} the goal."
                for task, ratio in ratios.dropna().items()
            ),
            f"On shuffled sessions it has {null['Blend']:.3f}, and Popularity {null['Popularity']:.3f}.",
        ]
    )


caption = f"Mean F1 after training on {n:,} sessions." if recompute else ""
show.table(large, caption, name="blend-large-sample", read=read_large)

# %% [markdown]
# ## What does each signal add?
#
# An *ablation* removes one part and measures the loss. We retrain the trees without one signal's features, on the same
# candidates. A small loss does not make a signal worthless: the others may carry the same information. Where an
# interval crosses the dashed line, these samples cannot tell the change from none.

# %%
changes = None
if recompute:
    full = runs[runs["recommender"] == "Blend"].set_index(["block", "task"])["F1"]
    changes = runs[ablated].join(full.rename("full"), on=["block", "task"])
    changes["change in F1"] = changes["F1"] - changes["full"]


# %% tags=["hide-input"]
def draw_changes(rows):
    fig = draw_tasks(rows, "change in F1")
    for ax in fig.axes:
        ax.axvline(0, color=plots.GREY, linestyle="--")
    return fig


def read_changes(rows):
    sentences = []
    for task, part in rows.groupby("task", sort=False):
        change = part.groupby("recommender")["change in F1"].mean()
        sentences.append(
            f"{task.capitalize()}: Blend does worst {change.idxmin()} ({change.min():+.4f}). Without the clusters' "
            f"profiles, F1 changes by {change['without profiles']:+.4f}."
        )
    return " ".join(sentences)


show.figure(
    draw_changes,
    changes,
    "The change when one signal is removed: each sample, the mean and its 95% interval.",
    alt="A panel for each task, with rows of dots around a line at zero.",
    name="blend-ablation",
    read=read_changes,
)

# %% [markdown]
# ## The next click
#
# Today's literature on *session-based recommendation* asks another question than the thesis. Every prefix of a visit
# must predict the very next click, even if that is a return to a page already seen.
#
# | A visit | The recommender sees | It must find |
# |---|---|---|
# | a, b, a, c | a | b |
# | | a, b | a |
# | | a, b, a | c |
#
# Each case has one right answer, so what matters is its rank $i$ in a list of 20.
#
# - The **hit rate**, HR@20, is the share of cases in which it is on the list at all.
# - The **mean reciprocal rank**, MRR@20, averages $1 / i$, with 0 for a miss. It rewards the very top.
# - The **normalised discounted cumulative gain**, NDCG@20, averages $1 / \log_2(i + 1)$, and lies between the two.
# - **Coverage** is the share of the catalogue that appears in some list. It exposes a method that only repeats the
#   best-sellers.

# %%
next_click = None
if sessions.ordered:
    predictor = wm.Blend("next", max_cases=4000, random_state=seed).fit(train)
    next_click = {}
    for name, recommender in {"Blend": predictor, **rivals(train)}.items():
        scores = wm.evaluate(recommender, test, protocol="next", top_n=20)
        means = scores[["hit", "reciprocal_rank", "ndcg"]].mean()
        next_click[name] = [*means, scores.attrs["coverage"]]
    columns = ["HR@20", "MRR@20", "NDCG@20", "coverage"]
    next_click = 100 * pd.DataFrame(next_click, columns).T.rename_axis("recommender")


# %% tags=["hide-input"]
def read_best(table):
    scores = table.set_index("recommender")[["HR@20", "MRR@20"]].dropna()
    return " ".join(
        f"{values.idxmax()} has the highest {name}, {values.max():.1f}."
        for name, values in scores.items()
    )


caption = f"The next click, in percent, on the last sample of {len(train):,} sessions."
show.table(next_click, caption, name="blend-next-click", read=read_best)

# %% [markdown]
# Most of these rivals were not made for this task. The neighbour methods put the page that the visitor is *on* near the
# top, since their neighbours hold it too. That costs little in hit rate, and much in reciprocal rank.
#
# ## Beside the published results
#
# A method that wins on its authors' data, against its authors' rivals, has shown little. Two public benchmarks come
# with a fixed split into training and test sessions. Every recommender runs on them with its default settings, and the
# test files played no part in choosing those. These tables are recorded, and do not depend on this book's data.
#
# **MSWeb** lists the areas of microsoft.com that each user visited in one week of 1998, without order
# {cite:p}`breese1998`. One area of each test user is hidden. Finding it at the top of the list earns 100, and the
# reward halves with every five places. Users visited few areas, so most sessions are copies of others.

# %% tags=["hide-input"]
benchmarks = pd.read_csv(recorded.FOLDER / "benchmarks.csv").set_index(["task", "recommender"])
msweb = benchmarks.loc["all but one"]
caption = (
    f"MSWeb: {msweb['cases'].iloc[0]:,} test users, each with five draws of the hidden area."
)
origin = "Recorded on MSWeb, not computed in this build."
show.table(
    msweb[["half-life score", "CPU seconds"]], caption, name="benchmark-msweb", origin=origin
)
score = msweb["half-life score"]
gain = score - score["Popularity"]
show.say(
    f"{score.idxmax()} has the highest score. Against Popularity it differs by {gain.max():+.1f} points,",
    f"memory-based filtering by {gain['Memory-based']:+.1f}, Fuzzy Hybrid by {gain['Fuzzy Hybrid']:+.1f}",
    f"and model-based filtering by {gain['Model-based']:+.1f}.",
)

# %% [markdown]
# **Diginetica** holds the clicks of an online shop, from the CIKM Cup 2016. It is the usual proving ground for *graph
# neural networks* (GNN), which learn a vector for each item from the graph of its transitions. The published rows are
# **second-hand**: they are from Table 2 of {cite:t}`wang2023`, as a public summary of that paper quotes it, and we have
# not rerun them. Item-KNN, for k nearest neighbours, is that literature's simplest baseline.

# %% tags=["hide-input"]
shop = benchmarks.loc["next click"]
caption = f"Diginetica: {shop['cases'].iloc[0]:,} next clicks, in percent. The time is for fitting and scoring."
origin = "Recorded on Diginetica, not computed in this build."
columns = ["HR@20", "MRR@20", "NDCG@20", "coverage", "CPU seconds"]
show.table(shop[columns], caption, name="benchmark-diginetica", origin=origin)
theirs = published.table("diginetica").set_index("recommender")
caption = "Diginetica, as published and quoted second-hand."
show.table(theirs, caption, name="benchmark-diginetica-published", origin=show.PUBLISHED)
lead = shop.loc["Blend", theirs.columns] - theirs.max()
show.say(
    f"Against the best of those, Blend's HR@20 differs by {lead['HR@20']:+.1f} points and its MRR@20 by",
    f"{lead['MRR@20']:+.1f}. Newer papers may report more. Blend also knows which training sessions are recent,",
    "which a model that ignores their order does not.",
)

# %% [markdown]
# The two cluster-based recommenders were not made for a shop. Item ids have no folders, and their default of 50
# prototypes holds few of its 43,000 items. Most visitors then share no item with any prototype, so the
# clusters cannot say where to look.
#
# One command repeats our rows from your own copy of the data. MSWeb is in the UCI Machine Learning Repository, as
# "Anonymous Microsoft Web Data". Diginetica's two files hold one session a line, oldest first, in the split that these
# papers use. With `--methods mine.py`, your own recommenders get rows too.
#
# ```text
# webmine benchmark anonymous-msweb.data anonymous-msweb.test diginetica-train.txt diginetica-test.txt
# ```
#
# ## Take-aways
#
# - Candidates first, ranking second: a slow model need only look at a few dozen pages.
# - A model that combines others must be trained on predictions for sessions that those others have not seen.
# - Choose settings on training data, report on test data, and check on shuffled data that nothing leaks.
# - A combination has a price. It trains many times longer than the rules, and nobody can read it as they would a
#   profile.

# %% [markdown]
# ## Quiz
#
# **1.** Why does Blend need to be told the protocol?
#
# <details><summary>Answer</summary>
#
# The tasks offer different evidence. A page from the middle of a visit has clicks on both sides, a last page has them
# only before it, and the next click may be a page that the other two tasks forbid.
#
# </details>
#
# **2.** What would the trees learn if the signals had seen the sessions that serve as examples?
#
# <details><summary>Answer</summary>
#
# To trust the neighbours blindly, because each session finds itself, hidden pages included.
#
# </details>
#
# **3.** Two signals carry the same information. What does the ablation show for each?
#
# <details><summary>Answer</summary>
#
# Almost no loss, although removing both might cost a lot.
#
# </details>

# %% [markdown]
# ## Exercises
#
# **1.** How much does `blend` need EASE, the neighbours and the walks together? Put its mean F1 on `test`, minus that
# of the same Blend without all three, in `answer`. Use the defaults of `wm.evaluate`.
#
# <details><summary>Hint</summary>
#
# `blend.without` takes several signals. A positive answer is a loss.
#
# </details>

# %% tags=["solution", "hide-cell"]
reduced = blend.without("ease", "neighbours", "walks")
with_all, without = (wm.evaluate(each, test)["f1"].mean() for each in (blend, reduced))
answer = float(with_all - without)
show.say(
    f"F1 is {with_all:.3f} with them and {without:.3f} without: a difference of {answer:+.3f},",
    "so removing them costs something." if answer > 0 else "so this sample shows no loss.",
    "The three still propose candidates, and the order features also count which pages go",
    "together. An ablation measures only what nothing else can replace.",
)

# %% [markdown]
# **2.** No recommender can find a page that training never saw. Put the share of the pages that `wm.hide_pages(test)`
# hides which are not in `train` in `answer`, as a number from 0 to 1.
#
# <details><summary>Hint</summary>
#
# The second result holds the hidden pages. Count a page once for each session that hides it.
#
# </details>

# %% tags=["solution", "hide-cell"]
hidden = pd.Series(wm.hide_pages(test)[1].to_lists()).explode()
answer = float((~hidden.isin(train.pages)).mean())
show.say(
    f"{answer:.1%} of the hidden pages are new, so at most {1 - answer:.1%} can be found.",
    "Only more training sessions, or knowledge of the site itself, can raise that ceiling.",
)

# %% [markdown]
# **3.** What share of the next clicks in `test` are returns to a page of the same visit? Put it in `answer`, as a
# number from 0 to 1.
#
# <details><summary>Hint</summary>
#
# A session with `click_lengths` clicks on `lengths` distinct pages has one case for each click but the first.
#
# </details>

# %% tags=["solution", "hide-cell"]
returns, cases = (test.click_lengths - test.lengths).sum(), (test.click_lengths - 1).sum()
answer = float(returns / max(cases, 1))
show.say(
    f"{returns:,} of {cases:,} next clicks are returns, or {answer:.1%}. A recommender that never",
    "offers a seen page misses all of those. So hit rates can be compared only if both sides",
    "follow the same rule about seen pages.",
)
