"""How a challenge is scored, as its instructor chose."""

import math
from dataclasses import dataclass, field, replace

DEFAULT_MAX_CLUSTERS = 20
DEFAULT_MIN_CLUSTER_SHARE = 0.02
CUSTOM = "custom"
"""What `Rules.metrics` calls the instructor's own metric."""


@dataclass(frozen=True)
class CustomMetric:
    title: str
    source: str = field(repr=False)
    """Python that defines `score(solution, submission, row_id_column_name)`."""
    higher_is_better: bool
    takes: str
    """One of "label", "probability", "number" and "cluster"."""


@dataclass(frozen=True)
class Rules:
    task: str
    metrics: tuple[str, ...]
    """The first one ranks. The others stand beside it."""
    positive_class: str | None = None
    season: int = 1
    """How many steps back the naive forecast looks that MASE compares with."""
    max_clusters: int = DEFAULT_MAX_CLUSTERS
    min_cluster_size: int | None = None
    custom: CustomMetric | None = None

    def for_students(self) -> Rules:
        """Without a custom metric's source, which may hold weights or other secrets."""
        return replace(self, custom=self.custom and replace(self.custom, source=""))

    def smallest_cluster(self, rows: int) -> int:
        return self.min_cluster_size or max(2, math.ceil(rows * DEFAULT_MIN_CLUSTER_SHARE))
