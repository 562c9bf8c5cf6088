"""The challenges that every install starts with.

Each is a module here that defines `RECIPE`, and a page of the same name in `pages/`.
"""

from collections.abc import Callable
from functools import partial
from importlib import import_module

import numpy as np

from challenges.blueprint import Blueprint

_SLUGS = ("diabetes", "weather", "page-views", "spiral", "clustering")


def _draw(slug: str, rng: np.random.Generator) -> Blueprint:
    # Imported only now: every start reads the slugs, and only the first needs scikit-learn.
    module = import_module(f"{__name__}.{slug.replace('-', '_')}")
    blueprint: Blueprint = module.RECIPE.draw(slug, rng)
    return blueprint


BUILTINS: dict[str, Callable[[np.random.Generator], Blueprint]] = {
    slug: partial(_draw, slug) for slug in _SLUGS
}
