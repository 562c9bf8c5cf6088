import pytest

from tests.grader.pipelines.building import error, notebook, score, source

# The model prints its setting, which shows which definition was scored.
TELLING = source("""
    from sklearn.pipeline import make_pipeline

    class Telling(Ridge):
        def fit(self, X, y):
            print(self.alpha)
            return super().fit(X, y)
""")
LOAD = "train = pd.read_csv('C:/Users/me/train.csv')\nX, y = train.iloc[:, 1:], train.y"


@pytest.fixture
def run_cells(run):
    return lambda *cells: run("cpu-load", notebook(TELLING, *cells), "lab.ipynb")


def test_a_students_whole_notebook_is_scored(run_cells):
    result = run_cells(
        "%matplotlib inline\n!pip install seaborn \\\n  shap\nimport seaborn as sns\nnp.mean?",
        "%%bash\nmodel=none",
        LOAD,
        "import matplotlib.pyplot as plt\nplt.hist(y)\nnp.save('y', y)\ntrain.head()",
        "first try: never finished (",
        "while True: pass",
        """
        def report(estimator, ax):
            ax.plot(estimator.fit(X, y).predict(X))

        for attempt in range(3):
            !echo it's running
            model = Telling(attempt).fit(X, y)
        """,
        "alpha = (17\n  % 10)\nmodel = Telling(alpha)\nmodel.fit(X, y)\nreport(model, plt.gca())",
        "model.coef_.round(2)\nprint(model.score(X, y))\nfiles = !ls\nawait upload(model)",
    )
    assert score(result) < 8
    assert result.output == "7\n"
    assert result.notes == ("Ran only the lines that model depends on, in cell 1, cell 9.",)


@pytest.mark.parametrize(
    "later",
    [
        "model = Telling(2)",
        "model = Telling(2).fit(X, y)",
        "%%time\nmodel = Telling(2)",
        "%time model = Telling(2)",
        "model = Telling(2)\nasync with session() as web:\n    reply = await web.send(model)",
        "  model = Telling(2)",
        "if __name__ == '__main__':\n    model = Telling(2)",
        "model.set_params(alpha=2)",
        "model.set_params(alpha=2).fit(X, y)",
        "model.alpha += 1",
        "setattr(model, 'alpha', 2)",
        "same = model\nagain = same\nagain.alpha = 2",
        "inner = model\nmodel = make_pipeline(inner)\ninner.set_params(alpha=2)",
        "model = make_pipeline(model)\nlast = model[-1]\nlast.set_params(alpha=2)",
        "for each in [model]:\n    each.set_params(alpha=2)",
        "def tune(it):\n    it.alpha = 2\ntune(model)",
        "def pick():\n    global model\n    model = Telling(2)\npick()",
        "steps = []\nsteps.append(Telling(2))\nmodel = make_pipeline(*steps)",
        "A = y.mean()\ndef build_model():\n    return Telling(pick())\npick = lambda: A\nA = 2",
        "A = 2\nclass Own(Telling):\n    def __init__(self, alpha=A):\n"
        "        super().__init__(alpha)\nA = 3\nmodel = Own()",
        "from math import *\nmodel = Telling(floor(e))",
        "import no_such_plots, math\nmodel = Telling(math.floor(2.5))",
        "from math import retired, floor\nmodel = Telling(floor(2.5))",
    ],
)
def test_the_last_definition_counts(run_cells, later):
    result = run_cells(LOAD, "model = Telling(1)", later)
    assert score(result) < 8
    assert result.output == "2\n"


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ("model = Telling(y.mean())", "Files on your own disk are not here"),
        ("model.set_params(alpha=y.mean())", "Files on your own disk are not here"),
        ("model = Telling(2", "SyntaxError"),
        ("alpha = !cat alpha.txt\nmodel = Telling(alpha)", "NameError"),
        (
            "from sklearn.model_selection import GridSearchCV\n"
            "search = GridSearchCV(model, {})\nsearch.fit(X, y)\nmodel = search.best_estimator_",
            "Hand in the whole pipeline or search",
        ),
    ],
)
def test_a_last_definition_that_cannot_run_never_falls_back(run_cells, later, expected):
    assert expected in error(run_cells(LOAD, "model = Telling(1)", later))


def test_a_model_built_from_the_data_is_shown_the_lines_that_tie_it_there(run_cells):
    result = run_cells(LOAD, "X.hist()\nwidth = len(X.columns)", "model = Telling(width)")
    assert "FileNotFoundError" in error(result)
    assert result.notes[1] == (
        'model needs the line that failed because of these: "X, y = train.iloc[:, 1:], train.y", '
        '"width = len(X.columns)", "model = Telling(width)".'
    )


def test_settings_of_the_libraries_are_kept(run_cells):
    result = run_cells(
        "import sklearn\nsklearn.set_config(transform_output='pandas')",
        "from sklearn.experimental import enable_iterative_imputer",
        "from sklearn.impute import IterativeImputer\nfrom sklearn.preprocessing import *",
        "by_name = FunctionTransformer(lambda X: X[['total_views']])",
        "model = make_pipeline(IterativeImputer(max_iter=1), by_name, Telling())",
    )
    assert score(result) < 8


def test_a_model_beside_build_model_is_pointed_out(run_cells):
    result = run_cells("def build_model():\n    return Telling(2)", "model = Telling(3)")
    assert result.output == "2\n"
    assert "also defines model, but build_model counts" in result.notes[1]


def test_a_notebook_sets_the_width_of_a_forecast(run):
    result = run("page-views", notebook("WIDTH = 168", source("model = Ridge()")), "lab.ipynb")
    assert score(result) == score(run("page-views", source("WIDTH = 168\nmodel = Ridge()")))


def test_a_traceback_names_the_cell_and_shows_its_line(run_cells):
    result = run_cells("!ls\ndef build_model():\n    return 1 / 0")
    assert 'File "cell 2", line 3, in build_model\n    return 1 / 0' in result.traceback


def test_a_notebook_without_a_model_is_told_so(run_cells):
    assert "no function build_model()" in error(run_cells(LOAD))


@pytest.mark.parametrize("file", [b"model = 1", b"[]", b'{"cells": [1]}', b"\xff"])
def test_other_files_are_no_notebooks(run, file):
    assert "no Jupyter notebook" in error(run("cpu-load", file, "lab.ipynb"))


@pytest.mark.parametrize(
    "change",
    [
        "model.set_params(alpha=await best())",
        "async for alpha in tuned():\n    model.alpha = alpha",
    ],
)
def test_an_awaited_change_to_the_model_is_not_passed_over(run_cells, change):
    result = run_cells("model = Telling(1)", change)
    assert result.outcome is None
    assert "outside" in result.message
