"""Importing a roster through its pages, as an instructor does."""

from django.core.files.uploadedfile import SimpleUploadedFile

PEOPLE = "/courses/ml/people/"
ROSTER = (
    "Student ID,Name,Email,Login,Section\n"
    '0011,"One, Alpha",alpha@example.edu,a1,A\n'
    '0022,"Two, Beta",beta@example.edu,b2,B\n'
)


def preview(instructor, text):
    file = SimpleUploadedFile("roster.csv", text.encode())
    return instructor.browser.post(f"{PEOPLE}roster/", {"file": file}, follow=True)


def confirm(instructor, shown, **choices):
    form = {"roster": shown.context["signed"], "fingerprint": shown.context["plan"].fingerprint}
    return instructor.browser.post(f"{PEOPLE}roster/", form | choices, follow=True)


def load(instructor, text=ROSTER, **choices):
    return confirm(instructor, preview(instructor, text), **choices)
