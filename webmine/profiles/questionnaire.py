"""The nine statements of the thesis's survey (5.4), in our words, each with a rule that a machine can check."""

from collections import Counter
from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

import pandas as pd

from ..similarity.urls import segments
from .criteria import Weights, distinctness

Categories = Mapping[str, Mapping[str, Weights]]


class Statement(NamedTuple):
    criterion: str
    text: str
    rule: str  #: how `check_statements` reads it


#: The statements, which are numbered from 1.
STATEMENTS = [
    Statement("coherence", "No profile in C keeps to one subject.", "no top folder holds over half of its pages"),
    Statement(
        "coherence", "Every profile in A keeps mostly to one subject.", "one top folder holds over half of its pages"
    ),
    Statement("distinctness", "Every profile in B resembles some profile in A.", "distinctness is 0.9 or less"),
    Statement("distinctness", "No two profiles in A have a page in common.", "crisp distinctness is 1"),
    Statement("distinctness", "Any two profiles in A are about different pages.", "distinctness is over 0.9"),
    Statement("coverage", "No profile in E adds several pages to those in A.", "it adds two pages at most"),
    Statement("coverage", "Every profile in A has several pages that the rest of A lacks.", "it has three or more"),
    Statement("strength", "In every profile in A, the weights are mostly high.", "over half of them exceed 0.5"),
    Statement("strength", "In every profile in D, the weights are mostly low.", "over half of them are 0.5 or less"),
]


def check_statements(categories: Categories) -> pd.DataFrame:
    """For each statement: its rule, the cases (profiles or pairs) that it is about, how many pass, and whether all do.

    A statement about an empty category has no cases, and `true` is then missing.
    """
    a, b, c, d, e = (list(categories.get(letter, {}).values()) for letter in "ABCDE")

    def one_subject(p: Weights) -> bool:
        return max(Counter(segments(url)[0] for url in p).values(), default=0) > len(p) / 2

    def high_share(p: Weights) -> float:
        return sum(weight > 0.5 for weight in p.values()) / max(len(p), 1)

    outcomes = [
        [not one_subject(p) for p in c],
        [one_subject(p) for p in a],
        [any(distinctness(p, q) <= 0.9 for q in a) for p in b],
        [not set(p) & set(q) for p, q in combinations(a, 2)],
        [distinctness(p, q) > 0.9 for p, q in combinations(a, 2)],
        [len(set(p).difference(*a)) <= 2 for p in e],
        [len(set(p).difference(*a[:i], *a[i + 1 :])) >= 3 for i, p in enumerate(a)],
        [high_share(p) > 0.5 for p in a],
        [high_share(p) < 0.5 for p in d],
    ]
    rows = [
        (statement.text, statement.rule, len(cases), sum(cases), all(cases) if cases else None)
        for statement, cases in zip(STATEMENTS, outcomes, strict=True)
    ]
    index = pd.RangeIndex(1, len(rows) + 1, name="number")
    return pd.DataFrame(rows, index, ["statement", "rule", "cases", "passed", "true"]).astype({"true": "boolean"})
