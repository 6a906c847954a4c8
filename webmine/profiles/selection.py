"""Choosing the best profiles by the four criteria (thesis 5.3.2)."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..similarity.pages import PageSimilarity
from ..similarity.urls import url_similarity
from .criteria import Weights, coherence, distinctness_matrix, strength

CATEGORIES = {"A": "acceptable", "B": "non-distinct", "C": "non-coherent", "D": "weak", "E": "non-covering"}


def select_profiles(
    profiles: Sequence[Weights],
    *,
    min_distinctness: float = 0.9,
    min_coherence: float = 0.25,
    min_strength: float = 0.5,
    min_new_pages: int = 2,
    page_similarity: PageSimilarity = url_similarity,
) -> pd.DataFrame:
    """Go through the profiles by falling strength + coherence, and accept those that *exceed* all four thresholds.

    Distinctness and new pages are measured against the profiles accepted so far. The result has a row per profile,
    in that order and indexed by its position, with its measures, its `closest` accepted profile (missing if it
    resembles none) and its `categories`: "A", or a letter for each criterion that it fails.

    >>> select_profiles([{"/a/1": 1, "/a/2": 1, "/a/3": 1}, {"/a/1": 1, "/a/4": 0.5}])["categories"].tolist()
    ['A', 'BE']
    """
    # Rounding keeps a value that equals its threshold from passing by a floating-point error.
    own = np.round([(strength(p), coherence(p, page_similarity=page_similarity)) for p in profiles], 10).reshape(-1, 2)
    apart = np.round(distinctness_matrix(profiles, page_similarity=page_similarity), 10)
    accepted: list[int] = []
    covered: set[str] = set()
    rows = []
    for i in np.argsort(-own.sum(axis=1).round(9), kind="stable").tolist():
        distinct, closest = min([(1.0, -1)] + [(apart[i, j], j) for j in accepted if profiles[i]])
        new_pages = len(set(profiles[i]) - covered)
        passes = [
            distinct > min_distinctness,
            own[i, 1] > min_coherence,
            own[i, 0] > min_strength,
            new_pages > min_new_pages,
        ]
        failed = "".join(letter for letter, passed in zip("BCDE", passes, strict=True) if not passed)
        if not failed:
            accepted.append(i)
            covered.update(profiles[i])
        rows.append(
            (i, len(profiles[i]), *own[i], distinct, None if closest < 0 else closest, new_pages, failed or "A")
        )
    columns = ["profile", "pages", "strength", "coherence", "distinctness", "closest", "new_pages", "categories"]
    return pd.DataFrame(rows, columns=columns).astype({"closest": "Int64"}).set_index("profile")


def categories(
    profiles: Sequence[Weights], selection: pd.DataFrame, *, limit: int | None = 5
) -> dict[str, dict[str, Weights]]:
    """For each letter of `CATEGORIES`, up to `limit` of its profiles by name (UP_0, ...); empty profiles are left out.

    Those that fail the fewest criteria come first, since they show their category most clearly.
    """
    letters = selection.loc[selection["pages"] > 0, "categories"]
    clearest = sorted(letters.items(), key=lambda item: len(item[1]))
    return {
        letter: {f"UP_{i}": profiles[i] for i in [i for i, held in clearest if letter in held][:limit]}
        for letter in CATEGORIES
    }
