from django.conf import settings
from django.db import models
from django.urls import reverse

from challenges.models import Submission
from heldout.courses.models.part import Exercise, Part


class Handin(models.Model):
    """A submission to an exercise or a question. Those to a challenge part are its team's."""

    submission = models.OneToOneField(Submission, models.CASCADE, primary_key=True)
    part = models.ForeignKey(Part, models.CASCADE, related_name="handins", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    # What it was last run against. While that is not its part's own, it awaits regrading.
    exercise = models.ForeignKey(Exercise, models.SET_NULL, null=True, related_name="+")
    share = models.FloatField(null=True)
    feedback = models.JSONField(null=True)
    # Hidden ones too, so this is for staff alone.
    failed_cases = models.JSONField(default=list)

    class Meta:
        indexes = [models.Index(fields=["part", "user"])]

    def __str__(self) -> str:
        return f"Hand-in {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("handin", args=[self.pk])


class Picture(models.Model):
    handin = models.ForeignKey(Handin, models.CASCADE, related_name="pictures")
    file = models.FileField()
    # As its bytes proved to be, whatever its name said.
    media_type = models.CharField(max_length=20)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Picture {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("picture", args=[self.handin_id, self.pk])
