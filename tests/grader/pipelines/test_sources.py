import pytest

from grader.pipelines import is_pipeline
from tests.grader.pipelines.building import error, score, source

GREETING = source("print('Grüße')\nmodel = Ridge()")


@pytest.mark.parametrize(
    "file",
    [
        GREETING.encode("utf-8-sig"),
        GREETING.replace("\n", "\r\n").encode(),
        f"# coding: latin-1\n{GREETING}".encode("latin-1"),
    ],
)
def test_source_is_read_as_python_reads_it(run, file):
    result = run("cpu-load", file, "My Model.PY")
    assert score(result) < 8
    assert result.output == "Grüße\n"


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_other_encodings_are_told_to_use_utf_8(run, encoding):
    assert "Save it as UTF-8" in error(run("cpu-load", GREETING.encode(encoding)))


def test_the_main_block_is_not_run_and_build_model_comes_first(run):
    file = source("""
        from dataclasses import dataclass

        @dataclass
        class Settings:
            alpha: "float" = 1.0

        model = DummyRegressor()

        def build_model(settings=Settings()):
            return Ridge(settings.alpha)

        if __name__ == "__main__":
            pd.read_csv("train.csv")
    """)
    assert score(run("cpu-load", file)) < 8


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "no function build_model() and no variable model"),
        ("def build_model(): Ridge()", "build_model() returned None. Is a return missing?"),
        ("def build_model(X, y): pass", "needs no arguments"),
        ("build_model = Ridge()", "must be a function"),
        ("model = Ridge", "Add brackets to make one: Ridge()"),
        ("model = [Ridge()]", "model is a list, which has no fit"),
        ("model = make_pipeline(StandardScaler())", "has no predict method"),
    ],
)
def test_a_file_without_a_model_is_told_what_is_missing(run, text, expected):
    assert expected in error(run("cpu-load", source(text)))


def test_pipelines_are_known_by_their_suffix():
    names = [
        "a.py",
        "A.IPYNB",
        "a.skops",
        "a.joblib",
        "a.pkl",
        "a.pickle",
        "a.csv",
        "py",
        "a.py.gz",
    ]
    assert list(filter(is_pipeline, names)) == names[:6]
