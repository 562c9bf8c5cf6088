"""A workshop's pages for its instructor: the controls, and the people."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from challenges import access
from challenges.address import is_local_only, site_address
from challenges.models import Build, Cohort, Membership
from challenges.names import clean_name
from challenges.pages.controls import controls
from challenges.refusals import Conflict, NotAllowed
from challenges.standings import touch_boards
from challenges.teams.forming import lock_cohort
from heldout.workshops import guests, organising
from heldout.workshops.models import Workshop
from heldout.workshops.room import find_workshop

_SWITCHES = ("locked", "members_only")


def workshop_controls(request: HttpRequest, workshop: str) -> HttpResponse:
    found = _find_led(request, workshop)
    builds = list(organising.builds_of(found))
    context = {
        "cohort": found.cohort,
        "address": site_address(request),
        "local_only": is_local_only(request),
        "people": found.cohort.memberships.filter(role=Membership.Role.STUDENT).count(),
        "making": sum(build.is_waiting for build in builds),
        "stopped": [b for b in builds if not b.is_waiting and b.status != Build.Status.DONE],
        "notes": [(b.challenge, note) for b in builds for note in b.report.notes],
    }
    return controls(request, organising.challenges_of(found), "workshops/controls.html", context)


@never_cache
def people(request: HttpRequest, workshop: str) -> HttpResponse:
    cohort = _find_led(request, workshop).cohort
    students = cohort.memberships.filter(role=Membership.Role.STUDENT).select_related("user")
    if request.method != "POST":
        rows = [
            (each, guests.personal_code(each.user) if each.user.is_guest else "")
            for each in students.order_by("nickname_key")
        ]
        return render(request, "workshops/people.html", {"cohort": cohort, "people": rows})
    for membership in students:
        if str(membership.pk) == request.POST.get("person"):
            _change_person(request, membership)
    _switch(
        cohort, {name: request.POST[name] == "yes" for name in _SWITCHES if name in request.POST}
    )
    return redirect(request.path)


@require_POST
def run_again(request: HttpRequest, workshop: str) -> HttpResponse:
    again = organising.run_again(_find_led(request, workshop), access.creator(request.user).pk)
    messages.success(request, "This is the next run, with a new code. Open its projector.")
    return redirect("workshop_controls", again.cohort.slug)


def _find_led(request: HttpRequest, slug: str) -> Workshop:
    workshop = find_workshop(access.signed_in(request.user), slug)
    if not access.may_lead(request.user, workshop.cohort_id):
        raise NotAllowed("Only this workshop's instructor can do that.")
    return workshop


def _change_person(request: HttpRequest, membership: Membership) -> None:
    try:
        if "remove" in request.POST:
            guests.remove(membership, str(request.user))
        else:
            nickname = clean_name(request.POST.get("nickname", ""))
            guests.rename(membership, nickname, str(request.user))
    except Conflict as refusal:
        messages.error(request, str(refusal))
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))


@transaction.atomic
def _switch(cohort: Cohort, switches: dict[str, bool]) -> None:
    for challenge in lock_cohort(cohort.pk):
        touch_boards(challenge)  # whose cached copies hold the cohort
    Cohort.objects.filter(pk=cohort.pk).update(**switches)
