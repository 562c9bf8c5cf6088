"""Find groups in rows that come without labels."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from grader.feedback import hints
from grader.metrics.metric import Array, Kind, Objection
from grader.plots import CLUSTERING_PLOT
from grader.plots.feedback import CLUSTERING_PLOTS
from grader.rules import Rules
from grader.tables.numbers import GAP, matches, read_numbers
from grader.tables.table import Column, column_of
from grader.tasks.cells import refuse_gaps, refuse_wrapped
from grader.tasks.starters import CLUSTERING_STARTER
from grader.tasks.task import Answers, BadValues, Examples, Reading, Task
from grader.wording import quote

# "None" or "NA" can name a group, but this is how a number goes missing.
_NO_NAME = r"(?i)^(|nan)$"


class Clusters(Answers):
    def __init__(self, examples: Examples, rules: Rules) -> None:
        """Clusters may be called anything, so there is nothing to learn from examples."""

    def read(self, columns: Sequence[Column]) -> Reading:
        (column,) = columns
        refuse_wrapped(column, np.ones(len(column), dtype=bool))
        return self.truth(column), ()

    def truth(self, column: Column) -> Array:
        names, rows = column.distinct()
        numbers = read_numbers(names)
        if numbers.unreadable.any() or matches(names.trimmed(), GAP).all():
            refuse_gaps(matches(names.trimmed(), _NO_NAME)[rows])
            return _codes(names.trimmed())[rows]
        refuse_gaps(~np.isfinite(numbers.values)[rows])
        fractional = numbers.values % 1 != 0
        if fractional.any():
            raise BadValues(
                Objection(
                    f"Values such as {quote(names[int(fractional.argmax())])} are no clusters",
                    "Give each row's cluster as a whole number or a name, as predict and "
                    "fit_predict do.",
                    fractional[rows],
                )
            )
        # Adding zero turns -0.0 into 0.0.
        return _codes(pa.chunked_array([numbers.values + 0.0]))[rows]

    def sample(self, target: str, rows: int) -> list[Column]:
        return [column_of(target, [str(row % 2) for row in range(rows)])]


def _codes(values: pa.ChunkedArray) -> Array:
    return Column("", values).distinct()[1]


TASK = Task(
    "clustering",
    "Clustering",
    default_metrics=("ari", "silhouette"),
    answers={Kind.CLUSTER: Clusters},
    learners={Kind.CLUSTER: "grader.tasks.learners.clusterer:Clusterer"},
    starter=CLUSTERING_STARTER,
    plot=CLUSTERING_PLOT,
    submission_plots=CLUSTERING_PLOTS,
    hints=(hints.clusters_out_of_order,),
    supervised=False,
)
