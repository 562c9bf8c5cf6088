"""A student's file, as it really comes."""

import json

import pytest
from pydantic import TypeAdapter

from grader.exercises import SIZE_LIMIT, CaseResult, Feedback
from tests.grader.exercises.building import RIGHT, attempt, errors_exercise, prepared, right_but
from tests.grader.pipelines.building import notebook


def test_a_right_solution_earns_everything():
    result = attempt(RIGHT)
    assert (result.share, result.rejection, result.failed) == (1, "", ())
    cases = tuple(CaseResult(name, passed=True) for name in ("small", "perfect", "absolute"))
    assert result.feedback == Feedback(cases, hidden_passed=3, hidden_count=3)


def test_points_go_by_case_and_a_failure_shows_its_values():
    result = attempt(RIGHT.replace("np.sqrt", ""))
    assert result.share == 5 / 8
    assert result.failed == ("small", "noise", "noise (2)")
    assert result.feedback.hidden_passed == 1
    assert result.feedback.cases[0] == CaseResult(
        "small",
        passed=False,
        call="rmse([1, 2], [1, 4])",
        expected="1.4142135623730951",
        got="2.0",
        message="The result is 2.0, but should be 1.4142135623730951.",
    )
    adapter = TypeAdapter(Feedback)
    assert adapter.validate_json(adapter.dump_json(result.feedback)) == result.feedback


def test_a_check_leaves_the_hidden_cases_out():
    result = attempt(RIGHT, with_hidden=False)
    assert (result.share, result.failed, result.feedback.hidden_passed) == (3 / 8, (), None)


@pytest.mark.parametrize("form", ["py", "ipynb"])
def test_the_untouched_skeleton_is_graded_and_earns_nothing(form):
    skeleton = errors_exercise().skeleton
    result = attempt(skeleton if form == "py" else notebook(skeleton), f"lab.{form}")
    assert (result.share, result.rejection, result.feedback.notes) == (0, "", ())
    assert "not written yet" in result.feedback.cases[0].message


def test_an_error_in_a_function_fails_its_cases_with_the_students_own_lines():
    result = attempt(right_but("def mae(y_true, y_pred):\n    return np.reshape(y_true, 9)"))
    assert result.share == 4 / 8
    failed = result.feedback.cases[2]
    assert failed.call == "mae([1, 2], y_pred=[2, 5])"
    assert failed.message.startswith("ValueError: cannot reshape")
    assert 'File "answers.py", line 9, in mae\n    return np.reshape(' in failed.traceback
    assert "site-packages" not in failed.traceback


@pytest.mark.parametrize("instead", ["", "mae = 3"])
def test_a_missing_function_fails_only_its_cases(instead):
    result = attempt(RIGHT[: RIGHT.index("def mae")] + instead)
    assert result.share == 4 / 8
    assert "no function mae" in result.feedback.cases[2].message
    assert '"mae"' in result.feedback.notes[0]


def test_a_result_that_is_no_plain_value_is_named():
    result = attempt(right_but("def mae(y_true, y_pred):\n    yield 2.0"))
    assert "a value of type generator" in result.feedback.cases[2].message


@pytest.mark.parametrize(
    ("file", "message", "shown"),
    [
        (right_but("def broken(:"), "SyntaxError", 'File "answers.py", line 8'),
        ("import nowhere\ndef mae(a, b): return nowhere.f()", "not installed", "import nowhere"),
        ("N = 1 / 0\ndef mae(a, b): return N", "ZeroDivisionError", "N = 1 / 0"),
        ("T = open('/home/me/t.csv')\ndef mae(a, b): T", "Files on your own disk", "T = open("),
        ("raise RuntimeError('unfinished')", "unfinished", "line 1"),
        ("import os\nN = os._exit(0)\ndef mae(a, b): N", "could not be loaded", ""),
        ("def RMSE(a, b): pass", 'none of the functions that are asked for: "rmse", "mae"', ""),
        ("", "none of the functions", ""),
        (RIGHT.encode("utf-16"), "Save it as UTF-8", ""),
        (b"def mae(a, b):\0", "not UTF-8 text", ""),
        (b"#" * (SIZE_LIMIT + 1), "larger than 20 MB", ""),
    ],
    ids=range(11),
)
def test_a_file_that_cannot_be_loaded_is_rejected(file, message, shown):
    result = attempt(file)
    assert message in result.rejection
    assert shown in result.feedback.traceback
    assert (result.share, result.feedback.hidden_passed, result.feedback.cases) == (0, None, ())


