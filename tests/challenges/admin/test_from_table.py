"""From an upload to a published challenge, as the pages lead."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from challenges.authoring import building
from challenges.models import Build, Challenge
from challenges.work import builds, jobs
from grader.rules import Rules
from grader.tables.table import MAX_COLUMNS
from tests.people import Person
from tests.tables import orchard
from tests.toy import change_rules, run_jobs

ADD = "/admin/challenges/challenge/add/"


def upload(instructor, content=None):
    table = SimpleUploadedFile("apple_orchard.csv", content or orchard())
    return instructor.submit_form(ADD, table=table)


@pytest.fixture
def preview(instructor):
    return instructor.submit_form(upload(instructor).wsgi_request.path, target="ripe")


def as_shown(preview, **changes):
    forms = preview.context["form"], preview.context["names"]
    shown = {field.name: field.value() or "" for form in forms for field in form}
    return {"path": preview.wsgi_request.path} | shown | changes


def header(person, slug="apple_orchard"):
    return person.get(f"/challenges/{slug}/files/train.csv").getvalue().split(b"\n")[0].decode()


def test_a_leak_is_named_and_left_out_and_nothing_shows_before_publishing(
    preview, instructor, student
):
    assert "&quot;crate&quot; is left out" in preview.text
    assert student.get("/challenges").json()["count"] == 0
    assert "Published." in instructor.submit_form(**as_shown(preview, publish="1")).text
    assert header(student) == "id,weight,colour,ripe"
    assert (
        student.send(
            student.get("/challenges/apple_orchard/files/sample_submission.csv").getvalue(),
            slug="apple_orchard",
        )["status"]
        == "scored"
    )


def test_a_change_is_previewed_before_it_can_be_published(preview, instructor):
    changes = {"columns": ["weight", "crate"], "metric": "roc_auc", "slug": "apples"}
    again = instructor.submit_form(**as_shown(preview, publish="1", **changes))
    assert 'value="crate" checked' in again.text
    challenge = instructor.get("/challenges/apples").json()
    assert (challenge["published"], challenge["metric"]) == (False, "roc_auc")
    assert header(instructor, "apples") == "id,weight,crate,ripe"
    assert "colour" not in challenge["description"]

    instructor.submit_form(**as_shown(again, public_share=30))
    assert header(instructor, "apples") == "id,weight,crate,ripe"
    assert instructor.get("/challenges/apples").json()["public_rows"] == pytest.approx(90, abs=5)


def test_a_worker_with_a_secret_of_its_own_previews_the_same_split(preview, instructor, settings):
    def test_rows():
        return instructor.get("/challenges/apple_orchard/files/test.csv").getvalue()

    before = test_rows()
    settings.SECRET_KEY_FALLBACKS, settings.SECRET_KEY = [settings.SECRET_KEY], "another machine's"
    instructor.submit_form(**as_shown(preview, metric="roc_auc"))
    assert instructor.get("/challenges/apple_orchard").json()["metric"] == "roc_auc"
    assert test_rows() == before


def test_another_target_gets_proposals_of_its_own(preview, instructor):
    instructor.patch("/challenges/apple_orchard", description="My own words.")
    instructor.submit_form(**as_shown(preview, target="weight"))
    challenge = instructor.get("/challenges/apple_orchard").json()
    assert (challenge["task"], challenge["description"]) == ("regression", "My own words.")


def test_a_draft_that_is_made_anew_keeps_no_old_files(
    stored_files, preview, instructor, django_capture_on_commit_callbacks, monkeypatch
):
    monkeypatch.setattr(jobs, "wake_worker", lambda queue: None)
    before = stored_files()
    with django_capture_on_commit_callbacks(execute=True):
        instructor.submit_form(**as_shown(preview, public_share=30))
    assert (len(stored_files()), len(stored_files() & before)) == (len(before), 1)


def test_work_under_scoring_is_undone_only_with_consent(preview, instructor):
    assert "changed the scoring" not in preview.text
    change_rules(Challenge.objects.get(), Rules("classification", ("recall",)))
    run_jobs()
    assert "Tick the box" in instructor.submit_form(**as_shown(preview, columns=["weight"])).text
    assert instructor.get("/challenges/apple_orchard").json()["metric"] == "recall"
    instructor.submit_form(**as_shown(preview, columns=["weight"], discard="on"))
    assert header(instructor) == "id,weight,ripe"


def test_a_column_that_was_unticked_stays_out_for_another_target(preview, instructor):
    without_colour = instructor.submit_form(**as_shown(preview, columns=["weight"]))
    instructor.submit_form(**as_shown(without_colour, target="weight"))
    assert "colour" not in header(instructor)
    assert "apple_orchard.csv" in instructor.page("/admin/challenges/build/")


def test_a_wide_table_can_be_published(preview, instructor):
    published = instructor.submit_form(**as_shown(preview, publish="1", unused=[1] * MAX_COLUMNS))
    assert "Published." in published.text


def test_a_refused_change_leaves_the_draft_as_it_was(preview, instructor):
    page = instructor.submit_form(**as_shown(preview, task="regression")).text
    assert "Your last change was not made" in page
    assert instructor.get("/challenges/apple_orchard").json()["task"] == "classification"


def test_rows_that_students_may_have_are_never_dealt_again(preview, instructor):
    instructor.browser.post(preview.wsgi_request.path, as_shown(preview, public_share=30))
    assert instructor.patch("/challenges/apple_orchard", published=True).status_code == 409
    run_jobs()
    before = instructor.patch("/challenges/apple_orchard", published=True).json()
    instructor.patch("/challenges/apple_orchard", published=False)
    assert instructor.submit_form(**as_shown(preview, public_share=35)).status_code == 409
    assert instructor.patch("/challenges/apple_orchard", published=True).json() == before


def test_a_file_that_is_no_table_is_named_as_such(instructor):
    assert "PDF" in upload(instructor, b"%PDF-1.7 and so on").text
    assert "did not work out" in instructor.page("/admin/")


def test_progress_shows_and_a_lost_worker_makes_no_second_challenge(instructor, monkeypatch):
    path = upload(instructor).wsgi_request.path
    instructor.browser.post(path, {"target": "ripe"})
    assert "Waiting for a worker" in instructor.page(path)
    stalled, stage = jobs.claim("builds"), building.stage

    def overtaken(*arguments):
        monkeypatch.undo()
        assert "Storing the files" in instructor.page(path)
        jobs.release_leases()
        run_jobs()
        return stage(*arguments)

    monkeypatch.setattr(building, "stage", overtaken)
    with pytest.raises(jobs.LeaseLost):
        builds.run_build(stalled)
    assert Challenge.objects.get() == Build.objects.get().challenge


def test_an_upload_is_its_instructors_alone(preview):
    other, build = Person("other", is_staff=True), Build.objects.get()
    assert other.browser.get(build.get_absolute_url()).status_code == 404
    assert other.get(f"/builds/{build.pk}").status_code == 404


def test_a_build_is_found_in_the_moment_that_its_challenge_appears(
    preview, instructor, monkeypatch
):
    monkeypatch.setattr("challenges.access.instructed_challenge_ids", lambda viewer: [])
    assert instructor.get(f"/builds/{Build.objects.get().pk}").status_code == 200


def test_the_api_does_the_same(instructor, student):
    def create(person, **fields):
        form = {"file": SimpleUploadedFile("t.csv", orchard()), "slug": "apples"} | fields
        response = person.api.post("/api/v1/challenges", form)
        run_jobs()
        return (
            person.get(f"/builds/{response.json()['id']}").json()
            if response.status_code == 202
            else response
        )

    assert create(student, target="ripe").status_code == 403
    assert "weight" in create(instructor, target="unknown")["message"]
    build = create(instructor, target="ripe", drop=["colour"])
    assert (build["status"], build["slug"]) == ("done", "apples")
    assert [c["name"] for c in build["preview"]["columns"] if c["suspicion"]] == ["crate"]
    assert header(student, "apples") == "id,weight,ripe"
    assert "already exists" in create(instructor, target="ripe").json()["detail"]
