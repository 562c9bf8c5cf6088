"""Reports on all of a challenge's submissions. A worker makes one when someone asks for it."""

import hashlib
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum

from django.db import transaction
from django.db.models import QuerySet
from pydantic import TypeAdapter

from challenges import files
from challenges.models import Board, Challenge, Job, Report, Submission
from challenges.outages import release_connection
from challenges.standings import Entry, counted_entries
from challenges.work import jobs
from challenges.work.loaded import Sources, solution_of
from grader.matching.submission import read_predictions
from grader.metrics.metric import Array

_MOST_SECONDS = 1_800


class Status(StrEnum):
    READY = "ready"
    WAITING = "waiting"
    FAILED = "failed"


@dataclass(frozen=True)
class Reporter[T]:
    kind: Job.Kind
    shape: TypeAdapter[T]
    make: Callable[[Challenge, list[Entry]], T]
    _making: threading.Lock = field(default_factory=threading.Lock, init=False)

    def ask(self, challenge: Challenge) -> tuple[Status, T | None]:
        """While it waits, what it gives is out of date."""
        report = challenge.reports.filter(kind=self.kind).first()
        content = report.content if report else None
        known = None if content is None else self.shape.validate_python(content)
        # The private board's version rises with every change, also with those that do not matter.
        board = challenge.boards.get(kind=Board.Kind.PRIVATE)
        stamp = board.cached("stamp", lambda: _stamp(*_inputs(challenge.pk)))
        if report and report.stamp == stamp:
            return Status.FAILED if known is None else Status.READY, known
        self._order(challenge)
        return Status.WAITING, known

    def failures(self, challenge: Challenge) -> QuerySet[Report]:
        """Once that is deleted, the next look tries again."""
        return challenge.reports.filter(kind=self.kind, content__isnull=True)

    def run(self, job: Job) -> None:
        """One at a time: it can take minutes, and the intervals need the queue's other thread."""
        if not self._making.acquire(blocking=False):
            jobs.hand_back(job, jobs.RETRY_PAUSE)
            return
        try:
            challenge, entries = _inputs(job.subject_id)
            content = self.shape.dump_python(self.make(challenge, entries), mode="json")
        finally:
            self._making.release()
        self._record(job, _stamp(challenge, entries), content)

    def give_up(self, job: Job) -> None:
        self._record(job, _stamp(*_inputs(job.subject_id)), None)

    def _order(self, challenge: Challenge) -> None:
        ordered = Job.objects.filter(kind=self.kind, subject_id=challenge.pk)
        if ordered.exists():
            return
        with transaction.atomic():
            Challenge.lock(challenge.pk)
            if not ordered.exists():
                job = Job(challenge=challenge, kind=self.kind, subject_id=challenge.pk)
                job.queue, job.most_seconds = Job.Queue.STATISTICS, _MOST_SECONDS
                jobs.add(job)

    def _record(self, job: Job, stamp: str, content: object) -> None:
        with jobs.finishing(job) as challenge:
            defaults = {"stamp": stamp, "content": content}
            Report.objects.update_or_create(challenge=challenge, kind=self.kind, defaults=defaults)


def predictions_of(challenge: Challenge) -> Callable[[int], Array]:
    """A function that reads any submission's, without the database."""
    published = solution_of(Sources.of(challenge, challenge.revision)).published
    submissions = Submission.objects.filter(team__challenge=challenge)
    names = dict(submissions.values_list("pk", "predictions"))
    release_connection()  # reading them all takes long, and leases need one
    return lambda pk: read_predictions(files.read(names[pk]), published)[0]


def _inputs(challenge_id: int) -> tuple[Challenge, list[Entry]]:
    try:
        challenge = Challenge.objects.select_related("revision").get(pk=challenge_id)
    except Challenge.DoesNotExist as error:
        raise jobs.LeaseLost from error
    return challenge, list(counted_entries(challenge, None))


def _stamp(challenge: Challenge, entries: list[Entry]) -> str:
    counted = sorted((entry.submission_id, entry.team_id, entry.picked) for entry in entries)
    inputs = (challenge.revision_id, challenge.final_picks, challenge.starter, counted)
    return hashlib.sha256(repr(inputs).encode()).hexdigest()
