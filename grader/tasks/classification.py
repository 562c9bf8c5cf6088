"""Tell which class a row belongs to."""

from grader.feedback import hints
from grader.metrics.metric import Kind
from grader.plots import CLASSIFICATION_PLOT
from grader.plots.feedback import CLASSIFICATION_PLOTS
from grader.tasks.labels import Labels
from grader.tasks.probabilities import Probabilities
from grader.tasks.starters import CLASSIFICATION_STARTER
from grader.tasks.task import Task

TASK = Task(
    "classification",
    "Classification",
    default_metrics=("f1_macro", "accuracy", "precision_macro", "recall_macro"),
    answers={Kind.LABEL: Labels, Kind.PROBABILITY: Probabilities},
    learners={
        Kind.LABEL: "grader.tasks.learners.classifier:Classifier",
        Kind.PROBABILITY: "grader.tasks.learners.classifier:ProbabilityClassifier",
    },
    starter=CLASSIFICATION_STARTER,
    plot=CLASSIFICATION_PLOT,
    submission_plots=CLASSIFICATION_PLOTS,
    hints=(hints.one_class, hints.swapped_labels, hints.classes_out_of_order),
)
