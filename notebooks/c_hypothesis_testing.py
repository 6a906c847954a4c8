# ---
# jupyter:
#   webmine:
#     seconds: 2
# ---

# %% [markdown]
# # C. Anatomy of a test
#
# One recommender scores higher than another on most samples. **How do we get from that to "it is better", and what
# exactly have we then shown?** Appendix C of {cite:t}`ketata2009` draws the parts of a statistical test. We walk
# through them with one real comparison.
#
# > **Objectives.** After this appendix you can carry out Wilcoxon's test by hand, and tell significance from size and
# > from proof of equality, and check that a rule for verdicts keeps its promise.
# >
# > **Prerequisites.** The idea of a probability. **Time.** 40 minutes.

# %% tags=["parameters"]
data = "simulated"  # a log, a folder of logs or a data set's name
timeout = "45min"  # the pause that ends a session
min_pages = 3  # sessions with fewer distinct pages are dropped; at least 1
seed = 0  # fixes every random choice; at least 0
size = 300  # training sessions in each sample; at least 10
repeats = 9  # the most samples, and so pairs; at least 1
alpha = 0.05  # the risk of a false alarm that we accept; between 0 and 1
recompute = False  # measure the rules' false alarms again, instead of showing the recorded ones

# %%
import numpy as np
import pandas as pd

import webmine as wm
from webmine.compendium import calibration, claims, plots, published, show
from webmine.compendium import experiments as lab
from webmine.compendium.design import Design
from webmine.stats import null_distribution

sessions = lab.open_data(data, timeout, min_pages)
design = Design.disjoint(sessions, size, seed, most=repeats)

# %% [markdown]
# ## The parts
#
# The order matters. Everything in the top row is chosen *before* looking at the results. Choosing the direction or the
# level afterwards turns a test into a way of getting the answer that one wanted.

# %% tags=["hide-input"]
steps = {
    "hypotheses": (0.12, 0.9),
    "design: paired samples": (0.5, 0.9),
    "level α": (0.88, 0.9),
}
steps |= {
    "measurements": (0.12, 0.55),
    "choice of test": (0.5, 0.55),
    "critical value": (0.88, 0.55),
}
steps |= {"statistic T": (0.3, 0.14), "decision": (0.7, 0.14)}
arrows = [("hypotheses", "choice of test"), ("design: paired samples", "choice of test")]
arrows += [("design: paired samples", "measurements"), ("level α", "critical value")]
arrows += [
    ("choice of test", "critical value"),
    ("choice of test", "statistic T"),
    ("measurements", "statistic T"),
]
arrows += [("statistic T", "decision"), ("critical value", "decision")]
show.figure(
    plots.flow(steps, arrows),
    pd.DataFrame(arrows, columns=["from", "to"]),
    "The parts of a test, and what each depends on.",
    source="thesis Appendix C",
    origin="Drawn from the thesis's description in 2.4.",
    alt="Hypotheses, design and level lead to a statistic and a critical value, which meet in a decision.",
)

# %% [markdown]
# ## Wilcoxon's test, step by step
#
# **Hypotheses.** The *null* hypothesis says that memory-based filtering is no better than model-based. The
# *alternative* says that it is better. We named a direction, so the test is one-sided.
#
# **Design and test.** Both recommenders run on the same samples, which gives pairs. No two samples share a session. We
# do not want to assume that F1 is normally distributed, so we use ranks: this is Wilcoxon's signed-rank test.
#
# **Measurements and statistic.** Take each pair's difference, drop zeros, and rank the rest by size, ignoring their
# signs. Then add the ranks of the wins, and those of the losses.

# %%
rows = []
for train, test in design.samples():
    memory = wm.MemoryBased().fit(train)
    model = wm.ModelBased(wm.RFSC(design.clusters(30, train))).fit(train)
    rows.append((lab.mean_f1(memory, test, seed), lab.mean_f1(model, test, seed)))
