"""Other rules or a corrected solution. The old ones hold until everything is scored again."""

from django.db import transaction

from challenges import files
from challenges.authoring.creating import revision_of
from challenges.models import Challenge, Job, Revision
from challenges.refusals import Conflict
from challenges.work.jobs import enqueue
from grader.outcomes import InputError
from grader.publishing import prepare
from grader.rules import Rules


def revise(
    challenge: Challenge, rules: Rules, solution: bytes | None, store: files.Store
) -> tuple[Revision, tuple[str, ...]]:
    """A revision that has scored the sample submission, and notes on a new solution file."""
    latest = latest_revision(challenge)
    train, test = files.read(challenge.train.name), files.read(challenge.test.name)
    publication = prepare(train, test, solution or files.read(latest.solution.name), rules)
    revision = revision_of(
        publication, store(publication.solution) if solution else latest.solution.name
    )
    if revision.metric.takes != latest.metric.takes:
        raise InputError(
            f"{revision.metric.title} takes another kind of prediction than "
            f"{latest.metric.title}, so what students have sent would not fit. "
            "Create a new challenge for it."
        )
    if (revision.id_column, revision.target) != (latest.id_column, latest.target):
        raise InputError(f"Name the columns “{latest.id_column}” and “{latest.target}”, as before.")
    return revision, publication.notes if solution else ()


@transaction.atomic
def start_rescoring(challenge: Challenge, revision: Revision, by: str) -> None:
    revision.challenge = Challenge.lock(challenge.pk)
    if revision.challenge.train != challenge.train:
        raise Conflict("The draft was made anew meanwhile. Change its scoring again.")
    what = ", ".join(metric.title for metric in revision.metrics)
    if revision.solution != latest_revision(challenge).solution:
        what += ", against a new solution"
    revision.save()
    challenge.jobs.filter(kind=Job.Kind.RESCORE).delete()
    enqueue(challenge, Job.Kind.RESCORE, revision.pk)
    challenge.note(f"Began to score everything again: {what}.", by)


def latest_revision(challenge: Challenge) -> Revision:
    """Perhaps still on its way, so that a second change builds on the first."""
    return challenge.revisions.latest("pk")
