"""Rules, with the task and the metric that whoever imports them asks for."""

from dataclasses import replace

from grader.metrics import METRICS, metrics_of
from grader.rules import CUSTOM, Rules
from grader.tasks import TASKS, check_rules


def overridden(rules: Rules, task: str | None, metric: str | None) -> Rules:
    """Of the given metrics, those stay that still suit. With none, the task's own are taken."""
    if metric and metric != CUSTOM:
        beside = _beside(metric, rules)
        rules = replace(rules, metrics=(metric, *beside), custom=None)
    elif metric and not rules.custom:
        rules = replace(rules, metrics=(metric,))
    elif task in TASKS and rules.metrics and metrics_of(rules)[0].takes not in TASKS[task].kinds:
        rules = replace(rules, metrics=(), custom=None)
    rules = replace(rules, task=task or rules.task)
    if not rules.metrics and rules.task in TASKS:
        rules = replace(rules, metrics=TASKS[rules.task].default_metrics)
    check_rules(rules)
    return rules


def _beside(metric: str, rules: Rules) -> list[str]:
    kind = METRICS[metric].takes if metric in METRICS else None
    return [m.name for m in metrics_of(rules) if m.takes is kind and m.name not in (metric, CUSTOM)]
