"""Every task, by name."""

from grader.metrics import METRICS, metrics_of
from grader.outcomes import InputError
from grader.rules import CUSTOM, CustomMetric, Rules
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
    if rules.custom:
        _check_custom(TASKS[rules.task], rules.custom, rules.metrics)
    elif CUSTOM in rules.metrics:
        raise InputError("The custom metric has no code. Add it, or choose another metric.")
    _check_metrics(TASKS[rules.task], rules)
    if rules.season < 1:
        raise InputError("The season must be 1 step or more.")
    if rules.max_clusters < 2:
        raise InputError("The largest number of clusters must be 2 or more.")
    if rules.min_cluster_size is not None and rules.min_cluster_size < 1:
        raise InputError("The smallest size of a cluster must be 1 or more.")


def _check_custom(task: Task, custom: CustomMetric, names: tuple[str, ...]) -> None:
    if names[:1] != (CUSTOM,):
        raise InputError(
            f"A custom metric is the one that ranks. Name {quote(CUSTOM)} first among the "
            "metrics, or remove its code."
        )
    if not custom.title.strip():
        raise InputError("The custom metric has no title. Give it one for the leaderboard.")
    if not custom.source.strip():
        raise InputError(
            "The custom metric has no code. Define score(solution, submission, row_id_column_name)."
        )
    if custom.takes not in (kinds := [kind.name.lower() for kind in task.answers]):
        raise InputError(
            f"The custom metric takes {quote(custom.takes)}, which does not suit this task. "
            f"For {task.name}, it must take {' or '.join(map(quote, kinds))}."
        )


def _check_metrics(task: Task, rules: Rules) -> None:
    names = rules.metrics
    suitable = [name for name, metric in METRICS.items() if metric.takes in task.kinds]
    advice = f"For {task.name}, choose from {', '.join(suitable)}."
    if not names:
        raise InputError(f"A challenge needs a metric. {advice}")
    for name in names:
        if name not in (*METRICS, CUSTOM):
            raise InputError(f"There is no metric {quote(name)}. {advice}")
        if name not in (*suitable, CUSTOM):
            raise InputError(f"The metric {name} does not suit this task. {advice}")
        if names.count(name) > 1:
            raise InputError(f"The metric {name} is listed twice. Name it once.")
    first, *others = metrics_of(rules)
    for other in others:
        if other.takes is not first.takes:
            raise InputError(
                f"{first.name} takes a {first.takes.name.lower()} and {other.name} takes a "
                f"{other.takes.name.lower()}, so one file cannot serve both. Choose metrics that "
                "take the same."
            )
