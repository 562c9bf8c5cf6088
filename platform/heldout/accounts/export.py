"""A user's own data, as a zip. It holds only what the pages would show them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict

from django.db.models import QuerySet
from pydantic_core import to_json

from challenges import access, files
from challenges.exporting.streams import as_zip, safe_name
from challenges.models import Membership, Submission, Team
from challenges.results import results_of
from heldout.accounts.models import User
from heldout.accounts.sso.identities import identities
from heldout.courses.people.exporting import course_work, enrolments_of

Entry = tuple[str, bytes]


def export_account(user: User) -> Iterator[bytes]:
    return as_zip(_entries(user))


def _entries(user: User) -> Iterator[Entry]:
    yield "account.json", _account(user)
    joined = Team.objects.filter(members__user=user).select_related("challenge__revision")
    teams = [team for team in joined if access.may_read(user, team.challenge)]
    for team in teams:
        folder = f"challenges/{team.challenge.slug}"
        yield f"{folder}/team.json", _team(user, team)
        yield from _uploads(f"{folder}/files", team.submissions.all())
    # To a team that they have left, or a challenge that is closed to them: no results.
    others = Submission.objects.filter(user=user, handin=None).exclude(team__in=teams)
    yield from _uploads("other-files", others)
    yield from course_work(user)


def _account(user: User) -> bytes:
    own = ["username", "nickname", "email", "first_name", "last_name", "date_joined", "last_login"]
    memberships = Membership.objects.filter(user=user).select_related("cohort")
    account = {name: getattr(user, name) for name in own} | {
        "instructor": user.is_staff,
        "admin": user.is_superuser,
        "tokens": list(user.tokens.values("name", "created_at")),
        "memberships": [
            {"of": each.cohort.name, "role": each.role, "nickname": each.nickname}
            for each in memberships
        ],
        "enrolments": enrolments_of(user),
        "single_sign_on": [each.extra_data for each in identities().filter(user=user)],
    }
    return to_json(account, indent=2)


def _team(user: User, team: Team) -> bytes:
    submissions = list(team.submissions.order_by("pk"))
    results = [
        asdict(result) | {"sent_by_you": submission.user_id == user.pk}
        for submission, result in zip(submissions, results_of(submissions), strict=True)
    ]
    about = {"challenge": team.challenge.title, "team": team.name, "deadline": team.deadline}
    return to_json(about | {"submissions": results}, indent=2)


def _uploads(folder: str, submissions: QuerySet[Submission]) -> Iterator[Entry]:
    for pk, filename, stored in submissions.values_list("pk", "filename", "upload"):
        with suppress(FileNotFoundError):  # its challenge was deleted just now
            yield f"{folder}/{pk}-{safe_name(filename)}", files.read(stored)
