# ---
# jupyter:
#   webmine:
#     seconds: 1
# ---

# %% [markdown]
# # B. The questionnaire
#
# [Chapter 5](05_profile_criteria.py) sorts profiles into five categories by formula. **Would a person who knows the
# site sort them the same way?** This appendix is the instrument for finding out, after Appendix B of
# {cite:t}`ketata2009`: the statements, the profiles of this book's data, and a workbook to hand out.
#
# > **Objectives.** After this appendix you can run the survey with your own readers, and tally their answers.
# >
# > **Prerequisites.** [Chapter 5](05_profile_criteria.py), but *not* for the respondents. **Time.** 15 minutes to
# > prepare, and 15 to fill in.

# %% tags=["parameters"]
data = "simulated"  # a log, a folder of logs or a data set's name
timeout = "45min"  # the pause that ends a session
min_pages = 3  # sessions with fewer distinct pages are dropped; at least 1
seed = 0  # fixes every random choice; at least 0
size = 500  # sessions to cluster; at least 10
n_clusters = 50  # RFSC's C, deliberately too large; at least 2
min_frequency = 0.25  # a page's weight in a profile exceeds this; from 0 to 1
min_coherence = 0.25  # an acceptable profile's coherence exceeds this; from 0 to 1
min_distinctness = 0.9  # and its distinctness this; from 0 to 1
min_strength = 0.5  # and its strength this; from 0 to 1
min_new_pages = 2  # and its number of new pages this; at least 0

# %%
import io

import pandas as pd

import webmine as wm
from webmine.compendium import experiments as lab
from webmine.compendium import folders, published, show
from webmine.compendium.design import Design
from webmine.profiles.selection import CATEGORIES

sessions = lab.open_data(data, timeout, min_pages)
folders.say_if_none(sessions)
design = Design.disjoint(sessions, size, seed, most=10, quiet=True)

# %% [markdown]
# ## The statements
#
# A respondent sees five groups of profiles, labelled only A to E, and marks *agree*, *disagree* or *don't know* for
# each statement. The wording is ours, and keeps the meaning that people voted on in 2009. That includes its vagueness:
# "seem", "several" and "on the whole" leave room for judgement, which is what the survey is after. Every statement
# expects agreement, which is a weakness, since people tend to agree.

# %% tags=["hide-input"]
statements = pd.DataFrame(wm.STATEMENTS, pd.RangeIndex(1, 10, name="number"))[
    ["criterion", "text"]
]
show.table(statements, "The nine statements.", source="thesis Questionnaire", origin="")
answers = published.table("thesis-survey")
show.table(
    answers,
    "The eight responses.",
    source="thesis Questionnaire",
    origin=show.PUBLISHED,
    folded=True,
)

# %% [markdown]
# ## The profiles
#
# A respondent sees at most five profiles of each category, and must be able to judge from those alone. It would be
# unfair to show a B whose look-alike in A is not on the sheet. So `wm.questionnaire_profiles` takes *clear examples*:
# none twice, and only those of which the statements are true by [chapter 5's rules](05_profile_criteria.py).


# %%
def examples(train):
    labels = wm.RFSC(design.clusters(n_clusters, train)).fit_predict(train)
    profiles = wm.usage_profiles(train, labels, min_frequency=min_frequency)
    selection = wm.select_profiles(
        profiles,
        min_coherence=min_coherence,
        min_distinctness=min_distinctness,
        min_strength=min_strength,
        min_new_pages=min_new_pages,
    )
    return wm.questionnaire_profiles(profiles, selection)


# %% [markdown]
# One sample may have no clear example of some category. We try several, and keep the one whose emptiest category is
# fullest. All this picking favours agreement. The survey can show that people see what the criteria see in clear cases;
# how often cases are clear is a question for chapter 5, which takes the profiles as they come.

# %%
candidates = [examples(train) for train, _ in design.samples()]
groups = max(candidates, key=lambda groups: sorted(map(len, groups.values())))

