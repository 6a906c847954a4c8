"""Finding identical sessions, so that each is compared with the others only once."""

import numpy as np

from ..sessions import Sessions
from .hashes import session_hashes
from .measures import Measure


def first_copies(sessions: Sessions, measure: str | Measure) -> np.ndarray:
    """For each session, the position of the first that has the same pages with the same weights."""
    weights = Measure.of(measure).weights(sessions).view(np.uint64)
    hashes = session_hashes(sessions.indptr, sessions.indices, weights)
    _, first, which = np.unique(hashes, return_index=True, return_inverse=True)
    return first[which]
