import pytest

from challenges.models import Build, Challenge, Cohort, Submission
from heldout.accounts.models import User
from heldout.courses import regrade_requests
from heldout.courses.models import Assignment, Course, Part
from heldout.courses.work.preparing import set_exercise
from tests.admin_forms import OpenForm, admin_path
from tests.courses import EXERCISE, RIGHT, hand_in, make_course
from tests.people import Person
from tests.toy import make_toy, run_jobs

NEW_COURSE, NEW_ASSIGNMENT = "/admin/courses/course/add/", "/admin/courses/assignment/add/"


def addresses(lab):
    code = lab.parts.get(slug="code")
    pages = {
        lab.course: ["change", "delete"],
        lab: ["change", "export", "handouts", "delete"]
        + [f"parts/add/{kind}" for kind in Part.Kind.values],
        code: ["change", f"source/{code.exercise_id}", "retry", "move", "delete"],
        lab.parts.get(slug="race"): ["change"],
    }
    return [admin_path(row, page) for row, names in pages.items() for page in names]


def test_an_instructor_makes_and_renames_a_course(instructor):
    response = instructor.browser.post(NEW_COURSE, {"name": "Machine learning"})
    course = Course.objects.get()
    assert response.url == "/courses/machine-learning/"
    assert course.cohort.kind == Cohort.Kind.COURSE
    assert "New assignment" in instructor.page(response.url)

    OpenForm(instructor, admin_path(course)).save(name="Statistics")
    assert Cohort.objects.values_list("name", "slug").get() == ("Statistics", "machine-learning")
    assert "Statistics" in instructor.page("/admin/")


def test_only_its_instructors_and_admins_reach_a_course(lab, assistant, student, visitor):
    other = Person("other", is_staff=True)
    staff_assistant = Person("colleague", is_staff=True)
    lab.course.cohort.memberships.create(user=staff_assistant.user, role="assistant")
    admin = Person("admin", is_staff=True, is_superuser=True)

    for path in addresses(lab):
        for method in ("get", "post"):
            for person in (other, staff_assistant):
                assert getattr(person.browser, method)(path).status_code == 404, path
            for person in (assistant, student, visitor):
                assert "/login/" in getattr(person.browser, method)(path).url, path
        assert admin.browser.get(path).status_code in (200, 405), path
    assert lab.parts.count() == 4


def test_another_instructor_can_neither_see_copy_nor_add_to_it(lab):
    other = Person("other", is_staff=True)
    own = make_course(other, "other")
    for path in ("/admin/", "/admin/courses/course/", NEW_ASSIGNMENT):
        assert "The course ml" not in other.page(path)

    form = OpenForm(other, NEW_ASSIGNMENT)
    assert "valid choice" in form.save(course=own.pk, start="copy", original=lab.pk)
    assert "valid choice" in form.save(course=lab.course_id, start="blank", title="Mine")
    assert Assignment.objects.count() == 1


def test_a_challenges_assistant_cannot_create(toy, student):
    toy.assistantships.create(user=student.user)
    for path in (NEW_COURSE, NEW_ASSIGNMENT):
        assert student.browser.post(path, {"name": "Mine"}).status_code == 403
    assert "/admin/courses/" not in student.page("/admin/")


def test_practice_and_stock_views_are_closed_even_to_admins(lab):
    admin = Person("admin", is_staff=True, is_superuser=True)
    practice = Assignment.objects.create(slug="practice", title="Practice", published=True)
    part = practice.parts.create(slug="a", title="A", kind="written", points=1)
    closed = [admin_path(practice), admin_path(part), admin_path(lab, "history")]
    for path in [*closed, "/admin/courses/assignment/", "/admin/courses/part/add/"]:
        assert admin.browser.get(path).status_code == 404, path


@pytest.mark.parametrize("junk", [None, "\0", "9" * 30, "nan", "0001-01-01T00:00", "-1"])
def test_junk_gets_an_answer_and_changes_nothing(lab, instructor, junk):
    def state():
        return list(lab.parts.values()), list(Assignment.objects.values())

    before = state()
    for path in [
        NEW_ASSIGNMENT,
        *(p for p in addresses(lab) if not p.endswith(("delete/", "move/"))),
    ]:
        if path.endswith("export/") or "/source/" in path or "/course/" in path:
            continue
        context = instructor.browser.get(path).context
        names = context["adminform"].form.fields if context else ["file", "remove"]
        data = {name: junk for name in names if name != "title"} if junk else {}
        assert instructor.browser.post(path, data).status_code in (200, 302), path
    assert state() == before


def test_deleting_a_course_says_what_goes_and_takes_it(
    course, instructor, student, stored_files, request, django_capture_on_commit_callbacks
):
    lab = request.getfixturevalue("lab")
    hand_in(student, RIGHT)
    student.send(None, slug="lab-toy")
    kept = make_toy(owner=instructor.user)
    adding = OpenForm(instructor, admin_path(lab, "parts/add/challenge"))
    adding.save(title="More", slug="more", original=kept.pk, work=False)

    asked = instructor.page(admin_path(course, "delete"))
    for loss in ("2 students", "1 assignment", "1 hand-in", "1 challenge, with 1 submission"):
        assert loss in asked
    with django_capture_on_commit_callbacks(execute=True):
        instructor.browser.post(admin_path(course, "delete"))
        run_jobs()
        assert list(Challenge.objects.all()) == [kept]
        kept.delete()

    for model in (Cohort, Assignment, Build, Submission):
        assert not model.objects.exists()
    assert User.objects.filter(pk=student.user.pk).exists()
    assert stored_files() == set()


def test_the_front_page_tells_what_needs_attention(lab, instructor, student):
    assert "“The lab”" not in instructor.page("/admin/")
    sent = hand_in(student, RIGHT)
    Submission.objects.filter(pk=sent["id"]).update(status="failed")
    code = lab.parts.get(slug="code")
    set_exercise(code, EXERCISE.replace(b"number + number", b"1 / 0"))
    run_jobs()
    lab.parts.get(slug="race").steps.filter(baseline="Coin").update(baseline="Gone")
    regrade_requests.ask(code, lab.course.enrolments.first(), "Please look again.")

    concerns = ("file was refused", "no baseline “Gone”", "grade 1 hand-in", "1 open regrade")
    own, others = instructor.page("/admin/"), Person("other", is_staff=True).page("/admin/")
    for concern in concerns:
        assert concern in own
        assert concern not in others
