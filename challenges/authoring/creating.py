"""Making a challenge, and new revisions of it. Both raise InputError for what would be unsound."""

from typing import Any

from django.db import transaction
from django.utils import timezone

from challenges import files
from challenges.models import Board, Challenge, Job, Revision
from challenges.work.jobs import enqueue
from challenges.work.scoring import record
from grader.blueprint import Baseline, Blueprint
from grader.grading import grade
from grader.outcomes import InputError, Rejected, Scored
from grader.publishing import Publication, prepare
from grader.rules import Rules


def create_challenge(blueprint: Blueprint, **settings: Any) -> tuple[Challenge, tuple[str, ...]]:
    """The challenge, and notes on what had to be assumed about its files."""
    publication = prepare(blueprint.train, blueprint.test, blueprint.solution, blueprint.rules)
    with files.storing("challenges") as store:
        # Slow work comes first, since the transaction keeps every other writer waiting.
        revision = _revision(publication, blueprint.rules, store(publication.solution))
        challenge = Challenge(
            slug=blueprint.slug,
            title=blueprint.title,
            summary=blueprint.summary,
            description=blueprint.description,
            starter=blueprint.starter,
            train=store(publication.train),
            test=store(publication.test),
            sample=store(publication.sample),
            revision=revision,
            **settings,
        )
        baselines = [(b, store(b.predictions), _score(publication, b)) for b in blueprint.baselines]
        with transaction.atomic():
            revision.save()
            challenge.save()
            challenge.revisions.add(revision)
            Board.objects.bulk_create(Board(challenge=challenge, kind=kind) for kind in Board.Kind)
            for baseline, predictions, scored in baselines:
                _add_baseline(challenge, baseline, predictions, scored)
    return challenge, publication.notes


def change_rules(challenge: Challenge, rules: Rules) -> None:
    """Start scoring every submission again. The old rules hold until that is done."""
    current = challenge.revision
    stored = (challenge.train, challenge.test, current.solution)
    train, test, solution = (files.read(file.name) for file in stored)
    revision = _revision(prepare(train, test, solution, rules), rules, current.solution.name)
    if (rules.task, revision.metric.takes) != (current.task, current.metric.takes):
        raise InputError(
            f"{revision.metric.title} takes another kind of prediction than "
            f"{current.metric.title}, so what students have sent would not fit. "
            "Create a new challenge for it."
        )
    with transaction.atomic():
        revision.challenge = Challenge.lock(challenge.pk)
        if revision.challenge.is_revealed:
            raise InputError("The private board has been revealed, so its ranking is final.")
        revision.save()
        challenge.jobs.filter(kind=Job.Kind.RESCORE).delete()
        enqueue(challenge, Job.Kind.RESCORE, revision.pk)


def _revision(publication: Publication, rules: Rules, solution: str) -> Revision:
    loaded = publication.loaded
    return Revision(
        solution=solution,
        task=rules.task,
        metric_names=list(rules.metrics),
        positive_class=loaded.positive_class or "",
        season=rules.season,
        max_clusters=rules.max_clusters,
        min_cluster_size=rules.min_cluster_size,
        id_column=loaded.id_column,
        target=loaded.target,
        train_rows=publication.train_rows,
        test_rows=len(loaded.published.ids),
        public_rows=loaded.public_rows,
        private_rows=loaded.private_rows,
        upload_limit=loaded.upload_limit,
    )


def _score(publication: Publication, baseline: Baseline) -> Scored:
    outcome = grade(publication.loaded, baseline.predictions)
    if isinstance(outcome, Rejected):
        raise InputError(f"The baseline “{baseline.name}” was rejected. {outcome.message}")
    return outcome


def _add_baseline(
    challenge: Challenge, baseline: Baseline, predictions: str, scored: Scored
) -> None:
    team = challenge.teams.create(name=baseline.name, is_baseline=True, hint=baseline.hint)
    submission = team.submissions.create(
        received_at=timezone.now(),
        filename="baseline.csv",
        upload=predictions,
        predictions=predictions,
    )
    record(challenge, submission, scored)
