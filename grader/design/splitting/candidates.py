"""Columns that say when a row happened, or whom it is about."""

import numpy as np
import pandas as pd

from grader.chronology import RUNNING_TIME, TIME_UNIT
from grader.design.fields import Field, Type
from grader.design.suspects.identifiers import ID_WORDS
from grader.design.suspects.skill import category_skill
from grader.design.target import Target
from grader.tables.numbers import matches

_BIRTH_WORDS = {"birth", "birthday", "birthdate", "born", "dob"}
_STAMPS = {"timestamp", "date", "datetime"}
_GROUP_WORDS = {"patient", "subject", "participant", "person", "user", "customer", "speaker"}
_FEWEST_TIMES = 5
_FEWEST_GROUPS = 20
_IN_COMPANY = 0.8
_RECOGNISABLE = 0.2
_CODE = r"^\s*[\pL_#-]*\d[\w-]*\s*$"
_FIRST_ROWS = 100
_SAMPLED_ROWS = 20_000


def holds_times(field: Field) -> bool:
    """A car's year is a feature. A year that the rows are sorted by is their time."""
    if field.type is Type.DATE:
        is_time = not field.words & _BIRTH_WORDS
    elif field.type is Type.NUMBER and RUNNING_TIME.fullmatch(field.column.key):
        steps = np.diff(field.known)
        is_time = field.column.key in _STAMPS or bool((steps >= 0).all() or (steps <= 0).all())
    elif field.type is Type.NUMBER and TIME_UNIT.fullmatch(field.column.key):
        is_time = bool((np.diff(field.known) > 0).all())
    else:
        return False
    return is_time and field.distinct >= _FEWEST_TIMES


def names_groups(field: Field) -> bool:
    """As patient_id does, but not patient_age."""
    is_named = field.words & ID_WORDS or (field.words and field.words <= _GROUP_WORDS)
    return bool(is_named) and _repeats(field)


def looks_like_groups(field: Field, target: Target) -> bool:
    """Under any name: codes such as P017, or values that stand in blocks."""
    if names_groups(field):
        return True
    if field.type is Type.DATE or field.gaps.any() or not _repeats(field) or holds_times(field):
        return False
    if field.is_ordered or not matches(field.column.head(_FIRST_ROWS).cells, _CODE).all():
        blocks = np.count_nonzero(np.diff(field.values)) + 1
        if blocks > field.distinct:
            return False
    # Some of the groups, each with all its rows.
    some = field.values <= np.quantile(field.values, min(1, _SAMPLED_ROWS / len(field.values)))
    skill = category_skill(field.values[some], target.values[some], bool(target.classes))
    return skill >= _RECOGNISABLE


def _repeats(field: Field) -> bool:
    if field.type is Type.NUMBER and not field.is_whole:
        return False
    if field.distinct < _FEWEST_GROUPS:
        return False
    return bool(pd.Series(field.known).duplicated(keep=False).mean() >= _IN_COMPANY)
