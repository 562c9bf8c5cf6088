"""What instructors can order. Each gives a build, for a worker or the command to carry out."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta
from typing import Any

from django.core.files.base import File
from django.db import transaction
from django.utils import timezone

from challenges import files
from challenges.authoring.creating import check_replaceable
from challenges.authoring.settings import check_new, parse_settings
from challenges.models import Build, Challenge
from challenges.models.build import Order
from challenges.work.jobs import enqueue_build
from grader.design.choices import Choices
from grader.rules import Rules

Upload = bytes | File[bytes]


def from_table(name: str, choices: Choices | None, settings: Mapping[str, Any]) -> Build:
    return _build(Build.Kind.TABLE, name, Order(_checked(settings), choices=choices))


def from_bundle(
    name: str, settings: Mapping[str, Any], task: str | None, metric: str | None
) -> Build:
    return _build(Build.Kind.IMPORT, name, Order(_checked(settings), task=task, metric=metric))


def from_recipe(recipe: str, settings: Mapping[str, Any]) -> Build:
    return _build(Build.Kind.COPY, recipe, Order(_checked(settings), recipe=recipe))


def rescoring(challenge: Challenge, rules: Rules) -> Build:
    build = _build(Build.Kind.REVISE, challenge.title, Order(rules=rules))
    build.challenge = challenge
    return build


def place(build: Build, owner_id: int | None, upload: Upload | None = None) -> Build:
    with files.storing("builds") as store:
        build.owner_id = owner_id
        if upload is not None:
            build.upload = store(upload)
        _queue(build)
    return build


def place_copy(
    original: Challenge,
    owner_id: int | None,
    settings: Mapping[str, Any],
    cohort_id: int | None = None,
    time_left: timedelta | None = None,
    series: int | None = None,
) -> Build:
    """A draft with the same page and rules, and new hidden rows where those can be had."""
    order = Order(_checked({**settings, "published": False}), cohort_id, series, time_left)
    table = original.builds.filter(kind=Build.Kind.TABLE).first()
    if table and (preview := table.report.preview) and not original.has_corrected_solution:
        build = _build(Build.Kind.TABLE, table.name, replace(order, choices=preview.settled))
        build.original = original
        with table.upload.open() as upload:
            return place(build, owner_id, upload)
    build = _build(Build.Kind.COPY, original.title, order)
    build.original = original
    return place(build, owner_id)


@transaction.atomic
def choose_again(build: Build, choices: Choices) -> None:
    if build.challenge_id:
        check_replaceable(Challenge.lock(build.challenge_id))
    build = Build.objects.select_for_update().get(pk=build.pk)
    build.order = replace(build.order, choices=choices)
    _queue(build)


def _build(kind: Build.Kind, name: str, order: Order) -> Build:
    build = Build(kind=kind, name=name[:255])
    build.order = order
    return build


def _checked(settings: Mapping[str, Any]) -> dict[str, Any]:
    check_new(parsed := parse_settings(settings))
    return parsed


@transaction.atomic
def _queue(build: Build) -> None:
    build.status, build.message, build.started_at = Build.Status.QUEUED, "", timezone.now()
    build.save()
    enqueue_build(build)
