"""The names that formats give to the parts of a request, and one table that all of them become."""

import re
from collections.abc import Iterable

import polars as pl

from .times import to_milliseconds

# Best name first. Letter case, spaces and punctuation do not count.
_NAMES = {
    "host": "visitor visitorid clientid userpseudoid anonymousid clientip cip remoteaddr remoteip remotehost "
    "remoteaddress ip ipaddress ipaddr clientipaddress clientaddress clienthost client userid host user "
    "sessionid session",
    "forwarded": "forwarded httpcfconnectingip cfconnectingip httpxforwardedfor xforwardedfor csxforwardedfor "
    "forwardedfor httpxrealip xrealip",
    "user": "remoteuser csusername username userid user",
    "date": "date day",
    "time": "timestamp datetime timeiso8601 ts timelocal time eventtime eventtimestamp visittime startutc "
    "createdat timeutc timestamputc dateandtime msec",
    "request": "request requestline",
    "method": "method requestmethod csmethod httpmethod verb",
    "url": "requesturi url uri csuristem pagepath path page pageurl pagelocation requesturl requestpath urlpath",
    "query": "csuriquery query querystring args",
    "status": "status scstatus statuscode httpstatus responsecode responsestatus downstreamstatus",
    "size": "bodybytessent size bytes scbytes bytessent responsesize",
    "referrer": "httpreferer referer referrer csreferer csreferrer httpreferrer",
    "agent": "httpuseragent useragent csuseragent agent ua",
}
TEXTS = ["host", "forwarded", "user", "method", "url", "referrer", "agent"]


def match_fields(names: Iterable[str]) -> dict[str, str]:
    """For each field that is there, its name among `names`; empty without a visitor, a time and a URL."""
    free = {re.sub(r"[^a-z0-9]", "", name.lower()): name for name in reversed(list(names))}
    found = {}
    for field, aliases in _NAMES.items():
        if alias := next((alias for alias in aliases.split() if alias in free), None):
            found[field] = free.pop(alias)
    complete = "host" in found and found.keys() & {"time", "date"} and found.keys() & {"url", "request"}
    return found if complete else {}


def to_requests(frame: pl.DataFrame, day_first: bool | None) -> pl.DataFrame:
    """Typed requests from columns of text. Rows without a visitor, a time or a URL are left out."""
    given = set(frame.columns)
    text = pl.exclude("line").str.strip_chars()
    frame = frame.with_columns(pl.when(~text.is_in(["", "-"])).then(text).name.keep())
    frame = frame.with_columns(pl.lit(None, pl.String).alias(name) for name in _NAMES.keys() - given)
    url, method = pl.col("url"), pl.col("method")
    if "request" in given:
        parts = pl.col("request").str.extract_groups(r"^(?:([A-Za-z-]+) +)?(.*?)(?: +HTTP/[\d.]+)?$").struct
        frame = frame.with_columns(url.fill_null(parts[1]), method.fill_null(parts[0]))
    if "query" in given:
        joined = url + "?" + pl.col("query").str.strip_prefix("?")
        frame = frame.with_columns(
            pl.when(url.str.contains("?", literal=True)).then(url).otherwise(joined).fill_null(url)
        )
    time = to_milliseconds(frame["time"], day_first)
    if "date" in given and time.has_nulls():
        both = frame.select(pl.concat_str("date", "time", separator=" ", ignore_nulls=True)).to_series()
        time = time.fill_null(to_milliseconds(both, day_first))
    frame = frame.with_columns(
        method.str.to_uppercase(),
        time=time,
        status=_whole_number(pl.col("status").str.extract(r"^\S+", 0), pl.Int16),
        size=_whole_number(pl.col("size"), pl.Int64),
    )
    return frame.drop_nulls(["host", "time", "url"]).select("line", "time", "status", "size", *TEXTS)


def _whole_number(text: pl.Expr, kind: type[pl.DataType]) -> pl.Expr:
    """As a spreadsheet may write it: 1200, 1,200, 1 200,00 or 1.2E+03."""
    text = text.str.normalize("NFKC")
    plain = text.str.replace_all(r"[.,]\d\d?$|[.,'\s]", "")
    number = pl.when(text.str.contains("[eE]")).then(text.str.replace(",", ".")).otherwise(plain)
    return number.cast(pl.Float64, strict=False).cast(kind, strict=False)
