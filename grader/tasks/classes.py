"""A challenge's classes, and which of them a label means."""

import re
import unicodedata
from collections import Counter
from decimal import Decimal

import numpy as np

from grader.metrics import metrics_of
from grader.metrics.metric import Need
from grader.outcomes import InputError
from grader.rules import Rules
from grader.tables.numbers import exact_number
from grader.tasks.cells import is_gap, refuse_gaps
from grader.tasks.task import Examples
from grader.wording import listing, quote

MAX_CLASSES = 10_000

_POSITIVE_LABELS = ("1", "true", "yes")
_NEGATIVE_LABELS = ("0", "-1", "false", "no")
_TRUTH_VALUES = {"false": Decimal(0), "true": Decimal(1)}


def spelling(label: str) -> str:
    """Labels with the same spelling are one class, even within an instructor's file."""
    if label.lower() in _TRUTH_VALUES:
        return label.lower()
    return unicodedata.normalize("NFC", re.sub(r"^(-?\d+)\.0+$", r"\1", label))


def _meaning(label: str) -> str | Decimal:
    # Quotes are still there where a space came between the separator and them.
    label = label.strip("\"'")
    number = exact_number(label)
    return " ".join(spelling(label).casefold().split()) if number is None else number


def _sorted(labels: list[str]) -> list[str]:
    """As scikit-learn orders them once pandas has read them."""
    if all(isinstance(_meaning(label), Decimal) for label in labels):
        return sorted(labels, key=_meaning)
    return sorted(labels)


class Classes:
    def __init__(self, examples: Examples) -> None:
        refuse_gaps(examples.column.blanks())
        labels, rows = examples.column.distinct()
        if len(labels) > MAX_CLASSES:
            raise InputError(
                f"{quote(labels.name)} has {len(labels):,} different values, and the limit is "
                f"{MAX_CLASSES:,} classes. Is this a regression?"
            )
        written = [labels[row] for row in range(len(labels))]
        # "NA" can be a class among words, but among numbers it is a missing one.
        gaps = np.array([is_gap(label) and label != "None" for label in written])
        numbers = np.array([exact_number(label) is not None for label in written])
        if numbers.any() and (numbers | gaps).all():
            refuse_gaps(gaps[rows])
        first_written = {spelling(label): label for label in reversed(written)}
        self.names = tuple(_sorted(list(first_written.values())))
        self._by_spelling = {spelling(name): code for code, name in enumerate(self.names)}

        meanings = Counter(map(_meaning, self.names))
        self._by_meaning = {
            _meaning(name): code
            for code, name in enumerate(self.names)
            if meanings[_meaning(name)] == 1
        }
        if {_TRUTH_VALUES.get(str(meaning), meaning) for meaning in meanings} <= {0, 1}:
            for word, number in _TRUTH_VALUES.items():
                if (code := self._by_meaning.get(word, self._by_meaning.get(number))) is not None:
                    self._by_meaning |= {word: code, number: code}

        codes = np.array([self._by_spelling[spelling(label)] for label in written])
        self.sizes = np.bincount(codes[rows])

    def code(self, label: str) -> int | None:
        exact = self._by_spelling.get(spelling(label.strip()))
        return self._by_meaning.get(_meaning(label.strip())) if exact is None else exact

    def positive(self, rules: Rules, matters: bool) -> tuple[int | None, tuple[str, ...]]:
        """The positive one of two classes, and a note where a guess decides a score."""
        binary = [m.name for m in metrics_of(rules) if Need.POSITIVE_CLASS in m.needs]
        if len(self.names) > 2:
            if binary:
                raise InputError(
                    f"{binary[0]} is for two classes, and there are {len(self.names):,} "
                    f"({listing(self.names)}). Use {binary[0]}_macro."
                )
            return None, ()
        if rules.positive_class:
            if (chosen := self.code(rules.positive_class)) is None:
                raise InputError(
                    f"The positive class {quote(rules.positive_class)} is none of the classes "
                    f"({listing(self.names)}). Choose one of them."
                )
            return chosen, ()
        positive = self._first_of(_POSITIVE_LABELS)
        if len(self.names) == 1 or None not in (positive, self._first_of(_NEGATIVE_LABELS)):
            return positive, ()
        positive = 1 if positive is None else positive
        note = f"Took {quote(self.names[positive])} as the positive class, since none was chosen."
        return positive, (note,) if matters or binary else ()

    def _first_of(self, labels: tuple[str, ...]) -> int | None:
        return next((code for code in map(self.code, labels) if code is not None), None)
