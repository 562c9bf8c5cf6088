"""Make a run repeatable, whatever its author left unseeded."""

import random

import numpy as np


def seed_everything(seed: int = 0) -> None:
    """Comes before the student's code, so that a seed of their own still counts."""
    random.seed(seed)
    # Every estimator, splitter and search with random_state=None draws from this one, however
    # deep it lies. Setting their parameters instead would miss those that are made during a fit.
    np.random.seed(seed)  # noqa: NPY002
    # default_rng(), RandomState() and the like take their entropy from here when given no seed.
    np.random.bit_generator.randbits = random.Random(seed).getrandbits  # type: ignore[attr-defined]
