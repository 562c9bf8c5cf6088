"""Which of a competition's files is which, by their names."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from grader.outcomes import InputError
from grader.tables.table import name_key
from grader.wording import listing

TABLE_SUFFIX = re.compile(r"(?i)(\.(csv|tsv|xlsx|parquet|gz|zip))+$")

# For each role, patterns for the key of a file's stem. The first that fits any file decides.
_TRAIN = ("train", r"train(ing)?(data|set|dataset)?", r".*train")
_TEST = ("test", r"test(ing)?(data|set|dataset|features)?", r".*test")
_SOLUTION = (
    "solution",
    r"(?!sample).*solutions?(file)?",
    r"(test)?(answers?(key)?|(ground)?truth)|testlabels?",
)
_SAMPLE = ("samplesubmission", r".*sample.*submi.*|.*submi.*sample.*", r".*submission.*|sample.*")
# These end as a role's name does, and hold only a part of its table.
_PARTS = re.compile(r"[xy](train|test)|(la|con|fas)test")


@dataclass(frozen=True)
class Roles:
    train: str
    test: str
    solution: str
    sample: str | None

    @property
    def names(self) -> set[str]:
        return {self.train, self.test, self.solution, *filter(None, [self.sample])}


def find_roles(names: Collection[str]) -> Roles:
    def only(role: str, usual: str, patterns: tuple[str, ...]) -> str:
        found = _best_fits(names, patterns)
        if not found:
            present = f"The files are {listing(sorted(names))}." if names else "There are no files."
            raise InputError(f"The {role} is missing. {present} Add it as {usual}.")
        if len(set(map(_stem, found))) > 1:
            raise InputError(
                f"Each of {listing(found)} could be the {role}. Name the right one {usual}."
            )
        return found[0]

    return Roles(
        only("training table", "train.csv", _TRAIN),
        only("test table", "test.csv", _TEST),
        only("solution (the test ids, their targets and Usage)", "solution.csv", _SOLUTION),
        next(iter(_best_fits(names, _SAMPLE)), None),
    )


def _best_fits(names: Collection[str], patterns: tuple[str, ...]) -> list[str]:
    """A plain CSV file comes first, since Kaggle often gives a packed copy beside it."""
    tables = [name for name in names if "/" not in name and TABLE_SUFFIX.search(name)]
    tables = [name for name in tables if not _PARTS.fullmatch(_stem(name))]
    for pattern in patterns:
        if found := [name for name in tables if re.fullmatch(pattern, _stem(name))]:
            return sorted(found, key=lambda name: (not name.lower().endswith(".csv"), name))
    return []


def _stem(name: str) -> str:
    return name_key(TABLE_SUFFIX.sub("", name))
