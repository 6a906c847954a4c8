"""Turning measurements into verdicts, by rules that are the same for every claim and every data set."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from ..stats import mean_interval, wilcoxon
from .markup import number

HOLDS, FAILS, OPEN = "holds", "does not hold", "inconclusive"
_UNDEFINED = "too few samples gave a value"


class Finding(NamedTuple):
    verdict: str
    measured: str
    obstacle: str = ""


def decide(holds: bool, fails: bool, measured: str, obstacle: str = "") -> Finding:
    return Finding(HOLDS if holds else FAILS if fails else OPEN, measured, obstacle)


def _pairs(a: pd.Series, b: pd.Series) -> tuple[np.ndarray, np.ndarray, str]:
    x, y = np.asarray(a, dtype=float), np.asarray(b, dtype=float)
    x, y = x[np.isfinite(x + y)], y[np.isfinite(x + y)]
    return x, y, f"Means of {number(x.mean())} for {a.name} and {number(y.mean())} for {b.name}" if len(x) else ""


def greater(a: pd.Series, b: pd.Series, *, factor: float = 1.0) -> Finding:
    """Is `a` above `factor` x `b`? It fails only if the opposite is significant too, at 0.05 one-sided."""
    x, y, means = _pairs(a, b)
    if not len(x):
        return Finding(OPEN, "No value.", _UNDEFINED)
    up, down = (wilcoxon(x, factor * y, alternative=side) for side in ("greater", "less"))
    times = f" (a ratio of {x.mean() / y.mean():.2f}, tested against {factor:g})" if factor != 1 and y.mean() else ""
    p = f"{number(down.pvalue)} for the opposite" if down.significant else number(up.pvalue)
    measured = f"{means}{times}; T = {up.statistic:g}, n = {up.n}, p = {p}."
    return decide(up.significant, down.significant, measured)


def alike(a: pd.Series, b: pd.Series, *, margin: float = 0.1) -> Finding:
    """Are the two within `margin` of their mean? That needs two one-sided tests; a missing difference is no proof."""
    x, y, means = _pairs(a, b)
    if not len(x):
        return Finding(OPEN, "No value.", _UNDEFINED)
    slack = margin * abs(x.mean() + y.mean()) / 2
    inside = max(wilcoxon(p, q + slack, alternative="less").pvalue for p, q in ((x, y), (y, x)))
    outside = any(wilcoxon(p, q + slack, alternative="greater").significant for p, q in ((x, y), (y, x)))
    return decide(inside <= 0.05, outside, f"{means}; p = {number(inside)} for a difference under {margin:.0%}.")


def between(values: ArrayLike, low: float, high: float, what: str, *, ends: tuple[float, float] = (-1, 1)) -> Finding:
    """Is the mean in [low, high]? It holds if its 95% interval is inside, and fails if that is wholly outside.

    The interval is cut at the `ends` of the scale, by default those of a correlation.
    """
    mean, left, right = np.clip(mean_interval(values), *ends)
    if not np.isfinite(left):
        return Finding(OPEN, f"{what}: no interval.", _UNDEFINED)
    measured = f"{what} {mean:.2f} (95% interval {left:.2f} to {right:.2f})."
    return decide(low <= left and right <= high, right < low or left > high, measured)


def rank_correlation(x: ArrayLike, y: ArrayLike) -> float:
    """Spearman's rho over the finite pairs; NaN if there are under three or either side is constant."""
    pairs = np.column_stack([np.asarray(x, dtype=float), np.asarray(y, dtype=float)])
    pairs = pairs[np.isfinite(pairs).all(axis=1)]
    if len(pairs) < 3 or (np.ptp(pairs, axis=0) <= 1e-12 * np.abs(pairs).max(axis=0)).any():
        return np.nan
    return float(np.corrcoef(stats.rankdata(pairs, axis=0).T)[0, 1])


def correlated(x: ArrayLike, y: ArrayLike, low: float, high: float, what: str) -> Finding:
    """Is the rank correlation in [low, high]? As `between`, with Fisher's interval and Fieller's variance."""
    rho, n = rank_correlation(x, y), np.sum(np.isfinite(np.asarray(x, dtype=float) + np.asarray(y, dtype=float)))
    if np.isnan(rho) or n < 5:
        return Finding(OPEN, f"{what}: no correlation.", _UNDEFINED)
    left, right = np.tanh(np.arctanh(np.clip(rho, -0.999, 0.999)) + np.array([-1.96, 1.96]) * np.sqrt(1.06 / (n - 3)))
    measured = f"{what}: rank correlation {rho:.2f} (95% interval {left:.2f} to {right:.2f})."
    return decide(low <= left and right <= high, right < low or left > high, measured)


def about(subject: str, finding: Finding) -> Finding:
    """Say what was measured, where the statement alone does not."""
    return finding._replace(measured=f"{subject}: {finding.measured[0].lower()}{finding.measured[1:]}")


def all_of(*findings: Finding) -> Finding:
    """A claim with several parts holds if all do, and fails if any does."""
    verdicts = {finding.verdict for finding in findings}
    obstacles = "; ".join(dict.fromkeys(finding.obstacle for finding in findings if finding.obstacle))
    return decide(verdicts == {HOLDS}, FAILS in verdicts, " ".join(finding.measured for finding in findings), obstacles)


def despite(finding: Finding, obstacle: str) -> Finding:
    """Add something that stood in the way of a faithful test."""
    return finding._replace(obstacle="; ".join(filter(None, [finding.obstacle, obstacle])))
