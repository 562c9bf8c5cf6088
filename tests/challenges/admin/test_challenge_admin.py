import re
from datetime import UTC, datetime, timedelta

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from challenges.authoring.editing import edit_team
from challenges.models import Challenge, Revision, Submission
from tests.toy import LABELS, ROWS, TEST, TRAIN, predictions, run_jobs, solution

ADMIN = "/admin/challenges/challenge"
SCORING = {"season": 1, "max_clusters": 20}
SETTINGS = {"title": "Toy", "slug": "toy", "published": "on", "daily_limit": 20, "final_picks": 2}
SETTINGS |= {"accepts": "both", "time_limit": 60}


def add(instructor, train=TRAIN, test=TEST, truth=None, **fields):
    tables = {"train_file": train, "test_file": test, "solution_file": truth or solution()}
    files = {name: SimpleUploadedFile(f"{name}.csv", content) for name, content in tables.items()}
    form = SETTINGS | SCORING | {"task": "classification"} | files | fields
    return instructor.browser.post(f"{ADMIN}/add/", form, follow=True)


def stored_files():
    return {path for path in settings.DATA_FOLDER.files.rglob("*") if path.is_file()}


def test_three_files_make_a_challenge_whose_sample_scores(instructor, student):
    assert "has been created" in add(instructor, metric="accuracy", beside=["f1"]).text
    sample = student.get("/challenges/toy/files/sample_submission.csv").getvalue()
    result = student.send(sample)
    assert (result["public_score"], list(result["public_metrics"])) == (0.5, ["accuracy", "f1"])
    assert Challenge.objects.get().owner == instructor.user
    assert "The positive class is 1." in student.page("/c/toy/")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"test": solution()}, "test file"),
        ({"truth": solution(LABELS[:-1])}, "ids differ"),
        ({"metric": "rmse"}, "classification"),
        ({"metric": "roc_auc", "truth": solution(LABELS[:ROWS] + [1] * ROWS)}, "undefined"),
    ],
)
def test_an_unsound_challenge_is_refused_and_leaves_nothing(instructor, fields, cause):
    before = stored_files()
    response = add(instructor, **fields)
    assert cause in response.context["adminform"].non_field_errors()[0].lower()
    assert not Challenge.objects.exists()
    assert stored_files() == before


def test_a_slug_that_is_taken_is_refused(toy, instructor):
    assert "already exists" in add(instructor).text


def test_without_usage_the_public_board_is_final(instructor, student):
    add(instructor, truth=predictions(), metric="accuracy")
    instructor.post("/challenges/toy/reveal")
    result = student.score(30, 0)
    assert (result["public_score"], result["private_score"]) == (0.5, None)
    assert "There is no private board" in student.page("/c/toy/leaderboard/?board=private")


def test_times_are_typed_in_the_viewers_zone(toy, instructor):
    instructor.browser.cookies["heldout_zone"] = "Asia/Tokyo"
    assert "are in Asia/Tokyo" in instructor.page(f"{ADMIN}/{toy.pk}/change/")
    closing = {"closes_at_0": "2099-05-01", "closes_at_1": "18:00"}
    instructor.browser.post(f"{ADMIN}/{toy.pk}/change/", SETTINGS | closing)
    assert Challenge.objects.get().closes_at == datetime(2099, 5, 1, 9, tzinfo=UTC)


def test_closing_before_opening_is_an_error_on_the_form(toy, instructor):
    times = {"opens_at_0": "2099-05-02", "closes_at_0": "2099-05-01"}
    times |= {"opens_at_1": "12:00", "closes_at_1": "12:00"}
    response = instructor.browser.post(f"{ADMIN}/{toy.pk}/change/", SETTINGS | times)
    assert (response.status_code, "close before it opens" in response.text) == (200, True)


def test_close_then_reveal_with_an_extension_shown_first(toy, instructor, student):
    student.score(3)
    instructor.browser.post(f"{ADMIN}/{toy.pk}/close/")
    assert Challenge.objects.get().is_closed
    team = toy.teams.get(name="student")
    edit_team(team, {"extended_until": timezone.now() + timedelta(hours=1)})

    unseen = instructor.browser.post(f"{ADMIN}/{toy.pk}/reveal/")
    assert "student, until" in unseen.text
    assert not Challenge.objects.get().is_revealed

    instructor.browser.post(f"{ADMIN}/{toy.pk}/reveal/", {"extended": team.pk})
    assert Challenge.objects.get().is_revealed
    edited = instructor.browser.post(f"{ADMIN}/{toy.pk}/change/", SETTINGS, follow=True)
    assert "was changed successfully" in edited.text
    assert Challenge.objects.get().is_closed


def test_the_ranking_metric_can_be_changed(toy, instructor, student):
    chosen = SCORING | {"metric": "f1_macro", "beside": ["f1_macro", "accuracy"]}
    page = instructor.browser.post(f"{ADMIN}/{toy.pk}/scoring/", chosen, follow=True).text
    assert "takes effect once" in page
    run_jobs()
    assert student.get("/challenges/toy").json()["metrics"] == ["f1_macro", "accuracy"]


def test_deleting_a_challenge_takes_its_rows_and_files(
    instructor, student, django_capture_on_commit_callbacks
):
    before = stored_files()
    add(instructor)
    student.score(3)
    student.upload()
    with django_capture_on_commit_callbacks(execute=True):
        instructor.browser.post(f"{ADMIN}/{Challenge.objects.get().pk}/delete/", {"post": "yes"})
    assert [model.objects.count() for model in (Challenge, Revision, Submission)] == [0, 0, 0]
    assert stored_files() == before


def test_an_extension_is_granted_on_the_teams_page(toy, instructor, student):
    instructor.browser.post(f"{ADMIN}/{toy.pk}/close/")
    student.score(30)
    form = {"name": "student", "extended_until_0": "2099-01-01", "extended_until_1": "12:00"}
    team = toy.teams.get(name="student")
    instructor.browser.post(f"/admin/challenges/team/{team.pk}/change/", form)
    assert student.board() == [(1, "student", 1)]


def test_a_form_that_lay_open_changes_only_what_was_typed(toy, instructor):
    path = f"{ADMIN}/{toy.pk}/change/"
    inputs = re.findall(r'<input [^>]*name="([\w-]+)"(?: value="([^"]*)")?', instructor.page(path))
    shown = {name: value for name, value in inputs if not name.startswith("_")}
    shown |= {"published": "on", "summary": "Reworded."}
    instructor.patch("/challenges/toy", daily_limit=3)
    assert "Final picks lock" in instructor.page(f"{ADMIN}/{toy.pk}/close/")
    assert not Challenge.objects.get().is_closed
    instructor.browser.post(f"{ADMIN}/{toy.pk}/close/")

    instructor.browser.post(path, SETTINGS | shown)

    saved = Challenge.objects.get()
    assert (saved.summary, saved.daily_limit, saved.is_closed) == ("Reworded.", 3, True)
