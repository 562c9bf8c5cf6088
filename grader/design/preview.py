"""What an instructor sees before publishing. All of it can be stored as JSON."""

from dataclasses import dataclass

from grader.design.choices import Choices


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    type: str
    """number, date, category, text or empty."""
    gaps: int
    examples: tuple[str, ...]


@dataclass(frozen=True)
class Outline:
    """A table before its target is known."""

    rows: int
    columns: tuple[ColumnSummary, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True)
class ColumnVerdict:
    name: str
    published: bool
    suspicion: str = ""
    """Why it is left out unless it is kept. Empty for a sound column."""


@dataclass(frozen=True)
class Finding:
    """What would have harmed the challenge, and what was done about it."""

    message: str
    mended: bool
    """False where the instructor's own choices leave it in place."""


@dataclass(frozen=True)
class Bar:
    label: str
    rows: int


@dataclass(frozen=True)
class BaselineScore:
    name: str
    public: float | None
    private: float | None


@dataclass(frozen=True)
class Preview:
    outline: Outline
    settled: Choices
    """The choices, with all that was left open filled in."""
    columns: tuple[ColumnVerdict, ...]
    """All but the target, in the table's order."""
    findings: tuple[Finding, ...]
    distribution: tuple[Bar, ...]
    """Of the target: its commonest classes, or a histogram."""
    train_rows: int
    public_rows: int
    private_rows: int
    baselines: tuple[BaselineScore, ...]
    resolution: str
    """A sentence on how large a difference each board can tell apart."""
