# ---
# jupyter:
#   webmine:
#     roles: [claims]
#     seconds: 9
# ---

# %% [markdown]
# # 4. Which recommender predicts better?
#
# The model-based recommender squeezes each cluster into one profile. Fuzzy Hybrid keeps the sessions, and uses the
# clusters only to decide where to look. **Does keeping the detail pay, and is the difference real?** We repeat chapter
# 4 of {cite:t}`ketata2009`, and then ask what it did not: whether either beats methods that use no clusters at all.
#
# > **Objectives.** After this chapter you can design a fair test of recommenders, explain why the way of hiding pages
# > changes the winner, judge a method against baselines and against shuffled data, and say what a search costs.
# >
# > **Prerequisites.** Lessons [2c](02_rfsc.py) and [2f](02_recommending.py). **Time.** 50 minutes.

# %% tags=["parameters"]
data = "simulated"  # a log, a folder of logs or a data set's name
timeout = "45min"  # the pause that ends a session
min_pages = 3  # sessions with fewer distinct pages are dropped; at least 1
seed = 0  # fixes every random choice; at least 0
sizes = [500, 1000, 1500, 2000, 2500, 3000, 3500, 4000, 4500, 5000]  # of samples; at least 10
methods = ""  # a Python file whose recommenders join every comparison
sessions_per_cluster = 25  # RFSC looks for one cluster for this many sessions; at least 1
min_cardinality = 25  # smaller clusters are pruned; at least 1
n_prototypes = 20  # K, the nearest clusters that Fuzzy Hybrid searches; at least 1
top_n = 5  # pages to recommend; at least 1
hide = 0.2  # share of a test session that is hidden; between 0 and 1
pool_size = 12905  # test sessions from which the mixtures are drawn; at least 10
mixture_size = 1000  # sessions in each mixture; at least 10
repeats = 1  # samples of each size in the figures; at least 1
trial_size = 1000  # training sessions in each separate sample that is judged; at least 10
trials = 16  # the most separate samples; at least 1
recompute = False  # run the study of readings, in place of showing it as recorded

# %%
import itertools
from functools import partial

import numpy as np
import pandas as pd

import webmine as wm
from webmine.compendium import claims, plots, published, show
from webmine.compendium import experiments as lab
from webmine.compendium.design import Design

sessions = lab.open_data(data, timeout, min_pages)
design = Design(sessions, sizes, seed)
own = lab.own_methods(methods)

# %% [markdown]
# ## Two recommenders
#
# A recommender has a dilemma. It can remember every past session and search them all while the visitor waits, which is
# accurate and gets slower with every day of traffic. Or it can boil the past down to a few profiles overnight, which is
# fast and forgets everything rare. Fuzzy Hybrid tries to have both, as a librarian does who knows the right shelf and
# then looks at each book on it.
#
# The thesis's two recommenders share one clustering, by relational fuzzy subtractive clustering (RFSC).
#
# - **Model-based** filtering {cite:p}`mobasher2002` offers the heavy pages of the matching profiles, by eq. T19 and
#   T20. It can never offer a page that is in no profile.
# - **Fuzzy Hybrid** {cite:p}`suryavanshi2005b` finds the $K$ nearest clusters, takes some of their sessions as
#   candidates, and lets the most similar of those vote. The thesis only outlines it, so the details are
#   [our reading](../book/errata.md).
#
# A recommender of your own joins every figure and test of this chapter through the parameter `methods`; see
# [Rerunning](../book/rerunning.md).

# %%
FH, MB = "Fuzzy Hybrid", "Model-based"


def rivals(train, planned, design):
    """The two, and your own, fitted. On a short log the design shrinks the settings."""
    c = design.clusters(planned / sessions_per_cluster, train)
    model = wm.RFSC(c, min_cardinality=design.cardinality(min_cardinality)).fit(train)
    pair = {
        FH: wm.FuzzyHybrid(model, prefit=True, n_prototypes=n_prototypes),
        MB: wm.ModelBased(model, prefit=True),
    }
    return {name: rival.fit(train) for name, rival in (pair | own.new_recommenders()).items()}


