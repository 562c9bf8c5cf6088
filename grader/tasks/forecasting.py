"""Continue a series: the test rows come after the training rows."""

from grader.metrics.metric import Kind
from grader.plots import FORECASTING_PLOT
from grader.tasks.regression import Quantities
from grader.tasks.starters import FORECASTING_STARTER
from grader.tasks.task import Task

TASK = Task(
    "forecasting",
    "Forecasting",
    default_metrics=("rmse", "mae", "mase"),
    answers={Kind.NUMBER: Quantities},
    learners={Kind.NUMBER: "grader.tasks.learners.forecaster:Forecaster"},
    starter=FORECASTING_STARTER,
    plot=FORECASTING_PLOT,
    in_time_order=True,
)
