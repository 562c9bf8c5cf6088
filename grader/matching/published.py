"""All that a submission is checked against."""

from dataclasses import dataclass

from grader.matching.ids import Ids
from grader.matching.order import Excerpt
from grader.matching.scale import Scale
from grader.tables.table import Column
from grader.tasks.task import Answers


@dataclass(frozen=True)
class Published:
    """What every student can know, so that no message or note can give anything away."""

    ids: Ids
    """In the order of test.csv."""
    target: str
    answers: Answers
    features: frozenset[str]
    """The name keys of the test table's other columns."""
    train_rows: int | None
    upload_limit: int
    feature_names: frozenset[str] | None = None
    """As they are spelt. None where neither the test nor the training table was given."""
    excerpt: Excerpt | None = None
    scale: Scale | None = None

    def is_feature(self, column: Column) -> bool:
        """Only its exact name tells a feature `Y` from a target `y`."""
        return column.key in self.features or column.name in (self.feature_names or ())

    @property
    def id_column(self) -> str:
        return self.ids.column.name

    @property
    def layout(self) -> str:
        return (
            f'Write the ids in a column "{self.id_column}" and the predictions beside them, '
            "as in sample_submission.csv."
        )