# %% [markdown]
# ## The thesis's experiment
#
# We cannot ask the visitors of an old log whether they would have liked a page. So we hide pages that they did open,
# and count a recommendation as right if it finds one. That is harsh on good advice which the visitor never came across,
# but it is equally harsh on every method.
#
# A sample is a run of consecutive sessions, and its test set is the next quarter as many. From each test session we
# hide some pages at random, the same ones for every recommender. Each list then gets three scores, by eq. T21 to T24.
# Higher is better for F1 and R, and lower for the mean absolute error (MAE). The three are close relatives: each is a
# function of the number of hits and the lengths of the two lists.


# %%
def evaluate(recommender, test, protocol="random"):
    options = {"hide": hide, "top_n": top_n, "protocol": protocol, "random_state": seed}
    scores = wm.evaluate(recommender, test, **options)
    return scores.rename(columns={"f1": "F1", "r": "R", "mae": "MAE"})


def compare(repeat, planned, train, test):
    fitted = rivals(train, planned, design)
    row = {"repeat": repeat, "sessions": len(train), "clusters": len(fitted[MB].profiles_)}
    for name, recommender in fitted.items():
        means = evaluate(recommender, test)[["F1", "R", "MAE"]].mean()
        yield row | {"recommender": name, **means}


# %%
cases = [
    (repeat, planned, *sample)
    for repeat in range(repeats)
    for planned, sample in zip(sizes, design.samples(repeat), strict=True)
]
runs = lab.grid(compare, cases)

# %% [markdown]
# Look at the number of clusters first. A cluster needs `min_cardinality` sessions to survive, so a small sample may
# keep only a few, and their profiles are then too vague to hold many pages. The model-based recommender has nothing
# else.

# %% tags=["hide-input"]
first = {
    name: rows.reset_index() for name, rows in runs[runs["repeat"] == 0].groupby("recommender")
}
kept = first[MB].set_index("sessions")[["clusters"]].T.rename_axis("training sessions")
show.table(
    kept.loc[:, ~kept.columns.duplicated()],
    "Clusters that RFSC keeps.",
    source="thesis Table IV",
)
printed = (
    published.table("thesis-table-4").set_index("sessions").T.rename_axis("training sessions")
)
show.table(printed, "The thesis's.", source="thesis Table IV", origin=show.PUBLISHED)


def draw_score(rows):
    return plots.lines(
        rows, rows.columns[0], rows.columns[2], "recommender", ax=plots.panels(height=2.7)[1]
    )


def read_score(rows):
    x, _, score = rows.columns
    means = rows.pivot_table(score, x, "recommender")
    lead = (means[FH] - means[MB]) * (-1 if score == "MAE" else 1)
    return (
        f"By {score}, Fuzzy Hybrid is ahead at {(lead > 0).sum()} of the {len(lead)} points. "
        f"Its lead is {lead.iloc[0]:+.3f} at the left end, and {lead.iloc[-1]:+.3f} at the right."
    )


for number, score in enumerate(["F1", "R", "MAE"], 11):
    show.figure(
        draw_score,
        runs[["sessions", "recommender", score]],
        f"{score} by the number of training sessions.",
        alt=f"A line of {score} for each recommender, against the number of training sessions.",
        source=f"thesis Fig. {number}",
        read=read_score,
    )

# %% [markdown]
# R divides recall by the length of the list. A recommender that runs out of pages and returns two is rewarded for its
# brevity, so R can favour the model-based recommender even where it finds fewer pages. F1 has a milder form of the same
# taste; the second exercise measures it.
#
# ## Does the winner win everywhere?
#
# An average could hide a group of visitors whom the loser serves better. To look for them, the thesis builds biased
# test sets. It calls a session a *success* for a recommender if the list holds at least one hidden page. Then it mixes
# successes of Fuzzy Hybrid with successes of its rival, from 10% to 90%. If the two were equally good but on different
# sessions, their lines would cross in the middle.

