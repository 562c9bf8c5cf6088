from datetime import timedelta
from decimal import Decimal
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from PIL import Image

from heldout.courses import regrade_requests
from heldout.courses.models import Handin, Picture, RegradeRequest
from tests.courses import RIGHT, hand_in, make_assignment, own_mark, staff_cells

ESSAY = "/a/lab/parts/essay/"


def picture(kind="PNG"):
    Image.new("RGB", (4, 4)).save(written := BytesIO(), kind)
    return written.getvalue()


def write(person, text="It overfits.", pictures=(), **more):
    files = [SimpleUploadedFile("plot.png", each) for each in pictures]
    fields = {"text": text, "pictures": files, **more}
    return person.browser.post(f"{ESSAY}answer/", fields, follow=True)


def give(lab, person, slug, points, **more):
    part = lab.parts.get(slug=slug)
    enrolment = lab.course.enrolments.get(user=person.user)
    part.marks.create(enrolment=enrolment, points=points, handin=part.handins.last(), **more)


def release(lab):
    lab.released_at = timezone.now()
    lab.save()


def test_an_answer_keeps_its_text_as_text_and_its_pictures(lab, student, assistant, rival):
    write(student, "A *deep* tree <script>alert(1)</script>", [picture(), picture("JPEG")])
    page = assistant.page(Handin.objects.get().get_absolute_url())
    assert "<em>deep</em>" in page
    assert "<script>alert" not in page
    addresses = [each.get_absolute_url() for each in Picture.objects.all()]
    types = [assistant.browser.get(address)["Content-Type"] for address in addresses]
    assert types == ["image/png", "image/jpeg"]
    assert rival.browser.get(addresses[0]).status_code == 404


def test_a_new_answer_can_keep_only_ones_own_pictures(lab, student, rival):
    write(student, pictures=[picture(), picture("GIF")])
    kept = Picture.objects.last().pk
    write(student, "Better.", keep=kept)
    write(rival, "Mine.", keep=kept)
    pictures = [
        [p.media_type for p in each.pictures.all()] for each in Handin.objects.order_by("pk")
    ]
    assert pictures[1:] == [["image/gif"], []]


@pytest.mark.parametrize(
    ("pictures", "cause"),
    [([b"<svg onload='x()'/>"], "Picture 1 is no PNG"), ([picture()] * 6, "at most 5 pictures")],
)
def test_a_refused_answer_is_still_in_the_form(lab, student, pictures, cause):
    page = write(student, "An hour of work", pictures).text
    assert cause in page
    assert "An hour of work" in page
    assert not Handin.objects.exists()


def test_the_api_takes_a_text_file_or_a_picture(lab, student):
    sent = hand_in(student, "Überanpassung\r\n".encode("cp1252"), "essay", name="answer.txt")
    assert (sent["status"], sent["points"]) == ("received", None)
    assert "Überanpassung" in student.page(ESSAY)
    assert hand_in(student, picture(), "essay", name="plot.png")["status"] == "received"


def test_marks_and_overrides_wait_for_the_release(lab, student):
    write(student)
    hand_in(student, RIGHT)
    give(lab, student, "essay", Decimal("1.5"), comment="Name the variance.")
    give(lab, student, "demo", 1)
    give(lab, student, "code", 0, is_override=True, comment="Copied.")
    slugs = ("essay", "demo", "code")
    assert [own_mark(student, slug)[1] for slug in slugs] == [None, None, 4]
    assert "variance" not in student.page(ESSAY)
    release(lab)
    assert [own_mark(student, slug)[1] for slug in slugs] == [1.5, 1, 0]
    assert "Name the variance." in student.page(ESSAY)


def test_an_override_can_be_taken_back(lab, student):
    hand_in(student, RIGHT)
    give(lab, student, "code", 0, is_override=True, comment="Copied.")
    give(lab, student, "code", None, is_override=True, comment="It was not.")
    assert staff_cells(lab, student)["code"].points == 4


def test_a_newer_answer_is_marked_again_and_bears_its_own_penalty(wait, course, student):
    due = timezone.now()
    lab = make_assignment(course, due_at=due, daily_penalty=25, cutoff_at=due + timedelta(days=1))
    write(student)
    give(lab, student, "essay", 1)
    wait(hours=2)
    assert "loses 25%" in student.page(ESSAY)
    write(student, "Better.")
    assert staff_cells(lab, student)["essay"].points is None
    give(lab, student, "essay", 2)
    wait(days=2)
    write(student, "Too late.")
    assert staff_cells(lab, student)["essay"].points == Decimal("1.5")


def test_a_checkoff_that_nobody_entered_is_no_zero(wait, lab, student):
    wait(days=9)
    cells = staff_cells(lab, student)
    assert (cells["demo"].points, cells["essay"].points) == (None, 0)


def test_a_regrade_request_is_open_until_it_is_answered(lab, student, rival, assistant):
    def ask(text):
        return student.submit_form(f"{ESSAY}regrade-request/", text=text).text

    assert "No answer yet" in ask("Look at the second plot.")
    assert "still open" in ask("And the third.")
    regrade_requests.reply(RegradeRequest.objects.get(), "Half a point more.", assistant.user)
    assert "Half a point more." in student.page(ESSAY)
    assert "second plot" not in rival.page(ESSAY)
    assert "No answer yet" in ask("And the third.")
