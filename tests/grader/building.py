"""Small challenges, and files as people save them."""

import io
import zipfile

import openpyxl
import pandas as pd

from grader.grading import grade
from grader.outcomes import Rejected, Scored
from grader.rules import Rules
from grader.solution import load_solution

ROWS = 12
TRAIN_ROWS = 20
IDS = list(range(ROWS))
SHUFFLED = [7, 2, 11, 0, 5, 9, 1, 10, 4, 8, 3, 6]
LABELS = [1, 0, 0, 1, 1, 0, 1, 0, 0, 0, 1, 0]
NUMBERS = [21.5, 3.25, -4.5, 17.0, 1234.5, 0.75, 8.5, 19.25, 30.5, 2.5, 11.0, 6.125]
SPECIES = ["Gentoo", "Adélie", "Chinstrap"] * 4
USAGE = ["Public"] * 6 + ["Private"] * 6


def lines(header, row, *columns, end="\n"):
    """A header, unless it is None, and `row` filled in from the columns for each line."""
    body = [row.format(*cells) for cells in zip(*columns, strict=True)]
    return end.join([*([] if header is None else [header]), *body, ""]).encode()


def files(truth, ids=IDS, usage=USAGE, classes=None, header=("id", "target")):
    """The training, test and solution files of a challenge with these hidden values."""
    id_column, target = header
    known = (list(classes or truth) * TRAIN_ROWS)[:TRAIN_ROWS]
    train = pd.DataFrame({id_column: range(5000, 5000 + TRAIN_ROWS), "age": range(TRAIN_ROWS)})
    test = pd.DataFrame({id_column: ids, "age": [40 + row % 5 for row in range(len(ids))]})
    solution = pd.DataFrame({id_column: ids, target: truth, "Usage": usage})
    tables = (train.assign(**{target: known}), test, solution)
    return tuple(table.to_csv(index=False).encode() for table in tables)


def challenge(truth, *metrics, task="classification", rules=None, **layout):
    train, test, solution = files(truth, **layout)
    return load_solution(solution, Rules(task, metrics, **(rules or {})), train, test)


def scored(solution, raw):
    outcome = grade(solution, raw)
    assert isinstance(outcome, Scored), outcome
    return outcome


def refusal(solution, raw):
    outcome = grade(solution, raw)
    assert isinstance(outcome, Rejected), outcome
    return outcome.message


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, compression)
    return buffer.getvalue()


def workbook(*sheets, cells=None):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet() if number else book.active
        for row in rows:
            sheet.append(row)
    for address, value in (cells or {}).items():
        book.active[address] = value
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()
