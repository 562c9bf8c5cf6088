from datetime import datetime

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.fields.files import FieldFile
from django.urls import reverse
from django.utils import timezone

from challenges.models.cohort import Cohort
from challenges.models.revision import Revision


def validate_year(moment: datetime) -> None:
    """Near the calendar's ends, a time cannot be shown in every zone."""
    if not 1900 <= moment.year <= 9000:
        raise ValidationError("Choose a year from 1900 to 9000.")


class Challenge(models.Model):
    class Accepts(models.TextChoices):
        BOTH = "both", "Predictions and pipelines"
        PREDICTIONS = "predictions", "Predictions only"
        PIPELINES = "pipelines", "Pipelines only, with the test file hidden"

    slug = models.SlugField(unique=True, help_text="Its address: /c/SLUG/.")
    title = models.CharField(max_length=120)
    summary = models.CharField(
        max_length=300, blank=True, help_text="One sentence for the list of challenges."
    )
    description = models.TextField(blank=True, max_length=100_000, help_text="In Markdown.")

    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    cohort = models.ForeignKey(Cohort, models.PROTECT, null=True, blank=True)
    published = models.BooleanField(
        default=True, help_text="Only its instructors see a challenge that is not published."
    )

    opens_at = models.DateTimeField(
        null=True,
        blank=True,
        validators=[validate_year],
        help_text="Students see nothing of it before. Empty: at once.",
    )
    closes_at = models.DateTimeField(
        null=True,
        blank=True,
        validators=[validate_year],
        help_text="Later uploads are scored for practice. Empty: never.",
    )
    reveal_at_close = models.BooleanField(
        default=False,
        help_text="Show the private board once the last deadline has passed, extensions "
        "included. A reveal cannot be undone.",
    )
    revealed_at = models.DateTimeField(null=True, editable=False)

    daily_limit = models.PositiveIntegerField(
        default=20,
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(1_000_000)],
        help_text="Submissions per team and day. Rejected files do not count. Empty: no limit.",
    )
    final_picks = models.PositiveSmallIntegerField(
        default=2,
        validators=[MinValueValidator(1), MaxValueValidator(100)],
        help_text="How many of a team's submissions count for the private board.",
    )

    accepts = models.CharField(
        max_length=20,
        choices=Accepts,
        default=Accepts.BOTH,
        help_text="A pipeline is a model that the site fits and runs in its sandbox.",
    )
    time_limit = models.PositiveSmallIntegerField(
        default=60,
        validators=[MinValueValidator(1), MaxValueValidator(1_800)],
        help_text="Seconds for a pipeline to fit and predict.",
    )
    starter = models.TextField(
        blank=True,
        max_length=100_000,
        help_text="The pipeline that the editor opens with. Empty: one that suits any table.",
    )

    train = models.FileField(editable=False)
    test = models.FileField(editable=False)
    sample = models.FileField(editable=False)
    revision = models.OneToOneField(Revision, models.RESTRICT, editable=False, related_name="+")

    class Meta:
        ordering = ["id"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(opens_at__lte=models.F("closes_at")),
                name="opens_before_it_closes",
                violation_error_message="A challenge cannot close before it opens.",
            )
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("challenge", args=[self.slug])

    @classmethod
    def lock(cls, challenge_id: int) -> "Challenge":
        """A fresh copy, held until the transaction ends. Whatever changes a challenge's attempts,
        standings or settings takes this first, so such changes happen one at a time."""
        return cls.objects.select_for_update(no_key=True).get(pk=challenge_id)

    @property
    def is_launched(self) -> bool:
        return self.published and (self.opens_at is None or self.opens_at <= timezone.now())

    @property
    def is_closed(self) -> bool:
        return self.closes_at is not None and self.closes_at < timezone.now()

    @property
    def is_revealed(self) -> bool:
        return self.revealed_at is not None

    @property
    def takes_predictions(self) -> bool:
        return self.accepts != self.Accepts.PIPELINES

    @property
    def takes_pipelines(self) -> bool:
        return self.accepts != self.Accepts.PREDICTIONS

    @property
    def hides_test_rows(self) -> bool:
        return not self.takes_predictions

    @property
    def downloads(self) -> dict[str, FieldFile]:
        if self.hides_test_rows:
            return {"train.csv": self.train}
        return {
            "train.csv": self.train,
            "test.csv": self.test,
            "sample_submission.csv": self.sample,
        }


class InstalledBuiltin(models.Model):
    """Outlives its challenge, so that a built-in one that was deleted stays deleted."""

    slug = models.SlugField(primary_key=True)

    def __str__(self) -> str:
        return self.slug
