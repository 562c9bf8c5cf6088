from datetime import UTC, datetime, timedelta

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from challenges.models import Build, Challenge
from heldout.courses.authoring.readiness import Readiness, readiness_of, warnings_of
from heldout.courses.models import Assignment
from heldout.courses.work.preparing import set_exercise
from tests.admin_forms import OpenForm, admin_path
from tests.courses import EXERCISE, RIGHT, hand_in, make_assignment, own_mark
from tests.toy import make_toy, run_jobs

NEW = "/admin/courses/assignment/add/"
DUE = datetime(2040, 5, 1, 17, tzinfo=UTC)
BROKEN = EXERCISE.replace(b"number + number", b"1 / 0")
READER = b'FILES = ["factor.txt"]\n' + EXERCISE.replace(
    b"number + number", b"number * int(open('factor.txt').read())"
)


def test_the_built_in_lab_needs_only_a_due_date(course, instructor, student):
    form = OpenForm(instructor, f"{NEW}?course={course.pk}")
    assert "Making its challenge" in form.save(due_at="2040-05-01T17:00", work=False)
    run_jobs()

    lab = course.assignments.get()
    assert (lab.published, lab.due_at) == (True, DUE)
    for part in lab.parts.all():
        assert (readiness_of(part), list(warnings_of(part))) == (Readiness(), []), part
    copies = Challenge.objects.values_list(
        "cohort", "series", "board_shows", "reveal_at_close", "published", "closes_at"
    )
    cutoff = DUE + timedelta(minutes=15)
    assert list(copies) == [(course.cohort_id, lab.pk, "pseudonyms", False, True, cutoff)] * 2
    assert len(student.get(f"/assignments/{lab.slug}").json()["parts"]) == 9


def test_a_start_says_what_it_lacks(course, instructor):
    form = OpenForm(instructor, f"{NEW}?course={course.pk}")
    for start in ("blank", "copy", "zip"):
        assert "That start needs this" in form.save(start=start)
    assert "no zip archive" in form.save(start="zip", zip=b"PK")
    assert "has passed" in form.save(start="blank", title="Week 1", due_at="2001-01-01T10:00")
    assert not Assignment.objects.exists()

    assert "is a draft" in form.save(start="blank", title="Week 1", due_at="2040-05-01T17:00")
    assert Assignment.objects.values_list("slug", "due_at").get() == ("week-1", DUE)


def test_a_copy_has_its_own_challenge_and_seeds_and_no_work(lab, instructor, student):
    hand_in(student, RIGHT)
    page = OpenForm(instructor, f"{NEW}?original={lab.pk}").save(course=lab.course_id)

    copy = Assignment.objects.exclude(pk=lab.pk).get()
    assert (copy.slug, copy.published) == ("ml-lab", False)
    assert "same hidden rows as its original" in page
    assert copy.parts.get(slug="race").challenge.series == copy.pk
    assert not {p.seed for p in copy.parts.all()} & {p.seed for p in lab.parts.all()}
    assert not copy.parts.get(slug="code").handins.exists()


def test_dates_and_sections_reach_its_challenges(lab, instructor, student):
    lab.course.enrolments.filter(user=student.user).update(section="Tuesday")
    form = OpenForm(instructor, admin_path(lab))
    tuesday = form.name_of("Tuesday")
    form.save(due_at="2040-05-01T17:00", grace_minutes=0, **{tuesday: "2040-05-03T17:00"})

    challenge = Challenge.objects.get()
    assert challenge.closes_at == DUE
    assert challenge.teams.get(members__user=student.user).deadline == DUE + timedelta(days=2)

    OpenForm(instructor, admin_path(lab)).save(**{tuesday: ""})
    assert Challenge.objects.get().teams.get(members__user=student.user).deadline == DUE


def test_dates_lower_no_mark_unless_that_is_meant(lab, instructor, student):
    hand_in(student, RIGHT)
    form = OpenForm(instructor, admin_path(lab))
    assert "lower the marks of 1 student" in form.save(due_at="2020-05-01T17:00")
    assert own_mark(student, "code") == ("graded", 4)
    form.save(due_at="2020-05-01T17:00", lower_marks="on")
    assert own_mark(student, "code") == ("missing", 0)


def test_a_form_that_lay_open_undoes_nothing(lab, instructor):
    form = OpenForm(instructor, admin_path(lab))
    released_at = timezone.now()
    Assignment.objects.update(released_at=released_at, due_at=DUE, grace_minutes=1)

    form.save(title="Renamed")

    saved = Assignment.objects.values_list("title", "released_at", "due_at", "grace_minutes").get()
    assert saved == ("Renamed", released_at, DUE, 1)


def test_dates_that_do_not_fit_come_back_with_the_reason(lab, instructor):
    form = OpenForm(instructor, admin_path(lab))
    assert "set a cut-off" in form.save(daily_penalty=10)
    assert "Set a due date" in form.save(due_at="")
    assert "before it opens" in form.save(opens_at="2050-01-01T00:00")
    assert Assignment.objects.values_list("daily_penalty", "opens_at").get() == (0, None)


def test_publishing_waits_only_for_what_would_stop_students(course, instructor):
    draft = make_assignment(course, published=False)
    draft.parts.get(slug="race").steps.all().delete()
    part = draft.parts.create(slug="new", title="New", kind="exercise", points=1)
    set_exercise(part, BROKEN)
    run_jobs()
    form = OpenForm(instructor, admin_path(draft))

    assert "could hand nothing in for “New”" in form.save(published="on")
    assert not Assignment.objects.get().published

    set_exercise(part, EXERCISE)
    assert "no steps" in form.save(published="on", work=False)
    assert Assignment.objects.get().published
    assert Challenge.objects.get().published


def test_a_new_handout_reaches_the_exercises_that_read_it(lab, instructor, student):
    def send(**fields):
        instructor.browser.post(admin_path(lab, "handouts"), fields)
        run_jobs()
        return instructor.page(admin_path(lab))

    hand_in(student, RIGHT)
    set_exercise(lab.parts.get(slug="code"), READER)
    run_jobs()
    assert "file was refused" in instructor.page(admin_path(lab))

    assert "file was refused" not in send(file=SimpleUploadedFile("factor.txt", b"2"))
    assert own_mark(student, "code") == ("graded", 4)
    send(file=SimpleUploadedFile("FACTOR.txt", b"3"))
    assert own_mark(student, "code") == ("graded", 0)

    assert "“Code” reads “factor.txt”" in send(remove="factor.txt")
    assert "hidden file" in send(file=SimpleUploadedFile(".hidden", b"x"))
    send(file=SimpleUploadedFile("notes.txt", b"x"))
    send(remove="notes.txt")
    assert [handout.name for handout in lab.handouts.all()] == ["factor.txt"]


def test_deleting_takes_its_challenges_and_what_is_being_built(lab, instructor):
    kept = make_toy(owner=instructor.user)
    adding = OpenForm(instructor, admin_path(lab, "parts/add/challenge"))
    adding.save(title="More", slug="more", original=kept.pk, work=False)

    assert "5 parts" in instructor.page(admin_path(lab, "delete"))
    instructor.submit_form(admin_path(lab, "delete"))

    assert list(Challenge.objects.all()) == [kept]
    assert (Build.objects.count(), Assignment.objects.count()) == (0, 0)
