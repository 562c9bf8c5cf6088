from django.db import models

from challenges.models.board import Board
from challenges.models.revision import Revision
from challenges.models.submission import Score, Submission


class Resampling(models.Model):
    """How one revision's rows are drawn. Two scores can be paired only on the same draws."""

    revision = models.OneToOneField(Revision, models.CASCADE, primary_key=True)
    # Whoever knew the draws could read more out of an interval. Stored, to outlast a new secret.
    seed = models.PositiveBigIntegerField()
    # Why there are no intervals, for whoever sees that board.
    public_obstacle = models.TextField(blank=True)
    private_obstacle = models.TextField(blank=True)
    # As `Bootstrap.blocks`.
    public_blocks = models.FloatField(null=True)
    private_blocks = models.FloatField(null=True)

    def __str__(self) -> str:
        return f"Resampling of revision {self.pk}"


class Draws(models.Model):
    """A score in each draw, as `Drawn.packed`. Empty where it has no interval."""

    score = models.OneToOneField(Score, models.CASCADE, primary_key=True)
    public = models.BinaryField(default=b"")
    private = models.BinaryField(default=b"")
    public_interval = models.JSONField(null=True)
    private_interval = models.JSONField(null=True)

    def __str__(self) -> str:
        return f"Draws of score {self.pk}"


class Estimate(models.Model):
    """What a board shows beside a submission that stands on it.

    It names the revision and the leader that it holds for, and a read ignores it under any other.
    So nothing that changes a standing has to know of it.
    """

    board = models.ForeignKey(Board, models.CASCADE, related_name="+", db_index=False)
    submission = models.ForeignKey(
        Submission, models.CASCADE, related_name="estimates", db_index=False
    )
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="+", db_index=False)
    low = models.FloatField(null=True)
    high = models.FloatField(null=True)
    # The id of its submission, or 0 while only baselines stand there.
    leader = models.PositiveBigIntegerField()
    # Of its gap to the leader. Not the verdict, which every new team would put out of date.
    chance_of_luck = models.FloatField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["submission", "board"], name="one_estimate_each")
        ]

    def __str__(self) -> str:
        return f"Estimate of submission {self.submission_id}"
