import re
from datetime import UTC, datetime, timedelta

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from challenges.authoring.editing import edit_team
from challenges.models import Challenge, Revision, Submission
from tests.toy import make_toy

ADMIN = "/admin/challenges/challenge"
SETTINGS = {"title": "Toy", "slug": "toy", "published": "on", "daily_limit": 20, "final_picks": 2}
SETTINGS |= {
    "accepts": "both",
    "time_limit": 60,
    "cooldown": 0,
    "team_size": 4,
    "board_shows": "names",
}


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
    assert "have been saved" in edited.text
    assert Challenge.objects.get().is_closed


def test_deleting_a_challenge_takes_its_rows_and_files(
    instructor, student, stored_files, django_capture_on_commit_callbacks
):
    toy = make_toy(owner=instructor.user)
    instructor.submit_form(f"{ADMIN}/{toy.pk}/files/", file=b"notes")
    student.score(3)
    student.upload()
    with django_capture_on_commit_callbacks(execute=True):
        instructor.browser.post(f"{ADMIN}/{toy.pk}/delete/", {"post": "yes"})
    assert [model.objects.count() for model in (Challenge, Revision, Submission)] == [0, 0, 0]
    assert stored_files() == set()


def test_an_extension_is_granted_on_the_teams_page(toy, instructor, student):
    instructor.browser.post(f"{ADMIN}/{toy.pk}/close/")
    student.score(30)
    form = {"name": "student", "extended_until_0": "2099-01-01", "extended_until_1": "12:00"}
    form["extra_attempts"] = 0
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


def test_a_draft_is_tried_as_a_student_and_then_published(instructor, student):
    draft = make_toy(owner=instructor.user, published=False)
    assert "Private</a>" in instructor.page("/c/toy/leaderboard/")
    instructor.browser.get(f"{ADMIN}/{draft.pk}/as-student/")
    seen = instructor.page("/c/toy/leaderboard/")
    assert "as a student does" in seen
    assert not [link for link in ("Private</a>", "Edit</a>", "Teach</a>") if link in seen]
    assert instructor.score(30)["public_score"] == 1
    assert student.browser.get("/c/toy/").status_code == 404

    assert "/c/toy/" in instructor.submit_form(f"{ADMIN}/{draft.pk}/publish/").text
    assert student.board() == []
    assert "Edit</a>" in instructor.page("/c/toy/")


def test_extra_files_are_offered_replaced_and_removed(toy, instructor, student):
    def add(name, content):
        file = SimpleUploadedFile(name, content)
        return instructor.submit_form(f"{ADMIN}/{toy.pk}/files/", file=file).text

    assert "hidden file" in add("Thumbs.db", b"x")
    add("größen & MEHR.txt", b"old")
    add("Größen & mehr.txt", b"new")
    add("my plot.svg", b"<svg><script>alert(1)</script></svg>")
    assert "own files" in add("Train.csv", b"x")
    instructor.patch("/challenges/toy", description="![A plot](<my plot.svg>)")

    page = student.page("/c/toy/")
    assert "Größen &amp; mehr.txt</a>" in page
    assert ('<img src="files/my%20plot.svg"' in page, "my plot.svg</a>" in page) == (True, False)
    assert student.get("/challenges/toy/files/Größen & mehr.txt").getvalue() == b"new"
    assert "sandbox" in student.browser.get("/c/toy/files/my plot.svg")["Content-Security-Policy"]

    instructor.submit_form(f"{ADMIN}/{toy.pk}/files/", remove="my plot.svg")
    assert student.get("/challenges/toy").json()["files"][3:] == ["Größen & mehr.txt"]


def test_every_field_has_help(toy, instructor, student):
    submission = student.score(3)["id"]
    team = toy.teams.get(name="student").pk
    own = [
        f"{ADMIN}/{toy.pk}/{name}/" for name in ("change", "scoring", "files", "assistants", "copy")
    ]
    others = [f"team/{team}/change", "team/add", f"submission/{submission}/change"]
    others += ["challenge/add", "challenge/import"]
    for path in own + [f"/admin/challenges/{other}/" for other in others]:
        form = instructor.browser.get(path).context["adminform"].form
        assert [field.name for field in form if not field.help_text] == []
