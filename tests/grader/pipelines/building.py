"""Datasets to run pipelines on, and short ways to write those."""

import json
import os
import re
import textwrap
from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn.utils import all_estimators

from challenges.builtin import BUILTINS
from grader.pipelines import PRELOAD, Verdict, load_dataset
from grader.publishing import prepare
from grader.rules import Rules
from grader.sandbox import Sandbox
from grader.structure import UNSTATED

_HOMES = {name: estimator.__module__ for name, estimator in all_estimators()} | {
    "make_pipeline": "sklearn.pipeline",
    "make_column_transformer": "sklearn.compose",
    "BaseEstimator": "sklearn.base",
    "TransformerMixin": "sklearn.base",
    "KFold": "sklearn.model_selection",
}

# One for all tests, since it takes seconds to start. It ends with this process.
_SANDBOX = Sandbox(PRELOAD)


def pipeline_sandbox():
    if (problem := _SANDBOX.problem()) and "Run Heldout on Linux" in problem:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(problem)
    return _SANDBOX


def source(text):
    """The text with a first line that imports whatever it names of scikit-learn."""
    names = sorted(set(re.findall(r"\w+", text)) & _HOMES.keys())
    imports = [f"from {_HOMES[name]} import {name}" for name in names]
    first = "; ".join(["import numpy as np", "import pandas as pd", *imports])
    return f"{first}\n{textwrap.dedent(text).strip()}\n"


def building(expression):
    return source(f"def build_model():\n    return {expression}")


def notebook(*cells):
    code = [
        {"cell_type": "code", "source": textwrap.dedent(cell).strip().splitlines(keepends=True)}
        for cell in cells
    ]
    prose = {"cell_type": "markdown", "source": "model = 'only prose'"}
    return json.dumps({"nbformat": 4, "cells": [prose, *code, prose]}).encode()


@cache
def blueprint_of(slug):
    return BUILTINS[slug](np.random.default_rng(0))


@cache
def builtin(slug, *metrics):
    drawn = blueprint_of(slug)
    rules = Rules(drawn.rules.task, metrics) if metrics else drawn.rules
    return _published(drawn.train, drawn.test, drawn.solution, rules, drawn.structure)


def dataset_of(train, test, truth, rules, ids="id"):
    """From columns by name. The target is "y", and ids are added unless there are some."""
    train, test = pd.DataFrame(train), pd.DataFrame(test)
    if ids not in test:
        train[ids], test[ids] = range(1000, 1000 + len(train)), range(len(test))
    solution = pd.DataFrame({ids: test[ids], "y": truth})
    return _published(*(t.to_csv(index=False).encode() for t in (train, test, solution)), rules)


def _published(train, test, solution, rules, structure=UNSTATED):
    publication = prepare(train, test, solution, rules, structure)
    return load_dataset(publication.loaded, publication.train, publication.test)


def score(run):
    """The ranking metric on the public rows."""
    assert run.verdict is Verdict.OK, f"{run.message}\n{run.traceback}"
    return next(iter(run.outcome.public.values()))


def error(run):
    assert run.verdict is Verdict.ERROR, run
    assert run.outcome is run.predictions is None
    return run.message
