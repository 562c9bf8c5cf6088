from decimal import Decimal
from typing import Any
from uuid import uuid4

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse

from challenges.models import Build, Challenge, Score
from heldout.courses.models.assignment import Assignment


def points_field(**options: Any) -> models.DecimalField[Any, Any]:
    validators = [MinValueValidator(Decimal(0))]
    return models.DecimalField(max_digits=6, decimal_places=2, validators=validators, **options)


class Part(models.Model):
    class Kind(models.TextChoices):
        EXERCISE = "exercise", "Code exercise"
        CHALLENGE = "challenge"
        WRITTEN = "written", "Written answer"
        CHECKOFF = "checkoff", "Check-off in the room"

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="parts")
    kind = models.CharField(max_length=10, choices=Kind)
    position = models.PositiveSmallIntegerField(default=0, help_text="Parts stand in this order.")
    slug = models.SlugField(help_text="For its address and its column in exports.")
    title = models.CharField(max_length=120)
    text = models.TextField(blank=True, max_length=100_000, help_text="In Markdown.")
    points: models.DecimalField[Decimal | int, Decimal] = points_field()
    bonus = models.BooleanField(
        default=False, help_text="Its points count, but not towards the possible total."
    )

    # An exercise's. Its seed stays, so that a corrected file draws the same hidden cases.
    exercise = models.ForeignKey(
        "Exercise", models.SET_NULL, null=True, editable=False, related_name="+"
    )
    seed = models.UUIDField(default=uuid4, editable=False)
    attempts = models.PositiveSmallIntegerField(
        default=10,
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(1_000)],
        help_text="On the hidden cases, in all. The best one counts. Empty: no limit.",
    )
    time_limit = models.PositiveSmallIntegerField(
        default=10,
        validators=[MinValueValidator(1), MaxValueValidator(300)],
        help_text="Seconds for the visible cases, and as many for the hidden ones.",
    )

    # A challenge's. In a course it is the part's own copy, which `build` makes.
    challenge = models.OneToOneField(Challenge, models.SET_NULL, null=True, editable=False)
    build = models.OneToOneField(
        Build, models.SET_NULL, null=True, editable=False, related_name="+"
    )
    on_a_line = models.BooleanField(
        default=False, help_text="A score between two steps earns points in proportion."
    )
    eased = models.BooleanField(
        default=True,
        help_text="Ease each baseline's score by the noise of the comparison. Otherwise a model "
        "that is just as good fails half the time.",
    )

    class Meta:
        ordering = ["position", "id"]
        constraints = [
            models.UniqueConstraint(
                fields=["assignment", "slug"],
                name="one_part_a_slug",
                violation_error_message="Another part of this assignment has that slug.",
            )
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("part", args=[self.assignment.slug, self.slug])

    @property
    def full_text(self) -> str:
        return f"{self.text}\n\n{self.exercise.instructions if self.exercise else ''}".strip()

    @property
    def module_name(self) -> str:
        return f"{self.slug.replace('-', '_')}.py"

    @property
    def is_being_prepared(self) -> bool:
        return self.exercises.filter(status__in=Build.WAITING).exists()

    @property
    def is_marked_by_hand(self) -> bool:
        return self.kind in (self.Kind.WRITTEN, self.Kind.CHECKOFF)


class Step(models.Model):
    """So many points for reaching a baseline, or else a fixed score."""

    part = models.ForeignKey(Part, models.CASCADE, related_name="steps")
    # By name, since the part's copy of the challenge may not be there yet.
    baseline = models.CharField(max_length=150, blank=True)
    score = models.FloatField(null=True, blank=True)
    points: models.DecimalField[Decimal | int, Decimal] = points_field()

    class Meta:
        ordering = ["points", "id"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(baseline="") ^ models.Q(score__isnull=True),
                name="baseline_or_score",
                violation_error_message="Give either a baseline or a score.",
            )
        ]

    def __str__(self) -> str:
        return self.baseline or f"{self.score:g}"


class Allowance(models.Model):
    """How far a baseline's score is eased. Stored, so that no upgrade can move a threshold."""

    score = models.OneToOneField(Score, models.CASCADE, primary_key=True, related_name="+")
    public = models.FloatField()
    private = models.FloatField(null=True)

    def __str__(self) -> str:
        return f"Allowance for score {self.score_id}"


class Exercise(models.Model):
    """One upload of an instructor's file. Its part switches to it once it has been prepared."""

    part = models.ForeignKey(Part, models.CASCADE, related_name="exercises")
    source = models.FileField()
    status = models.CharField(max_length=10, choices=Build.Status, default=Build.Status.QUEUED)
    # Why it was refused.
    message = models.TextField(blank=True)
    # The cases with their expected values, as the grader stores them.
    prepared = models.FileField(blank=True)
    # From those, for pages.
    instructions = models.TextField(blank=True)
    skeleton = models.TextField(blank=True)
    forbidden = models.JSONField(default=list)
    visible_cases = models.JSONField(default=list)
    hidden_cases = models.JSONField(default=list)
    notes = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"Exercise {self.pk}"

    @property
    def is_waiting(self) -> bool:
        return self.status in Build.WAITING
