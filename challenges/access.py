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
    Cohort,
    Member,
    Membership,
    Submission,
    Team,
)
from challenges.prepared import Slot, prepared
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
    owns = viewer.is_staff and challenge.owner_id == viewer.pk
    return owns or may_lead(viewer, challenge.cohort_id)


def may_instruct(viewer: Viewer, challenge: Challenge) -> bool:
    if viewer.pk is None:
        return False
    return may_manage(viewer, challenge) or any(
        assistant.user_id == viewer.pk for assistant in challenge.assistantships.all()
    )


def may_copy(viewer: Viewer, challenge: Challenge) -> bool:
    """A copy's owner sees its solution. That of a built-in challenge is drawn anew."""
    is_common = bool(challenge.recipe) and challenge.owner_id is None and challenge.is_launched
    is_common = is_common and not challenge.cohort_id and not challenge.has_corrected_solution
    return may_create(viewer) and (is_common or may_instruct(viewer, challenge))


def may_read(viewer: Viewer, challenge: Challenge) -> bool:
    if challenge.is_launched and (not challenge.cohort or may_visit(viewer, challenge.cohort)):
        return True
    return may_instruct(viewer, challenge)


def may_visit(viewer: Viewer, cohort: Cohort) -> bool:
    return not cohort.members_only or viewer.is_superuser or bool(role(viewer, cohort.pk))


def may_enter(user: AbstractUser, challenge: Challenge) -> bool:
    """A cohort's people can form teams before its challenges open."""
    if challenge.cohort_id is None:
        return may_read(user, challenge)
    return bool(role(user, challenge.cohort_id)) or may_instruct(user, challenge)


def students_see(challenge: Challenge, kind: str) -> bool:
    if challenge.board_shows == Challenge.Shows.NOTHING:
        return False
    return kind == Board.Kind.PUBLIC or (kind == Board.Kind.PRIVATE and challenge.is_revealed)


def may_see_board(viewer: Viewer, challenge: Challenge, kind: str) -> bool:
    return students_see(challenge, kind) or may_instruct(viewer, challenge)


def may_lead(viewer: Viewer, cohort_id: int | None) -> bool:
    """To run a cohort, with all of its challenges."""
    return viewer.is_superuser or (
        viewer.is_staff and role(viewer, cohort_id) == Membership.Role.INSTRUCTOR
    )


def role(viewer: Viewer, cohort_id: int | None) -> str | None:
    if cohort_id is None or viewer.pk is None:
        return None
    return _role(cohort_id, viewer.pk).first()


@prepared
def _role(cohort_id: Slot, user_id: Slot) -> QuerySet[Membership, str]:
    memberships = Membership.objects.filter(cohort_id=cohort_id, user_id=user_id)
    return memberships.values_list("role", flat=True)


def readable_challenges(viewer: Viewer) -> list[Challenge]:
    challenges = Challenge.objects.select_related("revision", "cohort").prefetch_related(
        "assistantships"
    )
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
    for challenge in _challenge(slug).all():
        if may_read(viewer, challenge):
            return challenge
    raise _no_challenge(slug)


@prepared
def _challenge(slug: Slot) -> QuerySet[Challenge]:
    return Challenge.objects.select_related("revision", "cohort").filter(slug=slug)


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
    board = find_even_hidden_board(viewer, slug, kind)
    if not may_see_board(viewer, board.challenge, kind):
        if board.challenge.board_shows == Challenge.Shows.NOTHING:
            raise NotAllowed("The instructor has hidden the boards. You still see your own scores.")
        raise NotAllowed(f"The {kind} board stays hidden until the instructor reveals it.")
    return board


def find_even_hidden_board(viewer: Viewer, slug: str, kind: Board.Kind) -> Board:
    """The quickest way to a challenge and its baselines. Its teams are for `find_board`."""
    board = Board.current(slug, kind)
    if board is None or not may_read(viewer, board.challenge):
        raise _no_challenge(slug)
    return board


def find_debriefed_challenge(viewer: Viewer, slug: str) -> Challenge:
    """Instructors wait for the reveal's end too, since the debrief is made to be projected."""
    challenge = find_challenge(viewer, slug)
    if not challenge.is_revealed:
        raise NotAllowed("The debrief appears once the reveal has ended.")
    return find_board(viewer, slug, Board.Kind.PRIVATE).challenge


def may_show_hard_rows(challenge: Challenge) -> bool:
    """With their true values, to whoever sees the debrief. Hidden test rows stay hidden."""
    return challenge.hard_rows_open and not challenge.hides_test_rows


def find_challenge_with_pipelines(viewer: Viewer, slug: str) -> Challenge:
    """After the reveal, its instructors can read them before they open them."""
    challenge = find_challenge(viewer, slug)
    if challenge.is_revealed and (challenge.pipelines_open or may_instruct(viewer, challenge)):
        return challenge
    raise NotAllowed(
        "The teams’ pipelines are closed. The instructor can open them after a reveal."
    )


def find_team(viewer: Viewer, challenge: Challenge) -> Team | None:
    if viewer.pk is None:
        return None
    if team := _team(challenge.pk, viewer.pk).first():
        team.challenge = challenge
    return team


@prepared
def _team(challenge_id: Slot, user_id: Slot) -> QuerySet[Team]:
    return Team.objects.filter(members__challenge=challenge_id, members__user_id=user_id)


def find_submission(viewer: Viewer, submission_id: int) -> Submission:
    """For its team and its challenge's instructors."""
    user = signed_in(viewer)
    for submission in _submission(submission_id).all():
        challenge = submission.sender.challenge
        is_own = is_member(user, submission.sender) and may_read(user, challenge)
        if is_own or may_instruct(user, challenge):
            return submission
    raise NotFound(f"You have no submission {submission_id}.")


@prepared
def _submission(submission_id: Slot) -> QuerySet[Submission]:
    related = ("team__challenge__revision", "team__challenge__cohort")
    return Submission.objects.select_related(*related).filter(pk=submission_id, team__isnull=False)


def is_member(user: AbstractUser, team: Team) -> bool:
    return _member(team.pk, user.pk).count() > 0


@prepared
def _member(team_id: Slot, user_id: Slot) -> QuerySet[Member]:
    return Member.objects.filter(team=team_id, user_id=user_id)