# %%
rng, largest = np.random.default_rng(seed), max(design.sizes)
start = rng.integers(max(1, len(sessions) - largest - pool_size))
train, pool = sessions[start : start + largest], sessions[start + largest :][:pool_size]
fitted = rivals(train, max(sizes), design)
f1 = pd.DataFrame({name: evaluate(rival, pool)["F1"] for name, rival in fitted.items()})

# %% tags=["hide-input"]
hybrid_hit, model_hit = f1[FH] > 0, f1[MB] > 0
outcomes = {
    "both": hybrid_hit & model_hit,
    "only Fuzzy Hybrid": hybrid_hit & ~model_hit,
    "only model-based": ~hybrid_hit & model_hit,
    "neither": ~hybrid_hit & ~model_hit,
}
shares = pd.DataFrame({"% of sessions": pd.DataFrame(outcomes).mean() * 100})
caption = f"Who succeeds on the pool of {len(pool):,} sessions."
show.table(shares.rename_axis("a success for"), caption, name="prediction-successes")

# %% [markdown]
# The two middle rows are the visitors for whom the choice of recommender matters. Each mixture now draws a set share
# from the successes of one, and the rest from those of the other.


# %%
def successes(name, count):
    good = np.flatnonzero(f1[name] > 0)
    return rng.choice(good, count, replace=count > len(good)) if len(good) else good


total, mixtures = max(10, round(mixture_size * design.scale)), {}
for percent in range(10, 100, 10):
    count = total * percent // 100
    drawn = np.concatenate([successes(FH, count), successes(MB, total - count)])
    mixtures[percent] = f1.iloc[drawn].mean().fillna(0)
mixtures = pd.DataFrame(mixtures).T

# %% tags=["hide-input"]
axis = "% of sessions drawn from Fuzzy Hybrid's successes"
rows = mixtures.rename_axis(axis).reset_index()
show.figure(
    draw_score,
    rows.melt(axis, var_name="recommender", value_name="F1"),
    f"F1 on nine mixtures of {total:,}, from {len(pool):,} sessions that follow {largest:,} for training.",
    alt="A line of F1 for each recommender, against the mixture's bias.",
    source="thesis Fig. 14",
    read=read_score,
)

# %% [markdown]
# A crossing needs care. A hit earns a higher F1 in a short list, so a recommender with short lists can lead on these
# sessions. And the mixtures leave out all the sessions on which both failed.
#
# [Wilcoxon's test](c_hypothesis_testing.py) pairs the two recommenders sample by sample. Here it is as the thesis ran
# it, with the T that the thesis printed. The smaller T is, the more one-sided are the differences.

# %%
hypotheses = [
    ("F1: Fuzzy Hybrid is higher", first[FH]["F1"], first[MB]["F1"], "greater"),
    ("R: Fuzzy Hybrid is higher", first[FH]["R"], first[MB]["R"], "greater"),
    ("MAE: Fuzzy Hybrid is lower", first[FH]["MAE"], first[MB]["MAE"], "less"),
    ("F1 on mixtures: it is higher", mixtures[FH], mixtures[MB], "greater"),
]
tests = lab.hypothesis_table(hypotheses)
tests["printed T"] = published.table("thesis-table-5")["T"]
show.table(tests, "The four hypotheses, on the thesis's design.", source="thesis Table V")

# %% [markdown]
# ## Verdicts, on separate samples
#
# That table is no basis for a verdict. The test assumes independent pairs, but samples that start at random places
# share sessions, and on a short log they share nearly all. The nine mixtures are worse: they come from one pool and one
# model, so they are one observation seen nine ways.
#
# So we cut the log into samples that share no session, and measure each once. A verdict can go either way, so each
# direction is tested at 2.5%: a one-sided p just under 0.05 is still inconclusive.

# %%
trial = Design.disjoint(sessions, trial_size, seed, most=trials)


def duel(sample, train, test):
    fitted = rivals(train, trial_size, trial)
    for name, rival in fitted.items():
        yield {"sample": sample, "recommender": name, **evaluate(rival, test).mean()}


