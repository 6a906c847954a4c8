"""Times as servers, scripts and spreadsheets write them. A time without a zone is taken as UTC."""

import polars as pl

from .ledger import LogError

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_DATES = [
    r"(?P<year>\d{4})[-/.]?(?P<month>\d\d)[-/.]?(?P<day>\d\d)",
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
    r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[-/ ](?P<month>[a-z]{3})[a-z.]*[-/, ]+(?P<year>\d{4}|\d\d)",
    r"(?P<month>[a-z]{3})[a-z.]* +(?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{4})",
    r"(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.](?P<year>\d{4}|\d\d)",
]
_CLOCK = (
    r"(?:[t:]|,?\s+(?:at )?)(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<seconds>\d\d(?:[.,]\d+)?))?"
    r"\s*(?P<half>[ap])?(?:\.?m\.?)?\s*(?:z|utc|gmt)?(?:(?P<sign>[-+])(?P<zh>\d\d):?(?P<zm>\d\d)?)?(?: utc)?\]?$"
)
_WEEKDAY = r"^\[?(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"


def to_milliseconds(values: pl.Series, day_first: bool | None) -> pl.Series:
    """Milliseconds since 1970 for each text; null where it is no date with a time of day."""
    frame = values.str.normalize("NFKC").str.strip_chars().str.to_lowercase().to_frame("text")
    text = pl.col("text")
    result = frame.select(_from_number(text)).to_series()
    for date in _DATES:
        if not result.has_nulls():
            break
        parts = frame.select(text.str.extract_groups(_WEEKDAY + date + _CLOCK)).unnest("text")
        if "first" in parts.columns:
            parts = _name_day_and_month(parts, frame["text"], day_first)
        result = result.fill_null(parts.select(_from_parts()).to_series())
    return result


def _from_number(text: pl.Expr) -> pl.Expr:
    """Unix time in seconds down to nanoseconds, or a spreadsheet's days since 1899, told apart by size."""
    number = text.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    days = pl.when(number.is_between(25_569, 80_000)).then((number - 25_569) * 86_400_000)
    unix = [pl.when((number / unit).is_between(1e8, 1e10)).then(number / unit * 1e3) for unit in (1, 1e3, 1e6, 1e9)]
    return pl.coalesce(days, *unix).round().cast(pl.Int64)


def _name_day_and_month(parts: pl.DataFrame, text: pl.Series, day_first: bool | None) -> pl.DataFrame:
    first, second = (parts[name].cast(pl.Int32, strict=False) for name in ("first", "second"))
    if day_first is None:
        day_first = (first > 12).any()
        if day_first == (second > 12).any() and (first != second).any():
            raise LogError(
                f"Day and month are ambiguous in dates such as {text.filter(first != second)[0]!r}. Pass "
                "--day-first or --month-first (in Python, day_first=True or False)."
            )
    return parts.rename({"first": "day", "second": "month"} if day_first else {"first": "month", "second": "day"})


def _from_parts() -> pl.Expr:
    def number(name: str) -> pl.Expr:
        return pl.col(name).cast(pl.Int64, strict=False)

    year = number("year") + pl.when(number("year") < 70).then(2000).when(number("year") < 100).then(1900).otherwise(0)
    month = pl.col("month").replace({name: str(i) for i, name in enumerate(_MONTHS, 1)})
    days = pl.format("{}-{}-{}", year, month, "day").str.to_date("%Y-%m-%d", strict=False).cast(pl.Int64)
    hour = pl.when(pl.col("half").is_null()).then(number("hour"))
    hour = hour.otherwise(number("hour") % 12 + 12 * (pl.col("half") == "p"))  # type: ignore[assignment]
    zone = (number("zh") * 60 + number("zm").fill_null(0)) * pl.when(pl.col("sign") == "-").then(-1).otherwise(1)
    minutes = (days * 24 + hour) * 60 + number("minute") - zone.fill_null(0)
    seconds = pl.col("seconds").str.replace(",", ".").cast(pl.Float64, strict=False).fill_null(0)
    valid = (hour < 24) & (number("minute") < 60) & (seconds < 61)
    return pl.when(valid).then(minutes * 60_000 + (seconds * 1000).round().cast(pl.Int64))
