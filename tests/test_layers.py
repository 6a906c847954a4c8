"""Imports go one way."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import webmine as wm

PACKAGE = Path(wm.__file__).parent
LAYERS = (
    "compilation sparse memory parallel estimator equations logs sessions datasets similarity "
    "cluster validity profiles recommend stats compendium builder __main__"
)
ONLY_IN = dict.fromkeys(["matplotlib", "seaborn", "IPython"], "compendium")
ONLY_IN |= dict.fromkeys(["papermill", "jupytext", "nbformat"], "builder")


@pytest.mark.parametrize(
    "path", sorted(set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}), ids=lambda path: path.name
)
def test_a_module_imports_only_from_earlier_layers(path):
    parts, order = path.relative_to(PACKAGE).with_suffix("").parts, LAYERS.split()
    assert parts[0] in order
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level == len(parts):
            for module in [node.module] if node.module else [alias.name for alias in node.names]:
                assert order.index(module.split(".")[0]) <= order.index(parts[0])
        elif isinstance(node, ast.Import | ast.ImportFrom) and not getattr(node, "level", 0):
            library = (getattr(node, "module", None) or node.names[0].name).split(".")[0]
            assert library != "webmine" and (ONLY_IN | {"polars": "logs"}).get(library, parts[0]) == parts[0]


@pytest.mark.parametrize(
    ("code", "heavy"),
    [
        ("import webmine.builder.cli", {"numpy", "pandas", "numba", "polars"}),
        ("import webmine as wm; wm.RFSC, wm.FuzzyHybrid", {"polars"}),
    ],
)
def test_starting_imports_nothing_heavy(code, heavy):
    loaded = subprocess.check_output([sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"], text=True)
    assert not heavy & set(loaded.split())


def test_every_public_name_exists():
    assert all(getattr(wm, name) is not None for name in wm.__all__)
