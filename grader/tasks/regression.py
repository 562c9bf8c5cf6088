"""Predict a number for each row."""

from collections.abc import Sequence

from grader.feedback import hints
from grader.metrics.metric import Array, Kind
from grader.plots import REGRESSION_PLOT
from grader.plots.feedback import REGRESSION_PLOTS
from grader.rules import Rules
from grader.tables.table import Column, column_of
from grader.tasks.cells import finite_numbers
from grader.tasks.starters import REGRESSION_STARTER
from grader.tasks.task import Answers, Examples, Reading, Task


class Quantities(Answers):
    def __init__(self, examples: Examples, rules: Rules) -> None:
        values, notes = finite_numbers(examples.column)
        self.constant = float(values.mean())
        self.notes = () if examples.from_training else notes

    def read(self, columns: Sequence[Column]) -> Reading:
        (column,) = columns
        return finite_numbers(column)

    def truth(self, column: Column) -> Array:
        return finite_numbers(column)[0]

    def sample(self, target: str, rows: int) -> list[Column]:
        return [column_of(target, [f"{self.constant:.8g}"] * rows)]


TASK = Task(
    "regression",
    "Regression",
    default_metrics=("rmse", "mae", "r2"),
    answers={Kind.NUMBER: Quantities},
    learners={Kind.NUMBER: "grader.tasks.learners.regressor:Regressor"},
    starter=REGRESSION_STARTER,
    plot=REGRESSION_PLOT,
    submission_plots=REGRESSION_PLOTS,
    hints=(hints.numbers_out_of_order, hints.worse_than_the_mean),
)
