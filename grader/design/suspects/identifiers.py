"""Columns that name rows and do not describe them."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from grader.design.fields import Field, Type
from grader.design.target import Target
from grader.sources import usage_codes

ID_WORDS = {"id", "uuid", "guid", "rowid", "rownames"}

_NEARLY_ALL = 0.9
_MOSTLY_UPWARDS = 0.98
# Measurements are this often different from each other in fewer rows.
_ENOUGH_ROWS = 100
_LONG_NUMBER = 10_000
_WORDS_OF_PROSE = 7
_FIRST_ROWS = 1_000
_MATCHING = "With the original table, students could match the hidden rows by it."


def identifies_rows(field: Field, target: Target, different_rows: int) -> str:
    """Why it seems to, or nothing. A row that was pasted twice has its id twice too."""
    if field.column.key == "usage" and not usage_codes(field.column).null_count:
        return "It marks the rows of an earlier split, and the challenge has its own."
    if not (field.is_whole or field.type is Type.TEXT):
        return ""
    if field.is_whole and field.column.is_index and field.distinct >= np.ptp(field.known) / 2 > 4:
        return f"It is the index of rows that the table was saved with. {_MATCHING}"
    share = field.distinct / different_rows
    if share > 0.5 and field.words & ID_WORDS:
        return f"It is an id. {_MATCHING}"
    if share < _NEARLY_ALL:
        return ""
    if field.type is Type.TEXT:
        is_id = not _is_prose(field)
    else:
        is_id = _counts_rows(field) or _is_serial_number(field, target)
    return f"It differs in nearly every row, as an id or a name does. {_MATCHING}" if is_id else ""


def _is_prose(field: Field) -> bool:
    spaces = pc.count_substring(field.column.head(_FIRST_ROWS).trimmed(), " ")
    return bool(pc.mean(spaces).as_py() + 1 >= _WORDS_OF_PROSE)


def _counts_rows(field: Field) -> bool:
    """In any order where few numbers are skipped, and otherwise upwards."""
    if field.distinct >= _NEARLY_ALL * (np.ptp(field.known) + 1):
        return True
    if len(field.known) < _ENOUGH_ROWS:
        return False
    # Measurements that filled half of their range would repeat more often.
    if field.distinct >= np.ptp(field.known) / 2:
        return True
    # A table that was sorted by its class starts to count again in each.
    return bool((np.diff(field.known) > 0).mean() >= _MOSTLY_UPWARDS)


def _is_serial_number(field: Field, target: Target) -> bool:
    """Long numbers of one length that say nothing of the target, so nothing is lost with them."""
    low, high = field.known.min(), field.known.max()
    if len(field.known) < _ENOUGH_ROWS or field.distinct < len(field.values) or low < _LONG_NUMBER:
        return False
    if int(np.log10(low)) != int(np.log10(high)):
        return False
    relation = pd.Series(field.values).corr(pd.Series(target.values))
    return bool(abs(relation) < 3 / np.sqrt(len(field.values)))
