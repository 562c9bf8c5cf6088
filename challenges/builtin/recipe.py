"""What a built-in challenge consists of, and how it becomes a blueprint."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import resources
from io import BytesIO

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, clone
from threadpoolctl import threadpool_limits

from grader.blueprint import Baseline, Blueprint
from grader.rules import Rules
from grader.splits import ID_COLUMN, Files, Split
from grader.structure import SplitKind, Structure

_FOLDER = resources.files("challenges.builtin")
_AT_RANDOM = Structure(SplitKind.STRATIFIED)

Predictor = Callable[[pd.DataFrame, pd.DataFrame], ArrayLike]


@dataclass(frozen=True)
class Rung:
    name: str
    predict: Predictor
    """From train.csv and test.csv, so a baseline knows no more than a student."""
    hint: str


@dataclass(frozen=True)
class Recipe:
    title: str
    summary: str
    target: str
    rules: Rules
    draw_files: Callable[[np.random.Generator], Files]
    starter: str
    """A pipeline file that scores, and leaves the lesson to the student."""
    rungs: tuple[Rung, ...]
    """From the worst to the best."""
    structure: Structure = _AT_RANDOM

    def draw(self, slug: str, rng: np.random.Generator) -> Blueprint:
        files = self.draw_files(rng)
        train = pd.read_csv(BytesIO(files.train), index_col=ID_COLUMN)
        test = pd.read_csv(BytesIO(files.test), index_col=ID_COLUMN)
        # On a busy machine, threads that wait for each other make small fits ten times slower.
        with threadpool_limits(1):
            baselines = tuple(self._baseline(rung, train, test) for rung in self.rungs)
        return Blueprint(
            slug=slug,
            title=self.title,
            summary=self.summary,
            description=(_FOLDER / "pages" / f"{slug}.md").read_text(encoding="utf-8"),
            rules=self.rules,
            train=files.train,
            test=files.test,
            solution=files.solution,
            baselines=baselines,
            starter=self.starter,
            structure=self.structure,
        )

    def _baseline(self, rung: Rung, train: pd.DataFrame, test: pd.DataFrame) -> Baseline:
        upload = pd.DataFrame({self.target: rung.predict(train, test)}, index=test.index)
        return Baseline(rung.name, rung.hint, upload.to_csv(lineterminator="\n").encode())


def fitting(model: BaseEstimator, *columns: str) -> Predictor:
    """Fits a copy of the model on the named columns, or else on all of them."""

    def predict(train: pd.DataFrame, test: pd.DataFrame) -> ArrayLike:
        features = list(columns or test.columns)
        target = train.drop(columns=test.columns).squeeze(axis="columns")
        return np.asarray(clone(model).fit(train[features], target).predict(test[features]))

    return predict


def in_order(training_rows: int, board_rows: int) -> Split:
    """For generated rows, which need no dealing: training first, then each board."""
    rows = np.arange(training_rows + 2 * board_rows)
    return Split(*np.split(rows, [training_rows, training_rows + board_rows]))


def shipped_table(name: str) -> pd.DataFrame:
    """Read as text, so that the published files spell each value as the source does."""
    return pd.read_csv(BytesIO((_FOLDER / "data" / name).read_bytes()), dtype=str)
