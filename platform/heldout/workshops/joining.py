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
from heldout.accounts.join_codes import AS_CODE, AS_TYPED
from heldout.accounts.models import User
from heldout.workshops import guests


class NicknameForm(forms.Form):
    nickname = forms.CharField(
        max_length=150, widget=forms.TextInput(AS_TYPED | {"autofocus": True, "dir": "auto"})
    )
    form_key = forms.CharField(
        required=False, max_length=64, widget=forms.HiddenInput, initial=secrets.token_urlsafe
    )

    def clean_nickname(self) -> str:
        return clean_name(self.cleaned_data["nickname"])


class ReturnForm(forms.Form):
    known_as = forms.CharField(
        label="Your nickname", max_length=150, widget=forms.TextInput(AS_TYPED | {"dir": "auto"})
    )
    personal_code = forms.CharField(max_length=20, widget=forms.TextInput(AS_CODE))


@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    cohort = _find(token)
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


def _find(token: str) -> Cohort:
    if cohort := Cohort.objects.filter(workshop__isnull=False, join_token=token).first():
        return cohort
    raise NotFound("No workshop has that code. Compare it with the one on the projector.")
