from django.db import models
from django.utils import timezone

from challenges.models.challenge import Challenge


class Job(models.Model):
    """Work still to be done. The row goes in the transaction that records the result."""

    class Kind(models.TextChoices):
        SCORE = "score"  # a submission
        RUN = "run"  # a submission's pipeline
        RESCORE = "rescore"  # for a revision
        BUILD = "build"
        EXERCISE = "exercise"  # a submission
        PREPARE = "prepare"  # an exercise, from its reference
        REGRADE = "regrade"  # for an exercise
        RESAMPLE = "resample"  # a challenge's scores, for their intervals
        VALIDATE = "validate"  # a validation, for one turn
        INSPECT = "inspect"  # a challenge, for flags
        DEBRIEF = "debrief"  # a challenge

    class Queue(models.TextChoices):
        """Each has its own workers, so that slow work never holds up a file of predictions."""

        FILES = "files", "Predictions"
        PIPELINES = "pipelines"
        EXERCISES = "exercises"
        BUILDS = "builds", "New challenges"
        STATISTICS = "statistics"

    FOR_SUBMISSIONS = (Kind.SCORE, Kind.RUN, Kind.EXERCISE)
    SANDBOXED = (Queue.PIPELINES, Queue.EXERCISES)

    # A build has none, and neither has an exercise.
    challenge = models.ForeignKey(Challenge, models.CASCADE, null=True, related_name="jobs")
    kind = models.CharField(max_length=20, choices=Kind)
    subject_id = models.PositiveBigIntegerField()
    queue = models.CharField(max_length=20, choices=Queue, default=Queue.FILES)
    # In one queue, jobs with the same owner run one at a time, and owners take turns.
    owner_id = models.PositiveBigIntegerField(null=True, db_index=True)
    # After this long, its worker stops renewing its lease.
    most_seconds = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)
    # A claim moves this to the end of its lease.
    available_at = models.DateTimeField(default=timezone.now, db_index=True)
    # Tells one claim from the next.
    claims = models.PositiveIntegerField(default=0)
    # The claims that were not handed back.
    tries = models.PositiveSmallIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "subject_id"], name="one_job_each")]

    def __str__(self) -> str:
        subject = "submission" if self.kind in self.FOR_SUBMISSIONS else self.kind
        return f"{subject} {self.subject_id}"
