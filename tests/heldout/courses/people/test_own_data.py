import io
import json
import zipfile

import pytest
from django.utils import timezone
from PIL import Image

from challenges.models import Submission
from heldout.courses.models import Handin
from tests.courses import HALF, hand_in
from tests.people import Person
from tests.rosters import PEOPLE


def export(person):
    sent = b"".join(person.browser.get("/accounts/export/").streaming_content)
    with zipfile.ZipFile(io.BytesIO(sent)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture
def work(lab, student, stored_files):
    Image.new("RGB", (2, 2)).save(picture := io.BytesIO(), "PNG")
    hand_in(student, HALF)
    hand_in(student, picture.getvalue(), "essay", name="plot.png")
    own = lab.course.enrolments.get(user=student.user)
    own.requests.create(part=lab.parts.get(slug="code"), text="Look again")
    return own, picture.getvalue()


def test_the_export_has_their_work_and_nothing_that_is_hidden(lab, work, student, rival):
    own, picture = work
    before = export(student)
    assert {HALF, picture} <= set(before.values())
    assert json.loads(before["account.json"])["enrolments"][0]["name"] == "Student"
    assert json.loads(before["assignments/lab/marks.json"])["parts"][0]["points"] == "2.00"
    assert b"Look again" in before["assignments/lab/regrade-requests.json"]
    assert b"planted" not in b"".join(before.values()).lower()
    own.marks.create(part=lab.parts.get(slug="demo"), points=1, comment="Well shown")
    hand_in(rival, HALF)
    assert export(student) == before
    lab.released_at = timezone.now()
    lab.save()
    assert b"Well shown" in export(student)["assignments/lab/marks.json"]


def test_a_student_can_delete_their_account_only_once_dropped(work, student, instructor):
    assert "instructor to drop you" in student.submit_form("/accounts/delete/", name="student").text
    instructor.submit_form(f"{PEOPLE}{work[0].pk}/", action="drop")
    files = export(student)
    assert (HALF in files.values(), "assignments/lab/marks.json" in files) == (True, False)
    assert "has been deleted" in student.submit_form("/accounts/delete/", name="student").text


def test_an_admin_is_told_what_goes_and_it_does(
    work, course, student, stored_files, django_capture_on_commit_callbacks
):
    admin = Person("admin", is_staff=True, is_superuser=True)
    page = f"/admin/accounts/user/{student.user.pk}/delete/"
    assert "with all hand-ins and marks" in admin.page(page)
    assert len(stored_files()) == 3
    with django_capture_on_commit_callbacks(execute=True):
        admin.browser.post(page, {"post": "yes"})
    assert [each.name for each in course.enrolments.all()] == ["Rival"]
    assert (Handin.objects.count(), Submission.objects.filter(team=None).count()) == (0, 0)
    assert stored_files() == set()
