"""The tools that chapters use as `lab`, gathered under one name."""

from .comparisons import hypothesis_table, mean_f1, standing
from .grids import grid
from .methods import own_methods
from .opening import folders_discriminate, open_data, page_views
from .planted import planted_mixes, planted_sample, planted_samples, planted_sessions
from .timing import cpu_seconds, growth_exponent, timed

__all__ = [
    "cpu_seconds",
    "folders_discriminate",
    "grid",
    "growth_exponent",
    "hypothesis_table",
    "mean_f1",
    "open_data",
    "own_methods",
    "page_views",
    "planted_mixes",
    "planted_sample",
    "planted_samples",
    "planted_sessions",
    "standing",
    "timed",
]
