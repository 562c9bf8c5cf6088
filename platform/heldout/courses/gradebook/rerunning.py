"""Grading again: a whole exercise, or whatever the site failed at."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from challenges.authoring.editing import retry
from challenges.models import Submission
from challenges.refusals import Conflict, Invalid
from heldout.courses.models import Handin, Part
from heldout.courses.work import regrading


@dataclass(frozen=True)
class Progress:
    part: Part
    left: int
    total: int

    @property
    def done(self) -> int:
        return self.total - self.left


def regrade(part: Part) -> None:
    if part.kind != Part.Kind.EXERCISE:
        raise Invalid("Only a code exercise can be regraded.")
    if part.exercise_id is None:
        raise Conflict("This exercise has no cases yet.")
    regrading.regrade(part)


def retry_failures(parts: Sequence[Part], by: str) -> int:
    retried = retry(_failed_entries(parts), by)
    for part in parts:
        failed = _failed_attempts([part])
        if count := failed.count():
            regrading.regrade(part, only=failed)
        retried += count
    return retried


def failures(parts: Sequence[Part]) -> int:
    return _failed_attempts(parts).count() + _failed_entries(parts).count()


def progress(parts: Sequence[Part]) -> list[Progress]:
    """Of the parts for which workers have something left to do."""
    found = []
    for part in parts:
        if part.kind == Part.Kind.EXERCISE and part.exercise_id:
            sent = Submission.objects.filter(handin__part=part, kind=Submission.Kind.EXERCISE)
            left = regrading.outdated(part).count()
        elif part.challenge_id:
            sent = _entries([part])
            left = sent.filter(status__in=Submission.WAITING).count()
        else:
            continue
        if left:
            found.append(Progress(part, left, sent.count()))
    return found


def _failed_attempts(parts: Sequence[Part]) -> QuerySet[Handin]:
    """Those without an exercise are being run again already."""
    return Handin.objects.filter(
        part__in=parts,
        exercise__isnull=False,
        submission__kind=Submission.Kind.EXERCISE,
        submission__status=Submission.Status.FAILED,
    )


def _failed_entries(parts: Sequence[Part]) -> QuerySet[Submission]:
    return _entries(parts).filter(status=Submission.Status.FAILED)


def _entries(parts: Sequence[Part]) -> QuerySet[Submission]:
    challenges = [part.challenge_id for part in parts if part.challenge_id]
    sent = Submission.objects.filter(team__challenge__in=challenges)
    return sent.exclude(kind=Submission.Kind.CHECK)
