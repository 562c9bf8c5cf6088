from datetime import datetime

from django.conf import settings
from django.core.validators import MaxValueValidator
from django.db import models

from challenges.models.challenge import Challenge, validate_year
from challenges.models.cohort import new_token


class Team(models.Model):
    challenge = models.ForeignKey(Challenge, models.CASCADE, related_name="teams")
    name = models.CharField(max_length=150, help_text="As the boards show it.")
    name_key = models.CharField(max_length=200, editable=False)
    pseudonym = models.CharField(max_length=60, blank=True, editable=False)
    # A cohort's team has a row in each of its challenges, and they share this.
    invite = models.CharField(max_length=32, default=new_token, db_index=True, editable=False)
    # An instructor has chosen its name, which its members then cannot change.
    name_locked = models.BooleanField(default=False, editable=False)
    # It holds attempts that were made apart.
    merged = models.BooleanField(default=False, editable=False)
    is_baseline = models.BooleanField(default=False)
    hint = models.TextField(
        blank=True, max_length=2_000, help_text="How to get past this baseline, in Markdown."
    )
    extended_until = models.DateTimeField(
        null=True,
        blank=True,
        validators=[validate_year],
        help_text="This team's own deadline, if later than the challenge's.",
    )
    extra_attempts = models.PositiveSmallIntegerField(
        default=0,
        validators=[MaxValueValidator(10_000)],
        help_text="In all, not per day. One is used when the team submits past the daily limit.",
    )
    disqualified = models.BooleanField(
        default=False,
        help_text="Takes the team off the boards. Nothing is deleted, so this can be undone.",
    )

    class Meta:
        indexes = [models.Index(fields=["challenge", "pseudonym"])]
        constraints = [
            models.UniqueConstraint(fields=["challenge", "name_key"], name="no_look_alike_teams")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def deadline(self) -> datetime | None:
        closes_at, reveal = self.challenge.closes_at, self.challenge.reveal_began_at
        if closes_at is None:
            return None
        extended = max(closes_at, self.extended_until or closes_at)
        return min(extended, reveal or extended)

    def is_late(self, moment: datetime) -> bool:
        return self.deadline is not None and moment > self.deadline


class Member(models.Model):
    team = models.ForeignKey(Team, models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    # Repeats the team's, so that the database can hold the constraint below.
    challenge = models.ForeignKey(Challenge, models.CASCADE, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["user", "challenge"], name="one_team_per_challenge")
        ]

    def __str__(self) -> str:
        return f"{self.user} in {self.team}"


class Departure(models.Model):
    """Someone who leaves a team takes along the attempts that it had used."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="departures")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.user} left {self.team}"
