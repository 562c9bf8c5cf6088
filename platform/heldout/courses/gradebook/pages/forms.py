"""Reading what the gradebook's forms send."""

from decimal import Decimal
from typing import Any

from django import forms
from django.http import HttpRequest

from challenges.refusals import Invalid
from heldout.courses.models import Enrolment, Extension, Mark, Part
from heldout.courses.regrade_requests import LONGEST


class _PointsField(forms.DecimalField):
    def to_python(self, value: Any) -> Any:
        return super().to_python(value and value.replace(",", "."))


class _MarkForm(forms.Form):
    points = _PointsField(min_value=0, max_digits=6, decimal_places=2, required=False)
    comment = forms.CharField(max_length=LONGEST, required=False)
    seen = forms.IntegerField(min_value=0, label="The page’s state (reload it)")
    handin = forms.IntegerField(min_value=1, required=False, label="The answer (reload the page)")


class ExtensionForm(forms.ModelForm[Extension]):
    class Meta:
        model = Extension
        fields = ("due_at", "extra_attempts", "reason")
        widgets = {"due_at": forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")}


def sent_mark(
    request: HttpRequest, part: Part, student: Enrolment, *, override: bool, optional: bool = False
) -> tuple[Mark, int]:
    """Not saved yet, and with the id of the mark that its sender saw."""
    form = _MarkForm(request.POST)
    if not form.is_valid():
        said = (f"{form[name].label}: {errors[0]}" for name, errors in form.errors.items())
        raise Invalid(" ".join(said))
    sent, takes_back = form.cleaned_data, "take_back" in request.POST
    points = None if takes_back else sent["points"]
    if points is None and not (takes_back or optional):
        raise Invalid("Give the points, such as 1.5.")
    mark = Mark(
        part=part,
        enrolment=student,
        is_override=override,
        handin_id=sent["handin"] if part.kind == Part.Kind.WRITTEN and not override else None,
        # "-0" and "0e999999" are zeros too.
        points=None if points is None else points or Decimal(0),
        comment=sent["comment"].replace("\r\n", "\n"),
        by_id=request.user.pk,
    )
    return mark, sent["seen"]
