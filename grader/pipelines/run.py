"""What becomes of a pipeline."""

from dataclasses import dataclass
from enum import StrEnum, auto

from grader.outcomes import Scored, Scores


class Stage(StrEnum):
    """How far a run goes."""

    CHECK = auto()
    """The training rows alone."""
    TEST = auto()
    """On to test rows whose features are published."""
    HIDDEN_TEST = auto()
    """On to test rows of which the student may learn nothing but the score."""


class Verdict(StrEnum):
    OK = auto()
    ERROR = auto()
    OUT_OF_TIME = auto()
    OUT_OF_MEMORY = auto()
    TOO_MUCH_OUTPUT = auto()
    HIDDEN_FAULT = auto()
    """Any of the above, once hidden test rows were in the job."""


@dataclass(frozen=True)
class Run:
    verdict: Verdict
    message: str = ""
    """The error or the limit, and what to do about it."""
    traceback: str = ""
    output: str = ""
    seconds: float | None = None
    """For the fit and the trial on training rows, if both succeeded."""
    training: Scores | None = None
    notes: tuple[str, ...] = ()
    """On how the model was run. Those on its predictions are in `outcome`."""
    predictions: bytes | None = None
    """A clean CSV file, as `grade` takes it."""
    outcome: Scored | None = None
