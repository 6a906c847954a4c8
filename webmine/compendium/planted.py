"""Simulated sessions whose true groups are known."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..datasets.loading import load_sessions
from ..datasets.simulation import planted_groups, simulate
from ..sessions import Sessions
from .design import MOST_SAMPLES


def planted_sessions(seed: int, visits: int = 12_000, **settings: float) -> tuple[Sessions, np.ndarray]:
    """A small simulated term with each session's true group, for questions that no real log can settle.

    The `settings` are those of `simulate`.
    """
    with tempfile.TemporaryDirectory() as folder:
        simulate(path := Path(folder, "access.log"), visits=visits, seed=seed, **settings)
        sessions = load_sessions(path)
    return sessions, planted_groups(sessions, visits=visits, seed=seed, **settings)


def planted_sample(
    planted: tuple[Sessions, np.ndarray], groups: int, size: int, seed: Sequence[int]
) -> tuple[Sessions, np.ndarray]:
    """`size` sessions from each of `groups` planted groups, drawn among the groups that are large enough."""
    sessions, truth = planted
    chosen = _draw(truth, groups, size, seed)
    return sessions[chosen], truth[chosen]


def planted_mixes(groups: Sequence[int], size: int, seed: int) -> list[tuple[Sessions, np.ndarray]]:
    """A `planted_sample` for each number of `groups`. They come from one term, and share no session."""
    sessions, truth = planted_sessions(seed, visits=max(12_000, 7 * size * sum(groups)))
    left, mixes = np.arange(len(sessions)), []
    for i, count in enumerate(groups):
        chosen = left[_draw(truth[left], count, size, [seed, i])]
        mixes.append((sessions[chosen], truth[chosen]))
        left = np.setdiff1d(left, chosen)
    return mixes


def _draw(truth: np.ndarray, groups: int, size: int, seed: Sequence[int]) -> np.ndarray:
    rng = np.random.default_rng(seed)
    names, counts = np.unique(truth, return_counts=True)
    drawn = [
        rng.choice(np.flatnonzero(truth == name), size, replace=False)
        for name in rng.choice(names[counts >= size], groups, replace=False)
    ]
    return np.sort(np.concatenate(drawn))


def planted_samples(
    planted: tuple[Sessions, np.ndarray], groups: int, size: int, *, most: int = MOST_SAMPLES
) -> list[tuple[Sessions, np.ndarray]]:
    """Samples of `size` that share no session, cut from the sessions of the `groups` largest planted groups."""
    sessions, truth = planted
    names, counts = np.unique(truth, return_counts=True)
    members = np.flatnonzero(np.isin(truth, names[np.argsort(-counts, kind="stable")[:groups]]))
    blocks = [members[start : start + size] for start in range(0, len(members) - size + 1, size)]
    return [(sessions[block], truth[block]) for block in blocks[:most]]
