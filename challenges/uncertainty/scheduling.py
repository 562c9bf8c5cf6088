"""When to resample. The sweeper notices boards that have changed, so scoring need not tell."""

from contextlib import suppress
from datetime import timedelta

from django.db import IntegrityError, transaction
from django.db.models import F, Max
from django.utils import timezone

from challenges.models import Board, Job
from challenges.work import jobs

# More changes than this between two sweeps are a rush, in which scores come first.
_CALM_CHANGES = 10
_PAUSE_A_CHANGE, _LONGEST_PAUSE = timedelta(seconds=0.4), timedelta(seconds=8)
_MOST_SECONDS = 600


def queue_resampling() -> None:
    queued = Job.objects.filter(kind=Job.Kind.RESAMPLE).values("subject_id")
    behind = Board.objects.filter(version__gt=F("resampled")).exclude(challenge__in=queued)
    changes = behind.values_list("challenge").annotate(most=Max(F("version") - F("resampled")))
    for challenge_id, most in changes:
        # Another worker's sweeper may be first, or the challenge gone.
        with suppress(IntegrityError), transaction.atomic():
            enqueue_resampling(challenge_id, pause(most))


def enqueue_resampling(challenge_id: int, after: timedelta = timedelta()) -> None:
    job = Job(
        challenge_id=challenge_id,
        kind=Job.Kind.RESAMPLE,
        subject_id=challenge_id,
        queue=Job.Queue.STATISTICS,
        most_seconds=_MOST_SECONDS,
        available_at=timezone.now() + after,
    )
    jobs.add(job)


def pause(changes: int) -> timedelta:
    """How long to let more gather, on a board that is that many versions ahead."""
    return min(max(0, changes - _CALM_CHANGES) * _PAUSE_A_CHANGE, _LONGEST_PAUSE)
