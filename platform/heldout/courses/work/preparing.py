"""From an instructor's file to an exercise with cases. The old one holds until that works."""

from django.db import transaction

from challenges import files
from challenges.models import Build, Job
from challenges.outages import release_connection
from challenges.refusals import Invalid
from challenges.work import jobs
from challenges.work.pipelines import sandbox
from grader import exercises
from grader.outcomes import InputError
from heldout.courses.models import Exercise, Part
from heldout.courses.work.regrading import regrade
from heldout.courses.work.turns import enqueue, finishing, limits_of, lock_part


def set_exercise(part: Part, source: bytes) -> Exercise:
    """What needs no run is checked at once, and the rest by a worker."""
    try:
        exercises.files_named(source)
    except InputError as error:
        raise Invalid(str(error)) from error
    with files.storing("exercises") as store, transaction.atomic():
        current = (lock_part(part.pk) or part).exercise_id
        part.exercises.exclude(pk=current or 0).delete()
        exercise = part.exercises.create(source=store(source))
        enqueue(part, Job.Kind.PREPARE, exercise.pk)
    return exercise


def prepare(job: Job) -> None:
    exercise = Exercise.objects.filter(pk=job.subject_id).select_related("part").first()
    if exercise is None:
        jobs.finish(job)
        return
    if sandbox.problem():
        fail(job)
        return
    part, source = exercise.part, files.read(exercise.source.name)
    handouts = part.assignment.handouts.filter(name__in=exercises.files_named(source))
    data = {each.name: files.read(each.file.name) for each in handouts}
    release_connection()
    try:
        prepared = exercises.prepare(sandbox, source, data, part.seed.int, limits_of(part))
    except InputError as error:
        _stop(job, Build.Status.REJECTED, str(error))
        return
    with files.storing("exercises") as store:
        stored = store(prepared.to_bytes())
        with finishing(job, part.pk):
            _switch(exercise, prepared, stored)


def fail(job: Job) -> None:
    why = sandbox.problem() or "The worker's log says why."
    _stop(job, Build.Status.FAILED, f"The site could not run this file. {why}")


@transaction.atomic
def _stop(job: Job, status: Build.Status, message: str) -> None:
    Exercise.objects.filter(pk=job.subject_id).update(status=status, message=message)
    jobs.finish(job)


def _switch(exercise: Exercise, prepared: exercises.Exercise, stored: str) -> None:
    is_still_wanted = Exercise.objects.filter(pk=exercise.pk).update(
        status=Build.Status.DONE,
        prepared=stored,
        instructions=prepared.instructions,
        skeleton=prepared.skeleton,
        forbidden=list(prepared.forbidden),
        visible_cases=[case.name for case in prepared.cases if not case.hidden],
        hidden_cases=[case.name for case in prepared.cases if case.hidden],
        notes=list(prepared.notes),
    )
    if not is_still_wanted:
        files.delete_files_of(Exercise(prepared=stored))
        return
    Part.objects.filter(pk=exercise.part_id).update(exercise=exercise)
    exercise.part.exercises.exclude(pk=exercise.pk).delete()
    regrade(exercise.part)
