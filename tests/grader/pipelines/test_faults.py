"""Errors, their hints, and limits."""

import socket
import sys
from pathlib import Path

import pytest

from grader.pipelines import Verdict
from tests.grader.pipelines.building import building, error, score, source

NAMES = "make_column_transformer((OneHotEncoder(), ['desk']))"
SEARCH = "GridSearchCV(LogisticRegression(), {'C': [1, 2]})"


@pytest.mark.parametrize(
    ("slug", "model", "expected"),
    [
        ("diabetes", "LogisticRegression()", 'cannot take gaps, as in "bmi"'),
        ("diabetes", SEARCH, "ValueError: Input X contains NaN.\nThe model cannot take gaps"),
        ("penguins", "DecisionTreeClassifier()", 'cannot take text, as in "island", "sex"'),
        ("penguins", "make_pipeline(SimpleImputer(), SVC())", "cannot take text"),
        ("salaries", f"make_pipeline({NAMES}, Ridge())", 'Set handle_unknown="ignore"'),
        ("salaries", f"make_pipeline({NAMES}, BayesianRidge())", "sparse_output=False"),
        ("weather", f"make_pipeline({NAMES}, Ridge())", 'the target: "year", "day_of_year"'),
        ("weather", "make_pipeline(FunctionTransformer(lambda X: X['id']), Ridge())", '"year"'),
        ("weather", f"make_pipeline(StandardScaler(), {NAMES}, Ridge())", "set_output"),
        ("weather", "make_pipeline(StandardScaler(), SVC())", "is a classifier, and this is a reg"),
        ("spiral", "GridSearchCV(Ridge(), {})", "Use a classifier"),
        ("spiral", "KMeans(2)", "Use a classifier"),
        ("blobs", "SVC()", "Use a clusterer"),
    ],
)
def test_usual_mistakes_in_a_model_get_a_hint(run, slug, model, expected):
    assert expected in error(run(slug, building(model)))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("import no_such_library", "no_such_library is not installed here"),
        ("pd.read_csv(r'C:\\Users\\me\\train.csv')", "Files on your own disk are not here"),
        ("open('train.csv')", "Files on your own disk are not here"),
        ("import subprocess, sys; subprocess.run([sys.executable, '-V'])", "cannot start programs"),
        ("from sklearn.datasets import load_iris; load_iris()", "data sets that come with"),
        ("!pip install xgboost", "work only in a notebook"),
        ("input('Degree?')", "Nobody is there to answer"),
        ("import sys; sys.exit()", "Take out exit()"),
    ],
)
def test_usual_mistakes_in_a_file_get_a_hint(run, line, expected):
    assert expected in error(run("cpu-load", source(line)))


def test_the_network_gets_a_hint(run):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        line = f"pd.read_csv('http://127.0.0.1:{listener.getsockname()[1]}/train.csv')"
        assert "cannot use the network" in error(run("cpu-load", source(line)))


@pytest.mark.parametrize(
    ("slug", "predictions", "expected"),
    [
        ("cpu-load", "np.zeros(3)", "returned an array of shape (3,)"),
        ("cpu-load", "None", "returned no array"),
        ("cpu-load", "np.full(len(X), np.nan)", "NaN or infinite"),
        ("cpu-load", "['high'] * len(X)", "must be numbers"),
        ("penguins", "np.zeros(len(X), int)", 'gave "0", which is no class'),
        ("blobs", "X['rock']", "gaps or fractions"),
    ],
)
def test_unusable_predictions_are_described(run, slug, predictions, expected):
    own = f"class Own:\n def fit(self, X, y): pass\n def predict(self, X): return {predictions}"
    assert expected in error(run(slug, source(f"{own}\nmodel = Own()")))


def test_a_traceback_has_the_students_lines_and_no_others(run):
    file = source("""
        def ratio(X):
            print("dividing")
            return len(X) / 0

        model = make_pipeline(FunctionTransformer(ratio), Ridge())
    """)
    result = run("cpu-load", file, "C:\\labs\\mine.py")
    assert error(result) == "ZeroDivisionError: division by zero"
    assert result.traceback.splitlines()[1:3] == [
        '  File "mine.py", line 4, in ratio',
        "    return len(X) / 0",
    ]
    assert result.traceback.count("File") == 1
    assert result.output == "dividing\n"


def test_a_failed_fit_has_no_time_and_no_traceback_that_repeats_its_message(run):
    result = run("penguins", building("SVC()"))
    assert error(result).startswith("ValueError: could not convert")
    assert (result.seconds, result.traceback) == (None, "")


def test_a_syntax_error_shows_its_line(run):
    result = run("cpu-load", "x = 1\ndef build_model(:\n")
    assert error(result).startswith("SyntaxError")
    assert 'File "model.py", line 2\n    def build_model(:' in result.traceback


@pytest.mark.parametrize(
    "file",
    [
        "from sklearn.svm import Ridge",
        building(SEARCH),
        building("GridSearchCV(HistGradientBoostingClassifier(), {'max_iter': [1, -1]}, cv=2)"),
    ],
)
def test_no_path_of_the_server_is_shown(run, file):
    result = run("diabetes", file)
    assert result.traceback or result.output
    for folder in (sys.prefix, sys.base_prefix, str(Path.cwd())):
        assert folder not in repr(result)


def test_a_repeated_warning_is_printed_once(run):
    search = "GridSearchCV(Lasso(max_iter=1), {'alpha': [0.001, 0.002, 0.003]})"
    result = run("cpu-load", building(search))
    assert score(result) > 0
    assert result.output.count("ConvergenceWarning") == 1


@pytest.mark.parametrize(
    ("line", "limit", "verdict", "named"),
    [
        ("while True: pass", {"seconds": 0.4}, Verdict.OUT_OF_TIME, "0.4 s"),
        ("np.ones(10**9)", {"memory": 300_000_000}, Verdict.OUT_OF_MEMORY, "300 MB"),
        ("while True: print('x' * 99)", {"output": 5000}, Verdict.TOO_MUCH_OUTPUT, "5 kB"),
        ("np.save('big', np.ones(10**6))", {"disk": 10**6}, Verdict.TOO_MUCH_OUTPUT, "1 MB"),
        ("import os; os._exit(0)", {}, Verdict.ERROR, "ended abruptly"),
    ],
)
def test_each_limit_is_named_and_the_output_kept(run, line, limit, verdict, named):
    result = run("cpu-load", source(f"print('so far')\n{line}"), **limit)
    assert (result.verdict, result.output[:7]) == (verdict, "so far\n")
    assert named in result.message
