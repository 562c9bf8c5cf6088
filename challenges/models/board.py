from django.db import models

from challenges.models.challenge import Challenge
from challenges.models.submission import Submission
from challenges.models.team import Team


class Board(models.Model):
    class Kind(models.TextChoices):
        PUBLIC = "public"
        PRIVATE = "private"

    challenge = models.ForeignKey(Challenge, models.CASCADE, related_name="boards")
    kind = models.CharField(max_length=10, choices=Kind)
    # Rises with every change, and so serves as ETag and cache key.
    version = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["challenge", "kind"], name="one_of_a_kind")]

    def __str__(self) -> str:
        return f"The {self.kind} board of {self.challenge}"


class Standing(models.Model):
    """A team's place on a board, copied from its best submission so that a read sorts nothing."""

    ORDER = ("loss", "received_at", "submission_id")

    board = models.ForeignKey(Board, models.CASCADE, related_name="standings", db_index=False)
    team = models.ForeignKey(Team, models.CASCADE, related_name="standings", db_index=False)
    submission = models.ForeignKey(Submission, models.CASCADE, related_name="+")
    # The score, negated where higher is better: every board then runs in rising order.
    loss = models.FloatField()
    received_at = models.DateTimeField()
    metrics = models.JSONField()
    entries = models.PositiveIntegerField()
    ranked = models.BooleanField()

    class Meta:
        indexes = [models.Index(fields=["board", "loss", "received_at", "submission", "ranked"])]
        constraints = [models.UniqueConstraint(fields=["team", "board"], name="one_standing_each")]

    def __str__(self) -> str:
        return f"Standing of {self.team}"
