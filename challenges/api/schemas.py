import re
from datetime import datetime
from typing import Annotated

from django.conf import settings
from ninja import Field, Schema
from pydantic import (
    AwareDatetime,
    BeforeValidator,
    ConfigDict,
    StrictBool,
    StrictInt,
    StringConstraints,
)

from challenges.boards import Row
from challenges.models import Board, Challenge
from challenges.results import Result


def _written_out(value: object) -> object:
    """pydantic would take 20300501 for a number of seconds, and so for a day in 1970."""
    if not isinstance(value, str) or not re.match(r"\d{4}-", value):
        raise ValueError("write a time as 2030-05-01T18:00:00Z")
    return value


Moment = Annotated[AwareDatetime, BeforeValidator(_written_out)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[^\x00]*$")]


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
    files: list[str]
    accepts: Challenge.Accepts
    time_limit: int
    published: bool
    daily_limit: int | None
    final_picks: int
    opens_at: datetime | None
    closes_at: datetime | None
    reveal_at_close: bool
    revealed_at: datetime | None

    @staticmethod
    def resolve_files(challenge: Challenge) -> list[str]:
        return list(challenge.downloads)


class ChallengeChanges(Schema):
    """Only the fields that are sent change."""

    model_config = ConfigDict(extra="forbid")

    title: Text = ""
    summary: Text = ""
    description: Text = ""
    accepts: Challenge.Accepts = Challenge.Accepts.BOTH
    time_limit: StrictInt = 60
    starter: Text = ""
    published: StrictBool = True
    daily_limit: StrictInt | None = None
    final_picks: StrictInt = 2
    opens_at: Moment | None = None
    closes_at: Moment | None = None
    reveal_at_close: StrictBool = False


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
