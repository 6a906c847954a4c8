"""python -m tests.benchmarks [ROW ...] [wide [LOG]] [scale]: measure, and print Markdown tables."""

import sys
import tempfile
from pathlib import Path

from .rows import ROWS
from .wide import scale, wide


def main(words):
    with tempfile.TemporaryDirectory() as folder:
        if words[:1] == ["wide"]:
            return wide(Path(folder), *words[1:])
        if words == ["scale"]:
            return scale(Path(folder))
        print("| Work | Beside | Ours | Theirs | Ratio | Target | Note |\n|---|---|--:|--:|--:|--:|---|")
        for row in ROWS:
            for work, peer, ours, theirs, target, note in (
                row(Path(folder)) if row.__name__ in words or not words else []
            ):
                cells = [work, peer, f"{ours:.3g} s", f"{theirs:.3g} s", f"{theirs / ours:.1f}x", f"{target}x", note]
                print("|", " | ".join(cells), "|", flush=True)
    return None


main(sys.argv[1:])
