"""When to resample. The sweeper notices boards that have changed, so scoring need not tell."""

from contextlib import suppress
from datetime import datetime, timedelta

from django.db import IntegrityError, transaction
from django.db.models import F
from django.utils import timezone

from challenges.models import Board, Challenge, Job, Score
from challenges.work import jobs

# More scores than this in a second are a rush, in which they come first.
_CALM_SCORES = 5
_SECOND = timedelta(seconds=1)
LONGEST_WAIT = timedelta(seconds=30)
_MOST_SECONDS = 600


def queue_resampling() -> None:
    queued = Job.objects.filter(kind=Job.Kind.RESAMPLE).values("subject_id")
    behind = Board.objects.filter(version__gt=F("resampled")).exclude(challenge__in=queued)
    for challenge_id in set(behind.values_list("challenge", flat=True)):
        # Another worker's sweeper may be first, or the challenge gone.
        with suppress(IntegrityError), transaction.atomic():
            enqueue_resampling(challenge_id, timezone.now())


def enqueue_resampling(challenge_id: int, since: datetime) -> None:
    job = Job(
        challenge_id=challenge_id,
        kind=Job.Kind.RESAMPLE,
        subject_id=challenge_id,
        queue=Job.Queue.STATISTICS,
        most_seconds=_MOST_SECONDS,
        created_at=since,
    )
    jobs.add(job)


def gives_way(job: Job, challenge: Challenge) -> bool:
    """Hands the job back while a rush is on, unless it has waited long enough."""
    now = timezone.now()
    undrawn = Score.objects.filter(revision=challenge.revision_id, resampled=False)
    newest = undrawn.order_by("-pk").values_list("submission__scored_at", flat=True)
    scored_at = newest[_CALM_SCORES:].first()
    if scored_at is None or now - scored_at > _SECOND or now - job.created_at >= LONGEST_WAIT:
        return False
    jobs.hand_back(job, _SECOND)
    return True


def is_in_a_rush(board: Board) -> bool:
    """As far as this board tells, so a frozen one tells nothing."""
    return board.version - board.resampled > 2 * _CALM_SCORES
