from decimal import Decimal

from django.conf import settings
from django.db import models
from django.utils import timezone

from heldout.courses.models.course import Enrolment
from heldout.courses.models.handin import Handin
from heldout.courses.models.part import Part, points_field


class Mark(models.Model):
    """Points that a person gave. Never changed: the latest of each kind holds."""

    part = models.ForeignKey(Part, models.CASCADE, related_name="marks")
    enrolment = models.ForeignKey(Enrolment, models.CASCADE, related_name="marks")
    # It stands above whatever else the part would give, and no late penalty applies.
    is_override = models.BooleanField(default=False)
    # The answer that was read, so that a newer one is marked again.
    handin = models.ForeignKey(Handin, models.CASCADE, null=True, related_name="+")
    # None takes the previous one back.
    points: models.DecimalField[Decimal | int | None, Decimal | None] = points_field(null=True)
    comment = models.TextField(blank=True, max_length=10_000)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(is_override=False) | ~models.Q(comment=""),
                name="overrides_have_a_reason",
                violation_error_message="Give a reason for the override.",
            )
        ]

    def __str__(self) -> str:
        return f"Mark of {self.enrolment} for {self.part}"


class RegradeRequest(models.Model):
    part = models.ForeignKey(Part, models.CASCADE, related_name="requests")
    enrolment = models.ForeignKey(Enrolment, models.CASCADE, related_name="requests")
    text = models.TextField(max_length=5_000)
    asked_at = models.DateTimeField(default=timezone.now)
    answer = models.TextField(blank=True, max_length=10_000)
    answered_at = models.DateTimeField(null=True)
    answered_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["part", "enrolment"],
                condition=models.Q(answered_at=None),
                name="one_open_request_each",
            )
        ]

    def __str__(self) -> str:
        return f"Request of {self.enrolment} for {self.part}"