@pytest.mark.parametrize(("name", "message"), [("a.csv", ".py file"), ("a.ipynb", "no Jupyter")])
def test_a_file_of_another_kind_is_rejected(name, message):
    assert message in attempt(RIGHT, name).rejection


@pytest.mark.parametrize(
    "file",
    [
        RIGHT.replace("\n", "\r\n").encode("utf-8-sig"),
        "def rmse(a, b): return 0\n" + RIGHT,
        "!pip install seaborn\n%matplotlib inline\n" + RIGHT,
        right_but("assert rmse([1], [2]) == 7\nprint(mae(*open('mine.csv')))\nexit()"),
        right_but("while True:\n    pass"),
        right_but("if __name__ == '__main__':\n    import numpy as np\n    y = load()"),
        right_but("from my_plots import *"),
        right_but("from functools import partial\nrmse = partial(rmse)\nother = mae\nmae = other"),
    ],
    ids=range(8),
)
def test_what_else_a_source_holds_does_not_matter(file):
    assert attempt(file, "C:\\Users\\me\\Lab 1.PY").share == 1


def test_a_whole_notebook_is_graded():
    file = notebook(
        "%matplotlib inline\n!pip install seaborn\nimport seaborn as sns, numpy as np",
        "import pandas as pd\ntable = pd.read_csv('/content/mine.csv')\ntable.plot()",
        "def rmse(y_true, y_pred):\n    return 'a first try'",
        "%%time\n" + RIGHT,
        "rmse(table.y,\nnp.mean(",
        "print(rmse(table.y, table.p))\nassert mae([1], [1]) == 5",
        "mae = mae(table.y, table.p)\nfor depth in range(3):\n    rmse = depth",
    )
    result = attempt(file, "lab.ipynb")
    assert (result.share, result.feedback.output) == (1, "")
    assert '"mae = mae(table.y, table.p)" was left out' in result.feedback.notes[0]
    assert "Only the lines that the functions depend on" in result.feedback.notes[-1]
    assert attempt(json.dumps(json.loads(file)).encode("utf-8-sig"), "lab.ipynb").share == 1


MEAN = "np.mean(np.abs(np.subtract(a, b)))"
TRIAL = "mine = np.loadtxt('/content/mine.csv')\n"


@pytest.mark.parametrize(
    "cells",
    [
        [
            "TABLE = {}\ndef register(f):\n    TABLE[f.__name__] = f\n    return f",
            f"@register\ndef size(a, b): return {MEAN}",
            "def mae(a, y_pred): return TABLE['size'](a, y_pred)",
        ],
        [
            "from functools import singledispatch\n@singledispatch\ndef size(a, b): ...",
            f"@size.register(object)\ndef _(a, b): return {MEAN}",
            "def mae(a, y_pred): return size(a, y_pred)",
        ],
        [
            f"STEPS = []\n[STEPS.append(f) for f in [lambda a, b: {MEAN}]]",
            "def mae(a, y_pred): return STEPS[0](a, y_pred)",
        ],
        [
            "def mae(a, b): raise NotImplementedError",
            f"class Own:\n    def mae(self, a, y_pred):\n        b = y_pred\n        return {MEAN}",
            "mae = Own().mae",
        ],
        [
            f"def size(a, b): return {MEAN}\ndef mae(a, y_pred): return size(a, y_pred)",
            "size = size([1], [2])",
        ],
        [
            "def unit(): return 1\ndef show(): print(unit())\nunit = unit()",
            "right = mae\ndef mae(a, y_pred): return unit * right(a, y_pred)",
        ],
        ["mae = mae([1], [2])\nmae = round(mae, 2)"],
        ["if __name__ == '__main__':\n    import numpy as np\n    " + TRIAL],
    ],
    ids=["registry", "dispatch", "comprehension", "method", "helper", "value", "rounded", "main"],
)
def test_a_right_solution_in_another_style_earns_everything(cells):
    assert attempt(notebook(RIGHT, *cells), "lab.ipynb").share == 1


