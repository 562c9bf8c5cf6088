"""Every task, by name."""

from grader.metrics import METRICS
from grader.outcomes import InputError
from grader.rules import Rules
from grader.tasks import classification, clustering, forecasting, regression
from grader.tasks.task import Task
from grader.wording import quote

TASKS: dict[str, Task] = {
    module.TASK.name: module.TASK
    for module in (classification, regression, forecasting, clustering)
}


def check_rules(rules: Rules) -> None:
    """Refuse rules that no files could make sound."""
    if rules.task not in TASKS:
        raise InputError(f"There is no task {quote(rules.task)}. Choose from {', '.join(TASKS)}.")
    _check_metrics(TASKS[rules.task], rules.metrics)
    if rules.season < 1:
        raise InputError("The season must be 1 step or more.")
    if rules.max_clusters < 2:
        raise InputError("The largest number of clusters must be 2 or more.")
    if rules.min_cluster_size is not None and rules.min_cluster_size < 1:
        raise InputError("The smallest size of a cluster must be 1 or more.")


def _check_metrics(task: Task, names: tuple[str, ...]) -> None:
    suitable = [name for name, metric in METRICS.items() if metric.takes in task.kinds]
    advice = f"For {task.name}, choose from {', '.join(suitable)}."
    if not names:
        raise InputError(f"A challenge needs a metric. {advice}")
    for name in names:
        if name not in METRICS:
            raise InputError(f"There is no metric {quote(name)}. {advice}")
        if name not in suitable:
            raise InputError(f"The metric {name} does not suit this task. {advice}")
        if names.count(name) > 1:
            raise InputError(f"The metric {name} is listed twice. Name it once.")
        first, this = METRICS[names[0]].takes, METRICS[name].takes
        if this is not first:
            raise InputError(
                f"{names[0]} takes a {first.name.lower()} and {name} takes a {this.name.lower()}, "
                "so one file cannot serve both. Choose metrics that take the same."
            )
