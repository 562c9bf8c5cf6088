"""Continue a series: the test rows come after the training rows."""

from grader.metrics.metric import Kind
from grader.plots import FORECASTING_PLOT
from grader.tasks.regression import Quantities
from grader.tasks.task import Task

TASK = Task(
    "forecasting",
    "Forecasting",
    default_metrics=("rmse", "mae", "mase"),
    answers={Kind.NUMBER: Quantities},
    plot=FORECASTING_PLOT,
)
