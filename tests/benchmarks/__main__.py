"""python -m tests.benchmarks [NAME [LOG]]: measure every row, or one thing, and print Markdown tables.

NAME is a function of rows.py, "wide" or "scale". Of these, "matrix" and "wide" can take a log.
"""

import sys
import tempfile
from pathlib import Path

from .rows import ROWS
from .wide import scale, wide


def main(folder, name=None, *log):
    if name in ("wide", "scale"):
        {"wide": wide, "scale": scale}[name](folder, *log)
        return
    print("| Work | Beside | Ours | Theirs | Ratio | Target | Note |\n|---|---|--:|--:|--:|--:|---|")
    for row in [{row.__name__: row for row in ROWS}[name]] if name else ROWS:
        for work, peer, ours, theirs, target, note in row(folder, *log):
            cells = [work, peer, f"{ours:.3g} s", f"{theirs:.3g} s", f"{theirs / ours:.1f}x", f"{target}x", note]
            print("|", " | ".join(cells), "|", flush=True)


with tempfile.TemporaryDirectory() as scratch:
    main(Path(scratch), *sys.argv[1:])
