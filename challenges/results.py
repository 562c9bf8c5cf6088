"""All that a student may see of a submission. Pages and API show nothing else."""

from dataclasses import dataclass
from datetime import datetime

from challenges.models import Challenge, Revision, Score, Submission, Team
from grader.outcomes import Scores

# One exact score can be decoded into labels. Ranks use the exact values.
SIGNIFICANT_DIGITS = 4


@dataclass(frozen=True)
class Result:
    id: int
    challenge: str
    filename: str
    received_at: datetime
    late: bool
    picked: bool
    status: str
    message: str
    notes: list[str]
    public_score: float | None
    private_score: float | None
    public_metrics: dict[str, float | None] | None
    private_metrics: dict[str, float | None] | None

    @property
    def is_waiting(self) -> bool:
        return self.status in Submission.WAITING


def rounded(revision: Revision, scores: Scores) -> dict[str, float | None]:
    """Every metric of the revision, in its order."""
    exact = {name: scores.get(name) for name in revision.metric_names}
    return {
        name: None if value is None else float(f"{value:.{SIGNIFICANT_DIGITS}g}")
        for name, value in exact.items()
    }


def result_of(submission: Submission) -> Result:
    challenge, score = submission.team.challenge, None
    if submission.status == Submission.Status.SCORED:
        score = submission.scores.get(revision_id=challenge.revision_id)
    return _result(challenge, submission, score)


def team_results(team: Team | None) -> list[Result]:
    """Newest first."""
    if team is None:
        return []
    submissions = list(team.submissions.order_by("-received_at", "-id"))
    current = Score.objects.filter(revision_id=team.challenge.revision_id, submission__team=team)
    scores = {score.submission_id: score for score in current}
    return [_result(team.challenge, s, scores.get(s.pk)) for s in submissions]


def _result(challenge: Challenge, submission: Submission, score: Score | None) -> Result:
    public = private = None
    if score:
        public = rounded(challenge.revision, score.public_metrics)
        if challenge.is_revealed and challenge.revision.private_rows:
            private = rounded(challenge.revision, score.private_metrics)
    return Result(
        id=submission.pk,
        challenge=challenge.slug,
        filename=submission.filename,
        received_at=submission.received_at,
        late=submission.late,
        picked=submission.picked,
        status=submission.status,
        message=submission.message,
        notes=score.notes if score else [],
        public_score=public[challenge.revision.metric.name] if public else None,
        private_score=private[challenge.revision.metric.name] if private else None,
        public_metrics=public,
        private_metrics=private,
    )
