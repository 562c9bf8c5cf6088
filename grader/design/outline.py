"""A table before its target is known."""

import numpy as np

from grader.design.fields import Field
from grader.design.preview import ColumnSummary, Outline
from grader.design.sheet import Sheet, read_sheet
from grader.wording import EXAMPLES, shorten

_ROWS_FOR_EXAMPLES = 1_000


def outline(raw: bytes) -> Outline:
    return outline_of(read_sheet(raw))


def outline_of(sheet: Sheet) -> Outline:
    return Outline(len(sheet), tuple(map(_summary, sheet.fields)), sheet.notes)


def _summary(field: Field) -> ColumnSummary:
    rows = np.flatnonzero(~field.gaps)[:_ROWS_FOR_EXAMPLES]
    top = field.column.head(int(rows.max(initial=0)) + 1)
    examples = top.cells.take(rows).unique()[:EXAMPLES].to_pylist()
    shown = tuple(shorten(example.strip()) for example in examples)
    return ColumnSummary(field.name, field.type.value, int(field.gaps.sum()), shown)
