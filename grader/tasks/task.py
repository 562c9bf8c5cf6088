"""What a task is."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from grader.feedback.hints import Hint
from grader.metrics.metric import Array, Kind, Objection
from grader.outcomes import InputError
from grader.plots import TrainingPlot
from grader.plots.feedback import Plot
from grader.rules import Rules
from grader.tables.numbers import exact_number
from grader.tables.table import Column
from grader.wording import EXAMPLES, quote

Reading = tuple[Array, tuple[str, ...]]
"""Values, and what had to be assumed to read them."""


class BadValues(InputError):
    """An objection to some cells. Whoever knows their ids can say it again with those."""

    def __init__(self, objection: Objection) -> None:
        self.objection = objection
        super().__init__(describe(objection))


def describe(objection: Objection, ids: Column | None = None) -> str:
    if objection.rows is None:
        return f"{objection.problem}. {objection.advice}"
    if ids is None:
        first = np.flatnonzero(objection.rows)[:EXAMPLES] + 1
        where = "first rows: " + ", ".join(map(str, first))
    else:
        where = f"first rows, by id: {ids.examples(objection.rows)}"
    return f"{objection.problem} ({where}). {objection.advice}"


@contextmanager
def naming_ids(ids: Column, positions: Array) -> Iterator[None]:
    """Point at bad values by id. `positions` says where each row's id stands."""
    try:
        yield
    except BadValues as error:
        raise InputError(describe(error.objection, ids.take(positions))) from error


@dataclass(frozen=True)
class Examples:
    """The target's values that a challenge's answers are modelled on."""

    column: Column
    from_training: bool
    """False where there is no training table and the solution has to stand in."""


class Answers(ABC):
    """What counts as a prediction in one challenge. Made from published things alone."""

    classes: tuple[str, ...] = ()
    class_sizes: Array = np.empty(0, dtype=int)
    positive: int | None = None
    constant: Array | float = np.nan
    """The best guess that is the same for every row: the mean, or the shares of the classes."""
    notes: tuple[str, ...] = ()

    @abstractmethod
    def read(self, columns: Sequence[Column]) -> Reading:
        """Predictions as metrics take them, in the order of the file."""

    @abstractmethod
    def truth(self, column: Column) -> Array:
        """A solution's target. What a row is given depends on no later row."""

    @abstractmethod
    def sample(self, target: str, rows: int) -> list[Column]:
        """Predictions that score and took no modelling."""

    def accepts(self, cell: str) -> bool:
        """Whether a cell is plainly a prediction, and so no header."""
        return exact_number(cell.replace(",", ".")) is not None

    def naming(self, target: str) -> str:
        """How to name the predictions so that they are found among other columns."""
        return f"Keep one, and name it {quote(target)}."

    def class_columns(self, columns: Sequence[Column]) -> list[Column]:
        """One column for each class in turn, where predictions may come so and these do."""
        return []

    def check_name(self, column: Column, beside_ids: bool) -> tuple[str, ...]:
        """Refuse or remark on a single column whose name says that it holds something else."""
        return ()


@dataclass(frozen=True)
class Task:
    name: str
    title: str
    default_metrics: tuple[str, ...]
    answers: Mapping[Kind, Callable[[Examples, Rules], Answers]]
    learners: Mapping[Kind, str]
    """Where to find the Learner that fits a pipeline. Only named, since it imports pandas."""
    starter: str
    """A pipeline's source that works on any table of this task."""
    plot: TrainingPlot
    submission_plots: tuple[Plot, ...]
    """The main one first."""
    hints: tuple[Hint, ...]
    """The most telling first."""
    supervised: bool = True
    """Whether the training rows come with the target."""
    in_time_order: bool = False
    """Whether the test rows continue the training rows, and so are never shuffled."""

    @property
    def kinds(self) -> frozenset[Kind]:
        return frozenset(self.answers)
