"""A **confusion matrix** counts what a classifier did. Each row is a true class and each column is
a predicted class, so `matrix[i, j]` is how many examples of class `i` were predicted as class `j`.
The right predictions lie on the diagonal. Here is a spam filter's:

| | predicted normal | predicted spam |
|---|---|---|
| **really normal** | 85 | 5 |
| **really spam** | 7 | 3 |

Its **accuracy** is the share of all predictions that are right: (85 + 3) / 100 = 0.88. That sounds
good, yet it misses most of the spam. Three other measures look at one class at a time:

| measure | asks | for spam |
|---|---|---|
| **precision** | Of the examples predicted as this class, what share really are? | 3 / 8 |
| **recall** | Of the examples that really are this class, what share were found? | 3 / 10 |
| **F1** | Are both high? It is `2 * precision * recall / (precision + recall)`. | 1 / 3 |

A **macro average** works a measure out for each class, then takes the plain mean of those values.
A rare class then counts as much as a common one. The filter's macro recall is
(85 / 90 + 3 / 10) / 2, or about 0.62.

## Your task

Write `accuracy`, `macro_precision`, `macro_recall` and `macro_f1`. Each takes a square NumPy array
of counts and returns one number from 0 to 1. Do not round it. Work by hand: NumPy is fine, and
`sklearn.metrics` is not.

Start with two classes. Then make your code work for any number, since some hidden cases have 100.
With so many, some classes never come up, and you need two rules:

1. A class whose row and column are **both** all zeros is absent. Leave it out of the mean.
2. Every other class counts. Where its precision, recall or F1 would divide by zero, use 0 for it.
"""

import numpy as np

FORBIDDEN = ["sklearn.metrics"]


def accuracy(matrix):
    """The share of all predictions that are right. Rows are true classes, columns predicted."""
    return np.trace(matrix) / matrix.sum()


def macro_precision(matrix):
    """The mean of each class's precision, over the classes that are not absent."""
    return mean_over_classes(matrix, matrix.sum(axis=0))


def macro_recall(matrix):
    """The mean of each class's recall, over the classes that are not absent."""
    return mean_over_classes(matrix, matrix.sum(axis=1))


def macro_f1(matrix):
    """The mean of each class's own F1, over the classes that are not absent."""
    return 2 * mean_over_classes(matrix, matrix.sum(axis=0) + matrix.sum(axis=1))


def mean_over_classes(matrix, totals):
    present = matrix.any(axis=0) | matrix.any(axis=1)
    return np.mean((np.diag(matrix) / np.maximum(totals, 1))[present])


def cases_of(name, matrix, points):
    for function in (accuracy, macro_precision, macro_recall, macro_f1):
        title = f"{function.__name__}: {name}"
        yield {"name": title, "function": function, "args": (matrix,), "points": points}


def visible_cases():
    yield from cases_of("the spam filter", np.array([[85, 5], [7, 3]]), points=1)
    gaps = np.array([[6, 0, 1, 0], [0, 0, 0, 0], [2, 0, 5, 0], [3, 0, 0, 0]])
    yield from cases_of("class 1 is absent, and class 3 is never predicted", gaps, points=1)


def hidden_cases(rng):
    yield from cases_of("a rare class, often missed", two_classes(rng), points=2)
    yield from cases_of("a rare class, with many false alarms", two_classes(rng).T, points=2)
    yield from cases_of("100 classes, all present", many_classes(rng), points=2)
    yield from cases_of("100 classes, some absent", with_gaps(many_classes(rng), rng), points=2)


def two_classes(rng):
    """Lopsided, so that accuracy, precision and recall lie far apart."""
    return rng.integers([[800, 5], [60, 20]], [[1000, 15], [90, 40]])


def many_classes(rng):
    """Five common classes draw most of the others' mistakes."""
    matrix = np.diag(rng.integers(3, 12, 100)) + (rng.random((100, 100)) < 0.01)
    common = rng.choice(100, 5, replace=False)
    matrix[:, common] += rng.integers(0, 5, (100, 5))
    matrix[common, common] += rng.integers(500, 900, 5)
    return matrix


def with_gaps(matrix, rng):
    rare = rng.permutation(np.argsort(np.diag(matrix), kind="stable")[:95])
    absent, never_predicted, never_true = rare[:20], rare[20:24], rare[24:36]
    matrix[absent] = matrix[never_true] = 0
    matrix[:, absent] = matrix[:, never_predicted] = 0
    # These two counts keep the classes that are half missing from being absent.
    matrix[never_predicted, rare[-1]] += 1
    matrix[rare[-1], never_true] += 1
    return matrix
