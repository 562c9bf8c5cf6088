"""Running a student's functions, and recording the result."""

from datetime import timedelta
from functools import lru_cache

from django.utils import timezone
from pydantic import TypeAdapter

from challenges import files
from challenges.models import Build, Job, Submission
from challenges.outages import release_connection
from challenges.work import jobs
from challenges.work.pipelines import sandbox
from challenges.work.scoring import FAILED_MESSAGE
from grader import exercises
from heldout.courses.models import Exercise, Handin, Part
from heldout.courses.work.turns import enqueue, finishing, limits_of

FEEDBACK = TypeAdapter(exercises.Feedback)
_WHILE_PREPARING = timedelta(seconds=0.5)


def enqueue_handin(handin: Handin) -> None:
    enqueue(handin.part, Job.Kind.EXERCISE, handin.pk, handin.user_id)


def grade_handin(job: Job) -> None:
    handin = _handin(job)
    if handin is None:
        jobs.finish(job)
    elif exercise := handin.part.exercise:
        attempt = run(handin, handin.part, exercise)
        with finishing(job, handin.part_id) as part:
            if part and part.exercise_id == exercise.pk:
                record(handin, exercise, attempt)
            elif part:  # its file was replaced meanwhile
                enqueue_handin(handin)
    elif handin.part.exercises.filter(status__in=[*Build.WAITING, Build.Status.DONE]).exists():
        jobs.hand_back(job, _WHILE_PREPARING)
    else:
        fail_handin(job)


def fail_handin(job: Job) -> None:
    handin = _handin(job)
    with finishing(job, handin.part_id if handin else 0) as part:
        if handin and part:
            record_failure(handin, part)


def run(handin: Handin, part: Part, exercise: Exercise) -> exercises.Attempt:
    submission = handin.submission
    prepared, file = _prepared(exercise.prepared.name), files.read(submission.upload.name)
    release_connection()  # more may run than the pool has, and leases need one
    return exercises.run_exercise(
        sandbox,
        prepared,
        file,
        submission.filename,
        limits_of(part),
        with_hidden=submission.kind != Submission.Kind.CHECK,
    )


def record(handin: Handin, exercise: Exercise, attempt: exercises.Attempt) -> None:
    if attempt.rejection:
        status = Submission.Status.REJECTED
    elif handin.submission.kind == Submission.Kind.CHECK:
        status = Submission.Status.CHECKED
    else:
        status = Submission.Status.SCORED
    Submission.objects.filter(pk=handin.pk).update(
        status=status, message=attempt.rejection, scored_at=timezone.now()
    )
    Handin.objects.filter(pk=handin.pk).update(
        exercise=exercise,
        share=attempt.share if status == Submission.Status.SCORED else None,
        feedback=FEEDBACK.dump_python(attempt.feedback, mode="json"),
        failed_cases=list(attempt.failed),
    )


def record_failure(handin: Handin, part: Part) -> None:
    Submission.objects.filter(pk=handin.pk).update(
        status=Submission.Status.FAILED, message=FAILED_MESSAGE
    )
    Handin.objects.filter(pk=handin.pk).update(
        exercise=part.exercise_id, share=None, feedback=None, failed_cases=[]
    )


def _handin(job: Job) -> Handin | None:
    return (
        Handin.objects.filter(pk=job.subject_id)
        .select_related("submission", "part__exercise")
        .first()
    )


@lru_cache(maxsize=32)
def _prepared(name: str) -> exercises.Exercise:
    """A stored file never changes under its name."""
    return exercises.Exercise.from_bytes(files.read(name))
