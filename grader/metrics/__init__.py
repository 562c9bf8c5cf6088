"""Every metric, by name."""

from grader.metrics import clusters, labels, probabilities, regression
from grader.metrics.custom import describe_custom
from grader.metrics.metric import Metric
from grader.rules import CUSTOM, Rules

METRICS: dict[str, Metric] = {
    metric.name: metric
    for module in (labels, probabilities, regression, clusters)
    for metric in module.METRICS
}


def metrics_of(rules: Rules) -> tuple[Metric, ...]:
    """In the order of the rules, so the first one ranks."""
    return tuple(
        describe_custom(rules.custom) if name == CUSTOM and rules.custom else METRICS[name]
        for name in rules.metrics
    )
