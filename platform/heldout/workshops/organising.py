"""Setting a workshop up, running it again, and clearing it away."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from challenges.authoring.ordering import place_copy
from challenges.authoring.settings import free_slug
from challenges.models import Build, Challenge, Cohort
from challenges.refusals import Conflict
from challenges.teams.cohorts import create_cohort
from challenges.teams.forming import lock_cohort
from heldout.accounts.deletion import delete_account, people_of
from heldout.workshops.models import Workshop

ROOM_RULES = {"daily_limit": None, "cooldown": 30, "reveal_at_close": False}


@transaction.atomic
def create_workshop(
    instructor_id: int,
    name: str,
    originals: Sequence[Challenge],
    minutes: int | None,
    settings: Mapping[str, Any],
) -> Workshop:
    """It gets copies of the challenges, which a worker makes, and they wait for the start."""
    cohort = create_cohort(Cohort.Kind.WORKSHOP, name, instructor_id)
    time_left = timedelta(minutes=minutes) if minutes else None
    for original in originals:
        # A copy of a copy is named after the first, so that addresses do not grow.
        own = original.slug.removeprefix(f"{original.cohort.slug}-" if original.cohort else "")
        address = {"slug": free_slug(Challenge, f"{cohort.slug}-{own}")}
        place_copy(original, instructor_id, {**settings, **address}, cohort.pk, time_left)
    return Workshop.objects.create(cohort=cohort, minutes=minutes)


@transaction.atomic
def run_again(workshop: Workshop, instructor_id: int) -> Workshop:
    """The next group gets a code and challenges of its own. This one's results stay."""
    if builds_of(workshop).filter(status__in=Build.WAITING).exists():
        raise Conflict("Its challenges are still being made. Try again in a moment.")
    cohort = workshop.cohort
    again = create_workshop(
        instructor_id, cohort.name, challenges_of(workshop), workshop.minutes, {}
    )
    again.cohort.members_only = cohort.members_only
    again.cohort.save()
    return again


@transaction.atomic
def delete_workshop(workshop: Workshop) -> None:
    lock_cohort(workshop.cohort_id)
    builds_of(workshop).delete()
    guests = [user for user in people_of(workshop.cohort) if user.is_guest]
    workshop.cohort.challenge_set.all().delete()
    for guest in guests:
        delete_account(guest)
    workshop.cohort.delete()


def challenges_of(workshop: Workshop) -> list[Challenge]:
    return list(workshop.cohort.challenge_set.select_related("revision"))


def builds_of(workshop: Workshop) -> QuerySet[Build]:
    return Build.objects.filter(order_json__cohort_id=workshop.cohort_id)
