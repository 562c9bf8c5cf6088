"""What each kind of build would make. This is the slow part, and it writes nothing."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

import numpy as np
from django.utils.text import capfirst, slugify

from challenges import files
from challenges.authoring import bundling
from challenges.authoring.creating import page_of, publication_of, revision_of
from challenges.builtin import BUILTINS, is_generated
from challenges.models import Build, Challenge
from challenges.models.build import Report
from grader import bundles
from grader.blueprint import Baseline
from grader.late_imports import LATE_IMPORT
from grader.publishing import Publication, prepare

Tell = Callable[[str], None]

SAME_TABLE = (
    "This copy and its original come from one table, so the training rows of each hold hidden "
    "rows of the other. Anyone who kept the original's files can look many answers up."
)
SAME_ROWS = (
    "This copy has the same hidden rows as its original, whose scores and solution tell of them. "
    "Once both are revealed, their plots can show students the true values."
)


@dataclass(frozen=True)
class Plan:
    publication: Publication
    baselines: Sequence[Baseline]
    settings: Mapping[str, Any]
    report: Report
    attachments: Mapping[str, bytes] = field(default_factory=dict)


def plan_table(build: Build, table: bytes, tell: Tell) -> Plan:
    with LATE_IMPORT:
        from grader.design.designing import design  # only now, since it imports scikit-learn

    assert build.order.choices is not None
    made = design(table, build.order.choices, _generator(build), tell)
    name = _bare(build.name)
    title = capfirst(name.replace("_", " ").replace("-", " ").strip())[:120] or "Challenge"
    page = {
        "slug": slugify(name)[:40] or "challenge",
        "title": title,
        "description": made.description,
    }
    report = Report(
        outline=made.preview.outline,
        preview=made.preview,
        asked=build.order.choices,
        proposed_description=made.description,
        proposed_rules=revision_of(made.publication, "").rules,
    )
    plan = Plan(made.publication, made.baselines, page, report)
    return _as_copy_of(build.original, plan) if build.original else plan


def plan_import(build: Build, archive: bytes, tell: Tell) -> Plan:
    tell("Reading the files")
    order = build.order
    bundle = bundles.from_files(
        bundles.unpack(archive),
        slug=order.settings.get("slug"),
        title=order.settings.get("title"),
        task=order.task,
        metric=order.metric,
        fallback_name=_bare(build.name),
    )
    settings, notes = bundling.settings_from(bundle.settings)
    tell("Checking that they make a sound challenge")
    publication = publication_of(bundle.blueprint)
    if not publication.loaded.private_rows:
        notes += ("The solution marks no row as Private, so the public board is final.",)
    report = Report((*bundle.notes, *notes, *publication.notes))
    settings = page_of(bundle.blueprint) | settings
    return Plan(publication, bundle.blueprint.baselines, settings, report, bundle.attachments)


def plan_copy(build: Build, upload: bytes, tell: Tell) -> Plan:
    if recipe := build.order.recipe:
        tell("Drawing new rows")
        blueprint = BUILTINS[recipe](_generator(build))
        settings = page_of(blueprint) | {"recipe": recipe}
        return Plan(publication_of(blueprint), blueprint.baselines, settings, Report())
    original = build.original
    assert original is not None
    if original.recipe and not original.has_corrected_solution:
        tell("Drawing new rows")
        blueprint, recipe = BUILTINS[original.recipe](_generator(build)), original.recipe
    else:
        tell("Copying the files")
        blueprint, recipe = bundling.blueprint_of(original), ""
    plan = Plan(publication_of(blueprint), blueprint.baselines, {}, Report())
    return _as_copy_of(original, plan, recipe)


def _as_copy_of(original: Challenge, plan: Plan, recipe: str = "") -> Plan:
    """Whatever its instructor has changed since carries over, but for the dates."""
    made, rules = plan.publication, original.revision.rules
    if made.loaded.rules != rules:
        made = prepare(made.train, made.test, made.solution, rules, made.loaded.structure)
    if made.solution == files.read(original.revision.solution.name):
        notes: tuple[str, ...] = (SAME_ROWS,)
    else:
        notes = () if recipe and is_generated(recipe) else (SAME_TABLE,)
    hints = dict(original.teams.filter(is_baseline=True).values_list("name", "hint"))
    settings = {name: getattr(original, name) for name in bundling.LASTING_SETTINGS}
    return Plan(
        made,
        [replace(each, hint=hints.get(each.name, each.hint)) for each in plan.baselines],
        page_of(original) | settings | {"recipe": recipe},
        replace(plan.report, notes=notes),
        bundling.attachments_of(original),
    )


def _generator(build: Build) -> np.random.Generator:
    """Not from the site's secret, which a worker on another machine lacks. No page shows a seed."""
    return np.random.default_rng(build.seed.int)


def _bare(filename: str) -> str:
    return PurePath(filename).name.partition(".")[0]
