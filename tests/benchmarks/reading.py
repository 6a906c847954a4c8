"""Rows for reading logs, in the style of rows.py. "reading" and "formats" can take a log."""

import gzip
import shutil

import polars as pl
from xopen import xopen

import webmine as wm

from .rows import WEBMINE, in_turns, peak_megabytes, run

LINES = 1_000_000
SMALL_FILES, LINES_IN_SMALL_FILES = 10_000, 250_000
# Libraries are imported first, so that only the work is timed.
TIMED = (
    "import sys, time, webmine as wm, webmine.logs.cleaning, webmine.datasets.loading; start = time.process_time(); "
    "wm.load_sessions(sys.argv[1]); print(time.process_time() - start)"
)


def plain_log(folder, log):
    if log:
        with xopen(log, "rb") as source, open(folder / "access.log", "wb") as target:
            shutil.copyfileobj(source, target)
    else:
        wm.simulate(folder / "access.log")
    return folder / "access.log"


def cost(source):
    """The medians of CPU seconds and of peak megabytes, from a log to its sessions in three new processes."""
    runs = [peak_megabytes(TIMED, source) for _ in range(3)]
    return sorted(float(seconds) for seconds, _ in runs)[1], sorted(peak for _, peak in runs)[1]


def as_table(log):
    """The log's requests under the names of nginx's variables."""
    requests = wm.read_log(log)
    texts = {"remote_addr": "host", "request_method": "method", "request_uri": "url"}
    texts |= {"http_referer": "referrer", "http_user_agent": "agent"}
    return pl.DataFrame(
        {
            "time_iso8601": requests["time"].dt.tz_localize(None).to_numpy(),
            **{name: requests[column].astype(object).fillna("-").tolist() for name, column in texts.items()},
            "status": requests["status"].to_numpy(int),
            "body_bytes_sent": requests["size"].to_numpy(int, na_value=0),
        }
    )


def as_caddy(table):
    """The same requests as Caddy logs them, with one header."""
    headers = pl.struct(pl.concat_list("http_user_agent").alias("User-Agent"))
    request = {"remote_ip": "remote_addr", "client_ip": "remote_addr", "proto": pl.lit("HTTP/2.0")}
    request |= {"method": "request_method", "host": pl.lit("example.org"), "uri": "request_uri", "headers": headers}
    return table.select(
        level=pl.lit("info"),
        ts=pl.col("time_iso8601").str.to_datetime("%+").dt.epoch("ms") / 1000,
        logger=pl.lit("http.log.access"),
        msg=pl.lit("handled request"),
        request=pl.struct(**request),
        size="body_bytes_sent",
        status="status",
    )


def reading(folder, log=None):
    log = plain_log(folder, log)
    content = log.read_bytes()
    if shutil.which("goaccess"):
        form = "COMBINED" if content[: content.index(b"\n")].endswith(b'"') else "COMMON"
        options = [f"--log-format={form}", "--no-ip-validation", "--no-progress", "-o", folder / "report.json"]
        commands = (lambda: run(*WEBMINE, "sessions", log)), (lambda: run("goaccess", log, *options))
        ours, theirs = in_turns(*commands, repeats=5)
        lines = content.count(b"\n")
        yield f"{lines:,} lines to sessions", "GoAccess", ours, theirs, 6, "both as whole commands"


def formats(folder, log=None):
    log = plain_log(folder, log)
    log.write_bytes(b"".join(log.read_bytes().splitlines(keepends=True)[:LINES]))
    table = as_table(log).with_columns(pl.col("time_iso8601").dt.to_string("%Y-%m-%dT%H:%M:%S+00:00"))
    table.write_csv(folder / "access.csv")
    table.write_ndjson(folder / "access.jsonl")
    as_caddy(table).write_ndjson(folder / "caddy.jsonl")
    theirs, their_peak = cost(log)
    for name, file in [("CSV", "access.csv"), ("JSON Lines", "access.jsonl"), ("Caddy's nested JSON", "caddy.jsonl")]:
        ours, peak = cost(folder / file)
        note = f"CPU time; peak {peak:.0f} MB against {their_peak:.0f} MB"
        yield f"{len(table):,} lines of {name}", "our reading of Combined", ours, theirs, round(1 / 1.5, 2), note


def small_files(folder):
    """CloudFront writes a small gzip file every few seconds."""
    wm.simulate(log := folder / "access.log", visits=16_000)
    table = as_table(log).head(LINES_IN_SMALL_FILES)
    table = table.with_columns(pl.col("time_iso8601").dt.to_string("%Y-%m-%d\t%H:%M:%S"), edge=pl.lit("FRA56-P1"))
    table = table.with_columns(pl.col("http_user_agent").str.replace_all(" ", "%20"))
    rows = table.write_csv(separator="\t", include_header=False, quote_style="never").splitlines(keepends=True)
    header = "#Version: 1.0\n#Fields: date time c-ip cs-method cs-uri-stem cs(Referer) cs(User-Agent) sc-status "
    header += "sc-bytes x-edge-location\n"

    def write(path, lines):
        path.write_bytes(gzip.compress((header + "".join(lines)).encode(), 6))

    write(folder / "day.gz", rows)
    (folder / "day").mkdir()
    each = len(rows) // SMALL_FILES
    for i in range(SMALL_FILES):
        write(folder / "day" / f"E2EXAMPLE.{i:05}.gz", rows[i * each : (i + 1) * each])
    ours, theirs = cost(folder / "day")[0], cost(folder / "day.gz")[0]
    yield f"{len(rows):,} lines in {SMALL_FILES:,} files", "one file", ours, theirs, round(1 / 3, 2), "CPU time"


ROWS = [reading, formats, small_files]
