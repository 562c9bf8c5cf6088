"""As much of a training file as a plot can show."""

from dataclasses import dataclass
from io import BytesIO

import numpy as np
import pandas as pd

from grader.plots.columns import Column, read_column

MOST_ROWS = 3_000


@dataclass(frozen=True)
class Sample:
    cells: pd.DataFrame
    """As text, and in the file's order."""
    id_column: str
    target: str

    def features(self) -> list[Column]:
        """Only those that vary: the others have nothing to show."""
        names = self.cells.columns.drop([self.id_column, self.target], errors="ignore")
        columns = (read_column(self.cells[name]) for name in names)
        return [column for column in columns if len(column.levels) > 1]

    def row_numbers(self) -> Column:
        """Stands in for a feature where the table has too few."""
        return Column("row", self.cells.index.to_numpy(dtype=float))


def read_sample(train: bytes, id_column: str, target: str) -> Sample:
    """Picks rows at random, since every nth row could keep step with a rhythm in the data."""
    rng = np.random.default_rng(0)
    share = MOST_ROWS / max(train.count(b"\n") - 1, 1)
    with pd.read_csv(BytesIO(train), dtype=str, na_filter=False, chunksize=50_000) as chunks:
        parts = [chunk[rng.random(len(chunk)) < share] for chunk in chunks]
    return Sample(pd.concat(parts), id_column, target)
