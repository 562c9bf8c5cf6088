"""From an instructor's file to its Exercise."""

import math
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from grader.exercises.exercise import Case, Exercise, Leeway
from grader.exercises.outline import Outline, read_outline
from grader.exercises.running import Program, Run, stop_message
from grader.exercises.skeleton import write_skeleton
from grader.exercises.values.comparing import first_difference
from grader.exercises.values.items import shape
from grader.exercises.values.pairing import MOST_ROWS
from grader.exercises.values.unpacking import BadValue, unpack
from grader.outcomes import InputError
from grader.sandbox import Limits, Sandbox, Stopped
from grader.usercode.replies import Fault, raise_any_fault, read_notes
from grader.wording import listing, megabytes, quote

FILES_LIMIT = 20_000_000
RESULTS_LIMIT = 20_000_000
_FILENAME = "exercise.py"
_COLLECT = "grader.exercises.job.collecting:collect"


def prepare(
    sandbox: Sandbox, source: bytes, files: Mapping[str, bytes], seed: int, limits: Limits
) -> Exercise:
    """Raises InputError for what the instructor can mend, and SandboxError."""
    outline = read_outline(source)
    program = Program(source, _FILENAME, (), _data_files(outline, files), is_reference=True)
    try:
        reply = _collect(sandbox, program, outline, seed, limits)
        cases, defaults = _read_cases(reply, outline)
        asked = {case.function for case in cases}
        functions = tuple(name for name in outline.definitions if name in asked)
        reference = _Reference(sandbox, replace(program, functions=functions), outline, limits)
        cases = reference.answer(cases)
    except Fault as fault:
        raise InputError("\n\n".join(filter(None, [fault.message, fault.traceback]))) from None
    skeleton, lost = write_skeleton(outline, functions, defaults, cases)
    notes = (*read_notes(reply), *_notes(outline, functions, cases), *lost, *reference.notes)
    return Exercise(
        outline.instructions,
        skeleton,
        outline.forbidden,
        notes,
        functions,
        cases,
        dict(program.files),
    )


def _data_files(outline: Outline, files: Mapping[str, bytes]) -> dict[str, bytes]:
    if missing := listing(name for name in outline.files if name not in files):
        there = f"There are only {listing(files)}." if files else "There are none."
        raise InputError(
            f"Line {outline.files_line}: FILES names {missing}, which the assignment's data "
            f"files lack. {there} Add what is missing, or take it out of FILES."
        )
    named = {name: files[name] for name in outline.files}
    if sum(map(len, named.values())) > FILES_LIMIT:
        raise InputError(
            f"Line {outline.files_line}: the FILES are larger than {megabytes(FILES_LIMIT)} "
            "together. Use fewer rows."
        )
    return named


def _collect(
    sandbox: Sandbox, program: Program, outline: Outline, seed: int, limits: Limits
) -> dict[str, Any]:
    lines = {name: node.lineno for name, node in outline.definitions.items()}
    with sandbox.job(limits) as job:
        try:
            reply = job.call(
                _COLLECT, program=program, lines=lines, forbidden=outline.forbidden, seed=seed
            )
        except Stopped as stopped:
            message = stop_message(stopped.reason, limits)
            raise InputError(f"The cases could not be made. {message}") from None
    raise_any_fault(reply)
    return reply


def _read_cases(reply: dict[str, Any], outline: Outline) -> tuple[tuple[Case, ...], dict[str, Any]]:
    """The job has checked them, but an instructor's code is not trusted with the worker either."""
    try:
        cases = [_read_case(each, outline) for each in reply["cases"]]
        if not 0 < sum(points := [case.points for case in cases]) < math.inf or min(points) < 0:
            raise ValueError("no points")
        return tuple(_numbered(cases)), dict(unpack(reply["defaults"].tobytes()))
    except KeyError, TypeError, ValueError, AttributeError, OverflowError, BadValue:
        raise InputError(
            "The cases could not be read. Leave the grader's own code as it is."
        ) from None


def _read_case(described: dict[str, Any], outline: Outline) -> Case:
    rtol, atol = (None if each is None else float(each) for each in described["tolerances"])
    arguments = described["arguments"].tobytes()
    match unpack(arguments):
        case tuple(), dict():
            return Case(
                str(described["name"]),
                outline.definitions[described["function"]].name,
                float(described["points"]),
                bool(described["hidden"]),
                Leeway(rtol, atol, bool(described["any_order"])),
                arguments,
            )
    raise TypeError("no arguments")


