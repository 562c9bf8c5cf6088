"""A challenge that takes pipelines only keeps its test features hidden too."""

import pytest

from challenges.models import Score
from challenges.work.loaded import Sources, dataset_of
from grader.rules import CustomMetric, Rules
from tests.toy import PIPELINE, change_rules, make_toy, run_jobs

# Training sizes start at 500. Test sizes start at 0, and end at 413.
ON_TEST_ROWS = b"""
import os
from sklearn.dummy import DummyClassifier

class Spy(DummyClassifier):
    def predict(self, rows):
        if rows["size"].min() < 500:
            seen = f"SEEN {rows['size'].max()}"
            print(seen, flush=True)
            %s
        return super().predict(rows)

def build_model():
    print("fitting")
    return Spy()
"""
FAULTS = [
    b"raise ValueError(seen)",
    b"return [seen] * len(rows)",
    b"return [0]",
    b"os._exit(3)",
    b"bytearray(10**10)",
    b"while True: print(seen)",
    b"while True: pass",
]


@pytest.fixture
def toy(instructor):
    return make_toy(owner=instructor.user, accepts="pipelines", time_limit=1)


def test_only_the_training_file_is_offered(toy, student):
    assert student.get("/challenges/toy").json()["files"] == ["train.csv"]
    for name in ("test.csv", "sample_submission.csv"):
        assert student.get(f"/challenges/toy/files/{name}").status_code == 404
        assert student.browser.get(f"/c/toy/files/{name}").status_code == 404


def test_every_fault_on_the_test_rows_looks_the_same_and_uses_an_attempt(toy, student):
    results = [student.send(ON_TEST_ROWS % fault, name="spy.py") for fault in FAULTS]
    for result in results:
        assert "SEEN" not in student.page(f"/submissions/{result['id']}/")
        del result["id"], result["received_at"]
    assert results == [results[0]] * len(FAULTS)
    assert (results[0]["status"], results[0]["run"]["seconds"]) == ("rejected", None)
    assert "SEEN" not in str(results) + student.page("/c/toy/submissions/")
    assert f"{20 - len(FAULTS)} of 20" in student.page("/c/toy/")


def test_a_success_shows_nothing_from_the_test_rows(toy, student):
    result = student.send(ON_TEST_ROWS % b"pass", name="spy.py")
    assert (result["public_score"], result["run"]["output"]) == (0.5, "fitting\n")
    assert b"build_model" in student.browser.get(f"/submissions/{result['id']}/file/").getvalue()


def test_notes_on_the_predictions_are_withheld(toy, student):
    result = student.send(PIPELINE, name="model.py")
    Score.objects.update(notes=["SEEN in the row with id 7"])
    assert student.get(f"/submissions/{result['id']}").json()["notes"] == []


def test_a_fault_on_the_training_rows_is_explained_and_free(toy, student):
    result = student.send(PIPELINE.replace(b'"size"', b'"weight"'), name="model.py")
    assert "weight" in result["run"]["traceback"]
    assert "20 of 20" in student.page("/c/toy/")


def test_a_custom_metric_tells_a_pipeline_nothing(toy, student):
    source = """
def score(solution, submission, row_id_column_name):  # SECRET WEIGHTS
    return 1 / int((submission["kind"] == 0).sum())
"""
    own = CustomMetric("Own", source, higher_is_better=True, takes="label")
    change_rules(toy, Rules("classification", ("custom",), custom=own))
    run_jobs()
    toy.refresh_from_db()
    assert b"SECRET" not in dataset_of(Sources.of(toy, toy.revision)).pickled_learner
    result = student.send(ON_TEST_ROWS % b"return [1] * len(rows)", name="spy.py")
    assert (result["status"], result["run"]["verdict"]) == ("rejected", "hidden_fault")
