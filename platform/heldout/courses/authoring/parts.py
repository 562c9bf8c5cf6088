"""Adding, changing and removing an assignment's parts."""

from django.db import transaction

from challenges.models import Build, Job
from heldout.courses.models import Exercise
from heldout.courses.work.turns import enqueue


def prepare_failed_again() -> None:
    """At every start, since a site that had no sandbox may have one now."""
    for exercise in Exercise.objects.filter(status=Build.Status.FAILED).select_related("part"):
        with transaction.atomic():
            failed = Exercise.objects.filter(pk=exercise.pk, status=Build.Status.FAILED)
            if failed.update(status=Build.Status.QUEUED, message=""):
                enqueue(exercise.part, Job.Kind.PREPARE, exercise.pk)
