"""What a score on a challenge is worth."""

from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from challenges import files
from challenges.models import Challenge, Score
from challenges.work.loaded import Sources, solution_of
from grader.metrics.metric import Metric
from grader.outcomes import Scores
from grader.statistics.noise import allowance
from heldout.courses.models import Allowance, Part, Step


class NoRubric(Exception):
    """The part cannot be graded as it stands. The message says why."""


@dataclass(frozen=True)
class Threshold:
    baseline: str
    """Empty for a fixed score."""
    score: float
    points: Decimal
    must_be_beaten: bool = False


@dataclass(frozen=True)
class Rubric:
    """For the public rows, or for the private ones."""

    metric: Metric
    thresholds: tuple[Threshold, ...]
    """By rising points."""
    on_a_line: bool

    def points(self, scores: Scores) -> Decimal | None:
        if (score := scores.get(self.metric.name)) is None:
            return None
        sign = 1 if self.metric.higher_is_better else -1
        earned = [Decimal(0)]
        for each in self.thresholds:
            if sign * score > sign * each.score or (
                score == each.score and not each.must_be_beaten
            ):
                earned.append(each.points)
        for low, high in pairwise(self.thresholds if self.on_a_line else ()):
            if sign * low.score <= sign * score <= sign * high.score and low.score != high.score:
                way = Decimal((score - low.score) / (high.score - low.score))
                earned.append(low.points + way * (high.points - low.points))
        return max(earned)


def rubric_of(part: Part, *, private: bool) -> Rubric:
    challenge = part.challenge
    if challenge is None:
        raise NoRubric("This part's challenge is not there.")
    if not (steps := list(part.steps.all())):
        raise NoRubric("This part has no steps that earn points.")
    by_name = baselines_of(challenge)

    def threshold(step: Step) -> Threshold:
        if step.score is not None:
            return Threshold("", step.score, step.points)
        baseline = by_name.get(step.baseline)
        score = (baseline.private if private else baseline.public) if baseline else None
        if baseline is None or score is None:
            raise NoRubric(f"The challenge has no baseline “{step.baseline}” with a score.")
        if not part.eased:
            return Threshold(step.baseline, score, step.points, must_be_beaten=True)
        noise = _allowance(challenge, baseline)
        ease = (noise.private or 0) if private else noise.public
        eased = score - ease if challenge.revision.metric.higher_is_better else score + ease
        return Threshold(step.baseline, eased, step.points)

    return Rubric(challenge.revision.metric, tuple(map(threshold, steps)), part.on_a_line)


def baselines_of(challenge: Challenge) -> dict[str, Score]:
    baselines = Score.objects.filter(
        revision=challenge.revision_id,
        submission__team__challenge=challenge,
        submission__team__is_baseline=True,
    ).select_related("submission__team")
    return {score.submission.sender.name: score for score in baselines}


def is_decided_in_private(challenge: Challenge) -> bool:
    return challenge.is_revealed and challenge.revision.private_rows > 0


def _allowance(challenge: Challenge, baseline: Score) -> Allowance:
    if known := Allowance.objects.filter(score=baseline).first():
        return known
    solution = solution_of(Sources.of(challenge, challenge.revision))
    found = allowance(solution, files.read(baseline.submission.predictions.name))
    values = {"public": found.public, "private": found.private}
    return Allowance.objects.get_or_create(score=baseline, defaults=values)[0]
