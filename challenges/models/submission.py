from django.conf import settings
from django.db import models

from challenges.models.revision import Revision
from challenges.models.team import Team


class Submission(models.Model):
    class Kind(models.TextChoices):
        PREDICTIONS = "predictions"
        PIPELINE = "pipeline"
        CHECK = "check"  # a pipeline that is fitted on the training rows, and no more
        EXERCISE = "exercise"
        ANSWER = "answer"  # for a person to mark

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        SCORED = "scored"
        CHECKED = "checked"
        RECEIVED = "received"  # an answer
        REJECTED = "rejected"  # the submitter's to mend
        FAILED = "failed"  # the site's fault

    WAITING = (Status.QUEUED, Status.RUNNING)

    # What is handed in for a course's exercise or question has none, and so no challenge.
    team = models.ForeignKey(
        Team, models.CASCADE, null=True, related_name="submissions", db_index=False
    )
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", db_index=False
    )
    received_at = models.DateTimeField()
    scored_at = models.DateTimeField(null=True, editable=False)
    late = models.BooleanField(default=False)
    filename = models.CharField(max_length=255)
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.PREDICTIONS)
    upload = models.FileField()
    # The upload itself, or what its pipeline predicted. Every score comes from this file.
    predictions = models.FileField(blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    message = models.TextField(blank=True)
    # Why it failed. For instructors alone.
    fault = models.TextField(blank=True)
    # Rejected after it had seen hidden test rows, which costs an attempt.
    forfeited = models.BooleanField(default=False)
    # Sent past the daily limit, on one of its team's extra attempts.
    extra = models.BooleanField(default=False)
    picked = models.BooleanField(default=False)
    disqualified = models.BooleanField(
        default=False,
        help_text="Takes it off the boards, where the team's next best stands in. "
        "Its attempt stays used.",
    )

    class Meta:
        indexes = [
            models.Index(fields=["team", "received_at"]),
            models.Index(fields=["user", "received_at"]),
        ]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(picked=False) | models.Q(status="scored", late=False),
                name="picks_are_scored_and_on_time",
            )
        ]

    def __str__(self) -> str:
        return f"Submission {self.pk}"

    @property
    def sender(self) -> Team:
        """The team, of a submission that is known to be to a challenge."""
        assert self.team is not None
        return self.team


class Score(models.Model):
    """A submission's exact scores under one revision. Null is undefined, and is never ranked."""

    submission = models.ForeignKey(
        Submission, models.CASCADE, related_name="scores", db_index=False
    )
    # With an index here, SQLite would find a team's scores by walking everyone's.
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="+", db_index=False)
    public = models.FloatField(null=True)
    private = models.FloatField(null=True)
    public_metrics = models.JSONField(default=dict)
    private_metrics = models.JSONField(default=dict)
    notes = models.JSONField(default=list)
    hints = models.JSONField(default=list)
    private_fault = models.TextField(blank=True)
    # Whether it has its `Draws`, so that an index can hold the few that do not.
    resampled = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["revision"], condition=models.Q(resampled=False), name="undrawn")
        ]
        constraints = [
            models.UniqueConstraint(fields=["submission", "revision"], name="scored_once")
        ]

    def __str__(self) -> str:
        return f"Score of submission {self.submission_id}"
