from collections.abc import Callable
from typing import TypeVar, cast

from django.core.cache import caches
from django.db import connection, models

from challenges.models.challenge import Challenge
from challenges.models.submission import Submission
from challenges.models.team import Team

T = TypeVar("T")


class Board(models.Model):
    class Kind(models.TextChoices):
        PUBLIC = "public"  # stands still during a freeze
        LIVE = "live"  # the same without the freeze, for instructors
        PRIVATE = "private"

    challenge = models.ForeignKey(Challenge, models.CASCADE, related_name="boards")
    kind = models.CharField(max_length=10, choices=Kind)
    # Rises whenever the standings or the challenge change. It serves as ETag and cache key.
    version = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["challenge", "kind"], name="one_of_a_kind")]

    def __str__(self) -> str:
        return f"The {self.kind} board of {self.challenge}"

    @classmethod
    def current(cls, slug: str, kind: str) -> "Board | None":
        """With its challenge. A whole room asks every two seconds, so only the version is read
        each time, and in plain SQL: building this query would cost ten times what it does."""
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT b.id, b.version FROM challenges_board b, challenges_challenge c"
                " WHERE b.challenge_id = c.id AND c.slug = %s AND b.kind = %s",
                [slug, str(kind)],
            )
            found = cursor.fetchone()
        if found is None:
            return None
        board = cls(pk=found[0], version=found[1])

        def whole() -> Board:
            boards = cls.objects.select_related("challenge__revision", "challenge__cohort")
            return boards.prefetch_related("challenge__assistantships").get(pk=board.pk)

        return board.cached("whole", whole)

    def cached(self, name: str, build: Callable[[], T]) -> T:
        """What `build` gives, worked out once per version."""
        return cast(T, caches["derived"].get_or_set(f"{self.pk}:{self.version}:{name}", build))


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