@pytest.mark.parametrize(
    ("above", "below", "noted"),
    [
        ("import numpy as np", TRIAL + "print(rmse(mine, mine))", "FileNotFoundError"),
        (
            "try:\n    import numpy as np, absent\nexcept ImportError:\n    import absent",
            "",
            "try:",
        ),
    ],
    ids=["trial", "import"],
)
def test_a_failed_line_that_the_functions_can_do_without_is_only_noted(above, below, noted):
    logged = "seen = []" + RIGHT.replace("    return np", "    seen.append(1)\n    return np")
    result = attempt(notebook(above, logged.replace("import numpy as np", ""), below), "lab.ipynb")
    assert result.share == 1
    assert noted in result.feedback.notes[0]


def test_a_function_may_use_display_and_a_library_that_was_imported_under_try():
    lines = "    display(y_true)\n    np.testing.assert_equal(len(y_true), len(y_pred))\n"
    file = notebook(
        "try:\n    import numpy as np\nexcept ImportError:\n    !pip install numpy",
        RIGHT.replace("import numpy as np", "").replace("    return np", lines + "    return np"),
        "mine = open('mine.csv')\nprint(rmse(mine, mine))",
    )
    result = attempt(file, "lab.ipynb")
    assert (result.share, result.feedback.output) == (1, "[1, 2]\n[3.5]\n")


def test_a_notebook_without_the_functions_is_told_that_and_nothing_else():
    result = attempt(notebook("open('mine.csv')", "def RMSE(a, b): pass"), "lab.ipynb")
    assert "none of the functions" in result.rejection


def test_a_last_definition_that_cannot_be_read_never_falls_back():
    result = attempt(notebook(RIGHT, "def mae(a, b):\n    return (a"), "lab.ipynb")
    assert "SyntaxError" in result.rejection
    assert 'File "cell 2", line 2' in result.feedback.traceback


def test_what_the_functions_depend_on_is_run_with_its_fits_and_settings():
    file = right_but("""
        import sys
        from sklearn.linear_model import LinearRegression
        sys.setrecursionlimit(5000)
        double = LinearRegression()
        double.fit([[0], [1]], [0, 2])
        half = LinearRegression().fit([[0], [2]], [0, 1])
        right = mae
        def down(n):
            return n and down(n - 1)
        def mae(y_true, y_pred):
            return half.predict([double.predict([[right(y_true, y_pred)]])])[0] + down(3000)
    """)
    assert attempt(file).share == 1


def test_printing_is_shown_and_never_costs_a_case():
    file = RIGHT.replace(
        "    return np", "    print('\\x1b[1m\\0so far', 'x' * 300_000)\n    return np"
    )
    result = attempt(file)
    assert result.share == 1
    assert result.feedback.output.startswith("\ufffdso far xxx")
    assert result.feedback.output.endswith("left out.]\n")


def test_each_case_gets_its_own_arguments_and_the_data_files():
    source = """
        FILES = ["offset.txt"]
        def shifted(values):
            values += int(open("offset.txt").read())
            return values
        def visible_cases():
            import numpy as np
            shared = np.zeros(2)
            return [{"function": shifted, "args": (shared,)}] * 2
    """
    exercise = prepared(source, {"offset.txt": b"5", "unnamed.txt": b"6"})
    assert attempt(source, exercise=exercise).share == 1
    result = attempt("def shifted(values):\n    values += 1\n    return values", exercise=exercise)
    assert {(case.call, case.expected, case.got) for case in result.feedback.cases} == {
        ("shifted(np.array([0.0, 0.0]))", "np.array([5.0, 5.0])", "np.array([1.0, 1.0])")
    }
    other = attempt("def shifted(values): open('unnamed.txt')", exercise=exercise)
    assert 'The only files here are "offset.txt"' in other.feedback.cases[0].message
