from django.db import models
from django.utils import timezone

from challenges.models.challenge import Challenge


class Change(models.Model):
    """An entry in a challenge's log. It is written with the change. Only names ever leave it."""

    challenge = models.ForeignKey(Challenge, models.CASCADE, related_name="log")
    at = models.DateTimeField("when", default=timezone.now)
    # A name, so that the entry outlives the account.
    by = models.CharField("who", max_length=150)
    text = models.TextField("what")

    class Meta:
        ordering = ["-id"]
        verbose_name = "log entry"
        verbose_name_plural = "log"

    def __str__(self) -> str:
        return self.text
