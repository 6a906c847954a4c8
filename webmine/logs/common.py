"""The Common and Combined formats of Apache and nginx."""

import polars as pl

from .fields import TEXTS

_QUOTED = r'"((?:[^"\\]|\\.)*)"'
_STAMP = r"^\d\d/[A-Za-z]{3}/\d{4}:[0-2]\d:[0-5]\d:[0-6]\d(?: [-+]\d{4})?$"
_RESPONSE = r'" [0-9]{3} (?:[0-9]+|-)(?: |$)'
# [virtual host] host[, proxies] ident user, where the user may hold spaces.
_WHO = r"^\x{FEFF}?(?:\S*[^\s,] )*?([^\s,]+)(?:, ?[^\s,]+)* - (.+)$"
_WHO_WITH_IDENT = r"(\S+) \S+ (\S+)$"
_ADDRESS = r"\d{1,3}(?:\.\d{1,3}){3}|[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]+"
_FORWARDED = rf'^(?:.*? )??(?:\w+=)?"({_ADDRESS})(?:,[^"]*)?"|^ ({_ADDRESS})(?:,| |$)'


def parse_common(lines: pl.DataFrame) -> pl.DataFrame:
    """Typed requests from numbered lines. Those in another format are left out."""
    # Splitting at fixed marks is much faster than one expression with groups.
    text = pl.col("text")
    frame = lines.lazy().with_columns(response=text.str.extract_all(_RESPONSE).list.first())
    for name, mark in [("who", pl.lit(" [")), ("stamp", pl.lit('] "')), ("request", pl.col("response"))]:
        frame = frame.with_columns(text.str.splitn(mark, 2).struct.rename_fields([name, "text"])).unnest("text")
    frame = frame.rename({"text": "tail"}).filter(pl.col("tail").is_not_null(), pl.col("stamp").str.contains(_STAMP))
    parts = frame.collect(engine="streaming")

    who, request, tail = pl.col("who"), pl.col("request"), pl.col("tail")
    person = pl.when(who.str.contains(_WHO)).then(who.str.extract_groups(_WHO))
    person = person.otherwise(who.str.extract_groups(_WHO_WITH_IDENT)).struct  # type: ignore[assignment]
    asked = request.str.extract_groups(r"^(?:(\S+) +)?(.*?)(?: +HTTP/\S*)? *$").struct
    more = tail.str.extract_groups(rf"^{_QUOTED} {_QUOTED}(.*)").struct
    forwarded = more[2].str.extract_groups(_FORWARDED).struct
    columns = [
        _per_value(parts["who"], host=person[0], user=person[1]),  # type: ignore[index]
        _per_value(parts["request"], method=asked[0].fill_null("?"), url=asked[1].str.replace_all(r'\\"', '"')),
        _per_value(parts["tail"], referrer=more[0], agent=more[1], forwarded=pl.coalesce(forwarded[0], forwarded[1])),
        parts.select(
            "line",
            status=pl.col("response").str.slice(2, 3).cast(pl.Int16),
            size=pl.col("response").str.slice(6).str.strip_chars_end().cast(pl.Int64, strict=False),
            time=_milliseconds(pl.col("stamp")),
        ),
    ]
    requests = pl.DataFrame([series for frame in columns for series in frame])
    return requests.drop_nulls(["host", "time"]).select("line", "time", "status", "size", *TEXTS)


def _per_value(values: pl.Series, **columns: pl.Expr) -> pl.DataFrame:
    """Compute `columns` once for each distinct value: a log repeats most of its text. A dash becomes null."""
    distinct = values.unique().to_frame().with_columns(**columns)
    distinct = distinct.with_columns(pl.col(*columns).replace(["-", ""], None))
    return values.to_frame().join(distinct, on=values.name, how="left", maintain_order="left").select(*columns)


def _milliseconds(stamp: pl.Expr) -> pl.Expr:
    """Read 16/Jun/2004:20:06:11 -0400 by position, which is several times faster than a general parser."""

    def number(start: int, length: int = 2) -> pl.Expr:
        return stamp.str.slice(start, length).cast(pl.Int64, strict=False)

    days = stamp.str.slice(0, 11).str.to_date("%d/%b/%Y", strict=False).cast(pl.Int64)
    zone = number(21, 5).fill_null(0)
    zone = zone.sign() * (zone.abs() // 100 * 60 + zone.abs() % 100)
    return (((days * 24 + number(12)) * 60 + number(15) - zone) * 60 + number(18)) * 1000
