"""The two DataFrames that a metric is given: the same rows in the same order, and like columns."""

import numpy as np
import pandas as pd

from grader.custom.sheet import Sheet
from grader.metrics.metric import Array, Kind
from grader.tasks.learners.classifier import as_pandas_reads


def solution_frame(sheet: Sheet) -> pd.DataFrame:
    if sheet.kind is not Kind.PROBABILITY:
        return submission_frame(sheet, sheet.truth)
    # The truth as probabilities, which are all 0 or 1.
    classes = np.arange(len(sheet.labels)) if sheet.positive is None else sheet.positive
    return submission_frame(sheet, np.equal.outer(sheet.truth, classes).astype(np.int64))


def submission_frame(sheet: Sheet, values: Array) -> pd.DataFrame:
    ids = {sheet.id_column: sheet.ids}
    if sheet.kind is Kind.LABEL:
        return pd.DataFrame({**ids, sheet.target: as_pandas_reads(sheet.labels).array.take(values)})
    if values.ndim == 2:
        return pd.DataFrame({**ids, **dict(zip(sheet.labels, values.T, strict=True))})
    plain = values.astype(np.int64) if sheet.kind is Kind.CLUSTER else values
    return pd.DataFrame({**ids, sheet.target: plain})
