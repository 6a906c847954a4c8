"""Gathering the claims that the chapters declare."""

import json
import os
from pathlib import Path

import pandas as pd
from rich.console import Console

from .chapters import all_chapters
from .data import HANDOVER, Data
from .plan import Plan
from .results import EVIDENCE_COLUMNS, claims_of


def gather_claims(data: str, seed: int, timeout: str, min_pages: int) -> pd.DataFrame:
    """A row for each claim of the two sources. Outside a build, this executes the chapters that declare them."""
    if folder := os.environ.get(HANDOVER):
        claims = json.loads(Path(folder, "claims.json").read_bytes())
    else:
        from .execution import execute

        # Only what was changed is passed on, because chapters differ in their defaults.
        defaults = next(chapter for chapter in all_chapters() if chapter.gathers_claims).parameters
        given = {"seed": seed, "timeout": timeout, "min_pages": min_pages}
        settings = [(name, str(value)) for name, value in given.items() if value != defaults[name].default]
        plan = Plan([chapter for chapter in all_chapters() if chapter.declares_claims], Data([data]), settings)
        claims = claims_of(execute(plan, Console(quiet=True, force_jupyter=False)))
    return pd.DataFrame([claim for claim in claims if claim["source"]], columns=EVIDENCE_COLUMNS)
