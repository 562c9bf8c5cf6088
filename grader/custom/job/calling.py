"""The one call that the worker makes of a metric's job."""

import inspect
import sys
from collections.abc import Callable
from numbers import Real

import numpy as np
import pandas as pd
import sklearn.metrics  # noqa: F401  Most metrics import it, which would cost each job a second.

from grader.custom.job import kaggle_metric_utilities
from grader.custom.job.frames import solution_frame, submission_frame
from grader.custom.sheet import Sheet
from grader.metrics.metric import Array
from grader.outcomes import InputError
from grader.pipelines.job.hints import hint_for
from grader.usercode.job.faults import report, show_warnings_once
from grader.usercode.job.seeding import seed_everything
from grader.usercode.job.sources import new_module, remember

_FILE = "metric.py"
_FORM = "score(solution, submission, row_id_column_name)"


def call(source: str, sheet: Sheet, predictions: Array) -> dict[str, object]:
    sys.modules["kaggle_metric_utilities"] = kaggle_metric_utilities
    show_warnings_once()
    seed_everything()
    try:
        score = _load(source)
        frames = solution_frame(sheet), submission_frame(sheet, predictions)
        return {"value": _as_number(score(*frames, sheet.id_column))}
    except MemoryError:
        raise
    except BaseException as error:
        message, traceback = report(error, hint_for(error, pd.DataFrame()))
        return {"fault": traceback or message, "objection": _objection(error)}


def _load(source: str) -> Callable[..., object]:
    remember(_FILE, source)
    variables = new_module("metric")
    exec(compile(source, _FILE, "exec"), variables)
    score: Callable[..., object] | None = variables.get("score")
    if not callable(score):
        raise InputError(f"It has no function called score. Define {_FORM}.")
    try:
        inspect.signature(score).bind("solution", "submission", "row_id_column_name")
    except TypeError as error:
        raise InputError(
            f"It cannot be called as {_FORM}: {error}. Take these three, and give any further "
            "parameter a default."
        ) from None
    return score


def _as_number(value: object) -> float:
    plain = value.item() if isinstance(value, np.ndarray) and not value.ndim else value
    if isinstance(plain, bool) or not isinstance(plain, Real):
        returned = "None" if plain is None else f"a value of type {type(plain).__name__}"
        raise InputError(f"score returned {returned}. Return one number.")
    return float(plain)


def _objection(error: BaseException) -> str:
    """Known by name, since each metric defines the class for itself."""
    if all(kind.__name__ != "ParticipantVisibleError" for kind in type(error).__mro__):
        return ""
    return str(error).strip() or "The metric does not accept these predictions."
