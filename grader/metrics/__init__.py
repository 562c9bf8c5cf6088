"""Every metric, by name."""

from grader.metrics import clusters, labels, probabilities, regression
from grader.metrics.metric import Metric

METRICS: dict[str, Metric] = {
    metric.name: metric
    for module in (labels, probabilities, regression, clusters)
    for metric in module.METRICS
}
