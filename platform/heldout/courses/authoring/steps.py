"""Which steps make sense for a challenge part."""

from collections.abc import Sequence
from itertools import permutations

from challenges.models import Challenge
from challenges.refusals import Invalid
from heldout.courses.authoring.manifest import MOST_STEPS
from heldout.courses.marking.rubric import baselines_of
from heldout.courses.models import Step


def check_steps(steps: Sequence[Step], on_a_line: bool) -> None:
    """What can be told without the challenge."""
    if not steps:
        raise Invalid("Give at least one step: so many points for a baseline or a score.")
    if on_a_line and len(steps) < 2:
        raise Invalid("A line runs between two steps. Add another.")
    if len(steps) > MOST_STEPS:
        raise Invalid(f"Give at most {MOST_STEPS} steps.")
    goals = [(step.baseline, step.score) for step in steps]
    for step, goal in zip(steps, goals, strict=True):
        if goals.count(goal) > 1:
            raise Invalid(f"Two steps are for “{step}”. Remove one.")


def disorder(steps: Sequence[Step], challenge: Challenge) -> str:
    """Says so if a better score would earn fewer points."""
    metric = challenge.revision.metric
    public = {name: score.public for name, score in baselines_of(challenge).items()}
    known = [
        (step, score)
        for step in steps
        if (score := public.get(step.baseline) if step.baseline else step.score) is not None
    ]
    for (hard, high), (easy, low) in permutations(known, 2):
        is_better = high > low if metric.higher_is_better else high < low
        if is_better and hard.points < easy.points:
            return (
                f"“{hard}” is a better score than “{easy}” ({metric.title} {high:.4g} against "
                f"{low:.4g}), but earns fewer points."
            )
    return ""
