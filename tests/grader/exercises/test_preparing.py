"""What an instructor is told of a file."""

import subprocess
import sys
from pathlib import Path

import pytest

from grader.exercises import Exercise, files_named
from grader.outcomes import InputError
from tests.grader.exercises.building import RIGHT, as_file, attempt, errors_exercise, prepared

CASES = "def visible_cases():\n    yield {'function': f, 'args': (1,)}\n"


def with_case(case, body="return x"):
    """The function is on line 3, and the case on line 7."""
    return f"import numpy as np\nCALLS = []\ndef f(x):\n    {body}\n{CASES}    yield {case}\n"


def with_body(body):
    return with_case("{'name': 'second', 'function': f, 'args': (0,)}", body)


def refusal(source, **settings):
    with pytest.raises(InputError) as raised:
        prepared(source, **settings)
    return str(raised.value)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = 1\ndef f(:", "Line 2: this is not Python"),
        ("def f(): pass", "no function visible_cases()"),
        ("def visible_cases(rng): pass", "Line 1: define visible_cases as visible_cases()"),
        (CASES + "def hidden_cases(): pass", "Line 3: define hidden_cases as hidden_cases(rng)"),
        (CASES + "FILES = [name]", "Line 3: FILES cannot be read"),
        (CASES + "FILES = ['../secret']", 'Line 3: FILES holds "../secret"'),
        (CASES + "FORBIDDEN = 'sklearn'", "Line 3: FORBIDDEN cannot be read"),
        (CASES + "FORBIDDEN = []\nFORBIDDEN.append('a')", "Line 4: FORBIDDEN cannot be read"),
        (CASES + "FORBIDDEN = ['scikit-learn']", 'FORBIDDEN holds "scikit-learn"'),
        (CASES.encode("utf-16"), "not UTF-8"),
        ("x = " + "-" * 100_000 + "1", "nested too deeply"),
        ("#" * 1_000_001, "larger than 1 MB"),
    ],
    ids=range(12),
)
def test_some_faults_are_found_without_a_run(source, message):
    with pytest.raises(InputError) as raised:
        files_named(as_file(source))
    assert message in str(raised.value)


def test_the_files_are_named_without_a_run():
    assert files_named(as_file(f"1 / 0\nFILES: list = ['a.csv', 'b']\n{CASES}")) == ("a.csv", "b")


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ("(f, 1)", "a case must be a dict"),
        ("{'function': f, 'args': (1,), 'expected': 1}", 'no key "expected"'),
        ("{'args': (1,)}", "defines with def at its top level"),
        ("{'function': 'f'}", "without quotes"),
        ("{'function': lambda x: x}", "at its top level"),
        ("{'function': np.mean}", "at its top level"),
        ("{'function': f, 'args': np.ones(1)}", "needs a comma"),
        ("{'function': f, 'args': (1, 2)}", "do not fit f: too many positional"),
        ("{'function': f, 'kwargs': [1]}", "kwargs must be a dict"),
        ("{'function': f, 'args': ([len],)}", "a value of type builtin_function_or_method"),
        ("{'function': f, 'args': (np.ones(2_000_000),)}", "over 8 MB"),
        ("{'function': f, 'args': (1,), 'points': -1}", "points must be a number"),
        ("{'function': f, 'args': (1,), 'rtol': np.nan}", "rtol must be a number"),
        ("{'function': f, 'args': (1,), 'any_order': 'no'}", "True or False"),
        ("{'function': f, 'args': (1,), 'name': 'a\\nb'}", "one line"),
    ],
)
def test_a_bad_case_is_named_by_its_line(case, message):
    said = refusal(with_case(case))
    assert said.startswith("Line 7: ")
    assert message in said


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def visible_cases():\n    return []", "Line 1: visible_cases gives no case"),
        ("def visible_cases():\n    pass", "Line 1: visible_cases must yield"),
        (with_case("1 / 0"), 'File "exercise.py", line 7, in visible_cases'),
        ("import nowhere\n" + CASES, 'File "exercise.py", line 1'),
        (with_case("from iter(lambda: {'function': f, 'args': [1]}, 0)"), "more than 200 cases"),
        (with_case("from [{'function': f, 'args': [np.ones(900_000)]}] * 3"), "20 MB together"),
        ("def f(x): 1\n" + CASES.replace("(1,)", "(1,), 'points': 0"), "Every case has 0 points"),
        (with_body("return 1 / x"), 'Line 3: f fails on the case "second". ZeroDivisionError'),
        (with_body("return 1 / x"), 'File "exercise.py", line 4, in f'),
        (with_body("return np.random.default_rng(0)"), "a value of type Generator"),
        (with_body("return [0] * 300_000"), "200,000 loose items"),
        (with_body("return set(range(20_000))"), "10,000 items can be compared"),
        (with_body("return open('weather.csv')"), "only if FILES names it"),
        (with_body("return np.random.rand()"), "A second run gave another result"),
        (with_body("return np.random.default_rng().random()"), "A second run gave another"),
        (with_body("return CALLS.append(x) or len(CALLS)"), "A second run gave another result"),
        (with_body("return x") + "FILES = ['a.csv']", 'Line 8: FILES names "a.csv"'),
        (with_case("__import__('os')._exit(0)"), "The cases could not be made"),
    ],
    ids=range(18),
)
def test_other_faults_say_what_to_mend(source, message):
    assert message in refusal(source)


