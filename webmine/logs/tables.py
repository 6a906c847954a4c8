"""Tables of page views: delimited text, as scripts and spreadsheets save it, and Parquet."""

import csv
import itertools
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import polars as pl

from .fields import match_fields
from .ledger import LogError

NEEDED = "a visitor (such as host, ip or visitor_id), a time (time, timestamp) and a URL (url, path, page)"


class Header(NamedTuple):
    line: int  #: lines up to and including the header
    separator: str
    names: list[str]


def find_header(lines: list[str]) -> Header | None:
    """The first line that names a visitor, a time and a URL column; titles may stand above it."""
    for number, line in enumerate(lines, 1):
        for separator in ",;\t|":
            names = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), [])
            if match_fields(names):
                return Header(number, separator, names)
    return None


def read_delimited(name: str, lines: Iterable[str], header: Header) -> pl.DataFrame:
    """Columns of text with each row's line number. Rows with more cells than the header are left out."""
    fields, width = match_fields(header.names), len(header.names)
    positions = [header.names.index(column) for column in fields.values()]
    body = itertools.islice(lines, header.line, None)
    schema = {"line": pl.UInt32} | dict.fromkeys(fields, pl.String)
    parts = [pl.DataFrame(schema=schema)]
    reader = csv.reader(body, delimiter=header.separator, skipinitialspace=True)
    rows = (
        (header.line + reader.line_num, *(row[i] if i < len(row) else None for i in positions))
        for row in reader
        if not "".join(row[width:]).strip()
    )
    try:
        while batch := list(itertools.islice(rows, 100_000)):
            parts.append(pl.DataFrame(batch, schema, orient="row"))
    except csv.Error as error:
        raise LogError(f"{name}, line {header.line + reader.line_num}: {error}. Is a quote left open?") from None
    return pl.concat(parts)


def read_parquet(path: Path) -> pl.DataFrame:
    table = pl.scan_parquet(path, glob=False)
    if not (fields := match_fields(table.collect_schema().names())):
        raise LogError(f"{path.name} needs columns for {NEEDED}.")
    columns = {
        field: pl.nth(table.collect_schema().names().index(name)).cast(pl.String) for field, name in fields.items()
    }
    return table.select(**columns).with_row_index("line", 1).collect()
