"""What becomes of a student's file."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CaseResult:
    """Of a visible case. The texts are filled where it failed."""

    name: str
    passed: bool
    call: str = ""
    expected: str = ""
    got: str = ""
    message: str = ""
    traceback: str = ""


@dataclass(frozen=True)
class Feedback:
    """All that the student may see. Only `hidden_passed` depends on the hidden cases' run."""

    cases: tuple[CaseResult, ...] = ()
    hidden_passed: int | None = None
    """None where they were not run."""
    hidden_count: int = 0
    output: str = ""
    traceback: str = ""
    """Of a rejection."""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Attempt:
    feedback: Feedback
    rejection: str = ""
    """Why nothing could be graded. No hidden case was run then."""
    share: float = 0.0
    """Of all cases' points, from 0 to 1. Hidden cases that were not run earn nothing."""
    failed: tuple[str, ...] = ()
    """The names of the cases that were run and failed, hidden ones too. For staff alone."""
