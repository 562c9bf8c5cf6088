"""What an instructor decides about a table. Whatever they leave open is proposed."""

from dataclasses import dataclass

from grader.structure import SplitKind


@dataclass(frozen=True)
class Choices:
    target: str
    task: str | None = None
    metric: str | None = None
    """The one that ranks."""
    positive_class: str | None = None
    split: SplitKind | None = None
    split_column: str | None = None
    public_share: float | None = None
    private_share: float | None = None
    keep: tuple[str, ...] = ()
    """Columns to publish even if they are suspected."""
    drop: tuple[str, ...] = ()
