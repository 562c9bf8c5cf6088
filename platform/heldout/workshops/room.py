"""A workshop's pages for its participants."""

from typing import Any, cast

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from challenges import access
from challenges.address import site_address
from challenges.pages.team import team_page
from challenges.projector.pages import projector
from challenges.refusals import NotFound
from heldout.accounts.models import User
from heldout.workshops.guests import personal_code
from heldout.workshops.models import Workshop
from heldout.workshops.organising import challenges_of


def find_workshop(viewer: access.Viewer, slug: str) -> Workshop:
    for workshop in Workshop.objects.filter(cohort__slug=slug).select_related("cohort"):
        if access.may_visit(viewer, workshop.cohort):
            return workshop
    raise NotFound(f"There is no workshop “{slug}”, or you have not joined it.")


@never_cache
def home(request: HttpRequest, workshop: str) -> HttpResponse:
    found = find_workshop(request.user, workshop)
    challenges = challenges_of(found)
    context: dict[str, Any] = {
        "cohort": found.cohort,
        "challenges": challenges,
        "waiting": not any(challenge.is_launched for challenge in challenges),
    }
    if "HX-Request" in request.headers:
        return render(request, "workshops/parts/challenges.html", context)
    membership = found.cohort.memberships.filter(user_id=request.user.pk or 0).first()
    context["membership"] = membership
    if membership and (guest := cast(User, request.user)).is_guest:
        query = {"known_as": membership.nickname, "personal_code": personal_code(guest)}
        link = found.cohort.join_path(**query)
        context |= {"code": query["personal_code"], "link": site_address(request) + link}
    return render(request, "workshops/home.html", context)


def team(request: HttpRequest, workshop: str) -> HttpResponse:
    found = find_workshop(request.user, workshop)
    if not (challenges := challenges_of(found)):
        return redirect(found)
    running = min(challenges, key=lambda challenge: challenge.is_closed)
    return team_page(request, running, "workshops/team.html", {"cohort": found.cohort})


@require_safe
def workshop_projector(request: HttpRequest, workshop: str) -> HttpResponse:
    found = find_workshop(request.user, workshop)
    return projector(request, challenges_of(found), found.cohort)
