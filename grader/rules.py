"""How a challenge is scored, as its instructor chose."""

import math
from dataclasses import dataclass

DEFAULT_MAX_CLUSTERS = 20
DEFAULT_MIN_CLUSTER_SHARE = 0.02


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

    def smallest_cluster(self, rows: int) -> int:
        return self.min_cluster_size or max(2, math.ceil(rows * DEFAULT_MIN_CLUSTER_SHARE))
