"""Formats of one line a request. Each is a pattern, whose groups are named after the fields."""

import re

import polars as pl

from .columns import VALUE, per_value
from .fields import is_complete, match_fields
from .ledger import LogError
from .requests import Parsed, gather

IPV4 = r"[0-9]{1,3}(?:\.[0-9]{1,3}){3}"
IPV6 = r"(?:[0-9a-fA-F]{1,4}:){7}[0-9a-fA-F]{1,4}|[0-9a-fA-F:]*::[0-9a-fA-F:.]*[0-9a-fA-F]"
ADDRESS = rf"(?:\[(?:{IPV6})\]|{IPV6}|\b{IPV4}\b)(?::[0-9]+)?"

# Most patterns never have two ways to go on, which lets polars match them in a single pass.
WORD = r"[^ ]+"
TEXT = r'(?:[^"\\]|\\.)*'
TIME = r"\[(?P<time>[^\]]+)\]"
RESPONSE = r"(?P<status>[0-9]{3}) (?P<size>[0-9]+|-)"
REST = r'(?P<rest> [^"]*(?:"[^"]*"[^"]*)*)?$'
_COMBINED_END = (
    rf'{TIME} "(?P<method>[A-Z]+) (?P<url>[^ "\\]+) HTTP/[0-9.]+" {RESPONSE}'
    rf'(?: "(?P<referrer>{TEXT})" "(?P<agent>{TEXT})"{REST}|$)'
)
_LOAD_BALANCER = (
    rf"(?P<time>[0-9]{WORD}) {WORD} (?P<address>{WORD}) {WORD} [-.0-9]+ [-.0-9]+ [-.0-9]+ (?P<status>{WORD}) "
    rf'{WORD} {WORD} (?P<size>{WORD}) "(?P<request>{TEXT})"(?: "(?P<agent>{TEXT})")?'
)
_ENVOY_START = rf'^{TIME} "(?P<request>[^"]*)" (?P<status>[0-9]+) '
_ENVOY_END = (
    rf'[0-9]+ (?P<size>[0-9]+) {WORD} {WORD} "(?P<forwarded>[^"]*)" "(?P<agent>.*?)" "[^" ]*" "(?P<site>[^" ]*)" '
    r'"[^" ]*"'
)
COMBINED = "Combined"
FORMATS = [
    (COMBINED, rf'^(?P<address>[^ ",]+) - (?:-|(?P<user>[^ -][^ ]*)) {_COMBINED_END}'),
    (COMBINED, rf"^(?P<who>[^\[]+){_COMBINED_END}"),
    ("AWS Application Load Balancer", rf"^(?:https?|h2|grpcs|wss?) {_LOAD_BALANCER}"),
    ("AWS Classic Load Balancer", rf"^{_LOAD_BALANCER}"),
    (
        "Amazon S3",
        rf"^{WORD} (?P<site>{WORD}) {TIME} (?P<address>{WORD}) {WORD} {WORD} [A-Z]{WORD} {WORD} "
        rf'(?:"(?P<request>{TEXT})"|-) (?P<status>{WORD}) {WORD} (?P<size>{WORD}) {WORD} {WORD} {WORD} '
        rf'(?:"(?P<referrer>[^"]*)"|-) (?:"(?P<agent>{TEXT})"|-)',
    ),
    (
        "Squid",
        rf"^(?P<time>[0-9]+\.[0-9]+) +-?[0-9]+ (?P<address>{WORD}) [A-Z_]+/(?P<status>[0-9]+) (?P<size>[0-9]+) "
        rf"(?P<method>{WORD}) (?P<url>{WORD}) (?P<user>{WORD}) +{WORD} (?P<content_type>{WORD})",
    ),
    ("Envoy", rf"{_ENVOY_START}{WORD} {_ENVOY_END}"),
    ("Envoy (Istio)", rf'{_ENVOY_START}[^"]+(?:"[^"]*" )+{_ENVOY_END} {WORD} {WORD} {WORD} (?P<address>{WORD})'),
    (
        "HAProxy",
        rf"(?:^| )(?P<address>{WORD}):[0-9]+ {TIME} {WORD} {WORD} [-+0-9]+(?:/[-+0-9]+)+ (?P<status>-?[0-9]+) "
        r'\+?(?P<size>[0-9]+) [^"{]*(?P<captures>\{.*\} )?"(?P<request>[^"]*)',
    ),
    (  # with anything in the request, fields before the referrer, or quotes that nobody escaped
        COMBINED,
        rf'^(?P<who>.+?) \[(?P<time>[0-9][^\]]+)\] +"(?P<request>|[^"].*?)" +(?P<status>[0-9]{{3}})'
        r'(?: +(?P<size>[0-9]+|-))?(?P<between>(?: +[^ "]+)*?)'
        rf'(?:(?: +"(?P<referrer>.*?)")? +"(?P<agent>.*?)"{REST}|(?: +".*)? *$)',
    ),
]

# What may surround or disguise a line: (pattern, replacement).
_WRAPPERS = [
    (r"^\x{FEFF}|^\x00+|^ +|\x1b\[[0-9;]*m", ""),  # a file joined on, a hole after rotation, an indent, colours
    (r"^\S+ std(?:out|err) F |^[\w.-]+ +\| ", ""),  # Kubernetes and Docker Compose
    (r'^([0-9][^\t"{\\]*)\t[^{]*\{ *"', '{"prefix_time":"$1","'),  # Caddy's console, and Fluentd's files
    (r'^[^{"]+(\{".*\})$', "$1"),  # syslog
    (r"\t", " "),
    (r' ([0-9]{4}-[0-9-]{5}T\S+) "', ' [$1] "'),  # a time without its brackets
]


