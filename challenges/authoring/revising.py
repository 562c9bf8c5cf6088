"""Other rules or a corrected solution. The old ones hold until everything is scored again."""

from collections.abc import Iterator

from django.db import transaction

from challenges import files
from challenges.authoring.creating import revision_of
from challenges.authoring.editing import describe_change
from challenges.models import Challenge, Job, Revision
from challenges.refusals import Conflict
from challenges.work.jobs import enqueue
from challenges.work.loaded import Sources
from grader.metrics.metric import Kind
from grader.outcomes import InputError
from grader.publishing import prepare
from grader.rules import Rules


def revise(
    challenge: Challenge, rules: Rules, solution: bytes | None, store: files.Store
) -> tuple[Revision, tuple[str, ...]]:
    """A revision that has scored the sample submission, and notes on a new solution file."""
    latest = latest_revision(challenge)
    train, test = files.read(challenge.train.name), files.read(challenge.test.name)
    structure = Sources.of(challenge, latest).structure()
    publication = prepare(
        train, test, solution or files.read(latest.solution.name), rules, structure
    )
    revision = revision_of(
        publication, store(publication.solution) if solution else latest.solution.name
    )
    if revision.metric.takes != latest.metric.takes:
        raise InputError(
            f"{revision.metric.title} takes another kind of prediction than "
            f"{latest.metric.title}, so what students have sent would not fit. "
            "Create a new challenge for it."
        )
    flipped = revision.positive_class != latest.positive_class
    if flipped and latest.metric.takes is Kind.PROBABILITY:
        raise InputError(
            f"What has been sent are probabilities of “{latest.positive_class}”, so that must stay "
            "the positive class."
        )
    if (revision.id_column, revision.target) != (latest.id_column, latest.target):
        raise InputError(f"Name the columns “{latest.id_column}” and “{latest.target}”, as before.")
    return revision, publication.notes if solution else ()


@transaction.atomic
def start_rescoring(challenge: Challenge, revision: Revision, by: str) -> None:
    revision.challenge = Challenge.lock(challenge.pk)
    if revision.challenge.train != challenge.train:
        raise Conflict("The draft was made anew meanwhile. Change its scoring again.")
    what = "; ".join(_differences(latest_revision(challenge), revision)) or "nothing changed"
    revision.save()
    challenge.jobs.filter(kind=Job.Kind.RESCORE).delete()
    enqueue(challenge, Job.Kind.RESCORE, revision.pk)
    challenge.note(f"Began to score everything again: {what}.", by)


def latest_revision(challenge: Challenge) -> Revision:
    """Perhaps still on its way, so that a second change builds on the first."""
    return challenge.revisions.latest("pk")


def _differences(old: Revision, new: Revision) -> Iterator[str]:
    if new.solution != old.solution:
        yield "a new solution"
    for name, value in vars(new.rules).items():
        if (before := getattr(old.rules, name)) == value:
            continue
        if name == "custom":
            yield f"the metric “{value.title}”:\n{value.source}" if value else "no custom metric"
        elif name == "metrics":
            yield describe_change(name, ", ".join(before), ", ".join(value))
        else:
            yield describe_change(name, before, value)