def test_a_reference_that_hangs_is_refused():
    assert "time limit of 1 s" in refusal(with_body("while not x: pass"), seconds=1)


def test_equal_names_are_numbered():
    source = with_case("{'name': 'f (2)', 'function': f, 'args': (1,)}")
    exercise = prepared(source + "def hidden_cases(rng):\n    return list(visible_cases())")
    assert [case.name for case in exercise.cases] == ["f", "f (2)", "f (3)", "f (2) (2)"]
    assert [case.hidden for case in exercise.cases] == [False, False, True, True]


def test_doubtful_choices_get_a_note():
    assert errors_exercise().notes == ()
    notes = " ".join(prepared(with_body("x + 1") + "FORBIDDEN = ['sklearn.metric']").notes)
    for doubt in ("no instructions", "no hidden cases", "sklearn.metric,", "Is a return missing"):
        assert doubt in notes
    hidden = "def g(): return 1\ndef hidden_cases(rng): yield {'function': g}"
    notes = " ".join(prepared(with_body("return x") + hidden).notes)
    assert 'No hidden case calls "f"' in notes
    assert 'No visible case calls "g"' in notes


def test_an_exercise_is_stored_whole_and_without_its_reference():
    exercise = prepared(with_body("return x + 0  # planted") + "FILES = ['a']", {"a": b"\xff\0"})
    assert Exercise.from_bytes(exercise.to_bytes()) == exercise
    assert exercise.files == {"a": b"\xff\0"}
    assert "planted" not in repr([vars(exercise), *map(vars, exercise.cases)])


def test_an_exercise_stored_in_the_first_version_still_grades():
    exercise = Exercise.from_bytes(Path(__file__).with_name("version-1.json").read_bytes())
    assert attempt(RIGHT, exercise=exercise).share == 1


@pytest.mark.parametrize("change", [(b'"version":1', b'"version":2'), (b"{", b"")])
def test_other_bytes_are_refused(change):
    with pytest.raises(InputError, match="Save its file again"):
        Exercise.from_bytes(errors_exercise().to_bytes().replace(*change))


def test_the_manuals_example_is_a_sound_exercise():
    manual = (Path(__file__).parents[3] / "docs/exercises.md").read_text()
    exercise = prepared(manual.split("```")[1].removeprefix("python"))
    assert (exercise.notes, attempt(RIGHT, exercise=exercise).share) == ((), 1)


def test_the_site_can_import_it_without_scikit_learn():
    code = "import sys, grader.exercises; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
