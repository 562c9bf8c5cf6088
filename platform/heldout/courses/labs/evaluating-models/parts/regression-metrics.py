r"""A regression model predicts numbers, so it is hardly ever exactly right. We ask how far off it
is. For each of $n$ examples, the **error** is the true value $y_i$ minus the prediction $p_i$.

**MAE**, the mean absolute error, is the average size of an error:

$$\mathrm{MAE} = \frac{1}{n} \sum_i |y_i - p_i|$$

**RMSE**, the root mean squared error, squares the errors first, so one large miss costs more than
several small ones. The root brings it back to the unit of $y$:

$$\mathrm{RMSE} = \sqrt{\frac{1}{n} \sum_i (y_i - p_i)^2}$$

**R²** compares the model with always predicting $m$, the mean of the true values. 1 is perfect, 0
is no better than that mean, and a model that is worse gets a negative value:

$$R^2 = 1 - \frac{\sum_i (y_i - p_i)^2}{\sum_i (y_i - m)^2}$$

## Your task

Write `rmse`, `mae` and `r2`. Each takes the true values `y_true` and the predictions `y_pred`, as
one-dimensional NumPy arrays of the same length, and returns one number. Do not round it. The true
values are never all the same. Work by hand: NumPy is fine, and `sklearn.metrics` is not.

In both visible examples the model is 8 off in all. See what each metric makes of that.
"""

import numpy as np

FORBIDDEN = ["sklearn.metrics"]


def rmse(y_true, y_pred):
    """The root of the mean of the squared errors."""
    return np.sqrt(np.mean((y_true - y_pred) ** 2))


def mae(y_true, y_pred):
    """The mean of the errors' sizes."""
    return np.mean(np.abs(y_true - y_pred))


def r2(y_true, y_pred):
    """1 for perfect predictions, 0 for the mean of y_true, and below 0 for worse ones."""
    return 1 - np.mean((y_true - y_pred) ** 2) / np.var(y_true)


def cases_of(name, y_true, y_pred, points):
    for function in (rmse, mae, r2):
        title = f"{function.__name__}: {name}"
        yield {"name": title, "function": function, "args": (y_true, y_pred), "points": points}


def visible_cases():
    truth = np.array([10.0, 20.0, 30.0, 40.0])
    yield from cases_of("four small misses", truth, np.array([13.0, 19.0, 31.0, 37.0]), points=1)
    yield from cases_of("one large miss", truth, np.array([10.0, 20.0, 30.0, 48.0]), points=1)


def hidden_cases(rng):
    for name, bias, noise, outliers in (
        ("a good model", 0, 4, 0),
        ("mostly too high", 3, 3, 0),
        ("a few huge misses", 0, 2, 3),
        ("worse than the mean", -20, 20, 0),
    ):
        truth = rng.normal(rng.uniform(-20, 60), 12, rng.integers(60, 120))
        predicted = 0.8 * truth + 0.2 * truth.mean() + rng.normal(bias, noise, len(truth))
        predicted[:outliers] += 40
        yield from cases_of(name, truth, predicted, points=2)
