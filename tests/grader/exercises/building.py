"""Exercises to grade, and short ways to write and try them."""

import os
import textwrap
from functools import cache

import pytest

from grader import exercises, pipelines
from grader.sandbox import Limits, Sandbox

# As the site has it. One for all tests, since it takes seconds to start.
_SANDBOX = Sandbox(pipelines.PRELOAD + exercises.PRELOAD)

RIGHT = """
import numpy as np

def rmse(y_true, y_pred):
    return np.sqrt(np.mean((np.array(y_true) - np.array(y_pred)) ** 2))

def mae(y_true, y_pred):
    return sum(abs(a - b) for a, b in zip(y_true, y_pred)) / len(y_true)
"""

ERRORS = '''
"""Measure errors by hand."""
from sklearn import metrics

FORBIDDEN = ["sklearn.metrics"]

def rmse(y_true, y_pred):
    """The root of the mean squared error."""
    return metrics.root_mean_squared_error(y_true, y_pred)

def mae(y_true, y_pred):
    return metrics.mean_absolute_error(y_true, y_pred)

def visible_cases():
    yield {"name": "small", "function": rmse, "args": ([1, 2], [1, 4])}
    yield {"name": "perfect", "function": rmse, "args": ([3.5], [3.5])}
    yield {"name": "absolute", "function": mae, "args": ([1, 2],), "kwargs": {"y_pred": [2, 5]}}

def hidden_cases(rng):
    for function, size, points in (rmse, 50, 1), (rmse, 60, 1), (mae, 70, 3):
        args = rng.normal(size=size), rng.normal(size=size)
        yield {"name": "noise", "function": function, "args": args, "points": points}
'''


def sandbox():
    if (problem := _SANDBOX.problem()) and "Run Heldout on Linux" in problem:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(problem)
    return _SANDBOX


def as_file(text):
    return textwrap.dedent(text).removeprefix("\n").encode() if isinstance(text, str) else text


def prepared(source, files=None, seed=7, **limits):
    return exercises.prepare(sandbox(), as_file(source), files or {}, seed, Limits(**limits))


@cache
def errors_exercise():
    return prepared(ERRORS)


def attempt(file, filename="answers.py", exercise=None, with_hidden=True, **limits):
    exercise = exercise or errors_exercise()
    return exercises.run_exercise(
        sandbox(), exercise, as_file(file), filename, Limits(**limits), with_hidden=with_hidden
    )


def right_but(text):
    """The right solution, with more after it."""
    return RIGHT + textwrap.dedent(text)