# %%
samples = [(i, *sample) for i, sample in enumerate(trial.samples())]
duels = lab.grid(duel, samples).pivot(index="sample", columns="recommender")

# %% tags=["hide-input"]
show.say(f"There are {len(samples)} separate samples of {trial.sizes[0]:,} training sessions.")
for score, printed, number in [
    ("F1", "T = 0, p < 0.01.", 11),
    ("R", "T = 10, p < 0.05.", 12),
    ("MAE", "T = 0, p < 0.01.", 13),
]:
    high, low = (MB, FH) if score == "MAE" else (FH, MB)
    finding = claims.greater(duels[score][high], duels[score][low])
    statement = f"Fuzzy Hybrid beats model-based filtering by {score}."
    trial.claim(statement, finding, "thesis Table V", printed, figure=f"thesis Fig. {number}")
    lab.standing(
        duels[score], own.recommenders, score, better="lower" if score == "MAE" else "higher"
    )

# %% [markdown]
# The thesis also reads three trends from its figures. But each point of those has its own test set, so a line zigzags
# with the luck of the sample. A sharper design keeps the test set fixed. In each of some separate large samples we
# train twice: on all of it, and on only its latest sessions, as many as the smallest size.
#
# There are reasons to expect either direction. More sessions give more clusters that reach the minimum size, and closer
# neighbours. But a longer run of sessions also reaches further into the past, to pages that nobody wants any more.
#
# The mixtures are judged on these samples too, since their figure used the largest size. A sample's nine mixtures
# become one number: taken together, they draw half of their sessions from either side's successes.
#
# A short log does not hold enough separate samples that large. Both sizes then shrink, as the verdict says, and the
# trend that it measures need not be the one in the figures above.

# %%
large = Design.disjoint(sessions, max(sizes), seed, most=min(trials, 8))


def grow(sample, train, test):
    for amount, planned in [("few sessions", min(sizes)), ("many sessions", max(sizes))]:
        latest = train[-max(10, round(planned * large.scale)) :]
        fitted = rivals(latest, planned, large)
        f1 = pd.DataFrame({name: evaluate(fitted[name], test)["F1"] for name in (FH, MB)})
        mixed = (f1[f1[FH] > 0].mean() + f1[f1[MB] > 0].mean()) / 2
        row = {"sample": sample, "amount": amount, "gap": (f1[FH] - f1[MB]).mean()}
        yield row | {**f1.mean(), **mixed.add_prefix("mixed ")}


growth = lab.grid(grow, [(i, *sample) for i, sample in enumerate(large.samples())])
growth = growth.pivot(index="sample", columns="amount")

# %% tags=["hide-input"]
few, many = "few sessions", "many sessions"
large.claim(
    "Fuzzy Hybrid also wins on the biased mixtures, taken together.",
    claims.greater(*(growth[f"mixed {name}"][many].rename(name) for name in (FH, MB))),
    "thesis Table V",
    "T = 1, p < 0.01.",
    figure="thesis Fig. 14",
)
for statement, column, high, low in [
    ("Fuzzy Hybrid gets worse as the sample grows.", FH, few, many),
    ("Model-based filtering gets better as the sample grows.", MB, many, few),
    ("The gap between the two narrows as the sample grows.", "gap", few, many),
]:
    finding = claims.greater(growth[column][high], growth[column][low])
    large.claim(
        statement, finding, "thesis 4.2.2", "Read from Fig. 11-13.", figure="thesis Fig. 11"
    )

# %% [markdown]
# ### Does the verdict hang on our readings?
#
# The thesis leaves five things open, and we chose each. If another choice reversed the result, the verdict would be
# about us.
#
# | Reading | Ours | The other |
# |---|---|---|
# | Fuzzy Hybrid's candidates | A few, that grow as $\sqrt{N}$ | Every member of the $K$ clusters |
# | Its neighbours | 30 | 100 |
# | The least weight in a profile | 0.25, as in the thesis's chapter 5 | 0.05 |
# | A page in several profiles | Takes its highest score | Takes their sum |
# | F1 | The mean over sessions | From the mean precision and recall |
#
# A *specification curve* judges the claim under all 32 combinations, and sorts them by the size of the effect.


