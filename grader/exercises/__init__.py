"""Grade a student's functions against an instructor's reference. See docs/exercises.md.

What runs in the sandbox is in `job/`. The rest runs in the worker and trusts nothing from there.
"""

from grader.exercises.attempt import Attempt, CaseResult, Feedback
from grader.exercises.exercise import Case, Exercise
from grader.exercises.grading import SIZE_LIMIT, SUFFIXES, run_exercise
from grader.exercises.outline import files_named
from grader.exercises.preparing import prepare
from grader.exercises.running import PRELOAD

__all__ = [
    "PRELOAD",
    "SIZE_LIMIT",
    "SUFFIXES",
    "Attempt",
    "Case",
    "CaseResult",
    "Exercise",
    "Feedback",
    "files_named",
    "prepare",
    "run_exercise",
]