def _numbered(cases: Sequence[Case]) -> Iterator[Case]:
    """The visible cases come first, so their names do not depend on the hidden ones'."""
    taken: set[str] = set()
    uses: Counter[str] = Counter()
    for case in cases:
        name = case.name
        while name in taken:
            uses[case.name] += 1
            name = f"{case.name} ({uses[case.name] + 1})"
        taken.add(name)
        yield replace(case, name=name)


class _Reference:
    """It runs just as a student's file does: on copies, in jobs of its own, under the limits."""

    def __init__(
        self, sandbox: Sandbox, program: Program, outline: Outline, limits: Limits
    ) -> None:
        self._sandbox, self._outline, self._limits = sandbox, outline, limits
        self._program = replace(program, quiet=True)
        self._results: dict[str, bytes] = {}
        self.notes: list[str] = []

    def answer(self, cases: Sequence[Case]) -> tuple[Case, ...]:
        for kind, hidden in (("visible", False), ("hidden", True)):
            if batch := [case for case in cases if case.hidden is hidden]:
                started = time.monotonic()
                Run(self._sandbox, self._program, self._limits).call(batch, self._keep)
                if (seconds := time.monotonic() - started) > self._limits.seconds / 4:
                    self.notes.append(
                        f"The reference takes {seconds:.2g} s on the {kind} cases, of a limit of "
                        f"{self._limits.seconds:g} s. A right but slower solution may not finish."
                    )
        # Backwards and with other chance, so that luck and what a call leaves behind both show.
        twice = replace(self._limits, seconds=2 * self._limits.seconds)
        Run(self._sandbox, replace(self._program, seed=1), twice).call(cases[::-1], self._check)
        return tuple(replace(case, expected=self._results[case.name]) for case in cases)

    def _keep(self, case: Case, outcome: bytes | Fault) -> None:
        packed, value = self._read(case, outcome)
        self._results[case.name] = packed
        if sum(map(len, self._results.values())) > RESULTS_LIMIT:
            raise self._fault(
                case, f"The results pass {megabytes(RESULTS_LIMIT)} together. Use smaller cases."
            )
        if _unordered_rows(value, case.leeway.any_order) > MOST_ROWS:
            raise self._fault(
                case, f"In any order, {MOST_ROWS:,} items can be compared. Use a smaller case."
            )

    def _check(self, case: Case, outcome: bytes | Fault) -> None:
        first, (_, again) = unpack(self._results[case.name]), self._read(case, outcome)
        if difference := first_difference(first, again, case.leeway):
            raise self._fault(
                case,
                f"A second run gave another result. {difference} Take any seed as an argument, "
                "keep nothing between calls, or allow for it with rtol, atol or any_order.",
            )

    def _read(self, case: Case, outcome: bytes | Fault) -> tuple[bytes, Any]:
        if isinstance(outcome, Fault):
            raise self._fault(case, outcome.message, outcome.traceback)
        try:
            return outcome, unpack(outcome)
        except BadValue as error:
            raise self._fault(case, f"The result is {error}, so it cannot be compared.") from None

    def _fault(self, case: Case, message: str, traceback: str = "") -> Fault:
        line = self._outline.definitions[case.function].lineno
        where = f"Line {line}: {case.function} fails on the case {quote(case.name)}."
        return Fault(f"{where} {message}", traceback)


def _unordered_rows(value: Any, any_order: bool) -> int:
    if isinstance(value, dict):
        return max((_unordered_rows(item, any_order) for item in value.values()), default=0)
    has_rows = isinstance(value, set) or (any_order and (shape(value) or hasattr(value, "columns")))
    return len(value) if has_rows else 0


def _notes(outline: Outline, functions: Sequence[str], cases: Sequence[Case]) -> Iterator[str]:
    if not outline.instructions:
        yield "There are no instructions. Write them as the file's docstring."
    hidden = {case.function for case in cases if case.hidden}
    visible = {case.function for case in cases if not case.hidden}
    if not hidden:
        yield "There are no hidden cases, so returning the skeleton's examples earns every point."
    elif names := listing(name for name in functions if name not in hidden):
        yield f"No hidden case calls {names}, so returning the examples' results passes."
    if names := listing(name for name in functions if name not in visible):
        yield f"No visible case calls {names}, so students get no example and no feedback."
    answering = {case.function for case in cases if unpack(case.expected) is not None}
    if names := listing(name for name in functions if name not in answering):
        yield f"Every result of {names} is None, as from an empty function. Is a return missing?"
