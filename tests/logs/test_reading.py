import bz2
import gzip
import json
import lzma
import tarfile
import zipfile
from datetime import timedelta, timezone

import polars as pl
import pytest
from xopen import xopen

import webmine as wm
from webmine.logs import files

from .visits import FIREFOX, SESSIONS, START, VIEWS, combined, line, table

FORMS = {
    "combined": combined(),
    "common": combined(agent=None),
    "virtual host": "".join("shop.example:443 " + line(*view) for view in VIEWS),
    "syslog prefix": "".join("Feb 13 23:50:00 web nginx: " + line(*view) for view in VIEWS),
    "ident and user": combined().replace(" - - ", " id7 jo "),
    "user with spaces": combined().replace(" - - ", " - Jo van Doe "),
    "proxies after the host": combined().replace(" - - ", ", 10.0.0.1 - - "),
    "fields after": combined(more=' "-" 0.004 upstream=10.0.0.2:80'),
    "the server's own address after": combined(more=' "203.0.113.5"'),
    "forwarded": "".join(line("10.0.0.1", t, u, more=f' "{h}, 10.0.0.9"') for h, t, u in VIEWS),
    "forwarded after other fields": "".join(line("10.0.0.1", t, u, more=f' 0.1 xff="{h}"') for h, t, u in VIEWS),
    "quotes in the agent": combined(agent=FIREFOX + ' 7\\" \\\\'),
    "windows": "\ufeff" + combined().replace("\n", "\r\n"),
    "no last line end": combined().rstrip(),
    "backwards": "".join(reversed(combined().splitlines(keepends=True))),
    "zones": "".join(
        line(h, t.astimezone(timezone(timedelta(minutes=90 * i - 330))), u) for i, (h, t, u) in enumerate(VIEWS)
    ),
    "absolute URLs": combined().replace("GET /", "GET https://shop.example:8443/"),
    "queries": combined().replace(" HTTP/", "?utm_source=x#top HTTP/"),
    "IIS": table(
        "#Software: IIS\n#Fields: date time s-ip cs-method cs-uri-stem cs-uri-query c-ip cs(User-Agent) sc-status",
        "{t:%Y-%m-%d %H:%M:%S} 10.0.0.1 GET {u} - {h} Mozilla/5.0+(X11;+Linux) 200",
    ),
    "nginx JSON": "".join(
        json.dumps({"time_local": f"{t:%d/%b/%Y:%H:%M:%S %z}", "remote_addr": h, "host": "x.example", "request_uri": u})
        + "\n"
        for h, t, u in VIEWS
    ),
    "old Caddy": "".join(
        json.dumps(
            {"ts": t.timestamp(), "request": {"remote_addr": f"{h}:{i}", "uri": u, "headers": {}}, "status": 200}
        )
        + "\n"
        for i, (h, t, u) in enumerate(VIEWS)
    ),
    "CSV": table(),
    "TSV": table("Visitor ID\tTimestamp\tPage URL", "{h}\t{t:%Y-%m-%dT%H:%M:%S}.000Z\thttps://x.example{u}"),
    "spreadsheet": table("Export;;\n;;\n IP ;Date/Time;URL", '{h} ;{t:%d.%m.%Y %H:%M};"{u}";\n;;'),
    "date and time apart": table("date,time,ip,path", "{t:%m/%d/%y},{t:%I:%M:%S %p},{h},{u}"),
    "month names": table("ip|time|url", "{h}|{t:%a, %d %B %Y %H:%M:%S} GMT|www.x.example{u}"),
    "month first": table(row='{h},"{t:%b %d, %Y %I:%M %p}",{u}'),
    "unix seconds": table(row="{h},{s},{u}"),
    "unix milliseconds": table(row="{h},{s}000,{u}"),
    "spreadsheet days": "ip,time,url\n"
    + "".join(f"{h},{t.timestamp() / 86400 + 25569:.10f},{u}\n" for h, t, u in VIEWS),
}


