from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone


class Worker(models.Model):
    """A process that runs jobs, as it last reported."""

    name = models.CharField(max_length=300, unique=True)
    seen_at = models.DateTimeField()
    # Why it can run no pipelines.
    problem = models.TextField(blank=True)
    libraries = models.JSONField(default=dict)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def live(cls) -> models.QuerySet[Worker]:
        silence = timedelta(seconds=settings.LEASE_SECONDS)
        return cls.objects.filter(seen_at__gt=timezone.now() - silence)

    @classmethod
    def for_pipelines(cls) -> Worker:
        """One whose sandbox works, if any. With no worker at all, pipelines are taken and wait."""
        return cls.live().order_by("problem").first() or cls()
