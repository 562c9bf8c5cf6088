"""Would more data help? A **learning curve** answers that. You fit the same model on more and more
training rows, and score it each time on the same test rows, which it has never seen.

`weather.csv` has a row for each day, with the night's lowest temperature, `min_temp`, and the
day's highest, `max_temp`. The model is a straight line that predicts the second from the first.

## Your task

Write `learning_curve(train, test, sizes)`. `train` and `test` are DataFrames with those two
columns, and maybe others that you do not need. For each number in the list `sizes`:

1. Fit a `LinearRegression` on that many rows from the **top** of `train`. Do not shuffle them.
2. Predict `max_temp` from `min_temp` for **all** rows of `test`.
3. Work out the RMSE of those predictions.

Return the RMSEs as a list, in the order of `sizes`. Do not round them. You may use all of
scikit-learn, but its own `learning_curve` does something else.

## Then look at it

Run this in a notebook, or at the end of the skeleton's `if __name__` block:

```python
import matplotlib.pyplot as plt
import pandas as pd

days = pd.read_csv("weather.csv")
train, test = days[days["year"] < 2000], days[days["year"] >= 2000]
sizes = [5, 10, 20, 50, 100, 500, 2000, 10000]
plt.semilogx(sizes, learning_curve(train, test, sizes), marker="o")
plt.xlabel("training rows")
plt.ylabel("test RMSE")
plt.show()
```

Where the curve goes flat, more rows no longer help. Only a better model or better features would.
"""

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

FILES = ["weather.csv"]


def learning_curve(train, test, sizes):
    """For each size, the RMSE on all of test of a line fitted on that many first rows of train."""
    curve = []
    for size in sizes:
        first = train.head(size)
        line = LinearRegression().fit(first[["min_temp"]], first["max_temp"])
        errors = test["max_temp"] - line.predict(test[["min_temp"]])
        curve.append(float(np.sqrt(np.mean(errors**2))))
    return curve


def visible_cases():
    train = pd.DataFrame(
        {"min_temp": [0.0, 5.0, 10.0, 20.0, 15.0], "max_temp": [12.0, 13.0, 22.0, 29.0, 26.0]}
    )
    test = pd.DataFrame({"min_temp": [10.0, 20.0], "max_temp": [21.0, 30.0]})
    for name, sizes in (("a line through two days", [2]), ("more days help", [2, 3, 5])):
        yield {"name": name, "function": learning_curve, "args": (train, test, sizes)}


def hidden_cases(rng):
    days = pd.read_csv("weather.csv")
    for name, sizes in (
        ("a few rows", [8, 12, 20]),
        ("up to every row", [10, 30, 100, 300]),
        ("sizes out of order", [200, 15, 60]),
        ("one size", [int(rng.integers(20, 200))]),
    ):
        held_out = days["year"].isin(rng.choice(days["year"].unique(), 15, replace=False))
        train = days[~held_out].sample(300, random_state=rng, ignore_index=True)
        test = days[held_out].sample(200, random_state=rng, ignore_index=True)
        yield {"name": name, "function": learning_curve, "args": (train, test, sizes), "points": 2}
