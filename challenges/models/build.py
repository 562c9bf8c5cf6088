from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from pydantic import TypeAdapter

from challenges.models.challenge import THE_SITE, Challenge
from grader.design.choices import Choices
from grader.design.preview import Outline, Preview
from grader.rules import Rules


@dataclass(frozen=True)
class Order:
    """What an instructor asked for. Each kind of build reads its own part."""

    settings: dict[str, Any] = field(default_factory=dict)
    """Of the new challenge, as JSON."""
    cohort_id: int | None = None
    series: int | None = None
    time_left: timedelta | None = None
    """For a copy whose clock is to run from its start."""
    choices: Choices | None = None
    """For a table. Without them, only its columns are listed."""
    task: str | None = None
    metric: str | None = None
    """For an import, in place of what its files say."""
    rules: Rules | None = None
    """For a rescoring."""
    recipe: str | None = None
    """For a copy of a built-in challenge as it is shipped, which needs no original."""


@dataclass(frozen=True)
class Report:
    """What the worker found."""

    notes: tuple[str, ...] = ()
    outline: Outline | None = None
    preview: Preview | None = None
    asked: Choices | None = None
    """The choices that the preview answers. A later order may have been refused."""
    proposed_description: str = ""
    proposed_rules: Rules | None = None
    """Where a draft differs from these two, its instructor has been at work."""


_ORDER, _REPORT = TypeAdapter(Order), TypeAdapter(Report)


class Build(models.Model):
    """Reading an instructor's files, which takes too long for a request."""

    class Kind(models.TextChoices):
        TABLE = "table"  # kept, since a copy of its challenge deals the rows again
        IMPORT = "import"
        COPY = "copy"
        REVISE = "revise", "New scoring"

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        REJECTED = "rejected"  # the instructor's to mend
        FAILED = "failed"  # the site's fault

    WAITING = (Status.QUEUED, Status.RUNNING)

    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    challenge = models.ForeignKey(Challenge, models.CASCADE, null=True, related_name="builds")
    # What it is a copy of, until the copy has been made.
    original = models.ForeignKey(Challenge, models.CASCADE, null=True, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    name = models.CharField(max_length=255)
    upload = models.FileField(blank=True)
    started_at = models.DateTimeField("started", default=timezone.now)
    # Stays the same, so that a change of columns is previewed on the same split.
    seed = models.UUIDField(default=uuid4)
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    # What the worker is doing, or why it stopped.
    message = models.TextField(blank=True)
    order_json = models.JSONField(default=dict)
    report_json = models.JSONField(default=dict)

    class Meta:
        verbose_name = "upload"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("admin:challenges_build_change", args=[self.pk])

    @property
    def author(self) -> str:
        return str(self.owner or THE_SITE)

    @property
    def is_waiting(self) -> bool:
        return self.status in self.WAITING

    @property
    def order(self) -> Order:
        return _ORDER.validate_python(self.order_json)

    @order.setter
    def order(self, order: Order) -> None:
        self.order_json = _ORDER.dump_python(order, mode="json")

    @property
    def report(self) -> Report:
        return _REPORT.validate_python(self.report_json)

    @report.setter
    def report(self, report: Report) -> None:
        self.report_json = _REPORT.dump_python(report, mode="json")
