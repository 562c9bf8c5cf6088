"""Some rows' true values, in the form that goes into a custom metric's job."""

from dataclasses import dataclass

from grader.metrics.metric import Array, Kind


@dataclass(frozen=True)
class Sheet:
    id_column: str
    target: str
    kind: Kind
    rows: Array
    """Their positions among the test rows."""
    ids: Array
    truth: Array
    """Class codes, numbers or group codes."""
    labels: tuple[str, ...]
    """What each class code stands for."""
    positive: int | None
