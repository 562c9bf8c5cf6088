"""As much of a table as a plot can show."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from grader.plots.columns import Column, read_column
from grader.tables.reader import read_table
from grader.tables.table import Table

MOST_ROWS = 3_000
MOST_COLUMNS = 500


@dataclass(frozen=True)
class Sample:
    cells: pd.DataFrame
    """As text, and in the file's order. The index counts the file's rows."""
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
    return Sample(some_cells(read_table(train, id_column=id_column), target), id_column, target)


def some_cells(table: Table, target: str, first_row: int = 0) -> pd.DataFrame:
    """Picks rows at random, since every nth row could keep step with a rhythm in the data."""
    choice = len(table) - first_row
    picked = np.random.default_rng(0).choice(choice, min(choice, MOST_ROWS), replace=False)
    rows = first_row + np.sort(picked)
    columns = {column.name: column for column in table.columns[: MOST_COLUMNS + 1]}
    for column in table.find(target)[:1]:
        if column.name == target or column.name not in columns:
            columns[target] = column
    cells = {name: column.take(rows).trimmed().to_pandas() for name, column in columns.items()}
    return pd.DataFrame(cells).set_axis(rows)
