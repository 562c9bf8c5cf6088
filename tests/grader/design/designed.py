"""Tables to design challenges from, and ways to look at the result."""

from io import BytesIO

import numpy as np
import pandas as pd

from grader.design.choices import Choices
from grader.design.designing import design


def measurements(rows=400, seed=0):
    """Three honest predictors of a number `y`."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "a": rng.normal(50, 10, rows),
            "b": rng.uniform(1, 9, rows),
            "colour": rng.choice(["red", "green", "blue"], rows),
        }
    )
    return table.assign(y=table["a"] + 2 * table["b"] + rng.normal(0, 6, rows)).round(3)


def labelled(rows=400, seed=0, classes=("no", "yes")):
    table = measurements(rows, seed)
    return table.assign(y=pd.qcut(table["y"], len(classes), labels=classes).astype(str))


def designed(table, target="y", seed=0, **choices):
    raw = table if isinstance(table, bytes) else table.to_csv(index=False).encode()
    return design(raw, Choices(target, **choices), np.random.default_rng(seed))


def suspects(made):
    return {column.name: column.suspicion for column in made.preview.columns if column.suspicion}


def finding(made, words):
    (found,) = (found for found in made.preview.findings if words in found.message)
    return found


def as_text(file):
    return pd.read_csv(BytesIO(file), dtype=str, na_filter=False)


def parts(made):
    """The training, public and private rows as text, each with its target."""
    files = made.publication
    hidden = as_text(files.test).merge(as_text(files.solution), on="id")
    boards = (hidden[hidden["Usage"] == usage] for usage in ("Public", "Private"))
    return as_text(files.train), *(board.drop(columns="Usage") for board in boards)