def parse_formats(lines: pl.DataFrame, spare: int) -> tuple[list[Parsed], pl.DataFrame]:
    """The lines of each format, and those that fit none. The last `spare` lines may be left untried."""
    parsed = []
    for name, pattern in FORMATS:
        if len(lines) <= spare:
            break
        groups = lines.select("line", pl.col("text").str.extract_groups(pattern)).unnest("text")
        fits = groups["time"].is_not_null()
        if fits.any():
            parsed.append(Parsed(name, {}, _with_extras(groups.filter(fits))))
            lines = lines.filter(~fits)
    return parsed, lines


def unwrap(lines: pl.DataFrame) -> pl.DataFrame:
    """Those lines that something surrounds, without it."""
    text = pl.col("text")
    # A spreadsheet quotes a whole line as one cell.
    quoted = text.str.extract(r'^"(.*)"[,;]*$').str.replace_all(r'["\\]"', '"')
    inner = pl.coalesce(quoted, text)
    for pattern, replacement in _WRAPPERS:
        inner = inner.str.replace_all(pattern, replacement)
    return lines.with_columns(inner=inner).filter(pl.col("inner") != text).select("line", text="inner")


def _with_extras(frame: pl.DataFrame) -> pl.DataFrame:
    """Read the fields that have no fixed place, and are known by their look."""
    frame = frame.select(column for column in frame if column.null_count() < len(frame))
    found = []
    if "who" in frame.columns:
        found.append(_before_the_time(frame["who"]))
    if "captures" in frame.columns:  # HAProxy's {header|header}
        agent = VALUE.str.extract(r"[{|]([\w.-]+/[0-9][^|}]*)")
        others = VALUE.str.replace(r"[{|][\w.-]+/[0-9][^|}]*", "").str.replace_all(r"[{|}]", " ")
        found.append(per_value(frame["captures"], agent=agent, **_after_the_response(others)))
    for name in ("between", "rest"):
        if name in frame.columns:
            found.append(per_value(frame[name], **_after_the_response(VALUE)))
    frame = frame.drop("who", "captures", "between", "rest", strict=False)
    for column in (column for extras in found for column in extras):
        earlier = [column.name] if column.name in frame.columns else []
        frame = frame.with_columns(pl.coalesce(*earlier, column))
    return frame


def _before_the_time(values: pl.Series) -> pl.DataFrame:
    """[syslog's prefix:] [virtual host] [forwarded addresses] address ident user, where the user may hold spaces."""
    values = values.str.replace(r"^.*(?:[^0-9:]:| \|| stdout F) ", "")
    who = VALUE.str.replace_all(r'["()\x{FEFF}\x00]', "").str.strip_chars().str.replace_all(", ?", ", ")
    # Mark the address with line ends, by the first form that fits.
    for form in [rf"^(.* )?({ADDRESS}) - (.+)$", r"^(.*? )??([^\s,-][^\s,]*) - (.+)$", r"^(.* )?(\S+) \S+ (\S+)$"]:
        who = who.str.replace(form, "${1}\n${2}\n${3}")
    parts = per_value(values, parts=who.str.split_exact("\n", 2).struct.rename_fields(["before", "address", "user"]))
    parts = parts.unnest("parts")
    site = VALUE.str.extract(r"^([A-Za-z0-9_.-]*[A-Za-z_][A-Za-z0-9_.-]*)(?::[0-9]+)? ")
    return parts.drop("before").hstack(per_value(parts["before"], site=site, forwarded=_addresses(VALUE)))


def _after_the_response(rest: pl.Expr) -> dict[str, pl.Expr]:
    behind = r'(?i)\b(?:ua|up\w*|server_?(?:addr|ip)\w*|backend\w*|local\w*)[=:] ?(?:"[^"]*"|\S+)|\w+://\S+'
    rest = rest.str.replace_all(behind, " ")
    return {
        "forwarded": _addresses(rest),
        "site": rest.str.extract(r'(?:[ "]|(?:host|name|sn)=)((?:[\w-]+\.)+[a-z]{2,})(?::80|:443)?(?:[ "]|$)'),
        "content_type": rest.str.extract(r'[ "=]((?:text|image|application|font|audio|video)/[\w.+-]+)'),
    }


def _addresses(text: pl.Expr) -> pl.Expr:
    addresses = text.str.extract_all(ADDRESS)
    return pl.when(addresses.list.len() > 0).then(addresses.list.join(", "))


def parse_pattern(lines: pl.DataFrame, pattern: str) -> Parsed:
    """Any other format, through the user's own pattern."""
    try:
        groups = lines.select("line", pl.col("text").str.extract_groups(pattern)).unnest("text")
    except pl.exceptions.PolarsError as error:
        raise LogError(f"The pattern is no valid regular expression: {error}") from None
    _, fields = match_fields(re.findall(r"\(\?P?<(\w+)>", pattern))
    if not is_complete(fields):
        raise LogError("The pattern needs groups named host, time and url, as in (?P<host>\\S+).")
    return gather("your pattern", "", fields, groups)
