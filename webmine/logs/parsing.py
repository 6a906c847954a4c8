"""From a batch of numbered lines to requests, whatever their format."""

from dataclasses import dataclass, field

import polars as pl

from . import formats, records, tables
from .columns import without
from .requests import Parsed, to_requests

_MAX_WRAPPERS = 3


@dataclass(frozen=True)
class Parser:
    """It keeps nothing between batches, so that threads can share it."""

    pattern: str | None
    day_first: bool | None
    category: pl.Categorical = field(default_factory=lambda: pl.Categorical(pl.Categories.random()))

    def parse(
        self, lines: pl.DataFrame, header: tables.Header | None, spare: int = 0
    ) -> tuple[list[Parsed], pl.DataFrame]:
        """Typed requests, and the lines that gave none. No further format is tried on the last `spare` lines."""
        if self.pattern:
            return self.typed([formats.parse_pattern(lines, self.pattern)], lines)
        if header:
            parsed, repeats = tables.parse_table(lines, header)
            return self.typed(parsed, without(lines, repeats))
        parsed, left = [], lines
        for _ in range(_MAX_WRAPPERS + 1):
            is_json = left["text"].str.starts_with("{")
            objects, other_objects = records.parse_json(left.filter(is_json), spare)
            plain, other_lines = formats.parse_formats(left.filter(~is_json), spare)
            parsed += objects + plain
            if len(other_objects) + len(other_lines) <= spare:
                break
            left = pl.concat([records.unwrap(other_objects), formats.unwrap(other_lines)])
        return self.typed(parsed, lines)

    def typed(self, parsed: list[Parsed], lines: pl.DataFrame) -> tuple[list[Parsed], pl.DataFrame]:
        found = []
        for part in parsed:
            if len(part.frame) and len(requests := to_requests(part.frame, self.day_first)):
                found.append(part._replace(frame=requests.with_columns(pl.col(pl.String).cast(self.category))))
        return found, without(lines, pl.concat([lines["line"].clear(), *(part.frame["line"] for part in found)]))


def numbered(pieces: list[tuple[int, str]]) -> pl.DataFrame:
    """The lines of runs of text, given the number of each run's first line."""
    starts, texts = zip(*pieces, strict=True)
    runs = pl.DataFrame([pl.Series("start", starts, pl.UInt32), pl.Series("text", texts).str.split("\n")])
    numbers = pl.int_ranges("start", pl.col("start") + pl.col("text").list.len(), dtype=pl.UInt32)
    return runs.select(line=numbers, text="text").explode("line", "text")
