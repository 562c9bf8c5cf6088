import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from challenges.models import Challenge
from tests.toy import LABELS, ROWS, TEST, TRAIN, make_toy, predictions, solution

ADMIN = "/admin/challenges/challenge"


def add(instructor, **fields):
    form = {"slug": "toy", "train": TRAIN, "test": TEST, "solution": solution()} | fields
    page = instructor.submit_form(f"{ADMIN}/import/", **form).text
    instructor.patch("/challenges/toy", published=True)
    return page


def test_three_files_make_a_challenge_whose_sample_scores(instructor, student):
    assert "has been created" in add(instructor, metric="f1")
    sample = student.get("/challenges/toy/files/sample_submission.csv").getvalue()
    assert student.send(sample)["status"] == "scored"
    assert Challenge.objects.get().owner == instructor.user
    assert "The positive class is 1." in student.page("/c/toy/")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"test": solution()}, "test file"),
        ({"solution": solution(LABELS[:-1])}, "ids differ"),
        ({"task": "classification", "metric": "rmse"}, "classification"),
        ({"metric": "roc_auc", "solution": solution(LABELS[:ROWS] + [1] * ROWS)}, "undefined"),
        ({"zip": b"PK"}, "either one zip"),
    ],
)
def test_an_unsound_challenge_is_refused_and_leaves_nothing(
    instructor, fields, cause, stored_files, django_capture_on_commit_callbacks, monkeypatch
):
    monkeypatch.setattr("challenges.work.jobs.wake_worker", lambda queue: None)
    with django_capture_on_commit_callbacks(execute=True):
        assert cause in add(instructor, **fields).lower()
    assert not Challenge.objects.exists()
    assert stored_files() == set()


def test_a_slug_that_is_taken_is_refused(toy, instructor):
    assert "already exists" in add(instructor)


def test_without_usage_the_public_board_is_final(instructor, student):
    add(instructor, solution=predictions(), metric="accuracy")
    instructor.post("/challenges/toy/reveal")
    result = student.score(30, 0)
    assert (result["public_score"], result["private_score"]) == (0.5, None)
    assert "There is no private board" in student.page("/c/toy/leaderboard/?board=private")


def exported(instructor, slug):
    raw = instructor.get(f"/challenges/{slug}/exports/challenge.zip").getvalue()
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        return raw, {name: archive.read(name) for name in archive.namelist()}


def test_an_export_comes_back_as_the_same_challenge(instructor):
    toy = make_toy(owner=instructor.user, daily_limit=None, accepts="pipelines", final_picks=3)
    instructor.patch("/challenges/toy", closes_at="2099-01-01T12:00:00Z", starter="model = 1")
    instructor.submit_form(f"{ADMIN}/{toy.pk}/files/", file=b"a,b")
    raw, files = exported(instructor, "toy")

    instructor.submit_form(f"{ADMIN}/import/", zip=SimpleUploadedFile("toy.zip", raw))

    first, second = (instructor.get(f"/challenges/{slug}").json() for slug in ("toy", "toy-2"))
    assert second == first | {"slug": "toy-2", "published": False}
    again = exported(instructor, "toy-2")[1]
    assert again == files | {
        "challenge.toml": files["challenge.toml"].replace(b'"toy"', b'"toy-2"')
    }


def test_a_deadline_that_has_passed_is_not_imported(toy, instructor):
    instructor.patch("/challenges/toy", closes_at="2020-01-01T12:00:00Z", reveal_at_close=True)
    archive = SimpleUploadedFile("toy.zip", exported(instructor, "toy")[0])
    assert "deadline has passed" in instructor.submit_form(f"{ADMIN}/import/", zip=archive).text
    assert Challenge.objects.get(slug="toy-2").closes_at is None
