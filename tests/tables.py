"""A table as an instructor might bring it, with one column that gives the target away."""

import numpy as np
import pandas as pd


def orchard(rows=300):
    rng = np.random.default_rng(0)
    weight = rng.normal(150, 30, rows).round(1)
    ripe = weight + rng.normal(0, 20, rows) > 150
    table = {
        "weight": weight,
        "colour": rng.choice(["red", "green"], rows),
        "crate": np.where(ripe, "market", "store"),
        "ripe": np.where(ripe, "yes", "no"),
    }
    return pd.DataFrame(table).to_csv(index=False).encode()
