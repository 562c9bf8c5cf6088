"""Moving a challenge to a new revision. The boards switch at once, when every score is ready."""

import time

from django.db.models import QuerySet

from challenges.models import Challenge, Job, Revision, Score, Submission
from challenges.standings import update_standings
from challenges.work.jobs import enqueue, finishing
from challenges.work.scoring import as_score, grade_submission
from grader.outcomes import Rejected, Scored

# After this long the job goes to the back of the queue, so that new uploads need not wait.
TURN_SECONDS = 1.0
TURN_SUBMISSIONS = 500


def rescore(job: Job) -> None:
    revision = Revision.objects.get(pk=job.subject_id)
    scores = _take_a_turn(job.challenge, revision)
    with finishing(job) as challenge:
        Score.objects.bulk_create(scores)
        if _unscored(challenge, revision).exists():
            enqueue(challenge, Job.Kind.RESCORE, revision.pk)
            return
        challenge.revision = revision
        challenge.save(update_fields=["revision"])
        update_standings(challenge)


def abandon(job: Job) -> None:
    """The challenge stays on its old revision, and its admin page says so."""
    with finishing(job):
        pass


def _take_a_turn(challenge: Challenge, revision: Revision) -> list[Score]:
    scores = []
    end = time.monotonic() + TURN_SECONDS
    for submission in _unscored(challenge, revision)[:TURN_SUBMISSIONS]:
        outcome = grade_submission(challenge, revision, submission)
        if isinstance(outcome, Rejected):
            # It was accepted and used an attempt, so it stays, without a score.
            outcome = Scored(public={}, private=None, notes=(outcome.message,))
        scores.append(as_score(revision, submission, outcome))
        if time.monotonic() > end:
            break
    return scores


def _unscored(challenge: Challenge, revision: Revision) -> QuerySet[Submission]:
    scored = Submission.objects.filter(team__challenge=challenge, status=Submission.Status.SCORED)
    return scored.exclude(scores__revision=revision)
