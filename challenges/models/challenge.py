from datetime import datetime
from enum import StrEnum

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.fields.files import FieldFile
from django.urls import reverse
from django.utils import timezone

from challenges.models.cohort import Cohort
from challenges.models.revision import Revision

THE_SITE = "(the site)"  # no account can have this name
TABLE_NAMES = ("train.csv", "test.csv", "sample_submission.csv")


def validate_year(moment: datetime) -> None:
    """Near the calendar's ends, a time cannot be shown in every zone."""
    if not 1900 <= moment.year <= 9000:
        raise ValidationError("Choose a year from 1900 to 9000.")


class State(StrEnum):
    DRAFT = "Draft"
    WAITING = "Not open yet"
    OPEN = "Open"
    PAUSED = "Paused"
    CLOSED = "Closed"
    REVEALING = "Being revealed"
    REVEALED = "Revealed"


# Where one clock stands for several challenges, it is that of the first state found.
CLOCK_ORDER = (State.OPEN, State.PAUSED, State.WAITING, State.DRAFT, State.CLOSED)


class Challenge(models.Model):
    class Accepts(models.TextChoices):
        BOTH = "both", "Predictions and pipelines"
        PREDICTIONS = "predictions", "Predictions only"
        PIPELINES = "pipelines", "Pipelines only, with the test file hidden"

    class Shows(models.TextChoices):
        NAMES = "names", "Teams' names"
        PSEUDONYMS = "pseudonyms", "Pseudonyms"
        NOTHING = "nothing", "Nothing: the boards are hidden"

    slug = models.SlugField(
        unique=True,
        help_text="Its address: /c/SLUG/.",
        error_messages={
            "unique": "A challenge with this slug already exists. Choose another slug."
        },
    )
    title = models.CharField(max_length=120, help_text="What students see it called.")
    summary = models.CharField(
        max_length=300, blank=True, help_text="One sentence for the list of challenges."
    )
    description = models.TextField(
        blank=True,
        max_length=100_000,
        help_text="In Markdown, with formulas between $ signs. For a picture, add it as an extra "
        "file and write ![what it shows](plot.png).",
    )

    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    cohort = models.ForeignKey(Cohort, models.PROTECT, null=True, blank=True)
    # In a course, its assignment. That sets its times, and its challenges alone share teams.
    series = models.PositiveBigIntegerField(null=True, editable=False)
    published = models.BooleanField(
        default=True, help_text="Until then it is a draft, which only its instructors see."
    )
    # Students may have its files from then on, so its rows can never be dealt again.
    was_published = models.BooleanField(default=False, editable=False)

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
    frozen_at = models.DateTimeField(
        "freezes at",
        null=True,
        blank=True,
        validators=[validate_year],
        help_text="From then until the reveal, the public board stands still, and each team sees "
        "only its own new scores. Empty: never.",
    )
    # While the clock is stopped there is no deadline, and `time_left` stands for it.
    paused = models.BooleanField(default=False, editable=False)
    time_left = models.DurationField(null=True, editable=False)
    announcement = models.CharField(max_length=300, blank=True)

    # A reveal can go team by team, from the bottom up. Students' pages wait for its end.
    reveal_began_at = models.DateTimeField(null=True, editable=False)
    # The best rank shown so far. Not a count: a team that left would then push the winner out.
    revealed_rank = models.PositiveIntegerField(null=True, editable=False)
    revealed_at = models.DateTimeField(null=True, editable=False)
    # What the instructor can open to every reader after that.
    pipelines_open = models.BooleanField(default=False, editable=False)
    hard_rows_open = models.BooleanField(default=False, editable=False)

    daily_limit = models.PositiveIntegerField(
        default=20,
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(1_000_000)],
        help_text="Submissions per team and day. Rejected files do not count. Empty: no limit.",
    )
    cooldown = models.PositiveIntegerField(
        default=0,
        validators=[MaxValueValidator(86_400)],
        help_text="Seconds that a team waits between two submissions.",
    )
    team_size = models.PositiveSmallIntegerField(
        default=4,
        validators=[MinValueValidator(1), MaxValueValidator(100)],
        help_text="The most people in one team. With 1, everyone works alone.",
    )
    board_shows = models.CharField(
        max_length=20,
        choices=Shows,
        default=Shows.NAMES,
        help_text="What students see of each other. They always see their own scores.",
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

    # The built-in challenge that it was drawn from.
    recipe = models.SlugField(blank=True, editable=False, db_index=False)
    train = models.FileField(editable=False)
    test = models.FileField(editable=False)
    sample = models.FileField(editable=False)
    # How its rows were split, as in `grader.structure`. Empty where that is not known.
    split = models.CharField(max_length=20, blank=True, editable=False)
    split_column = models.TextField(blank=True, editable=False)
    split_keys = models.FileField(blank=True, editable=False)
    revision = models.OneToOneField(Revision, models.RESTRICT, editable=False, related_name="+")

    class Meta:
        ordering = ["id"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(opens_at__lte=models.F("closes_at")),
                name="opens_before_it_closes",
                violation_error_message="A challenge cannot close before it opens.",
            ),
            models.CheckConstraint(
                condition=models.Q(revealed_at__isnull=False)
                | models.Q(pipelines_open=False, hard_rows_open=False),
                name="opened_after_the_reveal",
                violation_error_message="Pipelines and rows can be opened only once the reveal "
                "has ended.",
            ),
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("challenge", args=[self.slug])

    @classmethod
    def lock(cls, challenge_id: int) -> Challenge:
        """A fresh copy, held until the transaction ends. Whatever changes a challenge's attempts,
        standings or settings takes this first, so such changes happen one at a time."""
        return cls.objects.select_for_update(no_key=True).get(pk=challenge_id)

    def note(self, change: str, by: str = THE_SITE) -> None:
        """Add to the log."""
        self.log.create(text=change, by=by)

    @property
    def is_launched(self) -> bool:
        return self.published and (self.opens_at is None or self.opens_at <= timezone.now())

    @property
    def is_being_built(self) -> bool:
        return any(build.is_waiting for build in self.builds.only("status", "challenge"))

    @property
    def has_corrected_solution(self) -> bool:
        """Drawing or dealing its rows again would lose the corrections."""
        return self.revisions.values("solution").distinct().count() > 1

    @property
    def is_closed(self) -> bool:
        return self.closes_at is not None and self.closes_at < timezone.now()

    @property
    def is_revealed(self) -> bool:
        return self.revealed_at is not None

    @property
    def is_frozen(self) -> bool:
        return self.frozen_at is not None and self.frozen_at <= timezone.now()

    @property
    def state(self) -> State:
        if not self.is_launched:
            return State.WAITING if self.published or self.cohort_id else State.DRAFT
        if self.reveal_began_at:
            return State.REVEALED if self.is_revealed else State.REVEALING
        if self.paused:
            return State.PAUSED
        return State.CLOSED if self.is_closed else State.OPEN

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
        tables = [self.train] if self.hides_test_rows else [self.train, self.test, self.sample]
        extra = {attachment.name: attachment.file for attachment in self.attachments.all()}
        return dict(zip(TABLE_NAMES, tables, strict=False), **extra)


class Assistantship(models.Model):
    """An assistant runs a challenge as its owner does, but cannot delete it or add others."""

    challenge = models.ForeignKey(Challenge, models.CASCADE, related_name="assistantships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["challenge", "user"], name="assists_once")]

    def __str__(self) -> str:
        return f"{self.user}, assistant of {self.challenge}"


class InstalledBuiltin(models.Model):
    """Outlives its challenge, so that a built-in one that was deleted stays deleted."""

    slug = models.SlugField(primary_key=True)

    def __str__(self) -> str:
        return self.slug
