from django.db import models

from challenges.models import Cohort


class Workshop(models.Model):
    cohort = models.OneToOneField(Cohort, models.CASCADE)
    minutes = models.PositiveSmallIntegerField(null=True)
    created_at = models.DateTimeField("created", auto_now_add=True)

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.cohort.name

    def get_absolute_url(self) -> str:
        return self.cohort.get_absolute_url()
