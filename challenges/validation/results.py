"""All that a student may see of a validation. Pages and API show nothing else."""

from dataclasses import dataclass, field, replace
from enum import StrEnum, auto

from challenges.models import Challenge, Score, Submission, Validation
from challenges.results import result_of
from challenges.validation.requesting import objection
from grader.metrics.metric import Metric
from grader.outcomes import significant
from grader.pipelines.validation.diagnosis import Diagnosis, diagnose, in_words
from grader.pipelines.validation.fits import steps_left
from grader.pipelines.validation.fitting import validation_metrics
from grader.pipelines.validation.folds import FEWEST_FOLDS, Scheme
from grader.pipelines.validation.progress import Progress
from grader.pipelines.validation.summary import (
    Point,
    curve_of,
    omissions,
    point_of,
    score_pairs,
    scored,
)

_FAILED = "The site could not finish this. That is not your fault. Ask for it again."
_TOO_FEW = "The training rows are too few, or in too few groups or times, to make two folds."


class ValidationStatus(StrEnum):
    UNAVAILABLE = auto()
    NOT_REQUESTED = auto()
    QUEUED = auto()
    RUNNING = auto()
    DONE = auto()
    REJECTED = auto()  # fewer than two folds have a score
    FAILED = auto()  # the site's fault


@dataclass(frozen=True)
class ValidatedMetric:
    metric: str
    title: str
    training: float
    validation: float
    spread: float
    folds: list[float]
    """The validation score of each."""
    public: float | None


@dataclass(frozen=True)
class ValidationResult:
    submission: int
    status: ValidationStatus
    message: str = ""
    fits_done: int = 0
    fits_left: int = 0
    scheme: Scheme | None = None
    scores: list[ValidatedMetric] = field(default_factory=list)
    """The first is the one that the curve and the diagnosis are about."""
    diagnosis: Diagnosis | None = None
    curve: list[Point] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def is_waiting(self) -> bool:
        return self.status in (ValidationStatus.QUEUED, ValidationStatus.RUNNING)


def validation_of(submission: Submission) -> ValidationResult:
    if reason := objection(submission):
        return ValidationResult(submission.pk, ValidationStatus.UNAVAILABLE, reason)
    revision_id = submission.sender.challenge.revision_id
    validation = Validation.objects.filter(submission=submission, revision=revision_id).first()
    if validation is None:
        return ValidationResult(submission.pk, ValidationStatus.NOT_REQUESTED)
    if validation.failed:
        return ValidationResult(submission.pk, ValidationStatus.FAILED, _FAILED)
    progress = validation.progress
    if progress.is_over:
        return _finished(submission, progress)
    return ValidationResult(
        submission.pk,
        ValidationStatus.RUNNING if progress.fits else ValidationStatus.QUEUED,
        fits_done=len(progress.fits),
        fits_left=len(steps_left(progress.fits, progress.folds)),
    )


def _finished(submission: Submission, progress: Progress) -> ValidationResult:
    challenge, fits = submission.sender.challenge, progress.fits
    revision = challenge.revision
    first, *_ = metrics = validation_metrics(revision.rules)
    notes = omissions(fits, first.name, progress.folds, progress.out_of_time)
    result = ValidationResult(
        submission.pk, ValidationStatus.REJECTED, fits_done=len(fits), scheme=progress.scheme
    )
    if progress.folds < FEWEST_FOLDS:
        return replace(result, message=_TOO_FEW)
    if point_of(fits, first.name) is None:
        return replace(result, message="Fewer than two folds have a score.", notes=notes)
    if revision.custom_metric:
        notes.append(
            f"{revision.metric.title} is for the test rows alone, so this uses {first.title}."
        )

    public = result_of(submission).public_metrics or {}
    scores = []
    for metric in metrics:
        if point := point_of(fits, metric.name):
            point, (_, folds) = _rounded(point), score_pairs(scored(fits, metric.name), metric.name)
            scores.append(
                ValidatedMetric(
                    metric.name,
                    metric.title,
                    point.training,
                    point.validation,
                    point.spread,
                    list(map(significant, folds)),
                    public.get(metric.name),
                )
            )
    baseline = _best_baseline(challenge, first)
    diagnosis = diagnose(fits, first, baseline, revision.public_rows / revision.train_rows)
    return replace(
        result,
        status=ValidationStatus.DONE,
        message=in_words(diagnosis, progress.scheme) if diagnosis and progress.scheme else "",
        scores=scores,
        diagnosis=diagnosis,
        curve=list(map(_rounded, curve_of(fits, first.name))),
        notes=[*progress.notes, *notes],
    )


def _rounded(point: Point) -> Point:
    return Point(point.rows, *map(significant, (point.training, point.validation, point.spread)))


def _best_baseline(challenge: Challenge, metric: Metric) -> float | None:
    """Its public score, as the challenge's page shows it."""
    baselines = challenge.teams.filter(is_baseline=True, disqualified=False)
    found = Score.objects.filter(revision=challenge.revision_id, submission__team__in=baselines)
    values = (each.get(metric.name) for each in found.values_list("public_metrics", flat=True))
    scores = [significant(value) for value in values if value is not None]
    return (max if metric.higher_is_better else min)(scores, default=None)
