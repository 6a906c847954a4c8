import json

import pytest

import webmine as wm
from webmine.logs import files

from .forms import FORMS
from .visits import SESSIONS, START, VIEWS, write

COUNTED_IN_RECORDS = ["Matomo", "Matomo's CSV"]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_sessions(tmp_path, form):
    sessions = wm.load_sessions(write(tmp_path, FORMS[form]))
    assert sessions.to_clicks() == SESSIONS
    assert sessions.to_frame()["start"][0] == START
    assert sessions.ledger.lines_read == len(VIEWS if form in COUNTED_IN_RECORDS else FORMS[form].splitlines())
    assert sessions.ledger.dropped.keys() <= {"blank line, header or comment"}


@pytest.mark.parametrize("form", ["windows", "IIS", "spreadsheet", "date and time apart", "Docker"])
def test_the_size_of_a_block_does_not_matter(tmp_path, monkeypatch, form):
    monkeypatch.setattr(files, "BLOCK", 150)
    monkeypatch.setattr(files, "PIECE", 100)
    sessions = wm.load_sessions(write(tmp_path, FORMS[form]))
    assert sessions.to_clicks() == SESSIONS
    assert sessions.ledger.lines_read == len(FORMS[form].splitlines())


def test_the_report_names_the_format_and_its_fields(tmp_path):
    ledger = wm.load_sessions(write(tmp_path, FORMS["Cloudflare"])).ledger
    assert ledger.understood[:2] == (
        "Format: Cloudflare (JSON).",
        "Visitor: ClientIP. Time: EdgeStartTimestamp. Page: ClientRequestURI.",
    )
    assert all(field in ledger.understood[2] for field in ("Missing", "status", "method", "agent"))
    assert str(ledger).startswith("Format: Cloudflare")


@pytest.mark.parametrize(("folder", "count"), [("forms", 23), ("harder", 32)])
def test_reference_forms(shared, folder, count):
    def plain(sessions):
        return sorted([page.lower().removesuffix("/index.html").rstrip("/") for page in pages] for pages in sessions)

    expected = plain(json.loads((shared / "log-forms/expected-sessions.json").read_text()))
    forms = sorted((shared / "log-forms" / folder).iterdir())
    assert len(forms) == count
    for form in forms:
        sessions = wm.load_sessions(form, site="example.org" if form.name == "two-sites.log" else None)
        assert plain(sessions.to_clicks()) == expected, form.name
