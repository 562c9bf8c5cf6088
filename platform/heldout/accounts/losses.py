"""What deleting an account would cost, for whoever must confirm it."""

from challenges.erasing.teams import shared_until
from challenges.models import Challenge, Membership, Team
from challenges.refusals import Conflict
from heldout.accounts.models import User
from heldout.courses.models import Enrolment


def losses(user: User) -> list[str]:
    enrolments = Enrolment.objects.filter(user=user).select_related("course__cohort")
    lines = [
        f"In “{each.course}”, the student “{each}” is deleted with all hand-ins and marks."
        for each in enrolments
    ]
    lines += [
        f"In “{team.challenge}”, the team “{team}” {_fate(team, user)}."
        for team in Team.objects.filter(members__user=user).select_related("challenge")
        if team.challenge.is_launched
    ]
    led = Membership.objects.filter(user=user, role=Membership.Role.INSTRUCTOR)
    run = [*Challenge.objects.filter(owner=user, cohort=None), *(each.cohort for each in led)]
    return lines + [f"“{each}” stays, and passes to the site's admins." for each in run]


def check_not_enrolled(user: User) -> None:
    """A student could otherwise destroy graded work, and start again with fresh attempts."""
    if enrolment := Enrolment.objects.filter(user=user, dropped=False).first():
        raise Conflict(
            f"Your graded work in “{enrolment.course}” would go with your account. Ask that "
            "course's instructor to drop you first, or this site's admin to delete the account."
        )


def _fate(team: Team, user: User) -> str:
    if team.members.count() > 1:
        return "carries on and keeps its submissions"
    if shared_until(team, user):
        return "leaves the boards. Only what it sent while others were in it is kept"
    return "is deleted with its submissions and files"