pairs = pd.DataFrame(rows, columns=["memory-based", "model-based"])
pairs["difference"] = gap = (pairs["memory-based"] - pairs["model-based"]).round(12)
pairs["rank"] = gap.abs().replace(0, np.nan).rank()
wins, losses = pairs["rank"][gap > 0].sum(), pairs["rank"][gap < 0].sum()
show.table(pairs, "F1 on each sample, and the ranks of the differences.")
show.say(f"The ranks of the wins add up to {wins:g}, and those of the losses to {losses:g}.")

# %% [markdown]
# **Critical value.** If the null hypothesis were true, each rank would be as likely to be a loss as a win. There are
# $2^n$ equally likely ways to hand out the signs, so we can simply count how often the losses add up to each sum. The
# critical value is the largest sum whose chance, with all smaller ones, stays within $\alpha$.

# %% tags=["hide-input"]
test = wm.wilcoxon(
    pairs["memory-based"], pairs["model-based"], alternative="greater", alpha=alpha
)
chances = (
    pd.DataFrame({"chance": null_distribution(tuple(range(1, test.n + 1)))})
    .rename_axis("sum")
    .reset_index()
)
limit = -1 if test.critical_value is None else test.critical_value
chances["region"] = np.where(chances["sum"] <= limit, "reject the null", "do not reject")
fig, ax = plots.panels(height=2.8)
palette = {"reject the null": plots.RED, "do not reject": plots.SKY}
plots.sns.barplot(
    chances,
    x="sum",
    y="chance",
    hue="region",
    palette=palette,
    native_scale=True,
    linewidth=0,
    ax=ax,
)
plots.move_legend(ax)
ax.axvline(losses, color="black", linestyle="--")
ax.set_xlabel("sum of the ranks of the losses")
caption = f"What luck alone gives with {test.n} untied pairs. The dashed line is our result."
show.figure(fig, chances, caption, alt="A bell-shaped bar chart with its left tail marked.")
show.say(
    f"The critical value is {limit}."
    if limit >= 0
    else "With so few pairs no result can be significant.",
    f"Luck would give losses of {losses:g} or less with a chance of p = {test.pvalue:.3g}, so we",
    f"{'reject' if test.significant else 'do not reject'} the null hypothesis.",
    f"The effect size is {test.effect_size:.2f}.",
    "On a log this short the samples are tiny, so take that as an exercise in arithmetic."
    * design.too_small,
)

# %% [markdown]
# The thesis takes $T$ to be the *smaller* of the two sums. That is harmless when the expected side wins, but a crushing
# defeat gives a small $T$ too. A one-sided test must look at the losses, and our p-value does.
#
# Counting also lets us check printed tables.

# %% tags=["hide-input"]
table = published.table("thesis-critical-values").rename(columns={"T": "printed"})
table["exact"] = [
    wm.critical_value(n, alpha=level, alternative=side)
    for n, side, level, _ in table.to_numpy()
]
show.table(
    table,
    "Critical values of T.",
    origin="Printed in the thesis's Tables III and V; exact by counting.",
)
show.say(
    f"{(table['printed'] > table['exact']).sum()} of the {len(table)} printed values are one too high."
)

# %% [markdown]
# None of the thesis's own decisions changes with the exact values.
#
# ## Three things that a test does not say
#
# **That the difference is large.** With enough pairs, a trivial difference is significant. Read the means and the
# effect size too.
#
# **That there is no difference.** Failing to reject may only mean that there were too few pairs. To show that two
# methods are alike, name a margin and show that the difference lies inside it, with one test for each side.
#
# **That it holds for every test in a table.** Twenty tests at 5% give one false alarm on average. Holm's correction
# multiplies the smallest of $k$ p-values by $k$, the next by $k - 1$, and so on.
#
# ## The book's rules
#
# A chapter never decides a claim by eye. It hands its measurements to one of a few rules, which answers "holds", "does
# not hold" or "inconclusive".
#
# | Rule | The claim | The test |
# |---|---|---|
# | `greater` | One method's values exceed another's | Wilcoxon's, on the pairs |
# | `alike` | Two methods differ by less than a margin | Wilcoxon's, once for each side of the margin |
# | `between` | A mean lies in a range | Student's interval, widened by resampling where the values are skewed |
# | `correlated` | A rank correlation lies in a range | Its interval on Fisher's scale |
# | `majority` | Most people would agree | The binomial test |
# | `all_of` | Several such things at once | All must hold; a failure must survive correction for their number |
#
# A rule can be wrong in two directions, so each direction gets half of the 5%. That is stricter than the thesis, which
# spends all of it on one side. It also means that a verdict needs six samples: five that all agree still happen by luck
# once in 32 times.
#
# `all_of` is lopsided for a reason. Demanding that every part holds only makes a lucky "holds" rarer, so that needs no
# correction. But every part is one more chance of a lucky failure. Four parts, each tested at 5%, would fail a
# blameless claim nearly one time in five.
#
# ### Do they keep their promise?
#
# A p-value rests on assumptions, and code can have mistakes, so we measure. For each rule we make up measurements that
# lie exactly on the edge of the claim: no difference at all, or a mean right on its bound. Any verdict on those is a
# false alarm, and we count how often one comes.


