"""Carrying out a build: the slow work first, then one transaction that records all of it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from django.db import transaction

from challenges import files
from challenges.authoring import plans
from challenges.authoring.attachments import attach
from challenges.authoring.creating import Contents, add_challenge, replace_contents, stage
from challenges.authoring.plans import Plan, Tell
from challenges.authoring.revising import revise, start_rescoring
from challenges.authoring.settings import free_slug, parse_settings
from challenges.models import Build, Challenge
from challenges.models.build import Report
from challenges.signals import built
from grader.late_imports import LATE_IMPORT

_CHECK_DESCRIPTION = "Your description was kept. Check that it still fits the target and columns."
_PLANNERS: dict[str, Callable[[Build, bytes, Tell], Plan]] = {
    Build.Kind.TABLE: plans.plan_table,
    Build.Kind.IMPORT: plans.plan_import,
    Build.Kind.COPY: plans.plan_copy,
}


def carry_out(
    build: Build, upload: bytes, tell: Tell, last_step: Callable[[], None] = lambda: None
) -> None:
    """Raises InputError or a Refusal for what the instructor can mend, and then keeps nothing."""
    with files.storing("challenges") as store:
        record = _work_out(build, upload, tell, store)
        if build.kind == Build.Kind.TABLE and not build.upload:
            build.upload = store(upload)
        with transaction.atomic():
            record()
            build.status, build.message, build.original = Build.Status.DONE, "", None
            drop_spent_upload(build)
            build.save(force_update=build.pk is not None)
            built.send(Build, build=build)
            last_step()


def drop_spent_upload(build: Build) -> None:
    if build.kind != Build.Kind.TABLE:
        files.delete_files_of(build)
        build.upload = ""


def _work_out(build: Build, upload: bytes, tell: Tell, store: files.Store) -> Callable[[], None]:
    if build.kind == Build.Kind.REVISE:
        assert build.challenge is not None
        assert build.order.rules is not None
        tell("Trying the new scoring on the sample submission")
        revision, notes = revise(build.challenge, build.order.rules, upload or None, store)
        build.report = Report(notes)
        return partial(start_rescoring, build.challenge, revision, build.author)
    if build.kind == Build.Kind.TABLE and build.order.choices is None:
        with LATE_IMPORT:
            from grader.design.outline import outline

        tell("Reading the table")
        build.report = Report(outline=outline(upload))
        return lambda: None
    plan = _PLANNERS[build.kind](build, upload, tell)
    tell("Storing the files")
    contents = stage(plan.publication, plan.baselines, store)
    return partial(_redo_draft if build.challenge_id else _add, build, plan, contents)


def _add(build: Build, plan: Plan, contents: Contents) -> None:
    order = build.order
    settings = {**plan.settings, **parse_settings(order.settings)}
    # A draft's address is only a proposal, and so is the one that an assignment makes up.
    if order.series or (not settings.get("published", True) and "slug" not in order.settings):
        settings["slug"] = free_slug(Challenge, settings["slug"])
    settings |= {"owner_id": build.owner_id, "time_left": order.time_left}
    settings |= {"cohort_id": order.cohort_id, "series": order.series}
    challenge = add_challenge(contents, settings)
    verb = "Copied" if build.original else "Created"
    challenge.note(f"{verb} from “{build.original or build.name}”.", build.author)
    for name, content in plan.attachments.items():
        attach(challenge, name, content, build.author)
    build.challenge, build.report = challenge, plan.report


def _redo_draft(build: Build, plan: Plan, contents: Contents) -> None:
    assert build.challenge_id is not None
    challenge = replace_contents(build.challenge_id, contents)
    if challenge.description == build.report.proposed_description:
        challenge.description = plan.report.proposed_description
        challenge.save(update_fields=["description"])
    notes = [note for note in build.report.notes if note != _CHECK_DESCRIPTION]
    if challenge.description != plan.report.proposed_description:
        notes.append(_CHECK_DESCRIPTION)
    challenge.note("Made anew from the table, with other choices.", build.author)
    build.challenge, build.report = challenge, replace(plan.report, notes=tuple(notes))
