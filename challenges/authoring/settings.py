"""A challenge's settings as they come from outside: the API, a command or a challenge.toml."""

import re
from collections.abc import Mapping
from datetime import datetime
from itertools import chain, count
from typing import Annotated, Any

import pydantic
from django.core.exceptions import ValidationError
from django.db import connection, models
from pydantic import AwareDatetime, BeforeValidator, StrictBool, StrictInt, StringConstraints

from challenges.models import Challenge
from challenges.refusals import Invalid


def _written_out(value: object) -> object:
    """pydantic would take 20300501 for a number of seconds, and so for a day in 1970."""
    if not isinstance(value, datetime) and not re.match(r"\d{4}-", str(value)):
        raise ValueError("write a time as 2030-05-01T18:00:00Z")
    return value


Moment = Annotated[AwareDatetime, BeforeValidator(_written_out)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[^\x00]*$")]


class Settings(pydantic.BaseModel, extra="forbid"):
    """Only the fields that are sent change."""

    slug: Text = ""
    title: Text = ""
    summary: Text = ""
    description: Text = ""
    accepts: Challenge.Accepts = Challenge.Accepts.BOTH
    time_limit: StrictInt = 60
    starter: Text = ""
    announcement: Text = ""
    published: StrictBool = True
    daily_limit: StrictInt | None = None
    cooldown: StrictInt = 0
    final_picks: StrictInt = 2
    team_size: StrictInt = 4
    board_shows: Challenge.Shows = Challenge.Shows.NAMES
    frozen_at: Moment | None = None
    opens_at: Moment | None = None
    closes_at: Moment | None = None
    reveal_at_close: StrictBool = False
    pipelines_open: StrictBool = False
    hard_rows_open: StrictBool = False


def parse_settings(values: Mapping[str, object]) -> dict[str, Any]:
    try:
        return Settings.model_validate(values).model_dump(exclude_unset=True)
    except pydantic.ValidationError as error:
        raise Invalid.from_problems(error.errors()) from error


def check_new(settings: Mapping[str, Any]) -> None:
    """So that a slug that is taken is refused before the slow work, and not only after it."""
    challenge = Challenge(**settings)
    unset = [field.name for field in Challenge._meta.fields if field.name not in settings]
    validate(challenge, exclude=unset)


def lock_slugs() -> None:
    """Until the transaction ends, and before any row's lock: a slug that is free has no row."""
    if connection.vendor == "postgresql":  # SQLite has only one writer
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(hashtext('heldout.slugs'))")


def free_slug(model: type[models.Model], wanted: str) -> str:
    lock_slugs()
    taken = set(model._default_manager.values_list("slug", flat=True))
    numbered = (f"{wanted[:44]}-{number}" for number in count(2))
    return next(slug for slug in chain([wanted[:50]], numbered) if slug not in taken)


def validate(subject: models.Model, exclude: list[str] | None = None) -> None:
    try:
        subject.full_clean(exclude)
    except ValidationError as error:
        reasons = (
            message if name == "__all__" else f"{name}: {message}"
            for name, messages in error.message_dict.items()
            for message in messages
        )
        raise Invalid(" ".join(reasons)) from error
