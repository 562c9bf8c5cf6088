"""Predictions that are probabilities of classes."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from grader.metrics import metrics_of
from grader.metrics.metric import Array, Objection
from grader.outcomes import InputError
from grader.rules import Rules
from grader.tables.table import Column, column_of
from grader.tasks.cells import finite_numbers, refuse_gaps
from grader.tasks.classes import Classes
from grader.tasks.task import Answers, BadValues, Examples, Reading
from grader.wording import listing, quote

# What libraries and people put around a class to name its column: prob_class_1, .pred_yes, R's X0.
_AFFIX = re.compile(
    r"(?i)^\.?(probability|proba?|pred(icted|iction)?|class|label|of|p(?=[\W\d_])|x(?=\d))[ _.(=]*"
    r"|[ _.]+(probability|proba?)$|\)$"
)
_MOST_AFFIXES = 4


class Probabilities(Answers):
    def __init__(self, examples: Examples, rules: Rules) -> None:
        self._classes = Classes(examples)
        self._target = examples.column.name
        self._rules = rules
        self.classes, self.class_sizes = self._classes.names, self._classes.sizes
        self.positive, self.notes = self._classes.positive(rules, matters=True)
        shares = self.class_sizes / self.class_sizes.sum()
        self.constant = shares if self.positive is None else shares[self.positive]

    def naming(self, target: str) -> str:
        each = f"one column after each class: {listing(self.classes)}."
        if self.positive is None:
            return f"Name {each}"
        positive = quote(self.classes[self.positive])
        return f"Keep one named {quote(target)}, with the probability of {positive}, or name {each}"

    def class_columns(self, columns: Sequence[Column]) -> list[Column]:
        named = [(code, c) for c in columns if (code := self._class_of(c)) is not None]
        named.sort(key=lambda pair: pair[0])
        complete = len(named) > 1 and [code for code, _ in named] == [*range(len(self.classes))]
        return [column for _, column in named] if complete else []

    def check_name(self, column: Column, beside_ids: bool) -> tuple[str, ...]:
        if self.positive is None or self._class_of(column) in (None, self.positive):
            return ()
        positive = quote(self.classes[self.positive])
        # pandas gives this name to any column that has none.
        if column.name == "0" and not beside_ids:
            return (f'Read the column "0" as the probability of the positive class, {positive}.',)
        raise InputError(
            f"The column {quote(column.name)} is named after the negative class. Send the "
            f"probability of the positive class, {positive}, in a column {quote(self._target)}."
        )

    def read(self, columns: Sequence[Column]) -> Reading:
        if len(columns) == 1 and len(self.classes) > 2:
            raise InputError(
                "This challenge takes a column of probabilities for each class, and the file has "
                f"one column. Send what predict_proba gives, named {listing(self.classes)}."
            )
        readings = [self._read_column(column) for column in columns]
        notes = tuple(note for _, notes in readings for note in notes)[:1]
        if len(columns) == 1:
            return readings[0][0], notes
        matrix = np.column_stack([values for values, _ in readings])
        if self.positive is None:
            return matrix, notes
        positives = readings[self.positive][0]
        self._check_pair(matrix, positives)
        used = f"Scored {quote(columns[self.positive].name)}, the positive class's column."
        return positives, (*notes, used)

    def truth(self, column: Column) -> Array:
        refuse_gaps(column.blanks())
        labels, rows = column.distinct()
        codes = [self._classes.code(labels[row]) for row in range(len(labels))]
        if None in codes:
            raise BadValues(
                Objection(
                    f"The label {quote(labels[codes.index(None)])} is no class of the training "
                    "data, so no model can give its probability",
                    "Add training rows of that class, or rank by a metric of labels.",
                    rows == codes.index(None),
                )
            )
        return np.asarray(np.array(codes, dtype=np.int32)[rows])

    def sample(self, target: str, rows: int) -> list[Column]:
        shares = [f"{share:.6g}" for share in self._classes.sizes / self._classes.sizes.sum()]
        if self.positive is not None:
            return [column_of(target, [shares[self.positive]] * rows)]
        return [column_of(name, [p] * rows) for name, p in zip(self.classes, shares, strict=True)]

    def _check_pair(self, both: Array, positives: Array) -> None:
        """Metrics get the positive class's column alone, and would miss a fault of the pair."""
        for check in (metric.check for metric in metrics_of(self._rules)):
            if (objection := check(both, self._rules)) and not check(positives, self._rules):
                raise BadValues(objection)

    def _read_column(self, column: Column) -> Reading:
        try:
            return finite_numbers(column)
        except BadValues as error:
            if super().accepts(column[0]) or self._classes.code(column[0]) is None:
                raise
            raise InputError(
                f"Values such as {quote(column[0])} are class labels, and this challenge takes "
                "probabilities. Use predict_proba, not predict."
            ) from error

    def _class_of(self, column: Column) -> int | None:
        codes = map(self._classes.code, self._ever_barer(column.name))
        code = next((code for code in codes if code is not None), None)
        # A target may share its name with a class, as "spam" does.
        return None if column.name == self._target and len(self.classes) == 2 else code

    def _ever_barer(self, name: str) -> Iterator[str]:
        """One affix at a time, since a class may itself be called class_a."""
        yield name
        for _ in range(_MOST_AFFIXES):
            without_target = name.removeprefix(f"{self._target}_")
            name = _AFFIX.sub("", name, count=1) if without_target == name else without_target
            yield name