# %% tags=["hide-input"]
class SummedProfiles(wm.ModelBased):
    """Eq. T19, summed over the profiles."""

    def score(self, active, n):
        weights = pd.DataFrame(
            map(dict, self.profiles_), columns=self.sessions_.pages, dtype=float
        )
        weights = weights.fillna(0).to_numpy()
        norms = np.sqrt(np.outer(active.lengths, (weights**2).sum(axis=1)))
        match = self.seen(active) @ weights.T / np.maximum(norms, 1e-12)
        return np.sqrt(match) @ np.sqrt(weights)


HYBRIDS = list(itertools.product({"few": "auto", "all": None}.items(), [30, 100]))
MODELS = list(
    itertools.product([0.25, 0.05], {"highest": wm.ModelBased, "sum": SummedProfiles}.items())
)


def both_f1(recommender, train, test):
    means = evaluate(recommender.fit(train), test).mean()
    precision, recall = means["precision"], means["recall"]
    return {
        "per session": means["F1"],
        "of means": 2 * precision * recall / ((precision + recall) or 1),
    }


def every_reading(sample, train, test):
    model = rivals(train, trial_size, trial)[FH].clusterer_
    hybrid = partial(wm.FuzzyHybrid, model, prefit=True, n_prototypes=n_prototypes)
    hybrids = {
        (label, k): both_f1(hybrid(n_candidates=limit, n_neighbors=k), train, test)
        for (label, limit), k in HYBRIDS
    }
    models = {
        (least, label): both_f1(kind(model, prefit=True, min_frequency=least), train, test)
        for least, (label, kind) in MODELS
    }
    for a, b, f1 in itertools.product(hybrids, models, ["per session", "of means"]):
        yield dict(zip(READINGS, (*a, *b, f1), strict=True)) | {
            FH: hybrids[a][f1],
            MB: models[b][f1],
        }


READINGS = ["candidates", "neighbours", "least weight", "profiles", "F1"]
findings = None
if recompute:
    findings = [
        (
            dict(zip(READINGS, chosen, strict=True)),
            trial.judge(claims.greater(rows[FH], rows[MB])),
        )
        for chosen, rows in lab.grid(every_reading, samples).groupby(READINGS, sort=False)
    ]
show.readings(
    "Fuzzy Hybrid beats model-based filtering by F1.", findings, "relative lead in F1"
)

# %% [markdown]
# ## Does clustering earn its keep?
#
# Beating one rival does not make a method good. Five more need no clusters.
#
# - **Popularity** gives everyone the same list. The distance from it is what personalising gains at all.
# - **Memory-based** filtering lets the most similar of *all* training sessions vote. The distance from it is what Fuzzy
#   Hybrid pays for its shortcut.
# - **EASE**, the "embarrassingly shallow autoencoder" {cite:p}`steck2019`, predicts each page from all the others by
#   ridge regression. With the sessions as the rows of $V$, it finds the weights $B$ that minimise
#   $\lVert V - VB \rVert^2 + \lambda \lVert B \rVert^2$, with a zero diagonal so that no page predicts itself.
# - **Sequential rules** count which pages followed the visitor's last click.
# - **STAN**, the sequence and time aware neighbourhood {cite:p}`garg2019`, is memory-based filtering that prefers the
#   visitor's latest clicks, recent sessions, and the pages that a neighbour opened around the one that they share.
#
# We also vary the task. A live site never fills a gap in the middle of a visit: it knows the start and must guess the
# rest. So we hide the *last* pages too.
#
# | A visit | Protocol | The recommender sees | It must find |
# |---|---|---|---|
# | a, b, c, d, e | random | a, b, d, e | c |
# | a, b, c, d, e | last | a, b, c, d | e |
#
# The two reward different knowledge. A gap can be anywhere, so it pays to know which pages go *together*. The end comes
# straight after the last click, so it pays to know what *follows*, which is all that the sequential rules know.
#
# The third task is a control. We deal the same pages out to the sessions at random, so that each page keeps its
# popularity and nothing else can be learnt. Whatever a method scores there, it does not owe to visitors' interests.
# A shuffled session has no meaningful end, so we hide at random, and this one control serves both tasks.

