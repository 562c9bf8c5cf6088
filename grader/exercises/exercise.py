"""An exercise as it is stored: all that grading needs, without the reference."""

from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from grader.outcomes import InputError


@dataclass(frozen=True)
class Leeway:
    """How far a result may be from the expected one. None leaves a tolerance at its default."""

    rtol: float | None = None
    atol: float | None = None
    any_order: bool = False


@dataclass(frozen=True)
class Case:
    name: str
    function: str
    points: float
    hidden: bool
    leeway: Leeway
    arguments: bytes = field(repr=False)
    """The positional ones and those by keyword, as a packed pair."""
    expected: bytes = field(default=b"", repr=False)
    """Packed. It stays in the worker."""


@dataclass(frozen=True)
class Exercise:
    instructions: str
    skeleton: str
    forbidden: tuple[str, ...]
    notes: tuple[str, ...]
    """For the instructor."""
    functions: tuple[str, ...]
    cases: tuple[Case, ...]
    files: dict[str, bytes] = field(repr=False)

    def to_bytes(self) -> bytes:
        return _Stored(version=1, exercise=self).model_dump_json().encode()

    @classmethod
    def from_bytes(cls, raw: bytes) -> Exercise:
        try:
            return _Stored.model_validate_json(raw).exercise
        except ValidationError as error:
            raise InputError(
                "The stored exercise is damaged, or comes from a later version of Heldout. Save "
                "its file again."
            ) from error


class _Stored(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    version: Literal[1]
    exercise: Exercise
