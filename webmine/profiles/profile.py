"""A usage profile: the frequent pages of a cluster of sessions (thesis eq. 25 and 26)."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_matrix

from ..sessions import Sessions


class Profile(Mapping[str, float]):
    """A read-only mapping from URL to weight, heaviest first. `size` is the number of sessions behind it.

    >>> Profile({"/a/b.html": 0.4, "/a/": 1.0})
    Profile({'/a/': 1.0, '/a/b.html': 0.4}, size=1)
    """

    def __init__(self, weights: Mapping[str, float], size: int = 1) -> None:
        for url, weight in weights.items():
            if not 0 <= weight <= 1:
                raise ValueError(f"A weight is a share of sessions, from 0 to 1; {url!r} has {weight!r}.")
        self._weights = {url: float(w) for url, w in sorted(weights.items(), key=lambda item: (-item[1], item[0]))}
        self.size = size

    @property
    def topic(self) -> str:
        """The deepest folder that holds over half of the weight or, if there is none, the two heaviest top folders.

        >>> Profile({"/a/b/1": 1.0, "/a/b/2": 0.5, "/c": 0.4}).topic
        '/a/b/'
        """
        folders: defaultdict[str, float] = defaultdict(float)
        for url, weight in self.items():
            for end in [i for i, character in enumerate(url, 1) if character == "/"][1:] or [len(url)]:
                folders[url[:end]] += weight
        if major := [folder for folder, weight in folders.items() if weight > sum(self.values()) / 2]:
            return max(major, key=len)
        tops = sorted((folder for folder in folders if folder.count("/") <= 2), key=folders.__getitem__, reverse=True)
        return " and ".join(tops[:2]) or "no common pages"

    def __getitem__(self, url: str) -> float:
        return self._weights[url]

    def __iter__(self) -> Iterator[str]:
        return iter(self._weights)

    def __len__(self) -> int:
        return len(self._weights)

    def __repr__(self) -> str:
        return f"Profile({self._weights}, size={self.size})"


def usage_profiles(sessions: Sessions, labels: ArrayLike, *, min_frequency: float = 0.25) -> list[Profile]:
    """Each cluster's pages that more than `min_frequency` of its sessions hold. A profile can be empty.

    With a model's labels, profile i belongs to cluster i. Other labels give profiles in their sorted order.

    >>> usage_profiles(Sessions.from_lists([["/a", "/b"], ["/a"], ["/c"]]), [0, 0, 1])
    [Profile({'/a': 1.0, '/b': 0.5}, size=2), Profile({'/c': 1.0}, size=1)]
    """
    labels = np.asarray(labels)
    if labels.shape != (len(sessions),):
        raise ValueError(f"There are {len(sessions):,} sessions but {labels.size:,} labels.")
    if not 0 <= min_frequency < 1:
        raise ValueError(f"min_frequency is a share, at least 0 and under 1; got {min_frequency!r}.")
    if labels.dtype.kind not in "iu" or labels.min(initial=0) < 0:
        labels = np.unique(labels, return_inverse=True)[1]
    sizes = np.bincount(labels)
    entries = (np.ones(len(sessions.indices)), (labels[sessions.owners], sessions.indices))
    counts = csr_matrix(entries, shape=(len(sizes), len(sessions.pages)))
    profiles = []
    for start, stop, size in zip(counts.indptr, counts.indptr[1:], sizes.tolist(), strict=False):
        frequency = counts.data[start:stop] / size  # eq. 25
        frequent = frequency > min_frequency  # eq. 26
        urls = [sessions.pages[i] for i in counts.indices[start:stop][frequent]]
        profiles.append(Profile(dict(zip(urls, frequency[frequent].tolist(), strict=True)), size))
    return profiles


def weight_matrix(profiles: Sequence[Mapping[str, float]], positions: Mapping[str, int]) -> csr_matrix:
    """Profiles x pages. Pages that `positions` lacks are left out."""
    rows = [[(positions[url], weight) for url, weight in p.items() if url in positions] for p in profiles]
    indices, weights = np.array([entry for row in rows for entry in row]).reshape(-1, 2).T
    return csr_matrix(
        (weights, indices.astype(int), np.cumsum([0, *map(len, rows)])), shape=(len(rows), len(positions))
    )
