"""All that a submission is checked against."""

from dataclasses import dataclass

from grader.matching.ids import Ids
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

    @property
    def id_column(self) -> str:
        return self.ids.column.name

    @property
    def layout(self) -> str:
        return (
            f'Write the ids in a column "{self.id_column}" and the predictions beside them, '
            "as in sample_submission.csv."
        )
