"""The built-in baselines' scores across install secrets, and how often they fall out of order.

Run: python benchmarks/rungs.py [SECRETS [SLUG ...]]
"""

import sys

import numpy as np

from challenges.builtin import BUILTINS
from grader.blueprint import Blueprint
from grader.grading import grade
from grader.metrics import METRICS
from grader.outcomes import Rejected
from grader.publishing import prepare


def score_rungs(blueprint: Blueprint) -> list[list[float | None]]:
    """Each baseline's public and private score."""
    rules = blueprint.rules
    solution = prepare(blueprint.train, blueprint.test, blueprint.solution, rules).loaded
    scores = []
    for baseline in blueprint.baselines:
        outcome = grade(solution, baseline.predictions)
        if isinstance(outcome, Rejected) or outcome.private is None:
            sys.exit(f"{blueprint.slug}: {baseline.name} was not scored: {outcome}")
        scores.append([outcome.public[rules.metrics[0]], outcome.private[rules.metrics[0]]])
    return scores


def report(slug: str, secrets: int) -> None:
    by_secret = []
    for secret in range(secrets):
        blueprint = BUILTINS[slug](np.random.default_rng(secret))
        by_secret.append(score_rungs(blueprint))
    scores = np.array(by_secret)
    metric = METRICS[blueprint.rules.metrics[0]]
    gains = np.diff(scores, axis=1) * (1 if metric.higher_is_better else -1)
    disordered = (gains <= 0).any(axis=(1, 2)).sum()
    print(f"{slug}, {metric.title}: out of order for {disordered} of {secrets} secrets")
    for rung, baseline in enumerate(blueprint.baselines):
        own = scores[:, rung]
        line = f"  {baseline.name:20} {own.mean():.4g} ± {own.std():.2g}"
        if rung:
            public, private = gains[:, rung - 1].T
            # Two boards of one install differ only by the luck of their rows.
            noise = (public - private).std() / np.sqrt(2)
            gain = gains[:, rung - 1]
            line += f"; gain {gain.mean():.3g}, least {gain.min():.3g}, noise {noise:.2g}"
        print(line)


if __name__ == "__main__":
    for slug in sys.argv[2:] or BUILTINS:
        report(slug, int(sys.argv[1]) if sys.argv[1:] else 100)
