"""From a student's file to its Attempt."""

from contextlib import suppress
from dataclasses import replace
from pathlib import PureWindowsPath

from grader.exercises.attempt import Attempt, CaseResult, Feedback
from grader.exercises.exercise import Case, Exercise
from grader.exercises.running import Forbidden, Program, Run
from grader.exercises.values.comparing import first_difference
from grader.exercises.values.showing import call_text, shown
from grader.exercises.values.unpacking import BadValue, unpack
from grader.sandbox import Limits, Sandbox
from grader.usercode import NOTEBOOK, SOURCE
from grader.usercode.replies import LONGEST_MESSAGE, Fault, safe_text
from grader.wording import megabytes

SUFFIXES = (SOURCE, NOTEBOOK)
SIZE_LIMIT = 20_000_000
_LONGEST_CALL = 4_000
_LONGEST_NAME = 200


def run_exercise(
    sandbox: Sandbox,
    exercise: Exercise,
    file: bytes,
    filename: str,
    limits: Limits,
    *,
    with_hidden: bool,
) -> Attempt:
    """Raises SandboxError, which is the site's fault. All that the file causes is in the result."""
    visible = [case for case in exercise.cases if not case.hidden]
    hidden = [case for case in exercise.cases if case.hidden]
    feedback = Feedback(hidden_count=len(hidden))
    if refusal := _refusal(file, filename):
        return Attempt(feedback, refusal)
    # This kind of path drops the folders of either system.
    name = safe_text(PureWindowsPath(filename).name[-_LONGEST_NAME:], _LONGEST_NAME)
    program = Program(file, name, exercise.functions, exercise.files, exercise.forbidden)
    run = Run(sandbox, program, limits)
    with sandbox.jobs_in_a_row():
        try:
            results = _visible_results(run, visible)
        except Fault as fault:
            told = replace(feedback, output=run.output, traceback=fault.traceback, notes=run.notes)
            return Attempt(told, fault.message)
        quiet = Run(sandbox, replace(program, quiet=True), limits)
        unseen = _passing(quiet, hidden if with_hidden else [])
    feedback = replace(feedback, cases=results, output=run.output, notes=run.notes)
    if with_hidden:
        feedback = replace(feedback, hidden_passed=len(unseen))
    passed = unseen | {result.name for result in results if result.passed}
    earned = sum(case.points for case in exercise.cases if case.name in passed)
    tried = exercise.cases if with_hidden else visible
    return Attempt(
        feedback,
        share=earned / sum(case.points for case in exercise.cases),
        failed=tuple(case.name for case in tried if case.name not in passed),
    )


def _refusal(file: bytes, filename: str) -> str:
    if not filename.lower().endswith(SUFFIXES):
        return "Send your functions as a .py file or as a notebook (.ipynb)."
    if len(file) > SIZE_LIMIT:
        return (
            f"The file is larger than {megabytes(SIZE_LIMIT)}. Clear a notebook's outputs, and "
            "send it again."
        )
    return ""


def _visible_results(run: Run, cases: list[Case]) -> tuple[CaseResult, ...]:
    results = {}

    def judge(case: Case, outcome: bytes | Fault) -> None:
        if isinstance(outcome, Forbidden):
            raise outcome
        results[case.name] = _result(case, outcome)

    run.call(cases, judge)
    return tuple(results[case.name] for case in cases)


def _passing(run: Run, cases: list[Case]) -> set[str]:
    """The names of those that pass. All else of the run ends here."""
    passed = set()

    def judge(case: Case, outcome: bytes | Fault) -> None:
        if isinstance(outcome, bytes):
            with suppress(BadValue):
                if not first_difference(unpack(case.expected), unpack(outcome), case.leeway):
                    passed.add(case.name)

    if cases:
        with suppress(Fault):
            run.call(cases, judge)
    return passed


def _result(case: Case, outcome: bytes | Fault) -> CaseResult:
    expected = unpack(case.expected)
    if isinstance(outcome, Fault):
        return _failure(case, expected, outcome.message, traceback=outcome.traceback)
    try:
        got = unpack(outcome)
    except BadValue as error:
        return _failure(case, expected, f"The result is {error}, so it cannot be compared.")
    if message := first_difference(expected, got, case.leeway):
        return _failure(case, expected, message, got=shown(got))
    return CaseResult(case.name, passed=True)


def _failure(
    case: Case, expected: object, message: str, got: str = "", traceback: str = ""
) -> CaseResult:
    call = safe_text(call_text(case.function, *unpack(case.arguments)), _LONGEST_CALL)
    message = safe_text(message, LONGEST_MESSAGE)
    return CaseResult(case.name, False, call, shown(expected), got, message, traceback)
