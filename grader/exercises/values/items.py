"""One way to look into the containers that count as alike."""

import datetime as dt
import math
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

SEQUENCES = (list, tuple, np.ndarray, pd.Series, pd.Index)


def plain(value: Any) -> Any:
    """A single value in Python's own type, with NaN for every kind of gap but None."""
    if isinstance(value, np.ndarray) and not value.ndim:
        return plain(value[()])
    if isinstance(value, np.datetime64):
        value = pd.Timestamp(value)
    elif isinstance(value, np.timedelta64):
        value = pd.Timedelta(value)
    elif isinstance(value, np.generic):
        return value.item()
    elif type(value) is dt.date:
        return pd.Timestamp(value)
    return math.nan if value is pd.NA or value is pd.NaT else value


def cells(values: pd.Series | pd.Index) -> NDArray[Any]:
    """In a column, None is a gap like any other."""
    if isinstance(values.dtype, np.dtype) and values.dtype.kind != "O":
        return values.to_numpy()
    objects = np.array(values.to_numpy(object), object)
    objects[pd.isna(objects)] = math.nan
    return objects


def is_labelled(index: pd.Index) -> bool:
    """Row numbers, even those that a filter or a sort left behind, say nothing of a result."""
    return index.name is not None or index.dtype.kind not in "iu"


def shape(value: Any) -> tuple[int, ...]:
    """Going by the first item at each depth."""
    if isinstance(value, np.ndarray) and value.dtype != object:
        return tuple(value.shape)
    if not isinstance(value := plain(value), SEQUENCES):
        return ()
    if isinstance(value, pd.Series | pd.Index) or not len(value):
        return (len(value),)
    if isinstance(value, np.ndarray):
        return (*value.shape, *(shape(value.flat[0]) if value.size else ()))
    return (len(value), *shape(value[0]))
