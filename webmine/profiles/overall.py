"""The quality of a whole set of profiles: the thesis's four numbers (eq. 40-43), and our single one."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..sessions import Sessions
from ..similarity.pages import PageSimilarity
from ..similarity.urls import url_similarity
from .criteria import Weights, coherence, distinctness_matrix, strength
from .profile import Profile


def overall_quality(
    profiles: Sequence[Weights],
    sessions: Sessions,
    *,
    weighted: bool = True,
    page_similarity: PageSimilarity = url_similarity,
) -> dict[str, float]:
    """Overall coherence, distinctness, strength and coverage. The first two are weight-aware unless `weighted` is off.

    Empty profiles count only in coverage's divisor C. A mean over nothing, such as one profile's distinctness, is NaN.
    """
    filled = [profile for profile in profiles if profile]
    pairs = distinctness_matrix(filled, weighted=weighted, page_similarity=page_similarity)
    values = {
        "coherence": [coherence(p, weighted=weighted, page_similarity=page_similarity) for p in filled],  # eq. 40
        "distinctness": pairs[np.triu_indices(len(filled), 1)].tolist(),  # eq. 42
        "strength": [strength(p) for p in filled],  # eq. 43
        "coverage": [len(set().union(*filled)) / (len(sessions.pages) * len(profiles))] if profiles else [],  # eq. 41
    }
    return {name: float(np.mean(parts)) if parts else np.nan for name, parts in values.items()}


def aggregate_quality(profiles: Sequence[Profile], *, page_similarity: PageSimilarity = url_similarity) -> float:
    """One number in [0, 1]: the quality of the profile that the average session belongs to.

    A profile's quality is the geometric mean of its coherence, its strength, its distinctness from the nearest other
    profile and its ownership, which is the mean over its pages of 1 / the number of profiles that hold the page. So a
    failure on one criterion cannot be bought back with the others, and an empty profile scores 0.

    >>> round(aggregate_quality([Profile({"/a/x": 1.0, "/a/y": 1.0}, size=3), Profile({}, size=1)]), 2)
    0.75
    """
    filled = [profile for profile in profiles if profile]
    holders = Counter(url for profile in filled for url in profile)
    apart = distinctness_matrix(filled, page_similarity=page_similarity)
    np.fill_diagonal(apart, 1)
    total = 0.0
    for profile, row in zip(filled, apart, strict=True):
        ownership = np.mean([1 / holders[url] for url in profile])
        product = (
            coherence(profile, page_similarity=page_similarity) * strength(profile) * max(row.min(), 0) * ownership
        )
        total += profile.size * product**0.25
    return float(total / sum(profile.size for profile in profiles))
