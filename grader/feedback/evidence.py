"""All that a plot knows of a submission."""

from dataclasses import dataclass

from grader.feedback.confusion import Confusion, TrainingClasses
from grader.metrics.metric import Array


@dataclass(frozen=True, eq=False)
class Evidence:
    predictions: Array
    """For every row of test.csv, so that nothing tells the public ones from the others."""
    labels: Array
    """The predicted classes, where there are classes."""
    classes: TrainingClasses
    confusion: Confusion | None
    truth: Array | None = None
    """None until the reveal. NaN for rows that are not scored."""
