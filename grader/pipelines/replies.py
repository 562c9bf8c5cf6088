"""Read what a job sends back. A student's code can make that anything."""

import re
from collections.abc import Mapping

import numpy as np

from grader.metrics.metric import Array
from grader.tasks.learners.learner import Learner

LONGEST_MESSAGE = 2_000
LONGEST_TRACEBACK = 10_000
LONGEST_OUTPUT = 100_000
MOST_NOTES = 10

# Databases refuse NUL and surrogates, and a terminal would obey the other control characters.
_UNSAFE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")

Reply = Mapping[str, object]


class Fault(Exception):
    """An error that is the student's to mend."""

    def __init__(self, message: str, traceback: str = "") -> None:
        self.message, self.traceback = message, traceback


def safe_text(value: object, longest: int) -> str:
    if not isinstance(value, str):
        return ""
    text = value if len(value) <= longest else value[: longest - 1] + "…"
    return _UNSAFE.sub("", re.sub(r"\r\n?", "\n", text))


def read_notes(reply: Reply) -> tuple[str, ...]:
    notes = reply.get("notes")
    if not isinstance(notes, list):
        return ()
    return tuple(filter(None, (safe_text(note, LONGEST_MESSAGE) for note in notes[:MOST_NOTES])))


def read_predictions(reply: Reply, learner: Learner, fewest: int, most: int) -> Array:
    """Raises Fault if the reply holds an error, or no sound predictions."""
    if message := safe_text(reply.get("message"), LONGEST_MESSAGE):
        raise Fault(message, safe_text(reply.get("traceback"), LONGEST_TRACEBACK))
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
