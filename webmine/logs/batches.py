"""Parsing files in batches. Small files of one layout are parsed together, and large ones in blocks."""

import itertools
from collections import defaultdict, deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from . import exports, files, tables
from .fields import KEYS
from .inventory import Inventory
from .keys import Layout
from .ledger import LogError
from .parsing import Parser, numbered
from .requests import Parsed, tidy

THREADS = min(pl.thread_pool_size(), 4)  # each holds a batch in memory
_ODD_LINES = 20_000  # lines in another format than their batch's, which are collected and parsed together

Section = tuple[tables.Header | None, str]
Result = tuple[list[Parsed], pl.DataFrame]


class Batches:
    """Lines are numbered through all files, and the `inventory` is told what became of them."""

    def __init__(self, inventory: Inventory, parser: Parser, pool: ThreadPoolExecutor) -> None:
        self.inventory, self.parser, self.pool = inventory, parser, pool
        self.waiting: dict[tables.Header | None, list[tuple[int, str]]] = defaultdict(list)
        self.characters = 0
        self.running: deque[tuple[tables.Header | None, Future[Result]]] = deque()
        self.odd_lines: list[pl.DataFrame] = []
        self.groups: dict[tuple[str | None, ...], tuple[Layout, list[pl.DataFrame]]] = {}

    def read(self, path: Path, named: bool, hashed: bool) -> str:
        """Read a file or an archive, and return its checksum if it is to be `hashed`."""
        self.inventory.open(path, path.name, named)
        try:
            file = files.HashedFile(path, hashed=hashed)
        except OSError as error:
            self.inventory.fail(files.explain_damage(path.name, error))
            return ""
        with file:
            if path.name.lower().endswith(".parquet"):
                self._read_parquet(path)
            else:
                for header, text in self._sections(file, named):
                    self.waiting[header].append((self.inventory.add_lines(_count_lines(text)), text))
                    self.characters += len(text)
                    if self.characters >= files.BLOCK:
                        self._start_waiting()
                        self._collect(leave=THREADS)
            return file.checksum()

    def finish(self) -> list[tuple[Layout, pl.DataFrame]]:
        """The requests of each layout."""
        self._start_waiting()
        self._collect(leave=0)
        self._parse_odd_lines()
        groups, self.groups = self.groups, {}
        return [(layout, tidy(pl.concat(frames, how="diagonal"))) for layout, frames in groups.values()]

    def _sections(self, file: files.HashedFile, named: bool) -> Iterator[Section]:
        """The text of each member. Whether damage matters depends on what the file is, so it is only noted here."""
        try:
            for name, stream in files.members(file):
                if name != file.path.name:
                    self.inventory.open(file.path, name, named=False)
                try:
                    yield from self._sections_of_member(name, stream)
                except LogError as error:
                    self.inventory.fail(str(error))
                except files.DAMAGE as error:
                    self.inventory.fail(files.explain_damage(name, error))
        except (LogError, *files.DAMAGE) as error:
            message = str(error) if isinstance(error, LogError) else files.explain_damage(file.path.name, error)
            self.inventory.open(file.path, file.path.name, named)
            self.inventory.fail(message)

    def _sections_of_member(self, name: str, stream: Any) -> Iterator[Section]:
        if self.parser.pattern:
            return ((None, block) for block in files.blocks(name, stream))
        if exports.JSON_ARRAY.match(stream.peek(100)):
            return ((None, block) for block in exports.from_json_array(name, stream))
        blocks = files.blocks(name, stream)
        first = list(itertools.islice(blocks, 1))
        blocks = itertools.chain(first, blocks)
        if first and exports.is_matomo_table(first[0]):
            return ((None, block) for block in exports.from_matomo_table(name, blocks))
        return tables.sections(blocks)

    def _read_parquet(self, path: Path) -> None:
        try:
            for parsed, text in tables.read_parquet(path):
                start = self.inventory.add_lines(len(text))
                frame = parsed.frame.with_columns(pl.col("line") + start)
                lines = text.to_frame("text").with_row_index("line", start)
                self._keep(*self.parser.typed([parsed._replace(frame=frame)], lines))
        except LogError as error:
            self.inventory.fail(str(error))
        except (pl.exceptions.PolarsError, OSError) as error:
            self.inventory.fail(files.explain_damage(path.name, error))

    def _start_waiting(self) -> None:
        for header, pieces in self.waiting.items():
            self.running.append((header, self.pool.submit(self._parse, header, pieces)))
        self.waiting.clear()
        self.characters = 0

    def _parse(self, header: tables.Header | None, pieces: list[tuple[int, str]]) -> Result:
        lines = numbered(pieces)
        return self.parser.parse(lines, header, spare=len(lines) // 20)

    def _collect(self, leave: int) -> None:
        """Wait for the oldest batches, until only `leave` are running."""
        while len(self.running) > leave:
            header, future = self.running.popleft()
            parsed, left = future.result()
            if len(left) and not header and not self.parser.pattern:
                # Copying the text frees the block that it came from.
                self.odd_lines.append(left.with_columns(pl.col("text") + ""))
                left = left.clear()
            self._keep(parsed, left)
            if sum(map(len, self.odd_lines)) >= _ODD_LINES:
                self._parse_odd_lines()

    def _parse_odd_lines(self) -> None:
        if self.odd_lines:
            self._keep(*self.parser.parse(pl.concat(self.odd_lines), None))
            self.odd_lines.clear()

    def _keep(self, parsed: list[Parsed], left: pl.DataFrame) -> None:
        for name, names, requests in parsed:
            group = (name, *(names.get(field) for field in [*KEYS, "item", "time"]))
            layout, frames = self.groups.setdefault(group, (Layout(name, {}), []))
            layout.names.update(names)
            frames.append(requests)
            self.inventory.count_requests(requests["line"].to_numpy())
        if len(left):
            self.inventory.count_others(left)


def _count_lines(text: str) -> int:
    """As `text.count("\\n") + 1`, which is several times slower and keeps the parsing threads waiting."""
    return int(np.count_nonzero(np.frombuffer(text.encode(), dtype=np.uint8) == ord("\n"))) + 1
