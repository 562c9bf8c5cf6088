"""The training and test rows that a submission's plots are set among. No hidden label is here."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from grader.metrics.metric import Array
from grader.plots.columns import Column, most_telling, read_categories, read_column, widest_view
from grader.plots.sample import Sample, some_cells
from grader.tables.reader import read_table
from grader.tables.table import name_key

_SHORTEST_HISTORY = 50


@dataclass(frozen=True, eq=False)
class Scene:
    """Its columns hold some training rows and then some test rows, on one scale."""

    features: list[Column]
    row_numbers: Column
    target_cells: pd.Series
    """Of the training rows. Empty cells where they come without the target."""
    test_rows: Array
    """Their positions in test.csv."""

    @cached_property
    def target(self) -> Column:
        return read_column(self.target_cells)

    @cached_property
    def telling_the_class(self) -> list[Column]:
        return self._most_telling(read_categories(self.target_cells), 2)

    @cached_property
    def telling_the_number(self) -> Column:
        return self._most_telling(self.target, 1)[0]

    @cached_property
    def widest_view(self) -> tuple[Column, Column]:
        return widest_view(self.features, self.row_numbers)

    def in_training(self, column: Column) -> Column:
        return replace(column, positions=column.positions[: len(self.target_cells)])

    def in_test(self, column: Column) -> Column:
        return replace(column, positions=column.positions[len(self.target_cells) :])

    def _most_telling(self, target: Column, count: int) -> list[Column]:
        whole = {self.in_training(feature): feature for feature in self.features}
        best = most_telling(list(whole), target)[:count]
        return [feature for part, feature in whole.items() if part in best] or [self.row_numbers]


def read_scene(
    train: bytes, test: bytes, id_column: str, target: str, *, in_time_order: bool
) -> Scene:
    known, asked = read_table(train, id_column=id_column), read_table(test, id_column=id_column)
    # Beside a much longer history, the forecast would be a sliver at the edge.
    history = max(len(asked), _SHORTEST_HISTORY) if in_time_order else len(known)
    training = some_cells(known, target, first_row=max(0, len(known) - history))
    testing = some_cells(asked, target)
    names = [name for name in testing.columns if name_key(name) != name_key(id_column)]
    parts = [training.reindex(columns=names, fill_value=""), testing[names]]
    rows = np.concatenate([training.index, len(known) + testing.index])
    both = Sample(pd.concat(parts).set_axis(rows), id_column, target)
    labels = training.reindex(columns=[target], fill_value="")[target]
    return Scene(both.features(), both.row_numbers(), labels, testing.index.to_numpy())
