"""64-bit hashes that stand in for sessions and for the beginnings of paths, since numbers are quick to compare.

Among a million different things, the chance that any two get the same hash is 3 in 100 million.
"""

from collections.abc import Sequence

import numpy as np

from ..compilation import compiled
from ..sessions import offsets

_SLASH = ord("/")
_FNV_PRIME = np.uint64(0x100000001B3)


def prefix_hashes(urls: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Where each URL's hashes start, and the hashes: for /a/b/c, those of /a, /a/b and /a/b/c. The root has one."""
    letters = np.frombuffer("".join(urls).encode("utf-32-le", "surrogatepass"), dtype=np.uint32)
    starts = offsets(np.fromiter(map(len, urls), dtype=np.int64, count=len(urls)))
    indptr = np.zeros(len(urls) + 1, dtype=np.int64)
    hashes = np.zeros(np.count_nonzero(letters == _SLASH) + len(urls), dtype=np.uint64)
    _hash_prefixes(letters, starts, indptr, hashes)
    return indptr, hashes[: indptr[-1]]


@compiled
def _hash_prefixes(letters: np.ndarray, starts: np.ndarray, indptr: np.ndarray, hashes: np.ndarray) -> None:
    count = 0
    for url in range(len(starts) - 1):
        bits, end = np.uint64(1), starts[url + 1]
        for k in range(starts[url], end):
            if letters[k] == _SLASH:
                continue
            bits = (bits ^ letters[k]) * _FNV_PRIME
            if k + 1 == end or letters[k + 1] == _SLASH:  # a segment ends
                bits = _scramble(bits)
                hashes[count] = bits
                count += 1
        if count == indptr[url]:  # the root keeps the hash 0
            count += 1
        indptr[url + 1] = count


@compiled
def session_hashes(indptr: np.ndarray, pages: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """A sum over each session's entries, so that their order does not matter."""
    hashes = np.zeros(len(indptr) - 1, dtype=np.uint64)
    for session in range(len(hashes)):
        for entry in range(indptr[session], indptr[session + 1]):
            hashes[session] += _scramble(_scramble(np.uint64(pages[entry] + 1)) ^ weights[entry])
    return hashes


@compiled
def _scramble(bits: np.uint64) -> np.uint64:
    """SplitMix64's finaliser: each bit of the input changes about half of the output's."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))
