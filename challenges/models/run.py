from django.db import models

from challenges.models.submission import Submission


class Run(models.Model):
    """What a pipeline did in the sandbox, as far as its author may know."""

    submission = models.OneToOneField(Submission, models.CASCADE, related_name="run")
    verdict = models.CharField(max_length=20)
    traceback = models.TextField(blank=True)
    output = models.TextField(blank=True)
    seconds = models.FloatField(null=True)
    training_metrics = models.JSONField(null=True)
    notes = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"Run of submission {self.submission_id}"
