"""All that a student may see of a submission. Pages and API show nothing else."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime

from django.db.models import QuerySet

from challenges.models import Revision, Run, Score, Submission, Team
from challenges.prepared import Slot, prepared
from challenges.uncertainty.comparisons import Comparison, Uncertainty, uncertainties
from challenges.work.jobs import places_in_line
from grader.exercises import Feedback
from grader.outcomes import Scores, significant


@dataclass(frozen=True)
class RunResult:
    verdict: str
    training_score: float | None
    training_metrics: dict[str, float | None] | None
    seconds: float | None
    output: str
    traceback: str


@dataclass(frozen=True, kw_only=True)
class Result:
    id: int
    challenge: str | None = None
    kind: str
    filename: str
    received_at: datetime
    late: bool
    disqualified: bool = False
    picked: bool = False
    status: str
    message: str
    notes: list[str] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)
    public_score: float | None = None
    private_score: float | None = None
    public_metrics: dict[str, float | None] | None = None
    private_metrics: dict[str, float | None] | None = None
    uncertainty: Uncertainty | None = None
    """None until it has been worked out, a moment after the score."""
    place_in_line: int | None = None
    run: RunResult | None = None
    # For a part of an assignment.
    assignment: str | None = None
    part: str | None = None
    points: float | None = None
    """After any penalty. None until it is graded, and for what came after the cut-off."""
    penalty: int = 0
    """In percent."""
    provisional: bool = False
    feedback: Feedback | None = None

    @property
    def is_waiting(self) -> bool:
        return self.status in Submission.WAITING

    @property
    def awaits_uncertainty(self) -> bool:
        return self.public_score is not None and self.uncertainty is None


# The apps above this one add what a team's results are worth to them.
MARKERS: list[Callable[[list[Submission], list[Result]], list[Result]]] = []


def rounded(revision: Revision, scores: Scores) -> dict[str, float | None]:
    """Every metric of the revision, in its order."""
    exact = {name: scores.get(name) for name in revision.metric_names}
    return {name: None if value is None else significant(value) for name, value in exact.items()}


def result_of(submission: Submission) -> Result:
    return results_of([submission])[0]


def team_submissions(team: Team | None) -> QuerySet[Submission]:
    """Newest first, and without checks."""
    if team is None:
        return Submission.objects.none()
    return team.submissions.exclude(kind=Submission.Kind.CHECK).order_by("-received_at", "-id")


def results_of(submissions: Iterable[Submission]) -> list[Result]:
    """For submissions of one team. Only what their states can have is looked up."""
    submissions = list(submissions)
    scored = [s for s in submissions if s.status == Submission.Status.SCORED]
    pipelines = [s for s in submissions if s.kind != Submission.Kind.PREDICTIONS]
    finished = [s for s in pipelines if s.status not in Submission.WAITING]
    scores, runs, places = {}, {}, {}
    if scored:
        scores = {score.submission_id: score for score in current_scores(scored)}
    if finished:
        runs = {run.submission_id: run for run in Run.objects.filter(submission__in=finished)}
    if any(s.status == Submission.Status.QUEUED for s in pipelines):
        places = places_in_line()
    results = [_result(s, scores.get(s.pk), runs.get(s.pk), places.get(s.pk)) for s in submissions]
    if known := scored and dict(uncertainties(scored[0].sender, list(scores.values()))):
        results = [_with_uncertainty(result, known.get(result.id)) for result in results]
    for mark in MARKERS if scored else ():
        results = mark(submissions, results)
    return results


def current_scores(submissions: list[Submission]) -> Iterable[Score]:
    revision_id = submissions[0].sender.challenge.revision_id
    if len(submissions) == 1:  # as for every page that waits for its result
        return _score(revision_id, submissions[0].pk).all()
    return Score.objects.filter(revision_id=revision_id, submission__in=submissions)


@prepared
def _score(revision_id: Slot, submission_id: Slot) -> QuerySet[Score]:
    return Score.objects.filter(revision_id=revision_id, submission=submission_id)


def _result(
    submission: Submission, score: Score | None, run: Run | None, place: int | None
) -> Result:
    challenge = submission.sender.challenge
    notes, hints = list(run.notes) if run else [], []
    # A note on a pipeline's predictions could carry what it saw of hidden test rows.
    if score and not (run and challenge.hides_test_rows):
        notes += score.notes
        hints = score.hints
    public = private = None
    if score:
        public = rounded(challenge.revision, score.public_metrics)
        if challenge.is_revealed and challenge.revision.private_rows:
            private = rounded(challenge.revision, score.private_metrics)
    return Result(
        id=submission.pk,
        challenge=challenge.slug,
        kind=submission.kind,
        filename=submission.filename,
        received_at=submission.received_at,
        late=submission.late,
        disqualified=submission.disqualified or submission.sender.disqualified,
        picked=submission.picked,
        status=submission.status,
        message=submission.message,
        notes=notes,
        hints=hints,
        public_score=public[challenge.revision.metric.name] if public else None,
        private_score=private[challenge.revision.metric.name] if private else None,
        public_metrics=public,
        private_metrics=private,
        place_in_line=place,
        run=run_result(challenge.revision, run) if run else None,
    )


def _with_uncertainty(result: Result, exact: Uncertainty | None) -> Result:
    def shown(other: Comparison | None) -> Comparison | None:
        return other and replace(other, score=significant(other.score))

    if exact is None:
        return result
    best, baseline = shown(exact.previous_best), shown(exact.baseline)
    return replace(result, uncertainty=replace(exact, previous_best=best, baseline=baseline))


def run_result(revision: Revision, run: Run) -> RunResult:
    training = rounded(revision, run.training_metrics) if run.training_metrics else None
    return RunResult(
        verdict=run.verdict,
        training_score=training[revision.metric.name] if training else None,
        training_metrics=training,
        seconds=None if run.seconds is None else round(run.seconds, 2),
        output=run.output,
        traceback=run.traceback,
    )
