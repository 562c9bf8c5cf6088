from datetime import datetime

from django.conf import settings
from ninja import Field, Schema
from pydantic import ConfigDict

from challenges.boards import Row
from challenges.models import Board, Challenge
from challenges.results import Result
from grader.structure import SplitKind


class ChallengeOut(Schema):
    slug: str
    title: str
    summary: str
    description: str
    task: str = Field(validation_alias="revision.task")
    metric: str = Field(validation_alias="revision.metric.name")
    metrics: list[str] = Field(validation_alias="revision.metric_names")
    higher_is_better: bool = Field(validation_alias="revision.metric.higher_is_better")
    id_column: str = Field(validation_alias="revision.id_column")
    target: str = Field(validation_alias="revision.target")
    train_rows: int = Field(validation_alias="revision.train_rows")
    test_rows: int = Field(validation_alias="revision.test_rows")
    public_rows: int = Field(validation_alias="revision.public_rows")
    private_rows: int = Field(validation_alias="revision.private_rows")
    upload_limit: int = Field(validation_alias="revision.upload_limit")
    split: SplitKind | None
    split_column: str | None
    files: list[str]
    accepts: Challenge.Accepts
    time_limit: int
    published: bool
    daily_limit: int | None
    cooldown: int
    final_picks: int
    team_size: int
    board_shows: Challenge.Shows
    paused: bool
    announcement: str
    frozen_at: datetime | None
    opens_at: datetime | None
    closes_at: datetime | None
    reveal_at_close: bool
    revealed_at: datetime | None
    pipelines_open: bool
    hard_rows_open: bool

    @staticmethod
    def resolve_split(challenge: Challenge) -> str | None:
        return challenge.split or None

    @staticmethod
    def resolve_split_column(challenge: Challenge) -> str | None:
        return challenge.split_column or None

    @staticmethod
    def resolve_files(challenge: Challenge) -> list[str]:
        return list(challenge.downloads)


class SubmissionChanges(Schema):
    model_config = ConfigDict(extra="forbid")

    picked: bool


class PageQuery(Schema):
    limit: int = Field(
        settings.NINJA_PAGINATION_PER_PAGE, ge=1, le=settings.NINJA_PAGINATION_MAX_LIMIT
    )
    offset: int = Field(0, ge=0, le=10**9)


class BoardQuery(PageQuery):
    board: Board.Kind = Board.Kind.PUBLIC


class ResultsOut(Schema):
    items: list[Result]
    count: int


class BoardOut(Schema):
    items: list[Row]
    count: int
    still_to_score: int
