"""An assignment as a bundle, for a copy or an export. It takes no student's data and no seed."""

from dataclasses import replace

from challenges import files
from challenges.refusals import Conflict
from grader.outcomes import InputError
from heldout.courses.authoring.bundle import Bundle, to_files
from heldout.courses.authoring.lab import lab_bundle
from heldout.courses.authoring.manifest import FORMAT, Manifest, PartTable, StepTable, keys_of
from heldout.courses.authoring.parts import standing_exercise
from heldout.courses.marking.lines import parts_of
from heldout.courses.models import Assignment, Part

_SETTINGS = (
    *("slug", "title", "opens_at", "due_at", "cutoff_at"),
    *("grace_minutes", "daily_penalty", "team_size"),
)


def bundle_of(assignment: Assignment) -> Bundle:
    if assignment.is_practice:
        return lab_bundle()
    parts = parts_of(assignment)
    exercises = {part.slug: standing_exercise(part) for part in parts}
    for part in parts:
        is_challenge = part.kind == Part.Kind.CHALLENGE
        if is_challenge and not (part.challenge and part.steps.exists()):
            raise Conflict(f"“{part}” lacks its challenge or its steps. Finish that part first.")
    manifest = Manifest(
        format=FORMAT,
        **{name: getattr(assignment, name) for name in _SETTINGS},
        section_dates=dict(
            assignment.section_dates.order_by("section").values_list("section", "due_at")
        ),
        parts=[_table_of(part) for part in parts],
    )
    return Bundle(
        manifest,
        assignment.description,
        {each.name: files.read(each.file.name) for each in assignment.handouts.all()},
        {slug: files.read(each.source.name) for slug, each in exercises.items() if each},
        {part.slug: part.challenge for part in parts if part.challenge},
    )


def bundle_to_copy(assignment: Assignment) -> Bundle:
    """A copy of a copy is named after the first, so that addresses do not grow."""
    bundle = bundle_of(assignment)
    prefix = f"{assignment.course.cohort.slug}-" if assignment.course else ""
    slug = assignment.slug.removeprefix(prefix)
    return replace(bundle, manifest=bundle.manifest.model_copy(update={"slug": slug}))


def exported_files(assignment: Assignment) -> dict[str, bytes]:
    try:
        return to_files(bundle_of(assignment))
    except InputError as error:
        raise Conflict(str(error)) from error


def _table_of(part: Part) -> PartTable:
    keys = {key: getattr(part, key) for key in keys_of(part.kind)}
    if part.kind != Part.Kind.CHALLENGE:
        return PartTable(points=float(part.points), **keys)
    steps = [
        StepTable(baseline=step.baseline, score=step.score, points=float(step.points))
        for step in part.steps.all()
    ]
    return PartTable(steps=steps, **keys)
