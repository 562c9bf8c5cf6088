"""Scoring one submission, and recording the result."""

from django.db.models import QuerySet
from django.utils import timezone

from challenges import files
from challenges.models import Challenge, Job, Revision, Score, Submission, Team
from challenges.prepared import Slot, prepared
from challenges.standings import is_after_freeze, update_standings
from challenges.work.jobs import enqueue, enqueue_run, finishing
from challenges.work.loaded import Sources, solution_of
from grader.grading import grade
from grader.outcomes import MetricFault, Outcome, Rejected, Scored

FAILED_MESSAGE = (
    "The site could not score this. That is not your fault, and it used no attempt. "
    "Send it again, and tell your instructor if this keeps happening."
)


def score_submission(job: Job) -> None:
    submission = start(job)
    revision = submission.sender.challenge.revision
    try:
        outcome = grade_submission(submission.sender.challenge, revision, submission)
    except MetricFault as fault:
        fail_submission(job, str(fault))
        return
    with finishing(job) as challenge:
        if challenge.revision_id == revision.pk:
            challenge.revision = revision
            record(challenge, submission, outcome)
        else:  # the rules changed meanwhile
            enqueue(challenge, Job.Kind.SCORE, submission.pk)


def start(job: Job) -> Submission:
    [submission] = _with_challenge(job.subject_id).all()
    return submission


def fail_submission(job: Job, fault: str = "The worker's log says why.") -> None:
    with finishing(job):
        Submission.objects.filter(pk=job.subject_id).update(
            status=Submission.Status.FAILED, message=FAILED_MESSAGE, fault=fault
        )


def queue_up(challenge: Challenge, submission: Submission) -> None:
    if submission.kind == Submission.Kind.PREDICTIONS:
        enqueue(challenge, Job.Kind.SCORE, submission.pk)
    else:
        enqueue_run(challenge, submission)


def retry_failed(challenge: Challenge, submissions: QuerySet[Submission]) -> int:
    """They keep the time at which they came. Callers hold the challenge's lock."""
    failed = list(submissions.filter(status=Submission.Status.FAILED))
    for submission in failed:
        submission.status, submission.message, submission.fault = Submission.Status.QUEUED, "", ""
        submission.save(update_fields=["status", "message", "fault"])
        queue_up(challenge, submission)
    return len(failed)


def grade_submission(challenge: Challenge, revision: Revision, submission: Submission) -> Outcome:
    solution = solution_of(Sources.of(challenge, revision))
    return grade(solution, files.read(submission.predictions.name))


def record(challenge: Challenge, submission: Submission, outcome: Outcome) -> None:
    """The status, the score and the standings, within the caller's one transaction."""
    if isinstance(outcome, Rejected):
        submission.status, submission.message = Submission.Status.REJECTED, outcome.message
    else:
        submission.status, submission.scored_at = Submission.Status.SCORED, timezone.now()
    _submission(submission.pk).update(
        status=submission.status, message=submission.message, scored_at=submission.scored_at
    )
    if isinstance(outcome, Scored):
        as_score(challenge.revision, submission, outcome).save()
        # Read again, since its team may have joined another meanwhile.
        [team] = _team_of(submission.pk).all()
        update_standings(challenge, team, is_after_freeze(challenge, submission.scored_at))


def as_score(revision: Revision, submission: Submission, scored: Scored) -> Score:
    private = scored.private or {}
    return Score(
        submission=submission,
        revision=revision,
        public=scored.public.get(revision.metric.name),
        private=private.get(revision.metric.name),
        public_metrics=dict(scored.public),
        private_metrics=dict(private),
        notes=list(scored.notes),
        hints=list(scored.hints),
        private_fault=scored.private_fault,
    )


@prepared
def _submission(submission_id: Slot) -> QuerySet[Submission]:
    return Submission.objects.filter(pk=submission_id)


@prepared
def _with_challenge(submission_id: Slot) -> QuerySet[Submission]:
    return Submission.objects.filter(pk=submission_id).select_related("team__challenge__revision")


@prepared
def _team_of(submission_id: Slot) -> QuerySet[Team]:
    return Team.objects.filter(submissions=submission_id)
