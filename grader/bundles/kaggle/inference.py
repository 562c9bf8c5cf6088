"""The task and the metrics that a competition's files suggest. No file states them."""

from contextlib import suppress

from grader.bundles.overrides import overridden
from grader.design.fields import read_field
from grader.design.scoring import holds_classes
from grader.metrics import METRICS, metrics_of
from grader.outcomes import InputError
from grader.rules import Rules
from grader.sources import Sources, read_source
from grader.tables.numbers import read_numbers
from grader.tables.table import Column
from grader.tasks import TASKS
from grader.wording import quote


def infer_rules(
    sources: Sources, sample: bytes | None, by_class: bool, task: str | None, metric: str | None
) -> tuple[Rules, list[str]]:
    """The rules, and a note for each guess."""
    assert sources.train is not None
    labels = next(iter(sources.train.find(sources.target.name)), None)
    samples = _sample_columns(sample, sources)
    hinted: tuple[str, ...] = ()
    if by_class or len(samples) > 1:
        hinted = ("log_loss", "roc_auc")
    elif labels is not None and len(labels.distinct()[0]) == 2 and _has_fractions(samples):
        hinted = ("roc_auc", "log_loss")
    notes = []
    if not task:
        task = _suiting("classification" if hinted else _task_of(labels), metric)
        notes.append(
            f"Took {quote(sources.target.name)} as the target of a {task}, since no task was given."
        )
    usual = TASKS[task].default_metrics if task in TASKS else ()
    rules = overridden(Rules(task, hinted or usual), task, metric)
    if not metric:
        why = "the files hold probabilities and " if rules.metrics == hinted else ""
        notes.append(f"Ranks by {metrics_of(rules)[0].title}, since {why}no metric was given.")
    return rules, notes


def _task_of(labels: Column | None) -> str:
    if labels is None:
        return "clustering"
    return "classification" if holds_classes(read_field(labels)) else "regression"


def _suiting(task: str, metric: str | None) -> str:
    """A metric that was asked for outweighs the guess."""
    if metric not in METRICS or (kind := METRICS[metric].takes) in TASKS[task].kinds:
        return task
    return next(name for name, other in TASKS.items() if kind in other.kinds)


def _sample_columns(sample: bytes | None, sources: Sources) -> list[Column]:
    """Its predictions. The sample is only a hint, so one that cannot be read is no fault."""
    assert sources.test is not None
    with suppress(InputError):
        if sample is not None:
            columns = read_source(sample, sources.ids.name).columns
            _, *predictions = sorted(columns, key=lambda column: column.key != sources.ids.key)
            return [c for c in predictions if not sources.test.find(c.name) and c.key != "usage"]
    return []


def _has_fractions(columns: list[Column]) -> bool:
    with suppress(InputError):
        values = [read_numbers(column).values for column in columns]
        return any(((own > 0) & (own < 1)).any() for own in values)
    return False
