"""The pages that let people in."""

import secrets
from typing import cast

from django import forms
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from challenges import access
from challenges.models import Cohort, Team
from challenges.names import clean_name, look_alike_key
from challenges.refusals import Conflict, NotFound, OverLimit
from challenges.teams.cohorts import join_cohort
from heldout.accounts import throttle
from heldout.accounts.models import User
from heldout.workshops import guests

_AS_TYPED = {"autocomplete": "off", "autocorrect": "off", "spellcheck": "false"}
_CODE = _AS_TYPED | {"autocapitalize": "characters", "class": "code"}


class CodeForm(forms.Form):
    code = forms.CharField(
        label="Join code", max_length=20, widget=forms.TextInput(_CODE | {"autofocus": True})
    )


class NicknameForm(forms.Form):
    nickname = forms.CharField(
        max_length=150, widget=forms.TextInput(_AS_TYPED | {"autofocus": True, "dir": "auto"})
    )
    form_key = forms.CharField(
        required=False, max_length=64, widget=forms.HiddenInput, initial=secrets.token_urlsafe
    )

    def clean_nickname(self) -> str:
        return clean_name(self.cleaned_data["nickname"])


class ReturnForm(forms.Form):
    known_as = forms.CharField(
        label="Your nickname", max_length=150, widget=forms.TextInput(_AS_TYPED | {"dir": "auto"})
    )
    personal_code = forms.CharField(max_length=20, widget=forms.TextInput(_CODE))


def join_by_code(request: HttpRequest, code: str = "") -> HttpResponse:
    """The short address on the projector, or a form for its last part."""
    form = CodeForm({"code": code} if code else request.POST or None)
    status = 200
    if form.is_valid():
        try:
            with throttle.guessing(request, "join_code"):
                cohort = _find(join_code=guests.tidy_code(form.cleaned_data["code"]))
            return redirect(cohort.join_path())
        except (NotFound, OverLimit) as refusal:
            form.add_error("code", str(refusal))
            status = refusal.status
    return render(request, "workshops/code.html", {"form": form}, status=status)


@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    cohort = _find(join_token=token)
    returning = "known_as" in request.POST
    new = NicknameForm(None if returning else request.POST or None)
    # A second device's QR code fills this in.
    back = ReturnForm(request.POST if returning else None, initial=request.GET.dict())
    form, status = back if returning else new, 200
    if access.role(request.user, cohort.pk) and not returning:
        return _onwards(request, cohort)
    if form.is_valid():
        try:
            (_come_back if returning else _come_in)(request, cohort, **form.cleaned_data)
            return _onwards(request, cohort)
        except (Conflict, NotFound, OverLimit) as refusal:
            form.add_error(None, str(refusal))
            status = refusal.status
    context = {"cohort": cohort, "new": new, "back": back}
    context["returning"] = returning or cohort.locked or "known_as" in request.GET
    return render(request, "workshops/join.html", context, status=status)


def _come_in(request: HttpRequest, cohort: Cohort, nickname: str, form_key: str) -> None:
    throttle.limit(request, "join")
    user = cast(User, request.user)
    # A guest belongs to one workshop, whose instructor can look their code up.
    if user.is_authenticated and not user.is_guest:
        join_cohort(user, cohort, nickname)
    else:
        login(request, guests.admit_guest(cohort, nickname, form_key))


def _come_back(request: HttpRequest, cohort: Cohort, known_as: str, personal_code: str) -> None:
    with throttle.guessing(request, "personal_code", f"{cohort.pk}:{look_alike_key(known_as)}"):
        guest = guests.recognise(cohort, known_as, personal_code)
    login(request, guest)


def _onwards(request: HttpRequest, cohort: Cohort) -> HttpResponse:
    invite = request.GET.get("invite", "")
    if Team.objects.filter(challenge__cohort=cohort, invite=invite).exists():
        return redirect(reverse("invitation", args=[invite]))
    return redirect(cohort)


def _find(**key: str) -> Cohort:
    if cohort := Cohort.objects.filter(workshop__isnull=False, **key).first():
        return cohort
    raise NotFound("No workshop has that code. Compare it with the one on the projector.")
