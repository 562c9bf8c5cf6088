from collections.abc import Callable
from functools import lru_cache
from typing import Any, cast

from django.db import models

from challenges.models.challenge import Assistantship, Challenge
from challenges.models.submission import Submission
from challenges.models.team import Team
from challenges.prepared import Slot, prepared


class Board(models.Model):
    class Kind(models.TextChoices):
        PUBLIC = "public"  # stands still during a freeze
        LIVE = "live"  # the same without the freeze, for instructors
        PRIVATE = "private"

    challenge = models.ForeignKey(Challenge, models.CASCADE, related_name="boards")
    kind = models.CharField(max_length=10, choices=Kind)
    # Rises whenever the standings or the challenge change. It serves as ETag and cache key.
    version = models.PositiveBigIntegerField(default=0)
    # Of its standings, since counting them would make a read grow with the teams.
    size = models.PositiveIntegerField(default=0)
    # The version up to which its intervals and ties have been worked out.
    resampled = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["challenge", "kind"], name="one_of_a_kind")]

    def __str__(self) -> str:
        return f"The {self.kind} board of {self.challenge}"

    @property
    def part(self) -> str:
        """Which rows it is scored on, as fields name them."""
        return "private" if self.kind == self.Kind.PRIVATE else "public"

    @classmethod
    def current(cls, slug: str, kind: str) -> Board | None:
        """With its challenge, which other requests share. Only the version is read each time."""
        found = _version(slug, str(kind)).first()
        return None if found is None else _cached(*found, "whole", lambda: _whole(found[0]))

    def cached[T](self, name: str, build: Callable[[], T]) -> T:
        """What `build` gives, worked out once per version."""
        return _cached(self.pk, self.version, name, build)


@lru_cache(maxsize=128)
def derived(board_id: int, version: int) -> dict[str, Any]:
    """What this process has worked out from one version of a board. It is forgotten together."""
    return {}


def _cached[T](board_id: int, version: int, name: str, build: Callable[[], T]) -> T:
    known = derived(board_id, version)
    if name not in known:
        known.setdefault(name, build())
    return cast(T, known[name])


def _whole(board_id: int) -> Board | None:
    if board := _with_challenge(board_id).first():
        _assistantships(board.challenge_id).prefetch(board.challenge, "assistantships")
    return board


@prepared
def _version(slug: Slot, kind: Slot) -> models.QuerySet[Board, tuple[int, int]]:
    return Board.objects.filter(challenge__slug=slug, kind=kind).values_list("pk", "version")


@prepared
def _with_challenge(board_id: Slot) -> models.QuerySet[Board]:
    related = ("challenge__revision__resampling", "challenge__cohort")
    return Board.objects.select_related(*related).filter(pk=board_id)


@prepared
def _assistantships(challenge_id: Slot) -> models.QuerySet[Assistantship]:
    return Assistantship.objects.filter(challenge=challenge_id)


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
        indexes = [
            models.Index(fields=["board", "loss", "received_at", "submission", "ranked"]),
            models.Index(fields=["board"], condition=models.Q(ranked=False), name="baselines"),
        ]
        constraints = [models.UniqueConstraint(fields=["team", "board"], name="one_standing_each")]

    def __str__(self) -> str:
        return f"Standing of {self.team}"
