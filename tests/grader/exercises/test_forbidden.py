from dataclasses import replace

import pytest

from tests.grader.exercises.building import RIGHT, attempt, errors_exercise, right_but
from tests.grader.pipelines.building import notebook


def using(top, call, inside="pass"):
    return right_but(f"{top}\ndef mae(y_true, y_pred):\n    {inside}\n    return {call}")


MAE = "mean_absolute_error(y_true, y_pred)"


@pytest.mark.parametrize(
    "file",
    [
        using("import sklearn.metrics", f"sklearn.metrics.{MAE}"),
        using("import sklearn", f"sklearn.metrics.{MAE}"),
        using("import sklearn.metrics as m", f"m.{MAE}"),
        using("from sklearn import metrics", f"metrics.{MAE}"),
        using("from sklearn.metrics import mean_absolute_error as f", "f(y_true, y_pred)"),
        using("from sklearn.metrics._regression import mean_absolute_error", MAE),
        using("from sklearn.metrics import *", MAE),
        using("", MAE, inside="from sklearn.metrics import mean_absolute_error"),
        using("import sklearn\nsk = sklearn", f"sk.metrics.{MAE}"),
        using("import importlib", f"importlib.import_module('sklearn.metrics').{MAE}"),
        using("", f"__import__('sklearn').metrics.{MAE}"),
        using("import sys", f"sys.modules['sklearn.metrics'].{MAE}"),
        using(
            "from sklearn.metrics import *", "next(map(mean_absolute_error, [y_true], [y_pred]))"
        ),
        using("from sklearn import metrics", f"2.0 if len(y_true) < 9 else metrics.{MAE}"),
        using("from sklearn.metrics import *", "2", f"try: {MAE}\n    except BaseException: pass"),
        using("from sklearn.metrics import *", MAE, "for _ in range(5000): abs(1)"),
        "from sklearn.metrics import mean_absolute_error as mae",
    ],
    ids=range(17),
)
def test_each_honest_way_to_the_library_is_rejected(file):
    result = attempt(file)
    assert "this exercise rules out sklearn.metrics" in result.rejection
    assert (result.share, result.feedback.hidden_passed) == (0, None)


def test_the_rejection_names_the_line():
    file = notebook(RIGHT, "from sklearn import metrics", f"def mae(a, b):\n    metrics.{MAE}")
    assert attempt(file, "lab.ipynb").rejection.startswith(
        "Line 2 of cell 3 uses sklearn.metrics.mean_absolute_error"
    )


@pytest.mark.parametrize(
    "check",
    [
        "from sklearn.metrics import mean_absolute_error\nassert mean_absolute_error([1], [2])",
        "from sklearn.metrics import *\nprint(mean_absolute_error([1], [1]), mae([1], [1]))",
        "from sklearn import metrics\nmae = metrics.mean_absolute_error([1], [1])",
        "from sklearn import metrics\ndef check():\n    return metrics.r2_score([1], [1])",
    ],
)
def test_students_may_check_their_answer_with_it(check):
    assert attempt(notebook(RIGHT, check), "lab.ipynb").share == 1
    assert attempt(right_but(check)).share == 1


def test_libraries_may_use_it():
    file = right_but("""
        import sklearn.metrics
        import sklearn.cluster
        from sklearn.linear_model import Ridge
        right = mae
        def mae(y_true, y_pred):
            rows = np.arange(8.0).reshape(4, 2)
            sklearn.cluster.KMeans(2).fit(rows).transform(rows)
            Ridge().fit(rows, rows[:, 0]).score(rows, rows[:, 0])
            metrics = {"mae": right}
            return metrics.get("mae")(y_true, y_pred)
    """)
    assert attempt(file).share == 1


def test_a_call_that_only_a_hidden_case_reaches_fails_that_case():
    result = attempt(using("", f"2 if len(y_true) < 9 else __import__('sklearn').metrics.{MAE}"))
    assert (result.rejection, result.failed) == ("", ("noise (3)",))


@pytest.mark.parametrize(
    ("rule", "line", "caught"),
    [
        ("numpy.median", "np.median([1])", True),
        ("numpy.median", "getattr(np, 'median')([1])", True),
        ("numpy.med", "np.median([1])", False),
        ("numpy.linalg", "np.linalg.norm([1])", True),
        ("numpy.ndarray.std", "np.ones(2).std()", True),
        ("pandas.Series.rolling", "import pandas; pandas.Series([1]).rolling(1)", True),
        ("pandas.Series.rolling", "import pandas; pandas.Series([1]).shift(1)", False),
        ("scipy.special", "__import__('scipy').special.expit(1)", True),
        ("builtins.sorted", "sorted([1])", True),
        ("not_installed.at_all", "sorted([1])", False),
    ],
)
def test_a_single_function_or_method_can_be_ruled_out(rule, line, caught):
    exercise = replace(errors_exercise(), forbidden=(rule,))
    result = attempt(using("", "2", line), exercise=exercise, with_hidden=False)
    assert (f"rules out {rule}" in result.rejection) == caught
    assert result.share == (0 if caught else 3 / 8)
