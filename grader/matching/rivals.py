"""Columns beside the target's that could just as well hold the predictions.

Any column of numbers reads as a regression's predictions, and any of 0 and 1 as labels. So it takes
some evidence to call one a rival and not a feature that the student made.
"""

import re
from collections.abc import Sequence

import numpy as np

from grader.matching.published import Published
from grader.metrics.metric import Array
from grader.outcomes import InputError
from grader.tables.table import Column, Table

_PREDICTION_NAME = re.compile(r"pred|forecast|yhat|^label$|^target$|^y$")


def find_rivals(
    target: Column, others: Sequence[Column], table: Table, published: Published
) -> list[Column]:
    if not others or (scored := _read([target], published)) is None:
        return []
    is_placeholder = _is_placeholder(scored, published)
    has_two_values = len(np.unique(scored)) == 2
    lacks_features = published.feature_names is not None and not any(
        map(published.is_feature, table.columns)
    )

    def is_rival(column: Column) -> bool:
        named = _is_named_as_prediction(column, target)
        # Features are made before the predictions, so they stand to the left of them.
        added_later = table.place(column) > table.place(target)
        suspect = is_placeholder + lacks_features + added_later >= 2
        if not (named or suspect or has_two_values):
            return False
        values = _read([column], published)
        if values is None or np.array_equal(values, scored):
            return False
        if named or (has_two_values and _is_cut_from(scored, values)):
            return True
        in_scale = published.scale is None or published.scale.holds_most(values)
        return suspect and values.min() < values.max() and (is_placeholder or in_scale)

    return list(filter(is_rival, others))


def _is_named_as_prediction(column: Column, target: Column) -> bool:
    """As `y_hat` and `y2` are beside `y`, and `year` is not."""
    after_target = re.match(rf"(?i:{re.escape(target.name)})(?![a-z])", column.name)
    return bool(after_target or _PREDICTION_NAME.search(column.key))


def _read(columns: Sequence[Column], published: Published) -> Array | None:
    try:
        return published.answers.read(columns)[0]
    except InputError:
        return None


def _is_placeholder(values: Array, published: Published) -> bool:
    """Whether they are all alike, or still those of the sample submission."""
    sample = _read(published.answers.sample(published.target, len(values)), published)
    return bool(values.min() == values.max() or (values == sample).all())


def _is_cut_from(labels: Array, scores: Array) -> bool:
    """Whether a threshold on finer scores gives these two labels, as on predict_proba's."""
    one, other = scores[labels == labels[0]], scores[labels != labels[0]]
    apart = one.max() <= other.min() or other.max() <= one.min()
    return bool(apart) and len(np.unique(scores)) > 2
