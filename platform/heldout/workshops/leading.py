"""The instructor's controls for a whole workshop."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from challenges import access
from challenges.address import is_local_only, site_address
from challenges.models import Build, Membership
from challenges.pages.controls import controls
from challenges.refusals import NotAllowed
from heldout.workshops import organising
from heldout.workshops.models import Workshop
from heldout.workshops.room import find_workshop


def workshop_controls(request: HttpRequest, workshop: str) -> HttpResponse:
    found = find_led(request, workshop)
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


@require_POST
def run_again(request: HttpRequest, workshop: str) -> HttpResponse:
    again = organising.run_again(find_led(request, workshop), access.creator(request.user).pk)
    messages.success(request, "This is the next run, with a new code. Open its projector.")
    return redirect("workshop_controls", again.cohort.slug)


def find_led(request: HttpRequest, slug: str) -> Workshop:
    workshop = find_workshop(access.signed_in(request.user), slug)
    if not access.may_lead(request.user, workshop.cohort_id):
        raise NotAllowed("Only this workshop's instructor can do that.")
    return workshop