# %%
def false_alarms(rule, case, samples):
    rate = calibration.false_alarms(rule, case, samples=samples, trials=TRIALS, seed=seed)
    yield {"rule": rule, "case": case, "samples": samples, "false alarms": rate}


TRIALS = 4000
cases = [(*case, samples) for case in calibration.CASES for samples in (6, 9, 20, 45)]
alarms = lab.grid(false_alarms, cases) if recompute and data == "simulated" else None


# %% tags=["hide-input"]
def draw_alarms(rows):
    rows = rows.assign(
        case=rows["rule"] + ": " + rows["case"], samples=rows["samples"].astype(str)
    )
    fig, ax = plots.panels(height=3.8)
    plots.sns.scatterplot(
        rows, x="false alarms", y="case", hue="samples", style="samples", s=45, ax=ax
    )
    ax.axvspan(0.05 - chance_margin(), 0.05 + chance_margin(), color="0.9", zorder=0)
    ax.axvline(0.05, color="black", linestyle="--", linewidth=0.8)
    ax.set(xlim=(0, 0.08), ylabel="", xticks=[0, 0.025, 0.05, 0.075])
    ax.xaxis.set_major_formatter(lambda rate, _: f"{100 * rate:g}%")
    plots.move_legend(ax)
    return fig


def chance_margin():
    """How far a measured rate strays from a true one of 5%, 95 times in 100."""
    return 1.96 * np.sqrt(0.05 * 0.95 / TRIALS)


def read_alarms(rows):
    rate = rows["false alarms"]
    return (
        f"The rates run from {rate.min():.1%} to {rate.max():.1%}, with a mean of {rate.mean():.1%}. Above 5%: "
        f"{(rate > 0.05).sum()} of {len(rate)}. Above the grey band: {(rate > 0.05 + chance_margin()).sum()}."
    )


caption = (
    f"False alarms in {TRIALS:,} trials on made-up numbers, for 6 to 45 samples. "
    "A rule with a true rate of exactly 5% would land in the grey band 19 times in 20."
)
alt = "Dots for each rule's rate of false alarms, beside a dashed line at 5%."
show.figure(draw_alarms, alarms, caption, name="false-alarms", alt=alt, read=read_alarms)

# %% [markdown]
# ### Samples must not overlap
#
# Every one of these tests assumes independent pairs. The thesis draws each sample from a random place in the log, and
# on a short log such samples share most of their sessions. Whatever luck is in the log is then counted again and again.
#
# We can watch it happen. Take a made-up log of 1,000 sessions on which two methods are equally good, and give each
# session a random difference between them. Then test nine samples' mean differences, at 5%.


# %%
def alarm_rate(size, separate, trials=300):
    rng, alarms = np.random.default_rng(seed), 0
    for _ in range(trials):
        differences = rng.normal(size=1000)
        starts = np.arange(9) * size if separate else rng.integers(1000 - size + 1, size=9)
        means = [differences[start : start + size].mean() for start in starts]
        alarms += wm.wilcoxon(means, np.zeros(9)).significant
    return alarms / trials