# %% tags=["hide-input"]
printed = published.table("thesis-profiles").set_index("category")
for (letter, name), number in zip(
    CATEGORIES.items(), ["VII", "VIII", "IX", "X", "XI"], strict=True
):
    source, caption = f"thesis Table {number}", f"Category {letter}: {name}."
    show.cards(
        groups[letter],
        caption + " It has no clear example." * (not groups[letter]),
        source=source,
        pages=10,
    )
    theirs = printed.loc[letter].reset_index(drop=True)
    show.table(theirs, caption, source=source, origin=show.PUBLISHED, folded=True, rows=100)

# %% [markdown]
# In the published profiles, P and a number stand for a person's name.
#
# Read category C yourself before you hand it out. Coherence and the rules know only folders, so a course whose pages
# lie in two top folders counts as having no subject. People who know the site will see through that, and reject
# statement 1. That is the survey doing its job.
#
# ## Running the survey
#
# 1. Hand out the workbook, not this page, which gives away what the letters mean. Choose people who know the site.
# 2. Have each person mark one answer in each row, with an x, a tick or anything else, and save a copy of their own.
# 3. Build chapter 5 with `-p responses=PATH`. It shows their votes and a verdict beside those of the published eight.

# %%
workbook = io.BytesIO()
wm.write_questionnaire(groups, workbook)
show.download("questionnaire.xlsx", workbook.getvalue(), "Download the questionnaire (.xlsx)")

# %% [markdown]
# `PATH` may be a folder, or a zip such as a course platform gives. Each `.xlsx`, `.xls`, `.ods` or `.csv` in it is one
# person's copy. It may also be the export of an online form, with a row for each person. A form's columns are headed by
# the statements' texts or numbers, and hold the words *Agree*, *Disagree* or *Don't know*.
#
# A blank answer counts as blank, and one with two marks for neither. If a form has the same e-mail address twice, the
# later row counts. A file that cannot be read, such as a `.pdf` or a `.numbers`, is named on your terminal, so that you
# can ask for it again; the rest is tallied. No name of a person or a file goes into the book.
#
# ## Take-aways
#
# - Keep respondents blind to the categories' meaning, or they will confirm the labels.
# - A vague word, such as "several", makes people disagree about the statement and not about the profiles. The thesis
#   saw that with statement 6.
# - A category may be empty. Its statements then have no answer but "don't know".

# %% [markdown]
# ## Quiz
#
# **1.** Why must respondents know the site?
#
# <details><summary>Answer</summary>
#
# The formulas see only URLs. The point of asking people is that they know what the pages are about.
#
# </details>
#
# **2.** How could you control for the tendency to agree?
#
# <details><summary>Answer</summary>
#
# Reverse half of the statements, or give some respondents a workbook with the letters shuffled.
#
# </details>

# %% [markdown]
# ## Exercises
#
# **1.** Build that control: swap categories A and C of `groups`. Set `answer` to the number of statements that
# `wm.check_statements` then finds false.
#
# <details><summary>Hint</summary>
#
# `groups | {"A": ..., "C": ...}` replaces two entries. The column `true` is missing for an empty category.
#
# </details>

# %% tags=["solution", "hide-cell"]
true = wm.check_statements(groups | {"A": groups["C"], "C": groups["A"]})["true"].dropna()
answer = int((~true).sum())
false = ", ".join(map(str, true.index[~true])) or "none"
show.say(
    f"Statements that are false after the swap: {false}. Before it, none was.",
    "A respondent who agrees with one that has turned false is not looking at the profiles.",
)

# %% [markdown]
# **2.** Three of the thesis's respondents rejected statement 4. Were they right? Set `answer` to the number of pages
# that occur in more than one profile of its category A.
#
# <details><summary>Hint</summary>
#
# The pages are `printed.loc["A", "page"]`, and a series has a method `duplicated`.
#
# </details>

# %% tags=["solution", "hide-cell"]
pages = printed.loc["A", "page"]
answer = pages[pages.duplicated()].nunique()
names = pages.str.rpartition("/")[2]
alike = names[(names != "") & names.duplicated()].unique()
show.say(
    f"Pages in more than one profile: {answer}. Some file names do recur in different folders",
    f"({', '.join(alike)}), which a reader may take for shared pages.",
    "People and rules can disagree without either being careless.",
)
