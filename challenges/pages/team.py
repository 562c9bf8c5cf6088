"""A team's own page, and the invitation to join it."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.models import AbstractUser
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone

from challenges import access
from challenges.address import site_address
from challenges.models import Challenge, Cohort, Team
from challenges.names import clean_name
from challenges.refusals import Conflict, NotFound
from challenges.teams import forming


def challenge_team(request: HttpRequest, slug: str) -> HttpResponse:
    challenge = access.find_challenge(access.signed_in(request.user), slug)
    return team_page(request, challenge, "challenges/team.html", {"challenge": challenge})


def team_page(
    request: HttpRequest, challenge: Challenge, template: str, context: dict[str, Any]
) -> HttpResponse:
    user = access.signed_in(request.user)
    if request.method == "POST":
        _change(request, user, challenge)
        return redirect(request.path)
    team = access.find_team(user, challenge)
    fixed = challenge.is_frozen or (team.is_late(timezone.now()) if team else challenge.is_closed)
    if team:
        link = site_address(request) + reverse("invitation", args=[team.invite])
        context |= {"team": team, "members": _names(team), "link": link}
    return render(request, template, context | {"team_size": challenge.team_size, "fixed": fixed})


def invitation(request: HttpRequest, invite: str) -> HttpResponse:
    team = forming.invited_team(invite)
    challenge, cohort = team.challenge, team.challenge.cohort
    if cohort and not access.role(request.user, cohort.pk):
        # A workshop's guests sign in again on its joining page, so they need it even when locked.
        if cohort.kind == Cohort.Kind.WORKSHOP or not cohort.locked:
            return redirect(cohort.join_path(invite=invite))
        access.signed_in(request.user)
        raise NotFound("This invitation is for a course that you are not in. Ask its instructor.")
    user = access.signed_in(request.user)
    if not access.may_enter(user, challenge):
        raise NotFound("This invitation is for a challenge that is not open to you.")
    if request.method == "POST" or access.is_member(user, team):
        try:
            if not access.is_member(user, team):
                forming.join(user, invite)
            messages.success(request, f"You are in the team “{team}”.")
        except Conflict as refusal:
            messages.error(request, str(refusal))
        return redirect(cohort or challenge)
    context = {"team": team, "members": _names(team), "place": cohort or challenge}
    return render(request, "challenges/invitation.html", context)


def _change(request: HttpRequest, user: AbstractUser, challenge: Challenge) -> None:
    try:
        if "leave" in request.POST:
            forming.leave(user, challenge)
        else:
            forming.rename(user, challenge, clean_name(request.POST.get("name", "")))
    except Conflict as refusal:
        messages.error(request, str(refusal))
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))


def _names(team: Team) -> list[str]:
    members = team.members.select_related("user").order_by("pk")
    return [forming.known_as(member.user, team.challenge) for member in members]