# %% tags=["hide-input"]
designs = [(100, True), (100, False), (300, False), (600, False)]
rows = [
    (size, "separate" if apart else "random starts", alarm_rate(size, apart))
    for size, apart in designs
]
overlap = pd.DataFrame(rows, columns=["sessions in a sample", "samples", "false alarms"])
show.table(
    overlap, "False alarms in 300 trials, when no method is better.", origin=show.EXAMPLE
)
rates = overlap["false alarms"]
show.say(
    f"Separate samples give {rates.iloc[0]:.0%} false alarms. Samples that each take 600 of the 1,000 sessions give",
    f"{rates.iloc[-1]:.0%}, although the test still promises 5%.",
)

# %% [markdown]
# So the chapters regenerate the sources' tables on the sources' own design, but judge on samples that share no
# session, as many as the log holds up to 45. They are still cut from one site and one stretch of time, and a visitor
# who returns can appear in two. A verdict is about that log, which is why the book sets several logs side by side.
#
# ### A control
#
# A test can be sound and still answer the wrong question. "The clusters are tight" may pass on any data, because the
# algorithm makes them so. A claim about structure is therefore tested again where there is none. *Shuffled sessions*
# deal the same pages out anew, so that each session keeps its length and each page its popularity. If the claim passes
# there as well, it cannot hold.
#
# ## Take-aways
#
# - Fix hypotheses, design and level first.
# - A p-value is the chance of data this extreme if the null hypothesis were true. It is not the chance that the null
#   hypothesis is true.
# - Significant is not large, and not significant is not equal.
# - A test is only as good as the independence of its samples. Run it where nothing is there, and count its alarms.

# %% [markdown]
# ## Quiz
#
# **1.** A method wins on all of four samples. Is that significant at 5%, one-sided?
#
# <details><summary>Answer</summary>
#
# No. Luck gives four wins with a chance of 1/16.
#
# </details>
#
# **2.** T is 0, and the one-sided p-value is 1. What happened?
#
# <details><summary>Answer</summary>
#
# The method lost every time.
#
# </details>

# %% [markdown]
# ## Exercises
#
# **1.** What is the fewest number of pairs that can be significant at 1%, one-sided? Put it in `answer`.
#
# <details><summary>Hint</summary>
#
# The best that can happen is to win every pair. How likely is that by luck?
#
# </details>

# %% tags=["solution", "hide-cell"]
answer = next(n for n in range(1, 20) if wm.critical_value(n, alpha=0.01) is not None)
show.say(
    f"{answer} pairs. Luck wins them all with a chance of 1/{2**answer}, which is under 1%.",
    f"With one pair fewer it is 1/{2 ** (answer - 1)}, and no result at all could be significant.",
)

# %% [markdown]
# **2.** How often do nine pairs detect a true advantage of half a standard deviation? Take the rows of
# `np.random.default_rng(seed).normal(0.5, 1, size=(500, 9))` as the differences, test each one-sided at 5%, and put the
# share of significant rows in `answer`.
#
# <details><summary>Hint</summary>
#
# `wm.wilcoxon` wants two lists. Compare the differences with nine zeros.
#
# </details>

# %% tags=["solution", "hide-cell"]
trials = np.random.default_rng(seed).normal(0.5, 1, size=(500, 9))
answer = np.mean(
    [wm.wilcoxon(row, np.zeros(9), alternative="greater").significant for row in trials]
)
show.say(
    f"{answer:.0%} of the time; this is called the test's power.",
    f"In the other {1 - answer:.0%}, a reader who takes “not significant” for",
    "“no difference” concludes that a real advantage does not exist.",
)

# %% [markdown]
# **3.** Are the two recommenders above alike within 1%? Within 50%? Put the two verdicts in `answer`, as a list.
#
# <details><summary>Hint</summary>
#
# `claims.alike` takes two columns of `pairs` and a `margin`, and its result has a `verdict`.
#
# </details>

# %% tags=["solution", "hide-cell"]
a, b = pairs["memory-based"], pairs["model-based"]
answer = [claims.alike(a, b, margin=margin).verdict for margin in (0.01, 0.5)]
show.say(
    f"Within 1%: {answer[0]}. Within 50%: {answer[1]}.",
    f"The means are {a.mean():.3f} and {b.mean():.3f}.",
    "Any two methods are alike within a wide enough margin, so the margin has to be",
    "named beforehand, from what would matter in practice.",
)
