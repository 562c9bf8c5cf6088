"""How a challenge's rows were split, which resampling and cross-validation must follow."""

from dataclasses import dataclass, field
from enum import StrEnum, auto


class SplitKind(StrEnum):
    STRATIFIED = auto()
    GROUP = auto()
    TIME = auto()


@dataclass(frozen=True)
class Structure:
    kind: SplitKind | None = None
    """None where nobody has said."""
    column: str | None = None
    """The published column that holds the groups or times."""
    keys: bytes | None = field(default=None, repr=False)
    """A table of each row's group or time, which goes before `column`. Not for students."""

    @property
    def is_keyed(self) -> bool:
        return self.kind in (SplitKind.GROUP, SplitKind.TIME)


UNSTATED = Structure()
