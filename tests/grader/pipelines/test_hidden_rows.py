"""What a job is given, and what a student learns of test rows."""

import pickle
from dataclasses import replace

import numpy as np

from grader.pipelines import Stage, Verdict, load_dataset
from grader.publishing import prepare
from grader.rules import Rules
from tests.grader.building import NUMBERS, USAGE, files
from tests.grader.pipelines.building import dataset_of, error, score, source

SECRET = 987654
RULES = Rules("regression", ("rmse", "rmsle"))


def planted(test_values, rules=RULES):
    train = {"x": range(20), "y": range(20)}
    return dataset_of(train, {"x": test_values}, [1, 2, 3, 4], rules)


def spying(action):
    """A model that acts once it sees the secret."""
    return source(f"""
        import os, warnings

        class Spy(DummyRegressor):
            def predict(self, X):
                print(X.x.dtype, X.x.max())
                if (X.x == {SECRET}).any():
                    warnings.warn(str(X))
                    {action}
                return super().predict(X)

        model = Spy()
    """)


def test_every_fault_on_hidden_rows_gives_the_same_run(run):
    dataset = planted([1, 2, 3, SECRET], Rules("regression", ("rmsle",)))
    faults = [
        ("raise ValueError(X.x.max())", {}),
        ("while True: pass", {"seconds": 1}),
        ("np.ones(10**10)", {}),
        ("while True: print(X)", {"output": 2000}),
        ("os._exit(3)", {}),
        ("return [1]", {}),
        ("return X.x * np.nan", {}),
        ("return -X.x", {}),
    ]
    runs = {run(dataset, spying(act), stage=Stage.HIDDEN_TEST, **limit) for act, limit in faults}
    (only,) = runs
    assert (only.verdict, only.output, only.seconds) == (Verdict.HIDDEN_FAULT, "", None)


def test_a_success_says_nothing_of_hidden_rows_but_its_scores(run):
    spy = spying("return -X.x.fillna(1)")
    plain, secret = planted([1, 2, 3, 4]), planted([0.5, None, 3, SECRET])
    one, other = (run(dataset, spy, stage=Stage.HIDDEN_TEST) for dataset in (plain, secret))
    assert score(one) != score(other)
    blank = {"seconds": None, "predictions": None, "outcome": None}
    assert replace(one, **blank) == replace(other, **blank)


def test_a_fault_on_published_rows_is_shown(run):
    result = run(planted([1, 2, 3, SECRET]), spying("raise ValueError(X.x.max())"))
    assert error(result) == f"On the test rows: ValueError: {SECRET}"
    assert "raise ValueError" in result.traceback
    assert str(SECRET) in result.output


def test_a_fault_before_the_hidden_rows_is_shown(run):
    assert "ZeroDivision" in error(run(planted([1, 2, 3, 4]), "1 / 0", stage=Stage.HIDDEN_TEST))


def test_what_enters_a_job_ignores_the_hidden_labels_and_the_split():
    def sent(truth, usage):
        train, test, solution = files(truth, usage=usage, classes=NUMBERS)
        published = prepare(train, test, solution, Rules("regression", ("rmse",)))
        dataset = load_dataset(published.loaded, published.train, published.test)
        return dataset.pickled_learner, dataset.pickled_test

    learner, test = sent(NUMBERS, USAGE)
    assert (learner, test) == sent(np.add(NUMBERS, SECRET), USAGE[::-1])
    assert pickle.loads(test).columns.tolist() == ["age"]
