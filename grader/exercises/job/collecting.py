"""Draw the cases from an instructor's file, and check each while its line is known."""

import inspect
import pkgutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from numbers import Real
from typing import Any

import numpy as np

from grader.exercises.job.steps import Reply, attempt, set_up
from grader.exercises.running import Program
from grader.exercises.values.packing import pack, pack_checked
from grader.exercises.values.showing import as_source
from grader.exercises.values.unpacking import BadValue, unpack
from grader.outcomes import InputError
from grader.usercode.job.seeding import seed_everything
from grader.usercode.job.sources import run_source
from grader.wording import listing, megabytes

MOST_CASES = 200
ARGUMENTS_LIMIT = 20_000_000
_LONGEST_NAME = 100
_KEYS = ("function", "name", "args", "kwargs", "points", "rtol", "atol", "any_order")
_EXAMPLE = '{"function": rmse, "args": ([1, 2], [1, 4])}'


def collect(
    program: Program, lines: Mapping[str, int], forbidden: Sequence[str], seed: int
) -> Reply:
    """`lines` has the line of each function at the top level."""
    set_up(program, room=0)

    def run_and_draw() -> Reply:
        variables = run_source(program.file, program.filename)
        functions = {name: variables[name] for name in lines if name in variables}
        cases = _checked(_drawn(functions, lines, seed), functions)
        if not any(not case["hidden"] for case in cases):
            raise InputError(
                f"Line {lines['visible_cases']}: visible_cases gives no case. Let it yield at "
                f"least one, such as {_EXAMPLE}."
            )
        if not any(case["points"] for case in cases):
            raise InputError("Every case has 0 points. Give at least one some weight.")
        asked = {case["function"]: functions[case["function"]] for case in cases}
        notes = [
            f"FORBIDDEN names {name}, which is not here. Is it misspelt?"
            for name in forbidden
            if not _exists(name)
        ]
        defaults = _plain_defaults(asked)
        return {"cases": cases, "defaults": _as_array(pack(defaults)), "notes": notes}

    return attempt(run_and_draw)


def _drawn(
    functions: Mapping[str, Any], lines: Mapping[str, int], seed: int
) -> Iterator[tuple[int, bool, object]]:
    """Each case after its line, and whether it is hidden."""
    for maker in ("visible_cases", "hidden_cases"):
        if maker not in functions:
            continue
        if hidden := maker == "hidden_cases":
            rng = np.random.default_rng(abs(seed))
            # What is drawn without `rng` is then a secret too.
            seed_everything(int(rng.spawn(1)[0].integers(2**32)))
        cases = functions[maker](rng) if hidden else functions[maker]()
        if isinstance(cases, Mapping | str) or not isinstance(cases, Iterable):
            raise InputError(
                f"Line {lines[maker]}: {maker} must yield its cases, or return a list."
            )
        for case in cases:
            frame = getattr(cases, "gi_frame", None)
            yield frame.f_lineno if frame else lines[maker], hidden, case


def _checked(
    drawn: Iterable[tuple[int, bool, object]], functions: Mapping[str, Any]
) -> list[dict[str, Any]]:
    cases: list[dict[str, Any]] = []
    for line, hidden, case in drawn:
        try:
            cases.append(_described(case, functions) | {"hidden": hidden})
            if len(cases) > MOST_CASES:
                raise InputError(f"there are more than {MOST_CASES} cases. Keep the telling ones.")
            if sum(len(each["arguments"]) for each in cases) > ARGUMENTS_LIMIT:
                raise InputError(
                    f"the cases' arguments pass {megabytes(ARGUMENTS_LIMIT)} together. Use smaller "
                    "cases, or let the function read a data file."
                )
        except InputError as error:
            raise InputError(f"Line {line}: {error}") from None
    return cases


def _described(case: object, functions: Mapping[str, Any]) -> dict[str, Any]:
    if not isinstance(case, Mapping):
        raise InputError(f"a case must be a dict, such as {_EXAMPLE}.")
    if unknown := listing(str(key) for key in case if key not in _KEYS):
        raise InputError(f"a case has no key {unknown}. Its keys are {listing(_KEYS)}.")
    function = _function_name(case.get("function"), functions)
    name, any_order = case.get("name", function), case.get("any_order", False)
    if not (
        isinstance(name, str) and 0 < len(name.strip()) <= _LONGEST_NAME and name.isprintable()
    ):
        raise InputError(f"a case's name must be one line of 1 to {_LONGEST_NAME} characters.")
    if not isinstance(any_order, bool):
        raise InputError("any_order must be True or False.")
    return {
        "name": name.strip(),
        "function": function,
        "points": _amount(case, "points", 1.0),
        "tolerances": [_amount(case, "rtol", None), _amount(case, "atol", None)],
        "any_order": any_order,
        "arguments": _as_array(_arguments(case, function, functions[function])),
    }


def _function_name(function: object, functions: Mapping[str, Any]) -> str:
    names = [name for name, each in functions.items() if each is function]
    if not names or names[0] in ("visible_cases", "hidden_cases"):
        raise InputError(
            'a case\'s "function" must be one that this file defines with def at its top level, '
            f"given without quotes or brackets: {_EXAMPLE}."
        )
    return names[0]


def _amount(case: Mapping[str, Any], key: str, default: float | None) -> float | None:
    if key not in case:
        return default
    value = case[key]
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) < 1e100:
        raise InputError(f"{key} must be a number, 0 or more.")
    return float(value)


def _arguments(case: Mapping[str, Any], name: str, function: Any) -> bytes:
    args, kwargs = case.get("args", ()), case.get("kwargs", {})
    if not isinstance(args, tuple | list):
        raise InputError('args must be a tuple. A single argument needs a comma: "args": (x,).')
    if not isinstance(kwargs, Mapping) or not all(isinstance(key, str) for key in kwargs):
        raise InputError('kwargs must be a dict of names and values, such as {"k": 3}.')
    try:
        inspect.signature(function).bind(*args, **kwargs)
    except TypeError as error:
        raise InputError(f"the case's arguments do not fit {name}: {error}.") from None
    try:
        return pack_checked((tuple(args), kwargs))
    except BadValue as error:
        raise InputError(
            f"the case's arguments hold {error}. Use numbers, text, lists, dicts, arrays or frames."
        ) from None


def _plain_defaults(functions: Mapping[str, Any]) -> dict[str, object]:
    defaults = {}
    for name, function in functions.items():
        for parameter in inspect.signature(function).parameters.values():
            with suppress(BadValue):
                if as_source(value := unpack(pack(parameter.default))):
                    defaults[f"{name}.{parameter.name}"] = value
    return defaults


def _exists(dotted: str) -> bool:
    try:
        pkgutil.resolve_name(dotted)
    except ImportError, AttributeError:
        return False
    return True


def _as_array(packed: bytes) -> object:
    return np.frombuffer(packed, np.uint8)
