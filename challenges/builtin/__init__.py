"""The challenges that every install starts with.

Each is a module in `recipes/` and a page of the same name in `pages/`.
"""

from collections.abc import Callable
from functools import partial
from importlib import import_module, resources

import numpy as np

from grader.blueprint import Blueprint
from grader.late_imports import LATE_IMPORT

_SLUGS = ("diabetes", "weather", "page-views", "spiral", "clustering")
_WARM_UP_SLUGS = ("penguins", "cpu-load", "noisy-sine", "blobs", "salaries")


def _draw(slug: str, rng: np.random.Generator) -> Blueprint:
    # Imported only now: every start reads the slugs, and only the first needs scikit-learn.
    with LATE_IMPORT:
        module = import_module(f"{__name__}.recipes.{slug.replace('-', '_')}")
    blueprint: Blueprint = module.RECIPE.draw(slug, rng)
    return blueprint


def is_generated(slug: str) -> bool:
    """Whether each draw makes new rows, and does not only deal those of a shipped table."""
    return not resources.files(__name__).joinpath("data", f"{slug}.csv").is_file()


BUILTINS: dict[str, Callable[[np.random.Generator], Blueprint]] = {
    slug: partial(_draw, slug) for slug in _SLUGS + _WARM_UP_SLUGS
}
