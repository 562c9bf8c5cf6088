"""Read what a job sends back. A student's code can make that anything."""

import numpy as np

from grader.metrics.metric import Array
from grader.tasks.learners.learner import Learner
from grader.usercode.replies import Fault, Reply, raise_any_fault


def read_predictions(reply: Reply, learner: Learner, fewest: int, most: int) -> Array:
    """Raises Fault if the reply holds an error, or no sound predictions."""
    raise_any_fault(reply)
    predictions = reply.get("predictions")
    if (
        isinstance(predictions, np.ndarray)
        and predictions.ndim
        and fewest <= len(predictions) <= most
        and learner.is_well_formed(predictions)
        and np.isfinite(predictions).all()
    ):
        return predictions
    raise Fault("The run gave no usable predictions. Leave the grader's own code as it is.")
