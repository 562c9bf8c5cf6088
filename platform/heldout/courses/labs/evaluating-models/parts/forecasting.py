"""An ordinary regression model can forecast, if you turn the series into a table. Each row is a
**window** of values in a row, and its target is the value that came next. The window's length is
its **width**. With a width of 2, the series 3, 5, 4, 8, 6 becomes:

| window | next value |
|---|---|
| 3, 5 | 4 |
| 5, 4 | 8 |
| 4, 8 | 6 |

A model fitted on this table sees one hour ahead. To see further, add its prediction to the end of
the series as if it had happened, and predict again. That is a **recursive forecast**.

A narrow window misses the series' rhythm, and a very wide one overfits. To choose, hold back the
**last** hours and see which width forecasts them best. Random hours would not do, since the model
would then learn from the future.

## Your task

`series` is a one-dimensional NumPy array with a value for each hour, oldest first. Do not round
anything.

1. `make_windows(series, width)` returns a pair: a two-dimensional array with every window that has
   a next value, in order, and a one-dimensional array of those next values.
2. `forecast(series, width, hours)` fits one `LinearRegression` on that table. It returns an array
   with the recursive forecast of the `hours` values that follow the series.
3. `choose_width(series, widths)` holds back the last 48 values. For each width in the list
   `widths`, it forecasts those 48 from the earlier values **alone**. It returns the width whose
   forecast has the lowest RMSE. There are no ties.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from sklearn.linear_model import LinearRegression

HELD_BACK = 48


def make_windows(series, width):
    """The pair (windows, next_values), of shapes (n, width) and (n,)."""
    return sliding_window_view(series[:-1], width).copy(), series[width:]


def forecast(series, width, hours):
    """The next `hours` values, each predicted from the `width` values before it."""
    line = LinearRegression().fit(*make_windows(series, width))
    values = list(series)
    for _ in range(hours):
        values.append(line.intercept_ + line.coef_ @ values[-width:])
    return np.array(values[len(series) :])


def choose_width(series, widths):
    """The width, out of widths, that best forecasts the last 48 values from those before."""
    past, future = series[:-HELD_BACK], series[-HELD_BACK:]
    return min(widths, key=lambda width: np.mean((forecast(past, width, HELD_BACK) - future) ** 2))


def visible_cases():
    yield {
        "name": "the table from the text",
        "function": make_windows,
        "args": (np.array([3.0, 5.0, 4.0, 8.0, 6.0]), 2),
    }
    yield {
        "name": "each value is the sum of the two before",
        "function": forecast,
        "args": (np.array([1.0, 1.0, 2.0, 3.0, 5.0, 8.0, 13.0]), 2, 3),
    }
    yield {
        "name": "two values do not tell what comes next, but three do",
        "function": choose_width,
        "args": (np.tile([1.0, 1.0, 1.0, 5.0], 16), [1, 3, 2]),
    }


def hidden_cases(rng):
    periods = rng.permutation([8, 12, 24]).tolist()
    for number, period in enumerate(periods, 1):
        series = repeating(period, rng)
        # The widest leaves hardly more rows than columns: it fits best, and forecasts badly.
        widths = rng.permutation([2, period // 2, period, 70]).tolist()
        for function, args in (
            (make_windows, (series, period)),
            (forecast, (series, period, int(rng.integers(30, 60)))),
            (choose_width, (series, widths)),
        ):
            name = f"{function.__name__}: series {number}"
            yield {"name": name, "function": function, "args": args, "points": 2}


def repeating(period, rng):
    """A busy hour in each period, which a window has to reach back to."""
    pattern = rng.uniform(80, 120, period)
    pattern[rng.integers(period)] += 100
    return rng.normal(np.resize(pattern, 144 + HELD_BACK), 5)
