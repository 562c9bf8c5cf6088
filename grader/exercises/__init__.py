"""Grade a student's functions against an instructor's reference."""

from grader.exercises.attempt import Attempt, CaseResult, Feedback
from grader.exercises.exercise import Case, Exercise
from grader.exercises.outline import files_named

SUFFIXES = (".py", ".ipynb")
SIZE_LIMIT = 20_000_000
PRELOAD: tuple[str, ...] = ()

__all__ = ["Attempt", "Case", "CaseResult", "Exercise", "Feedback", "files_named"]
