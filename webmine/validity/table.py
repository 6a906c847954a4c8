"""The table of all validity indices, and computing them for fitted models."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..cluster.base import Clusterer
from ..sessions import Sessions
from ..similarity.relation import as_relation
from . import coordinates, memberships, pairs, prototypes
from .partition import Index, Partition, Space, Undefined

_ROWS = [
    Index("PC", "higher", "[1/C, 1]", "memberships", memberships.partition_coefficient),
    Index("MPC", "higher", "[0, 1]", "memberships", memberships.modified_partition_coefficient),
    Index("PE", "lower", "[0, ln C]", "memberships", memberships.partition_entropy),
    Index("WPE", "higher", "[0, ∞)", "memberships", memberships.proportion_exponent),
    Index("KYI", "lower", "[0, N log₂ C]", "memberships", memberships.kim_sharing),
    Index("P", "higher", "[0, 1]", "memberships", memberships.chen_linkens),
    Index("XB", "lower", "[0, ∞)", "prototypes", prototypes.xie_beni),
    Index("Xie-Y", "higher", "[0, ∞)", "prototypes", prototypes.xie_y),
    Index("S", "lower", "[0, ∞)", "prototypes", prototypes.separation_index),
    Index("SC", "lower", "[0, ∞)", "prototypes", prototypes.partition_index),
    Index("T", "lower", "[0, ∞)", "prototypes", prototypes.tang),
    Index("I_RFSC", "lower", "[0, ∞)", "prototypes", prototypes.rfsc_index),
    Index("DB", "lower", "[0, ∞)", "prototypes", prototypes.davies_bouldin),
    Index("DI", "higher", "[0, ∞)", "pairs", pairs.dunn),
    Index("ADI", "higher", "[0, ∞)", "pairs", pairs.alternative_dunn),
    Index("FD", "lower", "[0, ∞)", "pairs", pairs.distance_ratio),
    Index("I_G", "higher", "[0, ∞)", "pairs", pairs.rhee_oh),
    Index("RMSSTD", "lower", "[0, ∞)", "coordinates", coordinates.rmsstd),
    Index("RS", "higher", "[0, 1]", "coordinates", coordinates.r_squared),
    Index("SD", "lower", "[0, ∞)", "coordinates", coordinates.sd),
    Index("S_Dbw", "lower", "[0, ∞)", "coordinates", coordinates.s_dbw),
    Index("FHV", "lower", "[0, ∞)", "coordinates", coordinates.fuzzy_hypervolume),
    Index("K", "lower", "[0, ∞)", "coordinates", coordinates.kwon),
    Index("PBMF", "higher", "[0, ∞)", "coordinates", coordinates.pbmf),
    Index("PCAES", "higher", "[-C, C]", "coordinates", coordinates.pcaes),
    Index("FS", "lower", "(-∞, ∞)", "coordinates", coordinates.fukuyama_sugeno),
    Index("W", "lower", "[0, ∞)", "coordinates", coordinates.zhang_w),
]
#: Every index by name, with its symbol, which direction is better, its range and what it needs.
INDICES = {index.function.__name__: index for index in _ROWS}


def validity_indices(model: Clusterer, X: Sessions | ArrayLike, names: Iterable[str] | None = None) -> pd.Series:
    """The indices `names` (by default all of `INDICES`) of a model and the `X` that it was fitted on.

    An undefined index is NaN, and `attrs["undefined"]` gives the reason. RFSC has no fuzzifier, so m is 2 for it.
    Indices that need pairs or coordinates hold the N x N matrix.

    >>> from webmine import FCMdd
    >>> D = [[0, 0.2, 1], [0.2, 0, 1], [1, 1, 0]]
    >>> validity_indices(FCMdd(n_clusters=2).fit(D), D, ["dunn"]).to_dict()
    {'dunn': 5.0}
    """
    values, undefined = evaluate(_partition(model, Space(as_relation(X, model.measure))), names)
    series = pd.Series(values, dtype=float)
    series.attrs["undefined"] = undefined
    return series


def validity_sweep(
    models: Sequence[Clusterer], X: Sessions | ArrayLike, names: Iterable[str] | None = None
) -> pd.DataFrame:
    """A row of indices for each of several models of the same `X`, indexed by C. SD and W are scaled across them."""
    space, names = Space(as_relation(X, models[0].measure)), None if names is None else list(names)
    sweep = [_partition(model, space) for model in models]
    for partition in sweep:
        partition.sweep = sweep
    rows, undefined = zip(*(evaluate(partition, names) for partition in sweep), strict=True)
    frame = pd.DataFrame(list(rows), index=pd.Index([partition.c for partition in sweep], name="C"))
    frame.attrs["undefined"] = {name: reason for reasons in undefined for name, reason in reasons.items()}
    return frame


def evaluate(partition: Partition, names: Iterable[str] | None) -> tuple[dict[str, float], dict[str, str]]:
    """The values of the indices, and the reasons of those that have none."""
    values, undefined = {}, {}
    for name in INDICES if names is None else names:
        if name not in INDICES:
            raise ValueError(f"Unknown index {name!r}. Did you mean {get_close_matches(name, INDICES, 1, 0)[0]!r}?")
        try:
            if partition.c < 2:
                raise Undefined("there is only one cluster")
            values[name] = float(INDICES[name].function(partition))
        except Undefined as reason:
            values[name], undefined[name] = np.nan, str(reason)
    return values, undefined


def _partition(model: Clusterer, space: Space) -> Partition:
    if not hasattr(model, "memberships_"):
        raise ValueError("The model is not fitted; call fit first.")
    if len(model.memberships_) != space.relation.n:
        raise ValueError(
            f"The model was fitted on {len(model.memberships_):,} objects, and X has {space.relation.n:,}."
        )
    medoids, points = getattr(model, "medoid_indices_", None), getattr(model, "prototypes_", None)
    return Partition(space, model.memberships_, model.labels_, getattr(model, "m", 2.0), medoids, points)
