"""What X and y are, and that each task's starter takes any table."""

import pickle

import numpy as np
import pytest

from grader.rules import Rules
from grader.tasks import TASKS
from tests.grader.pipelines.building import dataset_of, score, source

ROWS = np.arange(60)
HIGH = ROWS % 2 == 1


def awkward(task, metric, target):
    table = {
        "size (m²)": np.where(HIGH, 50.5, 1.5),
        "twin": np.where(HIGH, "big", "small"),
        "flag": ~HIGH,
        "gaps": [None if row % 7 == 0 else row % 2 for row in ROWS],
        "late gap": [None if row == 59 else "3" for row in ROWS],
        "maybe": [None if row in (3, 43) else bool(row % 2) for row in ROWS],
        "late maybe": [None if row == 58 else True for row in ROWS],
        "name": [None if row % 9 == 0 else f"person, {row}" for row in ROWS],
        "code": ["x" if row == 0 else "007" for row in ROWS],
        "empty": [None] * 60,
    }
    train = {name: column[:40] for name, column in table.items()} | {"only here": ROWS[:40]}
    test = {name: column[40:] for name, column in reversed(table.items())} | {"only there": 1}
    labels = {"y": target[:40]} if TASKS[task].supervised else {}
    return dataset_of(train | labels, test, target[40:], Rules(task, (metric,)))


@pytest.mark.parametrize(
    ("task", "metric", "target", "best"),
    [
        ("classification", "accuracy", np.where(HIGH, "yes", "no"), 1),
        ("classification", "roc_auc", HIGH, 1),
        ("regression", "rmsle", HIGH * 1000, 0),
        ("forecasting", "rmse", HIGH * 10, 0),
        ("clustering", "ari", HIGH, 1),
    ],
)
def test_each_starter_learns_from_an_awkward_table(run, task, metric, target, best):
    starter = TASKS[task].starter
    assert score(run(awkward(task, metric, target), starter)) == pytest.approx(best)
    assert max(map(len, starter.splitlines())) <= 72


def test_test_columns_follow_the_training_columns():
    dataset = awkward("regression", "rmse", ROWS)
    train, test = dataset.learner.training.features, pickle.loads(dataset.pickled_test)
    assert train.columns.tolist() == test.columns.tolist()
    assert not {"id", "y", "only here", "only there"} & set(train.columns)
    assert test["code"][0] == "007"
    # Only a gap that the training column's type cannot hold makes them differ.
    differing = test.dtypes[test.dtypes != train.dtypes]
    assert differing.to_dict() == {"late gap": float, "late maybe": float}


@pytest.mark.parametrize(
    ("labels", "seen"),
    [
        (["0", "1"], [0, 1]),
        (["False", "True"], [False, True]),
        (["EU", "NA"], ["EU", "NA"]),
        (["007", "8"], [7, 8]),
        (["007", "7"], ["007", "7"]),
        (["0.5", "1.5"], ["0.5", "1.5"]),
        (['a, "b"', "None"], ['a, "b"', "None"]),
    ],
)
def test_labels_come_as_pandas_reads_them_unless_that_loses_one(run, labels, seen):
    train = {"x": [0, 1] * 5, "y": labels * 5}
    dataset = dataset_of(train, {"x": [1, 0]}, labels[::-1], Rules("classification", ("accuracy",)))
    file = source("""
        class Telling(DecisionTreeClassifier):
            def fit(self, X, y):
                print(y.name, y[:2].tolist())
                return super().fit(X, y)

        model = Telling()
    """)
    result = run(dataset, file)
    assert score(result) == result.training["accuracy"] == 1
    assert result.output == f"y {seen}\n"


def test_a_large_table_is_fitted_whole_and_tried_on_a_sample(run):
    rows = np.arange(5000)
    dataset = dataset_of(
        {"x": rows, "y": rows}, {"x": [1, 2]}, [1, 2], Rules("regression", ("mae",))
    )
    file = source("""
        count = FunctionTransformer(lambda X: print(len(X)) or X)
        model = make_pipeline(count, LinearRegression())
    """)
    result = run(dataset, file)
    assert result.output == "5000\n2000\n"
    assert result.training["mae"] < 1e-6
