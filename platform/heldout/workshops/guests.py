"""Guests have a nickname and no password. A personal code lets them in again."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from challenges.models import Cohort, Membership
from challenges.models.cohort import CODE_LENGTH, CODE_LETTERS
from challenges.names import look_alike_key
from challenges.refusals import Conflict, NotFound
from challenges.teams import cohorts
from challenges.teams.forming import lock_cohort
from heldout.accounts.join_codes import tidy_code
from heldout.accounts.models import User

_REPEAT_WITHIN = timedelta(minutes=2)


@transaction.atomic
def admit_guest(cohort: Cohort, nickname: str, form_key: str = "") -> User:
    """The same form sent twice gives the same guest, since its first answer may have been lost."""
    origin = f"{cohort.pk}:{nickname}:{form_key or secrets.token_hex()}"
    username = f"guest-{salted_hmac('heldout.guest', origin, algorithm='sha256').hexdigest()[:16]}"
    lock_cohort(cohort.pk)
    just_now = timezone.now() - _REPEAT_WITHIN
    if same := User.objects.filter(
        username=username, is_active=True, date_joined__gt=just_now
    ).first():
        return same
    if User.objects.filter(username=username).exists():
        raise Conflict("This form has been used. Reload the page, or carry on with your code.")
    guest = User(username=username, nickname=nickname)
    guest.set_unusable_password()
    guest.save()
    cohorts.join_cohort(guest, cohort, nickname)
    return guest


def personal_code(guest: User) -> str:
    """Worked out and not stored, so that the instructor can tell it to someone who lost it."""
    digest = salted_hmac("heldout.personal_code", guest.username, algorithm="sha256").digest()
    return "".join(CODE_LETTERS[byte % len(CODE_LETTERS)] for byte in digest[:CODE_LENGTH])


def recognise(cohort: Cohort, nickname: str, code: str) -> User:
    for membership in cohort.memberships.filter(nickname_key=look_alike_key(nickname)):
        guest = membership.user
        if guest.is_guest and constant_time_compare(personal_code(guest), tidy_code(code)):
            return guest
    raise NotFound(
        "That nickname and code do not belong together. The instructor can look yours up."
    )


@transaction.atomic
def rename(membership: Membership, nickname: str, by: str) -> None:
    cohorts.rename_member(membership, nickname, by)
    if membership.user.is_guest:
        User.objects.filter(pk=membership.user_id).update(nickname=nickname)


@transaction.atomic
def remove(membership: Membership, by: str) -> None:
    cohorts.remove_member(membership, by)
    if membership.user.is_guest:  # which signs them out, and stops their tokens
        User.objects.filter(pk=membership.user_id).update(is_active=False)
