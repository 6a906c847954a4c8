"""The questionnaire as a workbook: writing a blank one, and tallying filled-in copies."""

import csv
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Any

import pandas as pd

from ..logs.files import Source, find_files
from .questionnaire import STATEMENTS, Categories
from .selection import CATEGORIES

ANSWERS = ["Agree", "Disagree", "Don't know"]
_INTRODUCTION = (
    "The sheet Profiles has five groups of usage profiles, A to E. A profile lists pages that one kind of visitor "
    "opens together; a page's weight is the share of those visits that included it. For each statement, put an x "
    "under one answer."
)
_HEADINGS = {"agree": 0, "disagree": 1, "dontknow": 2, "donotknow": 2}
_NOT_MARKS = {"", "-", "–", "—", "0", "0.0", "false", "no", "☐"}
_WORKBOOKS, _TEXTS = {".xlsx", ".xlsm", ".xls", ".ods"}, {".csv", ".tsv"}


def write_questionnaire(categories: Categories, file: str | os.PathLike[str] | IO[bytes]) -> None:
    """Write an .xlsx with an answer sheet and the profiles. It does not say what the letters stand for."""
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Alignment, Font

    book, bold = Workbook(), Font(bold=True)
    answers, sheet = book.active, book.create_sheet("Profiles")
    answers.title = "Answers"
    for row in [
        [_INTRODUCTION],
        [],
        ["No.", "Statement", *ANSWERS],
        *([i, s.text] for i, s in enumerate(STATEMENTS, 1)),
    ]:
        answers.append(row)
    answers.merge_cells("A1:E1")
    answers["A1"].alignment, answers.row_dimensions[1].height = Alignment(wrap_text=True, vertical="top"), 50
    for cell, width in zip(answers[3], (5, 64, 12, 12, 12), strict=True):
        cell.font, answers.column_dimensions[cell.column_letter].width = bold, width

    for column, letter in zip(range(1, 11, 2), CATEGORIES, strict=True):
        lines: list[tuple[str, Any]] = [(f"Category {letter}", "Weight")]
        for name, profile in categories.get(letter, {}).items():
            lines += [("", None), (name, None), *((url, round(weight, 2)) for url, weight in profile.items())]
        for row_number, (text, weight) in enumerate(lines if len(lines) > 1 else [*lines, ("(empty)", None)], 1):
            cell = sheet.cell(row_number, column, ILLEGAL_CHARACTERS_RE.sub("\ufffd", text))
            cell.data_type, cell.number_format = "s", "@"  # text, even where it starts with =
            cell.font = Font(bold=not isinstance(weight, int | float))
            sheet.cell(row_number, column + 1, weight)
        sheet.column_dimensions[cell.column_letter].width = 55
    sheet.freeze_panes = "A2"
    book.save(file)


def read_responses(source: Source) -> pd.DataFrame:
    """Tally filled-in questionnaires: files or folders of workbooks, or of answer sheets saved as CSV.

    Any mark counts, such as x, X, 1 or a tick. The result has a row per statement and counts for each of `ANSWERS`,
    for "Blank" and for "Several marks". `attrs["problems"]` names each file and statement with several marks.
    """
    paths = [
        path
        for path, named in find_files(source).items()
        if named or path.suffix.lower() in _WORKBOOKS | _TEXTS and not path.name.startswith("~$")
    ]
    if not paths:
        raise ValueError("There is no filled-in questionnaire here: no .xlsx, .xls, .ods or .csv file.")
    index = pd.RangeIndex(1, len(STATEMENTS) + 1, name="number")
    tally, problems = pd.DataFrame(0, index, [*ANSWERS, "Blank", "Several marks"]), []
    for path in paths:
        for number, marks in _read_marks(path).items():
            tally.loc[number, "Several marks" if len(marks) > 1 else marks[0] if marks else "Blank"] += 1
            if len(marks) > 1:
                problems.append(
                    f"{path.name}: statement {number} is marked {' and '.join(marks)}, and counts for neither."
                )
    tally.attrs["problems"] = problems
    return tally


def _read_marks(path: Path) -> dict[int, list[str]]:
    """The answers marked for each statement, from the first sheet that has the three headings."""
    for rows in _sheets(path):
        for at, row in enumerate(rows):
            columns = {_HEADINGS[_letters(cell)]: i for i, cell in enumerate(row) if _letters(cell) in _HEADINGS}
            if len(columns) == len(ANSWERS):
                return _marks_below(path.name, rows[at + 1 :], columns)
    raise ValueError(f"{path.name} has no answer sheet: no row is headed {', '.join(ANSWERS)}.")


def _marks_below(name: str, rows: list[list[str]], columns: dict[int, int]) -> dict[int, list[str]]:
    numbers = {_letters(statement.text): i for i, statement in enumerate(STATEMENTS, 1)}
    marks: dict[int, list[str]] = {}
    for row in rows:
        labels = [cell for i, cell in enumerate(row) if i not in columns.values()]
        found = [numbers[_letters(cell)] for cell in labels if _letters(cell) in numbers]
        found += [int(match[1]) for cell in labels if (match := re.fullmatch(r"0?([1-9])(?:[.,)]0*)?", cell.strip()))]
        if found:
            marked = [
                ANSWERS[k]
                for k, i in sorted(columns.items())
                if i < len(row) and row[i].strip().lower() not in _NOT_MARKS
            ]
            if marks.setdefault(found[0], marked) != marked:
                raise ValueError(f"{name} answers statement {found[0]} in two rows. Keep one respondent to a file.")
    if missing := [str(i) for i in numbers.values() if i not in marks]:
        raise ValueError(f"{name} has no row for statement {', '.join(missing)}.")
    return marks


def _letters(text: str) -> str:
    return re.sub(r"[^a-z]", "", text.lower())


def _sheets(path: Path) -> Iterator[list[list[str]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    sheets: list[Sequence[Sequence[Any]]]
    try:
        if path.suffix.lower() in _WORKBOOKS:
            book = CalamineWorkbook.from_path(path)
            sheets = [book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names]
        else:
            lines = path.read_text(encoding="utf-8-sig", errors="replace").splitlines(keepends=True)
            sheets = [list(csv.reader(lines, delimiter=separator)) for separator in ",;\t|"]
    except (CalamineError, csv.Error) as error:
        raise ValueError(f"{path.name} cannot be read as a workbook: {error}") from None
    return ([[str(cell) for cell in row] for row in sheet] for sheet in sheets)
