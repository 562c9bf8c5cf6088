"""From a file of any form to the model in it."""

import inspect
from pathlib import PureWindowsPath

from sklearn.utils import get_tags

from grader.outcomes import InputError
from grader.pipelines.job.notebook import run_notebook
from grader.pipelines.job.saved import load_saved
from grader.tasks.learners.learner import Learner, Model, Variables
from grader.usercode import NOTEBOOK, SOURCE
from grader.usercode.job.sources import run_source

_BUILDER, _MODEL = "build_model", "model"
_EXAMPLE = "such as make_pipeline(StandardScaler(), Ridge())"


def load_model(
    file: bytes, filename: str, learner: Learner, notes: list[str]
) -> tuple[Model, Variables]:
    """Adds to `notes` as it goes, since they may explain a later error."""
    # This kind of path drops the folders of either system.
    name = PureWindowsPath(filename).name
    variables: Variables
    if name.lower().endswith(SOURCE):
        variables = run_source(file, name)
    elif name.lower().endswith(NOTEBOOK):
        variables = run_notebook(file, (_BUILDER, _MODEL), learner.settings, notes)
    else:
        variables = {_MODEL: load_saved(file, name, learner.training.features, notes)}
    model = _find_model(variables)
    _check_type(model, learner)
    return model, variables


def _find_model(variables: Variables) -> Model:
    if _BUILDER in variables:
        return _checked(_build(variables[_BUILDER]), f"{_BUILDER}() returned")
    if _MODEL in variables:
        return _checked(variables[_MODEL], f"{_MODEL} is")
    raise InputError(
        f"The file has no function {_BUILDER}() and no variable {_MODEL}. Define {_BUILDER}() at "
        'the top level, outside if __name__ == "__main__", and let it return an unfitted estimator.'
    )


def _build(builder: Model) -> Model:
    try:
        inspect.signature(builder).bind()
    except TypeError:
        raise InputError(
            f"{_BUILDER} must be a function that needs no arguments. It only builds the model: "
            "the site fits it."
        ) from None
    return builder()


def _checked(model: Model, origin: str) -> Model:
    if isinstance(model, type):
        name = model.__name__
        raise InputError(f"{origin} the class {name} itself. Add brackets to make one: {name}().")
    if model is None:
        raise InputError(
            f"{origin} None. Is a return missing? It must be an estimator, {_EXAMPLE}."
        )
    if not hasattr(model, "fit") and not hasattr(model, "fit_predict"):
        raise InputError(
            f"{origin} a {type(model).__name__}, which has no fit method. It must be one "
            f"estimator, {_EXAMPLE}."
        )
    return model


def _check_type(model: Model, learner: Learner) -> None:
    try:
        kind = get_tags(model).estimator_type
    except AttributeError:
        # A class of the student's own needs no tags.
        return
    if kind in ("classifier", "regressor", "clusterer") and kind not in learner.estimator_types:
        raise InputError(
            f"The model is a {kind}, and this is a {learner.training.rules.task} challenge. "
            f"Use {learner.wanted}."
        )
