"""Deleting an account, whether its user, an admin or the end of its workshop asks for that."""

from collections.abc import Collection

from django.contrib.admin.models import LogEntry
from django.db import transaction
from django.db.models import Q, QuerySet

from challenges.erasing.entrant import erase_entrant
from challenges.models import Cohort, Departure, Member
from challenges.refusals import Conflict
from heldout.accounts.models import User


@transaction.atomic
def delete_account(user: User) -> None:
    if user.is_superuser:
        # Or two admins could leave at once, each counting on the other.
        list(_admins().select_for_update(no_key=True).order_by("pk"))
    check_deletable([user])
    names = erase_entrant(user)
    LogEntry.objects.filter(
        Q(content_type__model="user", object_id=str(user.pk))
        | Q(content_type__model="team", object_repr__in=names)
    ).delete()
    User.objects.filter(pk=user.pk).delete()


def check_deletable(users: Collection[User]) -> None:
    others = _admins().exclude(pk__in=[user.pk for user in users])
    if any(user.is_superuser for user in users) and not others.exists():
        raise Conflict("The site would be left without an admin. Make someone else one first.")


def people_of(cohort: Cohort) -> QuerySet[User]:
    """With those who were removed from it, of whom only its teams still know."""
    return User.objects.filter(
        Q(pk__in=cohort.memberships.values("user"))
        | Q(pk__in=Member.objects.filter(challenge__cohort=cohort).values("user"))
        | Q(pk__in=Departure.objects.filter(team__challenge__cohort=cohort).values("user"))
    )


def _admins() -> QuerySet[User]:
    return User.objects.filter(is_superuser=True, is_staff=True, is_active=True)
