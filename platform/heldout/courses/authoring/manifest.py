"""assignment.toml and its keys. docs/bundles.md describes them."""

from typing import Annotated, Literal, Self

from pydantic import AwareDatetime, BeforeValidator, Field, PlainSerializer, model_validator

from grader.bundles.toml import Table, read_toml

NAME = "assignment.toml"
FORMAT = 1
MOST_PARTS = 100
MOST_STEPS = 20

# TOML can spell a null character, which PostgreSQL cannot store.
Text = Annotated[str, Field(max_length=100_000, pattern=r"^[^\x00]*$")]
Slug = Annotated[str, Field(max_length=50, pattern=r"^[-a-zA-Z0-9_]+$")]
# TOML has no null.
Limit = Annotated[
    int | None,
    BeforeValidator(lambda value: None if value is False else value),
    PlainSerializer(lambda value: False if value is None else value),
]

_KEYS_OF_ALL = {"slug", "title", "kind", "bonus", "text"}
_KEYS_BY_KIND = {
    "exercise": {"points", "attempts", "time_limit"},
    "challenge": {"points", "challenge", "steps", "on_a_line", "eased"},
    "written": {"points"},
    "checkoff": {"points"},
}


class StepTable(Table):
    baseline: Text = ""
    score: float | None = None
    points: float


class PartTable(Table):
    slug: Slug
    title: Text
    kind: Literal["exercise", "challenge", "written", "checkoff"]
    points: float | None = None
    bonus: bool = False
    attempts: Limit = 10
    time_limit: int = 10
    challenge: Slug | None = None
    on_a_line: bool = False
    eased: bool = True
    steps: list[StepTable] = []
    text: Text = ""

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        if stray := self.model_fields_set - _KEYS_OF_ALL - _KEYS_BY_KIND[self.kind]:
            raise ValueError(f'a part of kind "{self.kind}" has no {min(stray)}')
        if self.kind != "challenge" and self.points is None:
            raise ValueError("its points are missing")
        if self.steps and self.points not in (None, max(step.points for step in self.steps)):
            raise ValueError("its points are those of its highest step, so leave them out")
        return self


class Manifest(Table):
    format: int
    slug: Slug | None = None
    title: Text
    opens_at: AwareDatetime | None = None
    due_at: AwareDatetime | None = None
    cutoff_at: AwareDatetime | None = None
    grace_minutes: int = 15
    daily_penalty: int = 0
    team_size: int = 1
    files: list[str] = []
    """Those in files/. Only by this list can an export tell its own from someone else's."""
    section_dates: dict[Text, AwareDatetime] = {}
    parts: Annotated[list[PartTable], Field(max_length=MOST_PARTS)] = []


def read_manifest(raw: bytes) -> Manifest:
    return read_toml(raw, NAME, Manifest, FORMAT)


def keys_of(kind: str) -> set[str]:
    """Those that are also fields of a part, but for its points."""
    return (_KEYS_OF_ALL | _KEYS_BY_KIND[kind]) - {"points", "challenge", "steps"}
