"""From a bundle to an assignment: the one way of a blank one, a copy, an import and the lab.

Everything is checked before anything is written.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from challenges import files
from challenges.authoring.builtins import installed_builtin, secret_generator
from challenges.authoring.settings import free_slug, lock_slugs, validate
from challenges.models import Challenge
from challenges.refusals import Invalid
from grader import bundles, exercises
from grader.bundles.text import slug_of
from grader.outcomes import InputError
from grader.wording import listing
from heldout.courses.authoring import copies
from heldout.courses.authoring.bundle import Bundle, exercise_path
from heldout.courses.authoring.courses import lock_course, sections_of
from heldout.courses.authoring.manifest import Manifest, PartTable, keys_of
from heldout.courses.authoring.steps import check_steps
from heldout.courses.models import Assignment, Course, Handout, Part, SectionDate, Step
from heldout.courses.work.preparing import set_exercise

_LONGEST_DESCRIPTION = 100_000


@dataclass(frozen=True)
class Created:
    assignment: Assignment
    notes: tuple[str, ...]


def create_assignment(
    bundle: Bundle,
    course: Course | None,
    owner_id: int | None = None,
    *,
    slug: str = "",
    title: str = "",
    due_at: datetime | None = None,
) -> Created:
    """With a due date and parts it is published at once. Without a course, it is practice."""
    manifest = bundle.manifest
    if len(bundle.description) > _LONGEST_DESCRIPTION:
        raise Invalid(f"The description is longer than {_LONGEST_DESCRIPTION:,} characters.")
    assignment = Assignment(
        course=course,
        slug=slug,
        title=title or manifest.title,
        description=bundle.description,
        **manifest.model_dump(include={"grace_minutes", "daily_penalty", "team_size"}),
    )
    section_dates, notes = _schedule(assignment, manifest, due_at)
    validate(assignment, exclude=["course"] if slug else ["course", "slug"])
    for row in (*section_dates, *(Handout(name=name) for name in bundle.handouts)):
        with _blaming(f"“{row}”"):
            validate(row, exclude=["assignment"])
    parts = [_checked_part(table, bundle) for table in manifest.parts]

    with files.storing("handouts") as store, files.storing("builds") as store_zip:
        handouts = {name: store(content) for name, content in bundle.handouts.items()}
        zips = {
            part: store_zip(bundles.pack(source, compress=False))
            for part, source in bundle.challenges.items()
            if not isinstance(source, Challenge)
        }
        with transaction.atomic():
            if course:
                lock_course(course)
            _save(assignment, manifest)
            assignment.section_dates.add(*section_dates, bulk=False)
            for name, stored in handouts.items():
                assignment.handouts.create(name=name, file=stored)
            for position, (table, (part, steps)) in enumerate(
                zip(manifest.parts, parts, strict=True)
            ):
                part.assignment, part.position = assignment, position
                if course is None:
                    _make_practice(part, table)
                part.save()
                part.steps.add(*steps, bulk=False)
                if part.kind == Part.Kind.EXERCISE:
                    set_exercise(part, bundle.exercises[part.slug])
                elif course and table.challenge:
                    copies.order_draw(part, table.challenge, owner_id)
                elif part.slug in zips:
                    copies.order_import(part, zips[part.slug], owner_id)
                elif isinstance(original := bundle.challenges.get(part.slug), Challenge):
                    copies.order_copy(part, original, owner_id)
    return Created(assignment, (*bundle.notes, *notes))


def _schedule(
    assignment: Assignment, manifest: Manifest, due_at: datetime | None
) -> tuple[list[SectionDate], list[str]]:
    """Sets its dates, and gives those of its sections, with notes on what was left out."""
    if assignment.course is None:
        assignment.published = True
        return [], []
    if due_at:
        return [], _publish(assignment, manifest, due_at)
    dates: Mapping[str, Any] = manifest.model_dump(include={"opens_at", "due_at", "cutoff_at"})
    ends = filter(None, [manifest.due_at, manifest.cutoff_at, *manifest.section_dates.values()])
    if any(end < timezone.now() for end in ends):
        return [], ["Its due date has passed, so its dates were left out."]
    for name, moment in dates.items():
        setattr(assignment, name, moment)
    sections, given = sections_of(assignment.course), manifest.section_dates
    kept = [SectionDate(section=name, due_at=given[name]) for name in given if name in sections]
    if unknown := listing(name for name in given if name not in sections):
        return kept, [f"Left out the due date of {unknown}: this course has no such section."]
    return kept, []


def _publish(assignment: Assignment, manifest: Manifest, due_at: datetime) -> list[str]:
    """The cut-off keeps its distance from the due date."""
    if due_at < timezone.now():
        raise Invalid("That due date has passed. Choose a later one.")
    assignment.due_at, notes = due_at, []
    if manifest.due_at and manifest.cutoff_at:
        try:
            assignment.cutoff_at = due_at + (manifest.cutoff_at - manifest.due_at)
        except OverflowError as error:
            raise Invalid("The cut-off lies too far from the due date.") from error
    if manifest.section_dates:
        notes.append("Its sections' own due dates were left out.")
    if assignment.daily_penalty and not assignment.cutoff_at:
        notes.append("It has a penalty per day, so set a cut-off and then publish it.")
    else:
        assignment.published = bool(manifest.parts)
    return notes


def _checked_part(table: PartTable, bundle: Bundle) -> tuple[Part, list[Step]]:
    steps = [
        Step(baseline=step.baseline, score=step.score, points=Decimal(str(step.points)))
        for step in table.steps
    ]
    points = max((step.points for step in steps), default=Decimal(str(table.points or 0)))
    part = Part(points=points, **{key: getattr(table, key) for key in keys_of(table.kind)})
    with _blaming(f"The part “{table.slug}”"):
        for step in steps:
            validate(step, exclude=["part"])
        validate(part, exclude=["assignment"])
        if part.kind == Part.Kind.CHALLENGE:
            check_steps(steps, part.on_a_line)
    if part.kind == Part.Kind.EXERCISE:
        with _blaming(exercise_path(part.slug)):
            named = exercises.files_named(bundle.exercises[part.slug])
            if missing := listing(name for name in named if name not in bundle.handouts):
                raise Invalid(f"FILES names {missing}, which the handouts lack.")
    return part, steps


def _save(assignment: Assignment, manifest: Manifest) -> None:
    lock_slugs()
    if not assignment.slug:
        wanted = manifest.slug or slug_of(assignment.title) or "assignment"
        if assignment.course and Assignment.objects.filter(slug=wanted).exists():
            wanted = f"{assignment.course.cohort.slug}-{wanted}"
        assignment.slug = free_slug(Assignment, wanted)
    validate(assignment, exclude=["course"])
    assignment.save()


def _make_practice(part: Part, table: PartTable) -> None:
    part.seed = UUID(bytes=secret_generator(f"{part.assignment.slug}/{part.slug}").bytes(16))
    if table.challenge:
        part.challenge = installed_builtin(table.challenge)


@contextmanager
def _blaming(where: str) -> Iterator[None]:
    try:
        yield
    except (Invalid, InputError) as error:
        raise Invalid(f"{where}: {error}") from error
