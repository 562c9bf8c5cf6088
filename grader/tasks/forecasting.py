"""Continue a series: the test rows come after the training rows."""

from grader.feedback import hints
from grader.metrics.metric import Kind
from grader.plots import FORECASTING_PLOT
from grader.plots.feedback import FORECASTING_PLOTS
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
    submission_plots=FORECASTING_PLOTS,
    hints=(hints.forecast_out_of_order, hints.worse_than_the_mean),
    in_time_order=True,
)
