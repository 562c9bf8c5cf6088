"""What becomes of a file."""

from collections.abc import Mapping
from dataclasses import dataclass

Scores = Mapping[str, float | None]
"""A value for each metric, by name. None is undefined: never ranked, and never a zero."""

# One exact score can be decoded into labels. Ranks use the exact values.
SIGNIFICANT_DIGITS = 4


def significant(score: float) -> float:
    return float(f"{score:.{SIGNIFICANT_DIGITS}g}")


@dataclass(frozen=True)
class Scored:
    public: Scores
    private: Scores | None
    """None where the solution has no private rows."""
    notes: tuple[str, ...] = ()
    """What had to be assumed. For the submitter, so nothing in it depends on private rows."""
    private_fault: str = ""
    """Why the private rows gave no score, or a custom metric failed. For the instructor alone."""
    hints: tuple[str, ...] = ()
    """A classic mistake that it seems to make. Like the notes, for the submitter."""


@dataclass(frozen=True)
class Rejected:
    message: str


Outcome = Scored | Rejected


class InputError(Exception):
    """A file or a setting that whoever brought it can mend. The message says how."""


class MetricFault(Exception):
    """A custom metric could not be run, by no fault of the submitter. For the instructor alone."""
