"""A student's code can replace the grader's in its job, and so reply anything."""

import pytest

from grader.pipelines import Verdict
from tests.grader.pipelines.building import builtin, error, source


def replying(reply):
    """Fits as usual, and gives this reply for the test rows."""
    return source(f"""
        import sys
        def predict(pickled_test):
            rows = len(__import__("pickle").loads(pickled_test))
            return {reply}
        sys.modules["grader.pipelines.job.steps"].predict = predict
        class Any:
            def fit(self, X, y): self.first = 0 if y is None else y[0]
            def predict(self, X): return [self.first] * len(X)
            def predict_proba(self, X): return np.full((len(X), 3), 1 / 3)
        model = Any()
    """)


@pytest.mark.parametrize(
    ("challenge", "predictions"),
    [
        (["cpu-load"], "[1.0] * rows"),
        (["cpu-load"], "np.array(1.0)"),
        (["cpu-load"], "np.ones(rows + 1)"),
        (["cpu-load"], "np.ones((rows, 2))"),
        (["cpu-load"], "np.full(rows, np.inf)"),
        (["cpu-load"], "np.full(rows, 'a')"),
        (["penguins"], "np.full(rows, 3)"),
        (["penguins"], "np.full(rows, -1)"),
        (["penguins", "log_loss"], "np.ones(rows)"),
        (["blobs"], "np.full(rows, 10**12)"),
    ],
)
def test_predictions_of_another_form_are_an_error(run, challenge, predictions):
    result = run(builtin(*challenge), replying(f"dict(predictions={predictions}, message=5)"))
    assert "no usable predictions" in error(result)


def test_text_is_bounded_and_can_be_stored(run):
    hostile = r"'\0\ud800\x1b[31m\x07a' * 30_000"
    file = replying(f"dict(message={hostile}, traceback={hostile})") + r"print('\0\x1b[1mb\r\n')"
    result = run("cpu-load", file)
    assert result.verdict is Verdict.ERROR
    assert 0 < len(result.message) <= 2_100
    assert 0 < len(result.traceback) <= 10_000
    text = result.message + result.traceback + result.output
    assert text.replace("\n", "").isprintable()


def test_notes_are_bounded(run):
    file = source("""
        import sys
        frame = sys._getframe()
        while "notes" not in frame.f_locals:
            frame = frame.f_back
        frame.f_locals["notes"].extend([None, 3, ["a"], *["n" * 5000] * 50])
        model = Ridge()
    """)
    assert [len(note) for note in run("cpu-load", file).notes] == [2_000] * 7
