"""Predictions that are classes."""

from collections.abc import Sequence

import numpy as np

from grader.metrics.metric import Array, Objection
from grader.rules import Rules
from grader.tables.numbers import exact_number
from grader.tables.table import Column, column_of
from grader.tasks.cells import is_gap, refuse_gaps, refuse_wrapped
from grader.tasks.classes import MAX_CLASSES, Classes, spelling
from grader.tasks.task import Answers, BadValues, Examples, Reading
from grader.wording import count, listing, quote

# With more classes than this, a solution may well lack some that a model has learnt.
_FEW_CLASSES = 10
_UNKNOWN = -1


class Labels(Answers):
    def __init__(self, examples: Examples, rules: Rules) -> None:
        self._classes = Classes(examples)
        self._from_training = examples.from_training
        self.classes, self.class_sizes = self._classes.names, self._classes.sizes
        self.positive, self.notes = self._classes.positive(rules, matters=False)

    def accepts(self, cell: str) -> bool:
        return self._classes.code(cell) is not None

    def naming(self, target: str) -> str:
        return f"Keep one named {quote(target)}, with labels from predict, not predict_proba."

    def read(self, columns: Sequence[Column]) -> Reading:
        (column,) = columns
        codes, strangers = self._encode(column)
        if not strangers:
            return codes, ()
        unknown = (codes >= len(self.classes)) | (codes == _UNKNOWN)
        self._refuse_non_labels(column, codes, strangers)
        if self._from_training or len(self.classes) <= _FEW_CLASSES or _UNKNOWN in codes:
            source = "training data" if self._from_training else "solution"
            pointer = "" if self._from_training else " If there are more, give --train."
            problem = f"The label {quote(strangers[0])} is no class of the {source}"
            advice = f"Use only these classes: {listing(self.classes)}.{pointer}"
            raise BadValues(Objection(problem, advice, unknown))
        note = (
            f"{count(int(unknown.sum()), 'row has', 'rows have')} a label that the solution "
            f"lacks ({listing(strangers)}), which counts as wrong."
        )
        return codes, (note,)

    def truth(self, column: Column) -> Array:
        codes, _ = self._encode(column)
        if _UNKNOWN in codes:
            problem = f"More than {MAX_CLASSES:,} labels are no class of the training data"
            raise BadValues(Objection(problem, "Check that the files belong together."))
        return codes

    def sample(self, target: str, rows: int) -> list[Column]:
        return [column_of(target, [self.classes[self._classes.sizes.argmax()]] * rows)]

    def _encode(self, column: Column) -> tuple[Array, list[str]]:
        """Codes, and the labels that are no class. Those are numbered on after the classes."""
        labels, rows = column.distinct()
        codes = np.full(len(labels), _UNKNOWN, dtype=np.int32)
        strangers: dict[str, int] = {}
        for row in range(len(labels)):
            if (code := self._classes.code(labels[row])) is None:
                if len(strangers) == MAX_CLASSES:
                    break
                next_code = len(self.classes) + len(strangers)
                code = strangers.setdefault(spelling(labels[row]), next_code)
            codes[row] = code
        if gaps := [code for label, code in strangers.items() if is_gap(label)]:
            refuse_gaps(np.isin(codes, gaps)[rows])
        return codes[rows], list(strangers)

    def _refuse_non_labels(self, column: Column, codes: Array, strangers: list[str]) -> None:
        known = len(self.classes)
        refuse_wrapped(column, codes >= known)
        fractions = [place for place, label in enumerate(strangers) if _is_fraction(label)]
        if fractions:
            raise BadValues(
                Objection(
                    f"Values such as {quote(strangers[fractions[0]])} look like probabilities or "
                    "raw scores, and this challenge takes class labels",
                    "Use predict, not predict_proba or decision_function. "
                    f"The classes are {listing(self.classes)}.",
                    np.isin(codes - known, fractions),
                )
            )


def _is_fraction(label: str) -> bool:
    number = exact_number(label.replace(",", "."))
    return number is not None and number != number.to_integral_value()
