"""Adding, changing and removing an assignment's parts."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from django.db import transaction
from django.db.models import Max

from challenges import files
from challenges.authoring import ordering
from challenges.authoring.settings import validate
from challenges.models import Build, Challenge, Job
from challenges.refusals import Conflict, Invalid, NotFound
from grader.bundles.names import is_clutter
from grader.wording import count
from heldout.courses.authoring import copies
from heldout.courses.authoring.courses import lock_assignment
from heldout.courses.authoring.manifest import MOST_PARTS
from heldout.courses.authoring.steps import check_steps, disorder
from heldout.courses.models import Assignment, Exercise, Part, Step
from heldout.courses.work.preparing import set_exercise
from heldout.courses.work.turns import enqueue, lock_part


@transaction.atomic
def add_part(
    assignment: Assignment,
    kind: str,
    fields: Mapping[str, Any],
    *,
    source: bytes | None = None,
    original: Challenge | None = None,
    owner_id: int | None = None,
) -> Part:
    """At the end. A challenge part has no points until its steps are chosen."""
    assignment = lock_assignment(assignment)
    if assignment.parts.count() >= MOST_PARTS:
        raise Invalid(f"An assignment has at most {MOST_PARTS} parts.")
    last = assignment.parts.aggregate(last=Max("position"))["last"] or 0
    part = Part(assignment=assignment, kind=kind, position=last + 1, **{"points": 0, **fields})
    _check(part)
    part.save()
    _supply(part, source, original, owner_id)
    return part


@transaction.atomic
def edit_part(
    part: Part,
    changes: Mapping[str, Any],
    *,
    source: bytes | None = None,
    original: Challenge | None = None,
    owner_id: int | None = None,
    steps: Sequence[Step] | None = None,
    keep_marks: bool = False,
) -> None:
    """Only what changes is saved, since workers write to a part too."""
    part = _lock(part)
    points_before = part.points
    if steps is not None:
        changes = {**changes, "points": max((step.points for step in steps), default=0)}
    for name, value in changes.items():
        setattr(part, name, value)
    _check(part)
    if steps is not None:
        _set_steps(part, steps)
    elif changes.get("on_a_line"):
        check_steps(list(part.steps.all()), on_a_line=True)
    if part.points < points_before and not keep_marks and (above := marks_above(part, part.points)):
        raise Conflict(
            f"{count(above, 'mark')} given by hand would stand above the new points. Change "
            "them in the gradebook first, or tick the box to keep them as they are."
        )
    part.save(update_fields=list(changes))
    _supply(part, source, original, owner_id)


@transaction.atomic
def move_part(part: Part, by: int) -> None:
    parts = list(lock_assignment(part.assignment).parts.all())
    if part in parts:
        place = parts.index(part)
        parts.insert(max(0, place + by), parts.pop(place))
    for position, each in enumerate(parts):
        each.position = position
    Part.objects.bulk_update(parts, ["position"])


@transaction.atomic
def delete_part(part: Part) -> None:
    part = _lock(part)
    Build.objects.filter(pk=part.build_id or 0).delete()
    Challenge.objects.filter(pk=part.challenge_id or 0).delete()
    part.delete()


def marks_above(part: Part, points: Decimal) -> int:
    """Of those that hold: each student's latest mark and latest override."""
    given = part.marks.values_list("enrolment", "is_override", "points")
    latest = {(student, is_override): given for student, is_override, given in given}
    return sum(each is not None and each > points for each in latest.values())


def latest_exercise(part: Part) -> Exercise | None:
    return part.exercises.order_by("pk").last()


def standing_exercise(part: Part) -> Exercise | None:
    """The latest file, unless that was refused and an earlier one holds."""
    latest = latest_exercise(part)
    return (
        (part.exercise or latest) if latest and latest.status == Build.Status.REJECTED else latest
    )


def may_retry(build: Build) -> bool:
    """An import's files are not kept once it has stopped."""
    has_stopped = build.status in (Build.Status.REJECTED, Build.Status.FAILED)
    return has_stopped and build.kind != Build.Kind.IMPORT


@transaction.atomic
def try_again(part: Part) -> None:
    part = _lock(part)
    if part.build and may_retry(part.build):
        ordering.place(part.build, part.build.owner_id)
    elif (latest := latest_exercise(part)) and latest != part.exercise:
        set_exercise(part, files.read(latest.source.name))


def prepare_failed_again() -> None:
    """At every start, since a site that had no sandbox may have one now."""
    for exercise in Exercise.objects.filter(status=Build.Status.FAILED).select_related("part"):
        with transaction.atomic():
            failed = Exercise.objects.filter(pk=exercise.pk, status=Build.Status.FAILED)
            if failed.update(status=Build.Status.QUEUED, message=""):
                enqueue(exercise.part, Job.Kind.PREPARE, exercise.pk)


def _lock(part: Part) -> Part:
    lock_assignment(part.assignment)
    if fresh := lock_part(part.pk):
        return fresh
    raise NotFound("This part has been deleted.")


def _check(part: Part) -> None:
    """An export makes a file's name of the slug."""
    validate(part)
    alike = part.assignment.parts.filter(slug__iexact=part.slug).exclude(pk=part.pk or 0)
    if alike.exists() or is_clutter(part.slug):
        raise Invalid("Another part has that slug, or it is a reserved name. Choose another.")


def _set_steps(part: Part, steps: Sequence[Step]) -> None:
    check_steps(steps, part.on_a_line)
    if part.challenge and (problem := disorder(steps, part.challenge)):
        raise Invalid(problem)
    part.steps.all().delete()
    part.steps.add(*steps, bulk=False)


def _supply(
    part: Part, source: bytes | None, original: Challenge | None, owner_id: int | None
) -> None:
    if source is not None:
        set_exercise(part, source)
    if original:
        if part.challenge_id:
            raise Conflict("This part has its challenge. For another one, add another part.")
        copies.order_copy(part, original, owner_id)
