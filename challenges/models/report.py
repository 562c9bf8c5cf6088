from django.db import models

from challenges.models.challenge import Challenge


class Report(models.Model):
    """What a worker has made of all of a challenge's submissions. It holds ids, and no names."""

    challenge = models.ForeignKey(Challenge, models.CASCADE, related_name="reports", db_index=False)
    # That of the job which makes it.
    kind = models.CharField(max_length=20)
    # A digest of what it was made from, which tells when it is out of date.
    stamp = models.CharField(max_length=64)
    # Null if the worker gave up.
    content = models.JSONField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["challenge", "kind"], name="one_report_each")
        ]

    def __str__(self) -> str:
        return f"The {self.kind} report of {self.challenge}"
