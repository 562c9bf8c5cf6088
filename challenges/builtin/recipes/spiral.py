"""Two generated arms that no line can part, and noisy enough to overfit."""

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from challenges.builtin.recipe import Recipe, Rung, fitting
from grader import splits
from grader.rules import Rules

TARGET = "arm"
ROWS = 12_000
# Test rows cost nothing here, and it takes thousands to tell a tree from a forest.
SHARES = splits.Shares(public=5_000 / ROWS, private=5_000 / ROWS)
RADII = (0.1, 1.5)
NOISE = 0.2


def draw_files(rng: np.random.Generator) -> splits.Files:
    arm = np.arange(ROWS) % 2
    radius = rng.uniform(*RADII, ROWS)
    angle = 2 * np.pi * radius
    points = np.where(arm, -radius, radius) * np.array([np.cos(angle), np.sin(angle)])
    x, y = rng.normal(points, NOISE).round(4)
    table = pd.DataFrame({"x": x, "y": y, TARGET: arm})
    return splits.write_files(table, TARGET, splits.stratified(table[TARGET], SHARES, rng), rng)


STARTER = """\
from sklearn.linear_model import LogisticRegression


def build_model():
    # This draws a straight line. Which model could bend?
    return LogisticRegression()
"""

RECIPE = Recipe(
    title="Two spirals",
    summary="Say which of two tangled, noisy arms each point came from.",
    target=TARGET,
    rules=Rules("classification", ("accuracy",)),
    draw_files=draw_files,
    starter=STARTER,
    rungs=(
        Rung(
            "Straight line",
            fitting(LogisticRegression()),
            "No straight line can follow a spiral. Try a model whose boundary can bend, such "
            "as `DecisionTreeClassifier`.",
        ),
        Rung(
            "One deep tree",
            fitting(DecisionTreeClassifier(random_state=0)),
            "This tree gets every training point right, because it has learnt the noise too. "
            "Let many trees vote with `RandomForestClassifier`.",
        ),
        Rung(
            "Random forest",
            fitting(RandomForestClassifier(n_estimators=50, random_state=0)),
            "The true boundary is smooth, and the forest's is still ragged. Try "
            "`KNeighborsClassifier`, and choose `n_neighbors` by cross-validation: think "
            "dozens, not five.",
        ),
    ),
)
