"""A challenge's tables, read once and ready to go into a job."""

import pickle
import pkgutil
from dataclasses import dataclass, field
from io import BytesIO

import numpy as np
import pandas as pd

from grader.late_imports import LATE_IMPORT
from grader.metrics.metric import Array, Need, Truth
from grader.solution import Solution
from grader.tables.table import column_of
from grader.tasks import TASKS
from grader.tasks.learners.learner import Learner, Training

# Enough for a training score, and few enough that the trial costs little beside the fit.
TRIAL_ROWS = 2_000


@dataclass(frozen=True, eq=False)
class Dataset:
    solution: Solution = field(repr=False)
    """Stays in the worker."""
    learner: Learner
    trial_truth: Truth = field(repr=False)
    pickled_learner: bytes = field(repr=False)
    pickled_test: bytes = field(repr=False)

    def test_features(self) -> pd.DataFrame:
        table: pd.DataFrame = pickle.loads(self.pickled_test)
        return table


def load_dataset(solution: Solution, train: bytes, test: bytes) -> Dataset:
    """From the clean files that were published with the solution."""
    task, answers = TASKS[solution.rules.task], solution.published.answers
    with LATE_IMPORT:
        learner_class: type[Learner] = pkgutil.resolve_name(
            task.learners[solution.metrics[0].takes]
        )
    features = _training_features(solution, learner_class, train, test)
    if task.supervised:
        cells = pd.read_csv(BytesIO(train), usecols=[solution.target], dtype=str, na_filter=False)
        truth = answers.truth(column_of(solution.target, cells[solution.target].tolist()))
    else:
        truth = np.zeros(len(features), dtype=int)
    training = Training(
        features,
        truth,
        trial_rows(len(features)),
        solution.target,
        answers.classes,
        answers.positive,
        solution.rules.for_students(),
    )
    learner = learner_class(training)
    return Dataset(
        solution,
        learner,
        _trial_truth(solution, training),
        pickle.dumps(learner),
        pickle.dumps(_test_features(test, features)),
    )


def _training_features(
    solution: Solution, learner: type[Learner], train: bytes, test: bytes
) -> pd.DataFrame:
    table = pd.read_csv(BytesIO(train), low_memory=False)
    shared = table.loc[:, table.columns.isin(pd.read_csv(BytesIO(test), nrows=0).columns)]
    ids = solution.id_column
    if ids in shared and not learner.learns_from_ids(shared[ids], shared.shape[1] - 1):
        return shared.drop(columns=ids)
    return shared


def _test_features(test: bytes, train: pd.DataFrame) -> pd.DataFrame:
    """Types follow the training rows, never the reverse: a job may not learn of the test rows."""
    text = [name for name in train.columns if pd.api.types.infer_dtype(train[name]) == "string"]
    table = pd.read_csv(BytesIO(test), dtype=dict.fromkeys(text, str), low_memory=False)
    return pd.DataFrame(
        {name: _typed_like(train[name], table[name]) for name in train.columns}, index=table.index
    )


def _typed_like(known: pd.Series, column: pd.Series) -> pd.Series:
    if not pd.api.types.is_numeric_dtype(known):
        return column.astype(known.dtype)
    if column.dtype == known.dtype:
        return column
    # Whole numbers and truth values have no room for a gap or a fraction.
    return pd.to_numeric(column, errors="coerce").astype(float)


def trial_rows(rows: int) -> Array:
    earlier = np.random.default_rng(0).permutation(rows - 1)[: TRIAL_ROWS - 1]
    return np.append(np.sort(earlier), rows - 1)


def _trial_truth(solution: Solution, training: Training) -> Truth:
    features = None
    if any(Need.FEATURES in metric.needs for metric in solution.metrics):
        numbers = training.features.select_dtypes("number").dropna(axis="columns", how="all")
        features = numbers.to_numpy(dtype=float)[training.trial_rows]
    return Truth(
        training.truth[training.trial_rows],
        class_count=len(training.classes),
        positive=solution.public.truth.positive,
        naive_error=solution.public.truth.naive_error,
        features=features,
    )
