"""The page that turns a short code into the way into a workshop or a course."""

import unicodedata

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from challenges.models import Cohort
from challenges.refusals import NotFound, OverLimit
from heldout.accounts import throttle

AS_TYPED = {"autocomplete": "off", "autocorrect": "off", "spellcheck": "false"}
AS_CODE = AS_TYPED | {"autocapitalize": "characters", "class": "code"}


class CodeForm(forms.Form):
    code = forms.CharField(
        label="Join code", max_length=20, widget=forms.TextInput(AS_CODE | {"autofocus": True})
    )


def join_by_code(request: HttpRequest, code: str = "") -> HttpResponse:
    """The short address on the projector, or a form for its last part."""
    form = CodeForm({"code": code} if code else request.POST or None)
    status = 200
    if form.is_valid():
        try:
            with throttle.guessing(request, "join_code"):
                cohort = _find(tidy_code(form.cleaned_data["code"]))
            return redirect(cohort.join_path())
        except (NotFound, OverLimit) as refusal:
            form.add_error("code", str(refusal))
            status = refusal.status
    return render(request, "account/join_code.html", {"form": form}, status=status)


def tidy_code(typed: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed))).upper()


def _find(code: str) -> Cohort:
    if cohort := Cohort.objects.filter(join_code=code).first():
        return cohort
    raise NotFound("No workshop or course has that code. Compare it with the one you were given.")
