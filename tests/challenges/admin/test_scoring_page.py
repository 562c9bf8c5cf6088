import pytest

from challenges.authoring.editing import close
from challenges.models import Challenge, Submission
from challenges.tasks import run_next_job
from challenges.work import rescoring
from challenges.work.jobs import claim
from challenges.work.scoring import fail_submission
from tests.people import Person
from tests.toy import LABELS, PIPELINE, ROWS, predictions, solution

FORM = {"season": 1, "max_clusters": 20, "metric": "accuracy"}
MISSES = """
class ParticipantVisibleError(Exception):
    pass

def score(solution, submission, row_id_column_name):
    if submission["kind"].sum() == 1:
        raise ParticipantVisibleError("Predict the kind 1 more often.")
    if submission["kind"].all():
        raise KeyError("PLANTED")
    return float((solution["kind"] != submission["kind"]).sum())
"""
OWN = {"metric": "custom", "custom_title": "Misses", "custom_direction": "lower"}


@pytest.fixture
def path(toy):
    return f"/admin/challenges/challenge/{toy.pk}/scoring/"


def test_the_page_shows_how_far_a_rescoring_is(path, instructor, student, monkeypatch):
    monkeypatch.setattr(rescoring, "TURN_SUBMISSIONS", 1)
    student.score(24)
    instructor.browser.post(path, FORM | {"metric": "f1_macro", "beside": ["accuracy"]})
    run_next_job("builds")
    run_next_job("files")
    assert "1 of 2 submissions" in instructor.page(path)
    run_next_job("files")
    assert instructor.browser.get(path, headers={"HX-Request": "true"})["HX-Refresh"] == "true"
    assert student.get("/challenges/toy").json()["metrics"] == ["f1_macro", "accuracy"]


def test_a_corrected_solution_scores_the_stored_predictions(path, instructor, student, rival):
    student.score(30, 30)
    rival.send(PIPELINE, name="model.py")
    instructor.post("/challenges/toy/reveal")
    instructor.submit_form(path, **FORM, solution=solution([*LABELS[:-3], 0, 1, 0]))
    assert student.board("private") == [(1, "student", 0.9), (2, "rival", 0.9)]
    assert "a new solution" in instructor.page("/admin/challenges/change/")


def test_a_solution_for_other_rows_changes_nothing(toy, path, instructor):
    page = instructor.submit_form(path, **FORM, solution=solution(LABELS[:ROWS])).text
    assert "ids differ" in page
    assert toy.revisions.count() == 1


def test_a_custom_metric_ranks_and_shows_only_its_visible_errors(path, instructor, student, rival):
    student.score(27)
    instructor.submit_form(path, **FORM | OWN, custom_source=MISSES)
    rival.score(29)
    assert student.board() == [(1, "rival", 1), (2, "student", 3)]
    assert "Misses" in student.page("/c/toy/submissions/")

    visible = student.send(b"kind\n1\n" + b"0\n" * 59)
    assert (visible["status"], "kind 1 more often" in visible["message"]) == ("rejected", True)
    hidden = student.send(b"kind\n" + b"1\n" * 60)
    assert (hidden["status"], "PLANTED" in str(hidden)) == ("failed", False)
    assert "PLANTED" in Submission.objects.get(pk=hidden["id"]).fault
    assert "could not score 1 submission" in instructor.page("/admin/")


def test_a_broken_metric_comes_back_as_typed_with_its_error(path, instructor, student):
    source = "def score(solution, submission, row_id_column_name):\n    return undefined_name"
    response = instructor.submit_form(path, **FORM | OWN, custom_source=source)
    assert "NameError" in response.text
    assert response.context["adminform"].form["custom_source"].value().strip() == source
    assert Challenge.objects.get().revision.metric.name == "accuracy"
    assert student.send(predictions())["status"] == "scored"


def test_what_a_faulty_metric_failed_counts_once_that_is_mended(toy, path, instructor, student):
    instructor.submit_form(path, **FORM | OWN, custom_source=MISSES)
    assert student.send(b"kind\n" + b"1\n" * 60)["status"] == "failed"
    close(toy)
    instructor.submit_form(path, **FORM)
    assert student.board() == [(1, "student", 0.5)]
    assert "raise KeyError" in toy.log.filter(text__contains="“Misses”").get().text


def test_a_failed_submission_can_be_tried_again(toy, instructor, student):
    failed = student.upload().json()["id"]
    fail_submission(claim("files"))
    assert f"Submission {failed}" in instructor.page("/admin/status/")
    Person("other", is_staff=True).submit_form("/admin/status/", submission="all")
    assert student.board() == []
    instructor.submit_form("/admin/status/", submission=failed)
    assert student.board() == [(1, "student", 1)]


def test_a_form_that_lay_open_does_not_replace_a_newer_scoring(toy, path, instructor):
    instructor.submit_form(path, **FORM | {"metric": "recall"})
    page = instructor.submit_form(path, **FORM, revision=toy.revision_id).text
    assert "has been changed since" in page
    assert Challenge.objects.get().revision.metric.name == "recall"
