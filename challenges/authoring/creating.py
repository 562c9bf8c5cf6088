"""Making a challenge. Slow work comes first, since a transaction keeps other writers waiting."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from django.db import transaction
from django.utils import timezone

from challenges import files
from challenges.authoring.settings import lock_slugs, validate
from challenges.models import Board, Challenge, Revision
from challenges.refusals import Conflict
from challenges.standings import clear_standings, touch_boards
from challenges.teams.entering import enter_cohort
from challenges.teams.forming import lock_cohort
from challenges.teams.naming import free_name, named
from challenges.work.scoring import record
from grader.blueprint import Baseline, Blueprint
from grader.grading import grade
from grader.outcomes import InputError, Rejected, Scored
from grader.publishing import Publication, prepare


@dataclass(frozen=True)
class Contents:
    """A challenge's tables and baselines, stored and scored, that no row names yet."""

    tables: Mapping[str, str]
    """The challenge's fields for its files and their split."""
    revision: Revision
    baselines: Sequence[tuple[Baseline, str, Scored]]


def create_challenge(blueprint: Blueprint, **settings: Any) -> Challenge:
    with files.storing("challenges") as store:
        contents = stage(publication_of(blueprint), blueprint.baselines, store)
        return add_challenge(contents, page_of(blueprint) | settings)


def publication_of(blueprint: Blueprint) -> Publication:
    return prepare(
        blueprint.train, blueprint.test, blueprint.solution, blueprint.rules, blueprint.structure
    )


def page_of(source: Blueprint | Challenge) -> dict[str, Any]:
    names = ("slug", "title", "summary", "description", "starter")
    return {name: getattr(source, name) for name in names}


def stage(publication: Publication, baselines: Sequence[Baseline], store: files.Store) -> Contents:
    structure = publication.loaded.structure
    return Contents(
        {
            **{name: store(getattr(publication, name)) for name in ("train", "test", "sample")},
            "split": structure.kind or "",
            "split_column": structure.column or "",
            "split_keys": store(structure.keys) if structure.keys else "",
        },
        revision_of(publication, store(publication.solution)),
        [(each, store(each.predictions), _score(publication, each)) for each in baselines],
    )


@transaction.atomic
def add_challenge(contents: Contents, settings: Mapping[str, Any]) -> Challenge:
    lock_slugs()
    contents.revision.save()
    challenge = Challenge(**contents.tables, revision=contents.revision, **settings)
    challenge.was_published = challenge.published
    validate(challenge)
    challenge.save()
    Board.objects.bulk_create(Board(challenge=challenge, kind=kind) for kind in Board.Kind)
    _fill(challenge, contents)
    return challenge


@transaction.atomic
def replace_contents(challenge_id: int, contents: Contents) -> Challenge:
    """Give a draft other rows. Its instructors' trial submissions go with the old ones."""
    if cohort_id := Challenge.objects.get(pk=challenge_id).cohort_id:
        lock_cohort(cohort_id)  # before its challenge, as for everyone who joins
    challenge = Challenge.lock(challenge_id)
    check_replaceable(challenge)
    files.delete_files_of(challenge)
    challenge.jobs.all().delete()
    clear_standings(challenge)
    challenge.teams.all().delete()
    contents.revision.save()
    for name, value in {**contents.tables, "revision": contents.revision}.items():
        setattr(challenge, name, value)
    challenge.save()
    challenge.revisions.all().delete()
    _fill(challenge, contents)
    return challenge


def check_replaceable(challenge: Challenge) -> None:
    if challenge.was_published:
        raise Conflict(
            "This challenge has been published, so students may have its files. "
            "To choose differently, make a copy of it."
        )


def revision_of(publication: Publication, solution: str) -> Revision:
    loaded, rules = publication.loaded, publication.loaded.rules
    return Revision(
        solution=solution,
        task=rules.task,
        metric_names=list(rules.metrics),
        custom_metric=asdict(rules.custom) if rules.custom else None,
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


def _fill(challenge: Challenge, contents: Contents) -> None:
    challenge.revisions.add(contents.revision)
    for baseline, predictions, scored in contents.baselines:
        team = challenge.teams.create(
            **named(free_name([challenge], baseline.name)), is_baseline=True, hint=baseline.hint
        )
        submission = team.submissions.create(
            received_at=timezone.now(),
            filename="baseline.csv",
            upload=predictions,
            predictions=predictions,
        )
        record(challenge, submission, scored)
    if challenge.cohort_id:
        enter_cohort(challenge)
    touch_boards(challenge)
