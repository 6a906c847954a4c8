import shutil
import subprocess

import openpyxl
import pytest

import webmine as wm

GROUPS = {
    "A": {"UP_0": {"/a/1": 1, "/a/2": 0.9, "/a/3": 0.4}, "UP_1": {"/b/1": 1, "/b/2": 1, "/a/3": 0.3}},
    "B": {"UP_2": {"/a/9": 1}},
    "C": {"UP_3": {"=1+1": 0.5, "/x\x07": 1}},
    "E": {"UP_4": {"/e/1": 1, "/e/2": 1, "/e/3": 1}},
}
MARKS = {"C4": "x", "D5": "X", "E6": "✓", "C7": " x ", "C8": 1, "D8": 0, "C9": "x", "D9": "x", "C10": " ", "C11": "yes"}
TALLY = ["Agree", "Disagree", "Don't know", "Agree", "Agree", "Several marks", "Blank", "Agree", "Blank"]


@pytest.fixture
def filled(tmp_path):
    wm.write_questionnaire(GROUPS, path := tmp_path / "one.xlsx")
    book = openpyxl.load_workbook(path)
    for cell, mark in MARKS.items():
        book["Answers"][cell] = mark
    book.save(path)
    return path


def test_statements_are_checked_by_their_rules():
    checked = wm.check_statements(GROUPS)
    assert checked["cases"].tolist() == [1, 2, 1, 1, 1, 1, 2, 2, 0]
    assert checked["true"].dropna().tolist() == [True, True, True, False, False, False, False, True]


def test_marks_are_read_as_people_make_them(filled):
    shutil.copy(filled, filled.with_name("two.XLSX"))
    filled.with_name("~$one.xlsx").write_text("lock")
    tally = wm.read_responses(filled.parent)
    assert tally.idxmax(axis=1).tolist() == TALLY and (tally.max(axis=1) == 2).all()
    assert tally.attrs["problems"][0].startswith("one.xlsx: statement 6 is marked Agree and Disagree")


def test_a_retyped_sheet_with_moved_columns(tmp_path):
    rows = ["My answers;;;", ";;;", "DON’T KNOW;agree ;Disagree;Nr", *(f";x;;{i}." for i in range(9, 0, -1))]
    (tmp_path / "answers.csv").write_text("\n".join(rows), encoding="utf-8")
    assert wm.read_responses(tmp_path)["Agree"].tolist() == [1] * 9


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xlsx", "not a workbook", "cannot be read"),
        ("a.csv", "name,age", "no answer sheet"),
        ("a.csv", "No,Agree,Disagree,Don't know\n1,x,,", "no row for statement 2, 3"),
        ("notes.txt", "", "no filled-in questionnaire"),
    ],
)
def test_a_wrong_file_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(ValueError, match=message):
        wm.read_responses(tmp_path)


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
@pytest.mark.parametrize("kind", ["xlsx", "ods"])
def test_a_round_trip_through_libreoffice(filled, tmp_path, kind):
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", kind, "--outdir", tmp_path / "out", filled], check=True
    )
    assert wm.read_responses(tmp_path / "out").idxmax(axis=1).tolist() == TALLY
    if kind == "xlsx":
        sheet = openpyxl.load_workbook(tmp_path / "out/one.xlsx")["Profiles"]
        assert (sheet["E4"].value, sheet["E4"].data_type, sheet["G2"].value) == ("=1+1", "s", "(empty)")
