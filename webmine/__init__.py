"""Web usage mining: logs become sessions, fuzzy clusters, usage profiles and recommendations.

A name is imported when it is first used, so that `import webmine` and the command line start at once.
"""

from importlib import import_module
from typing import Any

_MODULES = {
    "logs.ledger": ["LogError"],
    "logs.reading": ["read_log"],
    "sessions": ["Sessions"],
    "datasets.loading": ["load_sessions"],
    "datasets.simulation": ["simulate", "planted_groups"],
    "similarity.urls": ["url_similarity"],
    "similarity.pages": ["folder_similarity", "word_similarity", "usage_similarity"],
    "similarity.measures": ["MEASURES", "Measure", "page_duration", "page_frequency", "page_relevance"],
    "similarity.relation": ["dissimilarity"],
    "cluster.base": ["ClusteringWarning"],
    "cluster.rfsc": ["RFSC"],
    "cluster.fcmdd": ["FCMdd", "LFCMdd", "RFCMdd"],
    "cluster.arca": ["ARCA"],
    "cluster.vat": ["vat", "ivat"],
    "validity.table": ["INDICES", "validity_indices", "validity_sweep"],
    "validity.distances": ["cluster_quality"],
    "profiles.profile": ["Profile", "usage_profiles"],
    "profiles.criteria": ["coherence", "distinctness", "distinctness_matrix", "strength", "coverage", "wavp"],
    "profiles.overall": ["overall_quality", "aggregate_quality"],
    "profiles.selection": ["select_profiles", "categories"],
    "profiles.questionnaire": ["STATEMENTS", "check_statements"],
    "profiles.workbook": ["write_questionnaire", "read_responses"],
    "recommend.base": ["Recommender"],
    "recommend.model_based": ["ModelBased"],
    "recommend.memory_based": ["MemoryBased"],
    "recommend.fuzzy_hybrid": ["FuzzyHybrid"],
    "recommend.baselines": ["Popularity", "EASE", "SequentialRules"],
    "recommend.blend": ["Blend"],
    "recommend.evaluation": ["evaluate", "hide_pages"],
    "stats": ["wilcoxon", "critical_value", "holm", "mean_interval"],
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'webmine' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f".{_HOMES[name]}", __name__), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
