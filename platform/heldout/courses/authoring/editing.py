"""Changing an assignment and its handouts, and deleting it."""

from collections.abc import Mapping
from datetime import datetime
from decimal import Decimal
from typing import Any

from django.core.files.base import File
from django.db import transaction

from challenges import files
from challenges.authoring.settings import validate
from challenges.models import Build, Challenge
from challenges.refusals import Conflict
from grader import exercises
from grader.wording import count, listing
from heldout.courses.authoring.courses import lock_assignment
from heldout.courses.authoring.parts import latest_exercise, standing_exercise
from heldout.courses.authoring.readiness import readiness_of
from heldout.courses.marking.lines import class_lines, parts_of
from heldout.courses.models import Assignment, Enrolment, Exercise, Handout, Part
from heldout.courses.scheduling import reschedule
from heldout.courses.work.preparing import set_exercise


@transaction.atomic
def edit_assignment(
    assignment: Assignment,
    changes: Mapping[str, Any],
    section_dates: Mapping[str, datetime | None] = {},
    *,
    may_lower_marks: bool = False,
) -> None:
    """Only what changes is saved, so that a form that lay open undoes no release."""
    assignment = lock_assignment(assignment)
    assert assignment.course is not None
    was_launched = assignment.is_launched
    earned = {} if may_lower_marks else _earned(assignment)
    for name, value in changes.items():
        setattr(assignment, name, value)
    validate(assignment)
    if assignment.is_launched and not was_launched:
        _check_can_be_done(assignment)
    assignment.save(update_fields=list(changes))
    for section, due_at in section_dates.items():
        assignment.section_dates.filter(section=section).delete()
        if due_at:
            assignment.section_dates.create(section=section, due_at=due_at)
    if assignment.opens_at:
        for early in assignment.section_dates.filter(due_at__lt=assignment.opens_at):
            raise Conflict(f"For “{early}” it would be due before it opens.")
    reschedule(assignment.course, assignment)
    now = _earned(assignment) if any(earned.values()) else earned
    if losers := [str(student) for student in earned if now[student] < earned[student]]:
        raise Conflict(
            f"Not saved: this would lower the marks of {count(len(losers), 'student')} "
            f"({listing(losers)}). If you mean that, tick “Lower marks” and save again."
        )


@transaction.atomic
def delete_assignment(assignment: Assignment) -> None:
    assignment = lock_assignment(assignment)
    Build.objects.filter(order_json__series=assignment.pk).delete()
    Challenge.objects.filter(series=assignment.pk).delete()
    assignment.delete()


def set_handout(assignment: Assignment, name: str, content: bytes | File[bytes]) -> list[Part]:
    """In place of any of that name. Gives the parts that are prepared again, since they read it."""
    with files.storing("handouts") as store:
        stored = store(content)
        with transaction.atomic():
            assignment = lock_assignment(assignment)
            for other in assignment.handouts.all():
                if other.name.casefold() == name.casefold():
                    name = other.name  # as exercises spell it
                    other.delete()
            handout = Handout(assignment=assignment, name=name, file=stored)
            validate(handout)
            handout.save()
            readers = []
            for part in parts_of(assignment):
                # A file that was refused may have lacked only this.
                candidates = (standing_exercise(part), latest_exercise(part))
                if reader := next(
                    (each for each in candidates if each and _reads(each, name)), None
                ):
                    set_exercise(part, files.read(reader.source.name))
                    readers.append(part)
    return readers


@transaction.atomic
def remove_handout(assignment: Assignment, name: str) -> None:
    assignment = lock_assignment(assignment)
    for part in parts_of(assignment):
        if (exercise := standing_exercise(part)) and _reads(exercise, name):
            raise Conflict(f"“{part}” reads “{name}”. Take it out of that exercise's FILES first.")
    for handout in assignment.handouts.all():
        if handout.name == name:
            handout.delete()


def _earned(assignment: Assignment) -> dict[Enrolment, Decimal]:
    return {line.enrolment: line.so_far for line in class_lines(assignment, parts_of(assignment))}


def _reads(exercise: Exercise, name: str) -> bool:
    return name in exercises.files_named(files.read(exercise.source.name))


def _check_can_be_done(assignment: Assignment) -> None:
    """What a worker is still at, or only lacks its marks, costs students nothing."""
    for part in parts_of(assignment):
        if (state := readiness_of(part)).stops_students:
            raise Conflict(
                f"Not published, since students could hand nothing in for “{part}” while their "
                f"time ran. {state.headline}"
            )
