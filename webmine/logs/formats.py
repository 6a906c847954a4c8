"""Formats that name their fields: W3C extended, JSON Lines, and a pattern with named groups."""

import re
from functools import lru_cache
from typing import Any

import orjson
import polars as pl

from .fields import match_fields, to_requests
from .ledger import LogError


class W3C:
    """IIS and CloudFront logs. The list of fields may change in the middle of a file."""

    def __init__(self) -> None:
        self.names: list[str] = []

    def parse(self, lines: pl.DataFrame, day_first: bool | None) -> list[pl.DataFrame]:
        text, parsed = pl.col("text"), []
        for section in lines.with_columns(section=text.str.starts_with("#Fields:").cum_sum()).partition_by("section"):
            if section["text"][0].startswith("#Fields:"):
                self.names = section["text"][0].split()[1:]
            if not (fields := match_fields(self.names)):
                continue
            rows = section.filter(~text.str.starts_with("#"))
            separator = "\t" if rows["text"].str.contains("\t").any() else " "
            rows = rows.with_columns(text.str.strip_chars().str.split(separator))
            rows = rows.filter(text.list.len() == len(self.names))
            rows = rows.select("line", **{f: text.list.get(self.names.index(name)) for f, name in fields.items()})
            if "agent" in fields:
                rows = rows.with_columns(pl.col("agent").str.replace_many(["%2520", "%20", "+"], [" "] * 3))
            parsed.append(to_requests(rows, day_first))
        return parsed


def parse_json(lines: pl.DataFrame, day_first: bool | None) -> list[pl.DataFrame]:
    """One object a line, with nginx's variable names or Caddy's nested ones."""
    rows: dict[tuple[str, ...], list[list[Any]]] = {}
    for line, text in zip(lines["line"].to_list(), lines["text"].to_list(), strict=True):
        try:
            record = _flatten(orjson.loads(text))
        except orjson.JSONDecodeError:
            continue
        fields, keys = _layout(tuple(record))
        if fields:
            rows.setdefault(fields, []).append([line, *(record[key] for key in keys)])
    parsed = []
    for fields, values in rows.items():
        numbers, *columns = zip(*values, strict=True)
        texts = {f: [v if v is None else str(v) for v in column] for f, column in zip(fields, columns, strict=True)}
        frame = pl.DataFrame(texts, dict.fromkeys(fields, pl.String))
        parsed.append(to_requests(frame.with_columns(line=pl.Series(numbers, dtype=pl.UInt32)), day_first))
    return parsed


def _flatten(record: dict[str, Any]) -> dict[str, Any]:
    if isinstance(request := record.get("request"), dict):
        del record["request"]
        if isinstance(headers := request.pop("headers", None), dict):
            record.update({key: v[0] if v and isinstance(v, list) else v for key, v in headers.items()})
        record.update(request)
        if "remote_addr" in request:  # Caddy before 2.5 adds the port, which differs between connections
            record["remote_addr"] = str(request["remote_addr"]).rpartition(":")[0]
    return record


@lru_cache(maxsize=4096)
def _layout(keys: tuple[str, ...]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    fields = match_fields(keys)
    return tuple(fields), tuple(fields.values())


def parse_pattern(lines: pl.DataFrame, pattern: str, day_first: bool | None) -> list[pl.DataFrame]:
    """Any other format, through a regular expression whose groups are named after the fields."""
    try:
        groups = lines.select("line", pl.col("text").str.extract_groups(pattern)).unnest("text")
    except pl.exceptions.PolarsError as error:
        raise LogError(f"The pattern is no valid regular expression: {error}") from None
    if not (fields := match_fields(re.findall(r"\(\?P?<(\w+)>", pattern))):
        raise LogError("The pattern needs groups named host, time and url, as in (?P<host>\\S+).")
    return [to_requests(groups.select("line", **fields), day_first)]
