"""What a worker keeps in memory of the challenges that it has met."""

from dataclasses import dataclass
from functools import lru_cache

from challenges import files
from challenges.models import Challenge, Revision
from grader.pipelines import Dataset, load_dataset
from grader.rules import Rules
from grader.solution import Solution, load_solution
from grader.structure import SplitKind, Structure


@dataclass(frozen=True)
class Sources:
    """Stored files never change, so their names can stand for them."""

    solution: str
    train: str
    test: str
    rules: Rules
    split: str
    split_column: str
    split_keys: str

    @classmethod
    def of(cls, challenge: Challenge, revision: Revision) -> Sources:
        return cls(
            revision.solution.name,
            challenge.train.name,
            challenge.test.name,
            revision.rules,
            challenge.split,
            challenge.split_column,
            challenge.split_keys.name,
        )

    def structure(self) -> Structure:
        return Structure(
            SplitKind(self.split) if self.split else None,
            self.split_column or None,
            files.read(self.split_keys) if self.split_keys else None,
        )


@lru_cache(maxsize=32)
def solution_of(sources: Sources) -> Solution:
    solution, train, test = map(files.read, (sources.solution, sources.train, sources.test))
    return load_solution(solution, sources.rules, train, test, sources.structure())


@lru_cache(maxsize=16)
def dataset_of(sources: Sources) -> Dataset:
    return load_dataset(solution_of(sources), files.read(sources.train), files.read(sources.test))
