"""Who may see and do what. Pages, API and admin find everything through these functions.

What someone may not know of is "not found", so that a refusal tells them nothing.
"""

from django.contrib.auth.models import AbstractUser, AnonymousUser
from django.db.models import Q, QuerySet
from django.db.models.fields.files import FieldFile

from challenges.models import (
    Assistantship,
    Board,
    Build,
    Challenge,
    Member,
    Membership,
    Submission,
    Team,
)
from challenges.refusals import NotAllowed, NotFound, NotSignedIn

Viewer = AbstractUser | AnonymousUser


def signed_in(viewer: Viewer) -> AbstractUser:
    if isinstance(viewer, AnonymousUser):
        raise NotSignedIn("Sign in first. For the API, send 'Authorization: Bearer TOKEN'.")
    return viewer


def may_create(viewer: Viewer) -> bool:
    return viewer.is_staff


def may_teach(viewer: Viewer) -> bool:
    """Whether admin has anything for them. An assistant need not be staff."""
    return viewer.is_active and (
        may_create(viewer) or Assistantship.objects.filter(user_id=viewer.pk).exists()
    )


def may_manage(viewer: Viewer, challenge: Challenge) -> bool:
    """To delete a challenge, and to choose its assistants."""
    return viewer.is_superuser or (
        viewer.is_staff
        and (
            challenge.owner_id == viewer.pk
            or _role(viewer, challenge) == Membership.Role.INSTRUCTOR
        )
    )


def may_instruct(viewer: Viewer, challenge: Challenge) -> bool:
    if viewer.pk is None:
        return False
    return may_manage(viewer, challenge) or any(
        assistant.user_id == viewer.pk for assistant in challenge.assistantships.all()
    )


def may_read(viewer: Viewer, challenge: Challenge) -> bool:
    """Whoever may read a challenge may also enter it, once signed in."""
    if challenge.is_launched and (challenge.cohort_id is None or _role(viewer, challenge)):
        return True
    return may_instruct(viewer, challenge)


def may_see_private_board(viewer: Viewer, challenge: Challenge) -> bool:
    return challenge.is_revealed or may_instruct(viewer, challenge)


def _role(viewer: Viewer, challenge: Challenge) -> str | None:
    if challenge.cohort_id is None or viewer.pk is None:
        return None
    memberships = Membership.objects.filter(cohort_id=challenge.cohort_id, user_id=viewer.pk)
    return memberships.values_list("role", flat=True).first()


def readable_challenges(viewer: Viewer) -> list[Challenge]:
    challenges = Challenge.objects.select_related("revision").prefetch_related("assistantships")
    return [challenge for challenge in challenges if may_read(viewer, challenge)]


def instructed_challenge_ids(viewer: Viewer) -> list[int]:
    challenges = Challenge.objects.only("owner", "cohort").prefetch_related("assistantships")
    return [challenge.pk for challenge in challenges if may_instruct(viewer, challenge)]


def visible_builds(viewer: Viewer) -> QuerySet[Build]:
    """Those of their challenges, and those that make one for them."""
    if viewer.is_superuser:
        return Build.objects.all()
    visible = Q(challenge__in=instructed_challenge_ids(viewer))
    if may_create(viewer):
        # Its challenge may appear at any moment, and so be missing from the ids above.
        visible |= Q(owner_id=viewer.pk) & ~Q(kind=Build.Kind.REVISE)
    return Build.objects.filter(visible)


def find_build(viewer: Viewer, build_id: int) -> Build:
    if build := visible_builds(signed_in(viewer)).filter(pk=build_id).first():
        return build
    raise NotFound(f"You have no build {build_id}.")


def creator(viewer: Viewer) -> AbstractUser:
    if not may_create(user := signed_in(viewer)):
        raise NotAllowed("Only instructors can create challenges.")
    return user


def find_challenge(viewer: Viewer, slug: str) -> Challenge:
    for challenge in Challenge.objects.select_related("revision").filter(slug=slug):
        if may_read(viewer, challenge):
            return challenge
    raise _no_challenge(slug)


def _no_challenge(slug: str) -> NotFound:
    return NotFound(f"There is no challenge “{slug}”, or it is not open to you.")


def find_instructed_challenge(viewer: Viewer, slug: str) -> Challenge:
    challenge = find_challenge(signed_in(viewer), slug)
    if not may_instruct(viewer, challenge):
        raise NotAllowed("Only this challenge's instructors can do that.")
    return challenge


def find_download(viewer: Viewer, slug: str, name: str) -> FieldFile:
    downloads = find_challenge(viewer, slug).downloads
    if name not in downloads:
        raise NotFound(f"There is no file “{name}”. The files are {', '.join(downloads)}.")
    return downloads[name]


def find_board(viewer: Viewer, slug: str, kind: Board.Kind) -> Board:
    board = Board.current(slug, kind)
    if board is None or not may_read(viewer, board.challenge):
        raise _no_challenge(slug)
    if kind == Board.Kind.PRIVATE and not may_see_private_board(viewer, board.challenge):
        raise NotAllowed("The private board stays hidden until the instructor reveals it.")
    return board


def find_team(viewer: Viewer, challenge: Challenge) -> Team | None:
    if viewer.pk is None:
        return None
    return challenge.teams.filter(members__challenge=challenge, members__user_id=viewer.pk).first()


def find_submission(viewer: Viewer, submission_id: int) -> Submission:
    """For its team and its challenge's instructors."""
    user = signed_in(viewer)
    with_challenge = Submission.objects.select_related("team__challenge__revision")
    for submission in with_challenge.filter(pk=submission_id):
        challenge = submission.team.challenge
        is_own = is_member(user, submission.team) and may_read(user, challenge)
        if is_own or may_instruct(user, challenge):
            return submission
    raise NotFound(f"You have no submission {submission_id}.")


def is_member(user: AbstractUser, team: Team) -> bool:
    return Member.objects.filter(team=team, user_id=user.pk).exists()
