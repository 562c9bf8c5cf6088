"""Whether a part is ready, and what its instructor should know of it."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.text import Truncator

from challenges.builtin import is_generated
from challenges.models import Build
from grader.rules import CUSTOM
from heldout.courses.authoring.parts import latest_exercise
from heldout.courses.authoring.steps import disorder
from heldout.courses.marking.rubric import NoRubric, rubric_of
from heldout.courses.models import Part

SHIPPED_TABLE = (
    "This challenge's table is public and comes with Heldout, so students can look its hidden "
    "answers up. For marks that count, choose a generated challenge or a table of your own."
)
IMPORTED_ROWS = (
    "This challenge has the hidden rows that were in the imported files. If another class has "
    "worked on them, its scores and solution tell of them."
)
NOT_EASED = (
    "The noise of a custom metric is not known, so baselines cannot be eased: their exact scores "
    "count. Use fixed scores to leave some room."
)


@dataclass(frozen=True)
class Readiness:
    waiting: str = ""
    """What a worker is doing."""
    problem: str = ""
    stops_students: bool = False

    @property
    def headline(self) -> str:
        """The problem without its traceback."""
        return Truncator(self.problem.partition("\n")[0]).chars(200)


def readiness_of(part: Part) -> Readiness:
    if part.kind == Part.Kind.EXERCISE:
        return _of_exercise(part)
    if part.kind == Part.Kind.CHALLENGE:
        return _of_challenge(part)
    return Readiness()


def warnings_of(part: Part) -> Iterator[str]:
    if (challenge := part.challenge) is None:
        return
    if challenge.recipe and not is_generated(challenge.recipe):
        yield SHIPPED_TABLE
    if part.build:
        yield from part.build.report.notes
        if part.build.kind == Build.Kind.IMPORT:
            yield IMPORTED_ROWS
    is_custom = challenge.revision.metric.name == CUSTOM
    if is_custom and part.eased and part.steps.exclude(baseline="").exists():
        yield NOT_EASED


def _of_exercise(part: Part) -> Readiness:
    latest = latest_exercise(part)
    if latest is None:
        return Readiness(problem="It has no file yet.", stops_students=True)
    if latest.is_waiting:
        return Readiness(waiting="Checking the file")
    if latest.status == Build.Status.DONE:
        return Readiness()
    problem = latest.message
    if latest.status == Build.Status.REJECTED:
        problem = f"The file was refused. {problem}"
    if part.exercise_id:
        problem += "\nThe earlier version still holds."
    return Readiness(problem=problem, stops_students=part.exercise_id is None)


def _of_challenge(part: Part) -> Readiness:
    if part.challenge is None:
        build = part.build
        if build is None:
            return Readiness(problem="It has no challenge. Choose one.", stops_students=True)
        # One that is done has been attached since the part was read.
        if build.is_waiting or build.status == Build.Status.DONE:
            return Readiness(waiting=build.message or "Making its challenge")
        problem = f"Its challenge could not be made. {build.message}"
        return Readiness(problem=problem, stops_students=True)
    try:
        rubric_of(part, private=False)
    except NoRubric as problem:
        return Readiness(problem=str(problem))
    return Readiness(problem=disorder(list(part.steps.all()), part.challenge))
