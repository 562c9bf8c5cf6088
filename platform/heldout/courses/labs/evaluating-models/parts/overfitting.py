"""A decision tree sorts points by asking questions such as "is `x` below 0.3?". Its **depth** is
how many questions it may ask in a row.

- A tree that is too shallow cannot follow the pattern. It does badly even on the rows that it was
  trained on. It **underfits**.
- A tree that is too deep learns its training rows by heart, noise and all. It does far worse on
  new rows. It **overfits**.

To tell which is which, you need both the training accuracy and the test accuracy. `spiral.csv` has
points on two noisy spiral arms: `x` and `y` say where a point is, and `arm` is its class.

## Your task

Write `tree_accuracies(train, test, depth)`. `train` and `test` are DataFrames with those columns.
Fit `DecisionTreeClassifier(max_depth=depth, random_state=0)` on `train`, with the features `x` and
`y`, in that order, and no others. A depth of `None` means no limit. Return a pair: that one tree's
accuracy on `train`, then its accuracy on `test`. Do not round them.

Then write `diagnose(accuracies)`. It takes a list of such pairs, one for each tree, and returns a
list with a word for each. Use the first of these rules that applies:

1. `"overfits"` if the training accuracy is more than 0.15 above the test accuracy.
2. `"underfits"` if the training accuracy is below 0.7.
3. `"fits"` otherwise.

These two limits suit the spirals, where even a perfect model reaches only about 0.81 on new rows.
Other data needs other limits.

## Then look at it

Run this in a notebook, or at the end of the skeleton's `if __name__` block:

```python
import pandas as pd

points = pd.read_csv("spiral.csv")
train, test = points[:1500], points[1500:]
accuracies = [tree_accuracies(train, test, depth) for depth in (2, 8, None)]
print(accuracies)
print(diagnose(accuracies))
```

Keep these figures: the written question asks for them.
"""

from itertools import permutations

import pandas as pd
from sklearn.tree import DecisionTreeClassifier

FILES = ["spiral.csv"]


def tree_accuracies(train, test, depth):
    """The pair (training accuracy, test accuracy) of one tree that is fitted on train."""
    tree = DecisionTreeClassifier(max_depth=depth, random_state=0)
    tree.fit(train[["x", "y"]], train["arm"])
    return tuple(tree.score(rows[["x", "y"]], rows["arm"]) for rows in (train, test))


def diagnose(accuracies):
    """A list with "overfits", "underfits" or "fits" for each (training, test) pair."""
    return [
        "overfits" if training - test > 0.15 else "underfits" if training < 0.7 else "fits"
        for training, test in accuracies
    ]


def visible_cases():
    train = pd.DataFrame({"x": range(8), "y": 0, "arm": [0, 0, 0, 0, 1, 1, 0, 1]})
    test = pd.DataFrame({"x": [1, 3, 4, 6], "y": 0, "arm": [0, 0, 1, 1]})
    for name, depth in (
        ("one question ignores the stray point at x = 6", 1),
        ("a tree without a limit learns the stray point", None),
    ):
        yield {"name": name, "function": tree_accuracies, "args": (train, test, depth)}
    yield {
        "name": "a shallow, a middling and a deep tree",
        "function": diagnose,
        "args": ([(0.58, 0.56), (0.81, 0.74), (1.0, 0.72)],),
    }
    yield {
        "name": "the first rule that applies counts",
        "function": diagnose,
        "args": ([(0.68, 0.5), (0.75, 0.78)],),
    }


def hidden_cases(rng):
    points = pd.read_csv("spiral.csv").sample(frac=1, random_state=rng, ignore_index=True)
    # Sizes with no common factor, so that the two accuracies are never equal by chance.
    train, test = points[:1499], points[1499:].reset_index(drop=True)
    depths = {"shallow": int(rng.integers(1, 4)), "middling": 8, "deep": None}
    accuracies = {}
    for name, depth in depths.items():
        args = (train, test, depth)
        accuracies[name] = tree_accuracies(*args)
        yield {"name": f"a {name} tree", "function": tree_accuracies, "args": args, "points": 4}
    # Each order is new, and none is the visible one, so no fixed list passes twice.
    orders = rng.permutation(list(permutations(depths))[1:])[:4]
    for number, order in enumerate(orders, 1):
        yield {
            "name": f"three trees, shuffle {number}",
            "function": diagnose,
            "args": ([accuracies[name] for name in order],),
        }
