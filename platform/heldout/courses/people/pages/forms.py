from django import forms

from heldout.courses.people.identifying import Details
from heldout.courses.people.roster.cells import LONGEST, tidy
from heldout.courses.people.staff import ROLES


class _Text(forms.CharField):
    """Tidied as a roster's cells are, so that the two compare."""

    def to_python(self, value: object) -> str:
        return tidy(super().to_python(value) or "")


def _text(name: str, label: str, *, required: bool = False) -> _Text:
    widget = forms.TextInput({"dir": "auto", "autocomplete": "off"})
    return _Text(label=label, max_length=LONGEST[name], required=required, widget=widget)


class JoinForm(forms.Form):
    name = _text("name", "Your full name", required=True)
    student_id = _text("student_id", "Your student ID, if you have one")


class StudentForm(forms.Form):
    name = _text("name", "Name", required=True)
    student_id = _text("student_id", "Student ID")
    email = _text("email", "Email")
    login = _text("login", "University login")
    section = _text("section", "Section")
    canvas_id = _text("canvas_id", "Canvas ID")

    def clean_email(self) -> str:
        email: str = self.cleaned_data["email"]
        if email and (email.count("@") != 1 or " " in email):
            raise forms.ValidationError("Give one email address, or none.")
        return email

    def details(self) -> Details:
        return Details(**self.cleaned_data)


class StaffForm(forms.Form):
    username = forms.CharField(max_length=150, widget=forms.TextInput({"autocomplete": "off"}))
    role = forms.ChoiceField(choices=[(role.value, role.label) for role in ROLES])


def number(sent: str) -> int:
    """0, which is nobody's id, for what is none."""
    return int(sent) if sent.isdecimal() and len(sent) < 19 else 0