def write(folder, content, name="access.log"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("block", [files.BLOCK, 400])
def test_every_form_gives_the_same_sessions(tmp_path, monkeypatch, form, block):
    monkeypatch.setattr(files, "BLOCK", block)
    sessions = wm.load_sessions(write(tmp_path, FORMS[form]))
    assert sessions.to_lists() == SESSIONS
    assert sessions.to_frame()["start"][0] == START
    assert sessions.ledger.lines_read == len(FORMS[form].splitlines())
    assert sessions.ledger.kept == len(VIEWS)
    assert "unreadable" not in sessions.ledger.dropped


def test_reference_forms(shared):
    expected = sorted(json.loads((shared / "log-forms/expected-sessions.json").read_text()))
    forms = sorted((shared / "log-forms/forms").iterdir())
    assert len(forms) == 23
    assert [form.name for form in forms if sorted(wm.load_sessions(form).to_lists()) != expected] == []


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zst"])
def test_compression_is_told_by_content(tmp_path, suffix):
    with xopen(tmp_path / f"log.{suffix}", "wt") as file:
        file.write(combined())
    assert wm.load_sessions((tmp_path / f"log.{suffix}").rename(tmp_path / "log")).to_lists() == SESSIONS


def test_archives_and_parquet(tmp_path):
    log = write(tmp_path, gzip.compress(combined().encode()), "access.log.1.gz")
    with zipfile.ZipFile(tmp_path / "logs.zip", "w") as archive:
        archive.write(log, "logs/a.gz")
        archive.writestr("logs/readme", "Our logs")
    with tarfile.open(tmp_path / "logs.tar.gz", "w:gz") as archive:
        archive.add(log, "a.gz")
    pl.DataFrame(VIEWS, ["visitor", "time", "url"], orient="row").write_parquet(tmp_path / "views[1].parquet")
    for name in ("logs.zip", "logs.tar.gz", "views[1].parquet"):
        assert wm.load_sessions(tmp_path / name).to_lists() == SESSIONS


def test_a_folder_of_rotated_files_with_an_error_log(tmp_path):
    lines = combined().splitlines(keepends=True)
    write(tmp_path, "".join(lines[4:]))
    write(tmp_path, gzip.compress("".join(lines[:4]).encode()), "access.log.2.gz")
    write(tmp_path, "", "access.log.1")
    write(tmp_path, "2025/02/13 10:00:00 [error] 7#7: open() failed\n", "error.log")
    sessions = wm.load_sessions([tmp_path, tmp_path / "access.log"])
    assert sessions.to_lists() == SESSIONS
    assert sessions.ledger.dropped == {"in a file that is no access log": 1}


def test_a_pattern(tmp_path):
    log = write(tmp_path, table("", "at {s} {h} saw {u}"))
    assert wm.load_sessions(log, pattern=r"at (?P<time>\d+) (?P<host>\S+) saw (?P<url>\S+)").to_lists() == SESSIONS
    for pattern, message in [
        ("(", "no valid"),
        (r"(?P<host>\S+)", "needs groups"),
        ("(?P<host>x)(?P<time>y)(?P<url>z)", "no line"),
    ]:
        with pytest.raises(wm.LogError, match=message):
            wm.read_log(log, pattern=pattern)


def test_read_log_keeps_every_request(tmp_path):
    content = (
        line(status=404, size="-").replace(" - - ", " - jo ") + "junk \xe9\n" + line(url="/b.gif?x=1", method="HEAD")
    )
    requests = wm.read_log(write(tmp_path, content.encode("latin-1")))
    assert requests["time"].tolist() == [START, START]
    assert requests[["method", "url", "status"]].values.tolist() == [["GET", "/a", 404], ["HEAD", "/b.gif?x=1", 200]]
    assert requests["size"].isna().tolist() == [True, False]
    assert (requests["user"][0], requests["agent"][0]) == ("jo", FIREFOX)
    assert requests.attrs["ledger"].examples == (("access.log", 2, "junk \\xe9"),)


def test_numbers_as_spreadsheets_write_them(tmp_path):
    cells = ["200;1200", "200.0;1.200", "2.00E+02;1,2E+03", "200 OK;1 200,00", "２００;１２００"]
    rows = [f"a;２０２５-02-13 10:00;/x;{pair}" for pair in cells] + ["a;2025-02-13 ١٠:00;/x;200;1"]
    (tmp_path / "log").write_text("\n".join(["ip;time;url;status;bytes", *rows]), encoding="utf-8")
    assert wm.read_log(tmp_path / "log")[["status", "size"]].to_numpy().tolist() == [[200, 1200]] * len(cells)


def test_an_impossible_time_is_unreadable(tmp_path):
    content = combined() + line().replace("13/Feb", "31/Feb") + line().replace(":23:50", ":73:50") + line()[:40]
    assert wm.load_sessions(write(tmp_path, content)).ledger.dropped == {"unreadable": 3}


def test_ambiguous_dates_need_an_option(tmp_path):
    log = write(tmp_path, "ip,time,url\nh,03/04/2025 10:00,/a\n")
    with pytest.raises(wm.LogError, match="ambiguous.*03/04/2025.*--day-first"):
        wm.read_log(log)
    assert [wm.read_log(log, day_first=choice)["time"][0].month for choice in (True, False)] == [4, 3]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"\n\n", "empty"),
        (b"[Thu Feb 13 10:00:00.1 2025] [core:error] [pid 1] no such file\n", "error log"),
        (b"name,age\nJo,7\n", "needs columns"),
        (table().encode("utf-16"), "not UTF-8"),
        (b"x" * 1_000_001 + b"\nshort\n", "over 1,000,000 characters"),
        *((module.compress(combined().encode())[:-30], "cut off") for module in (gzip, bz2, lzma)),
    ],
    ids=range(9),
)
def test_bad_input_names_its_cause(tmp_path, content, message):
    with pytest.raises(wm.LogError, match=message):
        wm.load_sessions(write(tmp_path, content))


def test_missing_sources(tmp_path):
    with pytest.raises(wm.LogError, match="Did you mean 'nasa-aug95'"):
        wm.load_sessions("nasa-aug")
    with pytest.raises(wm.LogError, match="no files"):
        wm.load_sessions(tmp_path)
