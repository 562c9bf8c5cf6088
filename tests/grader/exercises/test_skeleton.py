import inspect
from functools import cache

import pytest

from tests.grader.exercises.building import attempt, prepared

SOURCE = r'''
r"""Work out $\sum x$, the "total"."""
# MARK comment
import functools as MARK_import
import numpy as np
import pandas as pd
from typing import Sequence as MARK_Sequence

FORBIDDEN = ["sklearn.metrics"]
MARK_CONSTANT = "MARK value"
MARK_WIDTH = 3

class MARK_Class: ...

def MARK_helper(values):
    """MARK docstring"""
    return sum(values)

def MARK_decorator(function):
    return MARK_import.wraps(function)(lambda *args, **kwargs: function(*args, **kwargs))

@MARK_decorator
def total[MARK_T](
    values: MARK_Sequence[MARK_T],  # MARK in the signature
    /,
    width: int = MARK_WIDTH,
    *more: "MARK_Class",
    add=MARK_helper,
    middle=np.median,
    scale: float | None = -1.5,
) -> np.ndarray:
    'Ends with """ and \\'
    MARK_local = "MARK text"
    return add(values) * width

def means(table: pd.DataFrame) -> MARK_Class:
    """Of each column.

    One row.
    """
    return table.mean()

def only_hidden(word):
    return word

def visible_cases():
    yield {"name": "it's small", "function": total, "args": (np.array([1, 2]),)}
    yield {"name": "large", "function": total, "args": (np.ones(5000),), "kwargs": {"width": 2}}
    yield {"function": means, "args": (pd.DataFrame({"a": [1, 3]}),)}

def hidden_cases(rng):
    yield {"name": "MARK name", "function": only_hidden, "args": ("MARK input",)}
'''


@cache
def exercise():
    return prepared(SOURCE)


def run(text, name):
    variables = {"__name__": name}
    exec(compile(text, "skeleton.py", "exec", dont_inherit=True), variables)
    return variables


def test_nothing_else_of_the_file_gets_in():
    assert "MARK" not in exercise().skeleton + exercise().instructions


def test_it_has_the_instructions_signatures_and_docstrings():
    made = run(exercise().skeleton, "skeleton")
    assert made["__doc__"] == exercise().instructions == r'Work out $\sum x$, the "total".'
    assert (
        "def total(values, /, width: int=3, *more, add=None, middle=np.median, "
        "scale: float | None=-1.5) -> np.ndarray:"
    ) in exercise().skeleton
    assert made["total"].__doc__ == 'Ends with """ and \\'
    assert inspect.getdoc(made["means"]) == "Of each column.\n\nOne row."
    assert str(inspect.signature(made["means"])) == "(table: pandas.DataFrame)"
    assert "may not use: sklearn.metrics" in exercise().skeleton
    with pytest.raises(NotImplementedError):
        made["only_hidden"]("word")


def test_the_instructor_hears_of_a_default_that_could_not_be_kept():
    assert any("add of total" in note for note in exercise().notes)
    assert not any("middle" in note or "width" in note for note in exercise().notes)


def test_it_runs_as_a_self_check(capsys):
    run(exercise().skeleton.replace("raise NotImplementedError", "return 7", 1), "__main__")
    printed = capsys.readouterr().out
    assert printed.startswith("it's small\n  expected: 9\n  got:      7\nmeans\n  expected: a ")
    assert printed.endswith("got:      nothing yet\n")


def test_a_large_case_is_summarised():
    assert "total(<array of shape (5000,): [1.0, 1.0, " in exercise().skeleton
    assert len(exercise().skeleton) < 2000


def test_it_is_a_valid_answer_that_earns_nothing():
    result = attempt(exercise().skeleton, exercise=exercise())
    assert (result.rejection, result.share) == ("", 0)
