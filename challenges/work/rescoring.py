"""Moving a challenge to a new revision. The boards switch at once, when every score is ready."""

import time
from dataclasses import dataclass

from django.db.models import QuerySet

from challenges.models import Challenge, Job, Revision, Score, Submission
from challenges.standings import update_standings
from challenges.work.jobs import enqueue, finishing
from challenges.work.scoring import as_score, grade_submission, retry_failed
from grader.outcomes import MetricFault, Rejected, Scored

# After this long the job goes to the back of the queue, so that new uploads need not wait.
TURN_SECONDS = 1.0
TURN_SUBMISSIONS = 500


@dataclass(frozen=True)
class Progress:
    done: int
    total: int


def progress(challenge: Challenge) -> Progress | None:
    """None unless a rescoring is under way."""
    job = challenge.jobs.filter(kind=Job.Kind.RESCORE).first()
    if job is None:
        return None
    total = _scored(challenge).count()
    return Progress(total - _unscored(challenge, job.subject_id).count(), total)


def rescore(job: Job) -> None:
    revision = Revision.objects.get(pk=job.subject_id)
    assert revision.challenge is not None
    scores = _take_a_turn(revision.challenge, revision)
    with finishing(job) as challenge:
        Score.objects.bulk_create(scores)
        if _unscored(challenge, revision.pk).exists():
            enqueue(challenge, Job.Kind.RESCORE, revision.pk)
            return
        challenge.revision = revision
        challenge.save(update_fields=["revision"])
        update_standings(challenge)
        # The old metric may be why they failed.
        retry_failed(challenge, Submission.objects.filter(team__challenge=challenge))
        challenge.note(f"Switched the boards to the new scores, by {revision.metric.title}.")


def abandon(job: Job) -> None:
    with finishing(job) as challenge:
        challenge.note("Rescoring failed, so the old scores stay. The worker's log says why.")


def _take_a_turn(challenge: Challenge, revision: Revision) -> list[Score]:
    scores = []
    end = time.monotonic() + TURN_SECONDS
    for submission in _unscored(challenge, revision.pk)[:TURN_SUBMISSIONS]:
        scores.append(as_score(revision, submission, _regrade(challenge, revision, submission)))
        if time.monotonic() > end:
            break
    return scores


def _regrade(challenge: Challenge, revision: Revision, submission: Submission) -> Scored:
    """It was accepted and used an attempt, so it stays, if need be without a score."""
    try:
        outcome = grade_submission(challenge, revision, submission)
    except MetricFault as fault:
        return Scored(
            {}, None, ("The new metric failed on this. Tell your instructor.",), str(fault)
        )
    return Scored({}, None, (outcome.message,)) if isinstance(outcome, Rejected) else outcome


def _scored(challenge: Challenge) -> QuerySet[Submission]:
    return Submission.objects.filter(team__challenge=challenge, status=Submission.Status.SCORED)


def _unscored(challenge: Challenge, revision_id: int) -> QuerySet[Submission]:
    return _scored(challenge).exclude(scores__revision_id=revision_id)
