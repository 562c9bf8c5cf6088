"""The two calls that the worker makes of a job."""

import pickle
from collections.abc import Callable

from grader.pipelines.job.hints import hint_for
from grader.pipelines.job.loading import load_model
from grader.tasks.learners.learner import Fitted, Learner
from grader.usercode.job.faults import report, show_warnings_once
from grader.usercode.job.seeding import seed_everything

Reply = dict[str, object]

_learner: Learner
_fitted: Fitted


def fit(pickled_learner: bytes, file: bytes, filename: str) -> Reply:
    global _learner
    _learner = pickle.loads(pickled_learner)
    notes: list[str] = []
    show_warnings_once()
    seed_everything()

    def fit_and_try() -> object:
        global _fitted
        model, variables = load_model(file, filename, _learner, notes)
        _fitted = _learner.fit(model, variables)
        notes.extend(_fitted.notes)
        return _fitted.trial

    return _attempt(fit_and_try) | {"notes": notes}


def predict(pickled_test: bytes) -> Reply:
    return _attempt(lambda: _fitted.predict(pickle.loads(pickled_test)))


def _attempt(step: Callable[[], object]) -> Reply:
    try:
        return {"predictions": step()}
    except MemoryError:
        raise
    except BaseException as error:
        message, traceback = report(error, hint_for(error, _learner.training.features))
        return {"message": message, "traceback": traceback}
