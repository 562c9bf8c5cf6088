"""The instructor's list of people and teams, and who else may come in."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from challenges.authoring.editing import edit_team
from challenges.models import Cohort, Membership, Team
from challenges.names import clean_name
from challenges.refusals import Conflict
from challenges.standings import touch_boards
from challenges.teams.forming import lock_cohort
from heldout.workshops import guests
from heldout.workshops.leading import find_led

_SWITCHES = ("locked", "members_only")


@never_cache
def people(request: HttpRequest, workshop: str) -> HttpResponse:
    cohort = find_led(request, workshop).cohort
    if request.method == "POST":
        try:
            _change(request, cohort)
        except Conflict as refusal:
            messages.error(request, str(refusal))
        except ValidationError as error:
            messages.error(request, " ".join(error.messages))
        return redirect(request.path)
    students = sorted(_students(cohort), key=lambda each: each.nickname.casefold())
    nicknames = {each.nickname for each in students}
    # A team of one under its member's name is dealt with through that member.
    teams = {
        team.invite: team
        for team in _teams(cohort)
        if team.name not in nicknames or team.disqualified
    }
    context = {
        "cohort": cohort,
        "people": [
            (each, guests.personal_code(each.user) if each.user.is_guest else "")
            for each in students
        ],
        "teams": sorted(teams.values(), key=lambda team: team.name.casefold()),
    }
    return render(request, "workshops/people.html", context)


@transaction.atomic
def _change(request: HttpRequest, cohort: Cohort) -> None:
    sent, by = request.POST, str(request.user)
    for challenge in lock_cohort(cohort.pk):
        touch_boards(challenge)  # whose cached copies hold the cohort
    switches = {name: sent[name] == "yes" for name in _SWITCHES if name in sent}
    Cohort.objects.filter(pk=cohort.pk).update(**switches)
    for person in _students(cohort).filter(pk=_number(sent.get("person", ""))):
        if "remove" in sent:
            guests.remove(person, by)
        else:
            guests.rename(person, clean_name(sent.get("name", "")), by)
    for team in _teams(cohort).filter(pk=_number(sent.get("team", ""))):
        if "disqualified" in sent:
            edit_team(team, {"disqualified": sent["disqualified"] == "yes"}, by)
        else:
            edit_team(team, {"name": clean_name(sent.get("name", ""))}, by)


def _students(cohort: Cohort) -> QuerySet[Membership]:
    return cohort.memberships.filter(role=Membership.Role.STUDENT).select_related("user")


def _teams(cohort: Cohort) -> QuerySet[Team]:
    return Team.objects.filter(challenge__cohort=cohort, is_baseline=False)


def _number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 19 else 0