# %%
baselines = {"Memory-based": wm.MemoryBased, "EASE": wm.EASE, "Popularity": wm.Popularity}
TASKS = {"random": "hidden at random"}
if sessions.ordered:
    baselines |= {"Sequential rules": wm.SequentialRules, "STAN": wm.STAN}
    TASKS["last"] = "hidden from the end"
else:
    show.say("These sessions have no order, so we skip the last pages, the rules and STAN.")


# %%
def contest(sample, train, test):
    shuffled = [part.shuffled(random_state=seed) for part in (train, test)]
    for known, unknown, tasks in [(train, test, TASKS), (*shuffled, {"random": "shuffled"})]:
        fitted = rivals(known, trial_size, trial)
        fitted |= {name: kind().fit(known) for name, kind in baselines.items()}
        for (name, rival), protocol in itertools.product(fitted.items(), tasks):
            f1 = evaluate(rival, unknown, protocol)["F1"].mean()
            yield {"sample": sample, "task": tasks[protocol], "recommender": name, "F1": f1}


field = lab.grid(contest, samples[:: -(-len(samples) // 10)])


# %% tags=["hide-input"]
def draw_field(rows):
    fig, axes = plots.panels(rows["task"].nunique(), sharex=True, sharey=True)
    for ax, (task, part) in zip(axes, rows.groupby("task", sort=False), strict=True):
        plots.dots(part, "F1", "recommender", ax=ax)
        ax.set_title(task)
    return fig


def read_field(rows):
    sentences = []
    for task, means in rows.pivot_table("F1", "recommender", "task", sort=False).items():
        place = means.rank(ascending=False, method="min")[FH]
        sentences.append(
            f"{task.capitalize()}: {means.idxmax()} has the highest mean, {means.max():.3f}. Fuzzy Hybrid has "
            f"{means[FH]:.3f}, in place {place:.0f} of {len(means)}, and model-based filtering {means[MB]:.3f}."
        )
    return " ".join(sentences)


show.figure(
    draw_field,
    field,
    f"F1 on {field['sample'].nunique()} separate samples of {trial.sizes[0]:,}, with the mean and its 95% interval.",
    alt="A panel for each task, with a row of dots for each recommender.",
    name="recommenders",
    read=read_field,
)

# %% [markdown]
# The first statement below says that clusters find something in visitors' interests, so it must not pass on shuffled
# sessions as well. The last asks the same of the thesis's result: a lead that survived the shuffle would only show that
# Fuzzy Hybrid is the better imitation of Popularity.

# %% tags=["hide-input"]
by_task = {
    task: rows.pivot(index="sample", columns="recommender", values="F1")
    for task, rows in field.groupby("task")
}
null = by_task["shuffled"]
for task in TASKS.values():
    real = by_task[task]
    finding = claims.controlled(*(claims.greater(f[FH], f["Popularity"]) for f in (real, null)))
    show.answer(f"Fuzzy Hybrid beats Popularity on pages {task}.", trial.judge(finding))
    finding = claims.greater(real[FH], real["EASE"])
    show.answer(f"Fuzzy Hybrid beats EASE on pages {task}.", trial.judge(finding))
    lab.standing(real, own.recommenders, f"F1 on pages {task}")
real = by_task["hidden at random"]
finding = claims.alike(real[FH], real["Memory-based"])
show.answer(
    "Fuzzy Hybrid's F1 is within 10% of memory-based filtering's.", trial.judge(finding)
)
leads = [
    (f[FH] - f[MB]).rename(f"the lead on {kind} sessions")
    for f, kind in [(real, "real"), (null, "shuffled")]
]
statement = (
    "Fuzzy Hybrid leads model-based filtering by more on real sessions than on shuffled ones."
)
show.answer(statement, trial.judge(claims.greater(*leads)))

# %% [markdown]
# Why might a regression beat a neighbour search? One reason is that the thesis's dissimilarity treats all pages of a
# folder as the same. That is good for finding a visitor's *subject*, and useless for telling which page of that subject
# comes with which. EASE learns exactly that. Another needs no folders: EASE learns from every training session, while
# only a few neighbours vote.
#
# ## What does a recommendation cost?
#
# Fuzzy Hybrid's purpose is to be cheaper than a full search. We measure cost twice. The number of dissimilarities that
# a query needs is exact, and the same on every machine. Processor time also counts everything else, such as sorting the
# votes. If a cost grows like $N^k$ with the $N$ training sessions, it is a line of slope $k$ on logarithmic axes, and
# $k$ is its *growth exponent*.

# %%
queries = wm.hide_pages(pool[:500], hide=hide, random_state=seed)[0]


def costs(share):
    latest = train[-max(10, round(share * largest)) :]
    fitted = rivals(latest, share * max(sizes), design)
    fitted["Memory-based"] = memory = wm.MemoryBased().fit(latest)
    c = len(fitted[MB].profiles_)
    counts = {MB: c, FH: c + fitted[FH].n_candidates_, "Memory-based": memory.n_candidates_}
    calls = {name: partial(rival.recommend_batch, queries) for name, rival in fitted.items()}
    for name, seconds in lab.cpu_seconds(calls).items():
        row = {"sessions": len(latest), "recommender": name, "comparisons": counts.get(name)}
        yield row | {"microseconds": seconds * 1e6 / len(queries)}


cost = pd.DataFrame([row for share in (1 / 8, 1 / 4, 1 / 2, 1) for row in costs(share)])


# %% tags=["hide-input"]
def draw_cost(rows):
    fig, axes = plots.panels(2)
    for ax, measure in zip(axes, ["comparisons", "microseconds"], strict=True):
        plots.lines(rows, "sessions", measure, "recommender", ax=ax, log=True)
        ax.set(xscale="log", ylabel=f"{measure} for a query")
        plots.plain_ticks(ax.xaxis)
    return fig


def read_cost(rows):
    sentences = []
    for name, part in rows.groupby("recommender", sort=False):
        counted, timed = (
            lab.growth_exponent(part["sessions"], part[measure])
            for measure in ["comparisons", "microseconds"]
        )
        if np.isfinite(timed):
            by_count = f", and {counted:.2f} by comparisons" if np.isfinite(counted) else ""
            sentences.append(f"{name} has a growth exponent of {timed:.2f} by time{by_count}.")
    times = rows.pivot_table("microseconds", "sessions", "recommender")
    ratio = times["Memory-based"] / times[FH]
    sentences.append(
        f"The full search takes {ratio.iloc[0]:.1f} times Fuzzy Hybrid's time at the left end, "
        f"and {ratio.iloc[-1]:.1f} times at the right."
    )
    return " ".join(sentences)


show.figure(
    draw_cost,
    cost,
    f"Sessions or profiles that a query is compared with, and its processor time in a batch of {len(queries):,}.",
    alt="Two panels on logarithmic axes, with a line for each recommender against the training size.",
    name="prediction-cost",
    read=read_cost,
)

# %% [markdown]
# Each query also pays a fixed price, for reading its URLs and ranking its votes. So on a small sample the clock shows
# less of the saving than the count does, and the shortcut can even be the slower way.
# [Performance](../book/performance.md) measures a much larger sample.
#
# ## Take-aways
#
# - Give every recommender the same training sessions and the same hidden pages, and judge on samples that share none.
# - Hiding at random and hiding the end are different tasks. Test the one that your site faces.
# - Always include baselines and a shuffled control. Winning a duel says nothing about the rest of the field.
# - To see a trend, keep the test set fixed and vary one thing.
# - Fuzzy Hybrid uses clusters to save comparisons. Fewer comparisons need not mean less time, so measure both.

# %% [markdown]
# ## Quiz
#
# **1.** With no limit on clusters or candidates, what does Fuzzy Hybrid become?
#
# <details><summary>Answer</summary>
#
# Memory-based filtering: every training session is a candidate.
#
# </details>
#
# **2.** On a site where most visits are the same two pages, who are a visitor's nearest neighbours, and why skip them?
#
# <details><summary>Answer</summary>
#
# Exact copies of the visit so far. They hold no page that the visitor has not seen, so they would fill every place
# among the neighbours and vote for nothing.
#
# </details>
#
# **3.** A hidden page never occurs in training. How is it scored?
#
# <details><summary>Answer</summary>
#
# As a miss, for everyone. Leaving it out would hide a real limit of all these methods.
#
# </details>

# %% [markdown]
# ## Exercises
#
# **1.** How few candidates can Fuzzy Hybrid get away with? Fit it on `train` with the clusterer `fitted[FH].clusterer_`
# and `n_candidates` of 10, 100 and None. Put the three mean F1 values of `evaluate` on `pool[:500]` in `answer`.
#
# <details><summary>Hint</summary>
#
# Pass the fitted clusterer with `prefit=True`, so that all three share it.
#
# </details>

# %% tags=["solution", "hide-cell"]
answer = []
for count in (10, 100, None):
    hybrid = wm.FuzzyHybrid(fitted[FH].clusterer_, prefit=True, n_candidates=count).fit(train)
    answer.append(float(evaluate(hybrid, pool[:500])["F1"].mean()))
show.say(
    "F1 is {:.3f} with 10 candidates, {:.3f} with 100 and {:.3f} with all.".format(*answer),
    "Candidates come from the visitor's own clusters, so even a few find something.",
    "More can only replace a neighbour by a nearer one.",
    "Here each step pays."
    if answer[0] < answer[1] < answer[2]
    else "Here that does not pay at every step: nearer need not mean more useful.",
)

# %% [markdown]
# **2.** Can a recommender raise its F1 by saying less? Score `fitted[FH]` on `pool[:500]` with `wm.evaluate`, its
# defaults, and `top_n` from 1 to 5. Put the `top_n` with the highest mean F1 in `answer`.
#
# <details><summary>Hint</summary>
#
# F1 is twice the hits, over the length of the list plus the number of hidden pages. Most sessions hide one page.
#
# </details>

# %% tags=["solution", "hide-cell"]
by_length = {n: wm.evaluate(fitted[FH], pool[:500], top_n=n).mean() for n in range(1, 6)}
by_length = pd.DataFrame(by_length).T
answer = int(by_length["f1"].idxmax())
best, full = by_length.loc[answer], by_length.loc[5]
show.say(
    f"Lists of {answer} have F1 {best['f1']:.3f} and recall {best['recall']:.3f}.",
    f"Lists of 5 have F1 {full['f1']:.3f} and recall {full['recall']:.3f}.",
    "A further page raises F1 only if it hits often enough to pay for the longer list, while",
    "recall never falls. So compare F1 at equal lengths, or look at recall beside it.",
)

# %% [markdown]
# **3.** Cheat on purpose. Fit `wm.MemoryBased(n_neighbors=5)` on `train`, and again on `train` together with
# `pool[:500]`. Put the gain in mean F1 on `pool[:500]`, by `evaluate`, in `answer`.
#
# <details><summary>Hint</summary>
#
# `to_clicks()` gives lists, which can be joined with `+` and passed to `fit`.
#
# </details>

# %% tags=["solution", "hide-cell"]
test = pool[:500]
honest, leaking = (
    evaluate(wm.MemoryBased(n_neighbors=5).fit(known), test)["F1"].mean()
    for known in (train, train.to_clicks() + test.to_clicks())
)
answer = float(leaking - honest)
show.say(
    f"F1 goes from {honest:.3f} to {leaking:.3f}, a change of {answer:+.3f}.",
    "Each test session can now find itself as a neighbour, hidden pages included.",
    "No live site could do that, which is why test sessions always come after training here.",
)
